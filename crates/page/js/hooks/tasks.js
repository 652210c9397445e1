// Knows which timers and requests an action started, by carrying the cause from each callback to what it starts.
//
// Whatever starts after `arm` is the action's, unless it starts in a callback of something older: a clock, a poll.
// A new document is armed from birth, with the load as its action.

/**
 * @typedef {object} Task
 * @property {number} epoch The action under which it started.
 * @property {boolean} background Neither it nor what it starts is waited for.
 * @property {number} until When we stop waiting for it.
 * @property {number} due In how many milliseconds it was to end; 0 if unknown.
 * @property {number} [loop] Since when it has gone round, if it is a loop that may be an animation.
 * @property {string} label What to tell the agent while it is unfinished.
 * @property {{key: unknown, since: number}[]} trail What led to it, to notice a loop.
 */

/* exported tasks */
var tasks = (function () {
  /** A loop that an action starts may be an animation, which ends soon, or a clock, which never does. */
  var LOOP_MS = 1000;
  /** A loop that changes nothing for this long is no animation. */
  var IDLE_LOOP_MS = 200;
  var TRAIL_LENGTH = 8;
  /** How many promise steps after a callback still count as its doing. */
  var MICROTASKS = 100;

  var Clock = Date;
  var resolved = window.Promise && Promise.resolve();
  var then = resolved && resolved.then;
  var epoch = 0;
  var progress = 0;
  var changes = 0;
  var lastChange = 0;
  /** @type {Task[]} */
  var pending = [];
  /** @type {Task | null} */
  var running = null;
  /** Event targets whose events continue a task. @type {WeakMap<object, Task | null> | null} */
  var owners = window.WeakMap ? new WeakMap() : null;
  /** @type {Task | null} */
  var lastPoster = null;
  /** @type {Task} */
  var UNASKED = { epoch: -1, background: true, until: 0, due: 0, label: "", trail: [] };

  function now() {
    return +new Clock();
  }

  /** The task that the running code continues, or null for the action itself. */
  function cause() {
    var target = !running && window.event && window.event.target;
    if (!target || !owners) return running;
    var type = Object.prototype.toString.call(target);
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
   * @returns {Task}
   */
  function begin(key, due, patience, label) {
    var parent = cause();
    if (!isOurs(parent)) return UNASKED;
    var start = now();
    var trail = parent ? parent.trail : [];
    var since = start;
    var rounds = 0;
    for (var i = 0; i < trail.length; i++) {
      if (trail[i].key === key) since = Math.min(since, trail[i].since);
      if (trail[i].key === key) rounds++;
    }
    var looping = rounds > 0;
    var end = since + (epoch ? LOOP_MS : LOOP_MS / 10);
    if (looping && start + due > end) return UNASKED;
    /** @type {Task} */
    var task = {
      epoch: epoch, background: !patience, label: looping ? "" : label, due: due,
      loop: due && rounds > 1 ? since : undefined,
      until: looping && !due ? Math.min(start + patience, end + LOOP_MS) : start + patience,
      trail: trail.slice(1 - TRAIL_LENGTH).concat({ key: key, since: since })
    };
    if (pending.length < 1000) pending.push(task);
    return task;
  }

  /** @param {Task | undefined} task */
  function end(task) {
    var index = task ? util.indexOf(pending, task) : -1;
    if (index >= 0) pending.splice(index, 1);
    if (task && isOurs(task)) progress++;
  }

  /** Makes `task` the cause of what runs now, and of the promise steps that follow. @param {Task} task */
  function enter(task) {
    var steps = MICROTASKS;
    function step() {
      if (running !== task) return;
      if (steps-- > 0) then.call(resolved, step);
      else running = null;
    }
    running = typeof then === "function" ? task : null;
    step();
  }

  /** @param {boolean} keep Whether what the last action left unfinished still counts. */
  function arm(keep) {
    epoch++;
    running = lastPoster = null;
    if (!keep) pending = [];
    for (var i = 0; i < pending.length; i++) pending[i].epoch = epoch;
  }

  /** Whether there is something to wait for, and the labels of what is unfinished.
   * @param {number[]} ignored The delays of timers that only serve to clear a ripple away. */
  function status(ignored) {
    /** @type {protocol.Status & {later: string[]}} */
    var found = { waiting: false, busy: [], later: [] };
    for (var i = 0; i < pending.length; i++) {
      var loop = pending[i].loop;
      if (loop && now() > Math.max(loop, lastChange) + IDLE_LOOP_MS || util.indexOf(ignored, pending[i].due) >= 0) {
        pending[i].background = true;
        pending[i].label = "";
      }
      var list = pending[i].background ? found.later : found.busy;
      if (!pending[i].background && pending[i].until > now()) found.waiting = true;
      if (pending[i].label && list.length < 3 && util.indexOf(list, pending[i].label) < 0) list.push(pending[i].label);
    }
    return found;
  }

  return {
    LOOP_MS: LOOP_MS, now: now, begin: begin, end: end, enter: enter, arm: arm, status: status,
    /** Whether there is nothing to wait for, or to tell of. */
    idle: function () {
      var found = status([]);
      return !found.waiting && !found.busy.length && !found.later.length;
    },
    isLoad: function () { return epoch === 0; },
    /** Goes up whenever the action is seen to do something. */
    activity: function () { return progress + changes; },
    /** The same, without the changes to the DOM. */
    progress: function () { return progress; },
    /** Notes a change to the DOM. */
    stir: function () {
      if (!isOurs(cause())) return;
      changes++;
      lastChange = now();
    },
    /** @param {object} target @param {Task | null} task */
    own: function (target, task) { if (owners) owners.set(target, task); },
    /** React and others put work off by posting to themselves. */
    posted: function () { if (isOurs(lastPoster = cause())) progress++; }
  };
})();
