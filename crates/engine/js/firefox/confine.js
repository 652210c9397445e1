// Runs once in the parent process of a Firefox that we have started, and stops what BiDi cannot hold for our verdict.

/* exported confine */
/** @param {{scopeFile: string, origins: {secure: boolean, host: string, port: number | null}[] | null}} settings */
function confine({ scopeFile, origins }) {
  /** Runs in each process that shows local pages. Their documents are judged by the server, once they have come.
   * @param {string} scopePath */
  function keepToFileScope(scopePath) {
    if (Services.appinfo.remoteType !== "file") return;
    const policy = Ci.nsIContentPolicy;

    /** @returns {{folders: string[], confined: boolean}} */
    function readScope() {
      const file = Cc["@mozilla.org/file/local;1"].createInstance(Ci.nsIFile);
      file.initWithPath(scopePath);
      return JSON.parse(Cu.readUTF8File(file));
    }

    /** @param {any} uri */
    function allows(uri) {
      const { folders, confined } = readScope();
      const file = uri.QueryInterface(Ci.nsIFileURL).file.clone();
      // This resolves links, and throws for a file that is not there.
      file.normalize();
      for (let step = file; step; step = step.parent) {
        if (folders.includes(step.path)) return true;
        if (step.leafName.startsWith(".")) return false;
      }
      return !confined;
    }

    const judge = {
      QueryInterface: ChromeUtils.generateQI(["nsIContentPolicy", "nsIFactory"]),
      createInstance: (/** @type {any} */ wanted) => judge.QueryInterface(wanted),
      shouldProcess: () => policy.ACCEPT,
      shouldLoad(/** @type {any} */ uri, /** @type {any} */ load) {
        const isDocument = [policy.TYPE_DOCUMENT, policy.TYPE_SUBDOCUMENT].includes(load.externalContentPolicyType);
        try {
          return !uri.schemeIs("file") || isDocument || allows(uri) ? policy.ACCEPT : policy.REJECT_REQUEST;
        } catch {
          return policy.REJECT_REQUEST;
        }
      },
    };
    const name = "@webhelm/file-scope;1";
    Components.manager.QueryInterface(Ci.nsIComponentRegistrar).registerFactory(Services.uuid.generateUUID(), name, name, judge);
    Services.catMan.addCategoryEntry("content-policy", name, name, false, true);
  }

  /** BiDi passes over a request that belongs to no tab, such as a service worker's. @param {any} channel */
  function requested(channel) {
    const { loadInfo, URI } = channel.QueryInterface(Ci.nsIHttpChannel);
    const site = loadInfo.loadingPrincipal;
    if (loadInfo.browsingContext || !site || site.isSystemPrincipal || site.isAddonOrExpandedAddonPrincipal) return;
    const secure = URI.schemeIs("https");
    const [host, port] = [URI.asciiHostPort.replace(/:\d+$/, ""), URI.port < 0 ? (secure ? 443 : 80) : URI.port];
    const allowed = origins?.some((origin) => origin.secure === secure && (origin.port ?? port) === port &&
      (origin.host.startsWith("*") ? host.endsWith(origin.host.slice(1)) : host === origin.host));
    if (!allowed) channel.cancel(Cr.NS_ERROR_ABORT);
  }

  const script = `(${keepToFileScope})(${JSON.stringify(scopeFile)})`;
  Services.ppmm.loadProcessScript(`data:text/javascript;charset=utf-8,${encodeURIComponent(script)}`, true);
  if (origins) Services.obs.addObserver(requested, "http-on-modify-request");

  // From here on, BiDi is kept out of the browser's own pages, as it is in any Firefox.
  const { RemoteAgent } = ChromeUtils.importESModule("chrome://remote/content/components/RemoteAgent.sys.mjs");
  Object.defineProperty(RemoteAgent, "allowSystemAccess", { value: false });
  Services.env.set("MOZ_REMOTE_ALLOW_SYSTEM_ACCESS", "");
}
