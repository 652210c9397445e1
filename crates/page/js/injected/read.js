// Reads an element or a whole document as text, markdown or HTML.

import * as dom from "#dom";
import * as util from "../util.js";
import * as chunks from "./chunks.js";
import * as editors from "./editors.js";
import * as facts from "./facts.js";
import * as fields from "./fields.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import * as roles from "./roles.js";
import * as tables from "./tables.js";

const MAX_CALLS = 1500;
/** Marks where a frame's text goes. Pages cannot have it: we strip it from theirs. */
const FRAME = "\u0004";
/** Stands for a space that must survive the trimming of lines. */
const KEPT = "\u0001";
/** A wish for a line break; any number of them in a row make one. */
const BREAK = "\u0002";
/** A wish for an empty line. */
const PARAGRAPH = "\u0003";
/** A wish for a space, if figures stand on both sides. */
const APART = "\u0005";
/* eslint-disable no-control-regex */
const MARKS = /[\u0000-\u0005]/g;
const FIGURES_APART = /(\d)\u0005+(?=[\d$\u20ac\u00a3])|\u0005/g;
const BREAKS = /[ \u0002\u0003]*[\u0002\u0003][ \u0002\u0003]*/g;
const KEPT_SPACES = /\u0001/g;
/* eslint-enable no-control-regex */

/** @param {string} text */
function settle(text) {
  return text.replace(FIGURES_APART, (_, figure) => figure ? figure + " " : "").replace(BREAKS, (wishes) => wishes.indexOf(PARAGRAPH) < 0 ? "\n" : "\n\n")
    .replace(/ +/g, " ").replace(/ ?([\n\t]) ?/g, "$1").replace(/^[ \n]+|[ \n]+$/g, "");
}

/** @param {string} text */
function oneLine(text) {
  return settle(text).replace(/\n+/g, " ");
}

/** @param {El} el @param {CSSStyleDeclaration} style */
function isStruck(el, style) {
  return /^(del|s|strike)$/.test(dom.tag(el)) || (/line-through/.test(style.textDecoration) && dom.tag(el) !== "a");
}

/** @param {string} url */
function linkTarget(url) {
  return url.replace(/\(/g, "%28").replace(/\)/g, "%29").replace(/ /g, "%20");
}

/** @param {El} el */
function editorText(el) {
  const read = editors.read(el, true);
  return hidden.standIn(el) || read.text + (read.whole ? "" : "\n(Only the lines in view can be read. Scroll it for more.)");
}

