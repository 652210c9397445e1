// Reads styles and boxes, and scrolls, in IE's document modes.

import * as chunks from "../injected/chunks.js";
import * as util from "../util.js";
import * as markup from "./markup.js";

/** Up to mode 7, a table's parts are all "block". @type {Record<string, string>} */
const DISPLAYS = { TD: "table-cell", TH: "table-cell", TR: "table-row", TABLE: "table", LI: "list-item" };
/** @type {Box} */
const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };

/** Each property is a slow call, so a style is read once for a request. @type {Store<CSSStyleDeclaration>} */
let styles = markup.store();

/** @param {El} node @returns {El | null} */
export function parent(node) {
  const above = /** @type {El | null} */ (node.parentNode);
  return above && above.nodeType === 1 ? above : null;
}

/** `currentStyle` leaves "inherit" as it is. @param {El} el @param {any} own @param {"visibility" | "cursor"} name */
function inherited(el, own, name) {
  let value = own[name];
  for (let node = parent(el); value === "inherit" && node; node = parent(node)) {
    value = (styles.get(node) || node.currentStyle || {})[name];
  }
  return value && value !== "inherit" ? value : name === "cursor" ? "auto" : "visible";
}

/** @param {El} el @returns {CSSStyleDeclaration} */
function read(el) {
  const own = (window.getComputedStyle ? window.getComputedStyle(el, null) : el.currentStyle) || { display: "none" };
  const name = el.nodeName;
  let display = own.display;
  const overflow = [own.overflowX || own.overflow, own.overflowY || own.overflow];
  if (display === "block" && typeof DISPLAYS[name] === "string") display = DISPLAYS[name];
  if (display === "inline" && (/absolute|fixed/.test(own.position) || /left|right/.test(own.styleFloat))) display = "block";
  // Old modes draw neither, and call them "inline".
  if (name === "INPUT" && el.type === "hidden") display = "none";
  return /** @type {any} */ ({
    display, position: own.position, visibility: inherited(el, own, "visibility"),
    cursor: inherited(el, own, "cursor"), overflow: overflow.join(" "), overflowX: overflow[0], overflowY: overflow[1],
    whiteSpace: /^(PRE|XMP)$/.test(name) ? "pre" : own.whiteSpace, opacity: own.opacity, pointerEvents: own.pointerEvents,
    backgroundImage: own.backgroundImage, backgroundColor: own.backgroundColor, color: own.color, left: own.left,
    paddingLeft: own.paddingLeft, paddingTop: own.paddingTop
  });
}

/** @param {El} el @returns {CSSStyleDeclaration} */
export function style(el) {
  let known = styles.get(el);
  chunks.spend();
  if (!known) styles.set(el, known = read(el));
  return known;
}

/** @param {El} el @returns {Box} */
export function box(el) {
  chunks.spend();
  try {
    return el.getBoundingClientRect();
  } catch (detached) {
    return NOWHERE;
  }
}

/** @param {El} el @returns {Box[]} */
export function boxes(el) {
  /** @type {Box[]} */
  const found = util.toArray(el.getClientRects());
  if (found.length && found[0].right > found[0].left && found[0].bottom > found[0].top) return found;
  // A link around a float: the content has the size.
  for (let inner = /** @type {any} */ (el.getElementsByTagName("*")), i = 0; i < 5 && inner[i]; i++) found.push(box(inner[i]));
  return found;
}

/** @param {El} el */
export function shown(el) {
  if (style(el).visibility !== "visible") return false;
  /** @type {El | null} */
  let node = el;
  let last = el;
  for (; node; last = node, node = parent(node)) {
    if (style(node).display === "none" && node.nodeName !== "AREA") return false;
  }
  return last === document.documentElement;
}

/** In quirks mode, the body scrolls. @returns {El} */
export function scroller() {
  return /** @type {El} */ ((document.compatMode !== "CSS1Compat" && document.body) || document.documentElement);
}

export function viewport() {
  const root = scroller();
  const page = root.nodeName === "FRAMESET" ? document.documentElement : root;
  return { width: root.clientWidth || page.offsetWidth, height: root.clientHeight || page.offsetHeight };
}

/** How far to scroll so that a stretch is at the wanted place of a window.
 * @param {number} from @param {number} to @param {number} start @param {number} size @param {string} where */
function shift(from, to, start, size, where) {
  if (where === "nearest") where = from < start ? "start" : to <= start + size ? "" : to - from > size ? "start" : "end";
  return where === "start" ? from - start : where === "end" ? to - start - size : where ? (from + to - size) / 2 - start : 0;
}

/** `scrollIntoView` knows only the top and the bottom. @param {El} el @param {ScrollLogicalPosition} where */
export function reveal(el, where) {
  for (let node = parent(el), root = scroller(); node; node = node === root ? null : parent(node)) {
    if (node !== root && (node === document.body || !/auto|scroll|hidden/.test(style(node).overflow))) continue;
    const own = box(el);
    const edge = node === root ? NOWHERE : box(node);
    const size = node === root ? viewport() : { width: node.clientWidth, height: node.clientHeight };
    node.scrollTop += Math.round(shift(own.top, own.bottom, edge.top + node.clientTop, size.height, where));
    node.scrollLeft += Math.round(shift(own.left, own.right, edge.left + node.clientLeft, size.width, "nearest"));
  }
}

/** @param {number} x @param {number} y @returns {El | null} */
export function at(x, y) {
  const view = viewport();
  // Old modes answer for any point.
  const inside = x >= 0 && y >= 0 && x < view.width + 20 && y < view.height + 20;
  return inside ? /** @type {El | null} */ (document.elementFromPoint(x, y)) : null;
}

export function forget() {
  styles = markup.store();
}

/** SVG comes with mode 9. @param {El} el */
export function svgText(el) {
  return el.textContent;
}
