// Keeps the file chooser off the screen, and gives an input files that arrive in pieces.

import { wrap } from "./wrap.js";

/** The script outlives us in a person's page, so only a chooser that follows our own input is ours. */
const OURS_MS = 3000;

let armedUntil = 0;
let patched = false;
let untold = false;
/** @type {HTMLInputElement | null} */
let chooser = null;
/** @type {Uint8Array<ArrayBuffer>[][]} */
let pieces = [];

/** Whether `el` is a file input whose chooser is ours to answer. @param {any} el */
function takes(el) {
  if (+new Date() > armedUntil || !el || el.type !== "file" || el.disabled) return false;
  chooser = el;
  return (untold = true);
}

/** @param {Event} event */
function intercept(event) {
  if (!event.defaultPrevented && takes(event.composedPath()[0])) event.preventDefault();
}

/** Our listener goes last, and on the input itself: the page may stop the event there. @param {Event} event */
function follow(event) {
  const el = /** @type {any} */ (event.composedPath()[0]);
  if (el.type === "file") el.addEventListener("click", intercept, { once: true });
}

export function arm() {
  armedUntil = +new Date() + OURS_MS;
  if (!window.Proxy) return;
  window.addEventListener("click", follow, true);
  if (patched) return;
  patched = true;
  wrap(HTMLElement.prototype, "click", (original, self) => {
    if (self.type === "file") self.addEventListener("click", intercept, { once: true });
    return original.call(self);
  });
  wrap(HTMLInputElement.prototype, "showPicker", (original, self) => takes(self) ? undefined : original.call(self));
}

/** "one" or "many" if a chooser has opened since this was last asked. */
export function asked() {
  const kind = untold && chooser ? (chooser.multiple ? "many" : "one") : "";
  untold = false;
  return kind;
}

/** @param {{file: number, first: boolean, base64: string}} request */
export function receive(request) {
  const text = atob(request.base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  if (request.first) pieces = [];
  (pieces[request.file] = pieces[request.file] || []).push(bytes);
}

/** @param {{files: engine.GivenFile[]}} request @param {HTMLInputElement | null} input */
export function give(request, input) {
  if (!input) return "";
  const transfer = new DataTransfer();
  for (let i = 0; i < request.files.length; i++) {
    transfer.items.add(new File(pieces[i], request.files[i].name, { type: request.files[i].media_type }));
  }
  pieces = [];
  input.files = transfer.files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
  return "given";
}

export function openChooser() {
  return chooser;
}

