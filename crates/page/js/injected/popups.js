// Finds the options that a list shows once it is open, by their roles or else as the words that have come up.

import * as dom from "#dom";
import * as util from "../util.js";
import * as accname from "./accname.js";
import * as casings from "./casings.js";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as messages from "./messages.js";
import * as roles from "./roles.js";

const MOST_OPTIONS = 1000;
const MOST_TEXTS = 20000;
/** Words that come up further from the field than this are not its list. */
const NEAR = 500;

/** What could pass for options before the list was opened. @type {Store<boolean>} */
let earlier = dom.store();

/** The elements in sight that have words of their own. @param {El} root */
function worded(root) {
  const found = [];
  for (let stack = [root], el = stack.pop(), seen = 0; el && seen < (dom.divides ? 1000 : MOST_TEXTS); el = stack.pop(), seen++) {
    const all = dom.children(el);
    let speaks = false;
    for (let i = all.length - 1; i >= 0; i--) {
      if (all[i].nodeType === 3) speaks = speaks || util.speaks(all[i].nodeValue || "");
      else if (dom.isElement(all[i]) && !roles.isUnread(dom.tag(all[i])) && dom.tag(all[i]) !== "select" && !kinds.hides(all[i], dom.style(all[i]))) stack.push(all[i]);
    }
    if (speaks && dom.style(el).visibility === "visible") found.push(el);
  }
  return found;
}

/** Options by their role, or else the items of what floats over the page. @param {El | null} root */
function declared(root) {
  const found = [];
  for (let selectors = ["[role=option]", "li,[role^=menuitem],[role=treeitem]"], s = 0; s < 2 && !(root && found.length); s++) {
    for (let all = dom.query(selectors[s]), i = 0; i < all.length && i < 5000; i++) {
      const el = all[i];
      if (!dom.shown(el) || (root && !dom.contains(root, el))) continue;
      const listed = !s || (roles.role(el) !== "option" && (roles.role(el) === "treeitem" || !dom.byTag(el, "li")[0]) && layers.floats(dom.parent(el), roles.role(el) ? 10 : 3));
      if (listed && kinds.visible(el) && !(s && found.length && dom.contains(el, found[0]))) found.push(el);
    }
  }
  return found;
}

/** Notes what is there before a list is opened. */
export function before() {
  earlier = dom.store();
  for (let all = declared(null).concat(worded(/** @type {El} */ (dom.root()))), i = 0; i < all.length; i++) earlier.set(all[i], true);
}

/** The box that the field says it controls, with all that floats along with it. @param {El} field */
function controlled(field) {
  if (roles.role(field) === "listbox") return field;
  const focused = dom.focused();
  const list = accname.referred(field, "aria-controls")[0] || accname.referred(field, "aria-owns")[0] || (focused && accname.referred(focused, "aria-controls")[0]);
  const around = list && layers.floats(list, 8);
  return around && !dom.contains(around, field) ? around : list || null;
}

/** The item of which these are the first words. @param {El} el */
function itemOf(el) {
  for (let above = dom.parent(el), up = 0; above && up < 3 && dom.text(above) === dom.text(el) && !layers.floats(above, 1); above = dom.parent(el), up++) el = above;
  return el;
}

/** Whether an option is only how the field shows its choice. @param {El} field @param {El} option */
function isFace(field, option) {
  const layer = layers.floats(option, 4);
  return dom.contains(field, option) && !(layer && layer !== field && dom.contains(field, layer));
}

/** The options of a field's list. @param {El} field @param {boolean} typed Words that echo its text must not pass for one. */
export function options(field, typed) {
  const root = controlled(field);
  const found = [];
  for (let all = declared(root), i = 0; i < all.length; i++) if ((root || !earlier.get(all[i])) && !(field !== root && isFace(field, all[i]))) found.push(all[i]);
  const own = casings.of(field) || field;
  const edge = dom.box(own);
  const near = { left: edge.left - NEAR, right: edge.right + NEAR, top: edge.top - NEAR, bottom: Infinity };
  for (let all = found.length || (root && !kinds.visible(root)) ? [] : worded(root || /** @type {El} */ (dom.root())), i = 0; i < all.length; i++) {
    const layer = layers.floats(all[i], 8);
    const apart = root || (!earlier.get(all[i]) && !layers.isOutside(dom.box(all[i]), near) && (!typed || (layer && !dom.contains(layer, field))));
    if (apart && !isFace(own, all[i]) && !kinds.isOffScreen(all[i], dom.style(all[i])) && !isMessage(all[i])) found.push(itemOf(all[i]));
  }
  return found.slice(0, MOST_OPTIONS);
}

/** @param {El | null} el */
function isMessage(el) {
  for (let up = 0; el && up < 3; el = dom.parent(el), up++) if (messages.isMessage(el)) return true;
  return false;
}

/** What opens the branch of a tree that an option stands for: the mark before its words. @param {El} option @param {number} left */
export function expander(option, left) {
  let item = option;
  for (let up = 0; up < 2 && roles.role(item) !== "treeitem"; up++) item = dom.parent(item) || item;
  for (let all = roles.role(item) === "treeitem" && dom.attr(item, "aria-expanded") === "false" ? dom.byTag(item, "*") : [], i = 0; i < 12 && all[i]; i++) {
    const box = dom.box(all[i]);
    const drawn = /^(svg|i|img|button)$/.test(dom.tag(all[i])) || !!kinds.control(all[i]);
    if (drawn && dom.shown(all[i]) && !util.speaks(dom.text(all[i])) && box.right > box.left && box.right <= left + 1) return all[i];
  }
  return null;
}

/** The element that has an option's first words. @param {El} option */
export function words(option) {
  return worded(option)[0] || option;
}

/** Scrolls a list to its top, or by nearly all that it has drawn. False if it stays. @param {El[]} all @param {boolean} toTop */
export function turn(all, toTop) {
  const last = all[all.length - 1];
  for (let box = last && dom.parent(last), up = 0; box && up < 6 && box !== document.body; box = dom.parent(box), up++) {
    if (dom.style(box).overflowY === "visible" || box.scrollHeight <= box.clientHeight + 4) continue;
    const from = box.scrollTop;
    const drawn = dom.box(last).top - dom.box(box).top;
    dom.scrollTo(box, box.scrollLeft, toTop ? 0 : from + Math.max(drawn, box.clientHeight / 2));
    return box.scrollTop !== from;
  }
  return false;
}
