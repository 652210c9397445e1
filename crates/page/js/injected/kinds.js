// What an element is to an agent: a control, a group of things, or neither.

import * as dom from "#dom";
import * as util from "../util.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

const isGroupRole = util.oneOf("dialog alertdialog alert menu menubar tablist listbox tree radiogroup toolbar");
const isList = util.oneOf("ul ol dl table tbody thead tfoot");
const HANDLERS = ["onclick", "onmousedown", "onmouseup", "ondblclick"];

/** Past this, an element is a container, whatever else it is. */
const LEAF_TEXT = 150;
const LEAF_ELEMENTS = 60;

/** @param {El} el */
function hasInlineHandler(el) {
  for (let i = 0; i < HANDLERS.length; i++) if (dom.attr(el, HANDLERS[i])) return true;
  return false;
}

/** @param {El} el */
export function handles(el) {
  return dom.listens(el) || hasInlineHandler(el);
}

/** Whether a part of a control that listens does something of its own, as the cross on a tab does. @param {El} part @param {El} whole */
function actsApart(part, whole) {
  return (hasInlineHandler(part) && roles.declared(whole) !== "button") || !!dom.attr(part, "title") || !!dom.attr(part, "aria-label") || /close|remove|delete|edit/i.test(dom.attr(part, "class") || "");
}

/** The controls inside an element, or null if it is too large to be one itself. @param {El} el */
function within(el) {
  /** @type {El[]} */
  const controls = [];
  const queue = [el];
  const whole = /^(button|link|tab|option|menuitem\w*|checkbox|radio|switch|slider)$/.test(roles.declared(el));
  for (let i = 0; i < queue.length; i++) {
    const nodes = dom.children(queue[i]);
    for (let j = 0; j < nodes.length; j++) {
      const node = nodes[j];
      if (!dom.isElement(node)) continue;
      if (queue.length > LEAF_ELEMENTS || roles.isFrame(dom.tag(node)) || roles.role(node) === "row") return null;
      if (roles.declared(node) || (handles(node) && (!whole || actsApart(node, el)))) controls.push(node);
      else if (dom.tag(node) !== "svg") queue.push(node);
    }
  }
  return controls;
}

/** Whether it is drawn within the box of `el`, or close by. @param {El} inner @param {El} el */
function isBeside(inner, el) {
  return Math.abs(dom.box(inner).top - dom.box(el).top) + Math.abs(dom.box(inner).left - dom.box(el).left) < 5000;
}

/** Whether `el` only wraps the one control in it. @param {El} el @param {El[] | null} controls */
function wraps(el, controls) {
  if (!controls || !controls.length) return false;
  // A menu's item keeps its submenu in it, out of sight.
  for (let i = 1; i < controls.length; i++) if (dom.shown(controls[i])) return dom.tag(el) === "li" && !roles.role(el) && roles.declared(controls[0]) === "link" && !isBeside(controls[i], el);
  if (controls.length > 1) return util.squash(dom.shownText(el)) === util.squash(dom.shownText(controls[0]));
  if (dom.tag(el) === "li" && util.speaks(dom.text(controls[0])) && util.squash(dom.shownText(el)) === util.squash(dom.shownText(controls[0]))) return true;
  // A custom element's text is slotted into the control in its shadow root.
  return (!!el.shadowRoot && !el.contains(controls[0])) || util.squash(dom.text(el)) === util.squash(dom.text(controls[0]));
}

/** The control that a declared one only wraps. @param {El} el */
export function wrapped(el) {
  const controls = /^(menuitem|tab|treeitem|option|link|button)$/.test(roles.declared(el)) && dom.byTag(el, "*")[0] ? within(el) : null;
  return controls && wraps(el, controls) && util.speaks(dom.text(el)) ? controls[0] : null;
}

