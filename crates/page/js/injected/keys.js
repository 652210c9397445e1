// Reads what a page calls its records by.

import * as dom from "#dom";
import * as util from "../util.js";
import * as tables from "./tables.js";

const KEYS = ["data-id", "data-key", "data-row-key", "data-row-id", "data-item-id", "data-uid", "row-id"];

/** All that the page calls the record by. When that changes, it is another. @param {El} el */
export function of(el) {
  let found = "";
  for (let i = 0; i < KEYS.length; i++) found += dom.attr(el, KEYS[i]) || "";
  return found;
}

/** A key that goes with the record, and not with the node or its place. While it stays, so does the record.
 * @param {El} el */
export function lasting(el) {
  const key = of(el);
  if (!key) {
    const own = ownKey(el);
    if (own) return own;
    // An id such as `issue-17` counts if a link or a box in the record has that number too.
    const number = /^[a-z]+[-_]?(\d+)$/i.exec(dom.attr(el, "id") || "");
    const named = number && !isPlace(el, Number(number[1]), true) && new RegExp("(href|value)=\"?([^\" >]*[/=])?" + number[1] + "\\b");
    return named && named.test(el.innerHTML) ? dom.attr(el, "id") || "" : "";
  }
  const figure = /^\D*(\d+)$/.exec(key);
  return figure && isPlace(el, Number(figure[1]), !dom.attr(el, "data-id")) ? "" : key;
}

/** A key such as `data-job-id` may as well be that of something that several records share. So it counts only with the
 * record's first words, if those have it too. @param {El} el */
function ownKey(el) {
  const first = el.attributes.length < 20 && /** @type {El | null} */ (el.firstElementChild);
  for (let i = 0; first && i < el.attributes.length; i++) {
    const given = el.attributes[i];
    const words = /^data-.+-(id|key)$/.test(given.name) ? util.squash(dom.text(first)) : "";
    if (util.hasWords(words, given.value)) return words;
  }
  return "";
}

/** Whether a number only counts the rows. @param {El} el @param {number} number @param {boolean} fromOne Or from one. */
function isPlace(el, number, fromOne) {
  const index = Number(dom.attr(el, "aria-rowindex"));
  if (index) return index - number >= 0 && index - number <= 3;
  let place = 0;
  for (let near = tables.sibling(el, "previousSibling"); near && place <= number; near = tables.sibling(near, "previousSibling")) {
    if (of(near) || dom.attr(near, "id")) place++;
  }
  return number === place || (fromOne && number === place + 1);
}
