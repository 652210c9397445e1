// Finds the row, list item or card that an element belongs to, and reads what tells it from the others.

import * as dom from "#dom";
import * as util from "../util.js";
import * as casings from "./casings.js";
import * as edits from "./edits.js";
import * as facts from "./facts.js";
import * as identity from "./identity.js";
import * as keys from "./keys.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

/**
 * @typedef {object} Rec
 * @property {El} el
 * @property {protocol.Piece[]} pieces
 * @property {El[]} holders The element that each piece stands in.
 * @property {boolean} listed It is one of several, so its text helps the agent to tell an element from others.
 */

const MAX_PIECES = 40;
const MAX_DEPTH = 12;
const MAX_NEIGHBOURS = 200;
/** A lone "row" with more text than this is a part of the page's layout. */
const LAYOUT_TEXT = 300;
const isItemRole = util.oneOf("row listitem option treeitem article");
const isSilent = util.oneOf("script style template svg");
const REMARK = /(^|[\s_-])(tooltip|invalid-feedback|help-block|(field|form)[-_]error|error[-_](message|text))(\s|$)/i;

/** @param {El} el */
export function isItem(el) {
  return /^(tr|li|article)$/.test(dom.tag(el)) || isItemRole(roles.role(el));
}

/** What passes by a record, and is not of it: a tooltip, or a complaint about a field. @param {El} el */
export function isRemark(el) {
  return /^(tooltip|alert|status)$/.test(roles.role(el)) || REMARK.test(dom.attr(el, "class") || "");
}

/**
 * Adds all that a record has, less its nested records and the words of `own`. What is hidden counts, or a row would
 * change as the pointer brought out its actions.
 * @param {Rec} found @param {El} record @param {El | null} own
 */
function gather(found, record, own) {
  let budget = 300;
  /** @param {El} holder @param {protocol.Sort} sort @param {string} text @param {boolean} [usable] */
  function add(holder, sort, text, usable) {
    found.pieces.push({ sort, text, was: usable ? edits.before(holder, text) : undefined });
    found.holders.push(holder);
  }
  /** @param {El} el */
  function visit(el) {
    let run = "";
    for (let nodes = dom.children(el), i = 0; i <= nodes.length && found.pieces.length < MAX_PIECES && budget > 0; i++) {
      const node = nodes[i];
      if (node && node.nodeType === 3) run += node.nodeValue;
      if (node && !dom.isElement(node)) continue;
      run = util.squash(run.substring(0, 500));
      if (run) add(el, "text", run, nodes.length === 1);
      run = "";
      if (node && budget--) visitChild(node, el);
    }
  }
  /** @param {El} node @param {El} parent */
  function visitChild(node, parent) {
    const tag = dom.tag(node);
    // The items of a sub-list are records of their own; a row's cells may well be made of lists.
    const nested = isItem(node) && parent !== record && (tag === "tr" || !tables.isRow(record));
    if (isSilent(tag) || nested || isRemark(node)) return;
    // What a casing shows is its field's value.
    node = (!dom.contains(node, own) || casings.fieldIn(node) === own) && casings.fieldIn(node) || node;
    const kind = roles.declared(node);
    const before = found.pieces.length;
    if (kind && edits.holdsValue(node)) add(node, "field", edits.shows(node), true);
    else if (node === own) return;
    else if (kind === "button" && !dom.byTag(node, "div")[1]) add(node, "button", edits.shows(node), true);
    else if (tag === "input") add(node, "mark", kind ? facts.boxValue(node) : "");
    else if (tag === "img") add(node, "mark", dom.attr(node, "alt") || (util.speaks(dom.text(record).replace(own ? dom.text(own) : "", "")) ? "" : node.src.slice(-200)));
    else visit(node);
    if (found.pieces.length === before && tables.isCell(node) && !node.firstChild) add(node, "text", "");
  }
  for (let spanned = tables.hangingCells(record), i = 0; i < spanned.length; i++) visit(spanned[i]);
  visit(record);
}

/** What two copies of one control have in common. @param {El} el */
export function signature(el) {
  let words = dom.attr(el, "aria-label") || dom.attr(el, "title") || dom.attr(el, "placeholder") || "";
  if (!roles.isField(roles.declared(el))) words += util.squash(dom.text(el).substring(0, 200)) || el.value || "";
  // A field's further classes follow the focus.
  return (words + names.label(el)) || el.type || dom.attr(el, "src") || (roles.isField(roles.declared(el)) ? firstClass(el) : dom.attr(el, "class"));
}

/** @param {El} el */
function firstClass(el) {
  return util.squash(dom.attr(el, "class")).split(" ")[0];
}

/** Whether the element beside `record` has the same control in it as `el`. @param {El} record @param {El} el */
function hasTwin(record, el) {
  const near = [tables.sibling(record, "previousSibling"), tables.sibling(record, "nextSibling")];
  for (let i = 0; i < near.length; i++) {
    const other = near[i];
    if (other && other.shadowRoot && record.shadowRoot) return true;
    // Two large parts of a page may happen to have the same button.
    if (other && dom.byTag(record, "*")[30] && firstClass(other) !== firstClass(record)) continue;
    const candidates = other ? dom.byTag(other, dom.tag(el)) : [];
    for (let j = 0; j < 12 && candidates[j]; j++) if (signature(candidates[j]) === signature(el)) return true;
  }
  return false;
}

