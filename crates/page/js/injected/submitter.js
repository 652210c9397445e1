// Finds the button that submits some fields, where that is beyond doubt.

import * as dom from "#dom";
import * as util from "../util.js";
import * as aim from "./aim.js";
import * as changes from "./changes.js";
import * as facts from "./facts.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as nodes from "./nodes.js";
import * as roles from "./roles.js";
import * as sections from "./sections.js";
import * as tables from "./tables.js";

const LISTED = 8;
/** Buttons that stand beside the one that submits. Words may rule a button out, and never choose among the rest. */
const ASIDE = /^(cancel|close|back|previous|reset(?! (\w+ )?password)|clear|discard|delete|remove|preview|help|abbrechen|zur\u00fcck|l\u00f6schen|annuler|retour|supprimer|cancelar|volver|eliminar)\b/i;
/** What a button must say that is not a form's own. */
const SENDS = /^(submit|send|save|search|find|go|ok|apply|add|create|update|post|file|continue|next|confirm|sign in|log ?in|register|(ab)?senden|speichern|suchen|envoyer|enregistrer|valider|enviar|guardar|buscar)\b/i;
const SAVES = /^(submit|send|save|(ab)?senden|speichern|envoyer|enregistrer|enviar|guardar)\b/i;

/** @param {El} el */
function nameOf(el) {
  return names.of(el, "button");
}

/** A field that the page draws has no `form` of its own. @param {El} field @returns {El | null} */
function formOf(field) {
  let box = /^(input|select|textarea|button)$/.test(dom.tag(field)) ? field.form : field;
  while (box && dom.tag(box) !== "form") box = dom.parent(box);
  return box || null;
}

/** @param {El} el @param {El | null} form */
function submits(el, form) {
  return !!form && el.form === form && /^(submit|image)$/.test(el.type);
}

/** Those in the smallest box around the fields that has any. A button may name its form from outside it.
 * @param {El[]} buttons @param {El[]} fields */
function nearest(buttons, fields) {
  for (let box = dom.parent(fields[0]); box; box = dom.parent(box)) {
    const inside = [];
    let whole = true;
    for (let i = 0; i < fields.length; i++) whole = whole && dom.contains(box, fields[i]);
    for (let i = 0; whole && i < buttons.length; i++) if (dom.contains(box, buttons[i])) inside.push(buttons[i]);
    if (inside.length) return inside;
  }
  return [];
}

/** The first, if the others only repeat it or add to it, as "Save and continue" does to "Save". @param {El[]} buttons */
function plainest(buttons) {
  const first = nameOf(buttons[0]).toLowerCase();
  for (let i = 1; i < buttons.length; i++) {
    const name = nameOf(buttons[i]).toLowerCase();
    const repeats = name === first && buttons[i].name === buttons[0].name && buttons[i].value === buttons[0].value;
    if (!repeats && !(name.indexOf(first) === 0 && /^ ?(and|und|et|y|&|\+|,) /.test(name.substring(first.length)))) return null;
  }
  return buttons[0];
}

/** Whether a button that works by script may as well be the one that sends the fields as the form's own.
 * @param {El} own @param {El[]} shown @param {El} last */
function hasRival(own, shown, last) {
  const ownSends = SENDS.test(nameOf(own));
  const bar = dom.parent(own) || own;
  for (let i = 0; i < shown.length; i++) {
    const name = nameOf(shown[i]);
    if (shown[i].form !== own.form || submits(shown[i], own.form) || !tables.follows(shown[i], last) || ASIDE.test(name)) continue;
    if (SAVES.test(name) ? !ownSends || !/ /.test(name) : !ownSends && dom.parent(shown[i]) === bar && util.speaks(dom.text(shown[i]))) return true;
  }
  return false;
}

/** Whether it stands with nothing but a Cancel button, as a dialog's answer does. @param {El} button */
function isAnswer(button) {
  const pair = dom.byTag(dom.parent(button) || button, dom.tag(button));
  return pair.length === 2 && /^(cancel|abbrechen|annuler|cancelar)$/i.test(nameOf(pair[pair[0] === button ? 1 : 0]));
}

