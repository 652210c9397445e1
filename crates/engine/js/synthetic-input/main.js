// The entry point of the script that plays input in IE mode, from a timer.

/* exported install */

/** @returns {(request: {op: string, steps: Step[]}) => unknown} */
function install() {
  /** @type {Step[] | null} */
  var waiting = null;
  /** @type {unknown} */
  var fault = null;
  /** @type {any} */
  var global = window;

  function play() {
    var steps = waiting || [];
    waiting = null;
    try {
      editing.catchUp();
      for (var i = 0; i < steps.length; i++) {
        if (steps[i].type === "insert") editing.replace(steps[i].text || "", 0, false);
        else (/^key/.test(steps[i].type) ? keys : pointer)(steps[i]);
      }
    } catch (error) {
      // Uncaught, it could raise IE's dialog for script errors.
      fault = error;
    }
  }

  return function (request) {
    var state = waiting ? "waiting" : "played";
    var thrown = fault;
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
  };
}
