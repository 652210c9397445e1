// Catches what the page says to a person during an action, since a message may be gone before anyone looks.

import * as dom from "#dom";
import * as util from "../util.js";
import * as edits from "./edits.js";
import * as face from "./face.js";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as roles from "./roles.js";

const MOST_MESSAGES = 8;
const MOST_TEXTS = 12;
const LONGEST = 400;
const CALLED = /(^|[\s_-])(alert|toast|snack(bar)?|notification|notice|flash|errors?|errorlist|errornote|errorExplanation|success|warning|messages?|feedback)($|[\s_-])/i;
const CLOSES = /^(x|\u00d7|close|dismiss|undo|ok)$/i;

/** @type {{el: El, message: protocol.Message}[]} */
let heard = [];
/** Those that were out of sight when they came. @type {{el: El, text: string, marked: boolean, clear: boolean}[]} */
let waiting = [];
let count = 0;
let beforeKey = 0;
/** What each message said when it was last seen. @type {Store<string>} */
const known = dom.store();
let surveyed = false;

/** @param {El} el */
export function isLive(el) {
  return /^(alert|status)$/.test(roles.role(el)) || /^(polite|assertive)$/.test(dom.attr(el, "aria-live") || "");
}

/** @param {El} el */
export function isMessage(el) {
  if (isLive(el)) return true;
  return /^(div|p|span|ul|output|small|strong|section)$/.test(dom.tag(el)) && CALLED.test(dom.attr(el, "class") + " " + dom.attr(el, "id"));
}

/** What a person can read in it. One with a field in it is a part of a form that is marked as wrong. @param {El} el */
function said(el) {
  if (dom.text(el).length > LONGEST * 4 || dom.byTag(el, "input")[0] || dom.byTag(el, "label")[0] || !util.speaks(dom.text(el)) || !kinds.visible(el)) return "";
  return util.cut(kinds.withoutClear(el, face.text(el)), LONGEST);
}

/** Whether only a screen reader has it as a message. @param {El} el */
function isAside(el) {
  return (!!dom.attr(el, "aria-live") && !/^(alert|status)$/.test(roles.role(el)) && !CALLED.test(dom.attr(el, "class") || "")) || (dom.connected(el) && !kinds.isInSight(el));
}

/** Whether one message is only a part of another. @param {El} whole @param {string} all @param {El} part @param {string} some */
function holds(whole, all, part, some) {
  return all.indexOf(some) >= 0 && whole !== part && dom.contains(whole, part);
}

/** @param {El} el @param {string} text @param {boolean} marked */
function add(el, text, marked) {
  let alike = 0;
  for (let i = 0; i < heard.length; i++) {
    const earlier = heard[i].message;
    if (earlier.marked !== marked) continue;
    if (earlier.text === text || holds(heard[i].el, earlier.text, el, text)) return;
    if (holds(el, text, heard[i].el, earlier.text)) {
      heard.splice(i, 1);
      if (i-- < beforeKey) beforeKey--;
    } else alike++;
  }
  if (marked) count++;
  if (alike < (marked ? MOST_MESSAGES : MOST_TEXTS)) heard.push({ el, message: { text, marked, aside: isAside(el) } });
}

/** @param {El} message @param {boolean} written Its text is new, even if it is the same. */
function look(message, written) {
  const text = said(message);
  if (text && (written || known.get(message) !== text)) hear(message, text, true);
  known.set(message, text && kinds.isClear(message) ? "" : text);
}

/** @param {El} el @param {string} text @param {boolean} marked */
function hear(el, text, marked) {
  const clear = kinds.isClear(el);
  if (clear || layers.isShut(el)) waiting = waiting.slice(-MOST_MESSAGES).concat([{ el, text, marked, clear }]);
  else add(el, text, marked);
}

/** Looks at the innermost messages in an element. @param {El} root @param {number} most @param {boolean} written */
function lookInside(root, most, written) {
  /** @type {El[]} */
  const found = [];
  for (let all = dom.byTag(root, "*"), i = 0; i < most && all[i]; i++) {
    if (!dom.isElement(all[i]) || !isMessage(all[i]) || !util.speaks(dom.text(all[i]))) continue;
    const last = found[found.length - 1];
    // A message's title and its body are one. Two in a tray are two.
    if (last && dom.contains(last, all[i]) && roles.role(last) === "alert") continue;
    found[last && dom.contains(last, all[i]) ? found.length - 1 : found.length] = all[i];
  }
  for (let i = 0; i < found.length && i < 40; i++) look(found[i], written);
  return found.length > 0;
}

/** Whether it has a few words, and nothing to use. @param {El} el */
function isProse(el) {
  const inner = dom.byTag(el, "*");
  for (let i = 0; i < 8 && inner[i]; i++) if (roles.declared(inner[i]) && !CLOSES.test(util.squash(dom.text(inner[i])))) return false;
  return !inner[8] && !/^(table|thead|tbody|tfoot|tr|td|th|li|label)$/.test(dom.tag(el));
}

/** @param {El} node It was added or rewritten, or else `attribute` of it has changed. @param {string | null} [attribute]
 * @param {boolean} [wasHidden] The last snapshot found it hidden. */
export function changed(node, attribute, wasHidden) {
  const el = dom.isElement(node) ? node : dom.parent(node);
  if (!el || node.nodeType === 8 || !dom.connected(el)) return;
  if (node === el && roles.role(el) !== "alert" && lookInside(el, 60, !attribute)) return;
  for (let /** @type {El | null} */ holder = el, up = 0; holder && up < 4; holder = dom.parent(holder), up++) {
    // In a tray of messages, only the one that came is news.
    if (isMessage(holder)) return look(up === 1 && node === el && !attribute && dom.children(holder).length > 1 ? el : holder, !attribute);
    // A button may answer in its own words.
    if ((roles.declared(holder) && !(roles.declared(holder) === "button" && edits.isCurrent(holder))) || roles.isUnread(dom.tag(holder))) return;
  }
  const written = heard.length < MOST_TEXTS && (!attribute || wasHidden) && isProse(el) ? (node === el ? dom.text(el) : node.nodeValue) || "" : "";
  if (util.squash(written).length >= LONGEST || !util.speaks(written) || !dom.shown(el)) return;
  const text = kinds.withoutClear(el, node === el && dom.byTag(el, "*")[0] ? face.text(el) : written);
  // What ends in a colon is a caption.
  if (util.speaks(text) && !/:$/.test(text)) hear(el, text, false);
}

/** The messages that a document came with. */
function survey() {
  const root = dom.root();
  if (!surveyed && root) lookInside(root, dom.divides ? 600 : 4000, false);
  surveyed = surveyed || (!!root && document.readyState !== "loading");
}

/** What stands by now is not the next action's doing. */
export function begin() {
  survey();
  heard = [];
  waiting = [];
}

/** Comes before each key. @param {boolean} drops Those since the key before are dropped. */
export function supersede(drops) {
  heard = heard.slice(0, drops ? beforeKey : heard.length);
  beforeKey = heard.length;
}

/** How many have come in all. */
export function total() {
  return count;
}

/** Those that have not been taken yet. */
export function take() {
  survey();
  for (let i = 0; i < waiting.length; i++) {
    const one = waiting[i];
    if (dom.connected(one.el) ? kinds.isClear(one.el) || layers.isShut(one.el) : one.clear) continue;
    add(one.el, one.text, one.marked);
    known.set(one.el, one.text);
    waiting.splice(i--, 1);
  }
  const taken = [];
  for (let i = 0; i < heard.length; i++) taken.push(heard[i].message);
  heard = [];
  return taken;
}
