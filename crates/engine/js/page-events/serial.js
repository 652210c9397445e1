// Turns a report into one string. IE's driver copies an object one property at a time, and obeys a page's `toJSON`.

// eslint-disable-next-line no-control-regex
const UNSAFE = /[\ud800-\udbff][\udc00-\udfff]|["\\\u0000-\u001f\ud800-\udfff]/g;
/** Elements cannot be part of a string, so they wait here for the server to ask. @type {unknown[]} */
const held = [];

/** @param {string} found */
function escaped(found) {
  const code = found.charCodeAt(0);
  return found.length === 2 ? found : code >= 0xd800 ? "\ufffd" : "\\u" + (0x10000 + code).toString(16).substring(1);
}

/** A report has no lists. @param {any} value @param {string} doc @returns {string} */
export function write(value, doc) {
  if (typeof value === "string") return '"' + value.replace(UNSAFE, escaped) + '"';
  if (typeof value === "boolean" || (typeof value === "number" && isFinite(value))) return "" + value;
  if (!value || typeof value !== "object") return "null";
  if (value.nodeType === 1) {
    let i = 0;
    while (i < held.length && held[i] !== value) i++;
    held[i] = value;
    return '{"held":"' + doc + "-" + i + '"}';
  }
  const fields = [];
  for (const key in value) {
    if (Object.prototype.hasOwnProperty.call(value, key)) fields.push(write(key, doc) + ":" + write(value[key], doc));
  }
  return "{" + fields.join(",") + "}";
}

/** @param {string} token @param {string} doc */
export function element(token, doc) {
  const parts = token.split("-");
  return (parts[0] === doc && held[Number(parts[1])]) || null;
}
