// Finds the number beside a slider that follows its handle, where the slider states no value.

import * as dom from "#dom";
import * as hidden from "./hidden.js";
import * as roles from "./roles.js";

const NUMBER = /(?:(?:^|\s)[-\u2212])?\d[\d,]*(?:\.\d+)?/g;
/** Which of the numbers around a handle is its value. @type {Store<number>} */
const places = dom.store();

/** The numbers in the texts and fields around a handle, the nearest first. @param {El} handle */
export function numbers(handle) {
  /** @type {string[]} */
  let found = [];
  for (let inner = handle, box = dom.parent(handle), up = 0; box && up < 4; inner = box, box = dom.parent(box), up++) {
    for (let queue = [box], i = 0; i < queue.length && i < 300; i++) {
      const node = queue[i];
      let text = node.nodeType === 3 ? node.nodeValue : "";
      if (dom.isElement(node) && node !== inner && !roles.isUnread(dom.tag(node))) {
        if (dom.tag(node) !== "input") queue = queue.concat(dom.children(node));
        else if (/^(text|number)$/.test(node.type) && !hidden.isPassword(node)) text = (node.value && hidden.standIn(node)) || node.value;
      }
      found = found.concat((text || "").match(NUMBER) || []);
    }
  }
  for (let j = 0; j < found.length; j++) found[j] = found[j].replace(/[\s,]/g, "").replace("\u2212", "-");
  return found;
}

/** The slider's value, or null while that is not known. @param {El} el */
export function now(el) {
  const place = places.get(el);
  return dom.attr(el, "aria-valuenow") || (place !== undefined && numbers(el)[place]) || null;
}

/** @param {El} handle @param {number} place Which of its `numbers` is its value. */
export function setReadout(handle, place) {
  places.set(handle, place);
}
