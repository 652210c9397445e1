// The words that a person sees on an element.

import * as dom from "#dom";
import * as util from "../util.js";
import * as kinds from "./kinds.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

/** The visible text in an element, with the labels of its images.
 * @param {El} el @param {boolean} [firstLine] Stop at the end of the first block that has text. */
export function text(el, firstLine) {
  let found = "";
  let budget = 400;
  const hiddenToo = dom.style(el).display === "none";
  /** @param {El} node @returns {boolean} Whether to go on. */
  function add(node) {
    if (node.nodeType === 3) found += (node.nodeValue || "").substring(0, 2000);
    if (!dom.isElement(node)) return true;
    const tag = dom.tag(node);
    if (roles.isUnread(tag) || (node !== el && /^(input|select|textarea)$/.test(tag))) return true;
    const style = dom.style(node);
    if (node !== el && !hiddenToo && (style.display === "none" || style.visibility !== "visible")) return true;
    const label = node === el ? "" : dom.attr(node, "aria-label") || (tag === "img" && dom.attr(node, "alt"));
    const apart = label || tag === "br" || kinds.isBlock(style) || tables.isCell(node);
    if (apart && firstLine && util.speaks(found)) return false;
    if (apart) found += " " + (label || "");
    const nodes = label || (node !== el && isDecoration(node)) ? [] : dom.children(node);
    for (let i = 0; i < nodes.length; i++) if (--budget < 0 || !add(nodes[i])) return false;
    if (apart) found += " ";
    return !(apart && firstLine && util.speaks(found));
  }
  /** An icon font's ligature beside a real label. @param {El} node */
  function isDecoration(node) {
    return dom.attr(node, "aria-hidden") === "true" && util.squash(dom.text(node)) !== util.squash(dom.text(el));
  }
  add(el);
  return util.squash(found);
}

/** @type {Store<string>} */
const titles = dom.store();

/** A tooltip takes the title away for as long as the pointer is there. @param {El} el */
export function title(el) {
  const given = dom.attr(el, "title") || dom.attr(el, "data-original-title") || dom.attr(el, "data-bs-original-title");
  if (given) titles.set(el, given);
  return given || titles.get(el) || null;
}
