// Runs an errand's scripts in order, each after the promise of the one before. A driver does nothing else while it awaits a
// promise, so that is done in slices.

import * as news from "./news.js";

/** @typedef {(argument: unknown) => any} Script */

const later = window.setTimeout;
/** By their errand's id. @type {Record<number, {all?: object, wake?: () => void}>} */
const running = {};
/** Those that have ended and been told stay until the next starts, in case that answer is lost. @type {number[]} */
let told = [];
/** @type {number[]} */
let started = [];
/** What is told of an errand whose outcome has been dropped. @type {typeof running[number]} */
const FORGOTTEN = { all: {} };

/** Old JScript turns an error into "[object Error]". @param {any} error */
function threw(error) {
  return { error: news.text(error && error.message ? error.name + ": " + error.message : error) };
}

/** Does nothing the second time. @param {number} id @param {Script[]} scripts @param {unknown[]} values */
export function start(id, scripts, values) {
  for (let i = 0; i < started.length; i++) if (started[i] === id) return;
  started = started.slice(-200).concat([id]);
  for (let i = 0; i < told.length; i++) delete running[told[i]];
  told = [];
  /** @type {typeof running[number]} */
  const entry = (running[id] = {});
  /** @type {object[]} */
  const outcomes = [];
  /** @param {object} [outcome] */
  function next(outcome) {
    if (outcome) outcomes[outcomes.length] = outcome;
    if (outcomes.length === scripts.length) {
      entry.all = news.numbered(outcomes);
      return void (entry.wake && entry.wake());
    }
    let result;
    try {
      const script = scripts[outcomes.length];
      result = script(values[outcomes.length]);
      if (result && typeof result.then === "function" && !result.nodeType) {
        return void result.then((/** @type {unknown} */ value) => { next({ value }); }, (/** @type {unknown} */ error) => { next(threw(error)); });
      }
    } catch (error) {
      return void next(threw(error));
    }
    next({ value: result });
  }
  next();
}

/** How they have ended, or else the promise to ask about. @param {number} id */
export function outcome(id) {
  const all = (running[id] || FORGOTTEN).all;
  if (all) told[told.length] = id;
  return all ? { all } : { promise: id };
}

/** The same, as soon as they have ended or `slice` milliseconds have passed.
 * @param {number} id @param {number} slice @param {(outcome: object) => void} done */
export function wait(id, slice, done) {
  const entry = running[id] || FORGOTTEN;
  function wake() {
    if (entry.wake !== wake) return;
    entry.wake = undefined;
    done(outcome(id));
  }
  entry.wake = wake;
  if (entry.all) wake();
  else later.call(window, wake, slice);
}
