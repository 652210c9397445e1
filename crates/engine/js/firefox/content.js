// Runs in each of Firefox's content processes, for the tabs that we follow: the preload script, and trusted input.
//
// Input starts here rather than at the browser's window, so that no key can reach the browser's own shortcuts.

/* exported content */
/** @param {string} name The connection's name for its messages and its shared data. */
function content(name) {
  const { cpmm, obs } = Services;
  if (Services.appinfo.processType !== Services.appinfo.PROCESS_TYPE_CONTENT) return;
  ChromeUtils.importESModule("resource://gre/modules/jsdebugger.sys.mjs").addDebuggerToGlobal(globalThis);
  /** A text input processor remembers the modifier keys that are down. @type {WeakMap<object, any>} */
  const keyboards = new WeakMap();

  /** The element that was last told of the focus, in each tab that is behind. @type {WeakMap<object, any>} */
  const focused = new WeakMap();

  /** @param {any} win */
  const globalOf = (win) => new Debugger().makeGlobalObjectReference(win);

  /** Has DevTools send what it holds back of a document, which it does for 100 ms. @param {any} win */
  function flush(win) {
    const { TargetActorRegistry } = ChromeUtils.importESModule("resource://devtools/server/actors/targets/target-actor-registry.sys.mjs");
    for (const target of TargetActorRegistry.getTargetActors({ type: "all" }, "")) if (target.window === win) target.emitResources();
  }

  /** A popup's first document comes before the parent has heard of it. @param {any} win */
  function created(win) {
    const shared = cpmm.sharedData.get(name);
    const top = win.browsingContext?.top;
    const followed = [top, top?.opener?.top].some((context) => shared?.tabs.includes(context?.browserId));
    const principal = win.document.nodePrincipal;
    if (!followed || principal.isSystemPrincipal || principal.schemeIs("about")) return;
    globalOf(win).executeInGlobal(shared.preload);
    // DevTools hears of the load at the end of this task.
    win.addEventListener("load", () => Services.tm.dispatchToMainThread(() => flush(win)), { mozSystemGroup: true, once: true });
  }

  /** @param {any} win @param {any} step */
  function point(win, { type, init }) {
    const utils = win.windowUtils;
    const held = { altKey: "ALT", ctrlKey: "CONTROL", metaKey: "META", shiftKey: "SHIFT" };
    const modifiers = Object.entries(held).reduce((all, [key, bit]) => all | (init[key] ? utils[`MODIFIER_${bit}`] : 0), 0);
    const { clientX: x, clientY: y, button, buttons, detail: clickCount } = init;
    if (type === "wheel") {
      const [dx, dy] = [init.deltaX, init.deltaY].map((length) => length * win.devicePixelRatio);
      return utils.sendWheelEvent(x, y, dx, dy, 0, 0, modifiers, 0, 0, 0);
    }
    /** ESR 140 has only the second way. @param {string} name @param {number} clicks */
    const send = (name, clicks) => win.synthesizeMouseEvent
      ? win.synthesizeMouseEvent(name, x, y, { button, buttons, clickCount: clicks, modifiers }, { isDOMEventSynthesized: true })
      : utils.sendMouseEvent(name, x, y, button, clicks, modifiers, false, 0, win.MouseEvent.MOZ_SOURCE_MOUSE, true, false, buttons);
    send(`mouse${type}`, clickCount);
    if (type === "down" && button === 2) send("contextmenu", 0);
  }

  /** @param {any} win @param {any} step */
  function press(win, { type, init }) {
    if (!keyboards.has(win)) {
      keyboards.set(win, Cc["@mozilla.org/text-input-processor;1"].createInstance(Ci.nsITextInputProcessor));
    }
    const keyboard = keyboards.get(win);
    if (!keyboard.beginInputTransactionForTests(win)) throw new Error("an input method is composing text");
    const { key, code, keyCode } = init;
    const printable = [...key].length === 1 ? keyboard.KEY_FORCE_PRINTABLE_KEY : keyboard.KEY_NON_PRINTABLE_KEY;
    keyboard[type](new win.KeyboardEvent("", { key, code, keyCode }), printable | (keyCode ? 0 : keyboard.KEY_KEEP_KEYCODE_ZERO));
  }

  /** In a tab behind, the focus moves without events. These bring `change` too. @param {any} win @param {boolean} behind */
  function tellFocus(win, behind) {
    const { top } = win.browsingContext;
    const before = Cu.isDeadWrapper(focused.get(top) ?? {}) ? null : focused.get(top);
    let now = behind ? win.document.activeElement : null;
    while (now?.openOrClosedShadowRoot?.activeElement && !now.openOrClosedShadowRoot.isUAWidget()) now = now.openOrClosedShadowRoot.activeElement;
    if (now === win.document.body && !now.isContentEditable) now = null;
    if (now === before || now?.browsingContext || (behind && !now && before?.ownerDocument !== win.document)) return;
    focused.set(top, now);
    /** @param {any} el @param {string} type @param {any} relatedTarget */
    const fire = (el, type, relatedTarget) => el?.isConnected && el.dispatchEvent(
      new el.ownerDocument.defaultView.FocusEvent(type, { bubbles: type.length > 5, composed: true, relatedTarget }));
    if (behind) for (const type of ["blur", "focusout"]) fire(before, type, now);
    for (const type of ["focus", "focusin"]) fire(now, type, before);
  }

  /** @type {Record<string, (win: any, request: any) => void>} */
  const operations = {
    input(win, { steps, behind }) {
      tellFocus(win, behind);
      for (const step of steps) {
        (step.type.startsWith("key") ? press : point)(win, step);
        if (behind) tellFocus(win, behind);
      }
    },
    flush,
    listeners(win, { events, source }) {
      const global = globalOf(win);
      const visit = global.executeInGlobal(`(${source}\n)`).return;
      const roots = [win.document];
      for (const root of roots) {
        for (const el of root.querySelectorAll("*")) {
          if (el.shadowRoot) roots.push(el.shadowRoot);
          const own = (/** @type {any} */ listener) => !listener.inSystemEventGroup && events.includes(listener.type);
          if (Services.els.getListenerInfoFor(el).some(own)) visit.call(global.makeDebuggeeValue(el));
        }
      }
    },
  };

  /** @param {{data: any}} message */
  function receive({ data }) {
    if (data.op === "leave") {
      obs.removeObserver(created, "content-document-global-created");
      return cpmm.removeMessageListener(name, receive);
    }
    const document = WindowGlobalChild.getByInnerWindowId(data.window);
    let error = document?.isCurrentGlobal ? null : "gone";
    try {
      if (!error) operations[data.op](document.browsingContext.window, data);
    } catch (thrown) {
      error = document.isClosed ? "gone" : String(thrown);
    }
    cpmm.sendAsyncMessage(name, { id: data.id, error });
  }

  obs.addObserver(created, "content-document-global-created");
  cpmm.addMessageListener(name, receive);
  cpmm.sendAsyncMessage(name, { pid: Services.appinfo.processID });
}
