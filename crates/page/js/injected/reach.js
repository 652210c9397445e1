// Says whether a pointer that lands on one element has reached another.

import * as dom from "#dom";
import * as util from "../util.js";
import * as casings from "./casings.js";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as looks from "./looks.js";
import * as roles from "./roles.js";

/** By how many pixels the edges of an element and of its own layer may differ. */
const SLACK = 30;

/** Whether an event at `hit` is an event for `el`. @param {El} el @param {El} hit */
export function reaches(el, hit) {
  for (let labels = dom.labels(el), i = 0; i < labels.length; i++) if (dom.contains(labels[i], hit)) return true;
  const area = dom.tag(el) === "area" && areaBox(el);
  if (area && area.image === hit) return true;
  // Text that takes no pointer events is clicked through what holds it.
  if (dom.contains(el, hit) || (dom.style(el).pointerEvents === "none" && !kinds.control(el) && dom.contains(hit, el))) return true;
  return isOwnCasing(el, hit) || isOwnLayer(el, hit);
}

/** Whether `hit` is a field's placeholder, or another part of its casing that only passes a click on.
 * @param {El} el @param {El} hit */
function isOwnCasing(el, hit) {
  const casing = casings.of(el);
  if (!casing || !dom.contains(casing, hit)) return false;
  for (let chips = casings.chips(casing), i = 0; i < chips.length; i++) if (dom.contains(chips[i].el, hit)) return false;
  for (let /** @type {El | null} */ node = hit; node && node !== casing; node = dom.parent(node)) {
    if (roles.declared(node) || /^(svg|i|img)$/.test(dom.tag(node))) return false;
  }
  return true;
}

/** Whether `hit` is a clear sheet of the element's own size, which takes the clicks for it. @param {El} el @param {El} hit */
function isOwnLayer(el, hit) {
  const layer = layers.floats(hit, 4);
  if (!layer || dom.contains(hit, el) || dom.contains(layer, el) || dom.style(layer).position !== "absolute" || util.speaks(dom.text(layer)) && dom.tag(layer) !== "select") return false;
  const own = dom.box(el);
  const box = dom.box(layer);
  let holder = dom.parent(el);
  for (let up = 0; holder && up < 3 && !dom.contains(holder, layer); up++) holder = dom.parent(holder);
  if (!holder || !dom.contains(holder, layer) || Math.abs(own.top - box.top) + Math.abs(own.bottom - box.bottom) > SLACK) return false;
  if (Math.abs(own.left - box.left) + Math.abs(own.right - box.right) > SLACK && (holder.childElementCount > 2 || dom.text(holder) !== dom.text(el))) return false;
  const style = dom.style(layer);
  if (roles.declared(hit)) return /^(checkbox|radio|switch|file)$/.test(roles.declared(hit)) && style.opacity === "0" && !roles.isField(roles.declared(el));
  if (looks.colour(style.backgroundColor) || style.backgroundImage !== "none" || /wait|progress|not-allowed/.test(style.cursor)) return false;
  // Over what takes clicks by itself, a sheet is there to keep them away.
  return !roles.declared(el) && (dom.tag(el) === "canvas" || !!kinds.control(layer) || dom.listens(layer)) ||
    (!!roles.declared(el) && dom.style(el).pointerEvents === "none" && dom.listens(layer)) || isMereFace(el, holder);
}

/** Whether the box around a control takes the clicks, and it takes none itself. @param {El} el @param {El} holder */
function isMereFace(el, holder) {
  return !/^(button|a|input|select|textarea)$/.test(dom.tag(el)) && !kinds.handles(el) && kinds.handles(holder) && dom.text(holder) === dom.text(el);
}

/** The control between `el` and a point inside it, which would take the click for itself.
 * @param {El} el @param {El} hit */
export function intercepting(el, hit) {
  if (!dom.contains(el, hit) && (isOwnCasing(el, hit) || isOwnLayer(el, hit))) return null;
  for (let /** @type {El | null} */ node = hit; node && node !== el; node = dom.parent(node)) {
    if (dom.tag(el) === "area" || (dom.tag(node) === "label" && dom.labelled(node) === el)) return null;
    if (roles.declared(node) || dom.attr(node, "onclick") || (kinds.control(node) && !kinds.isLeaf(el))) return node;
  }
  return null;
}

/** An image map's area has no box of its own. @param {El} area @returns {{image: El, box: Box} | null} */
export function areaBox(area) {
  const map = dom.parent(area);
  const images = dom.query("img[usemap]");
  const numbers = (dom.attr(area, "coords") || "").split(/[\s,]+/);
  const pairs = /circ/i.test(dom.attr(area, "shape") || "") ? 1 : numbers.length >> 1;
  for (let i = 0; map && pairs && i < images.length; i++) {
    if (dom.attr(images[i], "usemap") !== "#" + dom.attr(map, "name")) continue;
    let x = dom.box(images[i]).left;
    let y = dom.box(images[i]).top;
    for (let j = 0; j < pairs; j++) {
      x += Number(numbers[2 * j]) / pairs;
      y += Number(numbers[2 * j + 1]) / pairs;
    }
    return { image: images[i], box: { left: x - 2, top: y - 2, right: x + 2, bottom: y + 2 } };
  }
  return null;
}
