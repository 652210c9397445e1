// The hooks' one entry point. They live in the page's own world, because that is where its timers are.

/* exported install */

/** @returns {(request: {op: string, slice: number}) => unknown} */
function install() {
  return function (request) {
    listeners.attend();
    if (request.op === "borrowed") return listeners.borrowed();
    if (request.op === "halt") quiet.halt();
    if (request.op === "alive" || request.op === "halt") return "true";
    return request.op === "arm" ? quiet.arm() : request.op === "drawn" ? quiet.drawn() : quiet.wait(request);
  };
}
