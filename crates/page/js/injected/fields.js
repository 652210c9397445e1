// Looks into form fields, and sets those that take no keys.

import * as dom from "#dom";
import * as util from "../util.js";
import * as aim from "./aim.js";
import * as calendar from "./calendar.js";
import * as casings from "./casings.js";
import * as cells from "./cells.js";
import * as changes from "./changes.js";
import * as editors from "./editors.js";
import * as edits from "./edits.js";
import * as facts from "./facts.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as lists from "./lists.js";
import * as members from "./members.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import * as roles from "./roles.js";
import * as segments from "./segments.js";
import * as sliders from "./sliders.js";

/** The field whose `change` we have fired, and its value then. @type {{el: El, value: string} | null} */
let announced = null;

/** The field that an element is, labels, or alone holds. @param {El} el @returns {El} */
export function fieldOf(el) {
  const labelled = dom.tag(el) === "label" && dom.labelled(el);
  if (labelled || roles.way(el) || editors.around(el)) return editors.around(labelled || el) || labelled || el;
  const inner = [];
  for (let queue = [el], i = 0; i < queue.length && i < 100; i++) {
    if (!dom.isElement(queue[i])) continue;
    if (!roles.way(queue[i]) && !(i && /^(slider|combobox)$/.test(roles.role(queue[i])))) queue = queue.concat(dom.children(queue[i]));
    else if (kinds.visible(queue[i]) || queue[i].type === "file") inner.push(queue[i]);
  }
  return inner.length === 1 ? inner[0] : el;
}

/** The field that one which is kept off the screen hands its focus to, or else itself. @param {El} el */
function delegate(el) {
  if (roles.way(el) !== "keys" || editors.is(el) || !kinds.isOffScreen(el, dom.style(el)) || !dom.shown(el)) return el;
  dom.focus(el);
  const now = dom.focused();
  return now && roles.way(now) === "keys" && hidden.isPassword(now) === hidden.isPassword(el) ? now : el;
}

/** What the page draws itself that takes a value, and how. @param {El} el @returns {{el: El, way: protocol.Way} | null} */
function drawnField(el) {
  // A date's own input may be kept out of sight behind its parts.
  const behind = dom.tag(el) === "input" && dom.attr(el, "aria-hidden") === "true" && dom.parent(el);
  if (behind && segments.of(behind).length) return { el: behind, way: "segments" };
  if (dom.tag(el) !== "input" && /^(slider|spinbutton)$/.test(roles.declared(el))) return { el, way: "slider" };
  if (roles.way(el)) return null;
  if (segments.of(el).length) return { el, way: "segments" };
  const cell = cells.editable(el);
  if (cell) return { el: cell, way: "cell" };
  const group = members.of(el).length ? el : members.groupOf(el);
  return group && { el: group, way: "group" };
}

/** The radio buttons that share a name with this one. @param {El} el */
function radioGroup(el) {
  const group = [];
  for (let all = dom.query("input"), i = 0; el.name && i < all.length; i++) {
    if (all[i].type === "radio" && all[i].name === el.name && all[i].form === el.form) group.push(all[i]);
  }
  return group;
}

/** @param {Asked<"inspect">} request With `widgets`, what the page draws itself counts as a field too.
 * @returns {Reply<"inspect">} */
export function inspect(request) {
  const target = nodes.get(request.node);
  let el = request.widgets ? delegate(fieldOf(target)) : fieldOf(target);
  const list = request.widgets ? lists.widget(target, el, request.several) : null;
  const drawn = request.widgets && !list ? drawnField(el) : null;
  el = list ? list.field : drawn ? drawn.el : el;
  const group = request.widgets && roles.way(el) === "toggle" && members.groupOf(el);
  const text = request.widgets && editors.is(el) && !editors.isTerminal(el) ? editors.read(el, true) : null;
  // What cannot be read whole cannot be checked, or put back.
  const way = drawn ? drawn.way : text && !text.whole ? "" : roles.way(el) || (list ? "list" : "");
  const choices = [];
  const all = dom.tag(el) === "select" ? el.options : el.type === "radio" ? radioGroup(el) : [];
  for (let i = 0; i < all.length; i++) {
    const radio = dom.tag(el) === "select" ? undefined : nodes.describe(all[i]);
    const label = radio ? radio.name : facts.optionLabel(all[i]);
    // Up to IE's mode 7, an option without a value does not fall back on its text.
    choices.push({ label, value: all[i].value || (dom.attr(all[i], "value") === null ? label : ""), disabled: dom.disabled(all[i]), element: radio,
      title: radio && members.firstLine(all[i]) });
  }
  return {
    element: nodes.describe(el), list: list && { opener: nodes.describe(list.opener), typed: lists.takesText(list.opener), open: list.open, chips: list.chips, follows: list.follows },
    point: request.widgets && !list && roles.way(el) ? aim.ready(el) : undefined,
    dates: request.widgets && el.type === "text" ? calendar.hints(el) : undefined,
    group: group ? nodes.describe(group) : undefined,
    way: way || undefined, type: dom.tag(el) === "input" ? el.type : dom.tag(el),
    held: !edits.holdsValue(el) || hidden.isPassword(el) || hidden.standIn(el) ? "" : text ? text.text : facts.trueValue(el),
    activity: request.widgets && dom.tag(el) === "select" ? changes.activity() : undefined,
    drawn: el.type === "range" && (dom.style(el).opacity === "0" || !kinds.isInSight(el) || /rect|inset/.test(dom.style(el).clip + dom.style(el).clipPath)),
    readonly: !!el.readOnly || dom.attr(el, "aria-readonly") === "true", multiple: !!el.multiple,
    max_length: el.maxLength >= 0 && dom.attr(el, "maxlength") !== null && el.type !== "number" ? el.maxLength : undefined, choices
  };
}

