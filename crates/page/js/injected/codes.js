// Knows which fields take a one-time code, or a card's security code.

import * as dom from "#dom";
import * as util from "../util.js";

const SAID = new RegExp("(^|[^a-z])(t?otp|2fa|mfa|cv[vc]2?|passcode|two.?(factor|step))([^a-z]|code|token|$)|" +
  "(one.?time|verification|security|authenticat(ion|or)|sms|log.?in|sign.?in|recovery|backup).?(code|pin|token|password)|" +
  "(einmal|best\u00e4tigungs|sicherheits)code|c[o\u00f3]d(e|igo) de (v[e\u00e9]rifica|s[e\u00e9][cg]uri)", "i");
/** A field for where a code is sent, or for how codes are made. */
const ABOUT = /(phone|number|mail|address|name|issuer|length|digits|label|method|type)[^a-z]*$/i;
/** These, and a row of boxes, say it only together with the words around them. */
const BARE = /^((enter|your|the|\d.?digit) )*(code|token|pin)[ :*]*$/i;
const SENT = /verif|authenticat|\bsent\b|sign.?in|log.?in/i;
const POSTAL = /\bzip|post(al)?.?code|pincode/i;

/** No page knows a code beforehand, so a field that came with a value holds data. @type {Store<boolean>} */
const wasEmpty = dom.store();

/** The row of boxes that a field is in, where each takes one character and no words stand between. @param {El} el */
function boxes(el) {
  let holder = el.maxLength === 1 && dom.parent(el);
  for (let depth = 0; holder && depth < 3; holder = dom.parent(holder), depth++) {
    const row = [];
    for (let all = dom.byTag(holder, "input"), i = 0; i < all.length && i < 20; i++) if (all[i].maxLength === 1) row.push(all[i]);
    if (row.length >= 4) return row.length <= 10 && dom.tag(holder) !== "tr" && !worded(row) ? row : [];
  }
  return [];
}

/** Whether words stand between the first two boxes, or in either's wrapper. @param {El[]} row */
function worded(row) {
  let node = row[0];
  for (let up = dom.parent(node); up && !dom.contains(up, row[1]); up = dom.parent(node)) node = up;
  for (let /** @type {any} */ next = node; next && !(dom.isElement(next) && dom.contains(next, row[1])); next = next.nextSibling) {
    if (util.speaks(dom.isElement(next) ? dom.text(next) : next.nodeValue || "")) return true;
  }
  return false;
}

/** What a field is called, with `camelCase` as two words. @param {El} el */
function callings(el) {
  const label = dom.labels(el)[0];
  const all = [el.name, dom.attr(el, "id"), dom.attr(el, "aria-label"), dom.attr(el, "placeholder"), label && dom.text(label)];
  const found = [];
  for (let i = 0; i < all.length; i++) found.push(util.squash(all[i] || "").replace(/([a-z])([A-Z])/g, "$1 $2"));
  return found;
}

/** @param {El} el */
export function takes(el) {
  if (dom.tag(el) !== "input" || !/^(text|tel|number)$/.test(el.type)) return false;
  const row = boxes(el);
  if (/one-time-code|cc-csc/.test(dom.attr(row[0] || el, "autocomplete") || "")) return true;
  if (!el.value) wasEmpty.set(el, true);
  if (!wasEmpty.get(el) && !(row.length ? /^\d$/ : /^(\d{3}|\d{6,8})$/).test(el.value)) return false;
  const called = callings(el);
  let i = 0;
  let bare = false;
  for (; i < called.length; i++) {
    if (SAID.test(called[i]) && !ABOUT.test(called[i])) return true;
    bare = bare || BARE.test(called[i]);
  }
  if (!bare && !row.length) return false;
  const around = document.title + " " + called.join(" ") + " " + surroundings(el);
  return !POSTAL.test(around) && (SAID.test(around) || SENT.test(around) || (!!row.length && /\b(code|digit|pin)\b/i.test(around)));
}

/** The text of the largest small part of the page that has the field. @param {El} el */
function surroundings(el) {
  let found = "";
  for (let node = dom.parent(el); node && dom.byTag(node, "*").length < 200; node = dom.parent(node)) {
    const text = dom.shownText(node) || "";
    if (text.length > 600) break;
    found = text;
  }
  return found;
}

/** @param {El} el */
export function isFirstBox(el) {
  return boxes(el)[0] === el;
}