/** Whether there is anything to see of it. @param {El} el */
function isDrawn(el) {
  if (util.squash(dom.text(el)) || dom.attr(el, "title") || dom.attr(el, "aria-label") || !dom.captures) return true;
  // An icon's place.
  if (el.offsetWidth > 4 && el.offsetWidth < 65 && el.offsetHeight > 4 && el.offsetHeight < 65) return true;
  for (let all = [el].concat(util.toArray(dom.byTag(el, "*"))), i = 0; i < all.length; i++) {
    const style = dom.style(all[i]);
    if (/^(img|svg|canvas|video)$/.test(dom.tag(all[i])) || all[i].shadowRoot || style.backgroundImage !== "none") return true;
    if (!/, 0\)$|^transparent$/.test(style.backgroundColor) || parseFloat(style.borderBottomWidth) > 0 || /resize/.test(style.cursor)) return true;
    if (dom.generated(all[i], "::before") + dom.generated(all[i], "::after") || /url/.test(style.maskImage)) return true;
  }
  return false;
}

/** Whether it is an anchor with neither content nor room, which only marks a place. @param {El} el */
function isVoid(el) {
  if (dom.tag(el) !== "a" || el.firstChild || el.shadowRoot || dom.generated(el, "::before") + dom.generated(el, "::after")) return false;
  const box = dom.box(el);
  return box.right <= box.left || box.bottom <= box.top;
}

/** Whether `el` has nothing but several controls in it, and no listener of its own. @param {El} el @param {El[] | null} controls */
function isToolbar(el, controls) {
  if (!controls || controls.length < 2 || handles(el)) return false;
  let text = "";
  for (let i = 0; i < controls.length; i++) text += dom.text(controls[i]);
  return text.replace(/\s/g, "").length === dom.text(el).replace(/\s/g, "").length;
}

/** Whether one line says all there is to say about a control. @param {El} el */
export function isLeaf(el) {
  const controls = within(el);
  if (!controls || util.squash(dom.text(el)).length > LEAF_TEXT) return false;
  return !controls.length || (wraps(el, controls) && (!roles.isField(roles.declared(controls[0])) || roles.way(el) === "toggle"));
}

/** Whether the element sets this cursor, rather than inheriting it.
 * @param {El} el @param {string} cursor @param {RegExp} wanted */
function setsCursor(el, cursor, wanted) {
  const above = wanted.test(cursor) ? dom.parent(el) : null;
  return !!above && !wanted.test(dom.style(above).cursor);
}

/** Whether a list or table takes the clicks on this item for it. @param {El} item @param {string} cursor */
function isDelegated(item, cursor) {
  for (let list = dom.parent(item); list && isList(dom.tag(list)); list = dom.parent(list)) {
    if (handles(list) || setsCursor(list, cursor, /pointer|hand/)) {
      const controls = within(item);
      return !!controls && !controls.length && !dom.byTag(item, "th").length;
    }
  }
  return false;
}

/** @param {El} el @param {string} cursor */
function isClickable(el, cursor) {
  const tag = dom.tag(el);
  if (tag === "html" || tag === "body" || isList(tag) || roles.isFrame(tag)) return false;
  if (tag === "label" && dom.labelled(el)) return false;
  if (hasInlineHandler(el)) return true;
  if (isGroupRole(roles.role(el))) return false;
  // The handle of a home-made slider.
  if (dom.attr(el, "tabindex") === "0" && !el.firstChild && !el.shadowRoot && el.offsetWidth > 4 && el.offsetHeight > 4) return true;
  // A dropdown without a role, whatever chips it has in it.
  if (dom.attr(el, "tabindex") === "0" && /select|drop-?down/i.test(dom.attr(el, "class") || "") && /pointer|text/.test(cursor) && el.offsetHeight < 100) return true;
  if (setsCursor(el, cursor, /pointer|hand/)) {
    const inner = within(el);
    return !isVoid(el) && !wraps(el, inner) && !isToolbar(el, inner);
  }
  const item = tag === "li" || tag === "tr";
  if (!dom.listens(el)) return item && isDelegated(el, cursor);
  // Frameworks listen on containers, for the sake of what is inside.
  const controls = within(el);
  if (item) return !wraps(el, controls);
  if (!controls || controls.length || !isLeaf(el) || !isDrawn(el)) return false;
  const box = dom.box(el);
  const view = dom.viewport();
  return tag === "canvas" || (box.right - box.left) * (box.bottom - box.top) < view.width * view.height / 2;
}