/** What a field holds now. A password's value is for the server to compare, never to show.
 * @param {Asked<"value">} request @returns {Reply<"value">} */
export function value(request) {
  const el = nodes.any(request.node);
  edits.note(el);
  const whole = editors.is(el) && (request.secret_too || !hidden.standIn(el)) && editors.read(el, !editors.isTerminal(el));
  const held = whole ? whole.text : (request.secret_too ? facts.trueValue : facts.value)(roles.standsFor(el) || el);
  const ends = casings.inputs(casings.of(el, 2) || el) || [];
  const items = held ? [] : casings.shown(el);
  for (let i = 0; ends.length === 2 && i < 2; i++) items.push(facts.value(ends[i]));
  return { value: held, now: sliders.now(el), items, element: nodes.describe(el) };
}

/** Code editors and terminals draw their own text, and take keys in a textarea that they keep out of sight.
 * @param {El} el */
function keyTaker(el) {
  const editor = editors.around(el);
  if (editor) return /** @type {El} */ (editors.input(editor));
  const holder = !roles.way(el) && !roles.declared(el) && (dom.byTag(el, "textarea")[0] ? el : dom.parent(el));
  const areas = holder && holder !== document.body ? dom.byTag(holder, "textarea") : [];
  return areas.length === 1 && dom.shown(areas[0]) && !kinds.visible(areas[0]) ? areas[0] : el;
}

/** @param {Asked<"focus">} request @returns {Reply<"focus">} */
export function focus(request) {
  const el = keyTaker(nodes.get(request.node));
  const had = dom.focused() === el;
  changes.touch(el);
  edits.begin(editors.around(el) || el);
  if (request.select === "all" && announced && announced.el === el) announced = null;
  // A frame's body is its active element even while the keys go to another frame.
  if (window.parent != window && el === document.body) window.focus();
  if (!had || window.parent != window) dom.focus(el);
  const now = dom.focused();
  // Inside an editor, the focus goes to the editor.
  if (!now || !(dom.contains(el, now) || (dom.editable(el) && dom.contains(now, el)))) {
    if (!kinds.visible(el)) throw problem({ kind: "hidden" });
    throw problem({ kind: "unfocused", instead: now && now !== document.body ? nodes.describe(now) : undefined });
  }
  // An editor keeps its own selection.
  if (!editors.around(el) && (request.select === "all" || (request.select && !had))) dom.select(el, request.select === "all");
  return true;
}

/** @param {Asked<"replace">} request @returns {Reply<"replace">} */
export function replace(request) {
  focus({ node: request.node, select: "all" });
  if (dom.insert) dom.insert(request.text);
  return !!dom.insert;
}

/** The element that has the focus, unless that is just the page. */
export function focused() {
  const el = dom.focused();
  return el && el !== document.documentElement && (el !== document.body || dom.editable(el)) ? nodes.describe(editors.around(el) || el) : null;
}

/** @param {El} el */
function tell(el) {
  edits.note(el);
  changes.touch(el);
  dom.fire(el, "input", true);
  dom.fire(el, "change", true);
  return true;
}

