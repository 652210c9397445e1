// Asks for the frame that follows an input or a load as that happens. The frame is often over when the server comes to
// wait for one, and the next may be 17 ms away.

import * as util from "../util.js";
import * as page from "./page.js";
import { natives } from "./patch.js";
import * as tasks from "./tasks.js";

const ENDINGS = "mouseup click dblclick auxclick contextmenu keyup input change load".split(" ");
const isEffect = util.oneOf("input change load");

/**
 * @typedef {object} Frame
 * @property {Event} event The last one before it.
 * @property {number} progress That of `tasks` at that event.
 * @property {boolean} effective Whether the events did something. If not, their effect may need the time of another frame.
 * @property {boolean} [begun]
 * @property {boolean} [over]
 * @property {() => void} [then]
 */
/** @type {Frame | null} */
let asked = null;

const observer = window.MutationObserver && new MutationObserver(() => {
  if (asked && window.event === asked.event) asked.effective = true;
  else drop();
});

function drop() {
  asked = null;
  if (observer) observer.disconnect();
}

/** @param {Event} event */
function heard(event) {
  const effective = isEffect(event.type) || (!!asked && asked.effective);
  const waiting = asked && !asked.begun && asked;
  const frame = (asked = waiting || { event, progress: 0, effective: false });
  frame.event = event;
  frame.progress = tasks.progress();
  frame.effective = effective;
  if (waiting) return;
  page.observe(observer);
  page.afterFrame(() => {
    frame.over = true;
    if (frame.then) frame.then();
  }, () => { frame.begun = true; });
}

/** Forgets earlier events. `document.open` removes the window's listeners, so they are added each time. */
export function arm() {
  drop();
  for (let i = 0; observer && i < ENDINGS.length; i++) natives.listen.call(window, ENDINGS[i], heard, true);
}

/** As `page.afterFrame`, but the frame after the last event counts, once, unless something has happened since.
 * @param {() => void} then */
export function afterFrame(then) {
  const frame = asked;
  drop();
  if (!frame || !frame.effective || frame.progress !== tasks.progress()) page.afterFrame(then);
  else if (frame.over) then();
  else frame.then = then;
}

arm();
