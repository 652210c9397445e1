// Names elements for a developer, and finds those that make a page too wide.

import * as dom from "#dom";
import * as util from "../util.js";
import * as nodes from "./nodes.js";

/** @param {El} el */
export function selectorOf(el) {
  const id = dom.attr(el, "id");
  const classes = util.squash(dom.attr(el, "class")).split(" ")[0];
  return util.cut(dom.tag(el) + (id ? "#" + id : classes ? "." + classes : ""), 60);
}

/** @param {El} el @returns {protocol.Picked} */
function pick(el) {
  return { element: nodes.describe(el), selector: selectorOf(el) };
}

/** @returns {Reply<"picked">} */
export function picked() {
  const all = window.__webhelmPicked || [];
  const found = [];
  window.__webhelmPicked = undefined;
  for (let i = 0; i < all.length; i++) found.push(pick(all[i]));
  return found;
}

/** Adds the outermost elements under `parent` that reach past `width`, or whose own text does.
 * @param {El} parent @param {number} width @param {{el: El, right: number}[]} found */
function gather(parent, width, found) {
  for (let all = dom.children(parent), i = 0; i < all.length && found.length < 200; i++) {
    const el = all[i];
    if (!dom.isElement(el) || dom.style(el).position === "fixed") continue;
    const box = dom.box(el);
    const before = found.length;
    const right = box.right + dom.scroller().scrollLeft;
    if (right > width + 1) found.push({ el, right });
    else if (dom.style(el).overflowX !== "visible" && el !== dom.root()) continue;
    else gather(el, width, found);
    const reach = right - (box.right - box.left) + el.scrollWidth;
    if (found.length === before && reach > width + 1) found.push({ el, right: reach });
  }
}

/** @returns {Reply<"overflow">} */
export function overflow() {
  const page = dom.scroller();
  /** @type {{el: El, right: number}[]} */
  const found = [];
  if (page.scrollWidth > page.clientWidth + 1) gather(/** @type {El} */ (document.documentElement), page.clientWidth, found);
  found.sort((one, other) => other.right - one.right);
  /** @type {[protocol.Picked, number][]} */
  const culprits = [];
  for (let i = 0; i < found.length && i < 3; i++) culprits.push([pick(found[i].el), Math.round(found[i].right)]);
  return { layout_width: page.clientWidth, page_width: page.scrollWidth, culprits };
}
