// Passes a request to the script that is installed under its `to`. Null says that none is.

/* exported call */
/** @param {{to: string}} request @returns {string | Promise<string> | null} */
function call(request) {
  var installed = /** @type {any} */ (window)[request.to];
  return typeof installed === "function" ? installed(request) : null;
}
