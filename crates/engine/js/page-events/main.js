// The entry point of page events. Every script that classic WebDriver runs goes through here, and its result comes back
// with the state of the document and the news.

/* exported install */

/**
 * @typedef {object} Errand
 * @property {unknown} [argument]
 * @property {boolean} top Whether it is meant for a top frame. Some drivers run there what they cannot run in a child.
 * @property {string | null} [within] The document that the driver is taken to be in. In any other, nothing runs.
 * @property {number} [promise] A parked promise to wait for, for at most `slice` milliseconds.
 * @property {number} [slice]
 * @property {boolean} [serial] The driver is IE's: the report is one string, and a parked promise is only looked at.
 * @property {string} [held] An element that such a report has named, to return alone.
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

  /** IE's driver turns `designMode` off wherever it runs a script, so it must stay out of an editor's frame.
   * @param {any} frame */
  function isEditor(frame) {
    try {
      return "documentMode" in document && /on/i.test(frame.contentWindow.document.designMode);
    } catch (foreign) {
      return false;
    }
  }

  function frames() {
    var found = [];
    for (var kinds = ["iframe", "frame"], k = 0; k < kinds.length; k++) {
      /** @type {any} */
      var all = document.getElementsByTagName(kinds[k]);
      for (var i = 0; i < all.length && found.length < MOST_FRAMES; i++) {
        if (isEditor(all[i])) continue;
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
    var trident = /^res:.*\/(?:http_(\d{3}))?[^/#]*#(.*)/.exec(location.href);
    if (trident) return { url: trident[2], status: Number(trident[1]), failure: "no answer" };
    var failure = firefox ? firefox[1] : chromium ? chromium[0] || "no answer" : "";
    return { url: timing && /^http/.test(timing.name) ? timing.name : "" + location.href, status: timing && timing.responseStatus, failure: failure };
  }

  /** @param {object} outcome */
  function report(outcome) {
    var polyfills = /** @type {any} */ (window).__webhelmPolyfills;
    var told = {
      outcome: outcome, doc: doc, url: "" + location.href, title: news.text(document.title), frames: frames(),
      loaded: document.readyState === "complete", chooser: polyfills ? polyfills({ op: "asked" }) : "", news: news.take(),
      arrival: arrival(), mode: /** @type {any} */ (document).documentMode, prompts: intents.prompts()
    };
    attend();
    return told;
  }

  /** Old JScript turns an error into "[object Error]". @param {any} error */
  function threw(error) {
    return { error: news.text(error && error.message ? error.name + ": " + error.message : error) };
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

  /** @param {Errand} errand @param {any} script */
  function run(errand, script) {
    if (errand.promise) return report(parked[errand.promise].outcome || { promise: errand.promise });
    try {
      var result = script(errand.argument);
      return report(result && typeof result.then === "function" && !result.nodeType ? park(result) : { value: result });
    } catch (error) {
      return report(threw(error));
    }
  }

  attend();
  return function (errand, script) {
    if (errand.held) return serial.element(errand.held, doc);
    var waits = errand.promise && !errand.serial;
    var astray = errand.top !== (window.parent == window) || (errand.within && errand.within !== doc);
    if (astray) return waits ? script("elsewhere") : "elsewhere";
    if (waits) return collect(Number(errand.promise), Number(errand.slice), script);
    return errand.serial ? serial.write(run(errand, script), doc) : run(errand, script);
  };
}
