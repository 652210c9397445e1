// Notes what an action touches, so that the next snapshot shows it even on a page that does not fit.

import * as dom from "#dom";
import * as util from "../util.js";
import * as edits from "./edits.js";
import * as expected from "./expected.js";
import * as fingerprints from "./fingerprints.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as messages from "./messages.js";
import * as nodes from "./nodes.js";

const MAX_NODES = 60;
const MAX_COMPLAINTS = 5;
const MAX_LOOKS = 300;
/** @type {El[]} */
let touched = [];
/** @type {El[]} */
let refused = [];
/** @type {(() => void) | null} */
let stop = null;
/** @type {(() => void) | null} */
let stopHearing = null;
/** @type {Store<boolean>} */
const unseen = dom.store();
/** @type {Store<number>} */
const anchors = dom.store();
let lastAnchor = 0;
let looks = 0;
let submits = 0;
let submittedAt = -1;
/** @type {El | null} */
let typedInto = null;
let restyled = false;
let heardKey = false;
/** @type {El[]} */
let shown = [];

/** @param {El} node @param {string | null} [attribute] */
export function touch(node, attribute) {
  restyled = restyled || /^(style|class|src|type)$/.test(attribute || "");
  const el = dom.isElement(node) ? node : dom.parent(node);
  if (!el || el === document.body || el === document.documentElement || util.indexOf(touched, el) >= 0) return;
  if (touched.length < MAX_NODES) touched.push(el);
}

/** The browser's own validation shows a bubble that is not in the DOM. @param {Event} event */
function invalid(event) {
  const el = dom.target(event);
  if (stop && refused.length < MAX_COMPLAINTS && util.indexOf(refused, el) < 0) refused.push(el);
}

/** @param {El} node @param {string | null} [attribute] */
function changed(node, attribute) {
  touch(node, attribute);
  expected.changed(node, attribute);
  // A page that redraws itself whole must not be slowed by us.
  if (looks++ < MAX_LOOKS) messages.changed(node, attribute, !!unseen.get(node));
}

/** A popover shows with no change to the DOM. @param {Event} event */
function toggled(event) {
  if (stop) changed(dom.target(event), "open");
}

function submitted() {
  submits++;
  submittedAt = edits.moment().uses;
}

/** Whether a form has been submitted since a control was last used. */
export function isJustSubmitted() {
  return submittedAt === edits.moment().uses;
}

/** What a page says of half a word is out of date with the next letter. @param {Event} event */
function typed(event) {
  const field = /** @type {InputEvent} */ (event).inputType === "insertText" ? dom.target(event) : null;
  flush();
  messages.supersede(!!field && field === typedInto);
  typedInto = field;
}

function hearKey() {
  heardKey = true;
}

/** Whether a key has arrived since the watch began, or that cannot be known. */
export function keyed() {
  return heardKey;
}

export function start() {
  dom.listen("invalid", invalid);
  // Without a capture phase, `submit` is heard only at its form.
  for (let i = 0; i < (dom.captures ? 1 : Math.min(document.forms.length, 50)); i++) dom.listen("submit", submitted, /** @type {any} */ (document.forms[i]));
  if (dom.captures) {
    dom.listen("toggle", toggled);
    dom.listen("beforeinput", typed);
    for (let names = ["keydown", "keyup", "input"], i = 0; i < names.length; i++) dom.listen(names[i], hearKey);
  }
  heardKey = !dom.captures || !dom.hears();
  typedInto = null;
  flush();
  refused = [];
  edits.listen();
  messages.begin();
  expected.begin();
  fingerprints.beginAction();
  observe();
}

export function observe() {
  stop = stop || dom.observe(changed);
}

/** Hears of the changes so far. */
export function flush() {
  if (stop) stop();
  stop = stop && dom.observe(changed);
  looks = 0;
}

/** What shows whether the page has answered something. @returns {protocol.Activity} */
export function activity() {
  flush();
  const root = dom.root();
  let digest = 0;
  for (let text = (root && dom.shownText(root)) || "", step = dom.divides ? 7 : 1, i = 0; i < text.length; i += step) {
    digest = (digest * 31 + text.charCodeAt(i) + text.length) % 2147483647;
  }
  return { digest, submits, messages: messages.total(), refused: refused.length ? complaint(refused[0]) : null };
}

/** @param {El} field @returns {protocol.Complaint} */
function complaint(field) {
  // The message may quote the value.
  const secret = hidden.isPassword(field) || hidden.standIn(field);
  return { field: nodes.describe(field), message: (!secret && field.validationMessage) || "It is not valid." };
}

/** What the page has said since it was last asked. The watch goes on. @returns {protocol.News} */
export function news() {
  flush();
  const complaints = [];
  for (let i = 0; i < refused.length; i++) if (refused[i].validationMessage) complaints.push(complaint(refused[i]));
  return { messages: messages.take(), complaints };
}

/** @param {El} node @param {string | null} [attribute] */
function overhear(node, attribute) {
  if (!stop && looks++ < MAX_LOOKS) messages.changed(node, attribute, !!unseen.get(node));
}

/** Ends the watch, and returns what it saw. */
export function take() {
  if (stop) stop();
  stop = null;
  const seen = { touched, restyled, news: news() };
  restyled = false;
  touched = [];
  refused = [];
  // An action in one frame may be answered in another, which is not told of it.
  if (stopHearing) stopHearing();
  looks = 0;
  stopHearing = dom.captures && window.parent != window ? dom.observe(overhear) : null;
  return seen;
}

/** Whether an element that the last walk found hidden now shows. A style sheet can do that without any mutation.
 * @param {El} el @param {boolean} shows */
export function appeared(el, shows) {
  const was = !!unseen.get(el);
  if (was === shows) unseen.set(el, !shows);
  return was && shows;
}

/** A lasting number for the element that a line starts in. @param {El} el */
export function anchor(el) {
  if (!anchors.get(el)) anchors.set(el, ++lastAnchor);
  return /** @type {number} */ (anchors.get(el));
}

/** The anchors of the last snapshot's lines that have left the page, rather than just its budget.
 * @param {El[]} now The elements that this snapshot's lines start in. */
export function vanished(now) {
  const gone = [];
  for (let i = 0; i < shown.length; i++) {
    if (util.indexOf(now, shown[i]) < 0 && !(dom.connected(shown[i]) && kinds.visible(shown[i]))) gone.push(anchor(shown[i]));
  }
  shown = now;
  return gone;
}

/** The elements that have changed during the watch. */
export function touchedSoFar() {
  flush();
  return touched;
}
