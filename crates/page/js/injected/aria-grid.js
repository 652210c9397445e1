// Reads a grid that is made of plain elements with ARIA's roles. Its rows may be split, out of order, or partly there.

import * as dom from "#dom";
import * as util from "../util.js";
import * as grid from "./grid.js";
import * as roles from "./roles.js";

/** `key` orders a row's cells, and `index` is its `aria-rowindex`, or 0.
 * @typedef {{el: El, index: number, cells: {key: number | string, text: string}[], whole: boolean}} Row */

const isGrid = util.oneOf("grid table treegrid");
const isCell = util.oneOf("cell gridcell columnheader rowheader");

/** The outermost elements under this one that pass the test, outside any inner grid.
 * @param {El} root @param {(role: string) => boolean} test */
function under(root, test) {
  /** @type {El[]} */
  const found = [];
  (function visit(/** @type {El} */ el) {
    for (let all = dom.children(el), i = 0; i < all.length; i++) {
      const role = dom.isElement(all[i]) ? roles.role(all[i]) : "grid";
      if (test(role)) found.push(all[i]);
      else if (!isGrid(role)) visit(all[i]);
    }
  })(root);
  return found;
}

/** A column is known by its index; else, where cells are placed by hand, by its place; else by its turn.
 * @param {El} row @returns {{el: El, key: number, span: number}[]} */
function cellsOf(row) {
  const cells = [];
  for (let all = under(row, isCell), turn = 1, i = 0; i < all.length; i++) {
    const style = dom.style(all[i]);
    if (style.display === "none") continue;
    const span = Number(dom.attr(all[i], "aria-colspan")) || 1;
    const placed = style.position === "absolute" && 1 + Math.round((dom.box(all[i]).left - dom.box(row).left) / 10);
    cells.push({ el: all[i], key: Number(dom.attr(all[i], "aria-colindex")) || placed || turn, span });
    turn += span;
  }
  return cells;
}

/** The rows that are drawn, with the parts of each together, and the header's apart. @param {El} table */
export function split(table) {
  /** @typedef {{el: El, parts: El[], index: number, top: number, head: boolean}} Parts */
  /** @type {Record<string, Parts>} */
  const known = {};
  /** @type {Parts[]} */
  const all = [];
  for (let found = under(table, (role) => role === "row"), i = 0; i < found.length; i++) {
    if (!dom.shown(found[i])) continue;
    const index = Number(dom.attr(found[i], "aria-rowindex")) || 0;
    const top = dom.box(found[i]).top;
    const first = under(found[i], isCell)[0];
    if (!first) continue;
    const head = roles.role(first) === "columnheader";
    const name = head + " " + (index || "at " + Math.round(top));
    if (!known[name]) all.push((known[name] = { el: found[i], parts: [], index, top, head }));
    known[name].parts.push(found[i]);
  }
  all.sort((a, b) => a.index && b.index ? a.index - b.index : a.top - b.top);
  /** @type {{head: Parts[], body: Parts[]}} */
  const sorted = { head: [], body: [] };
  for (let i = 0; i < all.length; i++) sorted[all[i].head ? "head" : "body"].push(all[i]);
  return sorted;
}

/** @param {El[]} parts */
function joined(parts) {
  /** @type {{el: El, key: number, span: number}[]} */
  const cells = [];
  for (let i = 0; i < parts.length; i++) {
    // Without indexes, each part counts its cells from one.
    for (let own = cellsOf(parts[i]), j = 0; j < own.length; j++) {
      if (!dom.attr(own[j].el, "aria-colindex")) own[j].key += i * 10000;
      cells.push(own[j]);
    }
  }
  return cells;
}

/** The columns that the header has now, named from all its rows. @param {{parts: El[]}[]} head */
export function columns(head) {
  /** @type {Record<number, {key: number, name: string}>} */
  const known = {};
  const all = [];
  for (let r = 0; r < head.length; r++) {
    for (let cells = joined(head[r].parts), i = 0; i < cells.length; i++) {
      for (let key = cells[i].key, text = util.squash(dom.shownText(cells[i].el)); key < cells[i].key + cells[i].span; key++) {
        if (!known[key]) all.push((known[key] = { key, name: "" }));
        if (known[key].name !== text) known[key].name = util.squash(known[key].name + " " + text);
      }
    }
  }
  return all;
}

/** @param {{el: El, parts: El[], index: number}} row @param {number} expected How many columns are drawn. @returns {Row} */
export function readRow(row, expected) {
  const texts = [];
  let covered = 0;
  let speaks = false;
  for (let cells = joined(row.parts), i = 0; i < cells.length; i++) {
    texts.push({ key: cells[i].key, text: grid.cellText(cells[i].el) });
    covered += cells[i].span;
    speaks = speaks || !/^(loading\b.{0,3}|\.\.\.|\u2026|)$/i.test(texts[i].text);
  }
  return { el: row.el, index: row.index, cells: texts, whole: speaks && covered >= expected && dom.attr(row.el, "aria-busy") !== "true" };
}

/** @param {El} el */
export function is(el) {
  return dom.tag(el) !== "table" && isGrid(roles.role(el));
}

/** How much it looks like the page's data, on the scale of `grid`. @param {El} table */
export function weigh(table) {
  const body = split(table).body;
  const width = body[0] ? joined(body[0].parts).length : 0;
  return Math.max(body.length, Number(dom.attr(table, "aria-rowcount")) || 0) * Math.min(width, 6) * Math.min(width, 2) * 8;
}
