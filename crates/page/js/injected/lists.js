// Looks into comboboxes and autocompletes, whose options the page draws itself.

import * as dom from "#dom";
import * as util from "../util.js";
import * as captions from "./captions.js";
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
export function takesText(el) {
  return roles.way(el) === "keys" && !el.readOnly && dom.attr(el, "inputmode") !== "none" && dom.attr(el, "aria-readonly") !== "true";
}

/** Choosing a search box's suggestion would start the search. @param {El} el */
function searches(el) {
  return el.type === "search" || el.name === "q" || (!!el.form && roles.role(el.form) === "search");
}

/** Whether something without a role looks made to open a list. A click is not tried on anything else. @param {El} el */
export function isDropdown(el) {
  const kind = kinds.control(el);
  if (!/^(clickable|button)$/.test(kind) || (el.form && el.type === "submit") || roles.way(el)) return false;
  if (/^(true|menu|tree)$/.test(dom.attr(el, "aria-haspopup") || "") || selects.isCalledList(el)) return true;
  if (kind === "clickable" && selects.isCalledList(dom.parent(el) || el)) return true;
  const next = selects.sibling(el, "nextSibling") || /** @type {El | null} */ (el.lastElementChild);
  return !!next && !dom.shown(next) && !!dom.byTag(next, "*")[1] && !dom.byTag(next, "input")[1] && !dom.byTag(next, "button")[0] && !dom.byTag(next, "p")[0];
}

/** Whether what it has opened does things, for all that can be seen, and holds no value. @param {El} el @param {protocol.Choice[]} choices */
function isMenuOfCommands(el, choices) {
  if (!choices.length || selects.opens(el) || dom.tag(el) === "input" || selects.backing(el)) return false;
  const shown = face.text(el).toLowerCase();
  for (let i = 0; i < choices.length; i++) {
    if (/^(option|menuitem\w+)$/.test(choices[i].element?.kind || "") || util.hasWords(shown, choices[i].label)) return false;
  }
  const labelled = names.label(el) || dom.attr(el, "aria-labelledby") || captions.of(el, "previousSibling") || dom.byTag(dom.parent(el) || el, "input")[0];
  return !labelled && !/^\W*($|select|choose|pick|please|none|any|all)\b/.test(shown + " ") && !/select|combo|picker/i.test(dom.attr(el, "class") || "");
}

/** Whether it makes a chip of each text that it is given. @param {El} field
 * @param {boolean} several The agent has given a list, so a hint in its words will do. */
function takesItems(field, several) {
  const box = casings.of(field);
  if (box && (casings.chips(box).length > 0 || /(tag|token|chip|pill)s?(\b|_)/i.test(dom.attr(box, "class") + " " + dom.attr(field, "class")))) return true;
  const hints = [names.of(field, "textbox"), dom.attr(field, "placeholder"), dom.attr(dom.parent(field) || field, "class")].join(" ");
  return several && dom.tag(field) !== "textarea" && /\b(tag|token|chip|keyword|label|recipient|skill)s?\b|(press|hit) enter/i.test(hints);
}

/** What opens a field's list, if it has one, and what `protocol.List` says of it.
 * @param {El} target What the agent named. @param {El} field The field that it is, labels or holds. @param {boolean} several */
export function widget(target, field, several) {
  const select = dom.tag(field) === "select" ? field : selects.backing(field);
  const shown = select && selects.standIn(select);
  if (select) return shown ? { field: select, opener: shown, open: false, chips: false, follows: !selects.holder(select) } : null;
  const typed = takesText(field);
  if (editors.is(field) || (typed && (searches(field) || hidden.isPassword(field) || /dialog|grid/.test(dom.attr(field, "aria-haspopup") || "")))) return null;
  const pointed = !typed && field.type === "text" && !hidden.isPassword(field) && /pointer|hand/.test(dom.style(field).cursor);
  let opener = selects.opens(field) || pointed || isDropdown(field) ? field : selects.opens(target) || (field !== target && isDropdown(target)) ? target : null;
  // One that cannot be searched may keep a speck of an input, for the keys.
  while (opener && !typed && !casings.of(opener) && dom.box(opener).right - dom.box(opener).left < 4 && dom.parent(opener)) opener = dom.parent(opener);
  const chips = typed && takesItems(field, several);
  if (opener) return { field, opener: typed ? field : opener, open: false, chips: false, follows: false };
  const suggests = /list|both/.test(dom.attr(field, "aria-autocomplete") || "") || /autocomplete|typeahead|suggest/i.test(dom.attr(field, "class") || "");
  return typed && (suggests || chips) ? { field, opener: field, open: true, chips, follows: false } : null;
}

/** @param {El} option @param {boolean} counted The field shows a count of its choices.
 * @param {string} shown What else it shows. @returns {protocol.Choice} */
