// Finds the caption of a field that has no label: the text or cell beside it, if that labels nothing else.

import * as dom from "#dom";
import * as util from "../util.js";
import * as accname from "./accname.js";
import * as casings from "./casings.js";
import * as face from "./face.js";
import * as kinds from "./kinds.js";
import * as roles from "./roles.js";
import * as selects from "./selects.js";
import * as tables from "./tables.js";

const LONGEST = 60;
/** Further out than this, only a `<label>` counts. */
const NEAR = 4;

/** Whether it is the small print under the field before. @param {El} el */
function isHint(el) {
  const before = selects.sibling(el, "previousSibling");
  return (dom.tag(el) === "small" || /hint|help/i.test(dom.attr(el, "class") || "")) && !!before && roles.isField(roles.declared(before));
}

/** @param {El} el */
function holdsControl(el) {
  const inner = dom.byTag(el, "*");
  for (let i = 0; i < 30 && inner[i]; i++) if (dom.isElement(inner[i]) && isTaken(inner[i])) return true;
  return !!inner[30] || isTaken(el);
}

/** Whether its words are a control's, or a heading's. @param {El} el */
function isTaken(el) {
  const tag = dom.tag(el);
  const field = tag === "label" ? dom.labelled(el) : el;
  if (field && kinds.isKeptForForm(field)) return false;
  if (/^(h[1-6]|legend)$/.test(tag) || roles.role(el) === "heading" || roles.declared(el)) return true;
  if (tag === "label") return !!field;
  const id = dom.attr(el, "id") || "";
  if (/^[\w:-]+$/.test(id) && dom.query('[aria-labelledby~="' + id + '"]').length) return true;
  return !!kinds.control(el) && util.speaks(dom.text(el));
}

/** What stands at one end of an element's line: a field, a `<label>`, other words, or nothing.
 * @param {El} el @param {"previousSibling" | "nextSibling"} side */
function endOfLine(el, side) {
  let found = "";
  for (let near = /** @type {El} */ (el[side]), steps = 0; near && steps < 60; near = /** @type {El} */ (near[side]), steps++) {
    if (dom.isElement(near) && (dom.tag(near) === "br" || (dom.tag(near) !== "label" && !roles.declared(near) && kinds.isBlock(dom.style(near))))) break;
    if (dom.isElement(near) && roles.declared(near)) found = roles.isField(roles.declared(near)) ? "field" : found;
    else if (near.nodeType !== 8 && util.speaks((near.nodeType === 3 ? near.nodeValue || "" : dom.text(near)).replace(/\(.*?\)/g, ""))) found = dom.isElement(near) && dom.tag(near) === "label" ? "label" : "words";
  }
  return found;
}

/** Where a field's caption is likeliest. A line that starts with a field has its captions after them, and one that ends with
 * a field has them before. @param {El} el @returns {"previousSibling" | "nextSibling"} */
export function sideOf(el) {
  const start = endOfLine(el, "previousSibling");
  const end = endOfLine(el, "nextSibling");
  if (/^(checkbox|radio|switch)$/.test(roles.declared(el))) return /label|words/.test(start) && /^(field)?$/.test(end) ? "previousSibling" : "nextSibling";
  return /^(field)?$/.test(start) && end === "label" ? "nextSibling" : "previousSibling";
}

/** Whether it is a field that the text after it labels. @param {El} el */
function takesWhatFollows(el) {
  return roles.isField(roles.declared(el)) && !accname.of(el, dom.tag(el) !== "input", false) && sideOf(el) === "nextSibling";
}

/** Whether the text that follows a control is its own caption, or its unit. @param {El} control @param {string} text */
function isAbout(control, text) {
  return !/:\s*$/.test(text) && (takesWhatFollows(control) || (roles.way(control) === "keys" && /^\s*(?!to\b)[a-z]{1,3}\.?\s*$/.test(text)));
}

/**
 * The nearest text on one side of a node, among its siblings. Null when something else has a better right to it.
 * @param {El} node @param {"previousSibling" | "nextSibling"} side @param {boolean} labelsOnly @returns {string | null}
 */
function beside(node, side, labelsOnly) {
  let found = "";
  for (let steps = 0, near = /** @type {El} */ (node[side]); near && steps < 8; steps++) {
    let piece = near.nodeType === 3 ? near.nodeValue || "" : "";
    let apart = false;
    if (dom.isElement(near) && !roles.isUnread(dom.tag(near)) && dom.style(near).display !== "none") {
      if (holdsControl(near)) return util.speaks(found) && !(side === "previousSibling" && isAbout(near, found)) ? found : null;
      apart = dom.tag(near) === "br" || kinds.isBlock(dom.style(near));
      if (apart && (util.speaks(found) || (side === "nextSibling" && dom.tag(near) === "br"))) break;
      piece = kinds.isKeptForForm(near) || isHint(near) ? "" : face.text(near);
    }
    if (/^\s*(https?:\x2f\x2f|www\.)\s*$/.test(piece)) piece = "";
    if (labelsOnly && util.speaks(piece) && !(dom.isElement(near) && (dom.tag(near) === "label" || dom.byTag(near, "label")[0]))) return null;
    found = side === "nextSibling" ? found + piece : piece + found;
    if (apart && util.speaks(found)) break;
    near = /** @type {El} */ (near[side]);
  }
  return util.speaks(found) ? found : "";
}

/** The caption that stands by a field, in its own cell or line, the cell before, or its column's header.
 * @param {El} el @param {"previousSibling" | "nextSibling"} side */
export function of(el, side) {
  const deepest = side === "previousSibling" ? 2 * NEAR : NEAR;
  for (let /** @type {El | null} */ node = casings.of(el) || el, depth = 0; node && depth < deepest; node = dom.parent(node), depth++) {
    if (/^(tr|li|form|body|fieldset)$/.test(dom.tag(node))) break;
    const header = /^t[dh]$/.test(dom.tag(node)) && tables.header(node);
    if (header && util.speaks(face.text(header))) return face.text(header);
    const found = beside(node, side, depth >= NEAR);
    // What comes before it in its own line has a better right than the next line.
    if (found === null || (!found && side === "nextSibling" && !tables.isCell(dom.parent(node) || node) && beside(node, "previousSibling", false))) break;
    if (found) return util.squash(found).length > LONGEST ? "" : util.squash(found);
  }
  return "";
}

/** The `<label for>` of something that a label cannot be for, such as a group. @param {El} el */
export function pointingAt(el) {
  const id = dom.attr(el, "id");
  for (let all = id ? dom.byTag(/** @type {El} */ (document.documentElement), "label") : [], i = 0; i < 500 && all[i]; i++) {
    if (all[i].htmlFor === id) return face.text(all[i]);
  }
  return "";
}
