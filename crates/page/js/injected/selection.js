// Selects a stretch of text in a field, an editor or the page.

/* exported selection */
var selection = (function () {
  /** The visible text nodes in an element. @param {El} el */
  function textNodes(el) {
    var found = [];
    for (var stack = [el], node = stack.pop(); node; node = stack.pop()) {
      if (node.nodeType === 3) found.push(node);
      else if (node.nodeType === 1 && !kinds.isUnread(dom.tag(node)) && dom.shown(node)) stack = stack.concat(dom.children(node).reverse());
    }
    return found;
  }

  /** Where the text stands as whole words, or else anywhere. @param {string} all @param {string} wanted */
  function places(all, wanted) {
    var whole = [];
    var any = [];
    for (var at = all.indexOf(wanted); at >= 0; at = all.indexOf(wanted, at + wanted.length)) {
      any.push(at);
      if (!util.speaks(all.charAt(at - 1) + all.charAt(at + wanted.length))) whole.push(at);
    }
    return whole.length ? whole : any;
  }

  /** Says in how many places the text stands, or null if nothing can be selected.
   * @param {Asked<"select">} request @returns {Reply<"select">} */
  return function (request) {
    var el = fields.fieldOf(nodes.get(request.node));
    if (hidden.isPassword(el) || hidden.standIn(el)) throw problem({ kind: "secret" });
    if (!dom.selectBetween) return null;
    var builtIn = /^(input|textarea)$/.test(dom.tag(el));
    var parts = builtIn ? [] : textNodes(el);
    var all = builtIn ? el.value : "";
    for (var starts = [], i = 0; i < parts.length; i++) {
      starts.push(all.length);
      all += parts[i].nodeValue;
    }
    var found = places(all.replace(/\u00a0/g, " "), request.text);
    if (!found.length) return 0;
    var from = found[0];
    var to = from + request.text.length;
    if (builtIn && typeof el.selectionStart !== "number") return null;
    dom.focus(el);
    if (builtIn) el.setSelectionRange(from, to);
    if (builtIn) return found.length;
    for (var first = 0; starts[first + 1] <= from;) first++;
    for (var last = first; starts[last + 1] < to;) last++;
    dom.selectBetween(parts[first], from - starts[first], parts[last], to - starts[last]);
    return found.length;
  };
})();
