// Finds a point where the pointer would reach an element.

import * as dom from "#dom";
import * as casings from "./casings.js";
import * as edits from "./edits.js";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import { selectorOf } from "./layout.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import * as reach from "./reach.js";
import * as roles from "./roles.js";
import * as states from "./states.js";

/** Where to try within a box, as shares of its width and height. */
const SPOTS = [[0.5, 0.5], [0.2, 0.5], [0.8, 0.5], [0.5, 0.15], [0.5, 0.85], [0.04, 0.1], [0.96, 0.9]];

/** Where the pointer is to go next. @type {Point | null} */
let aimed = null;

/** Hit-tests the part of an element that is in the viewport. @param {El} el @param {El} surface */
function probe(el, surface) {
  const view = dom.viewport();
  const area = dom.tag(el) === "area" && reach.areaBox(el);
  const boxes = area ? [area.box] : dom.boxes(surface);
  /** @type {{point: Point | null, cover: El | null}} */
  const result = { point: null, cover: null };
  /** @type {Point | null} */
  let shared = null;
  let mixed = false;
  for (let i = 0; i < boxes.length && i < 6; i++) {
    const left = Math.max(boxes[i].left, 0);
    const top = Math.max(boxes[i].top, 0);
    const width = Math.min(boxes[i].right, view.width) - left;
    const height = Math.min(boxes[i].bottom, view.height) - top;
    for (let j = 0; width >= 1 && height >= 1 && j < SPOTS.length; j++) {
      const point = { x: Math.floor(left + width * SPOTS[j][0]), y: Math.floor(top + height * SPOTS[j][1]) };
      const hit = dom.at(point.x, point.y);
      const inner = hit && reach.reaches(el, hit) ? reach.intercepting(el, hit) : hit;
      if (hit && !inner) return { point, cover: null };
      // A wrapper that one control fills is another name for that control.
      if (inner && dom.contains(el, inner)) shared = shared || point;
      mixed = mixed || (!!result.cover && result.cover !== inner);
      result.cover = result.cover || inner;
    }
  }
  result.point = mixed ? null : shared;
  return result;
}

/** The problem of a pointer that would land on `hit`. @param {El} el @param {El | null} hit */
export function missing(el, hit) {
  if (!hit || dom.contains(hit, el)) return problem({ kind: "unreachable" });
  if (dom.contains(el, hit)) return problem({ kind: "crowded", by: nodes.describe(hit) });
  let layer = hit;
  for (let /** @type {El | null} */ node = hit; node && !dom.contains(node, el); node = dom.parent(node)) {
    if (/fixed|absolute|sticky/.test(dom.style(node).position)) layer = node;
  }
  // A backdrop says less than the dialog that it belongs to.
  for (let dialogs = dom.query("dialog,[aria-modal]"), i = 0; i < dialogs.length; i++) {
    if (layers.isModal(dialogs[i]) && kinds.visible(dialogs[i]) && !dom.contains(dialogs[i], el)) layer = dialogs[i];
  }
  return problem({ kind: "covered", by: nodes.describe(layer), selector: selectorOf(layer) });
}

/** Whether `cover` is a field's own placeholder or decoration. @param {El} el @param {El} cover */
function decorates(el, cover) {
  const holder = dom.parent(el);
  const outer = holder && dom.parent(holder);
  const height = dom.box(cover).bottom - dom.box(cover).top;
  const small = height <= dom.box(el).bottom - dom.box(el).top + 30 && dom.style(cover).position !== "fixed";
  return small && !!holder && dom.contains(outer || holder, cover);
}

/** @param {El} el */
function isInert(el) {
  for (let /** @type {El | null} */ node = el; node; node = dom.parent(node)) if (dom.attr(node, "inert") !== null) return true;
  return false;
}

/**
 * Scrolls to an element as need be, and returns the point to use.
 * @param {Asked<"aim">} request With `field`, the keyboard will
 *   do the work, so only a layer over the field is a fault. With `centre`, scroll in any case.
 * @returns {Reply<"aim">} */
export function at(request) {
  const el = nodes.get(request.node);
  if (request.enabled && states.disabled(roles.standsFor(el) || el)) throw problem({ kind: "disabled" });
  if (dom.tag(el) === "option") throw problem({ kind: "option" });
  const casing = casings.of(el);
  const surfaces = !kinds.visible(el) ? [] : casing ? [el, casing] : [el];
  const labels = /^(checkbox|radio|file)$/.test(el.type) ? dom.labels(el) : [];
  for (let i = 0; i < labels.length; i++) if (kinds.visible(labels[i])) surfaces.push(labels[i]);
  if (!surfaces.length) throw problem({ kind: "hidden" });
  if (dom.moving(el)) throw problem({ kind: "moving" });

  const area = dom.tag(el) === "area" && reach.areaBox(el);
  const start = dom.box(area ? area.image : surfaces[0]);
  const places = scrollPlaces(el);
  /** A number is how far past the middle to go, as a share of the window: a sticky bar may cover the middle and both ends.
   * @type {(ScrollLogicalPosition | number | null)[]} */
  const moves = [null, "center", "end", "start", 0.25, -0.25, 0.12, -0.12, 0.37, -0.37];
  let cover = null;
  for (let move = request.centre ? 1 : 0; move < moves.length; move++) {
    for (let i = 0; i < surfaces.length; i++) {
      const where = moves[move];
      if (where) dom.reveal(area ? area.image : surfaces[i], typeof where === "number" ? "center" : where);
      if (typeof where === "number" && places[0]) dom.scrollTo(places[0].el, places[0].el.scrollLeft, places[0].el.scrollTop - where * places[0].height);
      const result = probe(el, surfaces[i]);
      const now = dom.box(area ? area.image : surfaces[0]);
      const benign = request.field && where && (!result.cover || dom.contains(result.cover, el) && !isInert(el) ||
        decorates(el, result.cover));
      if (result.point || benign) {
        aimed = result.point;
        return { point: result.point, scrolled: request.centre || now.top !== start.top || now.left !== start.left };
      }
      cover = cover || result.cover;
    }
  }
  const refusal = missing(el, cover);
  for (let i = 0; i < places.length; i++) dom.scrollTo(places[i].el, places[i].x, places[i].y);
  // A person who goes on to this field leaves the last, and its suggestions close.
  const last = dom.focused();
  if (cover && roles.isField(roles.declared(el)) && last && last !== el && roles.way(last) === "keys" && edits.isCurrent(last) && !dom.contains(layers.floats(cover, 10) || el, last)) last.blur();
  throw refusal;
}

