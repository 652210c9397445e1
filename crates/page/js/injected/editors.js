// Knows a code editor or a terminal as one field, and has the hooks read and write it.

import * as dom from "#dom";
import { ADAPTERS } from "../editors.js";

const MOST_PARTS = 6000;
const roots = [];
for (let i = 0; i < ADAPTERS.length; i++) roots.push(ADAPTERS[i].root);
const ROOT = new RegExp("(?:^| )(" + roots.join("|") + ")(?: |$)");
export const SELECTOR = "." + roots.join(",.");

/** The number of its adapter, or -1. @param {El} el */
function adapterOf(el) {
  const found = dom.askHooks && typeof el.className === "string" && ROOT.exec(el.className);
  for (let i = 0; found && i < ADAPTERS.length; i++) if (ADAPTERS[i].root === found[1] && inputOf(el, i)) return i;
  return -1;
}

/** @param {El} el @param {RegExp} classes @param {number} most */
function having(el, classes, most) {
  const found = [];
  for (let queue = [el], i = 0; i < queue.length && i < MOST_PARTS && found.length < most; i++) {
    for (let child = /** @type {El} */ (queue[i].firstElementChild); child; child = /** @type {El} */ (child.nextElementSibling)) {
      if (classes.test(dom.attr(child, "class") || "")) found.push(child);
      else queue.push(child);
    }
  }
  return found;
}

/** @param {El} el @param {number} adapter @returns {El | undefined} */
function inputOf(el, adapter) {
  const area = dom.byTag(el, "textarea")[0];
  return (ADAPTERS[adapter].root === "CodeMirror" && area) || having(el, ADAPTERS[adapter].input, 1)[0];
}

/** @param {El} el */
export function is(el) {
  return adapterOf(el) >= 0;
}

/** @param {El} el */
export function isTerminal(el) {
  return is(el) && !ADAPTERS[adapterOf(el)].write;
}

/** What takes an editor's keys. @param {El} el */
export function input(el) {
  return is(el) ? inputOf(el, adapterOf(el)) : undefined;
}

/** The hidden textarea that an editor is shown in place of. @param {El} el @returns {El | null} */
export function source(el) {
  const before = is(el) && /** @type {El | null} */ (el.previousElementSibling);
  return before && dom.tag(before) === "textarea" && !dom.shown(before) ? before : null;
}

/** The editor that an element is, is a part of the text of, or is hidden behind. @param {El} el @returns {El | null} */
export function around(el) {
  const next = /** @type {El | null} */ (el.nextElementSibling);
  if (next && dom.tag(el) === "textarea" && source(next) === el) return next;
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 10; node = dom.parent(node), up++) {
    if (!is(node)) continue;
    for (let all = isTerminal(node) ? [] : extras(node), i = 0; i < all.length; i++) if (dom.contains(all[i], el)) return null;
    return node;
  }
  return null;
}

/** @param {El} el */
export function extras(el) {
  return having(el, ADAPTERS[adapterOf(el)].extras, 10);
}

/** @param {El} el @param {string} order @param {string} text */
function ask(el, order, text) {
  return dom.askHooks && dom.askHooks(/** @type {El} */ (input(el)), "webhelm-editor", [adapterOf(el), order, text].join(" "));
}

/** Its text, and whether that is all of it. @param {El} el @param {boolean} thorough It may use the selection for that. */
export function read(el, thorough) {
  const whole = ask(el, thorough ? "copy" : "read", "");
  if (typeof whole === "string") return { text: whole.replace(/\r\n/g, "\n"), whole: true };
  const line = ADAPTERS[adapterOf(el)].line;
  const drawn = line ? having(el, new RegExp("(^| )" + line + "( |$)"), 1000) : dom.children(extras(el)[0] || el);
  const lines = [];
  drawn.sort((one, other) => dom.box(one).top - dom.box(other).top);
  for (let i = 0; i < drawn.length && (line || extras(el)[0]); i++) lines.push(dom.text(drawn[i]).replace(/\u00a0/g, " ").replace(/\u200b/g, ""));
  return { text: lines.join("\n").replace(/\s+$/, ""), whole: false };
}

/** False if it took nothing. @param {El} el @param {string} text */
export function write(el, text) {
  return ask(el, "write", text) === "true";
}

/** The name of its input, less what follows the cursor. @param {El} el @param {string} name */
export function steady(el, name) {
  return name.replace(ADAPTERS[adapterOf(el)].passing || "", "");
}
