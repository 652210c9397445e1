// Groups that take one value: radio buttons, checkboxes, toggle buttons, or a list that is always open.

import * as dom from "#dom";
import * as util from "../util.js";
import * as facts from "./facts.js";
import * as layers from "./layers.js";
import * as nodes from "./nodes.js";
import * as roles from "./roles.js";
import * as segments from "./segments.js";
import * as states from "./states.js";

const MOST_PARTS = 5000;

/** What is chosen by a click, and says so. @param {El} el */
function isMember(el) {
  return roles.way(el) === "toggle" || /^(option|tab)$/.test(roles.role(el));
}

/** @param {El} group @param {(el: El) => boolean} wanted */
function inside(group, wanted) {
  const found = [];
  for (let stack = dom.children(group).reverse(), node = stack.pop(), seen = 0; node && seen < MOST_PARTS; node = stack.pop(), seen++) {
    if (!dom.isElement(node) || dom.style(node).display === "none") continue;
    if (wanted(node)) found.push(node);
    else stack = stack.concat(dom.children(node).reverse());
  }
  return found;
}

/** Its members, if it has several and no other field. @param {El} group */
export function of(group) {
  const found = inside(group, (el) => isMember(el) || roles.isField(roles.declared(el)));
  for (let i = 0; i < found.length; i++) if (!isMember(found[i])) return [];
  return found.length > 1 || roles.role(group) === "listbox" ? found : [];
}

/** The nearest box in which a member has others of its kind. @param {El} member */
export function groupOf(member) {
  for (let box = isMember(member) ? dom.parent(member) : null, up = 0; box && up < 5 && box !== document.body; box = dom.parent(box), up++) {
    if (of(box).length) return box;
  }
  return null;
}

/** Whether a group needs a ref to be filled. @param {El} el @param {string} kind */
export function isField(el, kind) {
  return kind === "group" ? segments.of(el).length > 0 : kind === "listbox" && !layers.floats(el);
}

/** @param {El} member */
export function isChosen(member) {
  return states.checked(roles.standsFor(member) || member) || dom.attr(member, "aria-selected") === "true";
}

/** The members of a group, or the parts of a date.
 * @param {Asked<"members">} request @returns {Reply<"members">} */
export function list(request) {
  const group = nodes.any(request.node);
  const parts = segments.of(group);
  const all = parts.length ? parts : of(group);
  /** @type {protocol.Choice[]} */
  const found = [];
  for (let i = 0; i < all.length; i++) {
    const element = nodes.describe(all[i]);
    const value = parts.length ? segments.unit(all[i]) : facts.boxValue(roles.standsFor(all[i]) || all[i]) || element.name;
    found.push({ label: element.name, value, title: firstLine(all[i]), disabled: states.disabled(all[i]), chosen: isChosen(all[i]), element });
  }
  // The stars of a rating are all alike, and all are lit up to the one that is chosen.
  for (let stars = all.length > 2 && found[0].label === found[1].label && roles.declared(all[0]) === "radio", i = 0; stars && i < found.length; i++) {
    found[i].label = found[i].title = found[i].value = "" + (i + 1);
    found[i].chosen = found[i].chosen && !(found[i + 1] && found[i + 1].chosen);
  }
  return found;
}

/** The first line of what labels it, such as a card's title. @param {El} el */
export function firstLine(el) {
  for (let all = (dom.shownText(dom.labels(el)[0] || el) || "").split("\n"), i = 0; i < all.length; i++) if (util.speaks(all[i])) return util.cut(util.squash(all[i]), 200);
  return "";
}