/** How far each box around an element that scrolls has done so, the innermost first. @param {El} el */
function scrollPlaces(el) {
  const found = [];
  for (let box = dom.parent(el); box; box = dom.parent(box)) {
    const scrolls = box === dom.scroller() || (!/^visible/.test(dom.style(box).overflow) && (box.scrollHeight > box.clientHeight + 4 || box.scrollWidth > box.clientWidth + 4));
    if (scrolls) found.push({ el: box, x: box.scrollLeft, y: box.scrollTop, height: Math.min(box.clientHeight, dom.viewport().height) });
  }
  return found;
}

/** What to hover over, in case that brings an element out: the nearest box around it that the pointer can reach.
 * @param {Asked<"revealer">} request @returns {Reply<"revealer">} */
export function revealer(request) {
  const view = dom.viewport();
  let found = null;
  for (let box = dom.parent(nodes.any(request.node)), up = 0; box && up < 10 && box !== document.body; box = dom.parent(box), up++) {
    const area = box.offsetWidth * box.offsetHeight;
    if (area > view.width * view.height / 2) break;
    if (!area || !kinds.visible(box) || layers.isPutAway(box, dom.style(box), dom.scroller())) found = null;
    else found = found || box;
  }
  return found && !dom.hovered(found) ? nodes.describe(found) : null;
}

/** The point that `at` would give without having to scroll or refuse, if any. @param {El} el */
export function ready(el) {
  const still = dom.tag(el) !== "option" && !states.disabled(roles.standsFor(el) || el) && kinds.visible(el) && !dom.moving(el);
  return (aimed = still ? probe(el, el).point : null);
}

/** Carries a point of a frame into this document. With `reveal`, it scrolls to a point that is out of view: WebKit does not
 * do that for a frame of another origin.
 * @param {Asked<"through">} request @returns {Reply<"through">} */
export function through(request) {
  const frame = nodes.any(request.node);
  const box = dom.box(frame);
  const style = dom.style(frame);
  const scale = frame.offsetWidth ? (box.right - box.left) / frame.offsetWidth : 1;
  let point = {
    x: box.left + (frame.clientLeft + (parseFloat(style.paddingLeft) || 0) + request.point.x) * scale,
    y: box.top + (frame.clientTop + (parseFloat(style.paddingTop) || 0) + request.point.y) * scale
  };
  if (request.reveal && !dom.at(point.x, point.y)) {
    const view = dom.viewport();
    dom.reveal(frame, point.y - box.top < view.height ? "start" : "end");
    point = through({ node: request.node, point: request.point, test: false, reveal: false });
    if (!dom.at(point.x, point.y)) window.scrollBy(point.x - view.width / 2, point.y - view.height / 2);
    return through({ node: request.node, point: request.point, test: request.test, reveal: false });
  }
  const hit = request.test ? dom.at(point.x, point.y) : frame;
  if (hit !== frame) throw missing(frame, hit);
  return point;
}

function outside() {
  const size = dom.viewport();
  return problem({ kind: "outside", width: size.width, height: size.height });
}

/** What is at a point; for a frame, also where the point is inside it.
 * @param {Asked<"under">} request @returns {Reply<"under">} */
export function under(request) {
  const hit = dom.at(request.point.x, request.point.y);
  if (!hit) throw outside();
  const box = dom.box(hit);
  aimed = request.point;
  const inner = { x: request.point.x - box.left - hit.clientLeft, y: request.point.y - box.top - hit.clientTop };
  for (let /** @type {El | null} */ node = hit, up = 0; node && up < 5; node = dom.parent(node), up++) {
    if (!roles.isFrame(dom.tag(hit)) && kinds.control(node)) return { element: nodes.describe(node), point: inner };
  }
  return { element: nodes.describe(hit), point: inner };
}

/** Drags by script, if the element is one that HTML5 drags. The drop goes to what is at the point, or on `goal`.
 * @param {Asked<"carry">} request @returns {Reply<"carry">} */
export function carry(request) {
  /** @type {El | null} */
  let source = nodes.get(request.node);
  while (source && dom.attr(source, "draggable") !== "true") source = dom.parent(source);
  if (!source || !dom.drag) return false;
  const to = request.point || at({ node: Number(request.goal), enabled: false, field: false, centre: true }).point;
  const goal = to && dom.at(to.x, to.y);
  if (!to || !goal) throw outside();
  dom.drag(source, request.from, goal, to);
  return true;
}

/** A point on the element as things stand, or null.
 * @param {Asked<"spot">} request @returns {Reply<"spot">} */
export function spot(request) {
  return probe(nodes.get(request.node), nodes.get(request.node)).point;
}

/** The point that was last aimed at. */
export function point() {
  return aimed;
}

/** What is at that point. */
export function hit() {
  return aimed && dom.at(aimed.x, aimed.y);
}
