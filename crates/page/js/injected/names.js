// What a person would call an element: its accessible name, else what stands beside it, else what it looks like.

import * as dom from "#dom";
import * as util from "../util.js";
import * as accname from "./accname.js";
import * as captions from "./captions.js";
import * as editors from "./editors.js";
import * as face from "./face.js";
import * as kinds from "./kinds.js";
import * as looks from "./looks.js";
import * as roles from "./roles.js";
import * as selects from "./selects.js";
import * as tables from "./tables.js";

const NAME_LENGTH = 150;
const FIRST_LINE = 60;
const isNamedByAuthor = util.oneOf(
  "dialog alertdialog alert menu menubar tablist listbox tree radiogroup toolbar nav group table region canvas");
/** Whether an element's name has a field's value in it. @type {Store<boolean>} */
const valued = dom.store();

/** The text of a field's first label that has any. @param {El} el */
export function label(el) {
  const labels = dom.labels(el);
  for (let i = 0; i < labels.length; i++) if (face.text(labels[i])) return face.text(labels[i]);
  return "";
}

/** @param {El} el @param {boolean} byContent @param {boolean} values */
function accessible(el, byContent, values) {
  const name = accname.of(el, byContent, values);
  if (accname.hadValue()) valued.set(el, true);
  return name;
}

/** The text beside a field that has no label. @param {El} el @param {string} kind */
export function caption(el, kind) {
  const found = (((kind === "switch" && !roles.declared(el)) || captions.sideOf(el) === "nextSibling") && captions.of(el, "nextSibling")) || captions.of(el, "previousSibling");
  // The sentence above a slider is no caption.
  return roles.isHandle(el) && /\.$/.test(found) ? "" : found;
}

/** The name of a widget that stands in for a select. Many are labelled by their own value. @param {El} el */
function ofStandIn(el) {
  const first = accname.referred(el, "aria-labelledby")[0];
  return first && !dom.contains(el, first) ? face.text(first) : dom.attr(el, "aria-label");
}

/** With the star or colon that it may have. @param {El} el @param {string} kind @param {boolean} values @returns {string} */
function ofField(el, kind, values) {
  const select = kind === "combobox" && selects.backing(el);
  if (select) return (!accessible(select, false, values) && ofStandIn(el)) || ofField(select, "select", values);
  const source = editors.source(el);
  const field = (source && accessible(source, false, values) && source) || editors.input(el) || roles.standsFor(el) || el;
  const worded = /^(checkbox|radio|switch)$/.test(kind) && dom.tag(field) !== "input";
  const given = accessible(field, worded, values);
  const name = (field === editors.input(el) ? editors.steady(el, given) : given) || label(field) || (worded && face.text(el)) || captions.pointingAt(el);
  return name || face.title(field) || dom.attr(field, "placeholder") || dom.attr(field, "aria-placeholder") || caption(el, kind) ||
    dom.attr(field, "data-placeholder") || looks.written(dom.attr(field, "name")) || looks.written(dom.attr(el, "id"));
}

/** Whether a field's label has the star by which forms ask for a value. @param {El} el @param {string} kind */
export function isStarred(el, kind) {
  const first = dom.labels(el)[0];
  const all = first ? [dom.generated(first, "::before"), face.text(first) + dom.text(first), dom.generated(first, "::after")].join("") : ofField(el, kind, false);
  return /^\s*\*|\*[\s:]*$/.test(all) || (!!first && /\*[\s:]*$/.test(face.text(first)));
}

/** @param {El} el @param {string} kind @param {boolean} values */
function ofGroup(el, kind, values) {
  const name = accessible(el, false, values) || face.title(el);
  if (name || !/^(radiogroup|group|listbox)$/.test(kind)) return name;
  return captions.pointingAt(el) || (kind === "radiogroup" ? captions.of(el, "previousSibling") : "");
}

/** @param {El} el @param {string} kind @param {boolean} values */
function ofContent(el, kind, values) {
  const whole = kind === "element" || kind === "heading" || (!tables.isRow(el) && kinds.isLeaf(el));
  const given = accessible(el, whole, values);
  if (given && accname.isGiven(el)) return given;
  const content = util.speaks(given) ? given : whole ? face.text(el) || given : util.cut(face.text(el, true), FIRST_LINE);
  if (kind === "element") return captions.pointingAt(el) || util.cut(content, FIRST_LINE);
  if (util.speaks(content)) return content;
  const seen = looks.of(el);
  // A drawn switch is labelled as a field is.
  return (kind === "clickable" && /^(switch|toggle|checkbox)( |$)/.test(seen) && caption(el, "switch")) || seen || content;
}

/** @param {El} el @param {string} kind @param {boolean} values */
function compute(el, kind, values) {
  let name;
  if (kind === "frame") name = dom.attr(el, "name") || face.title(el) || accname.of(el, false, false) || looks.written(dom.attr(el, "id"));
  else if (roles.isField(kind)) name = util.squash(ofField(el, kind, values)).replace(/^\* ?|[ :*]+$/g, "");
  else name = isNamedByAuthor(kind) ? ofGroup(el, kind, values) : ofContent(el, kind, values);
  return util.cut(util.squash(name), NAME_LENGTH);
}

/** @param {El} el @param {string} kind */
export function of(el, kind) {
  return compute(el, kind, true);
}

/** Its `name`, less the values of the fields in its label: it is the same element when those change.
 * @param {El} el @param {string} kind @param {string} name */
export function lasting(el, kind, name) {
  return valued.get(el) ? compute(el, kind, false) : name;
}
