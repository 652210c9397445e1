// Decides whether two readings of a row show the same record. When in doubt they do not: that costs the agent one
// call, where the other mistake deletes the wrong record.

import * as util from "../util.js";

const CLOCK = new RegExp([
  "\\d{1,2}:\\d\\d(:\\d\\d)?([.,]\\d+)?( ?[ap]m\\b)?",
  "\\b\\d+([.,]\\d+)? ?(%|(ms|s|secs?|seconds?|mins?|minutes?|h|hrs?|hours?)\\b( ago)?|(m|d|days?) ago)",
  "\\bjust now\\b"
].join("|"), "gi");
// Counts, prices and timestamps. Not what looks like an id or a date: 1001, 007, #12, A-12, 12/11.
const MEASURE = /(^|[^\w#/.,-])[-+]?(\d[\d,]*\.\d+|0|[1-9]\d{0,2}(,\d{3})*|\d{13,})(?![\d/-]|[.,]\d)/g;

/** @param {string[]} pieces @param {RegExp} pattern @param {string} blank */
function mask(pieces, pattern, blank) {
  const masked = [];
  for (let i = 0; i < pieces.length; i++) masked[i] = pieces[i].replace(pattern, blank);
  return masked;
}

/** @param {string[]} a @param {string[]} b */
function equal(a, b) {
  return a.join("\n") === b.join("\n");
}

/** Whether one list is the other with pieces left out. @param {string[]} a @param {string[]} b @returns {boolean} */
function nested(a, b) {
  if (a.length > b.length) return nested(b, a);
  let i = 0;
  for (let j = 0; j < b.length && i < a.length; j++) if (a[i] === b[j]) i++;
  return i === a.length;
}

/** The first piece in words that no other row has, or -1. @param {string[]} pieces @param {string[][]} others */
function anchor(pieces, others) {
  for (let i = 0; i < pieces.length; i++) {
    let telling = util.speaks(pieces[i].replace(/\d/g, ""));
    for (let j = 0; telling && j < others.length; j++) telling = util.indexOf(others[j], pieces[i]) < 0;
    if (telling) return i;
  }
  return -1;
}

/**
 * A clock may tick anywhere, as long as the rest tells the row from its neighbours. After the first words that only
 * this row has, numbers may change too, and pieces may come or go. Words may never change.
 * @param {string[]} before The pieces of text that the agent saw.
 * @param {string[]} after
 * @param {() => string[][]} neighbours The pieces of the other rows, now.
 */
export function same(before, after, neighbours) {
  if (equal(before, after)) return true;
  const was = mask(before, CLOCK, "\u231a");
  const now = mask(after, CLOCK, "\u231a");
  const others = neighbours();
  for (let i = 0; i < others.length; i++) {
    others[i] = mask(others[i], CLOCK, "\u231a");
    if (equal(others[i], was)) return false;
  }
  if (equal(was, now)) return util.speaks(was.join(""));
  const rest = anchor(was, others) + 1;
  return rest > 0 && equal(was.slice(0, rest), now.slice(0, rest)) &&
    nested(mask(was.slice(rest), MEASURE, "$1#"), mask(now.slice(rest), MEASURE, "$1#"));
}
