// Gathers what an element says of what a click or a key would do there, for the policy to judge.

import * as dom from "#dom";
import * as util from "../util.js";
import * as aim from "./aim.js";
import * as face from "./face.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as looks from "./looks.js";
import * as names from "./names.js";
import * as nodes from "./nodes.js";
import * as roles from "./roles.js";

/** @typedef {protocol.Purpose} Purpose */

const SEARCHING = /(^|[^a-z])(search|filter|find|query|look ?up)|^q$/i;
const isDialog = util.oneOf("dialog alertdialog alert");

/** @param {El} el */
function isSubmitter(el) {
  return !!el.form && /^(button|input)$/.test(dom.tag(el)) && /^(submit|image)$/.test(el.type);
}

/** @param {El} el */
function searches(el) {
  for (let /** @type {El | null} */ node = el; node; node = dom.parent(node)) {
    if (/^search(box)?$/.test(roles.role(node)) || dom.tag(node) === "search") return true;
  }
  return el.type === "search" || SEARCHING.test(names.of(el, kinds.of(el))) || SEARCHING.test(dom.attr(el, "name") || "");
}

/** Whether sending a form may change something. One that names no method may be sent by a script.
 * @param {El} el A field or button of the form. @param {El | null} button */
function sends(el, button) {
  const method = (button && dom.attr(button, "formmethod")) || dom.attr(el.form, "method") || "";
  if (/^(post|dialog)$/i.test(method)) return /post/i.test(method);
  const scripted = !!dom.attr(el.form, "onsubmit") || !method;
  return scripted && !searches(el) && !(button && searches(button));
}

/** @param {Purpose} found @param {El} el */
function addControl(found, el) {
  const kind = kinds.of(el);
  if (roles.way(el) === "keys" || kind === "select") return;
  const name = names.of(el, kind);
  const shown = kinds.isLeaf(el) ? face.text(el) : "";
  // An icon says little, so the author's own names for it count too.
  const hints = util.speaks(shown) || dom.tag(el) === "input" ? [] : ["data-testid", "id", "name"];
  const texts = [name, shown, dom.attr(el, "title")];
  for (let i = 0; i < hints.length; i++) texts.push(dom.attr(el, hints[i]));
  if (hints.length) texts.push(looks.classWords(el));
  for (let i = 0; i < texts.length; i++) if (texts[i]) found.labels.push({ kind, text: util.cut(texts[i] || "", 200), hint: i > 2 });
  found.command = found.command || /^(button|link|menuitem)$/.test(kind) || (kind === "clickable" && dom.tag(el) !== "canvas" && kinds.isLeaf(el));
  found.submits = found.submits || (isSubmitter(el) && sends(el, el));
  found.downloads = found.downloads || (kind === "link" && dom.attr(el, "download") !== null);
}

/** A click is for the element, and for each control around it up to one that declares itself.
 * @param {Purpose} found @param {El} el @param {El} hit */
function addClick(found, el, hit) {
  let passed = false;
  for (let /** @type {El | null} */ node = dom.contains(el, hit) ? hit : el; node; node = dom.parent(node)) {
    const labelled = dom.tag(node) === "label" && dom.labelled(node);
    if (labelled) addControl(found, labelled);
    if (node === el || roles.declared(node) || (kinds.control(node) && kinds.isLeaf(node))) addControl(found, node);
    passed = passed || node === el;
    if (passed && roles.declared(node) && !(node === el && roles.way(el) === "keys")) return;
  }
}

/** Enter in a field presses its form's first button. Outside a form, a script decides what it does.
 * @param {Purpose} found @param {El} el */
function addEnter(found, el) {
  const all = el.form ? dom.query("button,input") : [];
  let i = 0;
  while (i < all.length && !(all[i].form === el.form && isSubmitter(all[i]))) i++;
  if (all[i]) addControl(found, all[i]);
  found.submits = el.form ? sends(el, all[i] || null) : !searches(el) && !/^(combobox|select)$/.test(kinds.of(el));
}

/** What the dialog around an element says. Without that role, the question in a small box close by.
 * @param {El} el */
function question(el) {
  let nearest = "";
  for (let /** @type {El | null} */ node = el, depth = 0; node; node = dom.parent(node), depth++) {
    if (isDialog(kinds.group(node))) return names.of(node, "dialog") + " " + util.cut(face.text(node), 400);
    const text = nearest || depth > 4 ? "" : util.squash(dom.text(node));
    if (text.length < 400 && text.indexOf("?") >= 0) nearest = text.slice(0, text.lastIndexOf("?"));
  }
  return nearest;
}

/** @param {El | null} el */
function language(el) {
  for (let node = el; node; node = dom.parent(node)) if (dom.attr(node, "lang")) return dom.attr(node, "lang") || "";
  return dom.attr(document.documentElement, "lang") || dom.attr(document.documentElement, "xml:lang") || "";
}

/** Words that the application has chosen, rather than its data. */
function pageText() {
  let text = document.title;
  const groups = ["button,label,th,legend,h1,h2,h3,[role=button],[role=tab],[role=menuitem]", "a,p"];
  for (let group = 0; group < groups.length; group++) {
    for (let all = dom.query(groups[group]), i = 0; i < all.length && i < 50; i++) {
      text += " " + util.cut(util.squash(dom.text(all[i]) || dom.attr(all[i], "aria-label") || ""), 80);
    }
  }
  return text;
}

/** @param {Purpose} found @param {El} el @param {string} by */
function addKey(found, el, by) {
  const enter = /enter$/.test(by);
  const active = dom.attr(el, "aria-activedescendant");
  const option = active && (enter || (by === "space" && !found.editing)) && dom.byId(el, active);
  if (option) addControl(found, option);
  if (dom.tag(el) === "select") {
    // An arrow or a letter can choose any of them.
    for (let all = enter ? [] : dom.byTag(el, "option"), i = 0; i < all.length && i < 50; i++) {
      found.labels.push({ kind: "treeitem", text: util.cut(dom.text(all[i]), 200) });
    }
  }
  if (enter && /^(input|select)$/.test(dom.tag(el)) && roles.isField(kinds.of(el))) addEnter(found, el);
  // A chat box sends on Enter. In a form that the browser posts, it makes a new line.
  else if (found.editing) found.submits = by === "enter" && !searches(el) && !(el.form && dom.attr(el.form, "method"));
  else if (by === "key") return;
  else if (enter && isDialog(kinds.group(el))) found.labels.push({ kind: "button", text: "OK" });
  else addClick(found, el, el);
}

/** @param {Asked<"purpose">} request
 *   With `access`, the key may press whatever has it as its access key.
 * @returns {Reply<"purpose">} */
export function purpose(request) {
  const el = request.node ? nodes.any(request.node) : null;
  /** @type {Purpose} */
  const found = {
    labels: [], submits: false, downloads: false, editing: !!el && /^(keys|value)$/.test(roles.way(el)), dialog: "",
    secret: !!el && (hidden.isPassword(el) || !!hidden.standIn(el)),
    language: language(el), page_text: pageText(), command: false
  };
  for (let all = request.access ? dom.query("[accesskey]") : [], i = 0; i < all.length; i++) {
    if ((dom.attr(all[i], "accesskey") || "").toLowerCase() === request.access) addClick(found, all[i], all[i]);
  }
  if (!el || !request.by) return found;
  if (request.by === "pointer") addClick(found, el, aim.hit() || el);
  else addKey(found, el, request.by);
  found.dialog = question(el);
  return found;
}
