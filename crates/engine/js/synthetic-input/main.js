// The entry point of the script that plays input in IE mode, from a timer.

import * as editing from "./editing.js";
import { keys } from "./keys.js";
import { pointer } from "./pointer.js";

/** @type {engine.Step[] | null} */
let waiting = null;
/** @type {unknown} */
let fault = null;
/** @type {any} */
const global = window;

function play() {
  const steps = waiting || [];
  waiting = null;
  try {
    editing.catchUp();
    for (let i = 0; i < steps.length; i++) {
      if (steps[i].type === "insert") editing.replace(steps[i].text || "", 0, false);
      else (/^key/.test(steps[i].type) ? keys : pointer)(steps[i]);
    }
  } catch (error) {
    // Uncaught, it could raise IE's dialog for script errors.
    fault = error;
  }
}

/** @param {engine.InputRequest} request */
export default function handle(request) {
  const state = waiting ? "waiting" : "played";
  const thrown = fault;
  fault = null;
  if (request.op === "play") {
    waiting = request.steps;
    // Whoever counts the page's timers leaves ours out.
    global.__webhelmTimers = (global.__webhelmTimers || 0) + 1;
    setTimeout(play, 0);
  } else if (thrown) {
    throw thrown;
  } else if (request.op === "withdraw") {
    waiting = null;
  }
  return state;
}
