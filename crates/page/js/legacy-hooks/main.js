// The hooks for IE's document modes, which have no promises, no observers, and timers that cannot safely be wrapped.
// Each `wait` is one look, at the markup, the requests, and whether the timers' ids have moved on. A command is slow, so
// after a click the page takes the first look itself.

import { hear } from "../legacy/listening.js";
import * as util from "../util.js";
import * as requests from "./requests.js";

/** How long the markup must stay as it is. */
const STILL_MS = 60;
/** How long a timer gets to change something, and changes alone can keep us waiting. */
const TIMER_MS = 1100;

/** @type {any} */
const global = window;
let markup = "";
let lastId = 0;
let lastChange = 0;
/** When the wait began, or a request was last open. */
let since = 0;
let timerSet = false;
let ownTimers = 0;
let stirredUntold = false;
let hasLooked = false;
/** The page has changed between a look and the next action, so a change is no sign of an answer. */
let ticks = false;

function changed() {
  const before = markup;
  markup = document.documentElement ? document.documentElement.innerHTML : "";
  return markup !== before;
}

/** Whether the page has set a timer since we last asked. */
function hasSetTimer() {
  const before = lastId + ownTimers;
  lastId = setTimeout(() => {}, 0);
  ownTimers = -(global.__webhelmTimers || 0);
  return lastId + ownTimers > before + 1;
}

function arm() {
  ticks = changed() && hasLooked;
  hasSetTimer();
  requests.arm();
  timerSet = stirredUntold = false;
  since = 0;
  // `document.open` removes listeners.
  hear("click", clicked);
}

function clicked() {
  since = 0;
  global.__webhelmTimers = (global.__webhelmTimers || 0) + 1;
  setTimeout(() => { sample(+new Date()); }, 0);
}

/** Returns whether a request is open. @param {number} now */
function sample(now) {
  const open = requests.open();
  if (!since) lastChange = now;
  if (!since || open) since = now;
  if (changed()) {
    lastChange = now;
    timerSet = false;
    stirredUntold = true;
  }
  timerSet = hasSetTimer() || timerSet;
  return open;
}

function look() {
  const now = +new Date();
  const open = sample(now);
  const waiting = open || ((timerSet || now < lastChange + STILL_MS) && now < since + TIMER_MS);
  const failure = requests.failure();
  const stirred = stirredUntold && waiting;
  stirredUntold = false;
  hasLooked = true;
  /** @type {protocol.Status} */
  const status = {
    waiting, stirred, busy: open ? ["a request"] : [], pause: waiting ? STILL_MS : 0, idle: ticks,
    sent: requests.any() ? "a request" + (failure ? ", which got HTTP " + failure : "") : undefined,
    refused: failure || undefined
  };
  // A later step of the same action gets its own time.
  if (!waiting) since = 0;
  return util.encode(status);
}

arm();
// Windows may ask for a password while one is open, which the engine must know before its next command.
global.__webhelmRequests = requests.open;
/** @param {protocol.HookRequest | {op: "borrowed"}} request */
export default function handle(request) {
  const lent = global.__webhelmLent;
  if (request.op === "wait") return look();
  if (request.op === "arm" && request.if_idle && requests.open()) return "false";
  if (request.op === "arm") arm();
  if (request.op !== "borrowed") return request.op === "late" ? "false" : "true";
  global.__webhelmLent = null;
  return lent;
}
