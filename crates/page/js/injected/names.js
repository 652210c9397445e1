// What a person would call an element: its accessible name, else what stands beside it, else what it looks like.

import * as dom from "#dom";
import * as util from "../util.js";
import * as kinds from "./kinds.js";
import * as roles from "./roles.js";
import * as selects from "./selects.js";
import * as tables from "./tables.js";

const NAME_LENGTH = 150;
const CAPTION_LENGTH = 60;
/** @type {Store<string>} */
const titles = dom.store();
const isValueTag = util.oneOf("input select textarea");
const isNamedByAuthor = util.oneOf(
  "dialog alertdialog alert menu menubar tablist listbox tree radiogroup toolbar nav group table region canvas");
// Class words that say how an icon is drawn, not what it means.
const isStyling = util.oneOf(
  "icon icons ico fa fas far fab fal fw bi mdi glyphicon glyph material symbols outlined solid regular ui btn " +
  "button link sm md lg xl xs small large primary secondary default active hover focus focused over on off " +
  "selected disabled clickable pointer cursor js svg img image lucide feather inline flex block only ql picker " +
  "label div");

/**
 * The visible text in an element, with the labels of its images.
 * @param {El} el
 * @param {boolean} [firstLine] Stop at the end of the first block that has text.
 */
export function text(el, firstLine) {
  let found = "";
  let budget = 400;
  const hiddenToo = dom.style(el).display === "none";
  /** @param {El} node @returns {boolean} Whether to go on. */
  function gather(node) {
    if (node.nodeType === 3) found += (node.nodeValue || "").substring(0, 2000);
    if (node.nodeType !== 1) return true;
    const tag = dom.tag(node);
    if (roles.isUnread(tag) || (node !== el && isValueTag(tag))) return true;
    const style = dom.style(node);
    if (node !== el && !hiddenToo && (style.display === "none" || style.visibility !== "visible")) return true;
    const label = node === el ? "" : dom.attr(node, "aria-label") || (tag === "img" && dom.attr(node, "alt"));
    const apart = label || tag === "br" || kinds.isBlock(style) || tables.isCell(node);
    if (apart && firstLine && util.speaks(found)) return false;
    if (apart) found += " " + (label || "");
    const nodes = label || (node !== el && isDecoration(node)) ? [] : dom.children(node);
    for (let i = 0; i < nodes.length; i++) if (--budget < 0 || !gather(nodes[i])) return false;
    if (apart) found += " ";
    return !(apart && firstLine && util.speaks(found));
  }
  /** An icon font's ligature beside a real label. @param {El} node */
  function isDecoration(node) {
    return dom.attr(node, "aria-hidden") === "true" && util.squash(dom.text(node)) !== util.squash(dom.text(el));
  }
  gather(el);
  return util.squash(found);
}

/** A tooltip takes the title away for as long as the pointer is there. @param {El} el */
export function title(el) {
  const given = dom.attr(el, "title") || dom.attr(el, "data-original-title") || dom.attr(el, "data-bs-original-title");
  if (given) titles.set(el, given);
  return given || titles.get(el) || null;
}

/** The name that the author gave with ARIA. @param {El} el */
function aria(el) {
  const ids = util.squash(dom.attr(el, "aria-labelledby"));
  const parts = [];
  for (let i = 0, list = ids ? ids.split(" ") : []; i < list.length; i++) {
    const source = dom.byId(el, list[i]);
    if (source) parts.push(dom.attr(source, "aria-label") || text(source));
  }
  return util.squash(parts.join(" ")) || util.squash(dom.attr(el, "aria-label"));
}

/** The text of a field's first label that has any. @param {El} el */
export function label(el) {
  const labels = dom.labels(el);
  for (let i = 0; i < labels.length; i++) if (text(labels[i])) return text(labels[i]);
  return "";
}

