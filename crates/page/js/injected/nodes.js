// Numbers the elements that the agent is shown, and holds each number to what was shown.

import * as dom from "#dom";
import * as util from "../util.js";
import * as casings from "./casings.js";
import * as chunks from "./chunks.js";
import * as edits from "./edits.js";
import * as facts from "./facts.js";
import * as fingerprints from "./fingerprints.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as records from "./records.js";
import * as sections from "./sections.js";
/** @import { Moment } from "./edits.js" */
/** @import { Reading, Sightings } from "./fingerprints.js" */

/**
 * @typedef {object} Binding
 * @property {number} id
 * @property {{deref(): El | undefined}} el
 * @property {{deref(): El | undefined} | null} record
 * @property {protocol.Fingerprint} print As the agent last saw it.
 * @property {string} key
 * @property {Binding[] | null} twins Those that could not be told from it, and itself.
 * @property {Sightings} sightings
 * @property {Moment} shown
 */

/** As many as the server keeps refs. */
const REMEMBERED = 20000;
/** How many elements are looked at for one that has been drawn anew. */
const MOST_CANDIDATES = dom.divides ? 300 : 6000;

/** @type {Record<number, Binding>} */
const byId = {};
/** The latest binding with each fingerprint. @type {Record<string, Binding>} */
const byKey = {};
/** @type {Store<Binding>} */
const byElement = dom.store();
/** The facts that have taken over the number of a node that has gone, in this request. @type {Record<number, Facts>} */
let heirs = {};
let lastId = 0;

/**
 * A reason to refuse a request, thrown for the server to put into words.
 * @param {protocol.Problem} report
 */
export function problem(report) {
  return { report };
}

/** Comes before each request. */
export function refresh() {
  sections.forget();
  casings.forget();
  heirs = {};
}

/** @param {Binding} binding */
function nodeOf(binding) {
  const el = binding.el.deref();
  return el && dom.connected(el) ? el : null;
}

/** @param {El} el @param {Binding | undefined} binding @param {string} kind @param {string} name */
function read(el, binding, kind, name) {
  return fingerprints.read(el, kind, name, (binding && binding.record && binding.record.deref()) || undefined);
}

/** Once one of its twins has gone, a node may stand for any of them. @param {Binding} binding */
function hasLostTwin(binding) {
  const shown = util.encode(binding.print.pieces);
  for (let twins = binding.twins || [], i = 0; i < twins.length; i++) {
    if (!nodeOf(twins[i]) && util.encode(twins[i].print.pieces) === shown) return true;
  }
  return false;
}

/** @param {Binding} binding @param {Reading} now @param {El} el */
function judge(binding, now, el) {
  if (!fingerprints.isSameControl(binding.print, now.print) || (binding.twins && hasLostTwin(binding))) return "other";
  return fingerprints.judgePlace(binding.print, now, el, binding);
}

/** @param {Binding} binding @param {El} el @param {Reading} now */
function attach(binding, el, now) {
  if (binding.el.deref() !== el) binding.el = dom.weak(el);
  binding.record = now.record && dom.weak(now.record.el);
  byElement.set(el, binding);
}

/** @param {El} el @param {Reading} now */
function create(el, now) {
  const oldest = byId[++lastId - REMEMBERED];
  if (oldest && byKey[oldest.key] === oldest) delete byKey[oldest.key];
  delete byId[lastId - REMEMBERED];
  /** @type {Binding} */
  const binding = { id: lastId, el: dom.weak(el), record: null, print: now.print, key: "", twins: null, sightings: {}, shown: edits.moment() };
  return (byId[lastId] = binding);
}

/** The binding of an element that has none: that of the one node which had its fingerprint, or else a new one.
 * @param {El} el @param {Reading} now @param {string} key @param {Facts} found */
function bind(el, now, key, found) {
  let last = byKey[key];
  const holder = last && nodeOf(last);
  const doubled = !!now.record && records.hasDouble(now.record);
  if (last && !holder && !last.twins && !doubled && found.kind !== "frame") {
    heirs[last.id] = found;
    return last;
  }
  const binding = create(el, now);
  if (doubled) binding.twins = [binding];
  if (!holder || holder === el || byElement.get(holder) !== last) return binding;
  const heir = heirs[last.id];
  // There are two where there was one, so neither is that one.
  if (heir) {
    last.el = { deref: () => undefined };
    last.twins = [last];
    attach((last = create(holder, now)), holder, { print: now.print, record: null, box: null });
    heir.id = last.id;
  }
  binding.twins = last.twins = last.twins || [last];
  binding.twins.push(binding);
  return binding;
}

