// Finds the table that holds a document's data, among those that only lay it out, and reads it with its header.

import * as dom from "#dom";
import * as util from "../util.js";
import * as chunks from "./chunks.js";
import * as icons from "./icons.js";
import * as identity from "./identity.js";
import * as kinds from "./kinds.js";
import * as nodes from "./nodes.js";
import * as read from "./read.js";
import * as tables from "./tables.js";

/** @typedef {{text: string, cell: El, spanned: boolean}} Slot */

const SAMPLE_ROWS = 30;
const MOST_HEADER_ROWS = 3;
const MOST_COLUMNS = 1000;

/** @param {El} el */
function drawn(el) {
  return dom.style(el).display !== "none";
}

/** A row's cells that are drawn. @param {El} row @returns {El[]} */
function cellsOf(row) {
  const cells = [];
  for (let all = row.cells, i = 0, count = all.length; i < count; i++) if (drawn(all[i])) cells.push(all[i]);
  return cells;
}

/** What a cell shows: its text, or else what its box or icon means. @param {El} cell */
export function cellText(cell) {
  const first = cell.firstChild;
  if (!first || (first.nodeType === 3 && !first.nextSibling)) return util.squash(first && first.nodeValue);
  const text = util.squash(read.cellText(cell));
  const row = dom.parent(cell) || cell;
  const heads = dom.tag(dom.parent(row) || row) === "thead" || (row.rowIndex === 0 && dom.tag(cell) === "th");
  if (text || !heads) return text || icons.meaning(cell);
  // The state of a box that ticks all rows is no name for its column.
  const meaning = icons.meaning(cell);
  return /^(true|false|mixed)$/.test(meaning) ? "" : meaning;
}

/** How much a table looks like data: many rows of one width, with words and without tables in them. @param {El} table */
function weigh(table) {
  /** @type {number[]} */
  const widths = [];
  let best = { table, width: 0, weight: 0 };
  const rows = table.rows;
  for (let i = 0; i < SAMPLE_ROWS && rows[i]; i++) {
    const width = drawn(rows[i]) ? cellsOf(rows[i]).length : 0;
    const nested = dom.byTag(rows[i], "table")[0];
    const lays = nested && (nested.rows.length > 1 || dom.byTag(nested, "table")[0]);
    if (width && !lays && util.speaks(dom.text(rows[i]))) widths[width] = (widths[width] || 0) + 1;
    const weight = widths[width] * Math.min(width, 6) * Math.min(width, 2);
    if (weight > best.weight) best = { table, width, weight };
  }
  best.weight *= Math.max(1, rows.length / SAMPLE_ROWS) * (tables.holdsData(table) ? 4 : 1);
  if (dom.byTag(table, "th")[0] && !dom.byTag(table, "table")[0]) best.weight *= 2;
  if (widths[best.width] < 2 && !tables.holdsData(table)) best.weight /= 10;
  return best;
}

/** The row's slots, one for each column. `hanging` has the cells from above that reach into it.
 * @param {El} row @param {{slot: Slot, left: number}[]} hanging @returns {Slot[]} */
function slotsOf(row, hanging) {
  /** @type {Slot[]} */
  const slots = [];
  for (let cells = cellsOf(row), i = 0; slots.length < MOST_COLUMNS;) {
    const above = hanging[slots.length];
    if (above && above.left-- > 0) {
      slots.push(above.slot);
      continue;
    }
    const cell = cells[i++];
    if (!cell) break;
    for (let span = 0, text = cellText(cell); span < Math.max(1, cell.colSpan); span++) {
      slots.push({ text, cell, spanned: span > 0 });
      hanging[slots.length - 1] = { slot: slots[slots.length - 1], left: cell.rowSpan - 1 };
    }
  }
  return slots;
}

/** What sets a row's look apart. @param {Slot[]} slots */
function look(slots) {
  const cell = slots[slots.length - 1].cell;
  const row = /** @type {El} */ (dom.parent(cell));
  const bold = dom.byTag(cell, "b")[0] || dom.byTag(cell, "strong")[0];
  return [!!bold, cell.className, row.className, dom.attr(cell, "bgcolor"), dom.attr(row, "bgcolor"), dom.attr(row, "style")].join();
}

