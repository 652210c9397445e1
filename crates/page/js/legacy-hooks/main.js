// The hooks for IE's document modes, which have no promises, no observers, and timers that cannot safely be wrapped.
// Each `wait` is one look, at the markup, the requests, and whether the timers' ids have moved on.

/* exported install */

/** @returns {(request: protocol.HookRequest | {op: "borrowed"}) => unknown} */
function install() {
  var PAUSE_MS = 25;
  /** How long the markup must stay as it is. */
  var STILL_MS = 60;
  /** How long a timer gets to change something, and changes alone can keep us waiting. */
  var TIMER_MS = 1100;

  /** @type {any} */
  var global = window;
  var markup = "";
  var lastId = 0;
  var lastChange = 0;
  /** When the wait began, or a request was last open. */
  var since = 0;
  var timerSet = false;
  var ownTimers = 0;

  function changed() {
    var before = markup;
    markup = document.documentElement ? document.documentElement.innerHTML : "";
    return markup !== before;
  }

  /** Whether the page has set a timer since we last asked. */
  function hasSetTimer() {
    var before = lastId + ownTimers;
    lastId = setTimeout(function () {}, 0);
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
    var now = +new Date();
    var open = requests.open();
    if (!since) lastChange = now;
    if (!since || open) since = now;
    if (changed()) {
      lastChange = now;
      timerSet = false;
    }
    timerSet = hasSetTimer() || timerSet;
    var waiting = open || ((timerSet || now < lastChange + STILL_MS) && now < since + TIMER_MS);
    /** @type {protocol.Status} */
    var status = { waiting: waiting, busy: open ? ["a request"] : [], pause: waiting ? PAUSE_MS : 0 };
    return util.encode(status);
  }

  arm();
  return function (request) {
    var lent = global.__webhelmLent;
    if (request.op === "wait") return look();
    if (request.op === "arm" && request.if_idle && requests.open()) return "false";
    if (request.op === "arm") arm();
    if (request.op !== "borrowed") return request.op === "late" ? "false" : "true";
    global.__webhelmLent = null;
    return lent;
  };
}
