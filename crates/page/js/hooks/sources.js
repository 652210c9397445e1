// Wraps the page's timers and requests, so that `tasks` hears of each. Behaviour stays as it was.

import { patch } from "./patch.js";
import * as tasks from "./tasks.js";
/** @import { Task } from "./tasks.js" */

/** Longer timers are for toasts and time-outs, not for the result of an action. */
const SHORT_TIMER_MS = 1000;
const SHORT_TIMER_ON_LOAD_MS = 500;
/** An interval this quick is an animation. */
const FRAME_MS = 50;
/** A page that shows something may hold a request open for good. */
const REQUEST_ON_LOAD_MS = 2000;
const QUICK_ANSWER_MS = 500;
/** A request that was open for this long, and is made again by itself this soon, is a long poll. */
const POLL_MS = 1000;
/** One that an action has made must be open for longer, as it may be one page of many. */
const OWN_POLL_MS = 5000;

const runGlobally = window.eval;
const then = window.Promise && Promise.prototype.then;
/** @type {Record<string, Task>} */
const timers = {};

/** @param {string} id */
function forget(id) {
  tasks.end(timers[id]);
  delete timers[id];
}

/** @param {string} name @param {string} prefix @param {(delay: number, callback: unknown) => Task} start */
function patchScheduler(name, prefix, start) {
  patch(window, name, (original, self, args) => {
    const callback = args[0];
    if (typeof callback !== "function" && (typeof callback !== "string" || prefix !== "t")) return original.apply(self, args);
    const task = start(Math.max(Number(args[1]) || 0, 0), callback);
    args[0] = /** @this {unknown} */ function () {
      if (name !== "setInterval") forget(prefix + id);
      else if (tasks.now() > task.until) task.background = true;
      tasks.enter(task);
      return typeof callback === "string" ? runGlobally(callback) : callback.apply(this, arguments);
    };
    const id = original.apply(self, args);
    timers[prefix + id] = task;
    return id;
  });
}

/** @param {string} name @param {string} prefix */
function patchCanceller(name, prefix) {
  patch(window, name, (original, self, args) => {
    forget(prefix + args[0]);
    return original.apply(self, args);
  });
}

patchScheduler("setTimeout", "t", (delay) => {
  const brief = delay <= (tasks.isLoad() ? SHORT_TIMER_ON_LOAD_MS : SHORT_TIMER_MS);
  const label = brief ? "timers" : delay <= 30000 && !tasks.isLoad() ? "a timer of " + Math.round(delay / 100) / 10 + " s" : "";
  // Clocks that correct their drift never ask for quite the same delay twice.
  return tasks.begin(delay <= FRAME_MS ? "frame" : "timer " + Math.round(delay / 100), delay || 1, brief ? Infinity : 0, label);
});
patchScheduler("setInterval", "t", (delay) => {
  const task = tasks.begin("frame", delay || 1, delay <= FRAME_MS && !tasks.isLoad() ? tasks.LOOP_MS : 0, "");
  if (!task.background) task.loop = tasks.now();
  return task;
});
// A hidden frame never gets its animation frames.
patchScheduler("requestAnimationFrame", "f", () => tasks.begin("frame", 1, QUICK_ANSWER_MS, ""));
patchScheduler("requestIdleCallback", "i", () => tasks.begin("frame", 1, FRAME_MS, ""));
patchCanceller("clearTimeout", "t");
patchCanceller("clearInterval", "t");
patchCanceller("cancelAnimationFrame", "f");
patchCanceller("cancelIdleCallback", "i");

/** Of each address that was read, less its figures: when a slow reading ended, and whether it is a long poll.
 * @type {Record<string, {ended: number, polls: boolean}>} */
let reads = {};
let readCount = 0;

