// Plays the pointer's events.

import * as editing from "./editing.js";
import * as events from "./events.js";

/** @type {any} */
let hovered = null;
/** @type {any} */
let pressed = null;

/** @param {any} el @param {any} inner */
function holds(el, inner) {
  return !!events.closest(inner, (node) => node === el);
}

/** @param {any} el @param {any} other @param {string} type @param {any} init */
function cross(el, other, type, init) {
  for (; el && el.nodeType === 1 && !holds(el, other); el = el.parentNode) events.fire(el, type, init, other);
}

/** @param {any} el @param {any} init */
function move(el, init) {
  const from = holds(document.documentElement, hovered) ? hovered : null;
  hovered = el;
  if (el !== from) {
    if (from) events.fire(from, "mouseout", init, el);
    cross(from, el, "mouseleave", init);
    events.fire(el, "mouseover", init, from);
    cross(el, from, "mouseenter", init);
  }
  events.fire(el, "mousemove", init);
}

/** @param {any} el */
function takesFocus(el) {
  return events.acts(el) || /^(SELECT|TEXTAREA|BODY)$/.test(el.nodeName) || el.contentEditable === "true" || el.tabIndex > 0;
}

/** @param {engine.Step} step */
export function pointer(step) {
  const init = step.init;
  const el = document.elementFromPoint(init.clientX, init.clientY) || document.documentElement;
  if (step.type === "move") return move(el, init);
  if (step.type === "wheel") return events.fire(el, "mousewheel", init);
  if (step.type === "down") {
    const focusable = events.closest(pressed = el, takesFocus);
    return events.fire(el, "mousedown", init).passed && focusable && editing.focus(focusable);
  }
  events.fire(el, "mouseup", init);
  const both = events.closest(pressed, (node) => holds(node, el));
  if (!both || init.button === 1) return;
  if (init.button === 2) return events.fire(both, "contextmenu", init);
  events.click(both, init);
  if (init.detail === 2) events.fire(both, "dblclick", init);
}
