// Finds the elements that a locator means, and ranks them.

import * as dom from "#dom";
import * as util from "../util.js";
import * as accname from "./accname.js";
import * as captions from "./captions.js";
import * as changes from "./changes.js";
import * as chunks from "./chunks.js";
import * as editors from "./editors.js";
import * as edits from "./edits.js";
import * as expected from "./expected.js";
import * as face from "./face.js";
import * as facts from "./facts.js";
import * as kinds from "./kinds.js";
import * as lists from "./lists.js";
import * as names from "./names.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import * as priority from "./priority.js";
import * as records from "./records.js";
import * as roles from "./roles.js";
import * as saved from "./saved.js";
import * as selects from "./selects.js";

/** @typedef {protocol.Query} Locator */
/** How well text matches: 3 exactly, 2 but for case, 1 in part. @typedef {{el: El, fit: number}} Match */

const MAX_LISTED = 8;
const MAX_NAMES = 400;
const FIELDS = "input,select,textarea,label,[role],[contenteditable]," + editors.SELECTOR;
/** The ARIA roles that cover more than the kind of their name. @type {Record<string, string>} */
const ROLE_KINDS = {
  textbox: "textbox password", searchbox: "textbox combobox", combobox: "combobox select", listbox: "listbox select",
  spinbutton: "spinbutton number", checkbox: "checkbox switch", navigation: "nav", grid: "table", image: "img"
};
/** @type {Record<string, string>} */
const TAG_ROLES = { tr: "row", td: "cell", th: "columnheader", li: "listitem", ul: "list", ol: "list", main: "main", form: "form" };

/** Whether the search under way asks for a part of a name. */
let inPart = false;

/** A name without the colon or star that a form adds. @param {string} name */
function bare(name) {
  return name.replace(/^\* ?|[ :*]+$/g, "") || name;
}

/** @param {string} text @param {string} wanted */
function fit(text, wanted) {
  if (text === wanted || bare(text) === bare(wanted)) return 3;
  const has = bare(text).toLowerCase().replace(/ /g, "");
  if (has === bare(wanted).toLowerCase().replace(/ /g, "")) return 2;
  return inPart && text.toLowerCase().indexOf(wanted.toLowerCase()) >= 0 ? 1 : 0;
}

/** How well a control's words match, with those of its pictures or without. @param {El} el @param {string} wanted */
function fitOfFace(el, wanted) {
  return Math.max(fit(face.text(el), wanted), fit(util.squash(dom.shownText(el)), wanted));
}

/** @param {El[]} elements @param {(el: El) => number | boolean} judge @returns {Match[]} */
function judged(elements, judge) {
  return chunks.each(elements, (el, found) => {
    const verdict = Number(judge(el));
    if (verdict) found.push({ el, fit: verdict });
  });
}

/** @param {string[]} attributes @param {string} value */
function byAttribute(attributes, value) {
  return judged(dom.query("[" + attributes.join("],[") + "]"), (el) => {
    for (let i = 0; i < attributes.length; i++) if (dom.attr(el, attributes[i]) === value) return true;
    return false;
  });
}

/** @param {string} value */
function byClass(value) {
  const wanted = value.split(" ");
  return judged(dom.query("[class]"), (el) => {
    const has = util.squash(dom.attr(el, "class")).split(" ");
    for (let i = 0; i < wanted.length; i++) if (util.indexOf(has, wanted[i]) < 0) return false;
    return true;
  });
}

/** The control that this text is the face of, if there is one close by. @param {El} el */
function lift(el) {
  for (let /** @type {El | null} */ node = el, up = 0; node && up < 5; node = dom.parent(node), up++) {
    const field = dom.tag(node) === "label" && dom.labelled(node);
    if (field && /^(checkbox|radio)$/.test(field.type) && dom.shown(field)) return field;
    if (kinds.control(node)) return node === el || kinds.isLeaf(node) ? node : el;
  }
  return el;
}

