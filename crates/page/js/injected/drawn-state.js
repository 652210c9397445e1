// Tells a state that only a class or a drawing shows. It gives the class or the colour as it is, and no meaning.

import * as dom from "#dom";
import * as util from "../util.js";
import * as kinds from "./kinds.js";
import * as looks from "./looks.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

const STATE = /(?:^|[-_])(on|off|active|selected|checked|current|open|opened|expanded|collapsed|disabled|pressed|starred|flagged|unread|done|completed)(?:__?[a-z0-9]{3,8}(?:_\d+)?)?$/i;
/** These come and go with the pointer and the focus. */
const PASSING = /hover|focus|ripple|wave|animat|transition|enter|leave|tooltip|touched|dirty|pristine|(^|[-_])over$/i;
const MARKER = /\b(star|heart|favou?rite|bookmark|like|flag|pin)\b/i;
const MARKER_STYLE = /^(fa[sr])$|(?:^|[-_])(o|solid|regular|fill|filled|full|half|empty|outlined?|border)$/i;
const MOST_SIBLINGS = 12;

/** The classes that have been seen to come or go at a click. @type {Record<string, boolean>} */
const learned = {};
/** Those that an element has lost. @type {Store<string[]>} */
const lost = dom.store();
/** @type {{el: El, classes: string[], styling: string, colour: string} | null} */
let clicked = null;
/** The elements whose colour a click has changed, with no class. @type {Store<boolean>} */
const repainted = dom.store();

/** The element, its first parts, and the item that it alone fills. @param {El} el */
function parts(el) {
  const item = dom.parent(el);
  const inner = dom.byTag(el, "*");
  const found = item && dom.tag(item) === "li" && dom.byTag(item, "*")[0] === el ? [el, item] : [el];
  for (let i = 0; i < 3 && inner[i] && !inner[8]; i++) if (dom.isElement(inner[i])) found.push(inner[i]);
  return found;
}

/** @param {El} el */
function classes(el) {
  let listed = "";
  for (let all = parts(el), i = 0; i < all.length; i++) listed += " " + (dom.attr(all[i], "class") || "");
  return util.squash(listed).split(" ");
}

/** What is written on it to style it, which the pointer does not change. @param {El} el */
function styling(el) {
  let found = "";
  for (let all = parts(el), i = 0; i < all.length; i++) found += all[i].style.cssText + dom.attr(all[i], "fill");
  return found;
}

/** Its most telling colour. @param {El} el */
function colour(el) {
  const picture = dom.byTag(el, "path")[0] || dom.byTag(el, "polygon")[0] || (dom.tag(el) === "svg" && el);
  if (picture) return looks.colour(dom.style(picture).fill) || "hollow";
  const inner = dom.byTag(el, "*")[0] || el;
  return looks.colour(dom.style(el).backgroundColor) || looks.colour(dom.style(inner).color);
}

/** @param {El} el */
function paint(el) {
  const style = dom.style(el);
  return [colour(el), style.color, style.fontWeight, style.borderBottomColor, style.borderBottomWidth].join();
}

/** The agent is about to click this. @param {El} el */
export function watch(el) {
  clicked = { el, classes: classes(el), styling: styling(el), colour: colour(el) };
}

/** @param {string[]} these @param {string[]} those */
function without(these, those) {
  const found = [];
  for (let i = 0; i < these.length; i++) if (these[i] && util.indexOf(those, these[i]) < 0 && !PASSING.test(these[i])) found.push(these[i]);
  return found;
}

/** Notes what the last click has done to its element. */
export function learn() {
  const before = clicked;
  clicked = null;
  if (!before || !dom.connected(before.el) || roles.isField(roles.declared(before.el))) return;
  const now = classes(before.el);
  const came = without(now, before.classes);
  const went = without(before.classes, now);
  // What one control's class says, another's may not, unless it is its sibling.
  if (came.length) learned[dom.tag(before.el) + " " + came[0]] = true;
  lost.set(before.el, came.length ? [] : went.slice(0, 1));
  if (!came.length && !went.length && styling(before.el) !== before.styling && colour(before.el) !== before.colour) repainted.set(before.el, true);
}

