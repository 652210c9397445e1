// Numbers the elements that the agent is shown, and holds each number to what was shown.

import * as dom from "#dom";
import * as util from "../util.js";
import * as facts from "./facts.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as records from "./records.js";
import * as tables from "./tables.js";
/** @import { Rec } from "./records.js" */

/** @typedef {{id: number, kind: string, name: string, goal: string, record: Rec | null}} Binding */

/**
 * A reason to refuse a request, thrown for the server to put into words.
 * @param {protocol.Problem} report
 */
export function problem(report) {
  return { report };
}

/** @type {Record<number, {deref(): El | undefined}>} */
const elements = {};
/** @type {Store<Binding>} */
const bindings = dom.store();
let lastId = 0;
let nextSweep = 5000;
const isContainer = util.oneOf("table region frame canvas");

/** Where a link leads, or what a box stands for: two "Delete" links can differ in nothing else. @param {El} el */
function goal(el) {
  const toggle = dom.tag(el) === "input" && /^(checkbox|radio)$/.test(el.type);
  let value = toggle ? dom.attr(el, "value") : "";
  // Some frameworks mirror a box's state in its value.
  if (/^(true|false|on|off)$/.test(value || "")) value = "";
  return (dom.attr(el, "href") || "") + (dom.attr(el, "onclick") || "") + (value || "");
}

/** @param {Binding} binding @param {El} el */
function inSameRecord(binding, el) {
  return !binding.record || records.holds(binding.record, el);
}

/** @param {Binding} binding @param {El} el @param {string} kind @param {string} name */
function holds(binding, el, kind, name) {
  // A row is named by its text, which its record judges more wisely.
  const named = binding.name === name || (!!binding.record && binding.record.el === el && tables.isRow(el));
  return binding.kind === kind && named && binding.goal === goal(el) && inSameRecord(binding, el);
}

function sweep() {
  for (const id in elements) {
    const el = elements[id].deref();
    const binding = el && bindings.get(el);
    if (!el || !binding || binding.id !== Number(id) || !dom.connected(el)) delete elements[id];
  }
  nextSweep = lastId + 5000;
}

/** Gives the facts the element's number: the one it had, or a new one if it is no longer what it was.
 * @param {El} el @param {Facts} found */
export function number(el, found) {
  let binding = bindings.get(el);
  if (!binding || !holds(binding, el, found.kind, found.name)) {
    const record = isContainer(found.kind) ? null : records.of(el);
    binding = { id: ++lastId, kind: found.kind, name: found.name, goal: goal(el), record };
    bindings.set(el, binding);
    if (lastId > nextSweep) sweep();
  }
  elements[binding.id] = elements[binding.id] || dom.weak(el);
  found.id = binding.id;
  if (binding.record && binding.record.listed) {
    found.row = util.cut(binding.record.pieces.slice(0, 4).join(" | "), 60) || undefined;
  }
  return found;
}

/** @param {El} el */
export function describe(el) {
  return number(el, facts.of(el, kinds.of(el)));
}

/** The element with this number, whatever has become of it. @param {number} id */
export function any(id) {
  const el = elements[id] && elements[id].deref();
  if (!el || !dom.connected(el)) throw problem({ kind: "gone" });
  return el;
}

/** The element with this number, if it is still what the agent saw. @param {number} id */
export function get(id) {
  const el = any(id);
  const binding = bindings.get(el);
  const kind = kinds.of(el);
  if (binding && binding.id === id && holds(binding, el, kind, names.of(el, kind))) return el;
  // What is hidden has no size, and much of what makes a kind or a name goes with it.
  if (binding && binding.id === id && !kinds.visible(el) && inSameRecord(binding, el)) {
    throw problem({ kind: "hidden" });
  }
  throw problem({ kind: "changed", now: describe(el) });
}

/** Whether the element is still in the record where it was last described. @param {El} el */
export function stayed(el) {
  const binding = bindings.get(el);
  return !binding || inSameRecord(binding, el);
}
