// Works out the fewest facts by which a flow can find an element again. Its place among others is never one.

import * as dom from "#dom";
import * as util from "../util.js";
import * as codes from "./codes.js";
import * as kinds from "./kinds.js";
import * as locate from "./locate.js";
import * as names from "./names.js";
import * as nodes from "./nodes.js";
import * as priority from "./priority.js";
import * as records from "./records.js";
import * as roles from "./roles.js";
import * as saved from "./saved.js";
import * as sections from "./sections.js";
import * as tables from "./tables.js";

/** @typedef {protocol.SavedTarget} Target */

/** @param {Target} target @param {Partial<Target>} more @returns {Target} */
function plus(target, more) {
  /** @type {any} */
  const both = {};
  /** @param {any} from */
  function take(from) {
    for (const key in from) if (Object.prototype.hasOwnProperty.call(from, key) && from[key] !== undefined) both[key] = from[key];
  }
  take(target);
  take(more);
  return both;
}

/** Whether it is in a record that could be another one next time. @param {El} el @param {string} kind */
function needsRow(el, kind) {
  const record = records.of(el);
  if (!record || priority.isInMenu(el)) return false;
  const isLayout = dom.tag(record.el) === "tr" && record.el.cells.length < 3;
  return record.el === el || (record.listed && !isLayout && !roles.isField(kind));
}

/** @param {Asked<"sight">} request @returns {Reply<"sight">} */
export function sight(request) {
  const el = nodes.get(request.node);
  const own = kinds.of(el);
  const isText = !roles.isField(own) && (request.reads || /^(element|region|heading)$/.test(own));
  const cells = saved.cells(el);
  const header = saved.header(el);
  const record = records.of(el);
  const isRecord = cells.length > 1 && !!record && record.el === el;
  const name = isText ? util.cut(util.squash(dom.text(el)), 200) : names.lasting(el, own, names.of(el, own));
  const plain = plus({ kind: isText ? "text" : own }, { name: isRecord || (isText && request.reads) || !name ? undefined : name });
  const rivals = locate.alike(plain);
  const left = (/** @type {Target} */ target) => saved.narrow(rivals, target).length;
  const isAlone = (/** @type {Target} */ target) => {
    const found = saved.narrow(rivals, target);
    return found.length === 1 && (found[0].el === el || (plain.name !== undefined && rivals.length > 1 && !cells.length && !saved.narrow(rivals, plain)[1]));
  };

  /** @type {Partial<Target>[]} */
  const rows = [];
  // A figure is the likelier to change.
  for (let i = 0; i < cells.length * 2; i++) {
    const cell = cells[i % cells.length];
    if (/\d/.test(cell.text) === i >= cells.length && !(request.reads && cell.text === name)) rows.push({ row: cell.text, column: cell.column });
  }
  /** @type {Partial<Target>[]} */
  const marks = [];
  for (let all = saved.attributes(el), i = 0; i < all.length; i++) marks.push({ attribute: all[i] });
  /** @type {Partial<Target>[]} */
  const places = sections.headings(el)[0] ? [{ under: sections.headings(el)[0] }] : [];
  if (plain.name === undefined && isText && header && tables.isCell(el)) plain.header = header;
  else if (plain.name === undefined && /^\D+$/.test(saved.before(el))) places.unshift({ after: saved.before(el) });

  let target = plain;
  const required = plain.header || (plain.name !== undefined || isRecord) && needsRow(el, own) ? [rows] : [];
  // Two like parts of a form pass for records only while they stand side by side.
  const further = plain.name === undefined ? [marks, places, rows] : record && records.isItem(record.el) ? [rows, places, marks] : [places, rows, marks];
  for (let turns = required.concat(further), turn = 0; turn < turns.length; turn++) {
    const must = target === plain && (required.length > 0 || plain.name === undefined);
    if (!must && isAlone(target)) break;
    let best = null;
    for (let i = 0; i < turns[turn].length; i++) {
      const narrower = plus(target, turns[turn][i]);
      if (best ? left(narrower) < left(best) : must || left(narrower) < left(target)) best = narrower;
    }
    target = best || target;
  }
  for (let i = 0; i < marks.length; i++) {
    const attribute = marks[i].attribute || "";
    const selector = "[" + attribute.replace("=", '="') + '"]';
    if (!target.hint && !target.attribute && /^(name|id)=[^"\\]+$/.test(attribute) && dom.query(selector).length === 1) target.hint = attribute;
  }
  const hasFacts = target !== plain || plain.name !== undefined;
  return { target, sure: hasFacts && isAlone(target), cells, header, confidential: own === "password" || codes.takes(el) };
}
