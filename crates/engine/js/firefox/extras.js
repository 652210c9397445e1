// The part of our script in the parent process that serves the extra tools. Its functions take a tab's browsing context.

/* exported extras */
function extras() {
  const SAME_SITE = { None: Ci.nsICookie.SAMESITE_NONE, Lax: Ci.nsICookie.SAMESITE_LAX, Strict: Ci.nsICookie.SAMESITE_STRICT };
  /** ESR 140 counts a cookie's end in seconds, and later ones in milliseconds. */
  const PER_SECOND = Services.cookies.maybeCapExpiry ? 1000 : 1;

  /** A container or a private window has cookies of its own. @param {any} context */
  function jarOf(context) {
    const { userContextId, privateBrowsingId } = context.originAttributes;
    return { userContextId, privateBrowsingId, partitionKey: "" };
  }

  return {
    /** @param {any} context */
    cookies: (context) =>
      Services.cookies.getCookiesWithOriginAttributes(JSON.stringify(jarOf(context))).map((/** @type {any} */ cookie) => ({
        name: cookie.name, value: cookie.value, domain: cookie.host, path: cookie.path,
        expiry: cookie.isSession ? null : cookie.expiry / PER_SECOND, httpOnly: cookie.isHttpOnly, secure: cookie.isSecure,
        sameSite: Object.entries(SAME_SITE).find(([, code]) => code === cookie.sameSite)?.[0],
      })),

    /** @param {any} context @param {any} cookie */
    setCookie(context, { name, value, domain, path, expiry, httpOnly, secure, sameSite }) {
      const end = expiry === undefined ? Number.MAX_SAFE_INTEGER : (Services.cookies.maybeCapExpiry?.(expiry * PER_SECOND) ?? expiry);
      const rule = SAME_SITE[/** @type {keyof typeof SAME_SITE} */ (sameSite)] ?? Ci.nsICookie.SAMESITE_UNSET;
      const scheme = secure ? Ci.nsICookie.SCHEME_HTTPS : Ci.nsICookie.SCHEME_HTTP;
      Services.cookies.add(domain, path, name, value, secure, httpOnly, expiry === undefined, end, jarOf(context), rule, scheme);
    },

    /** @param {any} context @param {any} cookie */
    removeCookie: (context, { name, domain, path }) => Services.cookies.remove(domain, name, path, jarOf(context)),

    /** @param {any} context @param {object} paper In WebDriver's words. */
    async print(context, paper) {
      const { print } = ChromeUtils.importESModule("chrome://remote/content/shared/PDF.sys.mjs");
      return btoa(await print.printToBinaryString(context, print.getPrintSettings(print.addDefaultSettings(paper))));
    },

    /** @param {any} context @param {any} emulation An empty one undoes it all. */
    emulate(context, { device, locale, time_zone, color_scheme, offline }) {
      context.customUserAgent = device?.agent ?? "";
      context.overrideDPPX = device?.ratio ?? 0;
      context.touchEventsOverride = device ? "enabled" : "none";
      if ("timezoneOverride" in context) [context.languageOverride, context.timezoneOverride] = [locale ?? "", time_zone ?? ""];
      context.prefersColorSchemeOverride = color_scheme ?? "none";
      context.forceOffline = !!offline;
    },

    /** Gives a held request its answer. @param {any} channel @param {{status: number, headers: string[][], body: string}} answer */
    answer(channel, { status, headers, body }) {
      const response = Cc["@mozilla.org/network/replaced-http-response;1"].createInstance(Ci.nsIReplacedHttpResponse);
      response.responseStatus = status;
      response.responseStatusText = "Mock";
      response.responseBody = Array.from(new TextEncoder().encode(body), (byte) => String.fromCharCode(byte)).join("");
      for (const [name, value] of headers) response.setResponseHeader(name, value, false);
      channel.QueryInterface(Ci.nsIHttpChannelInternal).setResponseOverride(response);
    },
  };
}
