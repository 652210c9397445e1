// The accessible name, as the accname and HTML-AAM specifications have it. It leaves out two things that say nothing: an
// icon's words where the text has them too, and a style sheet's symbols.

import * as dom from "#dom";
import * as util from "../util.js";
import * as hidden from "./hidden.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

/** `pictured` says that it stands for a picture. @typedef {{text: string, pictured: boolean}} Piece */
/**
 * @typedef {object} Naming
 * @property {El} root What is being named.
 * @property {El[]} used Each element gives its words once.
 * @property {boolean} referred It has come through `aria-labelledby`, which is followed only once.
 * @property {boolean} hiddenToo What was referred to is hidden itself, so all that is in it counts.
 * @property {boolean} values
 * @property {number} budget
 */

const MOST_NODES = 400;
/** The child that names each of these. @type {Record<string, string>} */
const CAPTIONS = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" };
/** A name goes on past these, without what is in them. */
const isContainer = util.oneOf("menu menubar listbox tree grid treegrid toolbar tablist radiogroup dialog alertdialog navigation");

/** Whether the last name had a field's value in it. */
let embedded = false;

export function hadValue() {
  return embedded;
}

/** @param {Piece[]} pieces */
function joined(pieces) {
  let worded = "";
  let all = "";
  for (let i = 0; i < pieces.length; i++) if (!pieces[i].pictured) worded += pieces[i].text;
  for (let i = 0; i < pieces.length; i++) {
    if (pieces[i].pictured && util.hasWords(worded, pieces[i].text.replace(/[ -](icon|logo)$/i, ""))) continue;
    all += pieces[i].pictured ? " " + pieces[i].text + " " : pieces[i].text;
    if (pieces[i].pictured) worded += " " + pieces[i].text;
  }
  return util.squash(all);
}

/** The elements that an attribute lists by their ids. @param {El} el @param {string} attribute */
export function referred(el, attribute) {
  const found = [];
  for (let ids = util.squash(dom.attr(el, attribute)).split(" "), i = 0; i < ids.length; i++) {
    const source = ids[i] && dom.byId(el, ids[i]);
    if (source) found.push(source);
  }
  return found;
}

/** @param {El} el @param {Naming} naming */
function byReference(el, naming) {
  const parts = [];
  for (let sources = naming.referred ? [] : referred(el, "aria-labelledby"), i = 0; i < sources.length; i++) {
    const source = sources[i];
    const hiddenToo = !dom.shown(source) || dom.attr(source, "aria-hidden") === "true";
    const inner = { root: naming.root, used: naming.used, referred: true, hiddenToo, values: naming.values, budget: MOST_NODES };
    // A field's own value is no part of its name.
    const own = source === naming.root && roles.isField(roles.declared(source)) && !isToggle(source);
    const part = own ? util.squash(dom.attr(source, "aria-label")) || byLabels(source, inner) : joined(gather(source, inner, [], true));
    naming.used.push(source);
    if (util.indexOf(parts, part) < 0) parts.push(part);
  }
  return util.squash(parts.join(" "));
}

/** @param {El} el */
function isToggle(el) {
  return /^(checkbox|radio|switch)$/.test(roles.declared(el));
}

/** @param {El} el @param {Naming} naming */
function byLabels(el, naming) {
  const parts = [];
  for (let labels = dom.labels(el), i = 0; i < labels.length; i++) {
    if (util.indexOf(naming.used, labels[i]) >= 0) continue;
    naming.used.push(labels[i]);
    const part = joined(gather(labels[i], naming, [], true));
    if (util.indexOf(parts, part) < 0) parts.push(part);
  }
  return util.squash(parts.join(" "));
}

/** @param {El} el @param {Naming} naming */
function byMarkup(el, naming) {
  const tag = dom.tag(el);
  const labels = /^(input|select|textarea|button|meter|output|progress)$/.test(tag) && byLabels(el, naming);
  if (labels) return labels;
  if (tag === "input" && el.type === "image") return dom.attr(el, "alt") || dom.attr(el, "value");
  if (tag === "input" && /^(submit|reset|button)$/.test(el.type)) return el.value || { submit: "Submit", reset: "Reset" }["" + el.type];
  if (tag === "img" || tag === "area") return /^(none|presentation)$/.test(roles.role(el)) ? "" : dom.attr(el, "alt");
  if (tag === "option" || tag === "optgroup") return dom.attr(el, "label");
  for (let all = typeof CAPTIONS[tag] === "string" ? dom.children(el) : [], i = 0; i < all.length && i < 20; i++) {
    if (dom.isElement(all[i]) && dom.tag(all[i]) === CAPTIONS[tag]) return tag === "svg" ? dom.text(all[i]) : joined(gather(all[i], naming, [], true));
  }
  return "";
}