/** The innermost elements that hold the text, and the controls that are named by it. @param {string} wanted */
function byText(wanted) {
  const root = dom.root();
  const needle = (inPart ? wanted : bare(wanted)).replace(/ /g, "").toLowerCase();
  /** @type {{found: Match[], seen: Store<Match>, queue: El[]}} */
  const job = chunks.keep(() => ({ found: [], seen: dom.store(), queue: root && has(root) ? [root] : [] }));
  const found = job.found;
  const seen = job.seen;
  const queue = job.queue;
  /** @param {El} el @param {number} quality */
  function add(el, quality) {
    const earlier = seen.get(el);
    if (earlier) earlier.fit = Math.max(earlier.fit, quality);
    else if (quality) seen.set(el, found[found.length] = { el, fit: quality });
  }
  /** @param {El} el */
  function has(el) {
    const text = dom.isElement(el) && !roles.isUnread(dom.tag(el)) ? dom.text(el) : "";
    return text.replace(/[\s\u00a0\u00ad\u200b]+/g, "").toLowerCase().indexOf(needle) >= 0;
  }
  /** @param {El} el @param {string} own Its text, without that of the elements in it. */
  function consider(el, own) {
    const drawn = dom.shownText(el);
    const shown = util.squash(drawn || (drawn === undefined || !dom.shown(el) ? dom.text(el) : ""));
    const control = lift(el);
    let quality = Math.max(fit(shown, wanted), fit(own, wanted), fit(face.text(el), wanted));
    if (inPart) quality = shown.replace(/ /g, "").toLowerCase().indexOf(needle) >= 0 ? Math.max(quality, 1) : 0;
    // A word of a control's name is not its name.
    const kind = !inPart && quality && kinds.control(control);
    if (kind && kinds.isLeaf(control) && !edits.holdsValue(control)) {
      quality = Math.max(fit(names.of(control, kind), wanted), fitOfFace(control, wanted));
    }
    if (!/^(option|textarea)$/.test(dom.tag(el))) add(control, quality);
  }
  /** @param {El} host */
  function enterShadow(host) {
    for (let nodes = dom.children(host), j = 0; j < nodes.length; j++) {
      if (has(nodes[j])) queue.push(nodes[j]);
      else if (nodes[j].nodeType === 3) add(host, fit(util.squash(nodes[j].nodeValue), wanted));
    }
  }
  chunks.each(dom.query("*"), (el) => {
    if (el.shadowRoot) return enterShadow(el);
    if (!/^(input|img|area)$/.test(dom.tag(el)) && !dom.attr(el, "aria-label") && !dom.attr(el, "title")) return;
    const control = lift(el);
    const kind = kinds.control(control);
    if (kind && !roles.isField(kind)) add(control, fit(names.of(control, kind), wanted));
  });
  chunks.each(queue, (el) => {
    const before = queue.length;
    let own = "";
    for (let child = /** @type {El} */ (el.firstChild); child; child = /** @type {El} */ (child.nextSibling)) {
      if (has(child)) queue.push(child);
      else if (child.nodeType === 3) own += child.nodeValue;
    }
    if (queue.length === before || fit(util.squash(own), wanted)) consider(el, util.squash(own));
  });
  return found;
}

/** @param {Match[]} matches @param {string} wanted @returns {Match[]} */
function inSameCase(matches, wanted) {
  return chunks.each(matches, (match, found) => {
    const words = util.squash(dom.text(match.el)) + " " + names.of(match.el, kinds.of(match.el));
    if (words.replace(/ /g, "").indexOf(wanted.replace(/\s/g, "")) >= 0) found.push(match);
  });
}

/** A label without the links and buttons in it, such as "Lost password". @param {El} el */
function ownLabel(el) {
  const label = dom.labels(el)[0];
  let own = "";
  for (let all = label ? dom.children(label) : [], i = 0; i < all.length; i++) {
    if (all[i].nodeType === 3) own += all[i].nodeValue;
    else if (dom.isElement(all[i]) && !roles.declared(all[i])) own += face.text(all[i]);
  }
  return util.squash(own);
}

/** A field goes by its label alone too, and one without any by what stands in it or beside it.
 * @param {El} el @param {string} kind @param {string} wanted */
function fitOfAlias(el, kind, wanted) {
  const others = accname.of(el, false, false) ? [ownLabel(el)] : [dom.attr(el, "placeholder"), names.caption(el, kind)];
  return Math.min(2, Math.max(fit(util.squash(others[0]), wanted), fit(util.squash(others[1]), wanted)));
}

/** @param {El} el */
function isOpener(el) {
  return !roles.isField(roles.declared(el)) && (selects.opens(el) || lists.isDropdown(el));
}

/** What opens a list is named by its choice, and labelled as a field is. @param {El} el @param {string} kind @param {string} wanted */
function fitOfOpener(el, kind, wanted) {
  const source = accname.referred(el, "aria-labelledby")[0];
  const label = (source && source !== el && face.text(source)) || names.label(el) || captions.pointingAt(el) || captions.of(el, "previousSibling");
  return (dom.attr(el, "aria-label") ? fit(names.of(el, kind), wanted) : 0) || (label && !selects.backing(el) ? Math.min(2, fit(label, wanted)) : 0);
}

/** Whether a label can mean it. @param {string} kind @param {El} el */
function takesLabel(kind, el) {
  const groups = /^(radiogroup|group|listbox)$/.test(kind) && dom.attr(el, "aria-hidden") !== "true";
  return roles.isField(kind) || groups || isOpener(el) || !!dom.attr(el, "aria-label") || (kind === "element" && !!captions.pointingAt(el));
}

