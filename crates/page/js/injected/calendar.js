// Finds the calendar that a date field has opened: its month, its days, and how to turn it.

import * as dom from "#dom";
import * as util from "../util.js";
import * as facts from "./facts.js";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as nodes from "./nodes.js";
import * as states from "./states.js";

const FORMAT = /^(d{1,2}|m{1,2}|y{2,4}|tt|jjjj)[-\x2f. ]+(d{1,2}|m{1,2}|tt)[-\x2f. ]+(d{1,2}|y{2,4}|jjjj)$/i;
const BACK = /prev|earlier|zur\u00fcck|pr\u00e9c|anterior|^[<\u2039\u2190]$/i;
const APPLIES = /^(apply|ok|done|confirm|\u00fcbernehmen|anwenden|appliquer|valider|aplicar|aceptar)$/i;
const ON = /next|later|weiter|n\u00e4chst|suiv|siguiente|^[>\u203a\u2192]$/i;

/** What a text field says of dates: the format that it states, and whether it looks as if it had a picker. @param {El} el */
export function hints(el) {
  const stated = [dom.attr(el, "placeholder"), dom.attr(el, "data-date-format"), dom.attr(el, "data-format")];
  let i = 0;
  while (i < stated.length && !FORMAT.test(util.squash(stated[i]))) i++;
  const names = dom.attr(el, "class") + " " + dom.attr(el, "id") + " " + dom.attr(dom.parent(el) || el, "class");
  return { format: util.squash(stated[i]), picker: /pick[ae]?r|calendar/i.test(names) || /dialog|grid/.test(dom.attr(el, "aria-haspopup") || "") };
}

/** The visible runs of numbers from 1 to 28 or more, each a month's days. */
function months() {
  const runs = [];
  /** @type {El[]} */
  let run = [];
  for (let all = dom.query("td,a,button,span,div,abbr,li"), i = 0; i < all.length; i++) {
    const only = all[i].firstChild;
    const text = only && only.nodeType === 3 && !only.nextSibling ? util.squash(only.nodeValue) : "";
    if (!/^\d\d?$/.test(text) || !dom.shown(all[i])) continue;
    // The weeks' numbers may stand between the days.
    if (/week/i.test(dom.attr(all[i], "class") || "") && !/weekend|weekday/i.test(dom.attr(all[i], "class") || "")) continue;
    if (Number(text) === 1) run = [];
    if (Number(text) === run.length + 1) run.push(all[i]);
    if (run.length === 28 && Number(text) === 28 && kinds.visible(all[i])) runs.push(run);
  }
  return runs;
}

/** A box's words outside its days, with what its selects and inputs hold. @param {El} el @param {El} days @returns {string} */
function caption(el, days) {
  if (el === days || !dom.shown(el) || dom.tag(el) === "svg") return "";
  if (/^(select|input)$/.test(dom.tag(el))) return " " + facts.value(el) + " ";
  const all = dom.children(el);
  let text = " ";
  for (let i = 0; i < all.length; i++) text += dom.isElement(all[i]) ? caption(all[i], days) : all[i].nodeType === 3 ? all[i].nodeValue : "";
  return text + " ";
}

/** The outermost element in a box whose name fits, and that does not turn a whole year. @param {El} box @param {RegExp} fits @param {El} days */
function turner(box, fits, days) {
  for (let all = dom.byTag(box, "*"), i = 0; i < all.length; i++) {
    const el = all[i];
    if (dom.contains(days, el) || dom.contains(el, days) || !dom.shown(el) || !el.offsetWidth || dom.byTag(el, "button")[1]) continue;
    const text = util.squash(dom.text(el));
    const said = [dom.attr(el, "aria-label"), dom.attr(el, "title"), dom.attr(el, "class"), text.length < 20 ? text : ""].join(" ");
    if ((fits.test(said) || fits.test(text)) && text.length < 20 && !/\d{4}|^\d+$/.test(text) && !(BACK.test(text) && ON.test(text)) &&
      !/year|jahr|super|decade/i.test(said)) return isOff(el) ? null : nodes.describe(el);
  }
  return null;
}

/** @param {El} el */
function isOff(el) {
  const cell = dom.parent(el);
  const classes = dom.attr(el, "class") + " " + (cell && dom.tag(cell) === "td" ? dom.attr(cell, "class") : "");
  return states.disabled(el) || /disabled|unselectable/i.test(classes);
}

/** The calendar that is nearest to the field.
 * @param {Asked<"calendar">} request @returns {Reply<"calendar">} */
export function look(request) {
  const field = dom.box(nodes.any(request.node));
  let nearest = null;
  for (let runs = months(), least = 700, i = 0; i < runs.length; i++) {
    const first = dom.box(runs[i][7]);
    const distance = Math.abs(first.top - field.top) + Math.abs(first.left - field.left);
    if (distance < least || (!nearest && runs.length === 1)) nearest = runs[i];
    least = Math.min(least, distance);
  }
  if (!nearest) return null;
  let days = nearest[0];
  while (!dom.contains(days, nearest[27])) days = /** @type {El} */ (dom.parent(days));
  // Of two months side by side, each has one of the arrows.
  const popup = layers.floats(days, 14);
  let title = "";
  let back = null;
  let on = null;
  let year = null;
  for (let box = dom.parent(days), up = 0; box && up < 14 && dom.tag(box) !== "body" && !(title && (back || on) && (!popup || (back && on) || !dom.contains(popup, box))); box = dom.parent(box), up++) {
    title = title || (/\d{4}/.test(caption(box, days)) ? util.cut(util.squash(caption(box, days)), 300) : "");
    back = back || turner(box, BACK, days);
    on = on || turner(box, ON, days);
    for (let all = dom.byTag(box, "select"), j = 0; j < all.length; j++) {
      if (/^\d{4}$/.test(facts.value(all[j]))) year = nodes.describe(all[j]);
    }
  }
  let apply = null;
  for (let all = popup ? dom.byTag(popup, "button") : [], i = 0; i < all.length; i++) {
    if (APPLIES.test(util.squash(dom.text(all[i]))) && dom.shown(all[i]) && !states.disabled(all[i])) apply = nodes.describe(all[i]);
  }
  const day = nearest[request.day - 1];
  return { title, back, on, year, apply, day: day && !isOff(day) ? nodes.describe(day) : null };
}
