// Gathers a snapshot's text and elements into lines, and counts what they will cost.

import * as util from "../util.js";
import * as changes from "./changes.js";
import * as facts from "./facts.js";
import * as nodes from "./nodes.js";
import * as roles from "./roles.js";
/** @import { Scope } from "./walk.js" */

/** @typedef {{el: El, facts: Facts, numbered: boolean}} Item */
/** A part of a line: text, an element, or null between two cells. @typedef {string | Item | null} Part */
/**
 * @typedef {object} Line
 * @property {El} el The element that it starts in.
 * @property {number} depth
 * @property {boolean} row
 * @property {number} [index] A row's place, where its grid states it.
 * @property {boolean} fresh
 * @property {boolean} covered
 * @property {boolean} prose It has words, between which elements may stand.
 * @property {Part[]} parts
 * @property {number} size
 */
/** Nodes that are put off. Once they are walked, `out` has their lines.
 * @typedef {{depth: number, covered: boolean, noun: string, count: number, out: Entry[] | null}} Gap */
/** @typedef {Line | Gap} Entry */
/** Where the walk writes. @typedef {{out: Entry[], line: Line | null}} Sink */

/** A line that has grown past this takes no more parts. */
const LINE_SIZE = 1000;

/** About how many characters the server will write for an element. @param {Facts} found */
function cost(found) {
  const options = found.options ? found.options.join(", ").length + 14 : 0;
  const value = found.value ? found.value.length + 5 : 0;
  return found.kind.length + found.name.length + value + options + found.state.join(" ").length + 11;
}

/** @param {number} budget Characters. @param {number} free How many lines come first, and cost nothing. */
export function writer(budget, free) {
  const self = { left: budget, add, allow };

  /** Makes up for a line that `flatten` may drop. */
  function allow() {
    if (free > 0) free++;
  }

  /** @param {Sink} sink @param {Scope} scope @param {Part} part */
  function add(sink, scope, part) {
    let line = sink.line;
    const blank = typeof part === "string" && !/[^\s\u00a0]/.test(part);
    if (blank && !line) return;
    let size = 3;
    if (!line) {
      line = { el: scope.el, depth: scope.depth, row: scope.row, covered: scope.covered, fresh: false, parts: [], size: 0, prose: false };
      sink.out.push(sink.line = line);
      size += scope.depth * 2;
      free--;
    }
    const last = line.parts.length - 1;
    if (typeof part !== "string") {
      line.parts.push(part);
      if (part) size += cost(part.facts) - 3;
    } else if (typeof line.parts[last] === "string") {
      line.parts[last] += part;
      size = blank ? 0 : part.length;
    } else {
      line.parts.push(part);
      size = blank ? 0 : size + part.length;
    }
    if (typeof part === "string" && util.speaks(part)) line.prose = true;
    if (scope.fresh && !blank) line.fresh = true;
    line.size += size;
    if (free < 0) self.left -= size;
    if (line.size > LINE_SIZE) sink.line = null;
  }

  return self;
}

/** Drops blank text, and says whether anything is left. @param {Line} line */
function tidy(line) {
  const parts = [];
  let filled = false;
  for (let i = 0; i < line.parts.length; i++) {
    let part = line.parts[i];
    if (typeof part === "string") part = util.squash(part);
    // Between links, bars and dots are only decoration.
    const filler = typeof part === "string" && !line.row && !line.prose && /^[|\u00b7\u2022/,:*]*$/.test(part);
    if (part !== "" && !filler) parts.push(part);
    if (part && !filler) filled = true;
  }
  const named = line.row && parts[0];
  // A row that takes clicks is named by its first words.
  if (named && typeof named !== "string" && named.facts.name && typeof parts[1] === "string" && (parts[1] + " ").indexOf(named.facts.name + " ") === 0) {
    parts[1] = parts[1].substring(named.facts.name.length + 1);
    if (!parts[1]) parts.splice(1, 1);
  }
  line.parts = parts;
  return filled;
}

/** Whether a line only repeats the name of the element that another line is made of.
 * @param {Entry | undefined} text @param {Entry | undefined} element @param {boolean} fieldsOnly */
function repeats(text, element, fieldsOnly) {
  if (!text || !element || !("parts" in text) || !("parts" in element) || text.row) return false;
  const first = text.parts[0];
  const item = element.parts[0];
  // A label that is no `<label>` takes clicks for its field.
  const words = !first || typeof first === "string" ? first : fieldsOnly && first.facts.kind === "clickable" && first.facts.name;
  if (text.parts.length > 1 || !words || !item || typeof item === "string") return false;
  const field = roles.isField(item.facts.kind) || /^(radiogroup|group|listbox)$/.test(item.facts.kind);
  return (field || (!fieldsOnly && text.depth > element.depth)) &&
    words.replace(/^\* ?|[ :*]+$/g, "") === item.facts.name;
}

/** Virtual grids keep their rows in any order, and pinned columns in rows of their own. This puts each run of
 * numbered rows as it is on the screen. @param {Entry[]} all */
function orderRows(all) {
  /** @type {Entry[]} */
  const ordered = [];
  let start = 0;
  for (let i = 0; i < all.length; i++) {
    const line = all[i];
    if (!("parts" in line) || !line.index) {
      start = ordered.push(line);
      continue;
    }
    let at = ordered.length;
    while (at > start && Number(/** @type {Line} */ (ordered[at - 1]).index) > line.index) at--;
    const before = at > start ? /** @type {Line} */ (ordered[at - 1]) : null;
    if (before && before.index === line.index) before.parts = before.parts.concat([null], line.parts);
    else ordered.splice(at, 0, line);
  }
  return ordered;
}

/** The lines and the gaps that are left, in page order. @param {Entry[]} out @returns {Entry[]} */
export function flatten(out) {
  /** @type {Entry[]} */
  let all = [];
  const stack = [{ entries: out, next: 0 }];
  while (stack.length) {
    const top = stack[stack.length - 1];
    const entry = top.entries[top.next++];
    if (!entry) stack.pop();
    else if ("parts" in entry) { if (tidy(entry)) all.push(entry); }
    else if (entry.out) stack.push({ entries: entry.out, next: 0 });
    else all.push(entry);
  }
  all = orderRows(all);
  const kept = [];
  for (let i = 0; i < all.length; i++) {
    if (!repeats(all[i], all[i + 1], true) && !repeats(all[i], all[i - 1], false)) kept.push(all[i]);
  }
  return kept;
}

/** A line or gap as the server takes it. Only now do its elements get their numbers. @param {Entry} entry
 * @param {boolean} [testIds] */
export function report(entry, testIds) {
  if (!("parts" in entry)) return { depth: entry.depth, covered: entry.covered || undefined, gap: { noun: entry.noun, count: entry.count } };
  const parts = [];
  for (let i = 0; i < entry.parts.length; i++) {
    const part = entry.parts[i];
    if (testIds && part && typeof part !== "string") part.facts.test_id = facts.testId(part.el);
    parts[i] = part && typeof part !== "string" ? (part.numbered ? nodes.number(part.el, part.facts) : part.facts) : part;
  }
  return {
    anchor: changes.anchor(entry.el), depth: entry.depth, row: entry.row || undefined,
    fresh: entry.fresh || undefined, covered: entry.covered || undefined, parts
  };
}
