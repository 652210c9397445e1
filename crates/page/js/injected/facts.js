// What there is to say about one element: its kind, name, value and state.

import * as dom from "#dom";
import * as util from "../util.js";
import * as codes from "./codes.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as roles from "./roles.js";
import * as selects from "./selects.js";
import * as sliders from "./sliders.js";
import * as tables from "./tables.js";

const VALUE_LENGTH = 200;
const ALL_OPTIONS = 12;
const FIRST_OPTIONS = 5;
export const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];
const ARIA_STATES = ["selected", "pressed", "required", "readonly", "invalid", "busy"];

/** @param {El} option */
export function optionLabel(option) {
  return util.squash(dom.attr(option, "label") || option.text);
}

/** @param {El} el */
function checked(el) {
  const stated = dom.attr(el, "aria-checked");
  // A switch that states its state may leave its input's own behind.
  return dom.tag(el) === "input" && !(stated && roles.role(el) === "switch") ? !!el.checked : stated === "true";
}

/** @param {El} el */
function isMixed(el) {
  return el.indeterminate === true || dom.attr(el, "aria-checked") === "mixed";
}

/** @param {El} el */
export function disabled(el) {
  for (let /** @type {El | null} */ node = el; node; node = dom.parent(node)) {
    if (dom.attr(node, "aria-disabled") === "true") return true;
    if (node !== el && dom.tag(node) === "button" && node.disabled) return true;
  }
  return dom.disabled(el);
}

/** What a field holds, with the stand-in for one of the user's secrets. @param {El} el @returns {string} */
export function value(el) {
  const held = trueValue(el);
  return (held && hidden.standIn(el)) || held;
}

/** What a field holds, as a person would read it. Passwords too: callers keep those to themselves.
 * @param {El} el @returns {string} */
export function trueValue(el) {
  const tag = dom.tag(el);
  let labels = [];
  if (tag === "select") {
    for (let i = 0; i < el.options.length; i++) if (el.options[i].selected) labels.push(optionLabel(el.options[i]));
  } else if (tag === "input" && el.type === "file") {
    labels = dom.files(el);
  } else if (/^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/.test(roles.declared(el))) {
    return isMixed(el) ? "mixed" : "" + checked(el);
  } else if (tag === "input" || tag === "textarea") {
    return el.value.replace(/\r\n/g, "\n");
  } else {
    // `innerText` puts an empty line between paragraphs, which are an editor's lines.
    const shown = (dom.shownText(el) || "").replace(/\n\n/g, dom.byTag(el, "p")[0] ? "\n" : "$&").replace(/\n$/, "");
    return dom.attr(el, "aria-valuetext") || sliders.now(el) || shown;
  }
  return labels.join(", ");
}

/** @param {El} el */
export function modal(el) {
  return dom.attr(el, "aria-modal") === "true" || (dom.tag(el) === "dialog" && dom.modal(el));
}

/** @param {El} el @param {string} kind */
function state(el, kind) {
  const words = [];
  const builtIn = /^(input|select|textarea)$/.test(dom.tag(el));
  if (kind === "password" && el.value) words.push("filled");
  if (isMixed(el)) words.push("mixed");
  else if (checked(el)) words.push("checked");
  const above = dom.tag(el) === "summary" && dom.parent(el);
  const expanded = above ? "" + !!above.open : dom.attr(el, "aria-expanded");
  if (!expanded && kind === "menuitem" && /^(true|menu)$/.test(dom.attr(el, "aria-haspopup") || "")) words.push("has a submenu");
  if (expanded) words.push(expanded === "true" ? "expanded" : "collapsed");
  if (builtIn && el.multiple) words.push("multiple");
  for (let i = 0; i < ARIA_STATES.length; i++) {
    const name = ARIA_STATES[i];
    const own = builtIn && (name === "required" ? dom.attr(el, name) !== null : name === "readonly" && el.readOnly);
    if (own || dom.attr(el, "aria-" + name) === "true") words.push(name);
  }
  if (/^(page|step|true)$/.test(dom.attr(el, "aria-current") || "")) words.push("current");
  if (dom.disabled(el) || dom.attr(el, "aria-disabled") === "true") words.push("disabled");
  if (modal(el)) words.push("modal");
  if (kind === "table" && tables.isVirtual(el)) words.push("(only some are in the page: scroll it for others)");
  if (kind === "slider" && builtIn) words.push((Number(el.min) || 0) + ".." + (el.max ? Number(el.max) : 100));
  return words;
}

/** @param {El} el @param {string} kind @returns {Facts} */
export function of(el, kind) {
  let field = roles.standsFor(el) || el;
  /** @type {Facts} */
  const found = { kind, name: names.of(el, kind), state: state(field, kind) };
  const select = kind === "combobox" && selects.backing(el);
  if (select) found.state = found.state.concat(state(field = select, "select"));
  if (roles.isField(kind) && !/^(password|checkbox|radio|switch)$/.test(kind)) {
    found.value = util.cut(value(field).replace(/\u200b/g, ""), VALUE_LENGTH) || undefined;
  } else if (dom.attr(el, "aria-label") && /^(button|link|clickable|tab)$/.test(kind) && kinds.isLeaf(el)) {
    // A label can hide what the control shows, such as a count or the present choice.
    const shown = names.text(el);
    if (util.speaks(shown) && found.name.toLowerCase().indexOf(shown.toLowerCase()) < 0) found.value = shown;
  }
  if (codes.takes(field)) {
    found.code = true;
    found.first_box = codes.isFirstBox(field);
  }
  if (kind === "table") found.count = tables.rowCount(el);
  if (kind === "select") {
    const total = found.count = el.options.length;
    found.options = [];
    for (let i = 0; i < (total > ALL_OPTIONS ? FIRST_OPTIONS : total); i++) {
      found.options.push(util.cut(optionLabel(el.options[i]), 60));
    }
  }
  return found;
}

/** @param {El} el */
export function testId(el) {
  let i = 0;
  while (i < TEST_IDS.length && !dom.attr(el, TEST_IDS[i])) i++;
  return i < TEST_IDS.length ? util.cut(dom.attr(el, TEST_IDS[i]) || "", VALUE_LENGTH) : undefined;
}

/** What a box stands for, by its value. Some frameworks mirror its state there instead. @param {El} el */
export function boxValue(el) {
  const given = dom.tag(el) === "input" && /^(checkbox|radio)$/.test(el.type) ? dom.attr(el, "value") || "" : "";
  return /^(true|false|on|off)$/.test(given) ? "" : given;
}
