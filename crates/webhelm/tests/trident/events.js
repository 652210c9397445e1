// The stand-in's third part: IE's own events, timers, requests and dialogs.

/* global trident */
(() => {
  const LEAVE = "\u2061leave ";
  const attached = [];
  let clicking = false;

  // The page's handlers run with all that they are used to.
  for (const [kind, names] of [[HTMLElement, "focus blur"], [HTMLFormElement, "submit"], [EventTarget, "dispatchEvent"]]) {
    for (const name of names.split(" ")) trident.replace(kind.prototype, name, Infinity, (real, ...args) => real(...args));
  }
  trident.replace(HTMLElement.prototype, "click", Infinity, function (real) {
    clicking = trident.mode() < 9;
    try {
      return real();
    } finally {
      clicking = false;
    }
  });
  // Up to mode 8, a box that a script ticks fires no `change`. Nor does any mode for a value that a script has set.
  const setByScript = new WeakSet();
  const value = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
  Object.defineProperty(HTMLInputElement.prototype, "value", {
    ...value,
    set(text) {
      if (trident.old()) setByScript.add(this);
      value.set.call(this, text);
    },
  });
  addEventListener("input", (event) => event.isTrusted && setByScript.delete(event.target), true);
  addEventListener("change", (event) => {
    if (event.isTrusted && (clicking || setByScript.has(event.target))) event.stopImmediatePropagation();
  }, true);

  const listen = EventTarget.prototype.addEventListener;
  trident.replace(EventTarget.prototype, "addEventListener", Infinity, (real, name, listener, capture) => {
    const known = attached.find((other) => other.listener === listener && !other.target);
    const heard = known?.heard ?? ((event) => trident.run(() => listener(event)));
    if (!known) attached.push({ listener, heard });
    real(name, heard, capture);
  });
  trident.replace(EventTarget.prototype, "attachEvent", 11, function (real, name, listener) {
    const target = this ?? window;
    const heard = (event) => {
      if (name === "onerror") return trident.run(() => listener(event.message, event.filename, event.lineno));
      if (/^on(change|submit)$/.test(name) && event.target !== target) return;
      const old = { type: event.type, srcElement: event.target, keyCode: event.keyCode, clientX: event.clientX, clientY: event.clientY };
      if (trident.run(() => listener(old)) !== undefined && name === "onbeforeunload") trident.faults.push("a listener asked before leaving");
      if (old.returnValue === false) event.preventDefault();
    };
    attached.push({ target, name, listener, heard });
    listen.call(target, name.slice(2), heard);
  });
  trident.replace(EventTarget.prototype, "detachEvent", 11, function (real, name, listener) {
    const index = attached.findIndex((other) => other.target === (this ?? window) && other.name === name && other.listener === listener);
    if (index >= 0) (this ?? window).removeEventListener(name.slice(2), attached.splice(index, 1)[0].heard);
  });
  trident.replace(Document.prototype, "createEventObject", 11, () => {
    const refused = { set() { throw new Error("Member not found."); } };
    return Object.defineProperties({}, { fromElement: refused, toElement: refused });
  });
  // A plain event follows no link and ticks no box.
  trident.replace(Element.prototype, "fireEvent", 11, function (real, name, old = {}) {
    if (name === "oninput") throw new Error("Invalid argument.");
    const event = new Event(name.slice(2), { bubbles: !/enter|leave/.test(name), cancelable: true });
    const button = { 1: 0, 4: 1, 2: 2 }[old.button] ?? (name === "oncontextmenu" ? 2 : 0);
    Object.assign(event, old, trident.stated() ? {} : { button, key: String.fromCharCode(old.keyCode) });
    const passed = this.dispatchEvent(event);
    old.keyCode = event.keyCode;
    return passed;
  });

  if (trident.isolated) {
    // This world sees none of the page's handlers, which IE would show as properties, and shares no variables with it.
    const handled = new WeakSet();
    addEventListener("webhelm-listens", (event) => handled.add(event.composedPath()[0]), true);
    trident.before = () => document.documentElement?.dispatchEvent(new Event("webhelm-ask"));
    trident.change(HTMLElement.prototype, "onclick", Infinity, (el) => (handled.has(el) ? () => {} : null));
    Object.defineProperty(window, "__webhelmLent", { set(el) { trident.modern(() => el.dispatchEvent(new Event("webhelm-lend"))); } });
    return;
  }

  // Timers have ids of their own here, and none fires behind a modal dialog.
  let dialog = null;
  let lastId = 0;
  const ids = new Map();
  for (const [set, clear] of [["setTimeout", "clearTimeout"], ["setInterval", "clearInterval"]]) {
    const [realSet, realClear] = [window[set], window[clear]];
    window[set] = (callback, ...rest) => {
      const run = trident.old() ? trident.run : trident.modern;
      const fire = (...args) => (dialog ? dialog.held.push(fire) : run(() => (typeof callback === "string" ? (0, eval)(callback) : callback(...args))));
      ids.set(++lastId, realSet(fire, ...rest));
      return lastId;
    };
    window[clear] = (id) => realClear(ids.get(id));
  }
  // Up to mode 8, the browser's functions are no functions.
  for (const name of ["setTimeout", "open"]) {
    trident.change(window, name, 9, (owner, usual) => Object.assign(((real) => (...args) => real(...args))(usual()), { call: undefined, apply: undefined }));
  }

  const Request = XMLHttpRequest;
  window.ActiveXObject = function (name) {
    if (!/xmlhttp/i.test(name)) throw new Error("Automation server can't create object");
    return new Request();
  };

  // The agent's own scripts are the suite's way to look at a modern page.
  trident.change(window, "Function", Infinity, (owner, usual) => function (...source) {
    const made = trident.modern(() => new (usual())(...source));
    return trident.stated() ? made : function (...args) { return trident.modern(() => made.apply(this, args)); };
  });

  // It cannot block here. So the handler is cut short, and run again with the answer once the window has closed.
  let answer = null;
  window.showModalDialog = (url, argument) => {
    if (answer) return [answer.value, (answer = null)][0];
    if (trident.executing) trident.faults.push("a command's script opened a modal dialog, so the command never ends");
    const source = window.event.target;
    const opened = open(url, "", "width=500,height=400");
    dialog = { held: [], argument, value: undefined };
    window.__tridentDialog = dialog;
    const channel = new MessageChannel();
    channel.port1.onmessage = () => {
      if (!opened.closed) return requestIdleCallback(() => channel.port2.postMessage(0), { timeout: 20 });
      const held = dialog.held;
      [answer, dialog] = [dialog, null];
      source.click();
      held.forEach((fire) => fire());
    };
    channel.port2.postMessage(0);
    addEventListener("error", (event) => (event.preventDefault(), event.stopImmediatePropagation()), { once: true, capture: true });
    throw new Error("the dialog is open");
  };
  try {
    const mine = opener?.__tridentDialog;
    if (mine) Object.defineProperties(window, { dialogArguments: { value: mine.argument }, returnValue: { set(given) { mine.value = given; } } });
  } catch {
    // The opener is of another origin.
  }

  // Chromium's driver answers a real leave-page prompt itself, so this is a confirm that the stand-in driver knows.
  let beforeUnload = null;
  Object.defineProperty(window, "onbeforeunload", { get: () => beforeUnload, set(handler) { beforeUnload = handler; } });
  trident.mayLeave = () => {
    const question = beforeUnload?.(new Event("beforeunload"));
    if (question) dispatchEvent(new Event("beforeunload"));
    return !question || confirm(LEAVE + question);
  };
  addEventListener("click", (event) => {
    const link = !event.defaultPrevented && event.target.closest?.("a[href]");
    // IE takes a link to a script for leaving too.
    if (link && link.protocol === "javascript:") dispatchEvent(new Event("beforeunload"));
    else if (link && !link.hash && !link.target && !trident.mayLeave()) event.preventDefault();
  });
})();
