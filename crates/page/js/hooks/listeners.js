// Notes the elements that gain a click listener, and names them to the injected script when it asks. Neither the DOM nor another
// world can tell.

import * as util from "../util.js";
import { natives, patch, patchAccessor } from "./patch.js";

/** The server's `catch_up` looks for the same ones. */
const isClick = util.oneOf("click dblclick mousedown mouseup pointerdown pointerup");
const supported = !!window.WeakRef;
const NativeEvent = window.Event;
const noted = supported ? new WeakSet() : null;
/** @type {WeakRef<Element>[]} */
let untold = [];
/** @type {EventTarget | null} */
let lent = null;

function tell() {
  const waiting = untold;
  untold = [];
  for (let i = 0; i < waiting.length; i++) {
    const el = waiting[i].deref();
    if (el && el.isConnected) el.dispatchEvent(new NativeEvent("webhelm-listens", { composed: true }));
    else if (el) untold.push(waiting[i]);
  }
}

/** @param {Event} event */
function borrow(event) {
  lent = event.composedPath()[0];
}

/** `document.open` removes the window's listeners, so this is done again whenever it may matter. */
export function attend() {
  if (!supported) return;
  natives.listen.call(window, "webhelm-ask", tell, true);
  natives.listen.call(window, "webhelm-lend", borrow, true);
}

/** @param {any} target */
export function note(target) {
  if (!noted || !target || target.nodeType !== 1 || noted.has(target)) return;
  noted.add(target);
  if (untold.push(new WeakRef(target)) === 1) attend();
}

/** @param {string} name */
function patchProperty(name) {
  patchAccessor(HTMLElement.prototype, name, "set", (original, self, args) => {
    if (args[0]) note(self);
    return original.apply(self, args);
  });
}

if (supported) {
  patch(EventTarget.prototype, "addEventListener", (original, self, args) => {
    if (isClick(args[0])) note(self);
    return original.apply(self, args);
  });
  patchProperty("onclick");
  patchProperty("ondblclick");
  patchProperty("onmousedown");
  attend();
}

/** The element that the injected script last lent, once. */
export function borrowed() {
  const el = lent;
  lent = null;
  return el;
}
