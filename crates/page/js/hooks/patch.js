// Wraps one of the browser's own methods.

import * as util from "../util.js";

/** The browser's own functions, for our use. */
export const natives = { setTimeout: window.setTimeout, requestAnimationFrame: window.requestAnimationFrame, listen: window.addEventListener };

/**
 * Replaces a method, where there is one.
 * @param {any} owner @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} replacement
 */
export function patch(owner, name, replacement) {
  const original = owner && owner[name];
  if (typeof original !== "function") return;
  // A proxy keeps the name, the length and the `[native code]` that some libraries test for.
  owner[name] = window.Proxy ? new Proxy(original, { apply: replacement }) : /** @this {unknown} */ function () {
    return replacement(original, this, util.toArray(arguments));
  };
}

/** The same for a property's getter or setter. @param {object} owner @param {string} name @param {"get" | "set"} side
 * @param {Parameters<typeof patch>[2]} replacement */
export function patchAccessor(owner, name, side, replacement) {
  const property = Object.getOwnPropertyDescriptor(owner, name);
  patch(property, side, replacement);
  if (property) Object.defineProperty(owner, name, property);
}
