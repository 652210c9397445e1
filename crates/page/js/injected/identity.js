// Decides whether two readings show the same record. A change is tolerated only on evidence: a refusal costs the agent
// one call, where the other mistake deletes the wrong record.

import * as util from "../util.js";

/** @typedef {protocol.Piece} Piece */

/** @param {string} text */
export function withoutFigures(text) {
  return text.replace(/[-+\u2212]?\d[\d.,:]*/g, "#");
}

/** Whether it has no word, apart from a currency or a unit. @param {string} text */
export function isFigure(text) {
  return !util.speaks(withoutFigures(text).replace(/\b[A-Z]{3}\b|# ?[a-z]{1,2}\b/, ""));
}

/** Whether the two are equal, or differ by what the agent did to that control. @param {Piece} seen @param {Piece} now */
export function agree(seen, now) {
  return seen.text === now.text || (now.was !== undefined && (now.was === seen.text || now.was === seen.was));
}

/** @param {Piece[]} pieces @param {boolean} buttons */
function only(pieces, buttons) {
  const kept = [];
  for (let i = 0; i < pieces.length; i++) if ((pieces[i].sort === "button") === buttons) kept.push(pieces[i]);
  return kept;
}

/** Whether one list is the other with pieces left out. @param {Piece[]} a @param {Piece[]} b @returns {boolean} */
function nested(a, b) {
  if (a.length > b.length) return nested(b, a);
  let i = 0;
  for (let j = 0; j < b.length && i < a.length; j++) if (a[i].text === b[j].text) i++;
  return i === a.length;
}

/**
 * The pieces of a record that have changed with no evidence that it is still the same. Null if no evidence could help.
 * @param {Piece[]} seen @param {Piece[]} now
 * @param {boolean} listed It is one of several, so a field that is blank again may be another's.
 * @returns {{at: number, text: string}[] | null} They differ in their figures alone, so they may be ticking.
 */
export function unexplained(seen, now, listed) {
  // Buttons come and go as the pointer passes.
  if (seen.length !== now.length && nested(only(seen, true), only(now, true))) {
    seen = only(seen, false);
    now = only(now, false);
  }
  if (seen.length !== now.length) return null;
  const open = [];
  let afterEdit = false;
  for (let i = 0; i < now.length; i++) {
    if (seen[i].text === now[i].text || (!listed && seen[i].was === now[i].text)) continue;
    if (agree(seen[i], now[i])) afterEdit = afterEdit || now[i].sort === "field";
    // What follows from the field that was just set: a line's total, or the next field's value.
    else if (afterEdit && (now[i].sort === "field" || (isFigure(seen[i].text) && isFigure(now[i].text)))) continue;
    else if (withoutFigures(seen[i].text) === withoutFigures(now[i].text)) open.push({ at: i, text: now[i].text });
    else return null;
  }
  return open;
}

/** The words of a record, by which it is told from its neighbours while its figures tick. @param {Piece[]} pieces */
export function words(pieces) {
  let all = "";
  for (let i = 0; i < pieces.length; i++) if (pieces[i].sort !== "button") all += "\n" + withoutFigures(pieces[i].text);
  return all;
}