/** The selector of what a `<label for>` points at. */
function pointedAt() {
  let selector = "";
  for (let all = dom.query("label"), i = 0; i < all.length && i < 500; i++) {
    if (/^[\w:.-]+$/.test(all[i].htmlFor) && !dom.labelled(all[i])) selector += ',[id="' + all[i].htmlFor + '"]';
  }
  return selector;
}

/** @param {string} selector @param {(kind: string, el: El) => boolean} accepts @param {string | undefined} name */
function byName(selector, accepts, name) {
  const wanted = util.squash(name);
  const labelling = accepts === takesLabel;
  return judged(dom.query(selector), (el) => {
    const kind = kinds.of(el);
    if (kind === "textbox" && (editors.around(el) || el) !== el) return false;
    if (!accepts(kind, el) || name === undefined) return accepts(kind, el);
    if (roles.isField(kind)) return fit(names.of(el, kind), wanted) || (!!wanted && fitOfAlias(el, kind, wanted));
    if (labelling && isOpener(el)) return fitOfOpener(el, kind, wanted);
    if (kind === "element" && captions.pointingAt(el)) return fit(captions.pointingAt(el), wanted);
    if (kind === "radiogroup" && fit(captions.pointingAt(el), wanted)) return 2;
    return fit(names.of(el, kind), wanted) || (!!roles.declared(el) && fitOfFace(el, wanted));
  });
}

/** What holds other things, by any word for it: its test id, id, role, tag or name. @param {string} value */
function byRegion(value) {
  const holders = "nav,main,aside,header,footer,form,dialog,section,table,fieldset,[role],[id],[aria-label],[aria-labelledby]";
  return judged(dom.query(holders + ",[" + facts.TEST_IDS.join("],[") + "]"), (el) => {
    if (facts.testId(el) === value || dom.attr(el, "id") === value) return 5;
    if (roles.role(el) === value || dom.tag(el) === value) return 4;
    return roles.declared(el) ? 0 : fit(names.of(el, "region"), util.squash(value));
  });
}

/** Those of a saved target's kind and name. @param {protocol.SavedTarget} target @returns {Match[]} */
function byKindAndName(target) {
  const kind = target.kind;
  if (kind === "text") return target.name === undefined ? judged(dom.query("*"), () => true) : byText(util.squash(target.name));
  const declared = /^(button|link)$/.test(kind) || roles.isField(kind);
  return byName(declared ? "a,area,button,summary," + FIELDS : "*", (other) => other === kind, target.name);
}

/** Those that only further facts could tell apart. @param {protocol.SavedTarget} target */
export function alike(target) {
  inPart = false;
  const all = byKindAndName(target);
  const shown = chunks.each(all, (match, found) => kinds.visible(match.el) && found.push(match));
  return shown.length ? shown : all;
}

/** @param {Locator} locator @returns {Match[]} */
function search(locator) {
  const value = locator.value;
  inPart = locator.part;
  if (locator.saved) return inPart ? byKindAndName(locator.saved) : saved.narrow(byKindAndName(locator.saved), locator.saved);
  switch (locator.by) {
    case "id": return byAttribute(["id"], value);
    case "name": return byAttribute(["name"], value);
    case "testid": return byAttribute(facts.TEST_IDS, value);
    case "region": return byRegion(value);
    case "class": return byClass(util.squash(value));
    case "text": return locator.cased ? inSameCase(byText(util.squash(value)), value) : byText(util.squash(value));
    case "link": return byName("a,area,[role]", (kind) => kind === "link", value);
    case "label": return byName(FIELDS + ",fieldset,[aria-label],[aria-haspopup],[tabindex],[onclick],[class*=select],[class*=dropdown]" + pointedAt(), takesLabel, value);
    case "role": {
      const covered = util.oneOf(typeof ROLE_KINDS[value] === "string" ? ROLE_KINDS[value] : value);
      const narrow = /^(button|link)$/.test(value) || roles.isField(value);
      return byName(narrow ? FIELDS + ",a,area,button,summary" : "*", (kind, el) => covered(kind) || (roles.role(el) || TAG_ROLES[dom.tag(el)]) === value, locator.name);
    }
    case "tag": return judged(dom.query("*"), (el) => dom.tag(el).toLowerCase() === value.toLowerCase());
  }
  try {
    return judged(locator.by === "xpath" ? dom.xpath(value) : dom.query(value), () => true);
  } catch (error) {
    throw error === chunks.PAUSE ? error : problem({ kind: "syntax", message: /** @type {Error} */ (error).message });
  }
}

