// What lies over the page, and what is put away from it.

import * as dom from "#dom";
import * as util from "../util.js";
import * as kinds from "./kinds.js";

/** @param {El} el */
export function isModal(el) {
  return dom.attr(el, "aria-modal") === "true" || (dom.tag(el) === "dialog" && dom.modal(el));
}

/** Whether the pointer would meet it in its middle. @param {El} el */
export function isOnTop(el) {
  const box = dom.box(el);
  const view = dom.viewport();
  const x = (Math.max(box.left, 0) + Math.min(box.right, view.width)) / 2;
  return dom.contains(el, dom.at(x, (Math.max(box.top, 0) + Math.min(box.bottom, view.height)) / 2));
}

/** The fixed box that an element is in. @param {El | null} el */
export function fixedAround(el) {
  while (el && dom.style(el).position !== "fixed") el = dom.parent(el);
  return el;
}

/** The layer that fills the window, and takes the clicks at one of its corners. */
function backdrop() {
  const view = dom.viewport();
  for (let all = [dom.at(2, 2), dom.at(view.width - 20, view.height - 20)], i = 0; i < all.length; i++) {
    for (let layer = floats(all[i], 10); layer; layer = floats(dom.parent(layer), 10)) {
      if (layer.offsetWidth > view.width - 40 && layer.offsetHeight > view.height - 40) return layer;
    }
  }
  return null;
}

/** The dialog that keeps a person from the rest of the page. @returns {El | null} */
export function dialog() {
  let found = null;
  for (let all = dom.dialogs(), i = 0; i < all.length; i++) {
    const el = all[i];
    if (!kinds.visible(el) || isShut(el) || (found && !isOnTop(el))) continue;
    // Many a banner says that it is modal, and many a modal dialog does not.
    if ((dom.tag(el) === "dialog" && dom.modal(el)) || blocks(el)) found = el;
  }
  return found;
}

/** Whether a backdrop keeps the pointer from all else. One with words of its own is the application itself. @param {El} el */
function blocks(el) {
  const layer = backdrop();
  if (!layer || !(isModal(el) || isOnTop(el))) return false;
  return dom.contains(el, layer) || util.squash(dom.text(layer)).length <= (dom.contains(layer, el) ? util.squash(dom.text(el)).length + 20 : 0);
}

/** @param {Box} box @param {Box} bounds */
export function isOutside(box, bounds) {
  const drawn = box.right > box.left && box.bottom > box.top;
  return drawn && (box.top >= bounds.bottom - 1 || box.bottom <= bounds.top + 1 || box.left >= bounds.right - 1 || box.right <= bounds.left + 1);
}

/** @param {El} el */
export function isOutsideWindow(el) {
  const view = dom.viewport();
  return isOutside(dom.box(el), { left: 0, top: 0, right: view.width, bottom: view.height });
}

/** Whether it is fixed outside the window, as in a drawer that is shut, or a toast that has yet to slide in. @param {El} el */
export function isShut(el) {
  return isOutsideWindow(el) && !!fixedAround(el);
}

/** Whether it has been moved to where no scrolling leads. @param {El} el @param {CSSStyleDeclaration} style
 * @param {El | null} clip The box around it that hides what overflows. */
export function isPutAway(el, style, clip) {
  if (!/absolute|relative/.test(style.position) && /^(none)?$/.test(style.transform || "")) return false;
  if (kinds.isOffScreen(el, style)) return true;
  const moved = style.position === "absolute" || !/^(none)?$/.test(style.transform || "");
  if (!moved || !clip) return false;
  if (clip !== dom.scroller()) return !clip.scrollTop && dom.contains(clip, /** @type {El} */ (el.offsetParent)) && isOutside(dom.box(el), dom.box(clip));
  return isOutside(dom.box(el), { left: document.dir === "rtl" ? -Infinity : -clip.scrollLeft, top: -clip.scrollTop, right: Infinity, bottom: Infinity });
}

/** The box, at most `far` levels around it, that lies over the page. @param {El | null} el @param {number} [far] */
export function floats(el, far) {
  for (let box = el, up = 0; box && up < (far || 3); box = dom.parent(box), up++) if (/absolute|fixed/.test(dom.style(box).position)) return box;
  return null;
}