function choice(option, counted, shown) {
  const whole = util.cut(util.squash(dom.shownText(option)), 200);
  const title = members.firstLine(option);
  const label = (roles.role(option) === "treeitem" ? title : whole) || names.of(option, "option");
  const holder = popups.words(option);
  const expander = popups.expander(option, dom.box(holder).left);
  let list = dom.parent(option);
  for (let up = 0; list && up < 3 && roles.role(list) !== "listbox"; up++) list = dom.parent(list);
  let classes = dom.attr(roles.role(option) ? option : dom.parent(option) || option, "class") || "";
  for (let /** @type {El | null} */ node = holder; node && dom.contains(option, node) && !roles.role(option); node = dom.parent(node)) classes += " " + dom.attr(node, "class");
  const selected = members.isChosen(option) || (!roles.role(option) && /[-_ ]selected( |$)/.test(classes));
  return {
    label, value: label, title, element: nodes.describe(option), indent: dom.box(holder).left, selected,
    // "Searching…" and "No results" come as options too.
    disabled: states.disabled(holder) || states.disabled(option) || /loading|message|no-?(results?|choices)|empty|disabled/i.test(classes),
    // Elsewhere it may only mark the option that the keys are on.
    chosen: selected && (counted || (!!list && dom.attr(list, "aria-multiselectable") === "true" && util.hasWords(shown, title))),
    expander: expander && nodes.describe(expander)
  };
}

/** How many choices a field says that it has besides those that it shows, as in "+ 2" or "3 selected". @param {El} el */
function countShown(el) {
  const said = /(?:^|, )(?:\+ ?(\d+)|(\d+) (?:\w+ )?selected)/i.exec(casings.texts(casings.of(el) || el, []).join(", ") || (el.readOnly && el.value) || "");
  return said ? Number(said[1] || said[2]) : 0;
}

/** The options that the field's list shows now.
 * @param {Asked<"options">} request @returns {Reply<"options">} */
export function options(request) {
  const el = nodes.any(request.node);
  const focused = dom.focused();
  const all = popups.options(el, takesText(el));
  const counted = countShown(el) > 0;
  const shown = casings.texts(casings.of(el) || el, []).join(", ") + ", " + (el.readOnly ? el.value : "");
  const choices = [];
  const chips = [];
  for (let i = 0; i < all.length; i++) if (util.squash(dom.text(all[i])) || names.of(all[i], "option")) choices.push(choice(all[i], counted, shown));
  // All that a search in vain brings up is a remark.
  const typed = util.squash(focused && takesText(focused) ? focused.value : "").toLowerCase();
  if (choices.length === 1 && roles.role(all[0]) !== "option" && dom.tag(all[0]) !== "li" && choices[0].label.toLowerCase().indexOf(typed) < 0) choices[0].disabled = true;
  for (let found = casings.chips(casings.of(el) || el), i = 0; i < found.length; i++) {
    chips.push({ label: found[i].label, value: found[i].label, disabled: false, element: nodes.describe(found[i].remover) });
  }
  const search = focused && takesText(focused) && (focused === el || dom.contains(el, focused) || focused !== focusedBefore);
  let marked = !!dom.attr(focused || el, "aria-activedescendant");
  for (let i = 0; i < all.length; i++) marked = marked || roles.role(all[i]) !== "option" || /active|highlight|focus|hover/i.test(dom.attr(all[i], "class") || "") || !!choices[i]?.selected;
  const layer = all.length ? layers.floats(all[0], 10) : null;
  return {
    choices, chips, counted, marked, commands: isMenuOfCommands(el, choices), opener: nodes.describe(el),
    floats: !!layer && !dom.contains(layer, el),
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
    if (dom.isElement(all[i]) && dom.byTag(all[i], "*")[0] && !dom.byTag(all[i], "*")[8] && kinds.visible(all[i]) && roles.role(all[i]) !== "option") found.push(casings.texts(all[i], []).join(" "));
  }
  return found;
}

/** What a widget shows as chosen. It may keep that beside its input, and the input empty.
 * @param {Asked<"chosen">} request @returns {Reply<"chosen">} */
export function chosen(request) {
  const el = nodes.any(request.node);
  const value = dom.tag(el) === "input" || dom.tag(el) === "select" || dom.tag(el) === "textarea" || dom.editable(el) ? util.squash(facts.trueValue(el)) : "";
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
  for (let count = items.length, i = 0; i < count; i++) items = items.concat(items[i].split(/ ?[,;] ?| [\x2f>\u203a] /));
  edits.note(el);
  return { value: util.cut(shown, 2000), items: items.concat(chips), chips, typed: value, unshown: countShown(el),
    element: nodes.describe(selects.standIn(el) || el) };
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
