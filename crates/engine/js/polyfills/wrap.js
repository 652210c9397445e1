// Wraps one of the browser's own methods.

/** In a browser without proxies, a page may have a `Proxy` of its own. */
export const canWrap = !!window.Proxy && !!Proxy.revocable;

/**
 * @param {any} owner @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} replacement
 */
export function wrap(owner, name, replacement) {
  if (canWrap && owner && typeof owner[name] === "function") owner[name] = new Proxy(owner[name], { apply: replacement });
}
