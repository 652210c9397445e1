// Installs a script under the name `request.to`, unless it is there, and passes the request on.

/* exported load */
/** @param {{to: string, op?: string}} request @param {() => (request: any) => unknown} make */
function load(request, make) {
  /** @type {any} */
  var global = window;
  if (typeof global[request.to] !== "function") {
    var installed = make();
    try {
      Object.defineProperty(global, request.to, { value: installed, configurable: true });
    } catch (es3) {
      global[request.to] = installed;
    }
  }
  return request.op ? global[request.to](request) : null;
}
