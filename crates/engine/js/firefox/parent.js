// Runs in Firefox's parent process, and does what the DevTools protocol has no packet for: tabs, dialogs, downloads,
// holding requests, and passing input on to a content process. It touches only the tabs that we follow.

/* exported serve */
/** @param {{name: string, content: string, preload: string, filtered: boolean}} settings
 * @param {ReturnType<typeof extras>} more */
function serve({ name, content, preload, filtered }, more) {
  /** How long a request for events waits for one. */
  const POLL_MS = 2000;
  /** With no such request for this long, webhelm has died, and all is undone. */
  const LEASE_MS = 10000;
  /** For this long after the person's last key or click in a window, the tab in front of it stays there. */
  const PERSON_MS = 60000;

  const { setTimeout, clearTimeout } = ChromeUtils.importESModule("resource://gre/modules/Timer.sys.mjs");
  const { Downloads } = ChromeUtils.importESModule("resource://gre/modules/Downloads.sys.mjs");
  const { obs, ppmm, wm } = Services;
  const processScript = "data:," + encodeURIComponent(`(${content}\n)(${JSON.stringify(name)})`);

  /** @type {(() => void)[]} */
  const undo = [];
  /** Browser ids. @type {Set<number>} */
  const followed = new Set();
  /** Popups whose requests wait until webhelm watches them. @type {Set<number>} */
  const fresh = new Set();
  /** The tabs that were there when we last took one up. None is our popup, whoever opened it. @type {Set<number>} */
  const older = new Set();
  /** The tab of each browsing context that made a request: a download may outlive its own. @type {Map<number, number>} */
  const owners = new Map();
  /** By browser id, the window of its open dialog. @type {Map<number, any>} */
  const dialogs = new Map();
  /** Suspended channels. @type {Map<number, any>} */
  const held = new Map();
  /** @type {Map<number, any>} */
  const processes = new Map();
  /** @type {Map<number, (error: string | null) => void>} */
  const relayed = new Map();
  /** @type {WeakMap<object, number>} */
  const downloads = new WeakMap();
  /** When the person last used each window. Our own input never passes through one. @type {WeakMap<object, number>} */
  const used = new WeakMap();
  /** @type {object[]} */
  const events = [];
  /** @type {{width: number, height: number} | null} */
  let viewport = null;
  /** Null until the agent first asks for one. @type {any} */
  let emulation = null;
  let intercepting = false;
  /** What runs in each new document after the preload script. */
  let later = "";
  let [lastId, emitted, requests, lease] = [0, 0, 0, 0];
  let wake = () => {};

  /** @param {object} event */
  function emit(event) {
    events.push(event);
    emitted++;
    wake();
  }

  /** @param {string} topic @param {(subject: any) => void} observer */
  function observe(topic, observer) {
    obs.addObserver(observer, topic);
    undo.push(() => obs.removeObserver(observer, topic));
  }

  /** @param {number} id @returns {any} */
  const browserOf = (id) => BrowsingContext.getCurrentTopByBrowserId(id)?.embedderElement;
  /** @param {any} browser */
  const tabOf = (browser) => browser.getTabBrowser().getTabForBrowser(browser);

  /** @param {number} id */
  const isBehind = (id) => !tabOf(browserOf(id)).selected;

  function share() {
    ppmm.sharedData.set(name, { preload: `${preload}\n;${later}`, tabs: [...followed] });
    ppmm.sharedData.flush();
  }

  /** Gives a tab the viewport and the emulation, or takes them away if we have left it. @param {number} id */
  function size(id) {
    const browser = browserOf(id);
    if (!browser || !(viewport || emulation)) return;
    const sides = followed.has(id) && (emulation?.device?.size ?? viewport);
    [browser.style.width, browser.style.height] = sides ? [`${sides.width}px`, `${sides.height}px`] : ["", ""];
    if (emulation) more.emulate(browser.browsingContext, followed.has(id) ? emulation : {});
  }

  /** @param {any} browser */
  function opened(browser) {
    const context = browser.browsingContext;
    const opener = (context?.opener ?? context?.crossGroupOpener)?.top.browserId;
    if (!followed.has(opener) || followed.has(browser.browserId) || older.has(browser.browserId)) return;
    followed.add(browser.browserId);
    fresh.add(browser.browserId);
    share();
    emit({ type: "popup", tab: browser.browserId, opener });
  }

  /** @param {any} win */
  function watchWindow(win) {
    /** @type {Record<string, (target: any) => unknown>} */
    const listeners = {
      TabOpen: (tab) => tab.linkedPanel && opened(tab.linkedBrowser),
      TabClose: (tab) => tab.linkedPanel && emit({ type: "closed", tab: tab.linkedBrowser.browserId }),
      keydown: () => used.set(win, Date.now()),
      mousedown: () => used.set(win, Date.now()),
      "oop-browser-crashed": (browser) => emit({ type: "crashed", tab: browser.browserId }),
    };
    for (const [type, listener] of Object.entries(listeners)) {
      const listen = (/** @type {any} */ event) => event.isTopFrame !== false && listener(event.target);
      win.addEventListener(type, listen, true);
      undo.push(() => win.closed || win.removeEventListener(type, listen, true));
    }
  }

  /** @param {any} win A dialog's own window. */
  function prompted(win) {
    const { args, ui } = win.Dialog;
    const tab = args.owningBrowsingContext?.top.browserId;
    if (!followed.has(tab) || dialogs.get(tab) === win) return;
    // The browser's own questions, of passwords and permissions, are for the person.
    if (!args.inPermitUnload && args.modalType !== Services.prompt.MODAL_TYPE_CONTENT) return;
    dialogs.set(tab, win);
    win.addEventListener("unload", () => dialogs.get(tab) === win && dialogs.delete(tab) && emit({ type: "answered", tab }));
    const kind = args.inPermitUnload ? "beforeunload" : args.promptType.replace("Check", "");
    emit({ type: "dialog", tab, kind, message: args.text, value: kind === "prompt" ? ui.loginTextbox.value : "" });
  }

  /** @param {any} channel */
  function requested(channel) {
    const info = channel.QueryInterface(Ci.nsIHttpChannel).loadInfo;
    const context = info.targetBrowsingContext ?? info.browsingContext ?? info.associatedBrowsingContext;
    if (context?.top.embedderElement) opened(context.top.embedderElement);
    // A service worker belongs to no tab.
    const sharesOrigin = (/** @type {number} */ id) => info.loadingPrincipal?.isContentPrincipal && browserOf(id)?.contentPrincipal.equals(info.loadingPrincipal);
    const tab = context ? context.top.browserId : [...followed].find(sharesOrigin);
    if (!followed.has(tab)) return;
    requests++;
    if (context) owners.set(context.id, tab);
    if (!filtered && !intercepting && !fresh.has(tab)) return;
    channel.suspend();
    held.set(++lastId, channel);
    const top = info.externalContentPolicyType === Ci.nsIContentPolicy.TYPE_DOCUMENT;
    emit({ type: "request", id: lastId, tab, url: channel.URI.spec, top, origin: info.triggeringPrincipal?.originNoSuffix });
  }

  /** @param {number} id @param {boolean} allow @param {any} [answer] */
  function release(id, allow, answer) {
    if (answer) more.answer(held.get(id), answer);
    if (!allow) held.get(id).cancel(Cr.NS_BINDING_ABORTED);
    held.get(id).resume();
    held.delete(id);
  }

  /** @param {any} download */
  function downloadChanged(download) {
    const id = downloads.get(download);
    if (!id || !(download.succeeded || download.error || download.canceled)) return;
    downloads.delete(download);
    emit({ type: "downloaded", id, path: download.succeeded ? download.target.path : null });
  }

  /** @param {any} download */
  function downloadAdded(download) {
    const context = download.source.browsingContextId;
    const tab = BrowsingContext.get(context)?.top.browserId ?? owners.get(context);
    if (!followed.has(tab)) return;
    downloads.set(download, ++lastId);
    // Firefox numbers a name that the person's folder already has.
    const file = download.target.path.replace(/.*[\\/]/, "").replace(/\(\d+\)(?=\.|$)/, "");
    emit({ type: "download", id: lastId, tab, context, name: file });
    downloadChanged(download);
  }

  /** @param {any} message */
  function fromContent({ data, target }) {
    if (data.pid) processes.set(data.pid, target);
    relayed.get(data.id ?? 0)?.(data.error ?? null);
    relayed.delete(data.id ?? 0);
  }

  /** Sends a request to the one process that has the document: it may hold a password. @param {any} request */
  function relay(request) {
    const document = BrowsingContext.get(request.context)?.currentWindowGlobal;
    const process = processes.get(document?.osPid);
    if (!process) throw "gone";
    process.sendAsyncMessage(name, { ...request, id: ++lastId });
    return new Promise((resolve, reject) => relayed.set(lastId, (error) => (error ? reject(error) : resolve(null))));
  }

  /** Keys go to the tab in front, so while the person works there ours only runs as if it were. @param {any} browser */
  function front(browser) {
    if (Date.now() - (used.get(browser.ownerDocument.defaultView) ?? 0) < PERSON_MS) {
      browser.docShellIsActive = true;
      return;
    }
    browser.getTabBrowser().selectedTab = tabOf(browser);
    browser.focus();
  }

  /** A page gets no focus or change events while the person is in another program. In its test mode, Firefox makes a
   * window the active one without telling the system, so the person keeps the keyboard. @param {any} win */
  async function enliven(win) {
    if (Services.focus.activeWindow) return;
    const defaults = Services.prefs.getDefaultBranch("focusmanager.");
    const before = defaults.getBoolPref("testmode", false);
    defaults.setBoolPref("testmode", true);
    try {
      win.focus();
    } finally {
      defaults.setBoolPref("testmode", before);
    }
    await new Promise((resolve) => Services.tm.dispatchToMainThread(resolve));
  }

  function leave() {
    clearTimeout(lease);
    for (const id of held.keys()) release(id, !filtered);
    for (const id of followed) operations.unfollow({ tab: id });
    undo.splice(0).forEach((step) => step());
    ppmm.removeDelayedProcessScript(processScript);
    ppmm.broadcastAsyncMessage(name, { op: "leave" });
    ppmm.removeMessageListener(name, fromContent);
    ppmm.sharedData.delete(name);
  }

  /** @type {Record<string, (request: any) => unknown>} */
  const operations = {
    leave,
    listeners: relay,
    flush: relay,
    preload({ source }) {
      later = source;
      share();
    },
    emitted: () => emitted,
    release: ({ id, allow, answer }) => release(id, allow, answer),
    intercept: ({ on }) => (intercepting = on),
    cookies: ({ tab }) => more.cookies(browserOf(tab).browsingContext),
    setCookie: ({ tab, cookie }) => more.setCookie(browserOf(tab).browsingContext, cookie),
    removeCookie: ({ tab, cookie }) => more.removeCookie(browserOf(tab).browsingContext, cookie),
    print: ({ tab, paper }) => more.print(browserOf(tab).browsingContext, paper),
    emulate(request) {
      const { locale, time_zone } = request.emulation;
      if ((locale || time_zone) && !("timezoneOverride" in BrowsingContext.prototype)) throw "no places";
      emulation = request.emulation;
      followed.forEach(size);
    },
    async events() {
      clearTimeout(lease);
      lease = setTimeout(leave, LEASE_MS);
      if (!events.length) await new Promise((resolve) => setTimeout((wake = () => resolve(null)), POLL_MS));
      return events.splice(0);
    },
    follow({ tab }) {
      for (const win of fresh.has(tab) ? [] : wm.getEnumerator("navigator:browser")) {
        for (const open of win.gBrowser?.tabs ?? []) if (open.linkedPanel) older.add(open.linkedBrowser.browserId);
      }
      followed.add(tab);
      fresh.delete(tab);
      share();
      size(tab);
      const open = browserOf(tab)?.tabDialogBox?.getContentDialogManager().dialogs[0]?.frameContentWindow;
      if (open?.Dialog) prompted(open);
    },
    unfollow({ tab }) {
      followed.delete(tab);
      dialogs.delete(tab);
      share();
      size(tab);
    },
    open() {
      const options = { triggeringPrincipal: Services.scriptSecurityManager.getSystemPrincipal(), skipAnimation: true };
      return wm.getMostRecentBrowserWindow().gBrowser.addTab("about:blank", options).linkedBrowser.browserId;
    },
    select: ({ tab }) => front(browserOf(tab)),
    close({ tab }) {
      const browser = browserOf(tab);
      browser.getTabBrowser().removeTab(tabOf(browser), { skipPermitUnload: true });
    },
    history: ({ tab }) => ({ back: browserOf(tab).canGoBackIgnoringUserInteraction, forward: browserOf(tab).canGoForward }),
    enliven: ({ tab }) => enliven(browserOf(tab).ownerDocument.defaultView).then(() => ({ behind: isBehind(tab), emitted, requests })),
    input(request) {
      if (request.steps.length) front(browserOf(request.tab));
      return relay({ ...request, behind: isBehind(request.tab) });
    },
    answer({ tab, accept, text }) {
      const { ui } = dialogs.get(tab).Dialog;
      dialogs.delete(tab);
      if (text !== null) ui.loginTextbox.value = text;
      const button = accept || ui.button1.hidden ? ui.button0 : ui.button1;
      // Firefox disables the button for a moment, against accidents.
      button.disabled = false;
      button.click();
    },
    resize({ sides }) {
      viewport = sides;
      followed.forEach(size);
    },
    /** Firefox stops a page's script when the tab is about to go to another host. */
    interrupt({ tab }) {
      const uri = Services.io.newURI("http://webhelm.invalid/");
      browserOf(tab).webNavigation.maybeCancelContentJSExecution(Ci.nsIRemoteTab.NAVIGATE_URL, { uri });
    },
  };

  observe(name, ({ wrappedJSObject: letter }) => {
    letter.reply = (async () => operations[letter.request.op](letter.request))().then(
      (value) => JSON.stringify({ value }),
      (error) => JSON.stringify({ error: String(error) }),
    );
  });
  lease = setTimeout(leave, LEASE_MS);
  observe("common-dialog-loaded", prompted);
  observe("http-on-modify-request", requested);
  observe("http-on-stop-request", () => requests++);
  observe("browser-window-before-show", (win) => {
    watchWindow(win);
    opened(win.gBrowser.selectedBrowser);
  });
  observe("window-global-created", (document) => {
    const browser = document.browsingContext?.top.embedderElement;
    if (browser?.getTabBrowser?.()) opened(browser);
  });
  for (const win of wm.getEnumerator("navigator:browser")) watchWindow(win);
  if (Services.focus.activeWindow && !Cc["@mozilla.org/gfx/info;1"].getService(Ci.nsIGfxInfo).isHeadless) {
    used.set(Services.focus.activeWindow, Date.now() - Cc["@mozilla.org/widget/useridleservice;1"].getService(Ci.nsIUserIdleService).idleTime);
  }
  Downloads.getList(Downloads.ALL).then((/** @type {any} */ list) => {
    const view = { onDownloadAdded: downloadAdded, onDownloadChanged: downloadChanged };
    list.addView(view);
    undo.push(() => list.removeView(view));
  });
  ppmm.addMessageListener(name, fromContent);
  ppmm.loadProcessScript(processScript, true);

  // Whether input can be trusted: some content process must have taken our script.
  return new Promise((resolve) => {
    relayed.set(0, () => resolve("trusted"));
    setTimeout(() => resolve(ppmm.childCount > 1 ? "synthetic" : "trusted"), POLL_MS * 2);
  });
}
