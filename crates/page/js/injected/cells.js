// The cells of a grid that make a field when they are clicked.

import * as dom from "#dom";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as nodes from "./nodes.js";
import * as roles from "./roles.js";
import * as selects from "./selects.js";
import * as tables from "./tables.js";

/** The cell that an element is, or is the plain content of, if a click may edit it. @param {El} el @returns {El | null} */
export function editable(el) {
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 4 && !roles.declared(node); node = dom.parent(node), up++) {
    if (!tables.isCell(node)) continue;
    const acts = roles.role(node) === "gridcell" || dom.listens(node) || dom.attr(node, "ondblclick") || /edit/i.test(dom.attr(node, "class") + " " + dom.attr(node, "onclick"));
    const holdsControl = dom.byTag(node, "a")[0] || dom.byTag(node, "button")[0];
    return acts && !holdsControl && dom.attr(node, "aria-readonly") !== "true" && !/header|^th/.test(roles.role(node) || dom.tag(node)) ? node : null;
  }
  return null;
}

/** The field that has come up in the cell, or over it.
 * @param {Asked<"cellField">} request @returns {Reply<"cellField">} */
export function field(request) {
  const cell = nodes.any(request.node);
  const focused = dom.focused();
  const inner = dom.byTag(cell, "input")[0] || dom.byTag(cell, "select")[0] || dom.byTag(cell, "textarea")[0];
  const box = dom.box(cell);
  const around = { left: box.left - 8, right: box.right + 8, top: box.top - 8, bottom: box.bottom + 8 };
  const over = focused && (roles.way(focused) || selects.opens(focused)) && (dom.contains(cell, focused) || (layers.floats(focused, 6) && !layers.isOutside(dom.box(focused), around)));
  const found = over ? focused : inner;
  return found && kinds.visible(found) ? nodes.describe(found) : null;
}
