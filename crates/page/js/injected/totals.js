// Finds words near a table that may mean that it has more rows than it shows. They are grounds for doubt, and never a total.

import * as dom from "#dom";
import * as util from "../util.js";
import * as roles from "./roles.js";

/** Each has the count, if any, as its first group. */
const SIGNS = [
  /(?:total|gesamt|insgesamt|\u5171|\u5168)[^\d$\u20ac\u00a3\u00a5]{0,12}(\d+(?:[,.]\d{3})*)(?![.,]?\d| ?[$\u20ac\u00a3%])/i,
  /(?:^|[\s(])(\d+(?:[,.]\d{3})*) (?:in )?(?:total|found|matches|hits|treffer)\b/i,
  /\band \d+ (?:more|others?)\b|\blimit reached/i,
  /\b(?:show|view|see) all(?: \(?(\d+(?:[,.]\d{3})*))?/i,
  /\b(?:only|limited to) (?:the )?(?:first|top|last|latest) \d+|\b(?:first|top|last|latest) \d+ \w+ (?:are )?(?:shown|displayed)/i
];
/** In a title or a row across the table, a number with less around it will do. */
const TITLE_SIGNS = SIGNS.concat([/\((?!(?:19|20)\d\d\))(\d+(?:[,.]\d{3})*)\)$/, /^(\d+(?:[,.]\d{3})*) [a-z]{3,}s$/i]);

/** @param {string} text @param {RegExp[]} signs @param {protocol.Hint[]} found */
function search(text, signs, found) {
  for (let i = 0; i < signs.length; i++) {
    const sign = signs[i].exec(text);
    if (sign) found.push({ words: i < SIGNS.length ? sign[0] : text, count: sign[1] ? Number(sign[1].replace(/\D/g, "")) : null });
  }
}

/** What the table's own rows and title say, and the few elements just before and after it. @param {El} table
 * @param {boolean} paged Its pager is known, so that signs of one say nothing. */
export function hints(table, paged) {
  /** @type {protocol.Hint[]} */
  const found = [];
  for (let i = 0, rows = table.rows || [], count = rows.length; i < count; i = i === 200 ? Math.max(201, count - 5) : i + 1) {
    const across = rows[i].cells.length === 1 && dom.shown(rows[i]);
    const folded = dom.attr(rows[i], "aria-expanded") === "false" || (across && /aria-expanded="?false/.test(rows[i].innerHTML));
    if (folded) found.push({ words: util.squash(dom.text(rows[i])), count: null });
    else if (across) search(util.squash(dom.text(rows[i])), dom.tag(rows[i].parentNode) === "tbody" && i < count - 1 ? [] : TITLE_SIGNS, found);
  }
  if (table.caption) search(util.squash(dom.text(table.caption)), TITLE_SIGNS, found);
  for (let /** @type {El | null} */ box = table, up = 0; box && box !== document.body && up < 3; box = dom.parent(box), up++) {
    const rows = paged || !table.rows ? 0 : table.rows.length;
    if (searchBeside(box, "previousSibling", rows, found) + searchBeside(box, "nextSibling", rows, found)) break;
  }
  return found.slice(0, 8);
}

/** Returns how many neighbours on that side have words.
 * @param {El} box @param {"previousSibling" | "nextSibling"} side
 * @param {number} rows How many the table has, if signs of a pager count. @param {protocol.Hint[]} found */
function searchBeside(box, side, rows, found) {
  let count = 0;
  for (let near = /** @type {El} */ (box[side]); near && count < 2; near = /** @type {El} */ (near[side])) {
    const isElement = dom.isElement(near) && !roles.isUnread(dom.tag(near)) && dom.shown(near);
    if (isElement && (dom.tag(near) === "table" || dom.text(near).length > 600)) return count + 1;
    const text = util.squash(isElement ? dom.shownText(near) : near.nodeType === 3 ? near.nodeValue : "");
    const isTitle = isElement && side === "previousSibling" && /^(h\d|header)$/.test(dom.tag(near));
    if (text) search(text, isTitle ? TITLE_SIGNS : SIGNS, found);
    const size = /(\d+) (?:\w+ )?(?:per|\/) ?page/i.exec(text);
    const choice = isElement && /^page\b/i.test(text) && dom.byTag(near, "option")[1];
    if (rows && (choice || (size && rows >= Number(size[1])))) found.push({ words: text, count: null });
    if (text) count++;
  }
  return count;
}
