// Finds a table's pager: how to reach its first and its next page, and how many rows it says that there are.

import * as dom from "#dom";
import * as util from "../util.js";
import * as ariaGrid from "./aria-grid.js";
import * as kinds from "./kinds.js";
import * as nodes from "./nodes.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

const LEVELS = 7;
const NEXT = /^(next( page)?|older( \w+)?|weiter|n\u00e4chste( seite)?|suivante?|siguiente|go to (the )?next page)$/;
const FIRST = /^(first( page)?|erste( seite)?|go to (the )?first page)$/;
const PREVIOUS = /^(prev(ious)?( page)?|newer( \w+)?|zur\u00fcck|pr\u00e9c\u00e9dente?|anterior|go to (the )?previous page)$/;
const MORE = /^(load|show|view|see) (\d+ )?more( \w+)?$|^more results$|^mehr (laden|anzeigen)$/;
const PAGING = /pagin|pager|paging|page-?(nav|link|item|number)|\bpages\b/i;
const RANGE = /\d\s*(-|\u2013|to|bis|\u00e0)\s*\d[\d,. \u00a0]*\s*(of|von|sur|de|\/)\s*(\d+([,. \u00a0]\d{3})*)/i;
const COUNT = /(^|\s)(\d+([,.\u00a0]\d{3})*) (results|entries|records|rows|items)\b/i;

/** @param {El} el */
function isOff(el) {
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 2; node = dom.parent(node), up++) {
    if (dom.disabled(node) || dom.attr(node, "aria-disabled") === "true" || /(^|[\s_-])disabled(\s|$)/i.test(dom.attr(node, "class") || "")) return true;
  }
  return false;
}

/** What a control is for: "next", "first", "previous", "more", its page's number, or "". @param {El} el */
function meaning(el) {
  const shown = util.squash(dom.text(el) || el.value || "");
  if (/^\d{1,6}$/.test(shown.replace(/[,.]/, ""))) return shown.replace(/[,.]/, "");
  const said = [shown, dom.attr(el, "aria-label"), dom.attr(el, "title"), dom.attr(el, "rel"), dom.attr(dom.byTag(el, "img")[0] || el, "alt")];
  for (let i = 0; i < said.length; i++) {
    const words = util.squash((said[i] || "").toLowerCase().replace(/[<>|\u00ab\u00bb\u2039\u203a\u2190\u2192.\u2026]/g, " "));
    const found = NEXT.test(words) ? "next" : FIRST.test(words) ? "first" : PREVIOUS.test(words) ? "previous" : MORE.test(words) ? "more" : "";
    if (found || /^last\b/.test(words)) return found;
  }
  // Beside a single arrow, a double one leads to the end.
  return /^[>\u203a\u2192\u276f]$/.test(shown) ? "next" : /^[<\u2039\u2190\u276e]$/.test(shown) ? "previous" : /^(\u00bb|>>)$/.test(shown) ? "onward" : "";
}