/** @param {Slot[]} slots */
function isMarkedHeader(slots) {
  let i = 0;
  for (; i < slots.length; i++) if (slots[i].text && dom.tag(slots[i].cell) !== "th") break;
  return i === slots.length || dom.tag(/** @type {El} */ (slots[0].cell.parentNode && slots[0].cell.parentNode.parentNode)) === "thead";
}

/** Old grids head their columns with plain cells: words that differ, in a look of their own or above figures.
 * @param {Slot[]} slots @param {Slot[][]} below */
function isPlainHeader(slots, below) {
  let apart = below.length > 0;
  let figures = false;
  for (let i = 0; i < below.length; i++) apart = apart && look(below[i]) !== look(slots);
  for (let i = 0; i < slots.length; i++) {
    if (/\d/.test(slots[i].text) && !util.speaks(slots[i].text.replace(/\d/g, ""))) return false;
    figures = figures || (!!slots[i].text && !!below[0] && !!below[0][i] && /^\W?\d/.test(below[0][i].text));
  }
  // The row that is chosen or unread has a look of its own too, and words that follow the others' pattern.
  const isState = /current|selected|active|focus|unread|highlight|unseen|\bnew\b/i.test(look(slots));
  for (let i = 0; below[0] && i < slots.length; i++) {
    const text = slots[i].text;
    if (text && below[0][i] && identity.withoutFigures(text) === identity.withoutFigures(below[0][i].text)) return false;
  }
  if (isState) return false;
  // Two rows in turn may only be stripes.
  return figures || (apart && (below.length > 1 || /^true|head|hdr|title/i.test(look(slots))));
}

/** One cell across the whole table: a title, a pager or "no records". @param {Slot[]} slots @param {number} width */
export function isBanner(slots, width) {
  return width > 1 && slots[0].cell === slots[slots.length - 1].cell;
}

/** The names of the columns, from stacked rows. @param {Slot[][]} rows */
function headings(rows) {
  /** @type {string[]} */
  const names = [];
  for (let r = 0; r < rows.length; r++) {
    for (let i = 0; i < rows[r].length; i++) {
      const repeated = r > 0 && rows[r - 1][i] && rows[r - 1][i].cell === rows[r][i].cell;
      names[i] = util.squash((names[i] || "") + " " + (repeated ? "" : rows[r][i].text));
    }
  }
  return names;
}

/** A grid whose body scrolls keeps its header in a table of one row just before it.
 * @param {El} table @param {number} width @param {El[]} all @returns {string[]} */
function separateHeader(table, width, all) {
  let at = util.indexOf(all, table) - 1;
  while (at >= 0 && dom.contains(all[at], table)) at--;
  const rows = at >= 0 && kinds.visible(all[at]) ? all[at].rows : [];
  const slots = rows.length === 1 ? slotsOf(rows[0], []) : [];
  while (slots.length > width && !slots[slots.length - 1].text) slots.pop();
  return width > 1 && slots.length === width && !isBanner(slots, width) ? headings([slots]) : [];
}

/** The best table in the document, or in the element. @param {El | null} scope @param {El[]} all
 * @returns {{table: El, width: number, weight: number} | undefined} */
export function bestOf(scope, all) {
  return chunks.each(all, (table, found) => {
    if ((scope && !dom.contains(scope, table)) || !kinds.visible(table)) return;
    const weighed = weigh(table);
    if (table === scope && weighed.width) weighed.weight = 1e9;
    if ((weighed.weight || table === scope) && (!found[0] || weighed.weight > found[0].weight)) found[0] = weighed;
  })[0];
}

/** How many of these first rows are the header, and the columns' names.
 * @param {El} table @param {Slot[][]} body @param {number} width @param {El[]} all */
