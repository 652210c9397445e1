// Keeps the browser's own prompts from coming up for the agent, which could not answer them, and tells it instead.
// A person who works in the same page gets them as ever.

import { natives, patch, patchAccessor } from "./patch.js";
import * as tasks from "./tasks.js";

/** Input that comes this soon after a request of ours is the agent's. */
const OWN_INPUT_MS = 2000;
const LOADS_ITSELF = /^(https?|about|blob|data|file|filesystem|javascript|chrome|edge|[a-z]+-extension|view-source):/i;

const page = /** @type {any} */ (window);
/** @type {protocol.Prompt[]} */
let untold = [];
let lastRequest = 0;
let forAgent = !!navigator.webdriver;

/** Comes before each request of an action. */
export function attend() {
  lastRequest = tasks.now();
  forAgent = true;
  natives.listen.call(window, "pointerdown", heard, true);
  natives.listen.call(window, "keydown", heard, true);
}

/** @param {Event} event */
function heard(event) {
  if (event.isTrusted && tasks.now() > lastRequest + OWN_INPUT_MS) forAgent = false;
}

/** Those that the server has not been told of. */
export function take() {
  return untold.splice(0, untold.length);
}

/** @param {protocol.Prompt["kind"]} kind @param {string} detail */
function note(kind, detail) {
  const prompt = { kind, detail: detail.substring(0, 200) };
  if (untold.length < 5) untold.push(prompt);
  return prompt;
}

/** Replaces a method, for the agent alone. @param {any} owner @param {string} name @param {(args: any[], self: any) => unknown} replacement */
export function replace(owner, name, replacement) {
  patch(owner, name, (original, self, args) => forAgent ? replacement(args, self) : original.apply(self, args));
}

/** @param {any} printed */
function keepFromPrinting(printed) {
  replace(printed, "print", () => {
    note("print", "");
    printed.dispatchEvent(new Event("beforeprint"));
    printed.dispatchEvent(new Event("afterprint"));
  });
}

keepFromPrinting(window);

/** Whether it is an address for another program, which is then noted. @param {unknown} url */
function isForProgram(url) {
  return forAgent && /^[a-z][a-z0-9+.-]*:/i.test("" + url) && !LOADS_ITSELF.test("" + url) && !!note("program", "" + url);
}

if (page.navigation && page.navigation.addEventListener) {
  page.navigation.addEventListener("navigate", /** @param {any} event */ (event) => event.cancelable && isForProgram(event.destination.url) && event.preventDefault());
}
/** @param {any} event */
function followLink(event) {
  for (let path = event.defaultPrevented ? [] : event.composedPath(), i = 0; i < path.length; i++) {
    // A page may keep the click from coming back up, and then only a link within the tab has another way to us.
    const due = event.eventPhase !== 1 || !!path[i].target;
    if (/^(a|area)$/.test(path[i].localName) && due && isForProgram(path[i].href)) return event.preventDefault();
  }
}

natives.listen.call(window, "click", followLink, true);
natives.listen.call(window, "click", followLink);
patch(window, "open", (original, self, args) => {
  const opened = isForProgram(args[0]) ? null : original.apply(self, args);
  // A window that is written, printed and closed at once could not tell of that itself.
  if (opened && !args[0]) keepFromPrinting(opened);
  return opened;
});
patchAccessor(HTMLIFrameElement.prototype, "src", "set", (original, self, args) => isForProgram(args[0]) || original.apply(self, args));
// A page may wrap the method that frames inherit, so that is looked up each time.
patch(HTMLIFrameElement.prototype, "setAttribute", (_, self, args) => {
  if (args[0] !== "src" || !isForProgram(args[1])) Element.prototype.setAttribute.apply(self, /** @type {[string, string]} */ (args));
});

/** These each bring up a list to choose from. @type {[string, string, string][]} */
const CHOOSERS = [
  ["MediaDevices", "getDisplayMedia", "the screen"], ["USB", "requestDevice", "a device"], ["Bluetooth", "requestDevice", "a device"],
  ["HID", "requestDevice", "a device"], ["Serial", "requestPort", "a device"], ["Navigator", "share", "other programs"]
];
for (let i = 0; i < CHOOSERS.length; i++) {
  replace(page[CHOOSERS[i][0]] && page[CHOOSERS[i][0]].prototype, CHOOSERS[i][1], () => {
    note("permission", CHOOSERS[i][2]);
    return Promise.reject(new DOMException("Permission denied", "NotAllowedError"));
  });
}

/** Notes a permission that is asked for, and returns what to call if it is given. @param {string} what */
function asking(what) {
  const prompt = forAgent && note("permission", what);
  return () => {
    const rest = [];
    for (let i = 0; i < untold.length; i++) if (untold[i] !== prompt) rest.push(untold[i]);
    untold = rest;
  };
}

for (let names = ["getCurrentPosition", "watchPosition"], i = 0; i < names.length; i++) {
  patch(page.Geolocation && page.Geolocation.prototype, names[i], (original, self, args) => {
    const found = args[0];
    const given = asking("the location");
    const task = tasks.begin("permission", 0, 500, "");
    const failed = args[1];
    /** @param {any} callback @param {boolean} granted */
    const answering = (callback, granted) => /** @param {any} result */ (result) => {
      if (granted || result.code !== 1) given();
      tasks.end(task);
      if (callback) callback(result);
    };
    return original.apply(self, typeof found === "function" ? [answering(found, true), answering(failed, false), args[2]] : args);
  });
}

/** @param {any} owner @param {string} name @param {string} what */
function patchAsker(owner, name, what) {
  patch(owner, name, (original, self, args) => {
    const given = asking(what);
    const answer = original.apply(self, args);
    if (answer && answer.then) answer.then(/** @param {unknown} result */ (result) => result === "denied" || result === "default" || given(), () => {});
    return answer;
  });
}

patchAsker(page.Notification, "requestPermission", "notifications");
patchAsker(page.MediaDevices && page.MediaDevices.prototype, "getUserMedia", "the camera or microphone");
patchAsker(page.Clipboard && page.Clipboard.prototype, "readText", "the clipboard");

replace(window, "showDirectoryPicker", () => {
  note("folder", "");
  return Promise.reject(new DOMException("The user aborted a request.", "AbortError"));
});
