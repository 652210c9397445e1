// Runs once in the parent process of a Firefox that we have started. Its own prompt reads `DOMAIN\user` as two names, but BiDi does not.

/* exported splitDomains */
function splitDomains() {
  const { prototype } = ChromeUtils.importESModule("resource://devtools/shared/network-observer/NetworkAuthListener.sys.mjs").NetworkAuthListener;
  const ask = prototype.asyncPromptAuth;
  prototype.asyncPromptAuth = function (/** @type {any} */ channel, /** @type {any} */ callback, /** @type {any[]} */ ...rest) {
    const splitting = {
      QueryInterface: ChromeUtils.generateQI(["nsIAuthPromptCallback"]),
      onAuthCancelled: (/** @type {any[]} */ ...reasons) => callback.onAuthCancelled(...reasons),
      onAuthAvailable(/** @type {any} */ context, /** @type {any} */ login) {
        const names = login.flags & login.NEED_DOMAIN && /^(.+?)\\(.+)$/.exec(login.username);
        if (names) [, login.domain, login.username] = names;
        callback.onAuthAvailable(context, login);
      },
    };
    return ask.call(this, channel, splitting, ...rest);
  };
}