/** What a field inside a label adds to it, or null if it is none. @param {El} el */
function embeddedValue(el) {
  const kind = roles.declared(el) || roles.role(el);
  if (!(roles.isField(kind) || kind === "listbox") || isToggle(el) || kind === "file") return null;
  if (kind === "password" || hidden.standIn(el)) return "";
  const stated = dom.attr(el, "aria-valuetext") || dom.attr(el, "aria-valuenow");
  if (stated || /^(input|textarea)$/.test(dom.tag(el))) return stated || "" + el.value;
  if (kind !== "select" && kind !== "listbox") return dom.text(el);
  let chosen = "";
  for (let all = dom.byTag(el, "*"), i = 0; all[i]; i++) {
    if (all[i].selected || dom.attr(all[i], "aria-selected") === "true") chosen += " " + dom.text(all[i]);
  }
  return chosen;
}

/** @param {El} el @param {Naming} naming @param {Piece[]} pieces @param {boolean} shows Its own text is visible. */
function addContent(el, naming, pieces, shows) {
  const before = shows && dom.generated(el, "::before");
  if (before && util.speaks(before)) pieces.push({ text: before, pictured: false });
  for (let all = dom.children(el).concat(referred(el, "aria-owns")), i = 0; i < all.length && naming.budget-- > 0; i++) {
    if (dom.isElement(all[i])) gather(all[i], naming, pieces, false);
    else if (all[i].nodeType === 3 && shows) pieces.push({ text: (all[i].nodeValue || "").substring(0, 2000), pictured: false });
  }
  const after = shows && dom.generated(el, "::after");
  if (after && util.speaks(after)) pieces.push({ text: after, pictured: false });
}

/** Adds what an element gives to another's name. @param {El} el @param {Naming} naming @param {Piece[]} pieces
 * @param {boolean} direct It is a label itself, or was referred to. @returns {Piece[]} */
function gather(el, naming, pieces, direct) {
  const tag = dom.tag(el);
  if (roles.isUnread(tag) || (!direct && (el === naming.root || util.indexOf(naming.used, el) >= 0))) return pieces;
  const style = dom.style(el);
  if (!naming.hiddenToo && !direct && (style.display === "none" || dom.attr(el, "aria-hidden") === "true")) return pieces;
  const shows = naming.hiddenToo || style.visibility === "visible";
  const value = shows && el !== naming.root ? embeddedValue(el) : null;
  const given = shows && value === null && util.squash(byReference(el, naming) || util.squash(dom.attr(el, "aria-label")) || byMarkup(el, naming));
  const apart = value !== null || tag === "br" || !/^(inline|contents|ruby)$/.test(style.display) || tables.isCell(el);
  if (apart) pieces.push({ text: " ", pictured: false });
  const start = pieces.length;
  if (value !== null) {
    embedded = true;
    if (naming.values) pieces.push({ text: value.substring(0, 200), pictured: false });
  } else if (given) {
    pieces.push({ text: given, pictured: true });
  } else if (!direct && /material-(icons|symbols)/.test(dom.attr(el, "class") || "")) {
    pieces.push({ text: dom.text(el), pictured: true });
  } else if (direct || !(isContainer(roles.role(el)) || (roles.role(el) === "group" && roles.role(naming.root) === "treeitem"))) {
    addContent(el, naming, pieces, shows);
    const titled = shows && (direct || tag === "img" || roles.declared(el) || roles.role(el) === "img") && dom.attr(el, "alt") !== "" && dom.attr(el, "title");
    if (titled && !joined(pieces.slice(start))) pieces.push({ text: titled, pictured: true });
  }
  if (apart) pieces.push({ text: " ", pictured: false });
  return pieces;
}

/** The name, short of its last resorts: the title and the placeholder.
 * @param {El} el @param {boolean} byContent Its role takes a name from what is in it.
 * @param {boolean} values With those of the fields in its label. */
export function of(el, byContent, values) {
  const naming = { root: el, used: [], referred: false, hiddenToo: !dom.shown(el), values, budget: MOST_NODES };
  embedded = false;
  const given = util.squash(byReference(el, naming) || util.squash(dom.attr(el, "aria-label")) || byMarkup(el, naming));
  if (given || !byContent) return given;
  /** @type {Piece[]} */
  const pieces = [];
  // What is hidden has the name that it will have when it shows.
  naming.hiddenToo = false;
  addContent(el, naming, pieces, true);
  return joined(pieces);
}

/** Whether its author has named it with ARIA. @param {El} el */
export function isGiven(el) {
  return !!(util.squash(dom.attr(el, "aria-label")) || dom.attr(el, "aria-labelledby"));
}
