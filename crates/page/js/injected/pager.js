// Finds a table's pager: how to reach its first and its next page, and how many rows it says that there are.

import * as dom from "#dom";
import * as util from "../util.js";
import * as ariaGrid from "./aria-grid.js";
import * as kinds from "./kinds.js";
import * as nodes from "./nodes.js";
import * as priority from "./priority.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";
import * as totals from "./totals.js";

const LEVELS = 10;
const NEXT = /^(next( page)?|older( \w+)?|weiter|n\u00e4chste( seite)?|suivante?|siguiente|go to (the )?next page)$/;
const FIRST = /^(first( page)?|erste( seite)?|go to (the )?first page)$/;
const PREVIOUS = /^(prev(ious)?( page)?|newer( \w+)?|zur\u00fcck|pr\u00e9c\u00e9dente?|anterior|go to (the )?previous page)$/;
const MORE = /^(load|show|view|see) (\d+ )?more( \w+)?$|^more results$|^mehr (laden|anzeigen)$/;
const MORE_ABROAD = /(^| )(meer|mais|m\u00e1s|plus|altri|wi\u0119cej|fler|flere|\u0435\u0449[\u0435\u0451])( |$)|\u66f4\u591a|\u3082\u3063\u3068/i;
const ONWARD = /next|(load|show).?more|(chevron|arrow|angle|caret).right|[\u00bb\u203a\u2192]/i;
const PAGING = /pagin|pager|paging|page-?(nav|link|item|number)|\bpages\b/i;
const RANGE = /\d\s*(-|\u2013|to|bis|\u00e0)\s*\d[\d,. \u00a0]*\s*(of|von|sur|de|\/)\s*(\d+([,. \u00a0]\d{3})*)/i;
const COUNT = /(^|\s)(\d+([,.\u00a0]\d{3})*) (results|entries|records|rows|items)\b(?! ?(per|\/) ?page)/i;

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
  if (el.form && !el.form.elements[12] && /name="?(page|pos|offset|start)\b/i.test(el.form.innerHTML)) return true;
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

/** Whether a control that is not known to be the pager's could be, in whatever language. @param {El} el @param {string} purpose */
function mayLeadOn(el, purpose) {
  if (purpose) return /^(next|onward|2)$/.test(purpose);
  const called = [dom.attr(el, "class"), dom.attr(el, "id"), dom.attr(el, "rel"), el.innerHTML.substring(0, 300)].join(" ");
  if (/prev|first|last|back|left|&lt;|[\u00ab\u2039\u2190]/i.test(called) || /</.test(el.value || "") || !/^(button|link|clickable)$/.test(kinds.of(el))) return false;
  if (inPager(el) && !/\d/.test(dom.text(el)) && isLast(el)) return true;
  return !priority.isInMenu(el) && (ONWARD.test(called) || MORE_ABROAD.test(util.squash(dom.text(el))));
}

/** Whether no control follows it in its bar. @param {El} el */
function isLast(el) {
  const item = dom.tag(dom.parent(el) || el) === "li" ? /** @type {El} */ (dom.parent(el)) : el;
  for (let near = item.nextSibling; near; near = near.nextSibling) if (near.nodeType === 1 && dom.tag(/** @type {El} */ (near)) === dom.tag(item)) return false;
  return true;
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

/** Whether the table just before a control is another one, or another lies between the two.
 * @param {El} control @param {El} table @param {El} box */
function isAnothers(control, table, box) {
  const after = tables.follows(control, table);
  for (let all = dom.byTag(box, "table"), i = 0; i < 30 && all[i]; i++) {
    const other = all[i];
    if (dom.contains(table, other) || dom.contains(other, table) || dom.contains(other, control) || other.rows.length < 2 || !tables.holdsData(other)) continue;
    if (after ? tables.follows(other, table) && tables.follows(control, other) : tables.follows(table, other)) return true;
  }
  return false;
}

/** The controls in a box that are not part of the data, by what they are for. @param {El} box @param {El} table */
function controlsIn(box, table) {
  /** @type {Record<string, El>} */
  const found = {};
  const numbered = [];
  let stray = null;
  for (let queue = [box], i = 0; i < queue.length && i < 3000; i++) {
    const el = queue[i];
    if (!dom.isElement(el)) continue;
    const purpose = el !== table && kinds.control(el) && kinds.isLeaf(el) ? meaning(el) : null;
    // A table's own pager is a row of one cell, or in its footer.
    const record = tables.isRow(el) && dom.contains(table, el) && !(el.cells && (el.cells.length === 1 || dom.tag(/** @type {El} */ (el.parentNode)) === "tfoot"));
    if (purpose === null && !record && !(el === table && dom.tag(el) !== "table" && !ariaGrid.is(el))) {
      for (let inner = dom.children(el), j = 0; j < inner.length; j++) if (dom.isElement(inner[j]) && (j < 40 || j > inner.length - 40)) queue.push(inner[j]);
    } else if (purpose === null || isAnothers(el, table, box)) {
      continue;
    } else if (purpose && !found[purpose] && kinds.visible(el) && (purpose === "more" || inPager(el))) {
      found[purpose] = el;
      if (/^\d/.test(purpose)) numbered.push(el);
    } else if (mayLeadOn(el, purpose) && !found[purpose] && kinds.visible(el) && !isOff(el)) {
      stray = stray || el;
    }
  }
  return { by: found, numbered, stray };
}

/** A choice of 25 or 50 entries says nothing of how many there are. @param {El} el */
function withoutOptions(el) {
  let text = dom.tag(el) === "select" ? "" : dom.shownText(el) || "";
  for (let all = dom.byTag(el, "select"), i = 0; i < 4 && all[i]; i++) text = text.replace(dom.shownText(all[i]) || "", " - ");
  return text;
}

/** The text of a box, without the table's. @param {El} box @param {El} table @returns {string} */
function around(box, table) {
  const all = box === table ? [] : dom.children(box);
  let text = "";
  for (let i = 0; i < all.length; i++) {
    const el = all[i];
    text += " " + (!dom.isElement(el) ? el.nodeValue : dom.contains(el, table) ? around(el, table) : roles.isUnread(dom.tag(el)) || !dom.shown(el) ? "" : withoutOptions(el));
  }
  return text;
}

/** @param {string} text */
function hasPagesLeft(text) {
  const page = /\bpage:? ?(\d+) ?(of|von|sur|de|\/) ?(\d+)/i.exec(text);
  return !!page && Number(page[1]) < Number(page[3]);
}

/** Notes what a box without a pager says of more rows, unless it may be about another table.
 * @param {protocol.Pager} signs @param {El} box @param {El} table @param {El | undefined} control */
function noteSigns(signs, box, table, control) {
  for (let all = dom.byTag(box, "table"), i = 0; i < 30 && all[i]; i++) {
    if (!dom.contains(table, all[i]) && !dom.contains(all[i], table) && all[i].rows.length > 1 && tables.holdsData(all[i])) return;
  }
  const text = util.squash(around(box, table) + " " + (table.caption ? dom.text(table.caption) : ""));
  const range = RANGE.exec(text) || /(?:showing|first|top|last) (\d[\d,.]*) (?:\w+ )?(of) (\d+([,.]\d{3})*)/i.exec(text);
  const counted = text.length < 300 && COUNT.exec(text);
  const stated = range ? range[3] : counted && counted[2];
  signs.stated = signs.stated || (stated ? Number(stated.replace(/\D/g, "")) : null);
  signs.stray = signs.stray || (control && nodes.describe(control));
  signs.pages_left = signs.pages_left || hasPagesLeft(text);
}

/** @param {Asked<"pager">} request @returns {Reply<"pager">} */
export function pager(request) {
  const table = nodes.any(request.node);
  /** @type {protocol.Pager} */
  const unpaged = { appends: false, says: "", pages_left: false, hints: totals.hints(table, false) };
  for (let /** @type {El | null} */ box = table, up = 0; box && up < LEVELS && dom.tag(box) !== "html"; box = dom.parent(box), up++) {
    const found = controlsIn(box, table);
    const by = found.by;
    const now = found.numbered.length ? present(found.numbered) : { page: 0, bar: null };
    const next = by.next || (now.page && by[now.page + 1]) || by.onward || by.more;
    if (!next && !by.previous && !now.page) {
      noteSigns(unpaged, box, table, found.stray || found.numbered[1] || by[2]);
      continue;
    }
    const text = util.squash(around(box, table) + " " + (now.bar ? dom.shownText(now.bar) : next ? dom.text(dom.parent(next) || next) : ""));
    const range = RANGE.exec(text);
    // After its numbers, a bar may say "5000 books".
    const counted = COUNT.exec(text) || (now.bar && /(\s)(\d+([,.]\d{3})*) [a-z]{3}/.exec(" " + util.squash(dom.shownText(now.bar))));
    const stated = range ? range[3] : counted && counted[2];
    const back = now.page === 1 ? null : (by.first && !isOff(by.first) && by.first) || (now.page && by[1]) || by.previous;
    return {
      next: next && !isOff(next) ? nodes.describe(next) : null, appends: !!next && next === by.more,
      back: back && !isOff(back) ? nodes.describe(back) : null, stated: stated ? Number(stated.replace(/\D/g, "")) : null,
      hints: totals.hints(table, true), pages_left: hasPagesLeft(text), stray: !next && found.stray ? nodes.describe(found.stray) : null,
      says: now.page + " " + util.cut(range ? range[0] : (/page:? ?\d+/i.exec(text) || [""])[0], 100)
    };
  }
  return unpaged;
}
