// Collects what classic WebDriver has no events for, until the next script takes it back.

const KEPT = 1000;
const TEXT_LENGTH = 2000;

/** @type {object[]} */
let items = [];
/** @type {object[]} */
let taken = [];

/** @param {object} item */
export function add(item) {
  items[items.length] = item;
  if (items.length > 2 * KEPT) items = items.slice(-KEPT);
}

/** Drivers copy an array through whatever a page has done to its prototype, and a plain object as it is.
 * @param {ArrayLike<unknown>} list */
export function numbered(list) {
  /** @type {Record<string, unknown>} */
  const object = {};
  for (let i = 0; i < list.length; i++) object["n" + i] = list[i];
  return object;
}

/** Half a surrogate pair makes some drivers fail. @param {unknown} value */
export function text(value) {
  return ("" + value).substring(0, TEXT_LENGTH).replace(/[\ud800-\udbff][\udc00-\udfff]|[\ud800-\udfff]/g, (found) => found.length === 2 ? found : "\ufffd");
}

export function take() {
  taken = items;
  items = [];
  return numbered(taken);
}

/** What was taken last has not arrived. */
export function putBack() {
  items = taken.concat(items);
}

/** @param {any} target @param {string} type @param {(event: any, url?: string, line?: number) => void} listener @param {boolean} [capture] */
export function listen(target, type, listener, capture) {
  if (target.addEventListener) return target.addEventListener(type, listener, !!capture);
  // Up to IE's mode 8, clicks end at the document, and listening twice is hearing twice.
  const owner = /^(click|submit)$/.test(type) ? target.document : target;
  owner.detachEvent("on" + type, listener);
  owner.attachEvent("on" + type, listener);
}
