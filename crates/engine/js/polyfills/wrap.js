// Wraps one of the browser's own methods.

/* exported wrap, canWrap */

/** In a browser without proxies, a page may have a `Proxy` of its own. */
var canWrap = !!window.Proxy && !!Proxy.revocable;

/**
 * @param {any} owner @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} replacement
 */
function wrap(owner, name, replacement) {
  if (canWrap && owner && typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply: replacement });
}
