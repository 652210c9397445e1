// Finds what a control belongs to in a list that has no rows.

import * as dom from "#dom";
import * as util from "../util.js";
import * as edits from "./edits.js";
import * as records from "./records.js";
import * as roles from "./roles.js";

/** The texts before it on its line, among the cells of a CSS grid or between line breaks. @param {El} el */
export function lineOf(el) {
  let cell = el;
  for (let above = dom.parent(cell), up = 0; above && up < 2 && !util.speaks(ownText(above)) && dom.children(above).length < 6; above = dom.parent(cell), up++) {
    if (/grid/.test(dom.style(above).display) || dom.text(above).length > 40) break;
    cell = above;
  }
  const list = dom.parent(cell);
  if (!list || edits.holdsValue(el) || !(/grid/.test(dom.style(list).display) || hasCopyIn(list, el))) return [];
  /** @type {string[]} */
  const texts = [];
  const top = dom.box(cell).top;
  for (let near = /** @type {El} */ (cell.previousSibling), count = 0; near && count < 24; near = /** @type {El} */ (near.previousSibling), count++) {
    if (dom.isElement(near) && (dom.tag(near) === "br" || (dom.shown(near) && dom.box(near).bottom <= top))) break;
    const text = near.nodeType === 3 ? near.nodeValue : dom.isElement(near) && !roles.declared(near) && !records.isRemark(near) ? dom.text(near) : "";
    if (text && util.speaks(text)) texts.unshift(util.cut(util.squash(text), 200));
  }
  return texts;
}

/** @param {El} el */
function ownText(el) {
  let own = "";
  for (let all = dom.children(el), i = 0; i < all.length; i++) if (all[i].nodeType === 3) own += all[i].nodeValue;
  return own;
}

/** @param {El} list @param {El} el */
function hasCopyIn(list, el) {
  for (let all = dom.byTag(list, dom.tag(el)), i = 0; i < 8 && all[i]; i++) if (all[i] !== el && records.signature(all[i]) === records.signature(el)) return true;
  return false;
}