/** @param {El} record @param {El} el */
function isRecordFor(record, el) {
  if (record === el) return isItem(el) || !!keys.of(el);
  if (keys.of(record) || hasTwin(record, el)) return true;
  // A form's rows are not records: a field there is known by its label.
  const field = roles.isField(roles.declared(el));
  if (field && names.label(el) && !tables.isRow(record)) return false;
  const classed = !field && /(^|[\s_-])(row|item|card|record|entry)(\s|$)/i.test(dom.attr(record, "class") || "");
  return (isItem(record) || classed) && (isDataRow(record) || util.squash(dom.text(record)).length <= LAYOUT_TEXT);
}

/** @param {El} el */
function isDataRow(el) {
  return roles.role(el) === "row" || (dom.tag(el) === "tr" && el.cells.length > 2 && !dom.byTag(el, "table")[0]);
}

/** @param {El} record @param {El} el @returns {Rec} */
export function read(record, el) {
  /** @type {Rec} */
  const found = { el: record, pieces: [], holders: [], listed: record !== el && (isItem(record) || hasTwin(record, el)) };
  gather(found, record, record === el ? null : el);
  const context = record === el || !found.pieces.length ? "" : tables.context(record, el);
  if (context) found.pieces.push({ sort: "mark", text: context });
  return found;
}

/** @param {Rec} record @param {protocol.Sort} sort */
function has(record, sort) {
  for (let i = 0; i < record.pieces.length; i++) {
    if (record.pieces[i].sort === sort && (sort === "field" || util.speaks(record.pieces[i].text))) return true;
  }
  return false;
}

/** The nearest record that says more than the element itself. One of buttons alone is the last choice: it is often just
 * a row's bar of actions. @param {El} el @returns {Rec | null} */
export function of(el) {
  let ofButtons = null;
  /** @type {El | null} */
  let node = el;
  for (let depth = 0; node && depth < MAX_DEPTH && node !== document.body; node = dom.parent(node), depth++) {
    if (tables.isCell(node) || !(isRecordFor(node, el) || isSheet(node, el))) continue;
    const record = read(node, el);
    if (keys.of(node)) return record;
    if (isOnlyActions(node, el)) continue;
    if (has(record, "text") || (record.listed && (has(record, "field") || has(record, "mark")))) return record;
    if (record.listed && has(record, "button")) ofButtons = ofButtons || record;
  }
  return ofButtons;
}

/** Whether these rows list the details of one record, with the element in a row of its own. @param {El} node @param {El} el */
function isSheet(node, el) {
  if (dom.tag(node) !== "tbody" || node.rows.length > 30 || roles.isField(roles.declared(el)) || dom.byTag(node, "table")[0]) return false;
  for (let i = 0; i < node.rows.length; i++) if (node.rows[i].cells.length > 2) return false;
  for (let all = dom.byTag(node, "*"), j = 0; all[j]; j++) if (edits.holdsValue(all[j])) return false;
  return true;
}

/** Whether this is a bar of links or buttons inside the real record. @param {El} node @param {El} el */
function isOnlyActions(node, el) {
  if (node === el || isItem(node) || !/action|button|btn|tool|control/i.test(dom.attr(node, "class") || "")) return false;
  return !hasTwin(node, el);
}

/** What a person can read in a record: its text, or else what its controls show. @param {Rec} record @param {number} most */
export function shown(record, most) {
  for (let sorts = [/text/, /field|button/], s = 0; s < sorts.length; s++) {
    const texts = [];
    for (let i = 0; i < record.pieces.length && texts.length < most; i++) {
      const piece = record.pieces[i];
      if (util.speaks(piece.text) && sorts[s].test(piece.sort) && kinds.isInSight(record.holders[i])) texts.push(piece.text);
    }
    if (texts.length) return texts;
  }
  return [];
}

/** Whether the record's words alone tell it from its neighbours. @param {Rec} record */
export function isToldByWords(record) {
  const words = identity.words(read(record.el, record.el).pieces);
  /** @type {("previousSibling" | "nextSibling")[]} */
  const sides = ["previousSibling", "nextSibling"];
  for (let i = 0; i < sides.length; i++) {
    let near = tables.sibling(record.el, sides[i]);
    for (let count = 0; near && count < MAX_NEIGHBOURS / 2; near = tables.sibling(near, sides[i]), count++) {
      if (identity.words(read(near, near).pieces) === words) return false;
    }
  }
  return util.speaks(words);
}

/** Whether the record beside it is the very same. @param {Rec} record */
export function hasDouble(record) {
  const near = [tables.sibling(record.el, "previousSibling"), tables.sibling(record.el, "nextSibling")];
  for (let i = 0; i < near.length; i++) {
    const other = near[i];
    if (other && dom.text(other) === dom.text(record.el) && other.outerHTML === record.el.outerHTML && !has(record, "field")) return true;
  }
  return false;
}
