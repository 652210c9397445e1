// The entry point of page events. Every script that classic WebDriver runs goes through here, and its result comes back
// with the state of the document and the news.

import * as intents from "./intents.js";
import * as logs from "./logs.js";
import * as news from "./news.js";
import * as serial from "./serial.js";

const MOST_FRAMES = 50;

const doc = (+new Date()).toString(36) + Math.random().toString(36).substring(2);
const later = window.setTimeout;
let promises = 0;
/** A driver does nothing else while it awaits a promise, so we await it in slices.
 * @type {Record<number, {outcome?: object, wake?: () => void}>} */
const parked = {};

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
  const found = [];
  for (let kinds = ["iframe", "frame"], k = 0; k < kinds.length; k++) {
    /** @type {any} */
    const all = document.getElementsByTagName(kinds[k]);
    for (let i = 0; i < all.length && found.length < MOST_FRAMES; i++) {
      if (isEditor(all[i])) continue;
      const awaited = /^http/.test(all[i].src) && all[i].loading !== "lazy" && !all[i].srcdoc;
      found[found.length] = { element: all[i], awaits: awaited ? news.text(all[i].src) : "" };
    }
  }
  return news.numbered(found);
}

/** How the request for this document ended, as far as the document knows. */
function arrival() {
  /** @type {any} */
  const timing = window.performance && performance.getEntriesByType && performance.getEntriesByType("navigation")[0];
  const firefox = /^about:(?:net|cert)error\?e=(\w+)/.exec(document.documentURI);
  const chromium = /^chrome-error:/.test(location.href) && /ERR_\w+|$/.exec(document.documentElement.innerText);
  const trident = /^res:.*\/(?:http_(\d{3}))?[^/#]*#(.*)/.exec(location.href);
  if (trident) return { url: trident[2], status: Number(trident[1]), failure: "no answer" };
  const failure = firefox ? firefox[1] : chromium ? chromium[0] || "no answer" : "";
  return { url: timing && /^http/.test(timing.name) ? timing.name : "" + location.href, status: timing && timing.responseStatus, failure };
}

/** @param {object} outcome */
function report(outcome) {
  const polyfills = /** @type {any} */ (window).__webhelmPolyfills;
  const told = {
    outcome, doc, url: "" + location.href, title: news.text(document.title), frames: frames(),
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
  const id = ++promises;
  /** @type {{outcome?: object, wake?: () => void}} */
  const entry = (parked[id] = {});
  /** @param {object} outcome */
  function end(outcome) {
    entry.outcome = outcome;
    if (entry.wake) entry.wake();
  }
  result.then(/** @param {unknown} value */ (value) => { end({ value }); }, /** @param {unknown} error */ (error) => { end(threw(error)); });
  return { promise: id };
}

/** @param {number} id @param {number} slice @param {(told: object) => void} done */
function collect(id, slice, done) {
  const entry = parked[id];
  let woken = false;
  entry.wake = function () {
    if (woken) return;
    woken = true;
    if (entry.outcome) delete parked[id];
    done(report(entry.outcome || { promise: id }));
  };
  if (entry.outcome) entry.wake();
  else later.call(window, entry.wake, slice);
}

/** @param {engine.Errand} errand @param {any} script */
function run(errand, script) {
  if (errand.promise) return report(parked[errand.promise].outcome || { promise: errand.promise });
  try {
    const result = script(errand.argument);
    return report(result && typeof result.then === "function" && !result.nodeType ? park(result) : { value: result });
  } catch (error) {
    return report(threw(error));
  }
}

attend();
/** @param {engine.Errand} errand @param {any} [script] */
export default function handle(errand, script) {
  if (errand.held) return serial.element(errand.held, doc);
  const waits = errand.promise && !errand.serial;
  const astray = errand.top !== (window.parent == window) || (errand.within && errand.within !== doc);
  if (astray) return waits ? script("elsewhere") : "elsewhere";
  if (waits) return collect(Number(errand.promise), Number(errand.slice), script);
  return errand.serial ? serial.write(run(errand, script), doc) : run(errand, script);
}
