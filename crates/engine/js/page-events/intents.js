// Notices what a page is about to do: leave, open a window, save a file, or ask a question.

import { canWrap, wrap } from "../polyfills/wrap.js";
import * as news from "./news.js";

/** How much of a saved file goes back with one script's result. */
const PIECE_BYTES = 3 * 1024 * 1024;

const Clock = Date;
const fetchUnheard = window.fetch;
let saves = 0;
/** Where the last link or form was to lead. */
let goal = "";
let method = "";
/** Since the last report, a link or a form has been activated. */
let restless = false;
/** Since then, a window may have opened. */
let windows = false;
/** What to do once the news so far has been taken. @type {(() => void)[]} */
const next = [];

/** @param {number} id @param {Blob} blob @param {number} from */
function pass(id, blob, from) {
  const reader = new FileReader();
  reader.onloadend = function () {
    const last = from + PIECE_BYTES >= blob.size;
    const url = "" + reader.result;
    news.add({ type: "piece", id, base64: url.substring(url.lastIndexOf(",") + 1 || url.length), last, failed: !!reader.error });
    if (!last && !reader.error) next.push(() => { pass(id, blob, from + PIECE_BYTES); });
  };
  reader.readAsDataURL(blob.slice(from, from + PIECE_BYTES));
}

/** The browser would save it where we never hear of it, or ask where to. @param {HTMLAnchorElement} link */
function save(link) {
  const id = ++saves;
  const name = link.download || (/^http/.test(link.protocol) ? link.pathname.replace(/.*\//, "") : "");
  news.add({ type: "save", id, name: news.text(name) });
  fetchUnheard.call(window, link.href).then((response) => {
    if (!response.ok) throw response;
    news.add({ type: "name", id, disposition: response.headers.get("content-disposition") });
    return response.blob();
  }).then((blob) => { pass(id, blob, 0); }, () => { news.add({ type: "piece", id, failed: true }); });
}

/** @param {Event} event */
function followed(event) {
  const link = /** @type {HTMLAnchorElement} */ (event.currentTarget);
  if (event.defaultPrevented || !link.hasAttribute("download")) return;
  if (link.origin !== location.origin && !/^(blob|data):/.test(link.href)) return;
  event.preventDefault();
  save(link);
}

/** @param {any} el A link or a form that has been activated. @param {unknown} url */
function leads(el, url) {
  goal = typeof url === "string" ? url : "";
  method = el.href ? "GET" : typeof el.method === "string" ? el.method.toUpperCase() || "GET" : "";
  restless = true;
  if (/^_(blank|new)$/.test(el.getAttribute("target"))) opening();
  if (el.href && canWrap && typeof fetchUnheard === "function") el.addEventListener("click", followed, { once: true });
}

/** @param {any} event */
function clicked(event) {
  const path = event.composedPath ? event.composedPath() : [];
  for (let node = !path.length && (event.target || event.srcElement); node; node = node.parentNode) path.push(node);
  for (let i = 0; i < path.length; i++) {
    if (/^a(rea)?$/i.test(path[i].nodeName) && path[i].href) return leads(path[i], path[i].href);
    // Up to IE's mode 8, `submit` does not leave its form.
    if (!event.target && /^(submit|image)$/.test(path[i].type) && path[i].form) return leads(path[i].form, path[i].form.action);
  }
}

/** @param {any} event */
function submitted(event) {
  if (event.target) leads(event.target, event.target.action);
}

function leaving() {
  // An address for another program unloads nothing.
  if (!/^(mailto|tel|sms|javascript):/.test(goal)) news.add({ type: "leaving", url: news.text(goal), method: goal && method, at: +new Clock() });
  goal = "";
}

/** WebDriver tells only a dialog's message. So its kind and its default text follow that, in characters that do not
 * show: a separator, and then one variation selector for each hex digit. @param {string} kind */
function mark(kind) {
  wrap(window, kind, (original, self, args) => {
    const facts = kind + " " + (kind === "prompt" && args[1] !== undefined ? news.text(args[1]) : "");
    let message = (args.length ? "" + args[0] : "") + "\u2063";
    for (let i = 0; i < facts.length * 4; i++) message += String.fromCharCode(0xfe00 + (facts.charCodeAt(i >> 2) >> (12 - 4 * (i & 3)) & 15));
    return original.apply(self, [message].concat(args.slice(1)));
  });
}

mark("alert");
mark("confirm");
mark("prompt");
wrap(window, "open", (original, self, args) => {
  opening();
  return original.apply(self, args);
});
if (!canWrap) {
  // IE's own functions have no `apply`, and take a missing argument for "undefined".
  const open = window.open;
  window.open = function (url, name, features) {
    opening();
    return open(url || "", name || "_blank", features || "");
  };
}
// A link outside the document sends the window no events.
for (let i = 0, names = ["click", "dispatchEvent"]; i < names.length; i++) {
  wrap(canWrap && (i ? window.EventTarget : HTMLElement).prototype, names[i], (original, self, args) => {
    if (self && self.localName === "a" && self.href && !self.isConnected) leads(self, self.href);
    return original.apply(self, args);
  });
}

/** Whether the page is known to ask before it leaves. IE does not show what `attachEvent` has attached. */
export function prompts() {
  return !!window.onbeforeunload;
}

/** Whether something may be on its way that only another look will show. A window that opens in a way that cannot be
 * seen, as a form's or a modal dialog's does, takes the focus if this one has it. */
export function signs() {
  const seen = { restless, windows: windows || !document.hasFocus() || hasTarget("form") || hasTarget("base") };
  restless = windows = false;
  return seen;
}

/** @param {string} tag */
function hasTarget(tag) {
  for (let all = document.getElementsByTagName(tag), i = 0; i < all.length; i++) if (all[i].getAttribute("target")) return true;
  return false;
}

function opening() {
  windows = true;
  news.add({ type: "opening" });
}

export function attend() {
  news.listen(window, "click", clicked, true);
  news.listen(window, "submit", submitted, true);
  news.listen(window, "beforeunload", leaving, true);
  while (next.length) /** @type {() => void} */ (next.shift())();
}
