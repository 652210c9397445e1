// The DOM adapter for IE's document modes, 5 to 11. It has the same members as the modern one, which explains them.

import * as chunks from "../injected/chunks.js";
import * as layout from "./layout.js";
import * as markup from "./markup.js";

/** @param {El} el @returns {El[]} */
export function children(el) {
  const nodes = [];
  chunks.spend();
  for (let node = el.firstChild; node; node = node.nextSibling) nodes[nodes.length] = node;
  return /** @type {El[]} */ (nodes);
}

/** @param {El} el @param {El | null} node */
export function contains(el, node) {
  while (node && node !== el) node = layout.parent(node);
  return node === el;
}

/** IE's `innerText` has hidden text too, and puts a carriage return before each line feed. SVG has none.
 * @param {El} el */
export function text(el) {
  chunks.spend();
  return ("" + ((markup.editor(el) || el).innerText || (!el.uniqueNumber && layout.svgText(el)) || "")).replace(/\r\n/g, "\n");
}

/** @param {El} el @param {boolean} all */
export function select(el, all) {
  const body = markup.editor(el);
  const field = /^(INPUT|TEXTAREA)$/.test(el.nodeName);
  /** @type {any} */
  const page = (body || el).ownerDocument;
  if (field && all) return el.select();
  if (field && typeof el.selectionStart === "number") return el.setSelectionRange(el.value.length, el.value.length);
  if (!field && !body && !el.isContentEditable) return;
  if (!page.selection) {
    page.getSelection().selectAllChildren(body || el);
    return all || page.getSelection().collapseToEnd();
  }
  const range = (field ? el : page.body).createTextRange();
  if (!field && !body) range.moveToElementText(el);
  if (!all) range.collapse(false);
  range.select();
}

/** @param {El} el */
export function focus(el) {
  try {
    el.focus();
  } catch (hidden) {
    // IE throws for what cannot take the focus. The caller looks where the focus is.
  }
}

/** @returns {El | null} */
export function focused() {
  try {
    return /** @type {El | null} */ (document.activeElement);
  } catch (unset) {
    return null;
  }
}

/** The name of the one file is all that modes before 10 tell. @param {El} input @returns {string[]} */
export function files(input) {
  const names = input.files || !input.value ? [] : [input.value.replace(/.*[\\/]/, "")];
  for (let i = 0; input.files && i < input.files.length; i++) names.push(input.files[i].name);
  return names;
}

/** IE fires no `change` for a value that a script has set. @param {El} el */
export function hushChange(el) {
  const value = el.value;
  el.value = value;
  select(el, false);
}

/** How much two texts have in common at one end. @param {string} a @param {string} b @param {boolean} atEnd */
function shared(a, b, atEnd) {
  let same = 0;
  for (let step = 1 << 26; step; step >>= 1) {
    const more = same + step;
    if (more > Math.min(a.length, b.length)) continue;
    if (atEnd ? a.slice(-more) === b.slice(-more) : a.slice(0, more) === b.slice(0, more)) same = more;
  }
  return same;
}

/** Nothing reports changes here. So we compare the markup, and count tags up to the first and the last difference.
 * @param {(node: El, attribute?: string | null) => void} changed @returns {() => void} */
export function observe(changed) {
  const root = document.documentElement;
  const before = root.innerHTML;
  return function () {
    const now = root.innerHTML;
    /** @type {any} */
    const all = root.getElementsByTagName("*");
    const places = now === before ? [] : [shared(before, now, false), now.length - shared(before, now, true)];
    for (let i = 0; i < places.length; i++) {
      const start = now.slice(0, places[i] + 2).replace(/(<(script|style|textarea)\b)[\s\S]*?<\/\2|<!--[\s\S]*?-->/gi, "$1");
      let tags = (start.match(/<[a-z]/gi) || []).length;
      // Up to mode 8, comments stand between the elements.
      let at = -1;
      while (tags && all[at + 1]) if (all[++at].nodeType === 1) tags--;
      if (at >= 0) changed(all[at], /style="[^"]*"?.?$/i.test(start.slice(-500)) ? "style" : null);
    }
  };
}

export function refresh() {
  markup.forget();
  layout.forget();
}

export const divides = true;
export { encode } from "../util.js";
/** @template T @param {() => T} work @returns {T} */
export function still(work) {
  return work();
}
/** @param {El} node */
export function isElement(node) {
  return node.nodeType === 1;
}
/** @returns {El | null} */
export function root() {
  return /** @type {El} */ (document.body || document.documentElement);
}

/** @param {El} el @param {string} name @returns {ArrayLike<El>} */
export function byTag(el, name) {
  return /** @type {any} */ (el.getElementsByTagName(name));
}

/** @param {El} near @param {string} id */
export function byId(near, id) {
  return markup.byId(id);
}

/** @param {El} el */
export function connected(el) {
  return contains(/** @type {El} */ (document.documentElement), el);
}

/** IE calls its fields editable too. @param {El} el */
export function editable(el) {
  return (el.isContentEditable && !/^(INPUT|TEXTAREA)$/.test(el.nodeName)) || !!markup.editor(el);
}

/** @param {El} el @param {string} value */
export function setValue(el, value) {
  el.value = value;
}

/** @param {El} el @param {number} x @param {number} y */
export function scrollTo(el, x, y) {
  el.scrollLeft = x;
  el.scrollTop = y;
}

/** @param {El} el @returns {{deref(): El | undefined}} */
export function weak(el) {
  return { deref: function () { return el; } };
}

/** @param {El} el */
export function lend(el) {
  /** @type {any} */ (window).__webhelmLent = el;
}

/** @param {any} event @returns {El} */
export function target(event) {
  return event.target || event.srcElement;
}

/** Old modes do not say. @param {Event} event */
export function trusted(event) {
  return event.isTrusted !== false;
}

export function hears() {
  return true;
}

export function pixelRatio() {
  const { deviceXDPI, logicalXDPI } = /** @type {any} */ (screen);
  return deviceXDPI / logicalXDPI || 1;
}

export function inFront() {
  return document.hasFocus();
}

// What follows has no counterpart in these modes.
/** @type {(el: El) => boolean} */
export function moving() {
  return false;
}

/** @type {(dialog: El) => boolean} */
export function modal() {
  return false;
}

/** @type {(el: El, side: "::before" | "::after") => string} */
export function generated() {
  return "";
}

/** @returns {El[]} */
export function dialogs() {
  return [];
}

/** @type {((el: El, name: string, detail: string) => string | null) | null} */
export const askHooks = null;

/** @type {((text: string) => void) | null} */
export const insert = null;
/** @type {((source: El, from: Point, goal: El, to: Point) => void) | null} */
export const drag = null;
/** @type {((goal: El, at: Point, files: FileList) => protocol.Dropped) | null} */
export const drop = null;
/** @type {((first: El, from: number, last: El, to: number) => void) | null} */
export const selectBetween = null;
/** @type {(el: El) => boolean} */
export function hovered() {
  return false;
}

export { text as shownText };
export { captures, fire, listen, swallow } from "./listening.js";
export { tag, attr, labels, labelled, disabled, store, listens } from "./markup.js";
export { parent, boxes, shown, at, scroller, style, box, viewport, reveal } from "./layout.js";
export { css as query } from "./css.js";
export { xpath } from "./xpath.js";
