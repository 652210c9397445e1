// Reads a table of any make a stretch at a time, and scrolls it on. A row is known by its index or its place, never by its
// text alone, so that rows which are alike all count.

import * as dom from "#dom";
import * as util from "../util.js";
import * as ariaGrid from "./aria-grid.js";
import * as cards from "./cards.js";
import * as grid from "./grid.js";
import * as kinds from "./kinds.js";
import * as nodes from "./nodes.js";
import * as tables from "./tables.js";

/** Where a row was, and what it said. `order` rises from row to row.
 * @typedef {{el: El, index: number, order: number, top: number, bottom: number, left: number, said: string, at?: number,
 *   first?: number, prior?: string}} Spot */

const DRIFT_ROWS = 6;

/** The rows that the last readings gave, by their order. @type {Record<number, Spot>} */
let given = {};
/** The cells that reach down from the last row that was read, and its group.
 * @type {{row: El | null, hanging: any[], group: string}} */
const spans = { row: null, hanging: [], group: "" };

/** The likeliest table, in the element if there is one.
 * @param {Asked<"survey">} request @returns {Reply<"survey">} */
export function survey(request) {
  const scope = request.node ? nodes.get(request.node) : null;
  const root = scope || dom.root();
  if (!root) return null;
  /** @type {{table: El, weight: number} | undefined} */
  let best = grid.bestOf(scope, dom.query("table"));
  for (let all = dom.query("[role=grid],[role=table],[role=treegrid]"), i = 0; i < all.length; i++) {
    if (!ariaGrid.is(all[i]) || (scope && !dom.contains(scope, all[i])) || !kinds.visible(all[i])) continue;
    const weight = ariaGrid.weigh(all[i]);
    if (weight && (all[i] === scope || !best || weight > best.weight)) best = { table: all[i], weight: all[i] === scope ? 2e9 : weight };
  }
  const repeated = best && best.weight > 200 ? null : cards.best(root, !!scope && !best);
  if (repeated && repeated.weight > (best ? best.weight : 0)) best = repeated;
  return best ? { element: nodes.describe(best.table), weight: best.weight } : null;
}

/** The nearest element around `inner` that scrolls that way. Sideways, the page's own does not count.
 * @param {El} inner @param {boolean} sideways @returns {El | null} */
function scrollerOf(inner, sideways) {
  for (let el = dom.parent(inner); el && !/^(body|html)$/.test(dom.tag(el)); el = dom.parent(el)) {
    const room = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
    if (room > 3 && /auto|scroll/.test(sideways ? dom.style(el).overflowX : dom.style(el).overflowY)) return el;
  }
  return sideways ? null : dom.scroller();
}

/** The rows' elements in their order, without reading them. @param {El} table */
function outline(table) {
  const aria = ariaGrid.is(table) ? ariaGrid.split(table) : null;
  /** @type {ArrayLike<any>} */
  const all = aria ? aria.body : dom.tag(table) === "table" ? table.rows : cards.items(table);
  /** @param {number} at @returns {El} */
  function element(at) {
    return aria ? all[at].el : all[at];
  }
  // A row that is pinned, or a header, may be outside what scrolls.
  const middle = all.length ? element(all.length >> 1) : table;
  const scroller = /** @type {El} */ (scrollerOf(middle, false));
  const outer = scroller === dom.scroller();
  const view = outer ? { top: 0, bottom: dom.viewport().height } : dom.box(scroller);
  const origin = view.top - scroller.scrollTop;
  /** @param {number} at @returns {Spot} */
  function spot(at) {
    const box = dom.box(element(at));
    const index = Number(dom.attr(element(at), "aria-rowindex")) || 0;
    const top = box.top - origin;
    const left = aria || dom.tag(table) === "table" ? 0 : Math.max(0, Math.round(box.left));
    return { el: element(at), index, order: index || Math.round(top) * 10000 + left, top, bottom: box.bottom - origin, left, said: "" };
  }
  return { aria, all, spot, scroller, height: view.bottom - view.top, origin };
}

/** The first row that is neither a header nor a spacer. @param {ReturnType<typeof outline>} shape */
function firstOfBody(shape) {
  let at = 0;
  for (; at < shape.all.length - 1 && at < 10; at++) {
    const el = shape.spot(at).el;
    if (util.squash(dom.text(el)) && dom.tag(/** @type {El} */ (el.parentNode)) !== "thead" && !(el.cells && dom.tag(el.cells[el.cells.length - 1]) === "th")) break;
  }
  return at;
}

/** @param {Spot} spot @param {Spot} last */
function follows(spot, last) {
  if (spot.index && last.index) return spot.index > last.index;
  const slack = Math.min(last.bottom - last.top, 16) / 2;
  return spot.top > last.top + slack || (spot.top > last.top - slack && spot.left > last.left + 2);
}

