// Scrolls, measures, and finds and draws the labels of a picture.

import * as dom from "#dom";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import * as roles from "./roles.js";

/** @type {El | null} */
let overlay = null;

/** @param {El} el @param {boolean} sideways */
function canScroll(el, sideways) {
  const room = sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight;
  if (room < 2) return false;
  return el === dom.scroller() || /auto|scroll/.test(sideways ? dom.style(el).overflowX : dom.style(el).overflowY);
}

/** The scrolling element or frame with the most area in view, inside `root`. @param {El} root @param {boolean} sideways */
function largest(root, sideways) {
  const size = dom.viewport();
  let best = null;
  let bestArea = 0;
  for (let queue = [root], i = 0; i < queue.length && i < 5000; i++) {
    if (!dom.isElement(queue[i])) continue;
    const box = dom.box(queue[i]);
    const area = Math.max(0, Math.min(box.right, size.width) - Math.max(box.left, 0)) *
      Math.max(0, Math.min(box.bottom, size.height) - Math.max(box.top, 0));
    if (area > bestArea && (roles.isFrame(dom.tag(queue[i])) || canScroll(queue[i], sideways))) {
      best = queue[i];
      bestArea = area;
    } else if (area > bestArea || box.bottom === box.top) {
      queue.push.apply(queue, dom.children(queue[i]).slice(0, 500));
    }
  }
  return best;
}

/** What scrolls when a person turns the wheel over this element. @param {El | null} el @param {boolean} sideways */
function scrollerFor(el, sideways) {
  const root = dom.root();
  const dialog = !el && (layers.dialog() || (layers.backdrop() && layers.fixedAround(layers.inMiddle())));
  if (dialog) {
    for (let /** @type {El | null} */ node = dialog; node && node !== root; node = dom.parent(node)) {
      const inner = node === dialog ? largest(dialog, sideways) : canScroll(node, sideways) && node;
      if (inner) return inner;
    }
    if (layers.fixedAround(dialog) && layers.dialog()) return null;
  }
  if (!el) return canScroll(dom.scroller(), sideways) || !root ? dom.scroller() : largest(root, sideways);
  if (dom.tag(el) === "canvas") return null;
  let found = largest(el, sideways);
  for (let /** @type {El | null} */ node = el; node && !found; node = dom.parent(node)) {
    if (canScroll(node, sideways)) found = node;
  }
  return found || (canScroll(dom.scroller(), sideways) ? dom.scroller() : null);
}

/** @param {Asked<"scroll">} request @returns {Reply<"scroll">} */
export function scroll(request) {
  const sideways = !!request.dx && !request.dy;
  const el = scrollerFor(request.node ? nodes.get(request.node) : null, sideways);
  if (!el) return { outcome: "fixed" };
  if (roles.isFrame(dom.tag(el))) return { outcome: "frame", element: nodes.describe(el) };
  const from = sideways ? el.scrollLeft : el.scrollTop;
  const y = request.edge === "top" ? -el.scrollHeight : request.edge ? el.scrollHeight : el.scrollTop + request.dy;
  dom.scrollTo(el, el.scrollLeft + request.dx, y);
  const at = sideways ? el.scrollLeft : el.scrollTop;
  return {
    outcome: "scrolled", element: el === dom.scroller() ? undefined : nodes.describe(el), moved: at !== from,
    at: Math.round(at), end: sideways ? el.scrollWidth - el.clientWidth : el.scrollHeight - el.clientHeight
  };
}

/** Brings an element into view, and returns its box there.
 * @param {Asked<"reveal">} request @returns {Reply<"reveal">} */
export function reveal(request) {
  const el = nodes.get(request.node);
  if (!kinds.visible(el)) throw problem({ kind: "hidden" });
  let box = dom.box(el);
  const outside = box.top < 0 || box.bottom > dom.viewport().height;
  dom.reveal(el, outside && box.bottom - box.top < dom.viewport().height ? "center" : "nearest");
  box = dom.box(el);
  return [{ x: box.left, y: box.top }, { x: box.right, y: box.bottom }];
}

export function metrics() {
  const page = dom.scroller();
  const size = dom.viewport();
  return {
    x: page ? page.scrollLeft : 0, y: page ? page.scrollTop : 0, width: size.width, height: size.height,
    page_width: Math.max(size.width, page ? page.scrollWidth : 0),
    page_height: Math.max(size.height, page ? page.scrollHeight : 0), ratio: dom.pixelRatio()
  };
}

/** @param {El} parent @param {string} css */
function addBox(parent, css) {
  const box = /** @type {El} */ (document.createElement("webhelm-label"));
  box.style.cssText = "position:absolute;display:block;pointer-events:none;" + css;
  return parent.appendChild(box);
}

/** @param {El} el */
function isCovered(el) {
  const box = dom.box(el);
  const hit = dom.at((box.left + box.right) / 2, (box.top + box.bottom) / 2);
  return !!hit && !dom.contains(el, hit) && !dom.contains(dom.parent(el) || el, hit);
}

/** @param {El} el @returns {protocol.Marked["options"]} */
function optionsOf(el) {
  if (dom.tag(el) !== "select" || el.multiple || el.size > 1 || dom.disabled(el)) return undefined;
  const labels = [];
  for (let i = 0; i < el.options.length; i++) labels.push(el.options[i].text);
  return [labels, el.selectedIndex];
}

/** The controls in the viewport, with their corners. */
export function marks() {
  const size = dom.viewport();
  const found = [];
  for (let all = dom.query("*"), i = 0; i < all.length && found.length < 500; i++) {
    const box = dom.box(all[i]);
    const inView = box.right > Math.max(box.left, 0) && box.bottom > Math.max(box.top, 0) && box.left < size.width && box.top < size.height;
    if (!inView || !kinds.control(all[i]) || roles.isFrame(dom.tag(all[i])) || !kinds.visible(all[i]) || isCovered(all[i])) continue;
    found.push({
      element: nodes.describe(all[i]), from: { x: Math.max(box.left, 0), y: Math.max(box.top, 0) },
      to: { x: Math.min(box.right, size.width), y: Math.min(box.bottom, size.height) }, options: optionsOf(all[i])
    });
  }
  return found;
}

/** Draws each label on its element. With none, takes the last ones away.
 * @param {Asked<"annotate">} request @returns {Reply<"annotate">} */
export function annotate(request) {
  if (overlay && overlay.parentNode) overlay.parentNode.removeChild(overlay);
  overlay = null;
  if (!request.labels.length) return true;
  overlay = addBox(/** @type {El} */ (document.documentElement), "left:0;top:0;z-index:2147483647");
  const origin = dom.box(overlay);
  for (let i = 0; i < request.labels.length; i++) {
    let el;
    try {
      el = nodes.any(request.labels[i].node);
    } catch (gone) {
      continue;
    }
    const box = dom.box(el);
    if (isCovered(el)) continue;
    const outline = addBox(overlay, "outline:1px solid #d6006e;left:" + (box.left - origin.left) + "px;top:" +
      (box.top - origin.top) + "px;width:" + (box.right - box.left) + "px;height:" + (box.bottom - box.top) + "px");
    // A wide box has room for its label at the end of its text.
    const place = box.right - box.left > 140 || box.top - origin.top < 12 ? "right:0;top:0" : "left:-1px;top:-12px";
    const label = addBox(outline, place + ";padding:0 2px;background:#d6006e;color:#fff;font:bold 11px/12px sans-serif");
    label.appendChild(document.createTextNode(request.labels[i].text));
  }
  return true;
}
