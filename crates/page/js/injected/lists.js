// Looks into comboboxes and autocompletes, whose options the page draws itself.

import * as dom from "#dom";
import * as util from "../util.js";
import * as accname from "./accname.js";
import * as casings from "./casings.js";
import * as changes from "./changes.js";
import * as editors from "./editors.js";
import * as edits from "./edits.js";
import * as face from "./face.js";
import * as facts from "./facts.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as members from "./members.js";
import * as names from "./names.js";
import * as nodes from "./nodes.js";
import * as popups from "./popups.js";
import * as roles from "./roles.js";
import * as selects from "./selects.js";
import * as states from "./states.js";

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

/** Whether something without a role looks made to open a list. A click is not tried on anything else. @param {El} el */
function isDropdown(el) {
  if (!/^(clickable|button)$/.test(kinds.control(el)) || (el.form && el.type === "submit") || roles.way(el)) return false;
  const called = dom.attr(el, "class") + " " + dom.attr(dom.parent(el) || el, "class");
  if (/^(true|menu|tree)$/.test(dom.attr(el, "aria-haspopup") || "") || /drop-?down|select(?!ed|able)|combo|picker/i.test(called)) return true;
  const next = /** @type {El | null} */ (el.nextElementSibling || el.lastElementChild);
  return !!next && !dom.shown(next) && next.childElementCount > 1 && !dom.byTag(next, "input")[1] && !dom.byTag(next, "button")[0] && !dom.byTag(next, "p")[0];
}

/** Whether it makes a chip of each text that it is given. @param {El} field */
function takesItems(field) {
  const box = casings.of(field);
  return !!box && (casings.chips(box).length > 0 || /(tag|token|chip|pill)s?(\b|_|[A-Z])/i.test(dom.attr(box, "class") + " " + dom.attr(field, "class")));
}

/** What opens a field's list, if it has one, and whether text that is not in the list may stand.
 * @param {El} target What the agent named. @param {El} field The field that it is, labels or holds. */
export function widget(target, field) {
  const select = dom.tag(field) === "select" ? field : selects.backing(field);
  const shown = select && selects.standIn(select);
  if (select) return shown ? { field: select, opener: shown, open: false } : null;
  const typed = takesText(field);
  if (editors.is(field) || (typed && (searches(field) || hidden.isPassword(field) || /dialog|grid/.test(dom.attr(field, "aria-haspopup") || "")))) return null;
  const pointed = !typed && field.type === "text" && !hidden.isPassword(field) && /pointer|hand/.test(dom.style(field).cursor);
  let opener = selects.opens(field) || pointed || isDropdown(field) ? field : selects.opens(target) ? target : null;
  // One that cannot be searched may keep a speck of an input, for the keys.
  while (opener && !typed && !casings.of(opener) && dom.box(opener).right - dom.box(opener).left < 4 && dom.parent(opener)) opener = dom.parent(opener);
  if (opener) return { field, opener: typed ? field : opener, open: false };
  const suggests = /list|both/.test(dom.attr(field, "aria-autocomplete") || "") || /autocomplete|typeahead|suggest/i.test(dom.attr(field, "class") || "");
  return typed && (suggests || takesItems(field)) ? { field, opener: field, open: true } : null;
}

/** @param {El} option @returns {protocol.Choice} */
function choice(option) {
  const whole = roles.role(option) === "treeitem" ? "" : util.cut(util.squash(dom.shownText(option)), 200);
  const first = face.text(option, true);
  const indent = popups.indent(option);
  const expander = popups.expander(option, indent);
  let list = dom.parent(option);
  for (let up = 0; list && up < 3 && roles.role(list) !== "listbox"; up++) list = dom.parent(list);
  return {
    label: whole || first || names.of(option, "option"), value: first || whole, element: nodes.describe(option), indent,
    // "Searching…" and "No results" come as options too.
    disabled: states.disabled(option) || /loading|message|no-?results?|empty|disabled/i.test(dom.attr(option, "class") + " " + (roles.role(option) ? "" : dom.attr(dom.parent(option) || option, "class"))),
    // Elsewhere it may only mark the option that the keys are on.
    chosen: !!list && dom.attr(list, "aria-multiselectable") === "true" && members.isChosen(option),
    expander: expander && nodes.describe(expander)
  };
}

