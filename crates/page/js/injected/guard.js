// Sees that a click arrives at the element that it was aimed at, and stops one that would not.

import * as dom from "#dom";
import * as aim from "./aim.js";
import * as changes from "./changes.js";
import * as drawnState from "./drawn-state.js";
import * as edits from "./edits.js";
import * as kinds from "./kinds.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import * as reach from "./reach.js";
import * as roles from "./roles.js";

const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
/** A guard that nobody collects must not stop a person's clicks. */
const GUARD_MS = 5000;

/** `slipped` says that the button was released, and no click on the element came of it.
 * @type {{el: El, until: number, synthetic: boolean, hovered: boolean, reached: boolean, slipped: boolean,
 *   wrong: El | null} | null} */
let guarded = null;

/** Whether the guard hears an event before the page does. @param {{synthetic: boolean}} press */
function stops(press) {
  return dom.captures || press.synthetic;
}

/** Whether the pointer has arrived. A guard that can stop nothing looks once more at what is under it. */
export function hovered() {
  const press = guarded;
  if (!press || !press.hovered || !aim.point() || stops(press)) return !press || press.hovered;
  press.wrong = aim.hit();
  if (!press.wrong || !reach.reaches(press.el, press.wrong) || nodes.place(press.el) !== "same") throw refusal(press);
  press.wrong = null;
  return true;
}

/** @param {{el: El, wrong: El | null}} press */
function refusal(press) {
  guarded = null;
  if (!dom.connected(press.el)) return problem({ kind: "gone" });
  const place = nodes.place(press.el);
  if (place === "same") return aim.missing(press.el, press.wrong);
  return problem({ kind: "changed", now: nodes.describe(press.el), unsure: place === "unsure" });
}

/** The page can change between the hit test and the press, if only because the pointer moves in.
 * @param {Event} event */
function check(event) {
  const press = guarded;
  if (!press || !(dom.trusted(event) || press.synthetic) || +new Date() > press.until) return;
  const hit = dom.target(event);
  if (press.reached) {
    if (/up$/.test(event.type)) press.slipped = true;
    else if (/click|menu/.test(event.type) && reach.reaches(press.el, hit)) press.slipped = false;
  } else if (event.type === "mousemove") {
    press.hovered = true;
  } else if (!press.wrong && reach.reaches(press.el, hit) && (!stops(press) || nodes.place(press.el) === "same")) {
    press.reached = true;
  } else {
    press.wrong = press.wrong || hit;
    dom.swallow(event);
  }
}

/** How far from the aim the pointer rests on another item of the same menu. A menu that has opened under a resting
 * pointer takes its next move as being about that item. @param {El} el */
function restsAt(el) {
  const aimed = aim.point();
  let item = el;
  for (let up = 0; up < 2 && dom.tag(item) !== "li"; up++) item = dom.parent(item) || item;
  const menu = dom.tag(item) === "li" && dom.parent(item);
  if (!aimed || !menu || !dom.hovered(menu) || dom.hovered(item) || !/absolute|fixed/.test(dom.style(menu).position)) return null;
  for (let all = dom.children(menu), i = 0; i < all.length; i++) {
    const box = dom.isElement(all[i]) && dom.hovered(all[i]) && dom.box(all[i]);
    if (box) return { x: (box.left + box.right) / 2 - aimed.x, y: (box.top + box.bottom) / 2 - aimed.y };
  }
  return null;
}

/** From now on, stops a click that would reach anything but this element, unless it can only watch.
 * @param {Asked<"guard">} request @returns {Reply<"guard">} */
export function start(request) {
  guarded = {
    el: nodes.any(request.node), until: +new Date() + GUARD_MS, synthetic: request.synthetic, hovered: false,
    reached: false, slipped: false, wrong: null
  };
  edits.begin(guarded.el);
  drawnState.watch(guarded.el);
  dom.listen("mousemove", check, guarded.el);
  for (let i = 0; i < CLICK_EVENTS.length; i++) dom.listen(CLICK_EVENTS[i], check, guarded.el);
  // Where scripts are forbidden, only an isolated world has listeners. Nor can such a page change under the pointer.
  if (!dom.hears()) guarded = null;
  return { stops: stops(request) && (request.synthetic || dom.inFront()), rests_at: restsAt(nodes.any(request.node)) };
}

/** Aims, notes changes and guards, all in one, for an element that is ready. Else null.
 * @param {Asked<"prepare">} request @returns {Reply<"prepare">} */
export function prepare(request) {
  const point = aim.ready(nodes.get(request.node));
  if (point) changes.start();
  return point && [point, start(request)];
}

/** Whether a button or link is still there, but no longer where it was pressed. @param {El} el */
function hasMoved(el) {
  const point = aim.point();
  if (!point || !dom.connected(el) || !kinds.visible(el) || !/^(button|link|checkbox|radio)$/.test(roles.declared(el))) return false;
  const box = dom.box(el);
  const left = point.x < box.left || point.x > box.right || point.y < box.top || point.y > box.bottom;
  return left && !dom.attr(el, "aria-haspopup") && !(dom.labels(el)[0] && reach.reaches(el, aim.hit() || el));
}

/** Throws if the guard has stopped the click; else says what became of it.
 * @param {Asked<"verdict">} request @returns {Reply<"verdict">} */
export function verdict(request) {
  const press = guarded;
  if (request.patient && press && !press.reached && !press.wrong) return null;
  guarded = null;
  if (!press) return "landed";
  if (press.wrong) throw stops(press) ? refusal(press) : problem({ kind: "astray", by: nodes.describe(press.wrong) });
  if (press.slipped) return hasMoved(press.el) ? "moved" : "slipped";
  return press.reached || +new Date() > press.until || roles.isFrame(dom.tag(press.el)) ? "landed" : "missed";
}

export function release() {
  guarded = null;
  return true;
}
