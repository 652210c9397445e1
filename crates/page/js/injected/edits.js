// Remembers what the agent has done to each control, since that change does not make its record another.

import * as dom from "#dom";
import * as util from "../util.js";
import * as casings from "./casings.js";
import * as editors from "./editors.js";
import * as facts from "./facts.js";
import * as hidden from "./hidden.js";
import * as roles from "./roles.js";

/** `was` is what it showed before the agent first touched it.
 * @typedef {{el: {deref(): El | undefined}, name: string, was: string, now: string, use: number, isField: boolean, steps: boolean}} Edit */

/** A point in the agent's work: how often it has used a control, and been shown the page.
 * @typedef {{uses: number, reports: number}} Moment */

const REMEMBERED = 120;
const STEPS = /^([-+\u2212]|plus|minus)$|^(in|de)cre(ase|ment)\b/i;

/** @type {Edit[]} */
let all = [];
/** @type {Store<Edit>} */
const byElement = dom.store();
/** The control in use. Whatever it shows is the agent's doing, until the next is used. @type {Edit | null} */
let live = null;

/** @type {Moment} */
let present = { uses: 0, reports: 0 };

export function moment() {
  return present;
}

/** The agent has been shown what its actions so far have done, so they explain no later change. */
export function reported() {
  present = { uses: present.uses, reports: present.reports + 1 };
}

/** Whether the agent has used controls since then, and all of them in this box. @param {El} box @param {Moment} since */
export function keptTo(box, since) {
  let any = false;
  for (let i = all.length - 1; i >= 0 && all[i].use > since.uses; i--) {
    const el = all[i].el.deref();
    if (el && dom.connected(el) && !dom.contains(box, el)) return false;
    any = true;
  }
  return any && present.reports - since.reports <= 1;
}

/** Whether the control that was used last is a field. */
export function isOnField() {
  return !!live && live.isField;
}

/** Whether it is a slider, or a button that counts up or down. */
export function isOnStepper() {
  return !!live && live.steps;
}

/** Whether it has a value that says something of its record. A tick does not. @param {El} el */
export function holdsValue(el) {
  return /^(keys|select|value)$/.test(roles.way(el));
}

/** @param {El} el */
export function shows(el) {
  if (!holdsValue(el)) return util.squash((dom.tag(el) === "input" ? el.value : dom.text(el)).substring(0, 500));
  return hidden.isPassword(el) || hidden.standIn(el) ? "" : util.squash((facts.trueValue(el) || casings.shown(el).join(", ")).substring(0, 500));
}

/** What a control is known by once it has been drawn anew. @param {El} el */
function nameOf(el) {
  const given = dom.attr(el, "name") || dom.attr(el, "aria-label") || dom.attr(el, "placeholder") || dom.attr(el, "id");
  return dom.tag(el) + " " + (given || (holdsValue(el) ? dom.attr(el, "class") : shows(el)));
}

/** The agent is about to use this control. @param {El} el */
export function begin(el) {
  const last = current();
  present = { uses: present.uses + 1, reports: present.reports };
  if (last === el && live) live.use = present.uses;
  if (last === el) return;
  if (last && live) live.now = shows(last);
  const now = shows(el);
  const was = before(el, now);
  const steps = roles.declared(el) === "slider" || (!holdsValue(el) && STEPS.test(dom.attr(el, "aria-label") || now));
  const isField = steps || holdsValue(el) || roles.isField(roles.declared(el));
  live = { el: dom.weak(el), name: nameOf(el), was: was === undefined ? now : was, now, use: present.uses, isField, steps };
  byElement.set(el, live);
  all = all.slice(1 - REMEMBERED).concat([live]);
}

/** What the control shows now is the agent's doing. @param {El} el */
export function note(el) {
  const edit = byElement.get(el);
  if (edit) edit.now = shows(el);
}

/** The control in use, while it is in the page. */
function current() {
  const el = live && live.el.deref();
  return el && dom.connected(el) ? el : null;
}

/** Whether this is the control in use, or has been drawn in its place. @param {El} el */
export function isCurrent(el) {
  return !!live && (current() ? current() === el : live.name === nameOf(el));
}

/** What a control showed before, if it shows `now` because of the agent. @param {El} el @param {string} now */
export function before(el, now) {
  const own = byElement.get(el);
  // A picker fills a blank field some clicks after the field was used.
  if (own) return own === live || own.now === now || !own.now ? own.was : undefined;
  for (let i = holdsValue(el) ? all.length - 1 : -1; i >= 0; i--) {
    const old = all[i].now === now && all[i].name === nameOf(el) && [all[i].el.deref()];
    if (old && !(old[0] && dom.connected(old[0]))) return all[i].was;
  }
  return undefined;
}

/** Keys that go to whatever has the focus are edits too. @param {Event} event */
function typed(event) {
  const field = editors.around(dom.target(event)) || dom.target(event);
  if (event.type === "input") note(field);
  else begin(field);
}

export function listen() {
  if (!dom.captures) return;
  dom.listen("beforeinput", typed);
  dom.listen("input", typed);
}