/** @param {Asked<"choose">} request @returns {Reply<"choose">} */
export function choose(request) {
  const el = nodes.get(request.node);
  edits.begin(el);
  dom.focus(el);
  let differs = false;
  for (let i = 0; i < el.options.length; i++) {
    differs = differs || el.options[i].selected !== util.indexOf(request.indexes, i) >= 0;
  }
  if (!el.multiple) el.selectedIndex = request.indexes[0];
  for (let i = 0; el.multiple && i < el.options.length; i++) el.options[i].selected = util.indexOf(request.indexes, i) >= 0;
  return differs && tell(el);
}

/** Sets a date, colour or range, once a copy has shown that the field would take it.
 * @param {Asked<"set">} request @returns {Reply<"set">} */
export function set(request) {
  const el = nodes.get(request.node);
  const copy = /** @type {El} */ (el.cloneNode(false));
  copy.value = request.value;
  const taken = copy.value;
  const kept = el.type === "range" ? request.value !== "" && Number(taken) === Number(request.value) :
    el.type === "color" ? taken === request.value.toLowerCase() : taken !== "" || request.value === "";
  const outside = copy.validity && (copy.validity.rangeUnderflow || copy.validity.rangeOverflow);
  if (!kept || outside) throw problem({ kind: "format", input: el.type, min: el.min, max: el.max, step: el.step });
  edits.begin(el);
  dom.focus(el);
  dom.setValue(el, taken);
  tell(el);
  // Many a slider tells its application only when it is let go.
  if (el.type === "range") for (let ends = ["pointerup", "mouseup", "keyup"], i = 0; i < ends.length; i++) dom.fire(el, ends[i], true);
  return taken;
}

/** @param {Event} event */
function swallowEcho(event) {
  if (!announced || !dom.trusted(event) || dom.target(event) !== announced.el) return;
  if (announced.el.value === announced.value) dom.swallow(event);
  announced = null;
}

/**
 * Fires the `change` that a text field holds back until it loses the focus. Taking the focus away would close the
 * field's suggestions, so it stays, and the browser's own late `change` is swallowed.
 * @param {Asked<"commit">} request @returns {Reply<"commit">} */
export function commit(request) {
  const el = nodes.any(request.node);
  if (dom.focused() !== el || dom.editable(el) || (announced && announced.el === el && announced.value === el.value)) return false;
  if (dom.captures) dom.listen("change", swallowEcho);
  dom.hushChange(el);
  dom.fire(el, "change", true);
  announced = { el, value: el.value };
  return true;
}

/** @param {Asked<"conceal">} request @returns {Reply<"conceal">} */
export function conceal(request) {
  hidden.conceal(nodes.any(request.node), request.stand_in);
  return true;
}

/** @param {Asked<"readouts">} request @returns {Reply<"readouts">} */
export function readouts(request) {
  return sliders.numbers(nodes.any(request.node));
}

/** @param {Asked<"readout">} request @returns {Reply<"readout">} */
export function readout(request) {
  sliders.setReadout(nodes.any(request.node), request.place);
  return true;
}

/** Leaves the field, as a person does who goes on to the next. Unless `always`, it stays for the sake of its suggestions.
 * @param {Asked<"leave">} request @returns {Reply<"leave">} */
export function leave(request) {
  const el = nodes.any(request.node);
  // An editor's shortcuts need the focus.
  if (editors.is(el)) return "elsewhere";
  if (roles.way(el) === "keys") commit(request);
  if (dom.focused() !== el || el === document.body) return "elsewhere";
  if (!request.always && roles.way(el) === "keys" && !calendar.hints(el).picker && lists.suggests(el)) return "suggesting";
  el.blur();
  return "left";
}

/** @param {Asked<"return">} request @returns {Reply<"return">} */
export function comeBack(request) {
  const el = nodes.any(request.node);
  const holder = dom.focused();
  if ((holder && holder !== document.body && holder !== document.documentElement) || !edits.isCurrent(el)) return false;
  dom.focus(el);
  if (roles.way(el) === "keys") dom.select(el, false);
  return true;
}

/** @param {Asked<"write">} request @returns {Reply<"write">} */
export function write(request) {
  return editors.write(nodes.any(request.node), request.text);
}

/** Until when Enter is kept from sending a form. */
let heldUntil = 0;

/** @param {Event} event */
function holdBack(event) {
  const sends = event.type === "submit" || /^(submit|image)$/.test(dom.target(event).type);
  if (sends && +new Date() < heldUntil) dom.swallow(event);
}

/** @param {Asked<"holdForm">} request @returns {Reply<"holdForm">} */
export function holdForm(request) {
  heldUntil = request.held ? +new Date() + 3000 : 0;
  if (dom.captures) dom.listen("click", holdBack);
  if (dom.captures) dom.listen("submit", holdBack);
  return dom.captures || !request.node || !nodes.any(request.node).form;
}