/** The frames in this document, in page order. */
export function frames() {
  const found = [];
  for (let all = dom.query("iframe,frame"), i = 0; i < all.length; i++) {
    const box = dom.box(all[i]);
    const visible = kinds.visible(all[i]) && box.right > box.left && box.bottom > box.top;
    const aliases = [dom.attr(all[i], "name") || "", dom.attr(all[i], "id") || "", dom.attr(all[i], "title") || ""];
    found.push({ element: nodes.describe(all[i]), visible, aliases, src: dom.attr(all[i], "src") || "" });
  }
  return found;
}

/** Those in a row, item or card that has the text. One with a cell that is just that beats one that has it as words.
 * @param {Match[]} matches @param {string} wanted @returns {Match[]} */
function inRow(matches, wanted) {
  return chunks.each(matches, (match, found) => {
    const record = records.of(match.el);
    const texts = record ? records.shown(record, 40).concat([names.of(match.el, kinds.of(match.el))]) : [];
    // `INV-1` is not in `INV-1-2`, nor `ann@x.test` in `jo.ann@x.test`.
    const joined = (/** @type {string} */ text) => text.replace(/([^\s])[-_.@\x2f](?=[^\s])/g, (_, before) => before + "0");
    let quality = util.hasWords(texts.join(" "), wanted) && util.hasWords(joined(texts.join(" ")), joined(wanted)) ? 10 : 0;
    for (let i = 0; i < texts.length; i++) if (texts[i].toLowerCase() === wanted.toLowerCase()) quality = 20;
    if (quality) found.push({ el: match.el, fit: match.fit + quality });
  });
}

/** Those that have the text as whole words, and with `start` only where that action has brought it.
 * @param {Match[]} matches @param {string} wanted @param {protocol.Start | null} start @returns {Match[]} */
function inWords(matches, wanted, start) {
  changes.flush();
  return chunks.each(matches, (match, found) => {
    const el = match.el;
    const texts = [dom.shownText(el) || dom.text(el), face.text(el), kinds.control(el) ? names.of(el, kinds.of(el)) : ""];
    for (let i = 0; i < texts.length; i++) texts[i] = kinds.withoutClear(el, texts[i]);
    if (util.hasWords(texts.join(" . "), wanted) && !kinds.isClear(el) && (!start || expected.isNew(el, start))) found.push(match);
  });
}

/** Notes where a text stands before an action, and says whether a menu has it.
 * @param {Asked<"expect">} request @returns {Reply<"expect">} */
export function expect(request) {
  inPart = true;
  const standing = chunks.each(byText(util.squash(request.text)), (match, found) => kinds.visible(match.el) && !kinds.isClear(match.el) && found.push(match.el));
  changes.observe();
  expected.mark(request.serial, request.text, standing);
  for (let i = 0; i < standing.length && i < 50; i++) if (priority.isInMenu(standing[i])) return true;
  return false;
}

/** The best matches in this document: visible before hidden, exact before partial, controls before plain text.
 * @param {Asked<"find">} request @returns {Reply<"find">} */
export function find(request) {
  const locator = request.locator;
  let matches = search(locator);
  if (locator.row !== null) matches = inRow(matches, util.squash(locator.row.replace(/ \| /g, " ")));
  if (locator.words) matches = inWords(matches, locator.value, locator.new_since);
  const worded = /^(text|label)$/.test(locator.by);
  const best = chunks.keep(() => ({ rank: 0, all: /** @type {El[]} */ ([]) }));
  chunks.each(matches, (match) => {
    const kind = worded ? kinds.control(match.el) : "";
    const apt = locator.by === "label" ? roles.isField(kind) && !kinds.isKeptForForm(match.el) : !!kind;
    // A flow takes no better match for the only one.
    let rank = locator.saved ? 2 : match.fit * 2 + (apt ? 1 : 0);
    // Of groups that are named alike, the innermost is meant.
    if (locator.by === "label" && rank + 100 === best.rank && !apt && dom.contains(best.all[best.all.length - 1], match.el)) best.all.pop();
    if (rank + 100 < best.rank) return;
    if (kinds.visible(match.el)) rank += 100;
    if (rank > best.rank) best.all = [];
    if (rank >= best.rank) best.all.push(match.el);
    best.rank = Math.max(rank, best.rank);
  });
  const listed = [];
  for (let i = 0; i < best.all.length && i < MAX_LISTED; i++) listed.push(nodes.describe(best.all[i]));
  return { visible: best.rank > 100, rank: best.rank % 100, count: best.all.length, matches: listed, frames: frames() };
}

/** The visible controls, for an error that says what there is instead. */
export function controls() {
  return chunks.each(dom.query("*"), (el, found, index) => {
    if (index >= 20000 || found.length >= MAX_NAMES || !kinds.control(el) || !kinds.visible(el)) return;
    found.push({ element: nodes.describe(el), aliases: [dom.attr(el, "id") || "", dom.attr(el, "name") || ""] });
  });
}
