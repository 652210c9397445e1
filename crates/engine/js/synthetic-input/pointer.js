// Plays the pointer's events.

/* exported pointer */
var pointer = (function () {
  /** @type {any} */
  var hovered = null;
  /** @type {any} */
  var pressed = null;

  /** @param {any} el @param {any} inner */
  function holds(el, inner) {
    return !!events.closest(inner, function (node) { return node === el; });
  }

  /** @param {any} el @param {any} other @param {string} type @param {any} init */
  function cross(el, other, type, init) {
    for (; el && el.nodeType === 1 && !holds(el, other); el = el.parentNode) events.fire(el, type, init, other);
  }

  /** @param {any} el @param {any} init */
  function move(el, init) {
    var from = holds(document.documentElement, hovered) ? hovered : null;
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

  /** @param {Step} step */
  return function (step) {
    var init = step.init;
    var el = document.elementFromPoint(init.clientX, init.clientY) || document.documentElement;
    if (step.type === "move") return move(el, init);
    if (step.type === "wheel") return events.fire(el, "mousewheel", init);
    if (step.type === "down") {
      var focusable = events.closest(pressed = el, takesFocus);
      return events.fire(el, "mousedown", init).passed && focusable && editing.focus(focusable);
    }
    events.fire(el, "mouseup", init);
    var both = events.closest(pressed, function (node) { return holds(node, el); });
    if (!both || init.button === 1) return;
    if (init.button === 2) return events.fire(both, "contextmenu", init);
    events.click(both, init);
    if (init.detail === 2) events.fire(both, "dblclick", init);
  };
})();