/** @param {unknown} method @param {unknown} url @param {string} [stage] */
function beginRequest(method, url, stage) {
  const path = ("" + url).replace(/[?#].*/, "").substring(0, 120);
  const verb = ("" + (method || "GET")).toUpperCase();
  const key = " " + ("" + url).substring(0, 300).replace(/[\w.-]*\d[\w.-]*/g, "");
  if (!reads[key] && ++readCount % 500 === 0) reads = {};
  const read = (reads[key] = reads[key] || { ended: 0, polls: false });
  read.polls = read.polls || (!stage && tasks.now() < read.ended + POLL_MS && tasks.isFollowing());
  const polls = read.polls && verb === "GET";
  const shows = tasks.isLoad() && document.body && (document.body.getElementsByTagName("*")[20] || document.body.querySelector("a[href],button,input"));
  const patience = polls ? QUICK_ANSWER_MS : shows ? REQUEST_ON_LOAD_MS : Infinity;
  // A poll rests between its rounds, or asks the very same. A chain goes straight on to its next address.
  const begun = tasks.begin((stage || "") + verb + (tasks.followsTimer() ? path : ("" + url).substring(0, 300)), 0, patience, polls ? "" : stage ? stage + path : verb + " " + path, !stage);
  const start = tasks.now();
  const own = tasks.isAction();
  if (!stage) tasks.noteSent(begun, "a request");
  return tasks.afterwards(begun, () => {
    if (!stage && tasks.now() > start + (own ? OWN_POLL_MS : POLL_MS)) read.ended = tasks.now();
  });
}

/** A promise that ends the task, and passes on its cause. @param {unknown} promise @param {Task} task */
function tracked(promise, task) {
  /** @template T @param {T} value */
  function pass(value) {
    tasks.end(task);
    tasks.enter(task);
    return value;
  }
  try {
    return then.call(promise, pass, (error) => { throw pass(error); });
  } catch (foreign) {
    // A polyfill's promise: its request is an XMLHttpRequest, which is tracked too.
    tasks.end(task);
    return promise;
  }
}

patch(window, "fetch", (original, self, args) => {
  const request = args[0] || {};
  const promise = original.apply(self, args);
  return tracked(promise, beginRequest((args[1] && args[1].method) || request.method, request.url || args[0]));
});
for (let i = 0, readers = ["json", "text", "blob", "arrayBuffer", "formData"]; i < readers.length; i++) {
  patch(window.Response && Response.prototype, readers[i], (original, self, args) => tracked(original.apply(self, args), beginRequest("GET", self.url, "the rest of ")));
}

patch(window.Navigator && Navigator.prototype, "sendBeacon", (original, self, args) => {
  const task = tasks.begin("beacon", 0, FRAME_MS, "");
  tasks.noteSent(task, "a beacon");
  tasks.end(task);
  return original.apply(self, args);
});

/** @type {WeakMap<object, any[]> | null} */
const opened = window.WeakMap ? new WeakMap() : null;
const xhr = opened && window.XMLHttpRequest && XMLHttpRequest.prototype;
patch(xhr, "open", (original, self, args) => {
  if (opened) opened.set(self, args);
  return original.apply(self, args);
});
patch(xhr, "send", (original, self, args) => {
  const request = (opened && opened.get(self)) || [];
  if (self.readyState !== 1) return original.apply(self, args);
  const task = beginRequest(request[0], request[1]);
  tasks.own(self, task);
  self.addEventListener("loadend", () => { tasks.end(task); }, { once: true });
  try {
    return original.apply(self, args);
  } finally {
    if (self.readyState !== 1) tasks.end(task);
  }
});

/** Waits for what a method returns to fire one of two events. @param {any} owner @param {string} name
 * @param {string} done @param {string} failed */
function patchStore(owner, name, done, failed) {
  patch(owner, name, (original, self, args) => {
    const work = original.apply(self, args);
    const task = tasks.begin("store", 0, SHORT_TIMER_MS, "");
    function end() {
      tasks.end(task);
    }
    tasks.own(work, task);
    work.addEventListener(done, end);
    work.addEventListener(failed, end);
    return work;
  });
}

patchStore(window.IDBFactory && IDBFactory.prototype, "open", "success", "error");
patchStore(window.IDBDatabase && IDBDatabase.prototype, "transaction", "complete", "abort");

patch(window.MessagePort && MessagePort.prototype, "postMessage", (original, self, args) => {
  tasks.posted();
  return original.apply(self, args);
});

// Answering a dialog is an action, and nobody can arm it while the dialog holds the page.
for (let j = 0, dialogs = ["alert", "confirm", "prompt"]; j < dialogs.length; j++) {
  patch(window, dialogs[j], (original, self, args) => {
    const answer = original.apply(self, args);
    tasks.arm(true);
    return answer;
  });
}
