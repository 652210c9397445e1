// Changes the text at the caret, and moves the focus, as keys and clicks would.

import * as events from "./events.js";

/** The field that keys have changed, which owes a `change`. @type {{el: any, was: string} | null} */
let typed = null;

/** What has the focus: in an editor's frame, its body. @returns {any} */
export function focused() {
  /** @type {any} */
  const el = document.activeElement || document.body;
  try {
    if (el.nodeName === "IFRAME" && /on/i.test(el.contentWindow.document.designMode)) return el.contentWindow.document.body;
  } catch (foreign) {
    // It is of another origin.
  }
  return el;
}

/** @param {any} el */
export function isField(el) {
  return el.nodeName === "TEXTAREA" || (el.nodeName === "INPUT" && !/^(button|submit|reset|image|checkbox|radio|file)$/.test(el.type));
}

/** @param {any} el */
function takesText(el) {
  return isField(el) ? !el.readOnly && !el.disabled : el.isContentEditable || el.ownerDocument !== document;
}

/** IE fires `change` only for what a person has typed. */
export function commit() {
  const field = typed;
  typed = null;
  if (field && field.el.value !== field.was) events.fire(field.el, "change", {});
}

/** @param {any} el */
export function focus(el) {
  if (typed && typed.el !== el) commit();
  try {
    el.focus();
  } catch (hidden) {
    // IE throws for what cannot take the focus.
  }
}

/** @param {any} el @param {string} text @param {number} reach */
function replaceByIndex(el, text, reach) {
  let start = el.selectionStart;
  let end = el.selectionEnd;
  if (start === end && reach < 0) start = Math.max(0, start - 1);
  else if (start === end) end += reach;
  el.value = el.value.substring(0, start) + text + el.value.substring(end);
  el.setSelectionRange(start + text.length, start + text.length);
}

/** @param {any} el @param {string} text @param {number} reach */
function replaceByTextRange(el, text, reach) {
  let range = el.ownerDocument.selection.createRange();
  // In a window that has never had the focus, the selection may be anywhere.
  if (isField(el) && range.parentElement() !== el) {
    range = el.createTextRange();
    range.collapse(false);
  }
  if (reach && !range.text) range[reach < 0 ? "moveStart" : "moveEnd"]("character", reach);
  range.text = text;
  range.collapse(false);
  range.select();
}

/** Mode 11 has no text ranges. @param {any} el @param {string} text @param {number} reach */
function replaceByRange(el, text, reach) {
  const page = el.ownerDocument;
  const selection = page.getSelection();
  if (reach || !selection.rangeCount) return page.execCommand("delete");
  const range = selection.getRangeAt(0);
  range.deleteContents();
  for (let rows = text.split("\n"), i = 0; i < rows.length * 2 - 1; i++) {
    const node = i % 2 ? page.createElement("br") : page.createTextNode(rows[i / 2]);
    range.insertNode(node);
    range.setStartAfter(node);
  }
  selection.removeAllRanges();
  selection.addRange(range);
}

/** Puts text in place of the selection. Without one, `reach` takes the character before (-1) or after (1) the caret.
 * @param {string} text @param {number} reach @param {boolean} byKey */
export function replace(text, reach, byKey) {
  const el = focused();
  if (!takesText(el)) return;
  const was = el.value;
  if (byKey && isField(el) && !typed) typed = { el, was };
  if (isField(el) && typeof el.selectionStart === "number") replaceByIndex(el, text, reach);
  else (el.ownerDocument.selection ? replaceByTextRange : replaceByRange)(el, text, reach);
  if (text && el.nodeName === "INPUT" && el.maxLength > 0 && el.value.length > el.maxLength) el.value = was;
  events.fire(el, "input", {});
}

/** Something else may have moved the focus since the last key. */
export function catchUp() {
  if (typed && typed.el !== focused()) commit();
}
