// The one walk over the DOM that makes a snapshot. It visits no node twice, takes what matters first, and stops when
// the budget is spent; the rest stays as gaps.

import * as dom from "#dom";
import * as util from "../util.js";
import * as casings from "./casings.js";
import * as changes from "./changes.js";
import * as chunks from "./chunks.js";
import * as editors from "./editors.js";
import * as face from "./face.js";
import * as facts from "./facts.js";
import * as hidden from "./hidden.js";
import * as icons from "./icons.js";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as lines from "./lines.js";
import * as members from "./members.js";
import * as messages from "./messages.js";
import * as names from "./names.js";
import * as noise from "./noise.js";
import * as priority from "./priority.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";
/** @import { Line, Gap, Entry, Sink } from "./lines.js" */

/**
 * What a node inherits from the elements around it.
 * @typedef {object} Scope
 * @property {number} depth How far its lines are indented.
 * @property {number} calls How deep the walk has recursed.
 * @property {boolean} table
 * @property {boolean} row
 * @property {boolean} joined Everything goes on one line, as in a row or a heading.
 * @property {boolean} menu
 * @property {boolean} fresh The last action changed it.
 * @property {boolean} mute Its text is hidden, or is told as a name elsewhere.
 * @property {boolean} label
 * @property {boolean} covered It is behind the open dialog.
 * @property {boolean} away It has been marked as off the screen.
 * @property {boolean} fixed It is in a bar that no scrolling moves.
 * @property {boolean} cased It is in a canvas, or in a field's label or casing, whose parts are no controls of their own.
 * @property {El | null} clip What cuts it off for good, if it is moved out of that.
 * @property {El} el The element that it is in.
 * @property {CSSStyleDeclaration} style That element's style.
 */
/** Long text is walked as strings, a line each. @typedef {(El | string)[]} Run */

/**
 * @param {El} root
 * @param {{budget: number, skip: number, ranked: boolean, fill: boolean, touched: El[], searching: boolean, brief: boolean}} options `skip` lines cost
 *   nothing. Unless `ranked`, the walk goes in page order. Unless `fill`, a long table is left short, and with
 *   `brief` a shorter one too.
 * @returns {() => Entry[] | null} Walks one chunk. It gives null until the walk has ended.
 */
