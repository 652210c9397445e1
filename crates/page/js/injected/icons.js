// Says what a cell means that has no words, such as one with a tick or a paper clip.

import * as dom from "#dom";
import * as util from "../util.js";
import * as face from "./face.js";
import * as facts from "./facts.js";
import * as looks from "./looks.js";

/** @param {El} el */
function isDrawn(el) {
  const box = dom.box(el);
  if (box.right - box.left < 4 || box.bottom - box.top < 4 || !dom.shown(el)) return false;
  return /^(img|svg|i)$/.test(dom.tag(el)) || /url|gradient/.test(dom.style(el).backgroundImage) || /icon|\b(fa|bi|mdi)-/i.test(dom.attr(el, "class") || "");
}

/** Empty if nothing is drawn in it. @param {El} cell */
export function meaning(cell) {
  const inner = util.toArray(dom.byTag(cell, "*")).slice(0, 20);
  let drawn = null;
  for (let all = [cell].concat(inner), i = 0; i < all.length; i++) {
    const el = all[i];
    if (!dom.isElement(el) || (i && !dom.shown(el))) continue;
    const state = dom.attr(el, "aria-checked");
    if (state || /^(checkbox|radio)$/.test(el.type)) return state || facts.value(el);
    drawn = drawn || (i && isDrawn(el) && el);
    const label = i && (dom.attr(el, "aria-label") || dom.attr(el, "alt") || face.title(el));
    if (label) return util.squash(label);
  }
  // Its words may be there for a screen reader alone.
  return drawn ? face.text(cell) || util.squash(dom.text(drawn)) || face.title(cell) || looks.of(drawn) || looks.classWords(drawn) || "(icon)" : "";
}