/** @param {El} el */
function holdsControl(el) {
  const inner = dom.byTag(el, "*");
  for (let i = 0; i < 30 && inner[i]; i++) if (roles.declared(inner[i])) return true;
  return !!inner[30] || !!roles.declared(el);
}

/**
 * The nearest text on one side of a node, among its siblings. Null when another control comes first.
 * @param {El} node @param {"previousSibling" | "nextSibling"} side @returns {string | null}
 */
function beside(node, side) {
  let found = "";
  for (let steps = 0, near = /** @type {El} */ (node[side]); near && steps < 8; steps++) {
    let piece = near.nodeType === 3 ? near.nodeValue || "" : "";
    let apart = false;
    if (near.nodeType === 1 && !roles.isUnread(dom.tag(near)) && dom.style(near).display !== "none") {
      const taken = dom.tag(near) === "label" && dom.labelled(near);
      if (taken || holdsControl(near) || /^h[1-3]$/.test(dom.tag(near))) return util.speaks(found) ? found : null;
      apart = dom.tag(near) === "br" || kinds.isBlock(dom.style(near));
      if (apart && (util.speaks(found) || (side === "nextSibling" && dom.tag(near) === "br"))) break;
      piece = text(near);
    }
    found = side === "nextSibling" ? found + piece : piece + found;
    if (apart && util.speaks(found)) break;
    near = /** @type {El} */ (near[side]);
  }
  return util.speaks(found) ? found : "";
}

/** The caption that stands by a field, in its own cell or line, the cell before, or its column's header.
 * @param {El} el @param {"previousSibling" | "nextSibling"} side */
function neighbour(el, side) {
  for (let /** @type {El | null} */ node = el, depth = 0; node && depth < 4; node = dom.parent(node), depth++) {
    if (/^(tr|li|form|body|fieldset)$/.test(dom.tag(node))) break;
    const header = /^t[dh]$/.test(dom.tag(node)) && tables.header(node);
    if (header && util.speaks(text(header))) return text(header);
    const found = beside(node, side);
    if (found === null) break;
    if (found) return util.squash(found).length > CAPTION_LENGTH ? "" : util.squash(found);
  }
  return "";
}

