// Runs once in the parent process of a Firefox that we have started, and has it trust the user's certificates until it quits.

/* exported trust */
/** @param {{certificates: string[]}} settings Each in Base64. */
function trust({ certificates }) {
  const store = Cc["@mozilla.org/security/x509certdb;1"].getService(Ci.nsIX509CertDB);
  const exceptions = Cc["@mozilla.org/security/certoverride;1"].getService(Ci.nsICertOverrideService);
  const all = certificates.map((text) => store.constructX509FromBase64(text));
  const known = new Set(store.getCerts().map((/** @type {any} */ one) => one.sha256Fingerprint));
  const added = certificates.filter((_, at) => !known.has(all[at].sha256Fingerprint)).map((text) => store.addCertFromBase64(text, "C,,"));
  Services.obs.addObserver(() => added.forEach((one) => store.deleteCertificate(one)), "quit-application");

  // A server may show one of them as its own. That takes an exception, which names a host and holds for one certificate.
  const excepted = new Set();
  /** @param {any} channel @param {any} certificate */
  function except({ URI, loadInfo }, certificate) {
    excepted.add(URI.asciiHostPort);
    exceptions.rememberValidityOverride(URI.asciiHost, URI.port, loadInfo.originAttributes, certificate, true);
  }
  Services.obs.addObserver((/** @type {any} */ channel) => {
    const { URI } = channel.QueryInterface(Ci.nsIHttpChannel);
    if (!URI.schemeIs("https") || excepted.has(URI.asciiHostPort)) return;
    except(channel, all.find((one) => one.commonName === URI.asciiHost) ?? all[0]);
  }, "http-on-modify-request");
  Services.obs.addObserver((/** @type {any} */ channel) => {
    const shown = channel.QueryInterface(Ci.nsIHttpChannel).status && channel.securityInfo?.serverCert;
    if (shown && all.some((one) => one.sha256Fingerprint === shown.sha256Fingerprint)) except(channel, shown);
  }, "http-on-stop-request");
}
