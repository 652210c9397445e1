// Reads what the dialog, form or section around an element is known by: its heading, its first words and its first value.

import * as dom from "#dom";
import * as util from "../util.js";
import * as casings from "./casings.js";
import * as edits from "./edits.js";
import * as kinds from "./kinds.js";
import * as messages from "./messages.js";
import * as records from "./records.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

/** A container's first texts. `places` has, for each, the place of the child that it is in.
 * @typedef {{words: string[], places: number[], small: boolean}} Opening */

const MOST_WORDS = 8;
const MOST_VISITS = 80;
/** With more labels than this, a form is more than one question. */
const MOST_ANSWERS = 12;
const MOST_SIBLINGS = 30;
/** With more text than this, a container is a part of the page's layout, whose first words may be anything. */
const SMALL = 600;
const PANE = /(^|[\s_-])(pane|panel|details?|card|preview|drawer)(\s|$)/i;
const isSectionTag = util.oneOf("form section article aside main fieldset header footer nav");
const isSectionRole = util.oneOf("form region tabpanel main navigation");

/** These last for one request. @type {Store<string[]>} */
let chains = dom.store();
/** @type {Store<Opening>} */
let openings = dom.store();

export function forget() {
  chains = dom.store();
  openings = dom.store();
}

/** @param {El} el */
export function isDialog(el) {
  if (dom.tag(el) === "dialog" || /dialog$/.test(roles.role(el)) || dom.attr(el, "aria-modal") === "true") return true;
  return dom.tag(el) === "div" && /(^|\s)(\w+-)?(modal|dialog)(\s|$)/i.test(called(el));
}

/** @param {El} el */
function called(el) {
  return dom.attr(el, "class") + " " + dom.attr(el, "id");
}

/** @param {El} el */
function isSection(el) {
  return isSectionTag(dom.tag(el)) || isSectionRole(roles.role(el)) || isDialog(el) || PANE.test(called(el));
}

/** @param {El} el */
function isHeading(el) {
  return (/^(h[1-6]|legend|caption)$/.test(dom.tag(el)) || roles.role(el) === "heading") && !dom.editable(el);
}

/** Visits what is drawn near the start of a container, in page order, until `visit` returns null. It enters an element if
 * that returns true. @param {El} box @param {(node: El) => boolean | null} visit */
function scan(box, visit) {
  let budget = MOST_VISITS;
  /** @param {El} el @returns {boolean} */
  function enter(el) {
    for (let all = dom.children(el), i = 0; i < all.length; i++) {
      const node = all[i];
      if (dom.isElement(node) && --budget < 0) return false;
      if (dom.isElement(node) ? roles.isUnread(dom.tag(node)) || dom.style(node).display === "none" : node.nodeType !== 3) continue;
      const goes = visit(node);
      if (goes === null || (goes && !enter(node))) return false;
    }
    return true;
  }
  enter(box);
}

/** A count in brackets is of what the section holds, and not of which it is. @param {El} heading */
function wording(heading) {
  return util.cut(util.squash(dom.text(heading)).replace(/ \((\d{1,3}|\d+ [a-z]+)\)$/, ""), 200);
}

/** The first heading in a container, outside the sections and records in it. @param {El} box */
function firstHeading(box) {
  let found = "";
  scan(box, (node) => {
    if (!dom.isElement(node)) return false;
    if (isHeading(node)) found = wording(node);
    if (isHeading(node)) return found ? null : false;
    return dom.tag(node) === "header" || !(isSection(node) || records.isItem(node) || messages.isMessage(node));
  });
  return found;
}

/** The heading that stands before a node among its siblings, alone or in a bar. @param {El} node */
function headingBefore(node) {
  let near = /** @type {El | null} */ (node.previousSibling);
  for (let count = 0; near && count < MOST_SIBLINGS; near = /** @type {El | null} */ (near.previousSibling)) {
    if (!dom.isElement(near) || roles.isUnread(dom.tag(near))) continue;
    count++;
    const isBar = dom.tag(near) === "header" || /head|title/i.test(called(near));
    const wraps = !isSection(near) && !dom.byTag(near, "*")[12] && !dom.byTag(near, "button")[0] && !messages.isMessage(near);
    if (!(isHeading(near) || isBar || wraps) || dom.tag(near) === "details" || dom.style(near).display === "none") continue;
    const found = isHeading(near) ? wording(near) : firstHeading(near);
    if (found) return found;
  }
  return "";
}

/** The headings over an element, the nearest first, as far out as its dialog. @param {El} el @returns {string[]} */
export function headings(el) {
  const path = [];
  /** @type {El | null} */
  let node = el;
  for (; node && !chains.get(node) && node !== document.body; node = isDialog(node) ? null : dom.parent(node)) path.push(node);
  let chain = (node && chains.get(node)) || [];
  for (node = path.pop() || null; node; node = path.pop() || null) {
    // A section that has a heading of its own is not under that of the one before it.
    const own = isSection(node) && firstHeading(node);
    const found = own || (!records.isItem(node) && !tables.isCell(node) && !isDialog(node) && headingBefore(node));
    if (found && found !== chain[0]) chain = [found].concat(chain);
    chains.set(node, chain);
  }
  return chain;
}

/** A region that is read aloud as it changes may have more than a message in it. @param {El} el */
function holdsRecord(el) {
  return !!dom.attr(el, "aria-live") && !roles.role(el) && !!(dom.byTag(el, "p")[0] || dom.byTag(el, "dl")[0]);
}

