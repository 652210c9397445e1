// The state of an element, in words: as its markup states it, or else as it is drawn.

import * as dom from "#dom";
import * as util from "../util.js";
import * as accname from "./accname.js";
import * as drawnState from "./drawn-state.js";
import * as kinds from "./kinds.js";
import * as layers from "./layers.js";
import * as names from "./names.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

const ARIA_STATES = ["selected", "pressed", "required", "readonly", "invalid", "busy"];
const STATING = ["checked", "selected", "pressed", "expanded", "current"];

/** @param {El} el */
export function checked(el) {
  const holder = dom.tag(el) === "input" ? dom.labels(el)[0] || dom.parent(el) : null;
  // A drawn switch that states its state may leave its input's own behind.
  const drawn = holder && (roles.role(el) === "switch" && dom.attr(el, "aria-checked") || dom.attr(holder, "aria-checked"));
  return drawn ? drawn === "true" : holder ? !!el.checked : dom.attr(el, "aria-checked") === "true" || dom.attr(el, "aria-pressed") === "true";
}

/** @param {El} el */
export function isMixed(el) {
  return el.indeterminate === true || dom.attr(el, "aria-checked") === "mixed" || dom.attr(el, "aria-pressed") === "mixed";
}

/** @param {El} el */
export function disabled(el) {
  for (let /** @type {El | null} */ node = el; node; node = dom.parent(node)) {
    if (dom.attr(node, "aria-disabled") === "true") return true;
    if (node !== el && dom.tag(node) === "button" && node.disabled) return true;
  }
  const inner = kinds.wrapped(el);
  return dom.disabled(el) || (!!inner && (dom.disabled(inner) || dom.attr(inner, "aria-disabled") === "true"));
}

/** Where a row or an item stands in its tree, and whether it is open. @param {El} el @param {string} kind */
function inTree(el, kind) {
  const words = [];
  const above = dom.tag(el) === "summary" && dom.parent(el);
  let expanded = above ? "" + !!above.open : dom.attr(el, "aria-expanded");
  for (let all = tables.isRow(el) ? dom.children(el) : [], i = 0; i < all.length && !expanded; i++) {
    expanded = dom.isElement(all[i]) ? dom.attr(all[i], "aria-expanded") : null;
  }
  if (!expanded && kind === "menuitem" && /^(true|menu)$/.test(dom.attr(el, "aria-haspopup") || "")) words.push("has a submenu");
  if (/^(true|false)$/.test(expanded || "")) words.push(expanded === "true" ? "expanded" : "collapsed");
  if (kind !== "heading" && Number(dom.attr(el, "aria-level")) > (expanded || tables.isRow(el) ? 0 : 1)) words.push("level=" + Number(dom.attr(el, "aria-level")));
  return words;
}

/** @param {El} el */
function statesItself(el) {
  for (let i = 0; i < STATING.length; i++) if (dom.attr(el, "aria-" + STATING[i]) !== null) return true;
  return false;
}

/** @param {El} el @param {string} kind @param {string} name */
export function of(el, kind, name) {
  let words = [];
  const builtIn = /^(input|select|textarea)$/.test(dom.tag(el));
  if (kind === "password" && el.value) words.push("filled");
  if (isMixed(el)) words.push("mixed");
  else if (checked(el) && !dom.attr(el, "aria-pressed")) words.push("checked");
  words = words.concat(inTree(el, kind));
  if ((builtIn && el.multiple) || (kind === "listbox" && dom.attr(el, "aria-multiselectable") === "true")) words.push("multiple");
  for (let i = 0; i < ARIA_STATES.length; i++) {
    const state = ARIA_STATES[i];
    // A list that takes no keys still takes a choice.
    const own = builtIn && (state === "required" ? dom.attr(el, state) !== null : state === "readonly" && el.readOnly && kind !== "combobox");
    if (own || dom.attr(el, "aria-" + state) === "true") words.push(state);
  }
  if (roles.isField(kind) && util.indexOf(words, "required") < 0 && names.isStarred(el, kind)) words.push("marked *");
  if (!/^(false)?$/.test(dom.attr(el, "aria-current") || "")) words.push("current");
  if (disabled(el)) words.push("disabled");
  if (layers.isModal(el)) words.push("modal");
  const active = dom.attr(el, "aria-expanded") !== "false" && accname.referred(el, "aria-activedescendant")[0];
  if (active && dom.contains(el, dom.focused())) words.push("active: " + util.cut(accname.of(active, true, false), 60));
  if (kind === "table" && tables.isVirtual(el)) words.push("(only some are in the page: scroll it for others)");
  if (kind === "slider" && builtIn) words.push((Number(el.min) || 0) + ".." + (el.max ? Number(el.max) : 100));
  const drawn = !words.length && /^(clickable|button|link|tab|menuitem|option|treeitem)$/.test(kind) && !statesItself(el);
  return drawn ? drawnState.of(el, kind, name) : words;
}
