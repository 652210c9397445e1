// The kind of control that an element's own markup declares.

import * as dom from "#dom";
import * as util from "../util.js";
import * as editors from "./editors.js";
import * as hidden from "./hidden.js";

const isControlRole = util.oneOf(
  "button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem combobox " +
  "textbox searchbox slider spinbutton");
export const isField = util.oneOf(
  "textbox searchbox password number date time datetime month week color slider spinbutton select combobox " +
  "checkbox radio switch file");
const isOwnKind = util.oneOf("password number date time month week color checkbox radio file");
const isButtonType = util.oneOf("submit button reset image");
export const isUnread = util.oneOf("script style template noscript head title meta link datalist noframes defs desc metadata");
export const isFrame = util.oneOf("iframe frame");
const isSetByValue = util.oneOf("date time datetime-local month week color range");
const isToggle = util.oneOf("checkbox radio switch menuitemcheckbox menuitemradio");

/** @param {El} el */
export function role(el) {
  const listed = dom.attr(el, "role");
  return listed ? util.squash(listed).split(" ")[0].toLowerCase() : "";
}

/** @param {El} el */
function inputKind(el) {
  const type = el.type;
  if (type === "hidden") return "";
  if (isButtonType(type)) return "button";
  if (hidden.isPassword(el)) return "password";
  if (type === "range") return "slider";
  if (type === "datetime-local") return "datetime";
  if (role(el) === "switch" || role(el) === "combobox") return role(el);
  return isOwnKind(type) ? type : "textbox";
}

/** The hidden checkbox, radio button or file input that a label stands in for. @param {El} el */
export function standsFor(el) {
  const field = dom.tag(el) === "label" ? dom.labelled(el) : null;
  return field && /^(checkbox|radio|file)$/.test(field.type) && !dom.shown(field) ? field : null;
}

/** @param {El} el */
export function isHandle(el) {
  if (el.firstChild || dom.attr(el, "tabindex") !== "0") return false;
  return /slider|range/i.test(dom.attr(el, "class") + " " + dom.attr(dom.parent(el) || el, "class"));
}

/** Whether it is only where a combobox writes its value. @param {El} el */
function showsChoice(el) {
  const above = dom.attr(el, "aria-readonly") === "true" && !dom.editable(el) && dom.parent(el);
  return !!above && role(above) === "combobox";
}

/** The kind that an element's markup declares. @param {El} el @returns {string} */
export function declared(el) {
  const tag = dom.tag(el);
  if (tag === "input") return inputKind(el);
  if (tag === "select") return "select";
  if (tag === "textarea") return "textbox";
  const named = role(el);
  if (named === "textbox" && showsChoice(el)) return "";
  if (isControlRole(named)) return named === "searchbox" ? "textbox" : named;
  if (tag === "button" || tag === "summary") return "button";
  if (tag === "a" || tag === "area") return dom.attr(el, "href") === null ? "" : "link";
  if ((dom.attr(el, "contenteditable") !== null && dom.editable(el)) || editors.is(el)) return "textbox";
  if (isHandle(el)) return "slider";
  const field = standsFor(el);
  return field ? inputKind(field) : "";
}

/** How a field takes a value, or "" if the element is none. @param {El} el @returns {protocol.Way | ""} */
export function way(el) {
  const tag = dom.tag(el);
  const kind = declared(el);
  if (tag === "select" || kind === "file") return /** @type {protocol.Way} */ (kind);
  if (isToggle(kind) || (kind === "button" && dom.attr(el, "aria-pressed"))) return "toggle";
  if (tag === "input" && isSetByValue(el.type)) return "value";
  return tag === "textarea" || (tag === "input" && isField(kind)) || dom.editable(el) || (kind === "textbox" && editors.is(el)) ? "keys" : "";
}
