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
export function sibling(el, way) {
  let node = el[way];
  while (node && node.nodeType !== 1) node = node[way];
  return /** @type {El | null} */ (node);
}

/** The widget that keeps a select hidden inside itself. It may not follow a choice that is made there. @param {El} select */
export function holder(select) {
  for (let box = isConcealed(select) ? dom.parent(select) : null, up = 0; box && up < 2; box = dom.parent(box), up++) {
    const drops = opens(box) || (isCalledList(box) && box.offsetHeight < 200 && (/pointer|hand|text/.test(dom.style(box).cursor) || dom.listens(box)));
    if (drops && kinds.visible(box) && !dom.byTag(box, "select")[1]) return box;
  }
  return null;
}

/** Whether its class names it as a list to choose from. @param {El} el */
export function isCalledList(el) {
  return /(drop-?down|select(ion|or)?|combo(box)?|picker)([-_]+(box|trigger|toggle|button|btn|value|input|control|label|tags|wrapper))?( |$)/i.test(dom.attr(el, "class") || "");
}

/** The widget that is shown in place of a select. @param {El} select */
export function standIn(select) {
  if (holder(select)) return holder(select);
  const next = isConcealed(select) && sibling(select, "nextSibling");
  for (let all = next ? [next].concat(util.toArray(dom.byTag(next, "*"))) : [], i = 0; i < all.length && i < 30; i++) {
    if (opens(all[i]) && kinds.visible(all[i])) return all[i];
  }
  return null;
}

/** The select that a widget is shown in place of. @param {El} el */
export function backing(el) {
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 7; node = dom.parent(node), up++) {
    const inner = up < 4 && dom.byTag(node, "select")[0];
    if (inner && holder(inner) === node) return inner;
    const before = sibling(node, "previousSibling");
    const shown = before && standIn(before);
    if (shown && (dom.contains(shown, el) || dom.contains(el, shown))) return before;
  }
  return null;
}
