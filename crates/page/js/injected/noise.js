// What a snapshot does without: the parts of widgets, and what is there for a screen reader alone.

import * as dom from "#dom";
import * as util from "../util.js";
import * as casings from "./casings.js";
import * as kinds from "./kinds.js";
import * as looks from "./looks.js";
import * as names from "./names.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

/** Longer text that is off the screen is more than a caption. */
const ASIDE = 100;

/** Whether it is the edge by which a column is made wider. @param {El} el */
export function isResizer(el) {
  return !el.firstChild && !tables.isCell(el) && (/resiz/i.test(dom.style(el).cursor + dom.attr(el, "class")) || (roles.role(dom.parent(el) || el) === "row" && el.offsetWidth < 9));
}

/** Whether something that takes clicks is only a part of a widget that is listed.
 * @param {El} el @param {boolean} cased It is in a field's label or casing. @param {boolean} inRow */
export function isPart(el, cased, inRow) {
  if (inRow && isResizer(el)) return true;
  if (cased) return !!casings.fieldIn(el) || !(dom.attr(el, "onclick") || dom.attr(el, "title") || /close|clear|remove|delete|eye|view|search|send/.test(looks.of(el)));
  const before = /** @type {El | null} */ (el.previousElementSibling);
  if (before && /^(checkbox|radio)$/.test(before.type) && (dom.style(before).opacity === "0" || !before.offsetWidth) && dom.shown(before)) return !util.speaks(dom.text(el));
  if (dom.tag(el) === "svg" && before && /^(checkbox|radio)$/.test(before.type)) return true;
  // A box around the inputs of a range, or around a row of radio buttons.
  const inputs = dom.byTag(el, "input");
  return !!inputs[1] && !dom.attr(el, "onclick") && (casings.of(inputs[0], 2) === el || (inputs[0].type === "radio" && dom.tag(el) === "span"));
}

/** Whether the field that a person uses comes next, under the same name. @param {El} el */
function hasStandIn(el) {
  const next = kinds.isKeptForForm(el) && /** @type {El | null} */ (el.nextElementSibling);
  const field = next && dom.byTag(next, "input")[0];
  return !!field && names.of(field, "textbox") === names.of(el, "textbox");
}

/** What to tell of something that is off the screen. @param {El} el @param {CSSStyleDeclaration} style
 * @returns {"nothing" | "marked" | "usual"} */
export function ofAway(el, style) {
  if (dom.attr(el, "aria-hidden") === "true" || hasStandIn(el)) return "nothing";
  let controls = 0;
  for (let all = [el].concat(util.toArray(dom.byTag(el, "*")).slice(0, 60)), i = 0; i < all.length; i++) {
    const kind = dom.isElement(all[i]) && roles.declared(all[i]);
    // These are worked through their labels, or by script.
    if (kind && all.length < 4 && /^(checkbox|radio|switch|slider|file|select|combobox)$/.test(kind)) return "usual";
    const skips = kind === "link" && /^#/.test(dom.attr(all[i], "href") || "") && all.length < 3 && style.position !== "relative" && /skip|jump/i.test(dom.text(el) + dom.attr(el, "class"));
    if (kind && !skips) controls++;
  }
  const text = util.squash(dom.text(el));
  if (controls || text.length > ASIDE || dom.byTag(el, "table")[0]) return "marked";
  return !text || kinds.isOffScreen(el, style) || dom.byTag(el, "a")[0] || dom.tag(el) === "a" ? "nothing" : "marked";
}

/** @param {El} image */
export function isCaptioned(image) {
  return dom.attr(image, "aria-hidden") !== "true" && !!util.squash(dom.attr(image, "alt") || dom.attr(image, "aria-label") || dom.attr(image, "title"));
}

/** @param {El} label */
export function isToldAsName(label) {
  const field = dom.labelled(label);
  if (!field || dom.labels(field)[0] !== label || !dom.shown(field) || dom.text(label).length > 150) return false;
  return roles.isField(roles.declared(field)) && !dom.attr(field, "aria-label") && !dom.attr(field, "aria-labelledby");
}
