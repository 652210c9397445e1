// Input by script, for a browser that has no other. The events are untrusted, so their effects are ours to bring about.

const FOCUSABLE = "a[href],button,input,select,textarea,summary,[tabindex],[contenteditable]";
const PRESSABLE = "button,summary,[type=submit],[type=button],[type=reset],[type=image]";

/** @type {Element | null} */
let hovered = null;
/** @type {Element | null} */
let pressed = null;

/** False if the page prevents the default. @param {Element} el @param {any} Kind @param {string} type @param {any} init */
function fire(el, Kind, type, init) {
  init.bubbles = init.cancelable = init.composed = !/enter|leave/.test(type);
  init.view = window;
  init.pointerType = "mouse";
  init.isPrimary = true;
  return el.dispatchEvent(new Kind(type, init));
}

/** @param {Element} el @param {string} what @param {MouseEventInit} init */
function fireBoth(el, what, init) {
  fire(el, PointerEvent, "pointer" + what, init);
  return fire(el, MouseEvent, "mouse" + what, init);
}

/** The innermost element that `find` gives, through shadow roots. @param {(root: DocumentOrShadowRoot) => Element | null} find */
function innermost(find) {
  let el = find(document) || document.documentElement;
  for (let inner; el.shadowRoot && (inner = find(el.shadowRoot)) && inner !== el;) el = inner;
  return el;
}

/** @param {Element} el @param {MouseEventInit} init */
function move(el, init) {
  if (el !== hovered) {
    let /** @type {Element | null} */ node;
    if (hovered) fireBoth(hovered, "out", init);
    for (node = hovered; node && !node.contains(el); node = node.parentElement) fireBoth(node, "leave", init);
    fireBoth(el, "over", init);
    for (node = el; node && !node.contains(hovered); node = node.parentElement) fireBoth(node, "enter", init);
    hovered = el;
  }
  fireBoth(el, "move", init);
}

/** @param {engine.Step} step */
function point(step) {
  const init = step.init;
  const el = innermost((root) => root.elementFromPoint(Number(init.clientX), Number(init.clientY)));
  if (step.type === "move") return move(el, init);
  if (step.type === "wheel") return fire(el, WheelEvent, "wheel", init);
  if (step.type === "down") {
    const focusable = /** @type {HTMLElement | null} */ ((pressed = el).closest(FOCUSABLE));
    if (fireBoth(el, "down", init)) focusable ? focusable.focus() : focused().blur();
    return init.button === 2 && fire(el, MouseEvent, "contextmenu", init);
  }
  fireBoth(el, "up", init);
  while (pressed && !pressed.contains(el) && pressed !== el) pressed = pressed.parentElement;
  if (pressed) fire(pressed, MouseEvent, init.button ? "auxclick" : "click", init);
  if (pressed && !init.button && init.detail === 2) fire(pressed, MouseEvent, "dblclick", init);
}

/** @returns {any} */
function focused() {
  return innermost((root) => root.activeElement);
}

/** @param {Element} from @param {number} direction */
function tab(from, direction) {
  const all = document.querySelectorAll(FOCUSABLE);
  let at = direction > 0 ? -1 : all.length;
  for (let i = 0; i < all.length; i++) if (all[i] === from) at = i;
  for (let /** @type {any} */ next; focused() === from && (next = all[at += direction]);) if (next.tabIndex >= 0) next.focus();
}

/** @param {any} el */
function enter(el) {
  if (el.matches("a[href]," + PRESSABLE)) return el.click();
  if (el.localName !== "input") return document.execCommand(el.isContentEditable ? "insertParagraph" : "insertLineBreak");
  const button = el.form && el.form.querySelector("[type=submit],[type=image],button:not([type])");
  return button ? button.click() : el.form && HTMLFormElement.prototype.requestSubmit.call(el.form);
}

/** @param {engine.Step} step */
function press(step) {
  const el = focused();
  const init = step.init;
  if (!fire(el, KeyboardEvent, step.type, init) || step.type === "keyup") return;
  if (init.ctrlKey || init.metaKey) return init.key === "a" && document.execCommand("selectAll");
  if (init.key === "Tab") return tab(el, init.shiftKey ? -1 : 1);
  if (init.key === "Backspace") return document.execCommand("delete");
  if (init.key === "Delete") return document.execCommand("forwardDelete");
  if (!step.text) return;
  init.keyCode = init.charCode = step.text.charCodeAt(0);
  if (!fire(el, KeyboardEvent, "keypress", init)) return;
  if (init.key === "Enter") return enter(el);
  if (init.key === " " && el.matches("[type=checkbox],[type=radio]," + PRESSABLE)) return el.click();
  document.execCommand("insertText", false, step.text);
}

/** @param {{steps: engine.Step[]}} request */
export function synthetic(request) {
  for (let i = 0; i < request.steps.length; i++) (/^key/.test(request.steps[i].type) ? press : point)(request.steps[i]);
}
