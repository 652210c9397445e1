// Looks into comboboxes and autocompletes, whose options the page draws itself.

import * as dom from "#dom";
import * as util from "../util.js";
import * as changes from "./changes.js";
import * as edits from "./edits.js";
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

/** Whether it, or a box close around it, lies over the page. @param {El | null} el */
function floats(el) {
  for (let box = el, up = 0; box && up < 3; box = dom.parent(box), up++) if (/absolute|fixed/.test(dom.style(box).position)) return true;
  return false;
}

/** Options by their role, or else the items of what floats over the page. */
function candidates() {
  const found = [];
  let all = dom.query("[role=option]");
  let i = 0;
  for (; i < all.length; i++) if (kinds.visible(all[i])) found.push(all[i]);
  for (all = dom.query("li,[role=menuitem]"), i = 0; i < all.length && i < 5000; i++) {
    if (roles.role(all[i]) === "option" || !dom.shown(all[i]) || dom.byTag(all[i], "li")[0]) continue;
    if (floats(dom.parent(all[i])) && kinds.visible(all[i])) found.push(all[i]);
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

/** The texts that a person can read in a box, outside any list of options. @param {El} box @param {string[]} found */
function textsIn(box, found) {
  if (kinds.hides(box, dom.style(box)) || /^(listbox|option|menu)$/.test(roles.role(box)) || /^(select|label|script|style)$/.test(dom.tag(box))) return found;
  for (let all = dom.children(box), i = 0; i < all.length && found.length < 200; i++) {
    if (all[i].nodeType === 1) textsIn(all[i], found);
    else if (all[i].nodeType === 3 && util.squash(all[i].nodeValue)) found.push(util.squash(all[i].nodeValue));
  }
  // An option's label may be made of several texts.
  if (found.length < 200 && dom.byTag(box, "*")[0] && !dom.byTag(box, "*")[8]) found.push(names.text(box));
  return found;
}

/** What a widget shows as chosen. It may keep that beside its input, and the input empty.
 * @param {Asked<"chosen">} request @returns {Reply<"chosen">} */
export function chosen(request) {
  const el = nodes.any(request.node);
  const value = facts.trueValue(el);
  /** @type {string[]} */
  let items = [];
  if (dom.tag(el) === "select") {
    for (let i = 0; i < el.options.length; i++) if (el.options[i].selected) items.push(facts.optionLabel(el.options[i]));
  } else if (dom.tag(el) === "input" && value) {
    items = [value].concat(value.split(/ ?[,;] ?/));
  } else {
    for (let /** @type {El | null} */ box = el, up = 0; box && up < 5 && !util.speaks(items.join("")); box = dom.parent(box), up++) items = textsIn(box, []);
  }
  edits.note(el);
  return { value: util.cut(value || items.join(" "), 2000), items, element: nodes.describe(selects.standIn(el) || el) };
}

/** A list that takes only its own options clears other text now.
 * @param {Asked<"blur">} request @returns {Reply<"blur">} */
export function blur(request) {
  nodes.any(request.node).blur();
  return true;
}

/** Whether a list has come up at the field since the watch began. @param {El} field */
export function suggests(field) {
  const own = dom.box(field);
  for (let all = changes.touchedSoFar(), i = 0; i < all.length; i++) {
    const el = all[i];
    const listed = /^(ul|li)$/.test(dom.tag(el)) || /^(listbox|option|menu)$/.test(roles.role(el)) || dom.byTag(el, "li")[0] ||
      /suggest|autocomplete|typeahead|dropdown/i.test(dom.attr(el, "class") + " " + dom.attr(el, "id"));
    if (!listed || !dom.connected(el) || dom.contains(el, field) || !util.speaks(dom.text(el)) || !kinds.visible(el)) continue;
    const box = dom.box(el);
    if (box.top < own.top && !floats(el)) continue;
    if (box.left < own.right && box.right > own.left && box.top < own.bottom + 80 && box.bottom > own.top - 80) return true;
  }
  return false;
}