/** The options that the field's list shows now.
 * @param {Asked<"options">} request @returns {Reply<"options">} */
export function options(request) {
  const el = nodes.any(request.node);
  const focused = dom.focused();
  const all = popups.options(el, takesText(el));
  const choices = [];
  const chips = [];
  for (let i = 0; i < all.length; i++) if (util.squash(dom.text(all[i])) || names.of(all[i], "option")) choices.push(choice(all[i]));
  // All that a search in vain brings up is a remark.
  const typed = util.squash(focused && takesText(focused) ? focused.value : "").toLowerCase();
  if (choices.length === 1 && roles.role(all[0]) !== "option" && dom.tag(all[0]) !== "li" && choices[0].label.toLowerCase().indexOf(typed) < 0) choices[0].disabled = true;
  for (let found = casings.chips(casings.of(el) || el), i = 0; i < found.length; i++) {
    chips.push({ label: found[i].label, value: found[i].label, disabled: false, element: nodes.describe(found[i].remover) });
  }
  const search = focused && takesText(focused) && (focused === el || dom.contains(el, focused) || focused !== focusedBefore);
  const layer = all.length ? layers.floats(all[0], 10) : null;
  return {
    choices, chips, opener: nodes.describe(el), floats: !!layer && !dom.contains(layer, el),
    search: search ? nodes.describe(/** @type {El} */ (focused)) : null
  };
}

/** @param {Asked<"turnList">} request @returns {Reply<"turnList">} */
export function turn(request) {
  const el = nodes.any(request.node);
  return popups.turn(popups.options(el, takesText(el)), request.to_top);
}

/** Notes what is there before a list is opened. */
export function before() {
  popups.before();
  focusedBefore = dom.focused();
  return true;
}

/** The texts in a box, and what several of them make together. @param {El} box */
function textsIn(box) {
  const found = casings.texts(box, []);
  for (let all = [box].concat(util.toArray(dom.byTag(box, "*")).slice(0, 60)), i = 0; found.length > 1 && i < all.length; i++) {
    if (all[i].nodeType === 1 && dom.byTag(all[i], "*")[0] && !dom.byTag(all[i], "*")[8] && kinds.visible(all[i]) && roles.role(all[i]) !== "option") found.push(casings.texts(all[i], []).join(" "));
  }
  return found;
}

/** What a widget shows as chosen. It may keep that beside its input, and the input empty.
 * @param {Asked<"chosen">} request @returns {Reply<"chosen">} */
export function chosen(request) {
  const el = nodes.any(request.node);
  const value = dom.tag(el) === "input" || dom.tag(el) === "select" || dom.tag(el) === "textarea" ? facts.trueValue(el) : "";
  const casing = casings.of(el);
  /** @type {string[]} */
  let items = [];
  const chips = [];
  for (let found = casings.chips(casing || el), i = 0; i < found.length; i++) chips.push(found[i].label);
  if (dom.tag(el) === "select") {
    for (let i = 0; i < el.options.length; i++) if (el.options[i].selected) chips.push(facts.optionLabel(el.options[i]));
  } else if (value && !chips.length) {
    items = [value];
  } else {
    for (let /** @type {El | null} */ box = casing || el, up = 0; box && up < (casing ? 1 : 5) && !items.length; box = dom.parent(box), up++) items = textsIn(box);
  }
  const shown = value || (casing || dom.tag(el) !== "input" ? casings.texts(casing || el, []) : items).join(", ");
  // A list that is too long for its box shows a count for the rest.
  for (let all = /(^|, )\+ ?\d/.test(shown) ? dom.query("[role=option][aria-selected=true]") : [], i = 0; i < all.length; i++) {
    if (dom.contains(accname.referred(el, "aria-controls")[0] || el, all[i])) items.push(util.squash(dom.text(all[i])));
  }
  for (let count = items.length, i = 0; i < count; i++) items = items.concat(items[i].split(/ ?[,;] ?| [\x2f>\u203a] /));
  edits.note(el);
  return { value: util.cut(shown, 2000), items: items.concat(chips), chips, typed: value, element: nodes.describe(selects.standIn(el) || el) };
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
    if (box.top < own.top && !layers.floats(el)) continue;
    if (box.left < own.right && box.right > own.left && box.top < own.bottom + 80 && box.bottom > own.top - 80) return true;
  }
  return false;
}
