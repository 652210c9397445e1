// The injected script's one entry point: a request in, a string out.

import * as dom from "#dom";
import * as util from "../util.js";
import * as aim from "./aim.js";
import * as calendar from "./calendar.js";
import * as cells from "./cells.js";
import * as changes from "./changes.js";
import * as chunks from "./chunks.js";
import * as drop from "./drop.js";
import * as fields from "./fields.js";
import * as grid from "./grid.js";
import * as guard from "./guard.js";
import { attend, endAttending } from "./handover.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import { overflow, picked } from "./layout.js";
import * as lists from "./lists.js";
import * as locate from "./locate.js";
import * as members from "./members.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import { pager } from "./pager.js";
import * as portions from "./portions.js";
import { progress } from "./progress.js";
import { purpose } from "./purpose.js";
import * as rows from "./rows.js";
import { selection } from "./selection.js";
import { sight } from "./sighting.js";
import { snapshot } from "./snapshot.js";
import { submitter } from "./submitter.js";
import * as veil from "./veil.js";
import * as view from "./view.js";

/**
 * What every request may have besides its own fields. The flags are its `Effect`s, in `src/protocol`.
 * @typedef {object} Envelope
 * @property {keyof protocol.Requests | "element"} op
 * @property {string} [doc]
 * @property {number} node
 * @property {number} [resume]
 * @property {boolean} [scans]
 * @property {boolean} [pauses]
 * @property {boolean} [unguards]
 */

/** Tells this document from the others that the frame has shown. */
const doc = (+new Date()).toString(36) + Math.random().toString(36).substring(2);

let reading = 0;

/** @type {{[Op in keyof protocol.Requests]: (request: Asked<Op>) => Reply<Op> | Promise<Reply<Op>>}} */
const operations = {
  snapshot, read: portions.first, readOn: portions.next, findGrid: grid.find, grid: grid.readBest,
  survey: rows.survey, rows: rows.readRows, turn: rows.turn, pager,
  members: members.list, cellField: cells.field, write: fields.write, holdForm: fields.holdForm, turnList: lists.turn,
  tray: drop.tray, drop: drop.drop, revealer: aim.revealer, keyed: changes.keyed,
  options: lists.options, before: lists.before, chosen: lists.chosen, blur: lists.blur, calendar: calendar.look,
  find: locate.find, frames: locate.frames, controls: locate.controls, sight,
  aim: aim.at, carry: aim.carry, spot: aim.spot, through: aim.through, under: aim.under,
  prepare: guard.prepare, guard: guard.start, hovered: guard.hovered, verdict: guard.verdict,
  release: guard.release,
  inspect: fields.inspect, value: fields.value, focus: fields.focus, replace: fields.replace, focused: fields.focused,
  choose: fields.choose, set: fields.set, commit: fields.commit, submitter, select: selection,
  readouts: fields.readouts, readout: fields.readout,
  scroll: view.scroll, reveal: view.reveal, metrics: view.metrics, annotate: view.annotate, marks: view.marks,
  seek: nodes.seek, expect: locate.expect, news: changes.news, activity: changes.activity, leave: fields.leave,
  return: fields.comeBack,
  overflow, picked, purpose, progress, attend, endAttending, conceal: fields.conceal, veil: veil.veil, unveil: veil.unveil,
  describe: function (request) {
    const el = nodes.get(request.node);
    return { element: nodes.describe(el), visible: kinds.visible(el) };
  },
  validity: function (request) {
    const el = nodes.get(request.node);
    return (el.form && !el.form.noValidate && el.validationMessage) || "";
  },
  watch: function () {
    changes.start();
    return true;
  },
  pick: function (request) {
    window.__webhelmPicked = [nodes.get(request.node)];
    return true;
  },
  lend: function (request) {
    dom.lend(nodes.get(request.node));
    return true;
  }
};

/** @param {Envelope} request */
function operate(request) {
  return operations[/** @type {keyof protocol.Requests} */ (request.op)](/** @type {never} */ (request));
}

/** @param {Envelope} request @returns {string | Promise<string> | El | null} */
export default function handle(request) {
  const stale = !!request.doc && request.doc !== doc;
  const url = ("" + location.href).replace(/^(data:|about:)[\s\S]*/, "$1");
  /** @type {string[] | undefined} */
  let passwords;
  try {
    if (stale) throw problem({ kind: "replaced" });
    // The engine wants the element itself, to look into a frame or to give it files.
    if (request.op === "element") return nodes.any(request.node);
    if (request.unguards) guard.release();
    // Another reading may have come between two chunks of this one.
    const resumed = request.resume === reading;
    if (!resumed) dom.refresh();
    if (!resumed) nodes.refresh();
    if (!resumed) reading++;
    if (request.scans) passwords = hidden.passwords();
    chunks.begin(!!request.pauses && dom.divides, resumed);
    /** @type {any} */
    const value = /^(snapshot|inspect|value)$/.test(request.op) ? dom.still(() => operate(request)) : operate(request);
    chunks.begin(false, false);
    const answer = (/** @type {unknown} */ known) => dom.encode({ doc, url, passwords, value: known });
    return value && value.then ? value.then(answer) : answer(value);
  } catch (error) {
    if (request.op === "element") return null;
    const paused = error === chunks.PAUSE;
    chunks.begin(false, paused);
    if (paused) return util.encode({ doc, resume: reading });
    const thrown = /** @type {any} */ (error);
    return util.encode({ doc, url, problem: thrown.report || { kind: "fault", message: "" + thrown.message } });
  }
}
