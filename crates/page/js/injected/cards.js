// Reads records that a page shows as repeated cards or list items, and makes columns of the parts that they share.

import * as dom from "#dom";
import * as util from "../util.js";
import * as grid from "./grid.js";
import * as kinds from "./kinds.js";
import * as roles from "./roles.js";

const FEWEST = 3;
const SAMPLE = 12;
const isFurniture = util.oneOf("nav header footer select table svg script style");
const isPhrase = util.oneOf("b i em strong u sub sup mark abbr br wbr small a span code time");

/** @param {El} el */
function firstClass(el) {
  return util.squash(dom.attr(el, "class")).split(" ")[0];
}

/** The children of the commonest kind. @param {El} list */
export function items(list) {
  /** @type {Record<string, El[]>} */
  const byKind = {};
  /** @type {El[]} */
  let most = [];
  for (let all = dom.children(list), i = 0; i < all.length; i++) {
    if (!dom.isElement(all[i])) continue;
    // Stripes and states differ from card to card.
    const kind = " " + dom.tag(all[i]) + "." + firstClass(all[i]).replace(/\d+|odd|even|first|last|active|selected/g, "");
    (byKind[kind] = byKind[kind] || []).push(all[i]);
    if (byKind[kind].length > most.length) most = byKind[kind];
  }
  return most;
}

/** Whether an element's text is one field: it has words of its own, and only phrases inside. @param {El} el */
function isField(el) {
  let own = false;
  let inner = 0;
  for (let all = dom.children(el), i = 0; i < all.length; i++) {
    if (all[i].nodeType === 3) own = own || !!util.squash(all[i].nodeValue);
    else if (dom.isElement(all[i]) && !isPhrase(dom.tag(all[i]))) return false;
    else if (dom.isElement(all[i])) inner++;
  }
  return own || !inner;
}

/** A card's texts. A field is known by its caption, or else by its markup. @param {El} card */
export function fieldsOf(card) {
  /** @type {{key: string, name: string, text: string}[]} */
  const found = [];
  /** @type {Record<string, number>} */
  const counts = {};
  let caption = "";
  /** @param {El} el @param {string} text */
  function add(el, text) {
    const tag = dom.tag(el);
    if (tag === "dt" || /^[^:\d]{1,30}:$/.test(text)) return (caption = text.replace(/:$/, ""));
    const labelled = !caption && /^([^:\d]{1,30}): (.+)$/.exec(text);
    const plain = /^h\d$/.test(tag) ? "title" : tag === "a" ? "link" : /^(button|time)$/.test(tag) ? tag : "text";
    let name = caption || (labelled && labelled[1]) || dom.attr(el, "itemprop") || firstClass(el) || plain;
    counts[" " + name] = (counts[" " + name] || 0) + 1;
    name += counts[" " + name] > 1 ? " " + counts[" " + name] : "";
    found.push({ key: name, name, text: labelled ? labelled[2] : text });
    return (caption = "");
  }
  (function visit(/** @type {El} */ el) {
    if (roles.isUnread(dom.tag(el)) || dom.tag(el) === "svg" || kinds.hides(el, dom.style(el))) return;
    const whole = isField(el) && grid.cellText(el);
    if (whole) return void add(el, whole);
    for (let all = dom.children(el), i = 0; i < all.length; i++) {
      if (dom.isElement(all[i])) visit(all[i]);
      else if (all[i].nodeType === 3 && util.squash(all[i].nodeValue)) add(el, util.squash(all[i].nodeValue));
    }
  })(card);
  return found;
}

/** How much a list looks like the page's data, on the scale of `grid`. @param {El} list @param {boolean} named */
function weigh(list, named) {
  const all = items(list);
  if (all.length < (named ? 1 : FEWEST) || !kinds.visible(list)) return 0;
  /** @type {Record<string, number>} */
  const counts = {};
  const sampled = Math.min(all.length, SAMPLE);
  let shared = 0;
  let total = 0;
  for (let i = 0; i < sampled; i++) {
    // A card is small, and a section of the page is not.
    if (dom.byTag(all[i], "*").length > 150 || dom.byTag(all[i], "table")[0]) return 0;
    for (let own = fieldsOf(all[i]), j = 0; j < own.length; j++, total++) {
      counts[" " + own[j].key] = (counts[" " + own[j].key] || 0) + 1;
      if (counts[" " + own[j].key] === Math.ceil(sampled * 0.7)) shared++;
    }
  }
  const alike = shared >= (named ? 1 : 2) && shared * sampled * 2 >= total;
  return alike ? all.length * Math.min(shared, 6) * Math.min(shared, 2) : 0;
}

/** @param {El} root @param {boolean} named Whether the agent has named it, and so means even a plain list. */
export function best(root, named) {
  let found = { table: root, weight: 0 };
  for (let queue = [root], i = 0; i < queue.length && i < 5000; i++) {
    const weight = weigh(queue[i], named);
    if (weight > found.weight) found = { table: queue[i], weight };
    for (let all = dom.children(queue[i]), j = 0; j < all.length && j < (weight ? SAMPLE : 200); j++) {
      const inner = dom.isElement(all[j]) && !isFurniture(dom.tag(all[j])) && !/^(nav|menu|menubar|tablist)$/.test(kinds.group(all[j]));
      if (inner && all[j].firstChild) queue.push(all[j]);
    }
  }
  return found;
}
