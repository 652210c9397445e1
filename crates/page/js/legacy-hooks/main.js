// The hooks for IE's document modes, which have no promises, no observers, and timers that cannot safely be wrapped.
// Each `wait` is one look, at the markup, the requests, and whether the timers' ids have moved on.

import * as util from "../util.js";
import * as requests from "./requests.js";

const PAUSE_MS = 25;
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
  changed();
  hasSetTimer();
  requests.arm();
  timerSet = false;
  since = 0;
}

function look() {
  const now = +new Date();
  const open = requests.open();
  if (!since) lastChange = now;
  if (!since || open) since = now;
  const stirred = changed();
  if (stirred) {
    lastChange = now;
    timerSet = false;
  }
  timerSet = hasSetTimer() || timerSet;
  const waiting = open || ((timerSet || now < lastChange + STILL_MS) && now < since + TIMER_MS);
  /** @type {protocol.Status} */
  const status = {
    waiting, stirred: stirred && waiting, busy: open ? ["a request"] : [], pause: waiting ? PAUSE_MS : 0, sent: requests.any() ? "a request" : undefined
  };
  return util.encode(status);
}

arm();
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