/** Where the rows after `last` start, and whether some are missing in between.
 * @param {ReturnType<typeof outline>} shape @param {Spot} last */
function resume(shape, last) {
  const count = shape.all.length;
  // In a table that keeps its rows, the last one is still there, though its place may have shifted.
  const kept = !shape.aria && !last.index && dom.connected(last.el) && dom.text(last.el) === last.said;
  let at = kept ? (dom.tag(last.el) === "tr" ? last.el.rowIndex : util.indexOf(shape.all, last.el)) : -1;
  // A row that is used anew for a record like the last has moved by a row or more, and so has the first with it.
  const shifted = at >= 0 && at === last.at && Math.abs(shape.spot(firstOfBody(shape)).top - (last.first || 0)) < 2;
  if (shifted || (at >= 0 && Math.abs(shape.spot(at).top - last.top) < 2)) return { from: at + 1, gap: false };
  // A spacer says nothing, and stands for the rows that are not there.
  for (at = 0; at < count && !(follows(shape.spot(at), last) && (shape.aria || util.squash(dom.text(shape.spot(at).el))));) at++;
  const next = at < count ? shape.spot(at) : null;
  if (last.index && (!next || next.index)) return { from: at, gap: !!next && next.index > last.index + 1 };
    const overlaps = at > 0 && Math.abs(shape.spot(at - 1).top - last.top) < 2;
  if (overlaps && dom.text(shape.spot(at - 1).el) === last.said) return { from: at, gap: false };
  const drifted = findNear(shape, at - 1, last);
  if (drifted >= 0) return { from: drifted + 1, gap: false };
  // The last row's text has changed. Its place will do, if a drift would have been seen.
  return { from: at, gap: !!next && !(overlaps && (at > DRIFT_ROWS || shape.scroller.scrollTop < 1)) };
}

/** A grid that guesses the height of the rows that it leaves out puts the others a little off. This finds the last row
 * near its old place, by its text and that of the row before it. -1 unless there is just one.
 * @param {ReturnType<typeof outline>} shape @param {number} place @param {Spot} last */
function findNear(shape, place, last) {
  const found = [];
  for (let at = Math.max(0, place - DRIFT_ROWS); at <= place + DRIFT_ROWS && at < shape.all.length; at++) {
    const prior = at ? dom.text(shape.spot(at - 1).el) : "";
    if (dom.text(shape.spot(at).el) === last.said && (util.squash(prior) ? prior === last.prior : last.prior !== last.said)) found.push(at);
  }
  return found.length === 1 ? found[0] : -1;
}

/** @param {El} table @param {ReturnType<typeof outline>} shape @param {number} from @param {string[]} notes */
function reader(table, shape, from, notes) {
  if (shape.aria) {
    const drawn = ariaGrid.columns(shape.aria.head);
    return { columns: drawn, read: function (/** @type {number} */ at) { return ariaGrid.readRow(shape.all[at], drawn.length); } };
  }
  /** @type {{key: string | number, name: string}[]} */
  const columns = [];
  if (dom.tag(table) !== "table") {
    return { columns, read: function (/** @type {number} */ at) {
      const cells = dom.shown(shape.all[at]) ? cards.fieldsOf(shape.all[at]) : [];
      return cells.length ? { cells, whole: true } : null;
    } };
  }
  const layout = grid.layout(table);
  for (let i = 0; i < layout.width; i++) columns.push({ key: i, name: layout.names[i] || "" });
  if (layout.grouped) columns.push({ key: -1, name: layout.names.length ? "Group" : "" });
  if (!from || spans.row !== shape.all[from - 1]) spans.hanging = [];
  return { columns, read: function (/** @type {number} */ at) {
    const row = (spans.row = shape.all[at]);
    const slots = grid.shownSlots(row, spans.hanging);
    const part = dom.tag(row.parentNode);
    if (!slots || util.indexOf(layout.headers, row) >= 0) return null;
    const cells = [];
    const texts = [];
    for (let j = 0; j < slots.length; j++) {
      texts.push(slots[j].spanned ? "" : slots[j].text);
      cells.push({ key: j, text: texts[j] });
    }
    const repeats = texts.join() === layout.names.join();
    const banner = grid.isBanner(slots, layout.usual);
    if (layout.grouped) cells.push({ key: -1, text: spans.group });
    if (part === "tbody" && !repeats && !banner) return { cells, whole: true };
    if (part === "tbody" && banner && layout.grouped) spans.group = texts[0];
    else if (!repeats && notes.length < 10) notes.push(util.cut(util.squash(texts.join(" ")), 200));
    return null;
  } };
}

