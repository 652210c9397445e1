// Knows which timers and requests an action started, by carrying the cause from each callback to what it starts.
//
// Whatever starts after `arm` is the action's, unless it starts in a callback of something older: a clock, a poll.
// A new document is armed from birth, with the load as its action.

import * as util from "../util.js";

/**
 * @typedef {object} Task
 * @property {number} epoch The action under which it started.
 * @property {boolean} background Neither it nor what it starts is waited for.
 * @property {number} until When we stop waiting for it.
 * @property {number} due In how many milliseconds it was to end; 0 if unknown.
 * @property {number} [loop] Since when it has gone round, if it is a loop that may be an animation.
 * @property {() => void} [ended]
 * @property {string} label What to tell the agent while it is unfinished.
 * @property {{key: unknown, since: number}[]} trail What led to it, to notice a loop.
 */

/** A loop that an action starts may be an animation, which ends soon, or a clock, which never does. */
export const LOOP_MS = 1000;
/** A loop that changes nothing for this long is no animation. */
const IDLE_LOOP_MS = 200;
const LOAD_MS = 10000;
const TRAIL_LENGTH = 8;
/** How many promise steps after a callback still count as its doing. */
const MICROTASKS = 100;

const Clock = Date;
const resolved = window.Promise && Promise.resolve();
const then = resolved && resolved.then;
const born = +new Clock();
const cameLate = document.readyState !== "loading";
/** The keys of what has been asked for during the load. @type {unknown[]} */
const asked = [];
let epoch = 0;
let armedAt = 0;
let advances = 0;
/** What the action has sent to a server, in words. @type {string | undefined} */
let sent;
let changes = 0;
/** Whether one of those since the arming is known to be the action's. */
let answered = false;
let lastChange = 0;
/** @type {Task[]} */
let pending = [];
/** @type {Task | null} */
let running = null;
/** Event targets whose events continue a task. @type {WeakMap<object, Task | null> | null} */
const owners = window.WeakMap ? new WeakMap() : null;
/** @type {Task | null} */
let lastPoster = null;
/** @type {Task} */
const UNASKED = { epoch: -1, background: true, until: 0, due: 0, label: "", trail: [] };

export function now() {
  return +new Clock();
}

/** The task that the running code continues, or null for the action itself. */
function cause() {
  const target = !running && window.event && window.event.target;
  if (!target || !owners) return running;
  const type = Object.prototype.toString.call(target);
  if (type === "[object MessagePort]") return lastPoster;
  if (/IDB\w*Request/.test(type)) return owners.get(target) || owners.get(/** @type {any} */ (target).transaction) || null;
  return owners.get(target) || (/WebSocket|EventSource/.test(type) ? UNASKED : null);
}

/** @param {Task | null} task */
function isOurs(task) {
  return !task || (task.epoch === epoch && !task.background);
}

/**
 * @param {unknown} key What a second round of the same loop would have too.
 * @param {number} due In how many milliseconds it should end, if that is known.
 * @param {number} patience How long to wait for it; 0 for not at all.
 * @param {string} label
 * @param {boolean} [asks] It asks a server for something.
 * @returns {Task}
 */
export function begin(key, due, patience, label, asks) {
  const parent = cause();
  // An application may start itself through any number of timers, so whatever it asks for the first time is part of its load.
  const starts = !!asks && isLoad() && age() < LOAD_MS && asked.length < 200 && util.indexOf(asked, key) < 0;
  if (starts) asked.push(key);
  if (!starts && !isOurs(parent)) return UNASKED;
  const start = now();
  const trail = parent && !starts ? parent.trail : [];
  let since = start;
  let rounds = 0;
  for (let i = 0; i < trail.length; i++) {
    if (trail[i].key === key) since = Math.min(since, trail[i].since);
    if (trail[i].key === key) rounds++;
  }
  const looping = rounds > 0;
  const end = since + (epoch ? LOOP_MS : LOOP_MS / 10);
  if (looping && start + due > end) return UNASKED;
  /** @type {Task} */
  const task = {
    epoch, background: !patience, label: looping ? "" : label, due,
    loop: due && rounds > 1 ? since : undefined,
    until: looping && !due ? Math.min(start + patience, end + LOOP_MS) : start + patience,
    trail: trail.slice(1 - TRAIL_LENGTH).concat({ key, since })
  };
  if (pending.length < 1000) pending.push(task);
  return task;
}

