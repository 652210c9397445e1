// Pairs a hidden select with the widget that is shown in its place.

import * as dom from "#dom";
import * as util from "../util.js";
import * as kinds from "./kinds.js";
import * as roles from "./roles.js";

/** @param {El} el */
export function opens(el) {
  return dom.tag(el) !== "select" && (roles.role(el) === "combobox" || dom.attr(el, "aria-haspopup") === "listbox");
}

/** @param {El} select */
function isConcealed(select) {
  return dom.tag(select) === "select" && (!kinds.visible(select) || select.offsetWidth < 3 || dom.attr(select, "aria-hidden") === "true");
}

/** @param {El} el @param {"nextSibling" | "previousSibling"} way */
function sibling(el, way) {
  let node = el[way];
  while (node && node.nodeType !== 1) node = node[way];
  return /** @type {El | null} */ (node);
}

/** The widget that is shown in place of a select. @param {El} select */
export function standIn(select) {
  const next = isConcealed(select) && sibling(select, "nextSibling");
  for (let all = next ? [next].concat(util.toArray(dom.byTag(next, "*"))) : [], i = 0; i < all.length && i < 30; i++) {
    if (opens(all[i]) && kinds.visible(all[i])) return all[i];
  }
  return null;
}

/** The select that a widget is shown in place of. @param {El} el */
export function backing(el) {
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 7; node = dom.parent(node), up++) {
    const before = sibling(node, "previousSibling");
    const shown = before && standIn(before);
    if (shown && (dom.contains(shown, el) || dom.contains(el, shown))) return before;
  }
  return null;
}
