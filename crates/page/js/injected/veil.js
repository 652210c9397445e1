// Keeps what the agent must not see out of pictures.

import * as dom from "#dom";
import * as util from "../util.js";
import * as codes from "./codes.js";
import * as hidden from "./hidden.js";
import * as nodes from "./nodes.js";
import * as roles from "./roles.js";

/** @type {{el: El, css: string}[]} */
const veiled = [];
let veils = 0;

/** @param {El} el */
function addVeil(el) {
  veiled.push({ el, css: el.style.cssText });
  // Unlike `visibility`, these leave the focus where it is.
  el.style.cssText += ";transition:none!important;opacity:0!important;filter:alpha(opacity=0)";
}

/** @param {string} text @param {string[]} pieces */
function hasAny(text, pieces) {
  const plain = util.squash(text).toLowerCase();
  for (let i = 0; i < pieces.length; i++) if (plain.indexOf(util.squash(pieces[i]).toLowerCase()) >= 0) return true;
  return false;
}

/** Whether `el` is the innermost element that has one of the pieces. @param {El} el @param {string[]} pieces */
function shows(el, pieces) {
  if (/^(input|textarea)$/.test(dom.tag(el))) return hasAny(el.value, pieces);
  if (roles.isUnread(dom.tag(el)) || !hasAny(dom.text(el), pieces)) return false;
  let own = "";
  for (let all = dom.children(el), i = 0; i < all.length; i++) {
    const text = dom.isElement(all[i]) ? dom.text(all[i]) : all[i].nodeValue || "";
    if (all[i].nodeType === 3 || !hasAny(text, pieces)) own += text;
  }
  return hasAny(own, pieces);
}

export function unveil() {
  for (let last = veiled.pop(); last; last = veiled.pop()) last.el.style.cssText = last.css;
  return ++veils;
}

/** Blanks the frames, the fields that show a secret, and whatever has one of the pieces of text. Says how many.
 * @param {Asked<"veil">} request After `ms`, it undoes itself.
 * @returns {Reply<"veil">} */
export function veil(request) {
  const mine = unveil();
  const all = request.pieces.length ? dom.query("*") : request.fields ? dom.query("input,textarea,[contenteditable]") : [];
  for (let i = 0; i < all.length; i++) {
    const el = all[i];
    const secret = (el.value && (hidden.isPassword(el) || codes.takes(el))) || hidden.isConcealed(el) || (request.pieces.length && shows(el, request.pieces));
    if (secret && el.type !== "password" && el.style && dom.shown(el)) addVeil(el);
  }
  for (let i = 0; i < request.frames.length; i++) addVeil(nodes.any(request.frames[i]));
  if (veiled.length) setTimeout(() => veils === mine && unveil(), request.ms);
  return veiled.length;
}
