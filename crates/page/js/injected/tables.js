// Tells tables that hold data from tables that lay out a page.

import * as dom from "#dom";
import * as util from "../util.js";
import * as roles from "./roles.js";

const SAMPLE_ROWS = 8;
const LONG_CELL = 400;
const isStructure = util.oneOf("table h1 h2 h3 iframe fieldset");

/** @param {El} cell */
function holdsStructure(cell) {
  const inner = dom.byTag(cell, "*");
  for (let i = 0; i < 50 && inner[i]; i++) if (isStructure(dom.tag(inner[i]))) return true;
  return false;
}

/** Whether a cell is a field with its caption in the cell before. @param {ArrayLike<El>} cells @param {number} i */
function isCaptioned(cells, i) {
  const field = dom.byTag(cells[i], "input")[0] || dom.byTag(cells[i], "select")[0] ||
    dom.byTag(cells[i], "textarea")[0];
  if (!i || !field || !roles.isField(roles.declared(field))) return false;
  const caption = util.squash(dom.text(cells[i - 1]));
  return /:\W*$/.test(caption) || (!!caption && cells.length === 2);
}

/** @param {ArrayLike<El>} cells */
function isHeader(cells) {
  for (let i = 0; i < cells.length; i++) if (dom.tag(cells[i]) !== "th" && dom.text(cells[i])) return false;
  return cells.length > 1 && dom.tag(cells[cells.length - 1]) === "th";
}

/** @param {El} table */
export function holdsData(table) {
  if (/^(presentation|none)$/.test(roles.role(table))) return false;
  if (table.tHead || table.caption) return true;
  let gridRows = 0;
  const rows = table.rows;
  for (let i = 0; i < SAMPLE_ROWS && rows[i]; i++) {
    const cells = rows[i].cells;
    if (isHeader(cells)) return true;
    for (let j = 0; j < cells.length; j++) {
      if (holdsStructure(cells[j]) || isCaptioned(cells, j)) return false;
      if (util.squash(dom.text(cells[j])).length > LONG_CELL) return false;
    }
    if (cells.length > 1) gridRows++;
  }
  return gridRows > 1;
}

/** How many rows a grid has in the page, and how many of those are headers. @param {El} grid */
function ariaRows(grid) {
  /** @type {Record<string, boolean>} */
  const seen = {};
  const found = { all: 0, headers: 0 };
  for (let inner = dom.byTag(grid, "*"), i = 0; inner[i]; i++) {
    const index = dom.attr(inner[i], "aria-rowindex");
    if (!index || seen[index] === true) continue;
    seen[index] = true;
    found.all++;
    const first = dom.byTag(inner[i], "*")[0];
    if (first && /header/.test(roles.role(first) === "rowheader" ? "" : roles.role(first) + dom.attr(inner[i], "class"))) found.headers++;
  }
  return found;
}

/** Whether the page makes a table's rows only as they are scrolled to. @param {El} table */
export function isVirtual(table) {
  const stated = Number(dom.attr(table, "aria-rowcount"));
  return stated > 0 && stated > (dom.tag(table) === "table" ? table.rows.length : ariaRows(table).all || stated);
}

/** How many rows of data there are, or 0 where nothing says. @param {El} table */
export function rowCount(table) {
  const stated = Number(dom.attr(table, "aria-rowcount"));
  if (dom.tag(table) !== "table") return stated > 0 ? stated - ariaRows(table).headers : 0;
  const rows = table.rows;
  const head = table.tHead ? table.tHead.rows.length : rows[0] && isHeader(rows[0].cells) ? 1 : 0;
  return stated > 0 ? stated - head : rows.length - head - (table.tFoot ? table.tFoot.rows.length : 0);
}

/** The header cell above a cell. @param {El} cell @returns {El | null} */
export function header(cell) {
  let table = dom.parent(cell);
  while (table && dom.tag(table) !== "table") table = dom.parent(table);
  const top = table && table.rows[0];
  const row = dom.parent(cell);
  const aligned = top && row && top !== row && top.cells.length === row.cells.length;
  return aligned && isHeader(top.cells) ? top.cells[cell.cellIndex] : null;
}

/** @param {El} el */
export function isRow(el) {
  return dom.tag(el) === "tr" || roles.role(el) === "row";
}

/** @param {El} el */
export function isCell(el) {
  return /^t[dh]$/.test(dom.tag(el)) || /^(cell|gridcell|columnheader|rowheader)$/.test(roles.role(el));
}

/** The next element on that side, if it has the same tag.
 * @param {El} el @param {"previousSibling" | "nextSibling"} side @returns {El | null} */
export function sibling(el, side) {
  let near = /** @type {El | null} */ (el[side]);
  while (near && (!dom.isElement(near) || dom.tag(near) === "hr")) near = /** @type {El | null} */ (near[side]);
  return near && dom.tag(near) === dom.tag(el) ? near : null;
}

/** The cells of earlier rows that reach down into this one. @param {El} row */
export function hangingCells(row) {
  const found = [];
  const table = dom.tag(row) === "tr" ? dom.parent(dom.parent(row) || row) : null;
  const isShort = table && table.rows && row.cells.length < Math.max(table.rows[0].cells.length, (table.rows[1] || row).cells.length);
  for (let above = isShort ? sibling(row, "previousSibling") : null, up = 1; above && up < 50; above = sibling(above, "previousSibling"), up++) {
    for (let i = 0; i < above.cells.length; i++) if (above.cells[i].rowSpan > up) found.push(above.cells[i]);
  }
  return found;
}

/** Whether `a` comes after `b`. @param {El} a @param {El} b */
export function follows(a, b) {
  return a.sourceIndex ? a.sourceIndex > b.sourceIndex : !!(b.compareDocumentPosition(a) & 4);
}

/** What a cell's row leaves unsaid: the date over its column, and the title of its group. @param {El} row @param {El} el */
export function context(row, el) {
  const table = dom.tag(row) === "tr" ? dom.parent(dom.parent(row) || row) : null;
  if (!table || !table.rows || table.rows[0] === row) return "";
  let cell = el;
  while (dom.parent(cell) && dom.parent(cell) !== row) cell = /** @type {El} */ (dom.parent(cell));
  const head = table.rows[0].cells[cell.cellIndex];
  const found = head && dom.tag(head) === "th" && /\d/.test(dom.text(head)) ? dom.text(head) : "";
  for (let above = sibling(row, "previousSibling"), up = 0; above && up < 12; above = sibling(above, "previousSibling"), up++) {
    if (above.cells.length === 1 && dom.tag(above.cells[0]) === "th") return util.squash(found + " " + dom.text(above));
  }
  return util.squash(found);
}