/** @param {Task | undefined} task */
export function end(task) {
  const index = task ? util.indexOf(pending, task) : -1;
  if (index >= 0) pending.splice(index, 1);
  if (task && isOurs(task)) advances++;
  if (task && task.ended) task.ended();
}

/** The same task, with something to do at its end. @param {Task} task @param {() => void} ended @returns {Task} */
export function afterwards(task, ended) {
  if (task === UNASKED) return { epoch: -1, background: true, until: 0, due: 0, label: "", trail: [], ended };
  task.ended = ended;
  return task;
}

/** Makes `task` the cause of what runs now, and of the promise steps that follow. @param {Task} task */
export function enter(task) {
  let steps = MICROTASKS;
  function step() {
    if (running !== task) return;
    if (steps-- > 0) then.call(resolved, step);
    else running = null;
  }
  running = typeof then === "function" ? task : null;
  step();
}

/** @param {boolean} keep Whether what the last action left unfinished still counts. */
export function arm(keep) {
  epoch++;
  armedAt = now();
  sent = undefined;
  answered = false;
  running = lastPoster = null;
  if (!keep) pending = [];
  for (let i = 0; i < pending.length; i++) pending[i].epoch = epoch;
}

/** Whether there is something to wait for, and the labels of what is unfinished.
 * @param {number[]} ignored The delays of timers that only serve to clear a ripple away. */
export function status(ignored) {
  /** @type {protocol.Status & {later: string[]}} */
  const found = { waiting: false, busy: [], later: [], sent, idle: !answered };
  for (let i = 0; i < pending.length; i++) {
    const loop = pending[i].loop;
    if (loop && now() > Math.max(loop, lastChange) + IDLE_LOOP_MS || util.indexOf(ignored, pending[i].due) >= 0) {
      pending[i].background = true;
      pending[i].label = "";
    }
    const list = pending[i].background ? found.later : found.busy;
    if (!pending[i].background && pending[i].until > now()) found.waiting = true;
    if (pending[i].label && list.length < 3 && util.indexOf(list, pending[i].label) < 0) list.push(pending[i].label);
  }
  return found;
}

/** Whether there is nothing to wait for, or to tell of. */
export function idle() {
  const found = status([]);
  return !found.waiting && !found.busy.length && !found.later.length;
}

/** The number of the action under way. The load is 0. */
export function action() {
  return epoch;
}

export function sinceAction() {
  return now() - armedAt;
}

/** Whether what runs now is the doing of an action, and not of the load. */
export function isAction() {
  return epoch > 0 && isOurs(cause());
}

/** Whether what runs now follows from a timer or an answer, and not straight from input. */
export function isFollowing() {
  return !!cause();
}

/** Whether a timer has led to what runs now, since the request before. */
export function followsTimer() {
  const task = cause();
  return !!task && (task.due > 0 || task.epoch < 0);
}

/** How long the document has been there. */
export function age() {
  return now() - born;
}

export function changeCount() {
  return changes;
}

export function isLoad() {
  return epoch === 0;
}

/** Goes up whenever the action is seen to do something. */
export function activity() {
  return advances + changes;
}

/** The same, without the changes to the DOM. */
export function progress() {
  return advances;
}

/** Notes a change to the DOM. */
export function stir() {
  if (!isOurs(cause())) return;
  changes++;
  // A timer that is older than the hooks has no cause either, and runs outside any event.
  answered = answered || !cameLate || !!cause() || !!window.event;
  lastChange = now();
}

/** @param {object} target @param {Task | null} task */
export function own(target, task) {
  if (owners) owners.set(target, task);
}

/** React and others put work off by posting to themselves. */
export function posted() {
  if (isOurs(lastPoster = cause())) advances++;
}

/** @param {Task} task @param {string} what */
export function noteSent(task, what) {
  if (!task.background && !isLoad()) sent = what;
}