/** Gives the facts the element's number: the one it had, or another if it is no longer what it was.
 * @param {El} el @param {Facts} found */
export function number(el, found) {
  let binding = byElement.get(el);
  let now = read(el, binding, found.kind, found.name);
  const verdict = binding && byId[binding.id] ? judge(binding, now, el) : "other";
  if (binding && verdict === "other") now = read(el, undefined, found.kind, found.name);
  const key = fingerprints.key(now.print);
  if (!binding || verdict !== "same") {
    const sightings = binding && verdict === "unsure" && binding.sightings;
    // A node that has come to show another record takes over no number.
    binding = bind(el, now, binding && !(byKey[key] && nodeOf(byKey[key])) ? "" : key, found);
    binding.sightings = sightings || binding.sightings;
  }
  if (byKey[binding.key] === binding) delete byKey[binding.key];
  binding.print = now.print;
  binding.shown = edits.moment();
  byKey[(binding.key = key)] = binding;
  attach(binding, el, now);
  found.id = binding.id;
  if (now.print.in_menu && window.parent == window) found.fingerprint = now.print;
  if (now.record && now.record.listed) found.row = util.cut(records.shown(now.record, 4).join(" | "), 60) || undefined;
  return found;
}

/** @param {El} el */
export function describe(el) {
  return number(el, facts.of(el, kinds.of(el)));
}

/** The elements that have this fingerprint, or the first two. Null if there are too many to look at.
 * @param {protocol.Fingerprint} print @param {Moment} shown */
function having(print, shown) {
  const found = [];
  for (let all = dom.query(print.tag.replace(/[^\w-]/g, "\\$&")), tried = 0, i = 0; i < all.length && found.length < 2; i++) {
    const el = all[i];
    if (fingerprints.marks(el) !== print.marks || !dom.shown(el)) continue;
    if (++tried > MOST_CANDIDATES) return null;
    if (kinds.of(el) !== print.kind || (print.name && names.lasting(el, print.kind, names.of(el, print.kind)) !== print.name)) continue;
    const now = read(el, undefined, print.kind, print.name);
    if (fingerprints.judgePlace(print, now, el, { sightings: {}, shown }) === "same") found.push({ el, now });
  }
  return found;
}

/** The element that has a fingerprint, which may be from another document. Links to one address are all one.
 * @param {Asked<"seek">} request @returns {Reply<"seek">} */
export function seek(request) {
  const found = having(request.fingerprint, edits.moment()) || [];
  return found.length === 1 || (found.length && request.fingerprint.in_menu) ? describe(found[0].el) : null;
}

/** The element with this number, or the one that has been drawn in its place, whatever has become of it.
 * @param {number} id */
export function any(id) {
  const binding = byId[id];
  const el = binding && nodeOf(binding);
  if (el) return el;
  const found = binding && !binding.twins && binding.print.kind !== "frame" && chunks.atOnce(() => having(binding.print, binding.shown));
  if (!found || found.length !== 1) throw problem({ kind: "gone" });
  attach(binding, found[0].el, found[0].now);
  return found[0].el;
}

/** The element with this number, if it is still what the agent saw. @param {number} id */
export function get(id) {
  const el = any(id);
  const binding = byId[id];
  const kind = kinds.of(el);
  const now = read(el, binding, kind, names.of(el, kind));
  const verdict = judge(binding, now, el);
  if (verdict === "same") {
    attach(binding, el, now);
    return el;
  }
  // What is hidden has no size, and much of what makes a kind or a name goes with it.
  if (!kinds.visible(el)) throw problem({ kind: "hidden" });
  throw problem({ kind: "changed", now: describe(el), unsure: verdict === "unsure" });
}

/** Whether the element is still in the record where it was last described. @param {El} el */
export function place(el) {
  const binding = byElement.get(el);
  sections.forget();
  if (!binding) return "same";
  return fingerprints.judgePlace(binding.print, read(el, binding, binding.print.kind, binding.print.name), el, binding);
}
