// Looks into form fields, and sets those that take no keys.

import * as dom from "#dom";
import * as util from "../util.js";
import * as aim from "./aim.js";
import * as calendar from "./calendar.js";
import * as changes from "./changes.js";
import * as edits from "./edits.js";
import * as facts from "./facts.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as lists from "./lists.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import * as roles from "./roles.js";
import * as sliders from "./sliders.js";

/** The field whose `change` we have fired, and its value then. @type {{el: El, value: string} | null} */
let announced = null;

/** The field that an element is, labels, or alone holds. @param {El} el */
export function fieldOf(el) {
  const labelled = dom.tag(el) === "label" && dom.labelled(el);
  if (labelled || roles.way(el)) return labelled || el;
  const inner = [];
  for (let queue = [el], i = 0; i < queue.length && i < 100; i++) {
    if (queue[i].nodeType !== 1) continue;
    if (!roles.way(queue[i])) queue = queue.concat(dom.children(queue[i]));
    else if (kinds.visible(queue[i]) || queue[i].type === "file") inner.push(queue[i]);
  }
  return inner.length === 1 ? inner[0] : el;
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
  let el = fieldOf(target);
  const list = request.widgets ? lists.widget(target, el) : null;
  el = list ? list.field : el;
  const slides = dom.tag(el) !== "input" && roles.declared(el) === "slider";
  const choices = [];
  const all = dom.tag(el) === "select" ? el.options : el.type === "radio" ? radioGroup(el) : [];
  for (let i = 0; i < all.length; i++) {
    const radio = dom.tag(el) === "select" ? undefined : nodes.describe(all[i]);
    const label = radio ? radio.name : facts.optionLabel(all[i]);
    // Up to IE's mode 7, an option without a value does not fall back on its text.
    choices.push({ label, value: all[i].value || (dom.attr(all[i], "value") === null ? label : ""), disabled: dom.disabled(all[i]), element: radio });
  }
  return {
    element: nodes.describe(el), list: list && { opener: nodes.describe(list.opener), open: list.open },
    point: request.widgets && !list && roles.way(el) ? aim.ready(el) : undefined,
    dates: request.widgets && el.type === "text" ? calendar.hints(el) : undefined,
    way: roles.way(el) || (list ? "list" : slides && request.widgets ? "slider" : undefined), type: dom.tag(el) === "input" ? el.type : dom.tag(el),
    held: !edits.holdsValue(el) || hidden.isPassword(el) || hidden.standIn(el) ? "" : facts.trueValue(el),
    activity: request.widgets && dom.tag(el) === "select" ? changes.activity() : undefined,
    readonly: !!el.readOnly || dom.attr(el, "aria-readonly") === "true", multiple: !!el.multiple,
    max_length: el.maxLength >= 0 && dom.attr(el, "maxlength") !== null && el.type !== "number" ? el.maxLength : undefined, choices
  };
}

/** What a field holds now. A password's value is for the server to compare, never to show.
 * @param {Asked<"value">} request @returns {Reply<"value">} */
export function value(request) {
  const el = nodes.any(request.node);
  edits.note(el);
  return { value: (request.secret_too ? facts.trueValue : facts.value)(roles.standsFor(el) || el), now: sliders.now(el), element: nodes.describe(el) };
}

/** Code editors and terminals draw their own text, and take keys in a textarea that they keep out of sight.
 * @param {El} el */
function keyTaker(el) {
  const holder = !roles.way(el) && !roles.declared(el) && (dom.byTag(el, "textarea")[0] ? el : dom.parent(el));
  const areas = holder && holder !== document.body ? dom.byTag(holder, "textarea") : [];
  return areas.length === 1 && dom.shown(areas[0]) && !kinds.visible(areas[0]) ? areas[0] : el;
}

/** @param {Asked<"focus">} request @returns {Reply<"focus">} */
export function focus(request) {
  const el = keyTaker(nodes.get(request.node));
  const had = dom.focused() === el;
  changes.touch(el);
  edits.begin(el);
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
  if (request.select === "all" || (request.select && !had)) dom.select(el, request.select === "all");
  return true;
}

/** The element that has the focus, unless that is just the page. */
export function focused() {
  const el = dom.focused();
  return el && el !== document.documentElement && (el !== document.body || dom.editable(el)) ? nodes.describe(el) : null;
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
  if (roles.way(el) === "keys") commit(request);
  if (dom.focused() !== el || el === document.body) return "elsewhere";
  if (!request.always && roles.way(el) === "keys" && lists.suggests(el)) return "suggesting";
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
