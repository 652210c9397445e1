// Hears the console, uncaught errors, and the answers to `fetch` and XMLHttpRequest.

import { canWrap, wrap } from "../polyfills/wrap.js";
import * as news from "./news.js";

const SHOWN_ITEMS = 10;
const DEEPEST = 3;

/** @param {any} value @param {number} [depth] @returns {string} */
function show(value, depth = 0) {
  const kind = Object.prototype.toString.call(value).slice(8, -1);
  if (kind === "Error" && "documentMode" in document) return news.text(value.name + ": " + value.message);
  if (kind !== "Object" && kind !== "Array") return news.text(kind === "Symbol" ? kind : value);
  if (depth === DEEPEST) return kind;
  const parts = [];
  for (const key in value) {
    /** @type {PropertyDescriptor | false | undefined} */
    const field = parts.length < SHOWN_ITEMS && Object.getOwnPropertyDescriptor(value, key);
    if (field) parts.push((kind === "Array" ? "" : key + ": ") + show(field.value, depth + 1));
  }
  return news.text(kind === "Array" ? "[" + parts.join(", ") + "]" : "{" + parts.join(", ") + "}");
}

/** @param {string} name */
function hear(name) {
  wrap(window.console, name, (original, self, args) => {
    try {
      const shown = [];
      for (let i = 0; i < args.length; i++) shown.push(show(args[i]));
      news.add({ type: "console", level: name === "warn" ? "warning" : name, args: news.numbered(shown) });
    } catch (unprintable) {
      // The page's own call must work all the same.
    }
    return original.apply(self, args);
  });
}

/** Up to IE's mode 8, the first argument is the message. @param {any} event @param {string} [url] @param {number} [line] */
function thrown(event, url, line) {
  if (typeof event === "string") event = { target: window, message: event, filename: url, lineno: line };
  if (event.target != window) return;
  const message = show(event.error || event.reason || event.message);
  const stack = news.text((event.error || event.reason || {}).stack || "");
  news.add({ type: "console", level: "exception", args: { n0: message }, url: event.filename, line: event.lineno, stack });
}

/** @param {unknown} method @param {unknown} url @param {number} status 0 for no answer. */
function answered(method, url, status) {
  news.add({ type: "request", method: news.text(method || "GET").toUpperCase(), url: news.text(url), status });
}

for (let i = 0, names = ["log", "info", "debug", "warn", "error"]; i < names.length; i++) hear(names[i]);
wrap(window, "fetch", (original, self, args) => {
  const request = args[0] || {};
  const method = (args[1] && args[1].method) || request.method;
  return original.apply(self, args).then(/** @param {Response} response */ (response) => {
    answered(method, response.url || request, response.status || 200);
    return response;
  }, /** @param {Error} error */ (error) => {
    if (!error || error.name !== "AbortError") answered(method, request.url || request, 0);
    throw error;
  });
});
wrap(canWrap && XMLHttpRequest.prototype, "open", (original, self, args) => {
  /** @param {Event} event */
  function ended(event) {
    if (event.type !== "abort") answered(args[0], self.responseURL || args[1], self.status);
    for (let j = 0; j < ends.length; j++) self.removeEventListener(ends[j], ended);
  }
  let j = 0;
  const ends = ["load", "error", "abort"];
  for (; j < ends.length; j++) self.addEventListener(ends[j], ended);
  return original.apply(self, args);
});

export function attend() {
  news.listen(window, "error", thrown);
  news.listen(window, "unhandledrejection", thrown);
}
