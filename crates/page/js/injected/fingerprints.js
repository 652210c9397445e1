// What a person would know an element by, and whether it still is that element.

import * as dom from "#dom";
import * as util from "../util.js";
import * as edits from "./edits.js";
import * as facts from "./facts.js";
import * as flatLists from "./flat-lists.js";
import * as identity from "./identity.js";
import * as keys from "./keys.js";
import * as names from "./names.js";
import * as priority from "./priority.js";
import * as records from "./records.js";
import * as sections from "./sections.js";
import * as tables from "./tables.js";
/** @import { Moment } from "./edits.js" */
/** @import { Rec } from "./records.js" */

/** A fingerprint, with the elements that it was read from.
 * @typedef {{print: protocol.Fingerprint, record: Rec | null, box: El | null}} Reading */
/** How each piece was last seen to change, and whether it has done so twice with no action between.
 * @typedef {Record<string, {text: string, action: number, ticks: boolean}>} Sightings */
/** What may explain a change: its sightings, and when the element was last shown.
 * @typedef {{sightings: Sightings, shown: Moment}} History */

/** How many of a section's first words must stay, whatever the agent does in it. */
const LEADING_WORDS = { title: 3, details: 1, subtitle: 1, caption: 3 };
const isContainer = util.oneOf("table region frame canvas dialog alertdialog");

/** Counts the agent's actions. */
let action = 0;

export function beginAction() {
  action++;
}

/** Whether it is a link that leads somewhere by its address alone. @param {El} el */
function leadsAway(el) {
  return dom.tag(el) === "a" && !/^\s*(#[^/!]*$|javascript:|$)/i.test(dom.attr(el, "href") || "") && !dom.attr(el, "onclick");
}

/** Where it leads, and the attributes that a redraw keeps. An id with figures in it may be made anew each time.
 * @param {El} el */
export function marks(el) {
  const id = dom.attr(el, "id") || "";
  const goal = leadsAway(el) ? el.href : (dom.attr(el, "href") || "") + (dom.attr(el, "onclick") || "");
  return [goal, facts.boxValue(el), dom.attr(el, "name"), facts.testId(el), /[\d:]/.test(id) ? "" : id].join("\n");
}

/** @param {El} el @param {string} kind @param {string} name
 * @param {El} [record] The record that it was seen in, which stays one when its neighbours have gone.
 * @returns {Reading} */
export function read(el, kind, name, record) {
  /** @type {protocol.Fingerprint} */
  const print = {
    tag: dom.tag(el), kind, name: names.lasting(el, kind, name), marks: marks(el), in_menu: leadsAway(el) && priority.isInMenu(el), headings: [], keys: "",
    lasting_key: "", pieces: [], words: [], weight: "title"
  };
  if (isContainer(kind) || print.in_menu) return { print, record: null, box: null };
  const found = record && dom.contains(record, el) ? records.read(record, el) : records.of(el);
  if (!leadsAway(el)) print.headings = sections.headings(el);
  if (found) {
    print.lasting_key = keys.lasting(found.el);
    // A key that only counts the rows says nothing, unless they are those of a grid that recycles them.
    if (print.lasting_key || dom.attr(found.el, "aria-rowindex")) print.keys = keys.of(found.el);
    print.pieces = found.pieces;
    // A row is named by its text, which its pieces judge more wisely.
    if (found.el === el && tables.isRow(el)) print.name = "";
  }
  if (found || leadsAway(el)) return { print, record: found, box: null };
  const section = sections.of(el);
  print.words = section.words;
  print.weight = section.weight;
  print.pieces = section.values;
  for (let line = flatLists.lineOf(el), i = line.length - 1; i >= 0; i--) print.pieces.unshift({ sort: "text", text: line[i] });
  return { print, record: null, box: section.box };
}

/** Equal for two fingerprints that no evidence is needed to take for one. @param {protocol.Fingerprint} print */
export function key(print) {
  const parts = [print.kind, print.name, print.marks, print.keys, print.lasting_key].concat(print.headings);
  for (let i = 0; !print.lasting_key && i < print.pieces.length; i++) {
    const piece = print.pieces[i];
    parts.push(piece.was === undefined ? piece.text : piece.was);
  }
  return parts.concat(print.words).join("\t");
}

/** @param {protocol.Fingerprint} seen @param {protocol.Fingerprint} now */
export function isSameControl(seen, now) {
  return seen.kind === now.kind && seen.name === now.name && seen.marks === now.marks;
}

/** As `identity.unexplained`, for a section's words and values.
 * @param {protocol.Fingerprint} seen @param {Reading} now @param {El} el @param {Moment} shown */
function unexplainedInSection(seen, now, el, shown) {
  const usedHere = !!now.box && edits.keptTo(now.box, shown);
  // A choice in a form often fills its other fields.
  const follows = usedHere && edits.isOnField();
  const works = usedHere && edits.isCurrent(el);
  const open = [];
  for (let i = 0; i < seen.pieces.length; i++) {
    const before = seen.pieces[i];
    const piece = now.print.pieces[i];
    if (piece && (identity.agree(before, piece) || before.was === piece.text)) continue;
    const alike = before.sort === "text" && !!piece && identity.withoutFigures(before.text) === identity.withoutFigures(piece.text);
    if (before.sort === "text" ? follows && alike : follows || works) continue;
    if (!alike) return null;
    open.push({ at: -1 - i, text: piece.text });
  }
  for (let i = 0; i < seen.words.length && (!(follows || works) || i < LEADING_WORDS[seen.weight]); i++) {
    const text = now.print.words[i] || "";
    if (util.indexOf(now.print.words, seen.words[i]) >= 0) continue;
    const alike = identity.withoutFigures(text) === identity.withoutFigures(seen.words[i]);
    const isReadout = identity.isFigure(text) && identity.isFigure(seen.words[i]);
    if (seen.weight === "subtitle" && alike) continue;
    // A counter, or a status, beside the button that works it.
    if (seen.weight === "title" ? follows && alike : works || (isReadout && (seen.weight === "details" ? follows : usedHere))) continue;
    if (!alike) return null;
    open.push({ at: i, text });
  }
  return open;
}

/** Whether a piece has now been seen to change twice, with no action between.
 * @param {Sightings} sightings @param {{at: number, text: string}} piece */
function ticks(sightings, piece) {
  const last = sightings[piece.at];
  const seen = !!last && (last.ticks || (last.action === action && last.text !== piece.text));
  sightings[piece.at] = { text: piece.text, action, ticks: seen };
  return seen;
}

/**
 * Whether an element is in the record, or the section, that it was seen in. It is "unsure" while figures differ that may
 * yet be seen to tick by themselves.
 * @param {protocol.Fingerprint} seen @param {Reading} now @param {El} el @param {History} history
 * @returns {"same" | "unsure" | "other"}
 */
export function judgePlace(seen, now, el, history) {
  const print = now.print;
  if (seen.keys !== print.keys || seen.headings.join("\n") !== print.headings.join("\n")) return "other";
  if (seen.lasting_key && print.lasting_key) return seen.lasting_key === print.lasting_key ? "same" : "other";
  const record = now.record;
  const open = record ? identity.unexplained(seen.pieces, print.pieces, record.listed) : unexplainedInSection(seen, now, el, history.shown);
  if (!open || (open.length && record && !records.isToldByWords(record))) return "other";
  // A slider or a stepper works the figures in its record.
  if (record && edits.isOnStepper() && edits.keptTo(record.el, history.shown)) return "same";
  let proven = true;
  for (let i = 0; i < open.length; i++) proven = ticks(history.sightings, open[i]) && proven;
  return proven ? "same" : "unsure";
}
