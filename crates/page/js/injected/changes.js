// Notes what an action touches, so that the next snapshot shows it even on a page that does not fit.

import * as dom from "#dom";
import * as util from "../util.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as nodes from "./nodes.js";

const MAX_NODES = 60;
const MAX_COMPLAINTS = 5;
/** @type {El[]} */
let touched = [];
/** @type {El[]} */
let refused = [];
/** @type {(() => void) | null} */
let stop = null;
/** @type {Store<boolean>} */
const unseen = dom.store();
/** @type {Store<number>} */
const anchors = dom.store();
let lastAnchor = 0;
let restyled = false;
/** @type {El[]} */
let shown = [];

/** @param {El} node @param {string | null} [attribute] */
export function touch(node, attribute) {
  restyled = restyled || attribute === "style";
  const el = node.nodeType === 1 ? node : dom.parent(node);
  if (!el || el === document.body || el === document.documentElement || util.indexOf(touched, el) >= 0) return;
  if (touched.length < MAX_NODES) touched.push(el);
}

/** The browser's own validation shows a bubble that is not in the DOM. @param {Event} event */
function invalid(event) {
  const el = dom.target(event);
  if (stop && refused.length < MAX_COMPLAINTS && util.indexOf(refused, el) < 0) refused.push(el);
}

export function start() {
  dom.listen("invalid", invalid);
  stop = stop || dom.observe(touch);
}

/** Ends the watch, and returns what it saw. */
export function take() {
  if (stop) stop();
  const complaints = [];
  for (let i = 0; i < refused.length; i++) {
    let message = refused[i].validationMessage;
    // The message may quote the value.
    if (message && (hidden.isPassword(refused[i]) || hidden.standIn(refused[i]))) message = "It is not valid.";
    if (message) complaints.push({ field: nodes.describe(refused[i]), message });
  }
  const seen = { touched, complaints, restyled };
  restyled = false;
  stop = null;
  touched = [];
  refused = [];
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