/** @param {El} root @param {boolean} markdown @param {boolean} [cell] Leave out what is off the screen. */
function prose(root, markdown, cell) {
  /** `open` has, for each depth, how far the reading of an element's children had come when a chunk ended.
   * @type {{frames: Facts[], open: ({nodes: El[], at: number, pieces: string[], table: typeof table} | null)[]}} */
  const job = chunks.keep(() => ({ frames: [], open: [] }));
  const frames = job.frames;

  /** @param {El} el @param {CSSStyleDeclaration} style @param {boolean} code @param {number} calls */
  function content(el, style, code, calls) {
    const open = (job.open[calls] = job.open[calls] || { nodes: kinds.drawn(el, style), at: 0, pieces: [], table });
    const pieces = open.pieces;
    const kept = /^(pre|break)/.test(style.whiteSpace);
    table = open.table;
    for (let all = open.nodes, i = open.at; i < all.length; open.at = ++i) {
      chunks.rest();
      if (dom.isElement(all[i])) pieces.push(element(all[i], code, calls + 1));
      if (all[i].nodeType !== 3 || style.visibility !== "visible") continue;
      let text = (all[i].nodeValue || "").replace(MARKS, "");
      if (markdown && !code) text = text.replace(/[\\`*[\]<]|\b_|_\b|^\s*[#>]/g, (found) => found.slice(0, -1) + "\\" + found.slice(-1));
      pieces.push(kept ? text.replace(/ /g, KEPT) : text.replace(/[\s\u00a0]+/g, " "));
    }
    job.open[calls] = null;
    return pieces.join("");
  }

  /** @param {El} row @param {boolean} first @param {number} calls */
  function tableRow(row, first, calls) {
    const cells = [];
    let rule = "|";
    for (let all = dom.children(row), i = 0; i < all.length; i++) {
      if (!dom.isElement(all[i]) || dom.style(all[i]).display === "none") continue;
      const cell = oneLine(element(all[i], false, calls + 1));
      cells.push(markdown ? cell.replace(/\|/g, "\\|") : cell);
      rule += " --- |";
      for (let span = 1; markdown && span < all[i].colSpan; span++, rule += " --- |") cells.push("");
    }
    if (!markdown) return BREAK + cells.join("\t") + BREAK;
    return BREAK + "| " + cells.join(" | ") + " |" + (first ? BREAK + rule : "") + BREAK;
  }

  /** @param {El} el @param {string} tag @param {string} inner */
  function marked(el, tag, inner) {
    const words = oneLine(inner);
    /** @param {string} text */
    function spaced(text) {
      return (/^ /.test(inner) ? " " : "") + text + (/ $/.test(inner) ? " " : "");
    }
    if (!words) return inner;
    if (/^h[1-6]$/.test(tag)) return PARAGRAPH + "######".substring(0, Number(tag.charAt(1))) + " " + words + PARAGRAPH;
    if (tag === "a" && /^(https?|mailto|file):/.test(el.href)) return spaced("[" + words + "](" + linkTarget(el.href) + ")");
    if (/^(b|strong)$/.test(tag)) return spaced("**" + words + "**");
    if (/^(i|em)$/.test(tag)) return spaced("*" + words + "*");
    if (tag === "code") return spaced(/`/.test(words) ? "`` " + words + " ``" : "`" + words + "`");
    if (tag === "blockquote") return PARAGRAPH + "> " + settle(inner).replace(/\n/g, "\n> ") + PARAGRAPH;
    if (tag !== "li") return inner;
    const list = dom.parent(el);
    const bullet = list && dom.tag(list) === "ol" ? list.start + util.indexOf(list.children, el) + ". " : "- ";
    return bullet + settle(inner).replace(/\n+/g, "\n" + bullet.replace(/./g, KEPT));
  }

  /** The data table being read, if any, and how many of its rows have been. @type {{rows: number} | null} */
  let table = tables.isRow(root) || /^t(body|head|foot)$/.test(dom.tag(root)) ? { rows: 0 } : null;

  /** @param {El} el @param {boolean} code @param {number} calls @returns {string} */
  function element(el, code, calls) {
    const tag = dom.tag(el);
    if (roles.isUnread(tag)) return "";
    if (tag === "br") return "\n";
    if (calls > MAX_CALLS) return dom.text(el).replace(MARKS, "");
    const style = dom.style(el);
    if (kinds.hides(el, style) || (cell && el !== root && kinds.isOffScreen(el, style))) return "";
    if (roles.isFrame(tag)) {
      frames.push(nodes.describe(el));
      return BREAK + FRAME + BREAK;
    }
    if (editors.is(el)) return BREAK + editorText(el).replace(MARKS, "").replace(/ /g, KEPT) + BREAK;
    if (/^(input|select|textarea)$/.test(tag)) {
      const told = style.visibility === "visible" && !/^(password|checkbox|radio|switch|)$/.test(roles.declared(el));
      return told ? " " + facts.value(el).replace(MARKS, "") + " " : "";
    }
    const alt = markdown && tag === "img" && util.squash(dom.attr(el, "alt")).replace(MARKS, "").replace(/[[\]\\]/g, "\\$&");
    if (alt) return /^(https?|file):/.test(el.src) ? "![" + alt + "](" + linkTarget(el.src) + ")" : alt;
    const first = table && tables.isRow(el) ? !table.rows++ : null;
    if (first !== null) return chunks.atOnce(() => tableRow(el, !!first, calls));

    const outer = table;
    const isTable = kinds.group(el) === "table";
    if (isTable || tag === "table") table = isTable ? { rows: 0 } : null;
    let inner = content(el, style, code || tag === "pre" || tag === "code", calls);
    table = outer;
    if (markdown && tag === "pre") {
      const fence = /```/.test(inner) ? "~~~~" : "```";
      return PARAGRAPH + fence + "\n" + settle(inner) + "\n" + fence + PARAGRAPH;
    }
    if (markdown && !code) inner = marked(el, tag, inner);
    if (el !== root && isStruck(el, style) && util.speaks(inner)) inner = markdown ? "~~" + oneLine(inner) + "~~" : cell ? " " + oneLine(inner) + " (struck out) " : inner;
    if (kinds.standsApart(el, style)) inner = APART + inner + APART;
    if (style.display === "table-cell") return inner + " ";
    const apart = markdown ? isTable || /^(p|ul|ol|dl|caption)$/.test(tag) : tag === "p";
    const edge = apart ? PARAGRAPH : kinds.isBlock(style) ? BREAK : "";
    return edge + inner + edge;
  }

  return { pieces: settle(element(root, false, 0)).replace(KEPT_SPACES, " ").split(FRAME), frames };
}

/** @param {El} el */
function html(el) {
  let markup = el.outerHTML;
  const inputs = [el].concat(util.toArray(dom.byTag(el, "input")));
  for (let i = 0; i < inputs.length; i++) {
    if (!(dom.attr(inputs[i], "value") || inputs[i].value) || !(hidden.isPassword(inputs[i]) || hidden.standIn(inputs[i]))) continue;
    const copy = /** @type {El} */ (inputs[i].cloneNode(false));
    if (dom.attr(inputs[i], "value") || inputs[i].outerHTML.indexOf(inputs[i].value) >= 0) copy.setAttribute("value", "(masked)");
    markup = markup.split(inputs[i].outerHTML).join(copy.outerHTML);
  }
  return markup;
}

/** The text, in pieces between which the frames belong.
 * @param {Asked<"read">} request @returns {Reply<"read">} */
export function pieces(request) {
  const whole = request.format === "html" ? /** @type {El} */ (document.documentElement) : dom.root();
  const named = request.node ? nodes.get(request.node) : null;
  const el = named ? (/^(html|attribute)$/.test(request.format) ? null : editors.around(named)) || named : whole;
  if (!el) return { pieces: [""], frames: [] };
  if (request.format === "html") return { pieces: [html(el)], frames: [] };
  const field = request.format === "value" ? fields.fieldOf(el) : el;
  const isValue = request.format !== "attribute" || (request.attribute || "").toLowerCase() === "value";
  if (isValue && (hidden.isPassword(field) || hidden.standIn(field))) throw problem({ kind: "secret" });
  if (request.only_shown && request.node && !kinds.visible(el)) throw problem({ kind: "hidden" });
  if (request.format === "value") return { pieces: [editors.is(field) ? editorText(field) : facts.value(field)], frames: [] };
  if (request.format === "attribute") {
    const value = dom.attr(el, request.attribute || "");
    if (value !== null) return { pieces: [value], frames: [] };
    const present = [];
    for (let i = 0; i < el.attributes.length; i++) if (el.attributes[i].specified) present.push(el.attributes[i].name);
    throw problem({ kind: "attribute", present });
  }
  if (request.node && !kinds.visible(el)) throw problem({ kind: "hidden" });
  /** @type {Reply<"read">} */
  const read = prose(el, request.format === "markdown");
  read.embedded = embedded(el, !named);
  return read;
}

/** The documents in it that could be PDFs. @param {El} root @param {boolean} isWhole */
function embedded(root, isWhole) {
  const found = isWhole && document.contentType === "application/pdf" ? [{ url: "" + location.href, sure: true }] : [];
  for (let all = dom.query("embed,object,iframe,frame"), i = 0; i < all.length; i++) {
    const url = "" + (all[i].src || all[i].data || "");
    if (!/^(https?|file|blob|data):/.test(url) || !(root === all[i] || dom.contains(root, all[i])) || !dom.shown(all[i])) continue;
    found.push({ url, sure: /pdf$/i.test(dom.attr(all[i], "type") || "") || /^data:application\/pdf|^[^?#]*\.pdf($|[?#])/i.test(url) });
  }
  return found;
}

/** @param {El} el */
export function cellText(el) {
  return prose(el, false, true).pieces.join(" ");
}
