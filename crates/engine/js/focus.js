// Moves the focus to a frame, and notes that where the injected script looks. WebKit forgets it as soon as its driver comes back.

/* exported focusFrame */
/** @param {HTMLElement} frame */
function focusFrame(frame) {
  /** @type {any} */
  var global = window;
  frame.focus({ preventScroll: true });
  global.__webhelmFocus = frame;
  window.addEventListener("mousedown", function () { global.__webhelmFocus = null; }, { once: true, capture: true });
}