function header(table, body, width, all) {
  let count = 0;
  while (count < MOST_HEADER_ROWS && body[count] && isMarkedHeader(body[count])) count++;
  const unseen = !count && table.tHead && table.tHead.rows[0];
  const names = count ? [] : separateHeader(table, width, all);
  // A header that is hidden, as on a narrow screen, still says that no row of the body is one.
  for (let i = 0; unseen && !dom.shown(unseen) && unseen.cells.length === width && i < width; i++) names[i] = util.squash(dom.text(unseen.cells[i]));
  if (!count && !names.length && !unseen && body[0] && isPlainHeader(body[0], body.slice(1, 5))) count = 1;
  return { count, names: count ? headings(body.slice(0, count)) : names };
}

/** A row's slots, unless it is hidden or empty. @param {El} row @param {{slot: Slot, left: number}[]} hanging */
export function shownSlots(row, hanging) {
  const slots = drawn(row) && drawn(/** @type {El} */ (row.parentNode)) ? slotsOf(row, hanging) : [];
  for (let i = 0; i < slots.length; i++) if (slots[i].text) return slots;
  return null;
}

/** A table's columns, and the last row of its header. @param {El} table */
export function layout(table) {
  /** @type {{slot: Slot, left: number}[]} */
  const hanging = [];
  const usual = weigh(table).width;
  const body = [];
  const rows = [];
  /** How many rows stand before each banner. */
  const banners = [];
  let width = 0;
  for (let i = 0; i < SAMPLE_ROWS && table.rows[i]; i++) {
    const slots = shownSlots(table.rows[i], hanging);
    if (slots && isBanner(slots, usual) && dom.tag(table.rows[i].parentNode) === "tbody") banners.push(body.length);
    if (!slots || isBanner(slots, usual)) continue;
    body.push(slots);
    rows.push(table.rows[i]);
    width = Math.max(width, slots.length);
  }
  const head = header(table, body, width, dom.query("table"));
  // Groups begin with the first row of the body. Without a header, one banner there may be the title.
  const grouped = util.indexOf(banners, head.count) >= 0 && body.length > head.count && (head.count > 0 || banners.length > 1);
  return { grouped, names: head.names, width, usual, headers: rows.slice(0, head.count) };
}

/** @param {Asked<"findGrid">} request @returns {Reply<"findGrid">} */
export function find(request) {
  const best = bestOf(request.node ? nodes.get(request.node) : null, dom.query("table"));
  return best ? { element: nodes.describe(best.table), weight: best.weight } : null;
}

/** @param {Asked<"grid">} request @returns {Reply<"grid">} */
export function readBest(request) {
  const all = dom.query("table");
  const best = /** @type {{table: El, width: number, weight: number}} */ (bestOf(nodes.get(request.node), all));
  if (!best) return null;

  const job = chunks.keep(() => ({ rows: util.toArray(best.table.rows), hanging: [], unread: 0 }));
  /** @type {Slot[][]} */
  const rows = chunks.each(/** @type {El[]} */ (job.rows), (row, out) => {
    if (!drawn(row) || !drawn(/** @type {El} */ (row.parentNode))) return;
    if (out.length >= request.rows + SAMPLE_ROWS) return (job.unread += row.cells.length > 1 || best.width < 2 ? 1 : 0);
    const slots = shownSlots(row, job.hanging);
    if (slots) out.push(slots);
  });
  return chunks.keep(() => {
    const body = [];
    /** @type {string[]} */
    const notes = [];
    let width = 0;
    for (let i = 0; i < rows.length; i++) {
      if (isBanner(rows[i], best.width)) notes.push(util.cut(rows[i][0].text, 200));
      else body.push(rows[i]);
    }
    for (let i = 0; i < body.length; i++) width = Math.max(width, body[i].length);
    const heading = header(best.table, body, width, all);
    const head = heading.count;
    const texts = [];
    for (let i = head; i < body.length && texts.length < request.rows; i++) {
      const row = [];
      for (let j = 0; j < width; j++) row[j] = body[i][j] && !body[i][j].spanned ? body[i][j].text : "";
      texts.push(row);
    }
    return {
      id: dom.attr(best.table, "id"), columns: width, rows: texts,
      headers: heading.names, total: body.length - head + job.unread,
      notes: notes.slice(0, 10), virtual: tables.isVirtual(best.table)
    };
  });
}
