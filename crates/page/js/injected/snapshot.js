// A frame's snapshot: the whole of it, a page of it, or the lines that match a search.

import * as dom from "#dom";
import * as util from "../util.js";
import * as changes from "./changes.js";
import * as chunks from "./chunks.js";
import * as drawnState from "./drawn-state.js";
import * as edits from "./edits.js";
import * as lines from "./lines.js";
import * as nodes from "./nodes.js";
import * as tables from "./tables.js";
import { walk } from "./walk.js";
/** @import { Entry } from "./lines.js" */

const MAX_MATCHES = 500;

/** Whether the agent has asked to see this document, and has not just come by it. */
let wanted = false;

/** @param {Entry | undefined} entry @param {string} needle */
function matches(entry, needle) {
  if (!entry || !("parts" in entry)) return false;
  const words = [];
  const printed = [];
  for (let i = 0; i < entry.parts.length; i++) {
    const part = entry.parts[i];
    const item = typeof part !== "string" && part;
    const told = item && item.facts;
    const text = typeof part === "string" ? part : "|";
    words.push(item && told ? [told.name, told.value, told.kind === "select" ? dom.text(item.el) : ""].join(" ") : text);
    printed.push(told ? [told.kind, told.name, told.value ? "= " + told.value : "", told.options ? "(" + told.options.join(", ") + ")" : "",
      told.kind === "table" && told.count ? told.count + (told.count > 1 ? " rows" : " row") : "", told.state.join(" ")].join(" ") : text);
  }
  return plain(words.join(" ")).indexOf(needle) >= 0 || plain(printed.join(" ")).indexOf(needle) >= 0;
}

/** Words as a search compares them: without their case, quotes and refs. @param {string} text */
function plain(text) {
  return util.squash(text.replace(/\\?"|\[e\d+\]/g, "")).toLowerCase();
}

/** Whether there may be matches in it that this walk cannot see. @param {Entry} entry */
function hidesMore(entry) {
  const part = "parts" in entry && entry.parts[0];
  if (!part || typeof part === "string") return false;
  return part.facts.kind === "frame" || (part.facts.kind === "table" && tables.isVirtual(part.el));
}

/** @param {Entry | undefined} entry */
function isRow(entry) {
  return !!entry && "parts" in entry && entry.row;
}

/** Keeps the matches, the lines beside them and above them, each table's first row, and what may hide more.
 * @param {Entry[]} all @param {string} needle @param {number} limit */
function search(all, needle, limit) {
  /** @type {boolean[]} */
  const keep = [];
  /** @type {boolean[]} */
  const hits = chunks.each(all, (entry, found) => {
    chunks.spend();
    found.push(matches(entry, needle));
  }).slice(0);
  /** @type {number[]} */
  const above = [];
  let count = 0;
  for (let i = 0; i < all.length; i++) {
    above[all[i].depth] = i;
    hits[i] = hits[i] && ++count <= limit;
    if (!hits[i] && !hidesMore(all[i])) continue;
    keep[i] = true;
    for (let depth = 0; depth < all[i].depth; depth++) {
      keep[above[depth]] = true;
      if (isRow(all[above[depth] + 1])) keep[above[depth] + 1] = true;
    }
    if (!hits[i] || isRow(all[i])) continue;
    if (all[i - 1] && all[i - 1].depth === all[i].depth) keep[i - 1] = true;
    for (let j = i + 1; j <= i + 2 && all[j] && all[j].depth >= all[i].depth; j++) keep[j] = true;
  }
  const kept = chunks.each(all, (entry, out, index) => keep[index] && out.push(lines.report(entry)));
  return { lines: kept, matches: count };
}

/** @param {Asked<"snapshot">} request @returns {Reply<"snapshot">} */
export function snapshot(request) {
  const job = chunks.keep(() => {
    drawnState.learn();
    wanted = wanted || (request.ranked && (!request.passing || (!!dom.root() && dom.scroller().scrollTop > 0)));
    const root = request.node ? nodes.get(request.node) : dom.root();
    const taken = request.node || request.find ? { touched: [], restyled: false, news: { messages: [], complaints: [] } } : changes.take();
    const step = root && walk(root, {
      budget: request.find ? Infinity : request.budget, skip: request.skip, ranked: request.ranked,
      fill: request.fill, touched: taken.touched, searching: !!request.find, brief: request.ranked && !wanted
    });
    return { seen: taken, step, all: /** @type {Entry[] | null} */ (root ? null : []) };
  });
  const seen = job.seen;
  const all = (job.all = job.all || (job.step && job.step()));
  if (!all) throw chunks.PAUSE;
  const found = request.find ? search(all, plain(request.find) || request.find, MAX_MATCHES + request.skip) :
    { lines: chunks.each(all, (entry, out) => { out.push(lines.report(entry, request.test_ids)); }), matches: 0 };
  if (request.ranked) edits.reported();
  const starts = [];
  for (let i = 0; request.ranked && i < all.length; i++) {
    const entry = all[i];
    if ("parts" in entry) starts.push(entry.el);
  }
  return {
    vanished: request.ranked ? changes.vanished(starts) : [],
    title: util.cut(util.squash(document.title), 200), lines: found.lines, matches: found.matches,
    news: seen.news, touched: seen.touched.length > 0, restyled: seen.restyled
  };
}