/** The kind of something to act on, or "". @param {El} el @param {CSSStyleDeclaration} [style] */
export function control(el, style) {
  const kind = roles.declared(el);
  if (kind) return kind;
  const cursor = (style || dom.style(el)).cursor;
  if (dom.attr(el, "draggable") === "true" || setsCursor(el, cursor, /^(move|grab)/)) return "draggable";
  return isClickable(el, cursor) ? "clickable" : "";
}

/** Whether a person could scroll the element. @param {El} el @param {CSSStyleDeclaration} style */
export function scrolls(el, style) {
  if (!/auto|scroll/.test(style.overflow) || /^(html|body|textarea|select)$/.test(dom.tag(el))) return false;
  return el.scrollHeight > el.clientHeight + 4 || el.scrollWidth > el.clientWidth + 4;
}

/** Whether it has several things that are set together. @param {El} el */
function holdsFields(el) {
  let count = 0;
  for (let all = dom.byTag(el, "*"), i = 0; i < 60 && all[i] && count < 2; i++) {
    if (dom.isElement(all[i]) && (roles.way(all[i]) === "toggle" || roles.role(all[i]) === "spinbutton")) count++;
  }
  return count > 1;
}

/** The kind of something that holds other things, or "". @param {El} el */
export function group(el) {
  const tag = dom.tag(el);
  const named = roles.role(el);
  if (isGroupRole(named)) return named;
  if (tag === "dialog") return tag;
  if (tag === "nav" || named === "navigation") return "nav";
  if (tag === "fieldset" || (named === "group" && holdsFields(el))) return "group";
  if (/^(table|grid|treegrid)$/.test(named) || (tag === "table" && tables.holdsData(el))) return "table";
  return "";
}

/** A kind for any element. @param {El} el */
export function of(el) {
  const tag = dom.tag(el);
  if (roles.isFrame(tag)) return "frame";
  const kind = control(el) || group(el);
  if (kind) return kind;
  if (/^h[1-6]$/.test(tag) || roles.role(el) === "heading") return "heading";
  if (tag === "img" || roles.role(el) === "img") return "img";
  if (tag === "canvas") return tag;
  if (tables.isRow(el) && (dom.attr(el, "aria-level") || dom.attr(el, "aria-expanded") || dom.attr(el, "aria-selected"))) return "row";
  return scrolls(el, dom.style(el)) ? "region" : "element";
}

/** Whether an element, and so all that is in it, is out of sight. @param {El} el @param {CSSStyleDeclaration} style */
export function hides(el, style) {
  if (style.display === "none") return true;
  // A widget's own field, kept for the form and out of everyone's way.
  const field = dom.tag(el) === "select" || (dom.tag(el) === "input" && el.type === "text");
  if (field && el.tabIndex < 0 && dom.attr(el, "aria-hidden") === "true") return true;
  // Where an editor catches what is pasted.
  if (style.position === "absolute" && dom.attr(el, "contenteditable") !== null && el.offsetHeight < 2) return true;
  if (style.opacity === "0" && style.pointerEvents === "none" && dom.tag(el) !== "input") return true;
  return isFolded(el, style) && !escaping(el).length;
}

/** Whether it is a panel with no room for what is in it. @param {El} el @param {CSSStyleDeclaration} style */
function isFolded(el, style) {
  if (!/^(hidden|clip)/.test(style.overflow) || /^(inline|contents)$/.test(style.display)) return false;
  return !/^(html|body|input)$/.test(dom.tag(el)) && (el.offsetHeight === 0 || el.offsetWidth === 0);
}

/** What a folded panel cannot clip, since it is placed from further out, as a toast is. @param {El} panel */
function escaping(panel) {
  const found = [];
  for (let queue = dom.children(panel), i = 0; i < queue.length && i < 60; i++) {
    const style = dom.isElement(queue[i]) && dom.style(queue[i]);
    if (!style || style.display === "none") continue;
    if (/fixed|absolute/.test(style.position) && !dom.contains(panel, /** @type {El} */ (queue[i].offsetParent))) found.push(queue[i]);
    else queue = queue.concat(dom.children(queue[i]));
  }
  return found;
}

