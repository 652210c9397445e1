// What there is to say about one element: its kind, name, value and state.

import * as dom from "#dom";
import * as util from "../util.js";
import * as casings from "./casings.js";
import * as codes from "./codes.js";
import * as editors from "./editors.js";
import * as face from "./face.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as roles from "./roles.js";
import * as segments from "./segments.js";
import * as selects from "./selects.js";
import * as sliders from "./sliders.js";
import * as states from "./states.js";
import * as tables from "./tables.js";

const VALUE_LENGTH = 200;
const ALL_OPTIONS = 12;
const FIRST_OPTIONS = 5;
export const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-cy", "data-qa"];

/** @param {El} option */
export function optionLabel(option) {
  return util.squash(dom.attr(option, "label") || option.text);
}

/** The text of what may be a rich-text editor. `innerText` would count a paragraph's edges, and an empty line twice.
 * @param {El} el @returns {string} */
function linesOf(el) {
  /** @type {string[]} */
  const lines = [];
  let hasBlocks = false;
  for (let all = dom.editable(el) && dom.captures ? dom.children(el) : [], inline = false, i = 0; i < all.length; i++) {
    const node = all[i];
    const style = dom.isElement(node) && dom.style(node);
    if (style ? style.display === "none" : node.nodeType !== 3 || (!inline && !/\S/.test(node.nodeValue || ""))) continue;
    const block = !!style && kinds.isBlock(style);
    if (block && inline) lines.push(("" + lines.pop()).replace(/\n$/, ""));
    const text = block ? linesOf(node) : !style ? node.nodeValue || "" : dom.tag(node) === "br" ? "\n" : dom.shownText(node) || "";
    lines.push(inline && !block ? lines.pop() + text : text);
    inline = !block;
    hasBlocks = hasBlocks || block;
  }
  if (hasBlocks) return lines.join("\n");
  return (dom.shownText(el) || "").replace(/\n\n/g, dom.byTag(el, "p")[0] ? "\n" : "$&").replace(/\n$/, "");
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
  } else if (roles.way(el) === "toggle") {
    return states.isMixed(el) ? "mixed" : "" + states.checked(el);
  } else if (segments.of(el).length) {
    return segments.value(el);
  } else if (editors.is(el)) {
    return editors.read(el, false).text;
  } else if (tag === "input" || tag === "textarea") {
    return el.value.replace(/\r\n/g, "\n");
  } else {
    if (roles.role(el) === "combobox" && !dom.editable(el) && dom.byTag(el, "*")[0]) return casings.texts(el, []).join(", ");
    return dom.attr(el, "aria-valuetext") || sliders.now(el) || linesOf(el);
  }
  return labels.join(", ");
}

/** A terminal's screen is told as lines of the page. @param {Facts} found @param {El} el */
function describeEditor(found, el) {
  found.editor = true;
  if (editors.isTerminal(el)) return found.state.push("terminal");
  const read = editors.read(el, false);
  const count = read.text.split("\n").length;
  found.value = util.cut((read.text && hidden.standIn(el)) || read.text, VALUE_LENGTH) || undefined;
  if (!read.whole) found.state.push("(the lines in view)");
  else if (read.text.length > VALUE_LENGTH) found.state.push(count + (count > 1 ? " lines" : " line"));
}

/** @param {El} el @param {string} kind @returns {Facts} */
export function of(el, kind) {
  let field = roles.standsFor(el) || el;
  const name = names.of(el, kind);
  /** @type {Facts} */
  const found = { kind, name, state: states.of(field, kind, name) };
  const select = kind === "combobox" && selects.backing(el);
  for (let more = select ? states.of(field = select, "", name) : [], i = 0; i < more.length; i++) {
    if (util.indexOf(found.state, more[i]) < 0) found.state.push(more[i]);
  }
  if (kind === "textbox" && editors.is(el)) {
    describeEditor(found, el);
  } else if (roles.isField(kind) && !/^(password|checkbox|radio|switch)$/.test(kind)) {
    found.value = util.cut(value(field).replace(/\u200b/g, "") || casings.shown(field).join(", "), VALUE_LENGTH) || undefined;
  } else if (dom.attr(el, "aria-label") && /^(button|link|clickable|tab)$/.test(kind) && kinds.isLeaf(el)) {
    // A label can hide what the control shows, such as a count or the present choice.
    const shown = face.text(el);
    if (util.speaks(shown) && found.name.toLowerCase().indexOf(shown.toLowerCase()) < 0) found.value = shown;
  }
  if (kind === "group" && segments.of(el).length) found.value = segments.value(el) || undefined;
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
