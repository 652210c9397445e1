// Judges an element by the facts that a flow has saved of one.

import * as dom from "#dom";
import * as util from "../util.js";
import * as chunks from "./chunks.js";
import * as facts from "./facts.js";
import * as kinds from "./kinds.js";
import * as records from "./records.js";
import * as sections from "./sections.js";
import * as tables from "./tables.js";

const isFormatting = util.oneOf("mark b strong em i u span font small");

/** @param {string | undefined} one @param {string | undefined} other */
function alike(one, other) {
  return util.squash(one).toLowerCase() === util.squash(other).toLowerCase();
}

/** One with a figure or a colon in it may be made anew each time, or count places. @param {El} el */
export function attributes(el) {
  const found = [];
  const all = [["testid", facts.testId(el)], ["name", dom.attr(el, "name")], ["id", dom.attr(el, "id")], ["href", dom.attr(el, "href")], ["value", facts.boxValue(el)]];
  for (let i = 0; i < all.length; i++) if (all[i][1] && !/[\d:]/.test(all[i][1] || "")) found.push(all[i].join("="));
  for (let node = dom.parent(el); node; node = dom.parent(node)) if (sections.isDialog(node)) return found.concat(["in=dialog"]);
  return found;
}

/** The header over the cell that it is in. @param {El} el */
export function header(el) {
  for (let /** @type {El | null} */ node = el; node; node = dom.parent(node)) {
    if (!/^t[dh]$/.test(dom.tag(node))) continue;
    const above = tables.header(node);
    // A sorted column has an arrow or a number beside its name.
    return (above && util.squash(dom.text(above).replace(/[\d\u2190-\u21ff\u25b2-\u25bf]/g, ""))) || undefined;
  }
  return undefined;
}

/** The text that stands before it. @param {El} el */
export function before(el) {
  let near = /** @type {El | null} */ (el.previousSibling);
  while (near && !dom.isElement(near) && !util.speaks(near.nodeValue || "")) near = /** @type {El | null} */ (near.previousSibling);
  return near ? util.cut(util.squash(dom.isElement(near) ? dom.text(near) : near.nodeValue), 80) : "";
}

/** @param {El} el */
function standsInText(el) {
  const isText = (/** @type {Node | null} */ near) => !!near && near.nodeType === 3 && /\S/.test(near.nodeValue || "");
  return isText(el.previousSibling) || isText(el.nextSibling);
}

/** A search marks what it has found, and `<mark>L-1</mark>2` is not `L-1`. @param {El} holder */
function wholeText(holder) {
  while (isFormatting(dom.tag(holder)) && standsInText(holder)) holder = /** @type {El} */ (dom.parent(holder));
  let text = "";
  for (let all = dom.children(holder), i = 0; i < all.length; i++) {
    text += all[i].nodeType === 3 ? all[i].nodeValue : dom.isElement(all[i]) && isFormatting(dom.tag(all[i])) && standsInText(all[i]) ? dom.text(all[i]) : " ";
  }
  return util.squash(text);
}

/** What its row, item or card shows. @param {El} el @returns {protocol.RecordCell[]} */
export function cells(el) {
  const record = records.of(el);
  const found = [];
  for (let i = 0; record && i < record.holders.length; i++) {
    const holder = record.holders[i];
    const text = record.pieces[i].sort === "text" && kinds.isInSight(holder) ? wholeText(holder) : "";
    if (util.speaks(text)) found.push({ text, column: header(holder) });
  }
  return found;
}

/** @param {El} el @param {protocol.SavedTarget} saved */
function fits(el, saved) {
  if (saved.attribute && util.indexOf(attributes(el), saved.attribute) < 0) return false;
  if (saved.after !== undefined && !alike(before(el), saved.after)) return false;
  if (saved.under !== undefined && !alike(sections.headings(el)[0], saved.under)) return false;
  if (saved.header && !(alike(header(el), saved.header) && (saved.name !== undefined || saved.kind !== "text" || tables.isCell(el)))) return false;
  if (saved.row === undefined) return true;
  for (let all = cells(el), i = 0; i < all.length; i++) {
    if (alike(all[i].text, saved.row) && (!saved.column || alike(all[i].column, saved.column))) return true;
  }
  return false;
}

/** Two links to one address do the same, and so do two like buttons of one form. @param {El} one @param {El} other */
function doSame(one, other) {
  if (records.of(one) || records.of(other) || dom.attr(one, "onclick") !== dom.attr(other, "onclick")) return false;
  if (dom.tag(one) === "a") return one.href === other.href && /^(?!#|javascript:)./i.test(dom.attr(one, "href") || "");
  const sends = (/** @type {El} */ el) => [el.type, dom.attr(el, "name"), dom.attr(el, "value"), dom.attr(el, "formaction")].join();
  return one.type === "submit" && !!one.form && one.form === other.form && sends(one) === sends(other);
}

/** Those of the matches for which every saved fact holds.
 * @template {{el: El}} M @param {M[]} matches @param {protocol.SavedTarget} saved @returns {M[]} */
export function narrow(matches, saved) {
  return chunks.each(matches, (match, found) => {
    const first = found[0] && found[0].el;
    if (fits(match.el, saved) && !(first && kinds.visible(first) && doSame(first, match.el))) found.push(match);
  });
}
