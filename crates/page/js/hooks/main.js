// The hooks' one entry point. They live in the page's own world, because that is where its timers are.

/* exported install */

/** The last two requests come from other scripts of ours.
 * @returns {(request: protocol.HookRequest | {op: "borrowed"} | {op: "listens", element: Element}) => unknown} */
function install() {
  var late = document.readyState !== "loading";
  return function (request) {
    listeners.attend();
    switch (request.op) {
      case "arm": return request.if_idle && !tasks.idle() ? "false" : quiet.arm();
      case "wait": return quiet.wait(request);
      case "drawn": return quiet.drawn();
      case "borrowed": return listeners.borrowed();
      case "listens": return listeners.note(request.element);
      // That the page answers is all that is asked.
      case "alive": break;
      case "halt": quiet.halt(); break;
      // Whether the page had run before the hooks came. It is said once.
      case "late":
        if (!late) return "false";
        late = false;
    }
    return "true";
  };
}