/** Whether other words than the fields' lead up to it, so that it may be about those. @param {El} button @param {El} last */
function hasOwnTopic(button, last) {
  let branch = button;
  while (dom.parent(branch) && !dom.contains(/** @type {El} */ (dom.parent(branch)), last)) branch = /** @type {El} */ (dom.parent(branch));
  let words = dom.text(branch);
  for (let all = dom.byTag(branch, "*"), i = 0; i < 60 && all[i]; i++) {
    if (roles.declared(all[i]) || dom.tag(all[i]) === "label") words = words.replace(dom.text(all[i]), "");
  }
  return (branch !== button && util.speaks(words)) || (!!sections.headings(button)[0] && util.indexOf(sections.headings(last), sections.headings(button)[0]) < 0);
}

/** @param {Asked<"submitter">} request @returns {Reply<"submitter">} */
export function submitter(request) {
  const last = nodes.any(request.node);
  const form = formOf(last);
  const fields = [last];
  let apart = false;
  for (let i = 0; i < request.others.length; i++) {
    const field = nodes.any(request.others[i]);
    if (formOf(field) === form) fields.push(field);
    else apart = apart || !!formOf(field);
  }
  const shown = [];
  const likely = [];
  let unseen = false;
  for (let all = dom.query("button,input,a,[role=button]"), i = 0; i < all.length && i < 3000; i++) {
    const el = all[i];
    const isScripted = dom.tag(el) === "a" && /^javascript:|^#?$/i.test(dom.attr(el, "href") || "") && SENDS.test(util.squash(dom.text(el)));
    if ((roles.declared(el) !== "button" && !isScripted) || (el.form && el.form !== form)) continue;
    if (!kinds.visible(el)) unseen = unseen || (submits(el, form) && !!(el.name || dom.attr(el, "formaction")));
    else if (shown.push(el) && !ASIDE.test(nameOf(el)) && (submits(el, form) || SENDS.test(nameOf(el)) || isAnswer(el) || /submit/i.test(facts.testId(el) || ""))) likely.push(el);
  }
  let near = nearest(likely, fields);
  const own = [];
  const after = [];
  for (let i = 0; i < near.length; i++) if (submits(near[i], form)) own.push(near[i]);
  const contested = own.length > 0 && hasRival(own[0], shown, last);
  near = own.length && !contested ? own : near;
  for (let i = 0; i < near.length; i++) if (tables.follows(near[i], last)) after.push(near[i]);
  const isLine = dom.tag(last) === "input" && roles.way(last) === "keys";
  let hasOwn = false;
  for (let i = 0; i < shown.length; i++) hasOwn = hasOwn || submits(shown[i], form);

  let button = near.length && !apart && !contested ? plainest(near) : null;
  // One that comes before the fields, or is not the form's own, must have no rival that is nearer to them.
  const rivals = nearest(shown, fields);
  const isNearest = !!button && util.indexOf(rivals, button) >= 0;
  if (button && !after.length && !(own.length && isNearest && (rivals.length === near.length || SENDS.test(nameOf(button))))) button = null;
  if (button && !own.length && (!isNearest || (hasOwn && !(form && dom.contains(form, button))) || !isBeside(button, fields))) button = null;
  if (button && !own.length && !(form && dom.contains(form, button)) && hasOwnTopic(button, last)) button = null;
  const listed = [];
  const following = [];
  for (let i = 0; rivals.length > LISTED && i < rivals.length; i++) if (tables.follows(rivals[i], last)) following.push(rivals[i]);
  for (let all = near.length > 1 ? near : following.concat(rivals, near), i = 0; i < all.length && listed.length < LISTED; i++) {
    if (util.indexOf(all, all[i]) === i) listed.push(nodes.describe(all[i]));
  }
  return {
    button: button && nodes.describe(button), point: button && aim.ready(button), sent_itself: changes.isJustSubmitted(),
    by_enter: !button && !apart && isLine && !hasOwn && !unseen, buttons: listed,
    activity: changes.activity()
  };
}

/** Whether the smallest box around the button and the fields is in their form, or else is no large part of the page.
 * @param {El} button @param {El[]} fields */
function isBeside(button, fields) {
  let box = button;
  while (dom.parent(box) && !dom.contains(box, fields[0])) box = /** @type {El} */ (dom.parent(box));
  if (fields[0].form ? dom.contains(fields[0].form, box) : box !== document.body && !dom.byTag(box, "table")[0]) return true;
  return !dom.byTag(box, "*")[40];
}
