// Follows what answers in messages or in pieces: sockets, workers, event sources and streamed responses.

import { natives, patch } from "./patch.js";
import * as tasks from "./tasks.js";
/** @import { Task } from "./tasks.js" */

const QUICK_ANSWER_MS = 500;
/** A page that loads may have nothing to show before its socket has answered. */
const ANSWER_ON_LOAD_MS = 2000;
/** After this long without a piece, a stream counts as ended. One that was not as quiet before the action is no answer to it. */
const PAUSE_MS = 1500;
/** How long a message's handler may take to show it. */
const DRAWING_MS = 100;

/** When each source last brought something, under which action it was asked, and how many messages in a row came unasked.
 * @type {WeakMap<object, {last: number, epoch: number, unasked: number}> | null} */
const sources = window.WeakMap ? new WeakMap() : null;
let flowed = { at: 0, epoch: -1 };

/** Whether an answer to the action is still coming in. */
export function flow() {
  return flowed.epoch === tasks.action() && tasks.now() < flowed.at + PAUSE_MS;
}

/** Waits for a source's next message, and carries the cause to what that starts.
 * @param {any} source @param {number} patience @returns {Task} */
function awaitMessage(source, patience) {
  const task = tasks.begin("message", 0, patience, "", true);
  if (task.background) return task;
  tasks.own(source, task);
  const end = () => tasks.end(task);
  source.addEventListener("close", end, { once: true });
  source.addEventListener("error", end, { once: true });
  source.addEventListener("message", () => {
    const changes = tasks.changeCount();
    const pause = tasks.isLoad() && tasks.begin("drawing", 0, DRAWING_MS + QUICK_ANSWER_MS, "");
    end();
    natives.setTimeout.call(window, () => {
      // While a page loads, a message that has drawn something may not be the last.
      if (pause && tasks.isLoad() && tasks.changeCount() > changes && tasks.age() < ANSWER_ON_LOAD_MS * 2) awaitMessage(source, PAUSE_MS);
      else task.background = true;
      if (pause) tasks.end(pause);
    }, pause ? DRAWING_MS : DRAWING_MS / 2);
  }, { once: true });
  return task;
}

/** @param {any} source */
function stateOf(source) {
  const known = sources && sources.get(source);
  if (known) return known;
  const state = { last: 0, epoch: -1, unasked: 0 };
  if (sources) sources.set(source, state);
  natives.listen.call(source, "message", heard);
  return state;
}

/** @param {Event} event */
function heard(event) {
  const state = stateOf(event.target);
  const rested = tasks.now() > state.last + PAUSE_MS;
  // The answer to a request may come on a stream that was open already.
  if (rested && tasks.sinceAction() < 2 * PAUSE_MS) state.epoch = tasks.action();
  const answers = state.epoch > 0 && state.epoch === tasks.action();
  state.unasked = answers || rested ? 0 : state.unasked + 1;
  state.last = tasks.now();
  if (answers) flowed = { at: state.last, epoch: state.epoch };
}

/** The action has asked something of this source. @param {any} source */
function asked(source) {
  const state = stateOf(source);
  if (tasks.isLoad() || (state.unasked > 2 && tasks.now() < state.last + PAUSE_MS)) return;
  state.epoch = tasks.action();
  flowed = { at: tasks.now(), epoch: state.epoch };
}

/** @param {string} name @param {(source: any) => void} made */
function patchConstructor(name, made) {
  const page = /** @type {any} */ (window);
  if (!window.Proxy || !page[name]) return;
  page[name] = page[name].prototype.constructor = new Proxy(page[name], {
    construct: (original, args, target) => {
      const source = Reflect.construct(original, args, target);
      made(source);
      return source;
    }
  });
}

/** @param {any} source */
function opened(source) {
  stateOf(source);
  if (!awaitMessage(source, QUICK_ANSWER_MS).background) asked(source);
}

patchConstructor("WebSocket", opened);
patchConstructor("EventSource", opened);

// Server-driven pages answer a click over their socket.
patch(window.WebSocket && WebSocket.prototype, "send", (original, self, args) => {
  const result = original.apply(self, args);
  const task = awaitMessage(self, tasks.isLoad() ? ANSWER_ON_LOAD_MS : QUICK_ANSWER_MS);
  tasks.noteSent(task, "a message on a WebSocket");
  if (!task.background) asked(self);
  return result;
});
patch(window.Worker && Worker.prototype, "postMessage", (original, self, args) => {
  const result = original.apply(self, args);
  awaitMessage(self, QUICK_ANSWER_MS);
  return result;
});

// An event source's messages may have names of their own.
patch(window.EventSource && EventSource.prototype, "addEventListener", (original, self, args) => {
  if (!/^(open|error|close)$/.test(args[0])) original.call(self, args[0], heard);
  return original.apply(self, args);
});

/** @type {Parameters<typeof patch>[2]} */
function readPiece(original, self, args) {
  const piece = /** @type {Promise<any>} */ (original.apply(self, args));
  const state = (sources && sources.get(self)) || { last: 0, unasked: 0, epoch: tasks.isAction() ? tasks.action() : -1 };
  if (sources) sources.set(self, state);
  if (state.epoch !== tasks.action()) return piece;
  flowed = { at: tasks.now(), epoch: state.epoch };
  piece.then((read) => read.done && (flowed.at = 0), () => {});
  return piece;
}

patch(window.ReadableStreamDefaultReader && ReadableStreamDefaultReader.prototype, "read", readPiece);
const anyStream = /** @type {any} */ (window.ReadableStream && new ReadableStream());
// What `for await` calls.
if (anyStream && anyStream.values) patch(Object.getPrototypeOf(anyStream.values()), "next", readPiece);