/** The controls in a row with this one, itself too, if that has nothing else. @param {El} el */
function peers(el) {
  const item = dom.parent(el);
  const own = item && dom.tag(item) === "li" && dom.byTag(item, "*")[0] === el ? item : el;
  const holder = dom.parent(own);
  const found = [];
  for (let all = holder && !holder.childNodes[2 * MOST_SIBLINGS] ? dom.children(holder) : [], i = 0; i < all.length; i++) {
    if (all[i].nodeType === 3 && util.speaks(all[i].nodeValue || "") && dom.tag(el) === "a") return [];
    const peer = dom.isElement(all[i]) && dom.tag(all[i]) === dom.tag(own) && (own === el ? all[i] : dom.byTag(all[i], "*")[0]);
    if (peer) found.push(peer);
  }
  return found;
}

/** What is written on it that may decide how it is drawn. @param {El} el */
function make(el) {
  return without(classes(el), []).join() + styling(el);
}

/** How it is drawn, where its peers are of just two makes. @param {El} el */
function amongPeers(el) {
  const all = peers(el);
  const own = all.length > 2 ? make(el) : "";
  const others = [];
  for (let i = 0; all.length > 2 && i < all.length; i++) {
    if (all[i] === el || make(all[i]) === own) continue;
    if ((others[0] && make(others[0]) !== make(all[i])) || !kinds.control(all[i]) || STATE.test(without(classes(all[i]), classes(el))[0] || "")) return "";
    others.push(all[i]);
  }
  if (!others.length || (paint(others[0]) === paint(el) && dom.byTag(others[0], "*").length >= dom.byTag(el, "*").length)) return "";
  if (others.length === all.length - 1 && !MARKER.test(own)) return "stands out";
  return MARKER.test(own) || (others.length > 1 && !roles.declared(el)) ? "drawn " + colour(el) : "";
}

/** Whether the link beside this one lacks a class of its. Alone, a link's class is more likely about what it leads to.
 * @param {El} el @param {string} name */
function differsFromPeer(el, name) {
  const item = dom.parent(el);
  const own = item && dom.tag(item) === "li" ? item : el;
  const near = [tables.sibling(own, "previousSibling"), tables.sibling(own, "nextSibling")];
  for (let i = 0; i < near.length; i++) {
    const link = near[i] && (own === el ? near[i] : dom.byTag(/** @type {El} */ (near[i]), "a")[0]);
    if (link && util.indexOf(classes(link), name) < 0) return true;
  }
  return false;
}

/** For a control whose markup states nothing. @param {El} el @param {string} kind @param {string} name @returns {string[]} */
export function of(el, kind, name) {
  const marker = !util.speaks(dom.text(el)) && MARKER.test(name);
  const said = [];
  for (let all = classes(el), i = 0; i < all.length && said.length < 2; i++) {
    const stated = !/(^|[-_])(on|off)_/i.test(all[i]) && !PASSING.test(all[i]) && (marker || !/^icon-/.test(all[i])) && STATE.exec(all[i]);
    const found = (stated && (kind !== "link" || stated[1] === "disabled" || differsFromPeer(el, all[i])) && stated) || (marker && MARKER_STYLE.exec(all[i]));
    const word = found ? (marker || /(^|[-_])(not|no|non|un)[-_]/i.test(all[i]) ? all[i] : found[1]) : learned[dom.tag(el) + " " + all[i]] === true && all[i];
    if (word && util.indexOf(said, word) < 0) said.push(util.cut(word, 40));
  }
  const data = dom.attr(el, "data-state") || "";
  const gone = without(lost.get(el) || [], classes(el))[0];
  if (said.length) return ["class=" + said.join(",")];
  if (STATE.test(data)) return ["data-state=" + util.cut(data, 40)];
  if (gone && !STATE.test(gone) && learned[dom.tag(el) + " " + gone] !== true) return ["lost class=" + util.cut(gone, 40)];
  if (repainted.get(el) || (marker && dom.byTag(el, "svg")[0])) return colour(el) ? ["drawn " + colour(el)] : [];
  const odd = !tables.isRow(el) && !tables.isCell(el) && amongPeers(el);
  return odd ? [odd] : [];
}
