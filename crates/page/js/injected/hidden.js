// Knows which fields hold what the agent must not see.

import * as dom from "#dom";
import * as util from "../util.js";
import * as codes from "./codes.js";

const REMEMBERED = 50;
const SHORTEST = 4;
const NAMED = /(passw(or)?d|passphrase|pwd)[-_]?(\d*|input|field|confirm(ation)?)\]?$/i;
const LABELLED = /^((your|new|old|current|confirm|repeat|enter) )*(password|passphrase)[ :*]*(\([a-z ]*\))?[ :*]*$/i;

/** A "show password" toggle changes the type; the value stays a secret. @type {Store<boolean>} */
const marked = dom.store();
/** Another kind of toggle copies the value into a plain field. @type {string[]} */
let sighted = [];
/** What to say of a field that was given one of the user's secrets. @type {Store<string>} */
const standIns = dom.store();

/** For a field that was toggled before we came. @param {El} el */
function saysPassword(el) {
  if (NAMED.test(el.name) || NAMED.test(dom.attr(el, "id") || "")) return true;
  // Many plain fields say "new-password", to keep the browser's suggestions away.
  const completion = dom.attr(el, "autocomplete") || "";
  if (/current-password/.test(completion) || (/new-password/.test(completion) && /pass|pwd/i.test(el.name + el.id))) return true;
  const label = dom.labels(el)[0];
  return LABELLED.test(util.squash(dom.attr(el, "aria-label") || (label ? dom.text(label) : dom.attr(el, "placeholder"))));
}

/** @param {El} el */
export function isPassword(el) {
  if (dom.tag(el) !== "input") return false;
  const masking = /** @type {any} */ (dom.style(el)).webkitTextSecurity;
  if (el.type === "password" || (masking && masking !== "none")) marked.set(el, true);
  else if (el.type === "text" && (util.indexOf(sighted, el.value) >= 0 || saysPassword(el))) marked.set(el, true);
  return !!marked.get(el);
}

/** What this document's password fields hold, and have held. */
export function passwords() {
  for (let all = dom.query("input"), i = 0; i < all.length; i++) {
    const value = all[i].value;
    if (isPassword(all[i]) && value.length >= SHORTEST && util.indexOf(sighted, value) < 0) sighted.push(value);
  }
  sighted = sighted.slice(-REMEMBERED);
  return sighted;
}

/** What to say in place of a field's value, if it has a secret or a code. @param {El} el */
export function standIn(el) {
  return standIns.get(el) || (el.value && codes.takes(el) ? "(masked)" : "");
}

/** @param {El} el @param {string} name What to say in place of its value from now on. */
export function conceal(el, name) {
  standIns.set(el, name);
}

/** @param {El} el */
export function isConcealed(el) {
  return !!standIns.get(el);
}
