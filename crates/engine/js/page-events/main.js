// The entry point of page events. Every script that classic WebDriver runs goes through here, and its result comes back
// with the state of the document and the news.

import * as intents from "./intents.js";
import * as jobs from "./jobs.js";
import * as logs from "./logs.js";
import * as news from "./news.js";
import * as serial from "./serial.js";

const MOST_FRAMES = 50;

const doc = (+new Date()).toString(36) + Math.random().toString(36).substring(2);
let lastErrand = -1;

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

/** @param {any} frame */
function isBlank(frame) {
  try {
    return frame.contentWindow.location.href === "about:blank";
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
      found[found.length] = { element: all[i], awaits: awaited ? news.text(all[i].src) : "", blank: awaited && isBlank(all[i]) };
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

/** Device pixels to a CSS pixel, in IE. Its driver works in the former. */
function scale() {
  const { deviceXDPI, logicalXDPI } = /** @type {any} */ (screen);
  return deviceXDPI / logicalXDPI;
}

/** @param {object} outcome */
function report(outcome) {
  const global = /** @type {any} */ (window);
  const { __webhelmPolyfills: polyfills, __webhelmRequests: requesting, __webhelmFired: fired } = global;
  if (fired) global.__webhelmFired = false;
  const { restless, windows } = intents.signs();
  const told = {
    outcome, doc, url: "" + location.href, title: news.text(document.title), frames: frames(),
    loaded: document.readyState === "complete", chooser: polyfills ? polyfills({ op: "asked" }) : "", news: news.take(),
    arrival: arrival(), mode: /** @type {any} */ (document).documentMode, prompts: intents.prompts(),
    requesting: !!requesting && requesting(), scale: scale() || undefined, in_front: document.hasFocus(), restless, windows, fired
  };
  attend();
  if (polyfills) polyfills({ op: "arm" });
  return told;
}

attend();
/** @param {engine.Errand} errand @param {jobs.Script[]} scripts @param {(told: unknown) => void} done */
export default function handle(errand, scripts, done) {
  if (errand.held) return serial.element(errand.held, doc);
  const astray = errand.top !== (window.parent == window) || (errand.within && errand.within !== doc);
  if (astray) return errand.slice ? done("elsewhere") : "elsewhere";
  // An errand comes again if its answer was lost.
  if (errand.id === lastErrand) news.putBack();
  if (errand.promise === null) jobs.start(errand.id, scripts, errand.arguments);
  lastErrand = errand.id;
  const id = errand.promise === null ? errand.id : errand.promise;
  if (errand.slice) return jobs.wait(id, errand.slice, (outcome) => { done(report(outcome)); });
  return errand.serial ? serial.write(report(jobs.outcome(id)), doc) : report(jobs.outcome(id));
}