/** Whether a person could see the element by scrolling. @param {El} el */
export function visible(el) {
  if (!dom.shown(el)) return false;
  for (let /** @type {El | null} */ node = el, placed = null; node; node = dom.parent(node)) {
    const style = dom.style(node);
    if (dom.tag(node) !== "area" && (hides(node, style) || (node !== el && isFolded(node, style) && (!placed || dom.contains(node, /** @type {El} */ (placed.offsetParent)))))) return false;
    if (/fixed|absolute/.test(style.position)) placed = node;
  }
  return true;
}

/** Whether it, or what holds it, is wholly transparent and not fading in. @param {El} el */
export function isClear(el) {
  for (let /** @type {El | null} */ node = el; node; node = dom.parent(node)) {
    const style = dom.style(node);
    if (style.opacity === "0" && /^(none)?$/.test(style.animationName || "")) return true;
  }
  return false;
}

/** An element's text, less that of its transparent parts. @param {El} el @param {string} text */
export function withoutClear(el, text) {
  for (let all = dom.byTag(el, "*"), i = 0; i < 20 && all[i]; i++) {
    if (dom.isElement(all[i]) && dom.style(all[i]).opacity === "0" && isClear(all[i])) text = text.replace(util.squash(dom.text(all[i])), "");
  }
  return util.squash(text);
}

/** The child nodes that are drawn. @param {El} el @param {CSSStyleDeclaration} style @returns {El[]} */
export function drawn(el, style) {
  const tag = dom.tag(el);
  if (tag === "details" && !el.open) return util.toArray(dom.byTag(el, "summary")).slice(0, 1);
  if (isFolded(el, style)) return escaping(el);
  return style.contentVisibility === "hidden" || /^(video|audio|object)$/.test(tag) ? [] : dom.children(el);
}

/** @param {CSSStyleDeclaration} style */
export function isBlock(style) {
  return !/^(inline|contents|ruby|none|math$)/.test(style.display);
}

/** Whether an element is put where only a screen reader finds it. @param {El} el @param {CSSStyleDeclaration} style */
export function isOffScreen(el, style) {
  if (!/absolute|relative/.test(style.position)) return false;
  const box = dom.box(el);
  const speck = style.position === "absolute" && style.overflow !== "visible" && box.right - box.left < 2 && box.bottom - box.top < 2;
  return speck || (parseFloat(style.left) < -900 && box.left < -900) || (parseFloat(style.top) < -900 && box.top < -900 && !/translate/.test(el.style.cssText) && el.offsetHeight < 900);
}

/** Whether a text in this element can be read. It looks no further than a cell's depth. @param {El} el */
export function isInSight(el) {
  if (!dom.shown(el)) return false;
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 4 && !tables.isCell(node); node = dom.parent(node), up++) {
    if (isOffScreen(node, dom.style(node))) return false;
  }
  return true;
}

/** Whether an inline element is drawn apart from its neighbours, so that their figures are not one number.
 * @param {El} el @param {CSSStyleDeclaration} style */
export function standsApart(el, style) {
  if (/^(del|ins|s|strike|sup|sub|small)$/.test(dom.tag(el)) || /^inline-/.test(style.display)) return true;
  return style.display === "inline" && dom.tag(el) === "span" && !!el.attributes.length &&
    (/line-through/.test(style.textDecoration) || /su[pb]/.test(style.verticalAlign) || parseFloat(style.marginLeft) + parseFloat(style.marginRight) > 0);
}

/** Whether it is a text field that a widget keeps off the screen, and out of the way of the Tab key. @param {El} el */
export function isKeptForForm(el) {
  return (dom.tag(el) === "textarea" || el.type === "text") && el.tabIndex < 0 && dom.style(el).opacity === "0" && isOffScreen(el, dom.style(el));
}

/** Whether it is a box within a line, with room around its words. @param {El} el @param {CSSStyleDeclaration} style */
export function isBoxed(el, style) {
  if (!/^inline/.test(style.display) || !(dom.tag(el) === "li" || standsApart(el, style))) return false;
  return dom.tag(el) === "li" || /^\s*\d/.test(dom.text(el)) || parseFloat(style.paddingLeft) > 0 || parseFloat(style.marginLeft) + parseFloat(style.marginRight) > 0;
}
