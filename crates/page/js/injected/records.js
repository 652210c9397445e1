// Finds the row, list item or card that an element belongs to, and reads what tells it from the others.

import * as dom from "#dom";
import * as util from "../util.js";
import * as identity from "./identity.js";
import * as names from "./names.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

/** @typedef {{el: El, keys: string, pieces: string[], listed?: boolean}} Rec */

const MAX_PIECES = 40;
const MAX_DEPTH = 12;
const MAX_NEIGHBOURS = 200;
/** A lone "row" with more text than this is a part of the page's layout. */
const LAYOUT_TEXT = 300;
const KEYS = ["data-id", "data-key", "data-row-key", "data-row-id", "data-item-id", "data-uid", "row-id"];
const isItemRole = util.oneOf("row listitem option treeitem article");
const isSilent = util.oneOf("button select textarea script style template svg");

/** @param {El} el */
function isItem(el) {
  return /^(tr|li|article)$/.test(dom.tag(el)) || isItemRole(roles.role(el));
}

/** @param {El} el */
function keys(el) {
  let found = "";
  for (let i = 0; i < KEYS.length; i++) found += dom.attr(el, KEYS[i]) || "";
  return found;
}

/**
 * The pieces of text in a record, less those of buttons, of nested records and of `own`. A record that is made of
 * fields is known by their values.
 * @param {El} record @param {El | null} own
 */
function pieces(record, own) {
  /** @type {string[]} */
  const texts = [];
  /** @type {string[]} */
  const values = [];
  let budget = 300;
  /** @param {string[]} list @param {string | null} text */
  function add(list, text) {
    const piece = util.squash(text && text.substring(0, 500));
    if (piece) list.push(piece);
  }
  /** @param {El} el */
  function gather(el) {
    let run = "";
    const nodes = dom.children(el);
    for (let i = 0; i < nodes.length && texts.length < MAX_PIECES && budget > 0; i++) {
      const node = nodes[i];
      if (node.nodeType === 3) run += node.nodeValue;
      if (node.nodeType !== 1) continue;
      add(texts, run);
      run = "";
      budget--;
      const tag = dom.tag(node);
      if (node === own || isSilent(tag) || isNested(node, el)) continue;
      if (tag === "img") add(values, dom.attr(node, "alt"));
      else if (tag === "input") add(values, roles.declared(node) === "textbox" ? node.value : "");
      else gather(node);
    }
    add(texts, run);
  }
  /** The items of a sub-list are records of their own; a row's cells may well be made of lists.
   * @param {El} el @param {El} list */
  function isNested(el, list) {
    return isItem(el) && list !== record && (dom.tag(el) === "tr" || !tables.isRow(record));
  }
  gather(record);
  return texts.length || (own && roles.isField(roles.declared(own))) ? texts : values;
}

/** What two copies of one control have in common. @param {El} el */
function signature(el) {
  let words = dom.attr(el, "aria-label") || dom.attr(el, "title") || dom.attr(el, "placeholder") || "";
  if (!roles.isField(roles.declared(el))) words += util.squash(dom.text(el).substring(0, 200)) || el.value || "";
  return (words + names.label(el)) || el.type || dom.attr(el, "src") || dom.attr(el, "class");
}

/** @param {El} el @param {"previousSibling" | "nextSibling"} side @returns {El | null} */
function sibling(el, side) {
  let near = /** @type {El | null} */ (el[side]);
  while (near && (near.nodeType !== 1 || dom.tag(near) === "hr")) near = /** @type {El | null} */ (near[side]);
  return near && dom.tag(near) === dom.tag(el) ? near : null;
}

/** Whether the element beside `record` has the same control in it as `el`. @param {El} record @param {El} el */
function hasTwin(record, el) {
  const near = [sibling(record, "previousSibling"), sibling(record, "nextSibling")];
  for (let i = 0; i < near.length; i++) {
    const other = near[i];
    if (other && other.shadowRoot && record.shadowRoot) return true;
    const candidates = other ? dom.byTag(other, dom.tag(el)) : [];
    for (let j = 0; j < 12 && candidates[j]; j++) if (signature(candidates[j]) === signature(el)) return true;
  }
  return false;
}

/** @param {El} record @param {El} el */
function isRecordFor(record, el) {
  if (record === el) return isItem(el) || !!keys(el);
  if (keys(record) || hasTwin(record, el)) return true;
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
function read(record, el) {
  return { el: record, keys: keys(record), pieces: pieces(record, record === el ? null : el) };
}

/** The nearest record that says more than the element itself. @param {El} el @returns {Rec | null} */
export function of(el) {
  /** @type {El | null} */
  let node = el;
  for (let depth = 0; node && depth < MAX_DEPTH && node !== document.body; node = dom.parent(node), depth++) {
    if (tables.isCell(node) || !isRecordFor(node, el)) continue;
    const record = read(node, el);
    if (!record.keys && (!util.speaks(record.pieces.join("")) || isOnlyActions(node, el))) continue;
    // Only then does its text help the agent to tell this element from others.
    record.listed = node !== el && (isItem(node) || hasTwin(node, el));
    return record;
  }
  return null;
}

/** Whether this is a bar of links or buttons inside the real record. @param {El} node @param {El} el */
function isOnlyActions(node, el) {
  if (node === el || isItem(node) || !/action|button|btn|tool|control/i.test(dom.attr(node, "class") || "")) return false;
  return !hasTwin(node, el);
}

/** Whether the element still belongs to the record that it was seen in. @param {Rec} seen @param {El} el */
export function holds(seen, el) {
  const now = dom.contains(seen.el, el) ? read(seen.el, el) : of(el);
  if (!now || now.keys !== seen.keys) return false;
  const record = now.el;
  return identity.same(seen.pieces, now.pieces, () => {
    const others = [];
    const own = record === el ? "" : util.squash(dom.text(el));
    /** @type {("previousSibling" | "nextSibling")[]} */
    const sides = ["previousSibling", "nextSibling"];
    for (let i = 0; i < sides.length; i++) {
      let near = sibling(record, sides[i]);
      for (let count = 0; near && count < MAX_NEIGHBOURS / 2; near = sibling(near, sides[i]), count++) {
        const theirs = pieces(near, null);
        if (util.indexOf(theirs, own) >= 0) theirs.splice(util.indexOf(theirs, own), 1);
        others.push(theirs);
      }
    }
    return others;
  });
}