/** @param {string} url */
function stem(url) {
  return url.replace(/[?#].*|page|\.html?|[\W\d_]/g, "");
}

/** Whether a control is a pager's. The "Next" of a form in several steps must never pass for one. @param {El} el */
function inPager(el) {
  if (/page/i.test((dom.attr(el, "aria-label") || "") + dom.attr(el, "title") + dom.text(el))) return true;
  // A book's next chapter has `rel` too, but an address that differs in more than a number.
  if (dom.attr(el, "rel") && stem(el.href || "") === stem(location.href)) return true;
  if (/[?&\x2f](p|pg|page|start|offset|pagenum(ber)?)[=\x2f]\d|Page\$/i.test(dom.attr(el, "href") || "")) return true;
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 4; node = dom.parent(node), up++) {
    const text = util.squash(dom.text(node));
    if (text.length > 300) break;
    if (PAGING.test(dom.attr(node, "class") + " " + dom.attr(node, "id") + " " + dom.attr(node, "aria-label"))) return true;
    if (/\bpage:? ?\d+ ?(of|\/) ?\d/i.test(text) || RANGE.test(text)) return true;
  }
  return false;
}

/** The number of the present page among these, which is marked or is no control. @param {El[]} numbered */
function present(numbered) {
  let bar = dom.parent(numbered[0]);
  while (bar && !dom.contains(bar, numbered[numbered.length - 1])) bar = dom.parent(bar);
  if (bar && numbered.length === 1 && !/\d\D+\d/.test(dom.text(bar))) bar = dom.parent(bar);
  const all = bar ? dom.byTag(bar, "*") : [];
  let plain = 0;
  for (let i = 0; i < all.length; i++) {
    const number = /^\s*\d{1,6}\s*$/.test(dom.text(all[i])) ? Number(dom.text(all[i])) : 0;
    if (number && (/^(page|true)$/.test(dom.attr(all[i], "aria-current") || "") || /current|active|selected|this-page/i.test(dom.attr(all[i], "class") || ""))) return { page: number, bar };
    let linked = false;
    for (let j = 0; j < numbered.length; j++) linked = linked || dom.contains(numbered[j], all[i]) || dom.contains(all[i], numbered[j]);
    if (number && !linked) plain = plain || number;
  }
  return { page: plain, bar };
}

/** The controls in a box that are not part of the data, by what they are for. @param {El} box @param {El} table */
function controlsIn(box, table) {
  /** @type {Record<string, El>} */
  const found = {};
  const numbered = [];
  for (let queue = [box], i = 0; i < queue.length && i < 3000; i++) {
    const el = queue[i];
    if (el.nodeType !== 1) continue;
    const purpose = el !== table && kinds.control(el) && kinds.isLeaf(el) ? meaning(el) : null;
    // A table's own pager is a row of one cell, or in its footer.
    const record = tables.isRow(el) && dom.contains(table, el) && !(el.cells && (el.cells.length === 1 || dom.tag(/** @type {El} */ (el.parentNode)) === "tfoot"));
    if (purpose === null && !record && !(el === table && dom.tag(el) !== "table" && !ariaGrid.is(el))) {
      for (let inner = dom.children(el), j = 0; j < inner.length; j++) if (inner[j].nodeType === 1 && (j < 40 || j > inner.length - 40)) queue.push(inner[j]);
    } else if (purpose && !found[purpose] && kinds.visible(el) && (purpose === "more" || inPager(el))) {
      found[purpose] = el;
      if (/^\d/.test(purpose)) numbered.push(el);
    }
  }
  return { by: found, numbered };
}

/** The text of a box, without the table's. @param {El} box @param {El} table @returns {string} */
function around(box, table) {
  const all = box === table ? [] : dom.children(box);
  let text = "";
  for (let i = 0; i < all.length; i++) {
    const el = all[i];
    text += " " + (el.nodeType !== 1 ? el.nodeValue : dom.contains(el, table) ? around(el, table) : roles.isUnread(dom.tag(el)) || !dom.shown(el) ? "" : dom.shownText(el));
  }
  return text;
}

/** @param {Asked<"pager">} request @returns {Reply<"pager">} */
export function pager(request) {
  const table = nodes.any(request.node);
  for (let /** @type {El | null} */ box = table, up = 0; box && up < LEVELS && dom.tag(box) !== "html"; box = dom.parent(box), up++) {
    const found = controlsIn(box, table);
    const by = found.by;
    const now = found.numbered.length ? present(found.numbered) : { page: 0, bar: null };
    const next = by.next || (now.page && by[now.page + 1]) || by.onward || by.more;
    if (!next && !by.previous && !now.page) continue;
    const text = util.squash(around(box, table) + " " + (now.bar ? dom.shownText(now.bar) : next ? dom.text(dom.parent(next) || next) : ""));
    const range = RANGE.exec(text);
    // After its numbers, a bar may say "5000 books".
    const counted = COUNT.exec(text) || (now.bar && /(\s)(\d+([,.]\d{3})*) [a-z]{3}/.exec(" " + util.squash(dom.shownText(now.bar))));
    const stated = range ? range[3] : counted && counted[2];
    const back = now.page === 1 ? null : (by.first && !isOff(by.first) && by.first) || (now.page && by[1]) || by.previous;
    return {
      next: next && !isOff(next) ? nodes.describe(next) : null, appends: !!next && next === by.more,
      back: back && !isOff(back) ? nodes.describe(back) : null, stated: stated ? Number(stated.replace(/\D/g, "")) : null,
      says: now.page + " " + util.cut(range ? range[0] : (/page:? ?\d+/i.exec(text) || [""])[0], 100)
    };
  }
  return null;
}