/** @param {El} box @returns {Opening} */
function opening(box) {
  const known = openings.get(box);
  if (known) return known;
  /** @type {Opening} */
  const found = { words: [], places: [], small: !dom.byTag(box, "*")[150] && dom.text(box).replace(/\s+/g, " ").length < SMALL };
  openings.set(box, found);
  if (!found.small && !isDialog(box)) return found;
  scan(box, (node) => {
    if (dom.isElement(node)) {
      const labels = dom.tag(node) === "label" || isHeading(node);
      const remarks = (records.isRemark(node) || messages.isMessage(node)) && roles.role(box) !== "alertdialog";
      return !(labels || roles.declared(node) || casings.fieldIn(node) || (remarks && !holdsRecord(node)) || kinds.group(node) === "table");
    }
    const text = util.cut(util.squash(node.nodeValue), 200);
    if (util.speaks(text) && !/^\d+ (\w+ )?selected$/i.test(text) && found.words.push(text)) found.places.push(placeIn(box, node));
    return found.words.length < MOST_WORDS ? false : null;
  });
  return found;
}

/** @param {El} box @param {El} inner */
function placeIn(box, inner) {
  while (dom.parent(inner) && dom.parent(inner) !== box) inner = /** @type {El} */ (dom.parent(inner));
  return util.indexOf(dom.children(box), inner);
}

/** How many of a container's first texts come before the element. @param {Opening} found @param {El} box @param {El} el */
function countBefore(found, box, el) {
  let count = 0;
  for (const place = found.places.length && placeIn(box, el); found.places[count] < place;) count++;
  return count;
}

/** Whether it is drawn, and not in a part of its form that a person can open and shut. @param {El} el @param {El} box */
function isStanding(el, box) {
  for (let node = dom.parent(el); node && node !== box; node = dom.parent(node)) {
    if (dom.tag(node) === "details" || roles.role(node) === "tabpanel") return false;
  }
  return dom.style(el).display !== "none";
}

/** A form's first legend or label, which in a form of several steps is its question. @param {El} box */
function question(box) {
  let found = "";
  for (let all = dom.byTag(box, "*"), i = 0; i < MOST_VISITS && all[i] && !found; i++) {
    if (!/^(legend|label)$/.test(dom.tag(all[i])) || !dom.shown(all[i]) || !isStanding(all[i], box)) continue;
    scan(all[i], (node) => {
      if (node.nodeType === 3 && util.speaks(node.nodeValue || "")) found = util.cut(util.squash(node.nodeValue), 200);
      return found ? null : dom.isElement(node) && !roles.declared(node);
    });
  }
  return found;
}

/** The first text field of a form and its hidden `id`, and for a button, its question.
 * @param {El} box @param {El} el @returns {protocol.Piece[]} */
function values(box, el) {
  const asks = roles.declared(el) === "button" && dom.byTag(box, "label").length <= MOST_ANSWERS ? question(box) : "";
  /** @type {protocol.Piece[]} */
  const found = asks ? [{ sort: "text", text: asks }] : [];
  for (let all = dom.byTag(box, "input"), i = 0; i < 40 && all[i]; i++) {
    if (all[i].type === "hidden" && all[i].name === "id") found.push({ sort: "mark", text: all[i].value });
    if (!/^(text|email)$/.test(all[i].type) || !isStanding(all[i], box)) continue;
    const text = edits.shows(all[i]);
    return found.concat([{ sort: "field", text, was: edits.before(all[i], text) }]);
  }
  return found;
}

/** Whether a box may show one record after another under the same heading. @param {El} box */
function showsDetails(box) {
  return PANE.test(called(box)) || /^(aside|article)$/.test(dom.tag(box)) || !!dom.byTag(box, "dl")[0];
}

/** The words and values that an element outside any record is known by, and the container of the words.
 * @param {El} el @returns {{words: string[], weight: protocol.Weight, values: protocol.Piece[], box: El | null}} */
export function of(el) {
  let dialog = null;
  let section = null;
  let form = null;
  let plain = null;
  for (let box = dom.parent(el), up = 0; box && box !== document.body && !dialog && up < 40; box = dom.parent(box), up++) {
    // A toast asks its own question, as a dialog does.
    if (isDialog(box) || (up < 3 && /^(alert|status)$/.test(roles.role(box)))) dialog = box;
    if (!form && (dom.tag(box) === "form" || PANE.test(called(box)))) form = box;
    if (dom.tag(box) === "header" && dom.parent(box) === document.body) return { words: [], weight: "title", values: [], box };
    if (!section && isSection(box)) section = box;
    const words = !section && !plain && up < 4 && !edits.holdsValue(el) && opening(box);
    if (words && countBefore(words, box, el)) plain = box;
  }
  const box = dialog || (section && opening(section).small ? section : plain);
  const found = box && opening(box);
  const headed = !dialog && !!box && !!firstHeading(box);
  const weight = box === plain && !headed && !dialog ? "caption" : !headed ? "title" : box && showsDetails(box) ? "details" : "subtitle";
  const leading = found && box ? countBefore(found, box, el) : 0;
  const counts = { title: MOST_WORDS, details: MOST_WORDS, subtitle: Math.min(leading, 1), caption: Math.min(leading, 3) };
  const words = found ? found.words.slice(0, counts[weight]) : [];
  const holder = dialog || form || (box === section && section);
  return { words, weight, values: holder ? values(holder, el) : [], box: holder || box };
}
