// Fires events in each of IE's document modes: with `fireEvent` up to 8, and with `dispatchEvent` from 9.

const COPIED = ["altKey", "ctrlKey", "shiftKey", "clientX", "clientY", "keyCode"];
/** IE's own numbers for the left, middle and right button. */
const BUTTONS = [1, 4, 2];
const old = !document.createEvent;

/** Old modes have no capture phase, so whoever would use it is asked first. @param {any} el @param {string} type */
function vetoed(el, type) {
  const capture = /** @type {any} */ (window).__webhelmCapture;
  return old && !!capture && capture({ type, srcElement: el }) === false;
}

/** @param {any} el @param {string} type @param {any} init @param {any} related */
function fireOld(el, type, init, related) {
  const event = el.ownerDocument.createEventObject();
  for (let i = 0; i < COPIED.length; i++) if (init[COPIED[i]] !== undefined) event[COPIED[i]] = init[COPIED[i]];
  if (/mouse(down|up)/.test(type)) event.button = BUTTONS[init.button];
  try {
    if (related) event[/over|enter/.test(type) ? "fromElement" : "toElement"] = event.relatedTarget = related;
    if (type === "mousewheel") event.wheelDelta = -init.deltaY;
  } catch (refused) {
    // IE is reported to take none of these but `relatedTarget`, which libraries look at first.
  }
  // A handler changes what a key types by setting its code.
  return { passed: el.fireEvent("on" + type, event), keyCode: event.keyCode };
}

/** @param {any} el @param {string} type @param {any} init @param {any} related */
function fireNew(el, type, init, related) {
  const mouse = /mouse|click|contextmenu/.test(type);
  const bubbles = !/enter|leave/.test(type);
  const event = el.ownerDocument.createEvent(mouse ? "MouseEvents" : "HTMLEvents");
  if (mouse) {
    event.initMouseEvent(type, bubbles, true, window, init.detail, init.clientX, init.clientY, init.clientX, init.clientY,
      init.ctrlKey, init.altKey, init.shiftKey, init.metaKey, init.button, related || null);
  } else {
    event.initEvent(type, bubbles, true);
    for (const name in init) event[name] = init[name];
    event.which = init.keyCode;
  }
  if (type === "mousewheel") event.wheelDelta = -init.deltaY;
  return { passed: el.dispatchEvent(event), keyCode: init.keyCode };
}

/** @param {any} el @param {string} type @param {any} init @param {any} [related]
 * @returns {{passed: boolean, keyCode?: number}} */
export function fire(el, type, init, related) {
  if (vetoed(el, type) || (old && type === "input")) return { passed: false };
  return (old ? fireOld : fireNew)(el, type, init, related);
}

/** The element, or the nearest around it, that passes a test. @param {any} el @param {(node: any) => unknown} test */
export function closest(el, test) {
  while (el && el.nodeType === 1 && !test(el)) el = el.parentNode;
  return el && el.nodeType === 1 ? el : null;
}

/** Whether a click on it does something of itself. @param {any} el */
export function acts(el) {
  return /^(BUTTON|INPUT|LABEL)$/.test(el.nodeName) || (/^(A|AREA)$/.test(el.nodeName) && el.href);
}

/** `fireEvent` follows no link and ticks no box. `click` does, but carries no modifier keys.
 * @param {any} el @param {any} init */
export function click(el, init) {
  /** @type {any} */
  const actor = old && closest(el, acts);
  if (!actor) return fire(el, "click", init);
  if (vetoed(el, "click")) return;
  const was = actor.checked;
  closest(el, (node) => node === actor || node.onclick).click();
  if (/^(checkbox|radio)$/.test(actor.type) && actor.checked !== was) fire(actor, "change", {});
}
