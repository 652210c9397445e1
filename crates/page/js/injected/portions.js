// Hands a long text over a portion at a time, so that the server never has all of it.

import * as read from "./read.js";

const PORTION = 100000;

/** What is left of the last reading's long pieces. @type {string[]} */
let held = [];

/** @param {Asked<"read">} request @returns {Reply<"read">} */
export function first(request) {
  const reply = read.pieces(request);
  held = [];
  for (let i = 0; request.holds && i < reply.pieces.length; i++) {
    const piece = reply.pieces[i] || "";
    if (piece.length <= PORTION) continue;
    held[i] = piece;
    reply.pieces[i] = null;
  }
  return reply;
}

/** @param {Asked<"readOn">} request @returns {Reply<"readOn">} */
export function next(request) {
  const rest = held[request.piece];
  const end = /[\ud800-\udbff]/.test(rest.charAt(PORTION - 1)) ? PORTION + 1 : PORTION;
  held[request.piece] = rest.substring(end);
  return rest.substring(0, end);
}
