// Puts a page's dialogs to the proxy, in a request that holds the page as a dialog would. WebKit's driver cannot reach
// a real one in any window but its current one, and then hangs.
(function () {
  var Request = XMLHttpRequest;
  var open = Request.prototype.open;
  var send = Request.prototype.send;
  var Form = URLSearchParams;
  var address = window.origin + "/.webhelm-dialog";

  function topAddress() {
    try {
      return /** @type {Window} */ (top).location.href;
    } catch {
      return "";
    }
  }

  /** The answer is "1" and the text, or "0". @param {string} kind @param {any[]} args */
  function ask(kind, args) {
    var request = new Request();
    var message = args.length ? "" + args[0] : "";
    var value = kind === "prompt" && args[1] !== undefined ? "" + args[1] : "";
    var opened = top && top.opener ? "yes" : "";
    open.call(request, "POST", address, false);
    send.call(request, new Form({ kind: kind, message: message, value: value, url: topAddress(), opened: opened }));
    return request.status === 200 ? request.responseText : "";
  }

  /** @param {"alert" | "confirm" | "prompt"} kind */
  function replace(kind) {
    /** @type {any} */ (window)[kind] = new Proxy(window[kind], {
      apply: function (original, self, args) {
        var answer = "";
        try {
          answer = ask(kind, args);
        } catch {
          // The page's policy allows no such request, so the dialog is a real one.
        }
        if (!answer) return Reflect.apply(original, self, args);
        var accepted = answer.charAt(0) === "1";
        return kind === "alert" ? undefined : kind === "confirm" ? accepted : accepted ? answer.substring(1) : null;
      }
    });
  }

  replace("alert");
  replace("confirm");
  replace("prompt");
})();
