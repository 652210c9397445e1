// Input by script, for a browser that has no other. The events are untrusted, so their effects are ours to bring about.

/**
 * One event, with the state of the pointer and the modifier keys.
 * @typedef {object} Step
 * @property {"move" | "down" | "up" | "wheel" | "keydown" | "keyup"} type
 * @property {MouseEventInit & WheelEventInit & KeyboardEventInit} init
 * @property {string | null} text What a key types.
 */

/* exported synthetic */
var synthetic = (function () {
  var FOCUSABLE = "a[href],button,input,select,textarea,summary,[tabindex],[contenteditable]";
  var PRESSABLE = "button,summary,[type=submit],[type=button],[type=reset],[type=image]";

  /** @type {Element | null} */
  var hovered = null;
  /** @type {Element | null} */
  var pressed = null;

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
    var el = find(document) || document.documentElement;
    for (var inner; el.shadowRoot && (inner = find(el.shadowRoot)) && inner !== el;) el = inner;
    return el;
  }

  /** @param {Element} el @param {MouseEventInit} init */
  function move(el, init) {
    if (el !== hovered) {
      var /** @type {Element | null} */ node;
      if (hovered) fireBoth(hovered, "out", init);
      for (node = hovered; node && !node.contains(el); node = node.parentElement) fireBoth(node, "leave", init);
      fireBoth(el, "over", init);
      for (node = el; node && !node.contains(hovered); node = node.parentElement) fireBoth(node, "enter", init);
      hovered = el;
    }
    fireBoth(el, "move", init);
  }

  /** @param {Step} step */
  function point(step) {
    var init = step.init;
    var el = innermost(function (root) { return root.elementFromPoint(Number(init.clientX), Number(init.clientY)); });
    if (step.type === "move") return move(el, init);
    if (step.type === "wheel") return fire(el, WheelEvent, "wheel", init);
    if (step.type === "down") {
      var focusable = /** @type {HTMLElement | null} */ ((pressed = el).closest(FOCUSABLE));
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
    return innermost(function (root) { return root.activeElement; });
  }

  /** @param {Element} from @param {number} direction */
  function tab(from, direction) {
    var all = document.querySelectorAll(FOCUSABLE);
    var at = direction > 0 ? -1 : all.length;
    for (var i = 0; i < all.length; i++) if (all[i] === from) at = i;
    for (var /** @type {any} */ next; focused() === from && (next = all[at += direction]);) if (next.tabIndex >= 0) next.focus();
  }

  /** @param {any} el */
  function enter(el) {
    if (el.matches("a[href]," + PRESSABLE)) return el.click();
    if (el.localName !== "input") return document.execCommand(el.isContentEditable ? "insertParagraph" : "insertLineBreak");
    var button = el.form && el.form.querySelector("[type=submit],[type=image],button:not([type])");
    return button ? button.click() : el.form && HTMLFormElement.prototype.requestSubmit.call(el.form);
  }

  /** @param {Step} step */
  function press(step) {
    var el = focused();
    var init = step.init;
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

  /** @param {{steps: Step[]}} request */
  return function (request) {
    for (var i = 0; i < request.steps.length; i++) (/^key/.test(request.steps[i].type) ? press : point)(request.steps[i]);
  };
})();
