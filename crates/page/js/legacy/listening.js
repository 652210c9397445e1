// Hears and fires events in IE's document modes. Up to mode 8 there is no capture phase: an event is heard only after
// the page's elements have had it, unless it is played by script.

export const captures = !!window.addEventListener;
/** @type {{name: string, listener: (event: any) => void}[]} */
const listeners = [];

/** The script that plays input offers each event here first. False stops it. @param {any} event */
function capture(event) {
  for (let i = 0; i < listeners.length; i++) if (listeners[i].name === event.type) listeners[i].listener(event);
  return event.returnValue !== false;
}

/** Listening twice is listening once. With `el`, the event is heard there even if the page keeps it from bubbling.
 * @param {string} name @param {(event: Event) => void} listener @param {El} [el] */
export function hear(name, listener, el) {
  if (captures) return window.addEventListener(name, listener, true);
  for (let /** @type {any[]} */ owners = el ? [el, document] : [document]; owners.length; owners.pop()) {
    owners[owners.length - 1].detachEvent("on" + name, listener);
    owners[owners.length - 1].attachEvent("on" + name, listener);
  }
}

/** The same, and an event that is played by script is heard before the page has it. @type {typeof hear} */
export function listen(name, listener, el) {
  hear(name, listener, el);
  if (captures) return;
  /** @type {any} */ (window).__webhelmCapture = capture;
  let i = 0;
  while (i < listeners.length && (listeners[i].name !== name || listeners[i].listener !== listener)) i++;
  listeners[i] = { name, listener };
}

/** A handler may open a modal dialog, and a driver's command that does so never ends.
 * @param {El} el @param {string} name @param {boolean} [bubbles] */
export function fire(el, name, bubbles) {
  /** @type {any} */
  const global = window;
  if (name !== "change" || !global.showModalDialog) return fireNow(el, name, bubbles);
  global.__webhelmTimers = (global.__webhelmTimers || 0) + 1;
  // Its handler may leave the page, so the engine must look for a prompt before its next command.
  global.__webhelmFired = true;
  setTimeout(() => {
    try {
      fireNow(el, name, bubbles);
    } catch (gone) {
      // Uncaught, it could raise IE's dialog for script errors.
    }
  }, 0);
}

/** @param {El} el @param {string} name @param {boolean} [bubbles] */
function fireNow(el, name, bubbles) {
  if (!captures) return void (name === "change" && el.fireEvent("onchange"));
  const event = document.createEvent("HTMLEvents");
  event.initEvent(name, !!bubbles, true);
  el.dispatchEvent(event);
}

/** @param {any} event */
export function swallow(event) {
  if (captures) event.preventDefault();
  if (captures) event.stopImmediatePropagation();
  event.returnValue = false;
}
