// The witness's one entry point. Every script that classic WebDriver runs goes through here, and its result comes back
// with the state of the document and the news.

/* exported install */

/**
 * @typedef {object} Errand
 * @property {unknown} [argument]
 * @property {boolean} top Whether it is meant for a top frame. Some drivers run there what they cannot run in a child.
 * @property {string | null} [within] The document that the driver is taken to be in. In any other, nothing runs.
 * @property {number} [promise] A parked promise to wait for, for at most `slice` milliseconds.
 * @property {number} [slice]
 */

/** @returns {(errand: Errand, script?: any) => unknown} */
function install() {
  var MOST_FRAMES = 50;

  var doc = (+new Date()).toString(36) + Math.random().toString(36).substring(2);
  var later = window.setTimeout;
  var promises = 0;
  /** A driver does nothing else while it awaits a promise, so we await it in slices.
   * @type {Record<number, {outcome?: object, wake?: () => void}>} */
  var parked = {};

  /** `document.open` removes the window's listeners, so this is done again with each script. */
  function attend() {
    logs.attend();
    intents.attend();
  }

  function frames() {
    var found = [];
    for (var kinds = ["iframe", "frame"], k = 0; k < kinds.length; k++) {
      /** @type {any} */
      var all = document.getElementsByTagName(kinds[k]);
      for (var i = 0; i < all.length && found.length < MOST_FRAMES; i++) {
        var awaited = /^http/.test(all[i].src) && all[i].loading !== "lazy" && !all[i].srcdoc;
        found[found.length] = { element: all[i], awaits: awaited ? news.text(all[i].src) : "" };
      }
    }
    return news.numbered(found);
  }

  /** How the request for this document ended, as far as the document knows. */
  function arrival() {
    /** @type {any} */
    var timing = window.performance && performance.getEntriesByType && performance.getEntriesByType("navigation")[0];
    var firefox = /^about:(?:net|cert)error\?e=(\w+)/.exec(document.documentURI);
    var chromium = /^chrome-error:/.test(location.href) && /ERR_\w+|$/.exec(document.documentElement.innerText);
    var failure = firefox ? firefox[1] : chromium ? chromium[0] || "no answer" : "";
    return { url: timing && /^http/.test(timing.name) ? timing.name : "" + location.href, status: timing && timing.responseStatus, failure: failure };
  }

  /** @param {object} outcome */
  function report(outcome) {
    var kit = /** @type {any} */ (window).__webhelmKit;
    var told = {
      outcome: outcome, doc: doc, url: "" + location.href, title: news.text(document.title), frames: frames(),
      loaded: document.readyState === "complete", chooser: kit ? kit({ op: "asked" }) : "", news: news.take(),
      arrival: arrival()
    };
    attend();
    return told;
  }

  /** @param {unknown} error */
  function threw(error) {
    return { error: news.text(error) };
  }

  /** @param {any} result */
  function park(result) {
    var id = ++promises;
    /** @type {{outcome?: object, wake?: () => void}} */
    var entry = (parked[id] = {});
    /** @param {object} outcome */
    function end(outcome) {
      entry.outcome = outcome;
      if (entry.wake) entry.wake();
    }
    result.then(/** @param {unknown} value */ function (value) { end({ value: value }); }, /** @param {unknown} error */ function (error) { end(threw(error)); });
    return { promise: id };
  }

  /** @param {number} id @param {number} slice @param {(told: object) => void} done */
  function collect(id, slice, done) {
    var entry = parked[id];
    var woken = false;
    entry.wake = function () {
      if (woken) return;
      woken = true;
      if (entry.outcome) delete parked[id];
      done(report(entry.outcome || { promise: id }));
    };
    if (entry.outcome) entry.wake();
    else later.call(window, entry.wake, slice);
  }

  attend();
  return function (errand, script) {
    var astray = errand.top !== (window.parent == window) || (errand.within && errand.within !== doc);
    if (astray) return errand.promise ? script("elsewhere") : "elsewhere";
    if (errand.promise) return collect(errand.promise, Number(errand.slice), script);
    try {
      var result = script(errand.argument);
      return report(result && typeof result.then === "function" && !result.nodeType ? park(result) : { value: result });
    } catch (error) {
      return report(threw(error));
    }
  };
}
