// Waits until what an action started has ended, and the page has stopped changing.

import * as util from "../util.js";
import * as ahead from "./ahead.js";
import * as page from "./page.js";
import { natives } from "./patch.js";
import * as prompts from "./prompts.js";
import * as streams from "./streams.js";
import * as tasks from "./tasks.js";

const ANIMATION_MS = 1500;
/** How long changes alone, with no timer or request behind them, can keep us waiting. */
const CHURN_MS = 500;
/** Up to here, a timer as long as a ripple is likely chance: pages wait 300 or 500 ms for all kinds of things. */
const RIPPLE_MS = 500;
const PAINT_ONLY = /color|shadow|outline|background|border|fill|stroke|filter|text-decoration/;

const NativePromise = window.Promise;
const observer = window.MutationObserver && new MutationObserver(tasks.stir);
/** @type {Animation[]} */
let older = [];
let lastWait = 0;
let wasMoving = false;
let download = false;

// The browser says nothing of a `download` link until its server answers.
const navigation = /** @type {any} */ (window).navigation;
if (navigation && navigation.addEventListener) {
  navigation.addEventListener("navigate", /** @param {any} event */ (event) => {
    if (typeof event.downloadRequest === "string") download = true;
  });
}

/** A promise, or where the page has taken those away before we came, what most engines await just as well.
 * @param {(resolve: (value: string) => void) => void} start */
function later(start) {
  return NativePromise ? new NativePromise(start) : { then: start };
}

function animations() {
  /** @type {Animation[]} */
  let found = [];
  for (let all = typeof document.getAnimations === "function" ? page.roots() : [], i = 0; i < all.length; i++) {
    found = found.concat(all[i].getAnimations());
  }
  return found;
}

/** Whether the action started an animation that will soon end and changes what can be seen or clicked, and how long
 * the ripples last that it started. */
function motion() {
  /** @type {{matters: boolean, ripples: number[]}} */
  const found = { matters: false, ripples: [] };
  for (let all = tasks.isLoad() ? [] : animations(), i = 0; i < all.length; i++) {
    /** @type {any} */
    const animation = all[i];
    const effect = animation.effect;
    if (animation.playState !== "running" || !effect || !effect.target || effect.pseudoElement) continue;
    if (util.indexOf(older, animation) >= 0 || PAINT_ONLY.test(animation.transitionProperty || "")) continue;
    const length = effect.getComputedTiming().endTime;
    const ornament = !effect.target.textContent && getComputedStyle(effect.target).pointerEvents === "none";
    if (ornament && animation.animationName && length > RIPPLE_MS) found.ripples.push(length);
    // Hover effects play inside the control.
    if (!ornament && !effect.target.closest("a,button,label,[role=button]") && length <= ANIMATION_MS) found.matters = true;
  }
  return found;
}

export function arm() {
  tasks.arm(false);
  ahead.arm();
  older = animations();
  lastWait = 0;
  wasMoving = download = false;
  page.observe(observer);
  return "true";
}

/** Resolves once the page is quiet, or else after `slice` milliseconds.
 * @param {Extract<protocol.HookRequest, {op: "wait"}>} request */
export function wait(request) {
  const end = tasks.now() + request.slice;
  const first = tasks.activity();
  let seen = first;
  lastWait = lastWait || tasks.now();
  page.observe(observer);
  return later((resolve) => {
    (request.ahead ? ahead.afterFrame : page.afterFrame)(function look() {
      const moving = motion();
      const status = tasks.status(moving.ripples);
      if (request.streams && streams.flow()) status.busy.push("more of a streamed answer");
      // A window that has closed itself can still answer for a moment.
      if (window.closed === true) status.waiting = true;
      if (status.waiting) lastWait = tasks.now();
      // An animation that has ended by the clock gets its events only in the next frame.
      if ((moving.matters || wasMoving) && tasks.now() < lastWait + ANIMATION_MS) status.waiting = true;
      wasMoving = moving.matters;
      if (seen !== tasks.activity() && tasks.now() < lastWait + CHURN_MS) status.waiting = true;
      seen = tasks.activity();
      if (status.waiting && tasks.now() < end && page.scripted()) return page.afterFrame(look);
      if (!status.waiting && observer) observer.disconnect();
      status.stirred = seen !== first && tasks.now() < lastWait + CHURN_MS;
      status.download = download;
      status.prompts = prompts.take();
      resolve(util.encode(status));
    });
  });
}

/** Resolves when what is in the DOM now has been drawn. */
export function drawn() {
  return later((resolve) => {
    page.afterFrame(() => { page.afterFrame(() => { resolve("true"); }); });
  });
}

/** Cancels every timer and animation frame. Their ids count up from 1. */
export function halt() {
  let id;
  for (id = natives.setTimeout.call(window, halt, 1000); id > 0; id--) clearTimeout(id);
  for (id = natives.requestAnimationFrame.call(window, halt); id > 0; id--) cancelAnimationFrame(id);
}
