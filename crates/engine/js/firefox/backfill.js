// Runs once in the parent process of a Firefox whose BiDi is as old as that of ESR 140. It sends the events that later
// ones send themselves: of downloads, of a crash, and of an address that a script has changed.

/* exported backfill */
/** @param {{folder: string | null}} settings */
function backfill({ folder }) {
  const { RemoteAgent } = ChromeUtils.importESModule("chrome://remote/content/components/RemoteAgent.sys.mjs");
  const { TabManager } = ChromeUtils.importESModule("chrome://remote/content/shared/TabManager.sys.mjs");
  const { Downloads } = ChromeUtils.importESModule("resource://gre/modules/Downloads.sys.mjs");
  const { session } = RemoteAgent.webDriverBiDi;
  /** @param {string} name @param {object} data */
  const emit = (name, data) => session._onMessageHandlerProtocolEvent(null, { name: `browsingContext.${name}`, data });
  const idOf = (/** @type {any} */ context) => context && TabManager.getIdForBrowsingContext(context);

  /** @type {WeakMap<object, {navigation: string, url: string}>} */
  const running = new WeakMap();
  let count = 0;

  /** The window that asked for it may have closed. @param {any} download */
  function contextOf(download) {
    const asking = BrowsingContext.get(download.source.browsingContextId);
    return idOf(asking?.isDiscarded === false ? asking : Services.wm.getMostRecentBrowserWindow().gBrowser.browsers[0].browsingContext);
  }

  /** @param {any} download */
  function changed(download) {
    const known = running.get(download);
    if (!known || !(download.succeeded || download.error || download.canceled)) return;
    running.delete(download);
    emit("downloadEnd", { ...known, context: contextOf(download), status: download.succeeded ? "complete" : "canceled", filepath: download.target.path });
  }

  /** @param {any} download */
  function added(download) {
    const known = { navigation: `download-${++count}`, url: download.source.url.slice(0, 2000) };
    running.set(download, known);
    const asking = BrowsingContext.get(download.source.browsingContextId);
    const last = session.messageHandler.navigationManager.getNavigationForBrowsingContext(asking);
    // Nothing else says that no page will come of it.
    if (last && [download.source.url, download.source.originalUrl].includes(last.url)) emit("navigationAborted", { context: idOf(asking), navigation: last.navigationId });
    // Firefox numbers a name that the folder already has.
    const suggestedFilename = download.target.path.replace(/.*[\\/]/, "").replace(/\(\d+\)(?=\.|$)/, "");
    emit("downloadWillBegin", { ...known, context: contextOf(download), suggestedFilename });
    changed(download);
  }

  /** @param {any} win */
  function watchWindow(win) {
    win.addEventListener("oop-browser-crashed", (/** @type {any} */ { isTopFrame, target }) => {
      if (isTopFrame) emit("navigationCommitted", { context: TabManager.getIdForBrowser(target), url: "about:tabcrashed" });
    }, true);
    win.gBrowser.addTabsProgressListener({
      onLocationChange(/** @type {any} */ browser, /** @type {any} */ progress, /** @type {any} */ request, /** @type {any} */ uri, /** @type {number} */ flags) {
        const stays = flags & Ci.nsIWebProgressListener.LOCATION_CHANGE_SAME_DOCUMENT;
        if (stays && progress.isTopLevel) emit("historyUpdated", { context: idOf(browser.browsingContext), url: uri.spec });
      },
    });
  }

  for (const win of Services.wm.getEnumerator("navigator:browser")) watchWindow(win);
  Services.obs.addObserver(watchWindow, "browser-delayed-startup-finished");
  if (!folder) return null;
  // A default is never written into the profile.
  const defaults = Services.prefs.getDefaultBranch("browser.download.");
  defaults.setIntPref("folderList", 2);
  defaults.setStringPref("dir", folder);
  return Downloads.getList(Downloads.ALL).then(async (/** @type {any} */ list) => {
    const earlier = new Set(await list.getAll());
    await list.addView({ onDownloadAdded: (/** @type {any} */ download) => earlier.has(download) || added(download), onDownloadChanged: changed });
  });
}