/** The telling words of a class list or file name. @param {string | null} token */
function words(token) {
  const all = (token || "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z0-9]+/);
  const kept = [];
  for (let i = 0; i < all.length; i++) {
    if (/^[a-z]{2,}\d{0,2}$/.test(all[i]) && !isStyling(all[i]) && util.indexOf(kept, all[i]) < 0) kept.push(all[i]);
  }
  return kept.slice(0, 3).join(" ");
}

/** @param {string | null} url */
function fileWords(url) {
  return !url || /^data:/.test(url) ? "" : words(url.replace(/[?#].*/, "").replace(/^.*\/|\.\w+$/g, ""));
}

/** The colour that a palette's cell stands for. @param {El} el */
function swatch(el) {
  let colour = "" + (el.style ? el.style.backgroundColor : "");
  const parts = /^rgb\((\d+), ?(\d+), ?(\d+)\)$/.exec(colour);
  if (parts) colour = "#" + (0x1000000 + (Number(parts[1]) << 16) + (Number(parts[2]) << 8) + Number(parts[3])).toString(16).substring(1);
  return /^(#|[a-z]+$)/.test(colour) && colour !== "transparent" && "colour " + colour;
}

/** What an element without words shows. @param {El} el */
export function looks(el) {
  const parts = [el].concat(util.toArray(dom.byTag(el, "*")).slice(0, 8));
  /** @type {((part: El) => string | null | false)[]} */
  const clues = [
    function (part) { return dom.tag(part) === "title" ? dom.text(part) : title(part); },
    function (part) { return dom.attr(part, "alt"); },
    function (part) { return util.speaks(dom.generated(part)) && dom.generated(part); },
    function (part) { return util.speaks(dom.text(el)) ? "" : part === el && text(el); },
    function (part) {
      const classes = (dom.attr(part, "class") || "").match(/\S*(icon|\b(fa|bi|mdi|lucide)-)\S*/gi);
      const shape = words(dom.attr(part, "data-icon") || (classes && classes.join(" ")));
      // The same arrow is drawn both ways.
      const way = shape && /\b(up|down|prev|next)\b/.exec(dom.attr(el, "class") || "");
      return way ? words(way[0] + " " + shape) : shape;
    },
    function (part) {
      return dom.tag(part) === "use" && words((dom.attr(part, "href") || dom.attr(part, "xlink:href") || "").split("#")[1]);
    },
    function (part) { return fileWords(dom.attr(part, "src")); },
    function (part) { return part === el && !el.firstChild && swatch(el); },
    function (part) { return words(dom.attr(part, "class")); },
    function (part) { return words(dom.attr(part, "data-testid") || dom.attr(part, "id") || dom.attr(part, "name")); },
    function (part) { return fileWords((/url\("?([^")]*)/.exec(dom.style(part).backgroundImage) || [])[1]); },
    function (part) { return fileWords(dom.attr(part, "href")); }
  ];
  for (let i = 0; i < clues.length; i++) {
    for (let j = 0; j < parts.length; j++) {
      const clue = util.squash(clues[i](parts[j]) || "");
      if (clue) return clue;
    }
  }
  return "";
}

/** @param {El} el @param {string} kind */
function ofField(el, kind) {
  const toggle = /^(checkbox|radio|switch)$/.test(kind);
  const own = dom.tag(el) === "label" || (toggle && !isValueTag(dom.tag(el))) ? text(el) : "";
  // The sentence above a slider is no caption.
  if (roles.isHandle(el) && /\.$/.test(neighbour(el, "previousSibling"))) return "";
  return label(el) || own || dom.attr(el, "placeholder") || dom.attr(el, "aria-placeholder") ||
    (toggle && neighbour(el, "nextSibling")) || neighbour(el, "previousSibling") || title(el) ||
    dom.attr(el, "data-placeholder") || dom.attr(el, "name") || dom.attr(el, "id") || "";
}

/** @param {El} el */
function ofGroup(el) {
  const nodes = dom.tag(el) === "fieldset" || dom.tag(el) === "table" ? dom.children(el) : [];
  for (let i = 0; i < nodes.length && i < 4; i++) {
    if (nodes[i].nodeType === 1 && /^(legend|caption)$/.test(dom.tag(nodes[i]))) return text(nodes[i]);
  }
  return title(el) || "";
}

/** @param {El} el @param {string} kind */
function ofContent(el, kind) {
  if (dom.tag(el) === "input") {
    const shown = el.type === "image" ? dom.attr(el, "alt") || dom.attr(el, "value") : el.value;
    return shown || (el.type === "submit" ? "Submit" : el.type === "reset" ? "Reset" : looks(el));
  }
  const whole = kind === "element" || kind === "heading" || (!tables.isRow(el) && kinds.isLeaf(el));
  const content = whole ? text(el) : util.cut(text(el, true), CAPTION_LENGTH);
  if (kind === "element") return util.cut(content, CAPTION_LENGTH);
  return util.speaks(content) ? content : looks(el) || content;
}

/** @param {El} el @param {string} kind */
export function of(el, kind) {
  let name;
  const select = kind === "combobox" && selects.backing(el);
  if (select) return of(select, "select");
  if (kind === "frame") name = dom.attr(el, "name") || title(el) || aria(el) || dom.attr(el, "id");
  else if (roles.isField(kind)) name = util.squash(aria(el) || ofField(el, kind)).replace(/^\* ?|[ :*]+$/g, "");
  else name = aria(el) || (isNamedByAuthor(kind) ? ofGroup(el) : ofContent(el, kind));
  return util.cut(util.squash(name), NAME_LENGTH);
}