/** The rows that are in the page after the one of this order.
 * @param {Asked<"rows">} request @returns {Reply<"rows">} */
export function readRows(request) {
  const table = nodes.any(request.node);
  const shape = outline(table);
  const last = request.after === null ? null : given[request.after];
  const start = last ? resume(shape, last) : { from: 0, gap: false };
  given = {};
  if (last) given[last.order] = last;
  /** @type {string[]} */
  const notes = [];
  const source = reader(table, shape, start.from, notes);
  const found = [];
  const firstTop = shape.all.length ? shape.spot(firstOfBody(shape)).top : 0;
  let at = start.from;
  let before = last;
  const count = shape.all.length;
  for (; at < count && found.length < request.most; at++) {
    const row = source.read(at);
    if (!row) continue;
    const spot = shape.spot(at);
    // A row that has the focus stays in a virtual grid, however far it is from the others.
    if (found.length && before && spot.index && before.index && spot.index > before.index + 1 && shape.aria) break;
    if (before && spot.order <= before.order) spot.order = before.order + 1;
    spot.said = dom.text(spot.el);
    spot.prior = before ? before.said : "";
    spot.at = at;
    spot.first = firstTop;
    given[spot.order] = before = spot;
    found.push({ order: spot.order, cells: row.cells, whole: row.whole });
  }
  const counted = Number(dom.attr(table, "aria-rowcount")) > 0;
  const heads = shape.aria && shape.aria.head.length;
  const stated = !counted ? undefined : shape.aria ? Number(dom.attr(table, "aria-rowcount")) - (heads || 0) : tables.rowCount(table);
  const lastDrawn = at < count && found.length === request.most ? Infinity : before ? before.bottom : 0;
  const beyond = shape.scroller !== dom.scroller() && shape.scroller.scrollHeight - lastDrawn > shape.height;
  return {
    columns: source.columns, rows: found, gap: start.gap, more: found.length === request.most, notes, stated,
    count, end_seen: !count || shape.spot(count - 1).top < shape.scroller.scrollTop + shape.height,
    width: Math.max(0, Number(dom.attr(table, "aria-colcount")) || 0),
    virtual: beyond && (dom.contains(table, shape.scroller) || dom.parent(table) === shape.scroller || dom.parent(dom.parent(table) || table) === shape.scroller)
  };
}

/** Scrolls the table: to its `start`, `on` past what is drawn, `back` to the last row that was read, or across to `x`.
 * @param {Asked<"turn">} request @returns {Reply<"turn">} */
export function turn(request) {
  const table = nodes.any(request.node);
  const shape = outline(table);
  const count = shape.all.length;
  if (!count) return { moved: false, next: null };
  if (request.way === "across") {
    // Only a grid with roles leaves columns out, and the pinned part of its rows does not scroll.
    const parts = shape.aria ? shape.all[count >> 1].parts : [];
    let side = null;
    for (let i = 0; !side && i < parts.length; i++) side = scrollerOf(parts[i], true);
    if (!side) return { moved: false, next: null };
    const was = side.scrollLeft;
    dom.scrollTo(side, request.x, side.scrollTop);
    const end = request.x >= side.scrollWidth - side.clientWidth - 1;
    return { moved: side.scrollLeft !== was, next: end ? null : request.x + Math.ceil(side.clientWidth * 0.8) };
  }
  const scroller = shape.scroller;
  const now = scroller.scrollTop;
  const box = dom.box(table);
  const inner = dom.contains(table, scroller) || (scroller !== dom.scroller() && box.top - shape.origin < 200);
  const last = request.after === null ? null : given[request.after];
  let goal = now;
  if (request.way === "start") {
    if (inner || shape.spot(firstOfBody(shape)).top - (box.top - shape.origin) > 300) goal = inner ? 0 : box.top - shape.origin;
  } else if (request.way === "back" && last) {
    goal = last.top - shape.height / 4;
  } else if (last) {
    // As much is drawn ahead of the view at the next place as here, so the step can be nearly all that is drawn.
    const drawnFrom = Math.max(shape.spot(Math.min(firstOfBody(shape) + 1, count - 1)).top, now - shape.height * 2);
    goal = Math.max(now + shape.height / 2, now + last.top - drawnFrom - (last.bottom - last.top) * 2);
    // A page that holds the table is scrolled no further than the table's end.
    if (!inner) goal = Math.max(now, Math.min(goal, box.bottom - shape.origin - shape.height / 2));
  }
  dom.scrollTo(scroller, scroller.scrollLeft, goal);
  return { moved: Math.abs(scroller.scrollTop - now) >= 1, next: null };
}

