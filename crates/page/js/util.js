// Text helpers and a JSON writer. Old libraries break `JSON` and the prototypes, so we use neither.

// Icon fonts draw with private-use characters, which say nothing to a reader.
const UNSEEN = /[\u00ad\u200b\ufeff\ue000-\uf8ff]/g;
// eslint-disable-next-line no-control-regex
const UNSAFE = /[\ud800-\udbff][\udc00-\udfff]|["\\\u0000-\u001f\ud800-\udfff]/g;

/** Collapses white space, as a browser does. @param {string | null | undefined} text */
export function squash(text) {
  return text ? text.replace(UNSEEN, "").replace(/[\s\u00a0]+/g, " ").replace(/^ | $/g, "") : "";
}

/** @param {string} text @param {number} limit */
export function cut(text, limit) {
  return text.length > limit ? text.substring(0, limit - 1).replace(/[ \ud800-\udbff]$/, "") + "\u2026" : text;
}

/**
 * A test for membership in a list of words.
 * @param {string} words
 * @returns {(word: string) => boolean}
 */
export function oneOf(words) {
  /** @type {Record<string, boolean>} */
  const members = {};
  const list = words.split(" ");
  for (let i = 0; i < list.length; i++) members[list[i]] = true;
  return function (word) {
    return members[word] === true;
  };
}

/** Whether the text has a letter or a digit, in any script. @param {string} text */
export function speaks(text) {
  return /[0-9A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u1fff\u3040-\ud7ff]/.test(text);
}

/** Whether the text has the words, in any case, and not inside longer ones. Scripts that do not space their words have no
 * such edges. @param {string} text @param {string} words */
export function hasWords(text, words) {
  const edge = /[0-9a-z\u00df-\u00f6\u00f8-\u0dff\u1e00-\u1fff]/;
  const has = squash(text).toLowerCase();
  const wanted = squash(words).toLowerCase();
  /** @param {string} inner @param {string} outer */
  const joins = (inner, outer) => edge.test(inner) && edge.test(outer);
  for (let at = has.indexOf(wanted); wanted && at >= 0; at = has.indexOf(wanted, at + 1)) {
    const inNumber = /^\d[.,]\d$/.test(has.substring(at - 2, at + 1)) || /^\d[.,]\d$/.test(has.substr(at + wanted.length - 1, 3));
    if (!inNumber && !joins(wanted.charAt(0), has.charAt(at - 1)) && !joins(wanted.slice(-1), has.charAt(at + wanted.length))) return true;
  }
  return false;
}

/** @template T @param {ArrayLike<T>} list @param {T} item */
export function indexOf(list, item) {
  for (let i = 0; i < list.length; i++) if (list[i] === item) return i;
  return -1;
}

/** @template T @param {ArrayLike<T>} list @returns {T[]} */
export function toArray(list) {
  const copy = [];
  // Up to IE's mode 8, an element that is named "length" hides a collection's own.
  for (let i = 0, length = list.length; typeof length === "number" ? i < length : list[i]; i++) copy[i] = list[i];
  return copy;
}

/** @param {string} found */
function escaped(found) {
  if (found.length === 2) return found;
  if (found === '"' || found === "\\") return "\\" + found;
  const code = found.charCodeAt(0);
  return code >= 0xd800 ? "\ufffd" : "\\u" + (0x10000 + code).toString(16).substring(1);
}

/** @param {unknown} value @returns {value is any[]} */
export function isArray(value) {
  return Object.prototype.toString.call(value) === "[object Array]";
}

/** JSON for plain data. Half a surrogate pair becomes U+FFFD. @param {any} value @returns {string} */
export function encode(value) {
  if (typeof value === "string") return '"' + value.replace(UNSAFE, escaped) + '"';
  if (typeof value === "number") return isFinite(value) ? "" + value : "null";
  if (typeof value === "boolean") return "" + value;
  if (!value) return "null";
  const items = [];
  if (isArray(value)) {
    for (let i = 0; i < value.length; i++) items[i] = encode(value[i]);
    return "[" + items.join(",") + "]";
  }
  for (const key in value) {
    if (value[key] !== undefined && Object.prototype.hasOwnProperty.call(value, key)) {
      items[items.length] = encode(key) + ":" + encode(value[key]);
    }
  }
  return "{" + items.join(",") + "}";
}
