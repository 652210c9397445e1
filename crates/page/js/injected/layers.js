// What lies over the page, and what is put away from it.

import * as dom from "#dom";
import * as util from "../util.js";
import * as kinds from "./kinds.js";
import * as roles from "./roles.js";

/** @param {El} el */
export function isModal(el) {
  return dom.attr(el, "aria-modal") === "true" || (dom.tag(el) === "dialog" && dom.modal(el));
}

/** Whether the pointer would meet it in its middle, or at its top. @param {El} el */
export function isOnTop(el) {
  const box = dom.box(el);
  const view = dom.viewport();
  const x = (Math.max(box.left, 0) + Math.min(box.right, view.width)) / 2;
  const top = Math.max(box.top, 0);
  return dom.contains(el, dom.at(x, (top + Math.min(box.bottom, view.height)) / 2)) || dom.contains(el, dom.at(x, top + 3));
}

/** The fixed box that an element is in. @param {El | null} el */
export function fixedAround(el) {
  while (el && dom.style(el).position !== "fixed") el = dom.parent(el);
  return el;
}

/** The layer that fills the window, and takes the clicks at one of its corners. */
export function backdrop() {
  const view = dom.viewport();
  for (let all = [dom.at(2, 2), dom.at(view.width - 20, view.height - 20)], i = 0; i < all.length; i++) {
    for (let layer = floats(all[i], 10); layer; layer = floats(dom.parent(layer), 10)) {
      if (layer.offsetWidth > view.width - 40 && layer.offsetHeight > view.height - 40) return layer;
    }
  }
  return null;
}

export function inMiddle() {
  return dom.at(dom.viewport().width / 2, dom.viewport().height / 2);
}

/** Whether it shows above an open dialog's backdrop. @param {El} el @param {CSSStyleDeclaration} style */
export function isInFront(el, style) {
  if (!/fixed|absolute/.test(style.position)) return false;
  // The pointer meets neither of these.
  return dom.attr(el, "popover") !== null || (style.position === "fixed" && style.pointerEvents === "none" && Number(style.zIndex) > 0) || isOnTop(el);
}

/** The dialog that keeps a person from the rest of the page. @returns {El | null} */
export function dialog() {
  let found = null;
  const all = dom.dialogs();
  // One in a shadow root that no walk has met.
  for (let node = dom.captures && !all.length ? inMiddle() : null; node; node = dom.parent(node)) if (isModal(node) && /dialog/.test(roles.role(node) + dom.tag(node))) all.push(node);
  for (let i = 0; i < all.length; i++) {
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

/** Its box, with what overflows that to the right, as the slides of a carousel do their track. @param {El} el @returns {Box} */
function extent(el) {
  const box = dom.box(el);
  return { left: box.left, top: box.top, right: Math.max(box.right, box.left + el.scrollWidth), bottom: box.bottom };
}

/** @param {CSSStyleDeclaration} style */
function isTransformed(style) {
  return !/^(none)?$/.test(style.transform || "");
}

/** Whether it has been moved to where no scrolling leads. @param {El} el @param {CSSStyleDeclaration} style
 * @param {El | null} clip The box around it that hides what overflows. */
export function isPutAway(el, style, clip) {
  if (kinds.isOffScreen(el, style)) return true;
  const moved = style.position === "absolute" || isTransformed(style);
  if (clip && clip === dom.scroller()) {
    return moved && isOutside(extent(el), { left: document.dir === "rtl" ? -Infinity : -clip.scrollLeft, top: -clip.scrollTop, right: Infinity, bottom: Infinity });
  }
  const track = dom.parent(el);
  const slides = !!clip && !moved && !!track && (track === clip || dom.parent(track) === clip) && /flex|grid/.test(dom.style(track).display);
  if (!clip || !(slides || moved) || style.position === "fixed" || dom.style(clip).direction === "rtl") return false;
  const edge = dom.box(clip);
  if (slides) return isOutside(extent(el), { left: edge.left, right: edge.right, top: -Infinity, bottom: Infinity });
  return !clip.scrollTop && (style.position !== "absolute" || dom.contains(clip, /** @type {El} */ (el.offsetParent))) && isOutside(extent(el), edge);
}

/** The box, at most `far` levels around it, that lies over the page. @param {El | null} el @param {number} [far] */
export function floats(el, far) {
  for (let box = el, up = 0; box && up < (far || 3); box = dom.parent(box), up++) if (/absolute|fixed/.test(dom.style(box).position)) return box;
  return null;
}

/** @param {El} el @param {CSSStyleDeclaration} style */
export function isFixed(el, style) {
  return style.position === "fixed" && (!el.offsetParent || el.offsetParent === document.body);
}
