// The page as the hooks watch it: its changes, in shadow roots too, and the frames that it draws.

import { natives, patch, patchAccessor } from "./patch.js";

/** A tab in the background draws no frames, and neither may a frame that is out of view. */
const NO_FRAME_MS = 50;
/** A page that is in view does, if slowly where there is no graphics card. */
const SLOW_FRAME_MS = 500;
const SHADOW_ROOTS = 500;

/** Neither observers nor `getAnimations` look into shadow roots. @type {WeakRef<ShadowRoot>[]} */
let shadows = [];
/** The roots that the page has asked to be closed. They are open to the isolated world, and look closed here.
 * @type {WeakSet<object> | null} */
let closed = null;

/** @param {ShadowRoot} root */
function close(root) {
  if (closed) return closed.add(root);
  const all = (closed = new WeakSet([root]));
  patchAccessor(Element.prototype, "shadowRoot", "get", (original, self) => all.has(original.call(self)) ? null : original.call(self));
  patchAccessor(ShadowRoot.prototype, "mode", "get", (original, self) => all.has(self) ? "closed" : original.call(self));
}

patch(window.WeakRef && Element.prototype, "attachShadow", (original, self, args) => {
  const closes = !!args[0] && args[0].mode === "closed";
  const root = original.apply(self, closes ? [{ __proto__: args[0], mode: "open" }] : args);
  if (closes) close(root);
  if (shadows.push(new WeakRef(root)) > 2 * SHADOW_ROOTS) shadows = shadows.slice(-SHADOW_ROOTS);
  return root;
});

export function roots() {
  /** @type {(Document | ShadowRoot)[]} */
  const found = [document];
  for (let i = 0; i < shadows.length; i++) {
    const root = shadows[i].deref();
    if (root && root.isConnected) found.push(root);
  }
  return found;
}

/** @param {MutationObserver | undefined} observer */
export function observe(observer) {
  for (let all = roots(), i = 0; observer && i < all.length; i++) {
    observer.observe(all[i], { subtree: true, childList: true, attributes: true, characterData: true });
  }
}

/** A sandbox that forbids scripts runs ours, but none of its timers or listeners. */
export function scripted() {
  return typeof window.matchMedia !== "function" || !matchMedia("(scripting: none)").matches;
}

/** Calls back after the next frame, when its scroll and resize events and observers have run.
 * @param {() => void} then @param {() => void} [begun] Called within that frame. */
export function afterFrame(then, begun) {
  if (!scripted()) return then();
  let called = false;
  function once() {
    if (called) return;
    called = true;
    if (begun) begun();
    // Intersection observers are called in a task that the frame's end queues, behind the first timer.
    natives.setTimeout.call(window, () => { natives.setTimeout.call(window, then, 0); }, 0);
  }
  natives.requestAnimationFrame.call(window, once);
  natives.setTimeout.call(window, once, window.parent === window && !document.hidden ? SLOW_FRAME_MS : NO_FRAME_MS);
}
