// Knows whether a request is under way, in IE's document modes. Their objects cannot be wrapped, so we only keep those
// that are made, and look at their state.

/** @type {any[]} */
let made = [];
let fresh = false;

/** @param {any} request */
function note(request) {
  made = made.slice(-50).concat([{ request, fresh: true }]);
  fresh = true;
  return request;
}

/** @type {any} */
const global = window;
const Request = global.XMLHttpRequest;
const ActiveX = global.ActiveXObject;
if (Request) {
  global.XMLHttpRequest = function () { return note(new Request()); };
  global.XMLHttpRequest.prototype = Request.prototype;
  global.XMLHttpRequest.DONE = 4;
}
// In mode 11 it hides from this test, as pages expect it to.
if (ActiveX) {
  global.ActiveXObject = /** @param {string} name @param {string} [server] */ function (name, server) {
    const object = server ? new ActiveX(name, server) : new ActiveX(name);
    return /xmlhttp/i.test(name) ? note(object) : object;
  };
  global.ActiveXObject.prototype = ActiveX.prototype;
}

/** Whether one has been made since `arm`. */
export function any() {
  return fresh;
}

/** The status of one of those that a server has refused, or 0. */
export function failure() {
  for (let i = 0; i < made.length; i++) {
    try {
      if (made[i].fresh && made[i].request.readyState === 4 && /^[45]\d\d$/.test(made[i].request.status)) return made[i].request.status;
    } catch (aborted) {
      // It has no status.
    }
  }
  return 0;
}

export function open() {
  for (let i = 0; i < made.length; i++) if (made[i].request.readyState % 4) return true;
  return false;
}

/** What is open by now is not the next action's doing. An idle object may yet be used again. */
export function arm() {
  const idle = [];
  for (let i = 0; i < made.length; i++) if (!(made[i].request.readyState % 4)) idle.push({ request: made[i].request });
  made = idle;
  fresh = false;
}
