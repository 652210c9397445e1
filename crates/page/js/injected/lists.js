// Looks into comboboxes and autocompletes, whose options the page draws itself.

import * as dom from "#dom";
import * as util from "../util.js";
import * as facts from "./facts.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as nodes from "./nodes.js";
import * as roles from "./roles.js";
import * as selects from "./selects.js";

/** What could pass for options before the list was opened. @type {El[]} */
let earlier = [];
/** @type {El | null} */
let focusedBefore = null;

/** @param {El} el */
function takesText(el) {
  return roles.way(el) === "keys" && !el.readOnly && dom.attr(el, "aria-readonly") !== "true";
}

/** Choosing a search box's suggestion would start the search. @param {El} el */
function searches(el) {
  return el.type === "search" || el.name === "q" || (!!el.form && roles.role(el.form) === "search");
}

/** What opens a field's list, if it has one, and whether text that is not in the list may stand.
 * @param {El} target What the agent named. @param {El} field The field that it is, labels or holds. */
export function widget(target, field) {
  const select = dom.tag(field) === "select" ? field : selects.backing(field);
  const shown = select && selects.standIn(select);
  if (select) return shown ? { field: select, opener: shown, open: false } : null;
  const typed = takesText(field);
  let opener = selects.opens(field) ? field : selects.opens(target) ? target : null;
  if (typed && (searches(field) || hidden.isPassword(field))) return null;
  // One that cannot be searched may keep a speck of an input, for the keys.
  while (opener && !typed && dom.box(opener).right - dom.box(opener).left < 4 && dom.parent(opener)) opener = dom.parent(opener);
  if (opener) return { field, opener: typed ? field : opener, open: false };
  const suggests = /list|both/.test(dom.attr(field, "aria-autocomplete") || "") || /autocomplete|typeahead|suggest/i.test(dom.attr(field, "class") || "");
  return typed && suggests ? { field, opener: field, open: true } : null;
}

/** Options by their role, or else the items of what floats over the page. */
function candidates() {
  const found = [];
  let all = dom.query("[role=option]");
  let i = 0;
  for (; i < all.length; i++) if (kinds.visible(all[i])) found.push(all[i]);
  for (all = dom.query("li,[role=menuitem]"), i = 0; i < all.length && i < 5000; i++) {
    if (roles.role(all[i]) === "option" || !dom.shown(all[i]) || dom.byTag(all[i], "li")[0]) continue;
    let box = dom.parent(all[i]);
    let up = 0;
    for (; box && up < 3 && !/absolute|fixed/.test(dom.style(box).position); up++) box = dom.parent(box);
    if (box && up < 3 && kinds.visible(all[i])) found.push(all[i]);
  }
  return found;
}

/** The options that the field's list shows now.
 * @param {Asked<"options">} request @returns {Reply<"options">} */
export function options(request) {
  const el = nodes.any(request.node);
  const focused = dom.focused();
  const owned = dom.attr(el, "aria-controls") || dom.attr(el, "aria-owns") || (focused && dom.attr(focused, "aria-controls"));
  const list = owned && dom.byId(el, owned.split(" ")[0]);
  const found = [];
  for (let all = candidates(), i = 0; i < all.length && found.length < 1000; i++) {
    if (list ? !dom.contains(list, all[i]) : util.indexOf(earlier, all[i]) >= 0) continue;
    const label = util.cut(util.squash(dom.shownText(all[i])), 200) || names.of(all[i], "option");
    // "Searching…" and "No results" come as options too.
    const off = facts.disabled(all[i]) || /loading|message|no-?results?/i.test(dom.attr(all[i], "class") || "");
    if (label) found.push({ label, value: label, disabled: off, element: nodes.describe(all[i]) });
  }
  const search = focused && takesText(focused) && (focused === el || dom.contains(el, focused) || focused !== focusedBefore);
  return { choices: found, search: search ? nodes.describe(/** @type {El} */ (focused)) : null };
}

/** Notes what is there before a list is opened. */
export function before() {
  earlier = candidates();
  focusedBefore = dom.focused();
  return true;
}

/** What a widget shows as chosen. It may keep that beside its input, and the input empty.
 * @param {Asked<"chosen">} request @returns {Reply<"chosen">} */
export function chosen(request) {
  const el = nodes.any(request.node);
  let value = facts.trueValue(el);
  for (let box = dom.parent(el), up = 0; box && up < 4 && !value && dom.tag(el) !== "select"; box = dom.parent(box), up++) {
    value = util.squash(dom.shownText(box));
  }
  return { value: util.cut(value, 2000), element: nodes.describe(selects.standIn(el) || el) };
}

/** A list that takes only its own options clears other text now.
 * @param {Asked<"blur">} request @returns {Reply<"blur">} */
export function blur(request) {
  nodes.any(request.node).blur();
  return true;
}
