// Passes a request to the script that is installed under its `to`. Where there is none, null asks for it, and "legacy"
// asks for the one that goes with IE's document modes.

/** @param {{to: string, op: string}} request @returns {string | Promise<string> | null} */
export default function call(request) {
  const installed = /** @type {any} */ (window)[request.to];
  return typeof installed === "function" ? installed(request) : !document.getRootNode && request.op !== "element" ? "legacy" : null;
}
