// Tells text that an action has brought from text that was there before it.

import * as dom from "#dom";
import * as util from "../util.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as priority from "./priority.js";

/** The matches that stood before action number `serial`, and have been neither hidden nor written anew since.
 * @type {{serial: number, needle: string, standing: El[]}} */
let earlier = { serial: 0, needle: "", standing: [] };
/** What has changed since the watch began, while there is one. @type {El[] | null} */
let recent = null;

/** @param {string} text */
function plain(text) {
  return text.replace(/\s+/g, "").toLowerCase();
}

export function begin() {
  recent = [];
}

/** @param {number} serial @param {string} text @param {El[]} standing */
export function mark(serial, text, standing) {
  earlier = { serial, needle: plain(text), standing };
}

/** @param {El} node @param {string | null} [attribute] */
export function changed(node, attribute) {
  if (recent && recent.length < 200 && node !== document.body && node !== document.documentElement) recent.push(node);
  for (let all = earlier.standing, i = Math.min(all.length, 20) - 1; i >= 0; i--) {
    const text = attribute || !dom.contains(all[i], node) ? "" : dom.isElement(node) ? dom.text(node) : node.nodeValue || "";
    const lost = !dom.connected(all[i]) || plain(dom.text(all[i]) + names.of(all[i], "button")).indexOf(earlier.needle) < 0;
    if (lost || plain(text).indexOf(earlier.needle) >= 0 || !kinds.visible(all[i]) || kinds.isClear(all[i])) all.splice(i, 1);
  }
}

/** Where a dialog kept the page from being looked at first, it goes by what the watch has seen.
 * @param {El} el @param {protocol.Start} start */
export function isNew(el, start) {
  if (earlier.serial === start.serial) return util.indexOf(earlier.standing, el) < 0;
  // A site's menus are the same on its next page.
  if (start.in_menu && priority.isInMenu(el)) return false;
  for (let i = 0; recent && i < recent.length; i++) if (dom.contains(recent[i], el) || dom.contains(el, recent[i])) return true;
  return !recent;
}