export function walk(root, options) {
  /** Past this depth the rest is put off, which empties the call stack. */
  const MAX_CALLS = 200;
  const TEXT_PIECE = 800;
  const SHORT_ROW = 25;
  const BRIEF_TAIL = 1000;
  const writer = lines.writer(options.budget, options.skip);
  const ranker = options.ranked ? priority.ranker(root, options.touched, options.brief) : null;
  /** One for each rank, and last the nodes that the end of a chunk has put off.
   * @type {{gap: Gap, within: Entry[], run: Run, from: number, to: number, scope: Scope, ranks: number[]}[][]} */
  const queues = [[], [], [], [], []];
  const HALTED = queues.length - 1;
  let rank = priority.WANTED;
  let reserved = false;
  let dialogTold = false;
  const dialog = options.ranked ? layers.dialog() : null;
  /** The texts of the rows' controls that are off the screen, and have been listed once. @type {Record<string, boolean>} */
  const listedAway = {};
  /** @type {Store<boolean>} */
  const touched = dom.store();
  for (let t = 0; t < options.touched.length; t++) touched.set(options.touched[t], true);

  /** @param {Scope} scope @returns {Scope} */
  function copy(scope) {
    return {
      depth: scope.depth, calls: scope.calls, table: scope.table, row: scope.row, joined: scope.joined,
      menu: scope.menu, fresh: scope.fresh, mute: scope.mute, label: scope.label, covered: scope.covered,
      away: scope.away, fixed: scope.fixed, cased: scope.cased, clip: scope.clip, el: scope.el, style: scope.style
    };
  }

  /** @param {Sink} sink @param {Scope} scope */
  function endLine(sink, scope) {
    if (scope.joined) writer.add(sink, scope, " ");
    else sink.line = null;
  }

  /** Whether a new line starts at this node anyway. @param {El | string} node */
  function startsLine(node) {
    if (typeof node === "string") return true;
    if (!dom.isElement(node)) return false;
    const tag = dom.tag(node);
    return tag === "tr" || tag === "br" || kinds.isBlock(dom.style(node));
  }

  /** Leaves a gap for some nodes, and queues them.
   * @param {Sink} sink @param {Scope} scope @param {Run} run @param {number} from @param {number} to
   * @param {number} when @param {number[]} ranks */
  function putOff(sink, scope, run, from, to, when, ranks) {
    let noun = "";
    let count = 0;
    let content = false;
    for (let i = from; i < to && !(content && when === HALTED && writer.left === Infinity); i++) {
      const node = run[i];
      if (typeof node === "string" || (node.nodeType === 3 && !content && util.squash(node.nodeValue))) content = true;
      if (typeof node === "string" || !dom.isElement(node) || roles.isUnread(dom.tag(node))) continue;
      content = content || dom.style(node).display !== "none";
      if (!count++) noun = scope.table && tables.isRow(node) ? "row" : dom.tag(node) === "li" ? "item" : "";
    }
    if (!content) return;
    /** @type {Gap} */
    const gap = { depth: scope.depth, covered: scope.covered, noun, count, out: null };
    sink.line = null;
    sink.out.push(gap);
    queues[when].push({ gap, within: sink.out, run, from, to, scope, ranks });
  }

  /** The rank of each node that has one of its own. @param {Run} run @param {Scope} scope */
  function rankAll(run, scope) {
    /** @type {number[]} */
    const ranks = [];
    const rankOf = ranker && !scope.joined ? ranker(run.length, scope.menu) : null;
    for (let i = 0, size = 0; rankOf && i < run.length; i++) {
      const node = run[i];
      if (typeof node === "string") ranks[i] = (size += node.length) > 2 * TEXT_PIECE ? priority.TAIL : priority.WANTED;
      else ranks[i] = dom.isElement(node) && !roles.isUnread(dom.tag(node)) ? rankOf(node, i) : -1;
    }
    return ranks;
  }

  /** @param {Sink} sink @param {Scope} scope @param {Run} run @param {number} from @param {number} to
   * @param {number[]} ranks */
  function walkRun(sink, scope, run, from, to, ranks) {
    for (let i = from; i < to; i++) {
      let node = run[i];
      const spent = writer.left <= 0;
      // A gap starts only where a line does, so that lines are the same whatever is left out.
      if ((spent && !sink.line) || ((spent || chunks.tired()) && !scope.joined && startsLine(node))) {
        return putOff(sink, scope, run, i, to, spent ? priority.LAST : HALTED, ranks);
      }
      if (ranks[i] > rank && startsLine(node)) {
        let end = i + 1;
        while (end < to && (ranks[end] < 0 || ranks[end] === ranks[i])) end++;
        if (end === to || startsLine(run[end])) {
          putOff(sink, scope, run, i, end, ranks[i], ranks);
          i = end - 1;
          continue;
        }
        // Inline content follows the last of these nodes, and must stay with it.
        let last = end - 1;
        while (!startsLine(run[last])) last--;
        putOff(sink, scope, run, i, last, ranks[i], ranks);
        node = run[i = last];
      }
      if (typeof node === "string") {
        if (i > 0) sink.line = null;
        writer.add(sink, scope, node);
      } else if (dom.isElement(node)) {
        visit(sink, scope, node);
      } else if (node.nodeType === 3 && !scope.mute) {
        addText(sink, scope, node.nodeValue || "");
      }
    }
  }

  /** @param {Sink} sink @param {Scope} scope @param {Run} run */
  function walkAll(sink, scope, run) {
    const ranks = rankAll(run, scope);
    if (scope.calls > MAX_CALLS) putOff(sink, scope, run, 0, run.length, rank, ranks);
    else walkRun(sink, scope, run, 0, run.length, ranks);
  }

  /** @param {Sink} sink @param {Scope} scope @param {string} text */
  function addText(sink, scope, text) {
    const preformatted = !scope.joined && /\n/.test(text) && /^(pre|break)/.test(scope.style.whiteSpace);
    if (!preformatted) text = text.replace(/\s\s+/g, " ");
    if (!preformatted && text.length <= TEXT_PIECE) return writer.add(sink, scope, text);
    const pieces = [];
    const rows = preformatted ? text.split("\n") : [text];
    for (let i = 0; i < rows.length; i++) {
      let at = 0;
      do {
        let piece = rows[i].substr(at, TEXT_PIECE);
        if (piece.length === TEXT_PIECE) piece = piece.substring(0, piece.lastIndexOf(" ") + 1 || TEXT_PIECE);
        pieces.push(piece = piece.length > 1 ? piece.replace(/[\ud800-\udbff]$/, "") : piece);
        at += piece.length;
      } while (at < rows[i].length);
    }
    walkAll(sink, scope, pieces);
  }

  /** @param {Sink} sink @param {Scope} scope @param {El} el @param {string} kind @param {boolean} numbered */
  function addItem(sink, scope, el, kind, numbered) {
    const item = { el, facts: facts.of(el, kind), numbered };
    writer.add(sink, scope, item);
    return item;
  }

  /** Writes a line for the element, and what is in it below that line. Says whether there was anything.
   * @param {Sink} sink @param {Scope} scope @param {El} el @param {string} kind @param {boolean} numbered */
  function addParent(sink, scope, el, kind, numbered) {
    endLine(sink, scope);
    const item = addItem(sink, scope, el, kind, numbered);
    const style = scope.style;
    if (kinds.scrolls(el, style)) item.facts.state.push("scrolls");
    endLine(sink, scope);
    writer.allow();
    const inner = copy(scope);
    const before = sink.out.length;
    if (!scope.joined) inner.depth++;
    walkAll(sink, inner, kinds.drawn(el, style));
    endLine(sink, scope);
    return scope.joined || sink.out.length > before;
  }

  /** @param {Sink} sink @param {Scope} scope @param {El} el @param {string} kind */
  function addControl(sink, scope, el, kind) {
    const field = roles.isField(kind);
    if (kind === "textbox" && editors.is(el)) return addEditor(sink, scope, el);
    const builtIn = /^(input|select|textarea)$/.test(dom.tag(el)) || dom.editable(el) || roles.standsFor(el);
    if (!builtIn && (!kinds.isLeaf(el) || (dom.tag(el) === "canvas" && dom.byTag(el, "*")[0]))) return addParent(sink, scope, el, kind, true);
    if (field || (sink.line && !sink.line.prose)) endLine(sink, scope);
    addItem(sink, scope, el, kind, true);
    if (field) {
      endLine(sink, scope);
      writer.allow();
      writer.allow();
    }
    return true;
  }

  /** @param {Sink} sink @param {Scope} scope @param {El} el */
  function addEditor(sink, scope, el) {
    const searched = options.searching && !editors.isTerminal(el) && !hidden.standIn(el) ? editors.read(el, false).text.split("\n") : [];
    endLine(sink, scope);
    addItem(sink, scope, el, "textbox", true);
    endLine(sink, scope);
    if (!scope.joined) scope.depth++;
    scope.clip = null;
    walkAll(sink, scope, /** @type {Run} */ (searched.length > 1 ? searched : []).concat(editors.extras(el)));
    endLine(sink, scope);
  }

  /** Tells of what is off the screen, unless it is only a few words for a screen reader. False if it is to be told as usual.
   * @param {Sink} sink @param {Scope} scope @param {El} el */
  function addAway(sink, scope, el) {
    const content = noise.ofAway(el, scope.style);
    if (content !== "marked") return content === "nothing";
    const key = " " + util.squash(dom.text(el));
    const again = scope.row && options.ranked && listedAway[key] === true;
    listedAway[key] = scope.away = true;
    if (again) writer.add(sink, scope, " (off screen, as above) ");
    if (again) return true;
    endLine(sink, scope);
    writer.add(sink, scope, { el, facts: { kind: scope.joined ? "(off screen)" : "off screen", name: "", state: [] }, numbered: false });
    endLine(sink, scope);
    if (!scope.joined) scope.depth++;
    return false;
  }

  /** @param {Sink} sink */
  function sizeOfLine(sink) {
    return sink.line ? sink.line.size : 0;
  }

  /** @param {Sink} sink @param {Scope} scope @param {El} el @param {string} kind */
  function addRow(sink, scope, el, kind) {
    sink.line = null;
    scope.row = scope.joined = true;
    const cells = dom.children(el);
    let first = true;
    if (!kind && (dom.attr(el, "aria-level") || dom.attr(el, "aria-expanded") || dom.attr(el, "aria-selected") === "true")) kind = "row";
    const name = kind && addItem(sink, scope, el, kind, true).facts.name;
    for (let i = 0; i < cells.length; i++) {
      const cell = cells[i];
      if (!dom.isElement(cell) || dom.style(cell).display === "none" || noise.isResizer(cell)) continue;
      if (!first) writer.add(sink, scope, null);
      const told = first && name && util.squash(dom.text(cell)) === name && !kinds.control(cell) && kinds.isLeaf(cell) &&
        !dom.byTag(cell, "a")[0];
      const size = sizeOfLine(sink);
      if (!told) visit(sink, scope, cell);
      if (!told && cell.firstChild && sizeOfLine(sink) === size) writer.add(sink, scope, icons.meaning(cell) || (kinds.isLeaf(cell) ? face.text(cell) : ""));
      const order = /^(as|des)cending$/.exec(dom.attr(cell, "aria-sort") || "");
      if (order) writer.add(sink, scope, " (sorted " + order[0] + ")");
      first = false;
    }
    const line = /** @type {Line | null} */ (sink.line);
    if (line) line.index = Number(dom.attr(el, "aria-rowindex"));
    sink.line = null;
  }

  /** @param {Sink} sink @param {Scope} scope @param {El} el */
  function addFrame(sink, scope, el) {
    const box = dom.box(el);
    const area = (box.right - box.left) * (box.bottom - box.top);
    if (area < 100) return;
    const own = copy(scope);
    own.row = false;
    sink.line = null;
    addItem(sink, own, el, "frame", true).facts.count = Math.round(area);
    sink.line = null;
    // The server walks the frame with what this walk leaves.
    if (options.ranked && !reserved && area > 40000) writer.left -= options.budget / 3;
    reserved = reserved || area > 40000;
  }

  /** @param {Sink} sink @param {Scope} scope @param {El} el @param {string} tag */
  function addContent(sink, scope, el, tag) {
    const style = scope.style;
    let group = kinds.group(el);
    if (group === "table") scope.table = true;
    else if (tag === "table") scope.table = scope.table && !!el.rows[0] && roles.role(el.rows[0]) === "row";
    // A grid's scrolling body would part its rows from their pinned halves. Scrolling the grid finds it.
    if (!group && !scope.table && kinds.scrolls(el, style)) group = "region";
    if (group === "group" && !names.of(el, group)) group = "";
    if (group && !scope.joined) {
      const numbered = /^(table|region|dialog|alertdialog)$/.test(group) || kinds.scrolls(el, style) || members.isField(el, group);
      if (!addParent(sink, scope, el, group, numbered)) sink.out.pop();
    } else if (/^h[1-6]$/.test(tag) || roles.role(el) === "heading") {
      const plain = kinds.isLeaf(el) && !dom.byTag(el, "a")[0] && !dom.byTag(el, "button")[0];
      const heading = { kind: "heading", name: plain ? names.of(el, "heading") : "", state: [] };
      if (heading.name || !plain) writer.add(sink, scope, { el, facts: heading, numbered: false });
      if (sink.line && !plain) sink.line.prose = true;
      scope.joined = true;
      if (!plain) walkAll(sink, scope, kinds.drawn(el, style));
    } else if (tag === "canvas" && dom.byTag(el, "*")[0]) {
      addParent(sink, scope, el, tag, true);
    } else if (tag === "canvas" || ((tag === "img" || roles.role(el) === "img") && noise.isCaptioned(el))) {
      addItem(sink, scope, el, tag === "canvas" ? tag : "img", tag === "canvas");
    } else {
      if (tag === "label") scope.mute = scope.label = scope.mute || noise.isToldAsName(el);
      const apart = !scope.mute && (/^(del|ins|s|strike|sup|sub)$/.test(tag) ? /^\W?\d/.test(dom.text(el)) : kinds.isBoxed(el, style));
      if (apart) writer.add(sink, scope, " ");
      walkAll(sink, scope, kinds.drawn(el, style));
      if (apart) writer.add(sink, scope, /^(del|s|strike)$/.test(tag) ? " (struck out) " : " ");
    }
  }

  /** Notes what the element means for the place of those in it. @param {Scope} scope @param {El} el @param {CSSStyleDeclaration} style */
  function place(scope, el, style) {
    if (layers.isFixed(el, style)) scope.fixed = el.offsetHeight < dom.viewport().height * 0.9;
    if (scope.covered && (messages.isLive(el) || (layers.isInFront(el, style) && !dom.contains(el, dialog)))) scope.covered = false;
    if (/^visible( visible)?$/.test(style.overflow) || /^(html|body)$/.test(dom.tag(el))) return;
    scope.fixed = false;
    scope.clip = /auto|scroll/.test(style.overflow) ? null : el;
  }

  /** @param {Sink} sink @param {Scope} outer @param {El} el */
  function visit(sink, outer, el) {
    const tag = dom.tag(el);
    if (roles.isUnread(tag) || (el === dialog && dialogTold)) return;
    if (tag === "br") return endLine(sink, outer);
    const style = dom.style(el);
    // A search finds a submenu that waits off the screen.
    const sought = outer.away || (options.searching && kinds.isOffScreen(el, style));
    const gone = (tag !== "area" && kinds.hides(el, style)) || ((outer.fixed || layers.isFixed(el, style)) && !sought && layers.isOutsideWindow(el));
    const unseen = gone || style.visibility !== "visible";
    const appeared = options.ranked && changes.appeared(el, !unseen && style.opacity !== "0");
    if (gone) return;
    const scope = copy(outer);
    scope.calls++;
    scope.el = el;
    scope.style = style;
    scope.mute = unseen || outer.label;
    scope.fresh = outer.fresh || appeared || !!touched.get(el);
    scope.menu = outer.menu || priority.isMenu(el);

    const block = kinds.isBlock(style);
    if (block) endLine(sink, outer);
    place(scope, el, style);
    const cased = casings.fieldIn(el);
    // The field's line has what its casing shows.
    if (cased && !cased.value && casings.shown(cased).length) scope.mute = scope.label = true;
    scope.cased = outer.cased || !!cased || dom.tag(outer.el) === "canvas" || (tag === "label" && !!dom.labelled(el));
    let kind = unseen ? "" : kinds.control(el, style);
    if (kind === "clickable" && noise.isPart(el, scope.cased, scope.row)) kind = "";
    if (!unseen && !outer.away && el !== root && layers.isPutAway(el, style, outer.table ? null : outer.clip) && addAway(sink, scope, el)) return;
    if (unseen) walkAll(sink, scope, kinds.drawn(el, style));
    else if (roles.isFrame(tag)) addFrame(sink, scope, el);
    else if (scope.table && !scope.row && tables.isRow(el)) addRow(sink, scope, el, kind);
    // Between a grid's rows, what has listeners is the grid's own machinery.
    else if (kind && !(kind === "clickable" && scope.table && !scope.row)) addControl(sink, scope, el, kind);
    else addContent(sink, scope, el, tag);
    if (block) endLine(sink, outer);
  }

  /** How long the rows in a gap may be, going by the one before them. @param {Gap} gap @param {Entry[]} within */
  function rowSize(gap, within) {
    /** @type {Entry | null | undefined} */
    let before = within[util.indexOf(within, gap) - 1];
    while (before && "out" in before) before = before.out && before.out[before.out.length - 1];
    return Math.max(SHORT_ROW, before ? before.size : 0);
  }

  /** @param {(typeof queues)[0][0]} task */
  function resume(task) {
    const scope = copy(task.scope);
    scope.calls = 0;
    walkRun({ out: task.gap.out = [], line: null }, scope, task.run, task.from, task.to, task.ranks);
  }

  /** @type {Sink} */
  const page = { out: [], line: null };
  /** What the ends of chunks have put off, in page order. @type {(typeof queues)[0]} */
  let halted = [];
  let next = -1;

  return function () {
    if (next < 0) {
      next = 0;
      /** @type {Scope} */
      const start = {
        depth: 0, calls: 0, table: tables.isRow(root) || /^t(body|head|foot)$/.test(dom.tag(root)), row: false,
        joined: false, menu: false, fresh: false, mute: false, label: false, covered: false, away: false, fixed: false,
        cased: false, clip: root === document.body ? dom.scroller() : null, el: root, style: dom.style(root)
      };
      if (dialog) visit(page, start, dialog);
      page.line = null;
      start.covered = dialogTold = !!dialog;
      visit(page, start, root);
    }
    while (rank < HALTED && writer.left > 0) {
      if (queues[HALTED].length) halted = queues[HALTED].splice(0, queues[HALTED].length).concat(halted);
      if (chunks.tired()) return null;
      const task = halted.shift();
      const queued = !task && queues[rank][next++];
      // A few more rows of thousands help nobody, and hundreds that nobody asked for cost too much.
      const vain = queued && rank >= priority.TAIL && !options.fill && queued.gap.noun && queued.gap.count * rowSize(queued.gap, queued.within) > Math.min(writer.left / 2, options.brief ? BRIEF_TAIL : Infinity);
      if (task || (queued && !vain)) resume(task || /** @type {(typeof queues)[0][0]} */ (queued));
      if (task || queued) continue;
      rank++;
      next = 0;
    }
    return lines.flatten(page.out);
  };
}
