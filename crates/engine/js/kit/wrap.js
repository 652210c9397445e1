// Wraps one of the browser's own methods.

/* exported wrap */
/**
 * @param {any} owner @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} replacement
 */
function wrap(owner, name, replacement) {
  if (window.Proxy && owner && typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply: replacement });
}
