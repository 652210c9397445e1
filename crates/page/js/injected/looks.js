// Names what has no words by what it shows. No name is better than a wrong one, so a class counts only if it names an icon or
// an action or is one plain word, and an id only if a person wrote it.

import * as dom from "#dom";
import * as util from "../util.js";
import * as face from "./face.js";

/** What follows one of these in a class is an icon's name. */
const ICON = /(?:^|[-_])(?:icons?|ico|fa|bi|mdi|lucide|glyphicon|anticon|dashicons|codicon|pi|ti|ri|bx|octicon|ql)[-_]+([a-z].*)/i;
// Words that say how an icon is drawn, not what it means.
const isStyling = util.oneOf(
  "icon icons ico fa fas far fab fal fw bi mdi glyphicon glyph material symbols outline outlined solid regular ui btn " +
  "button link sm md lg xl xs small large primary secondary danger default active hover focus focused over on off " +
  "selected disabled clickable pointer cursor js svg img image lucide feather inline flex block only ql picker " +
  "label div wrapper container inner before after filled fill empty hidden beat spin pulse fade shake bounce flip rotate stroke transparent");
const isAction = util.oneOf(
  "close delete remove trash edit add search find menu burger hamburger prev previous next back forward expand expandable collapse collapsible collapsable " +
  "star flag like favorite favourite bookmark switch toggle checkbox refresh reload save print download upload copy cut " +
  "paste undo redo settings help info more filter sort calendar clear cancel play pause stop send reply share " +
  "resize resizer drag handle zoom home logout attach bold italic underline plus minus");
const isLook = util.oneOf("success warning ghost rounded round circle shadow plain flat light dark left right center item row");
const GENERATED = /\d{2}|[-_]\d|[:\u00ab]|^_r_|^(el-id|mui|radix|react|ember|ext-|rc[-_]|j_id|gwt-|headlessui|mat-|cdk-|yui|uid)|^(txt|text|input|field|ctl)(box)?\d*$/i;

/** The telling words of a name in code. @param {string | null} token @param {(word: string) => boolean} [tells] */
function words(token, tells) {
  const all = (token || "").replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase().split(/[^a-z0-9]+/);
  const kept = [];
  for (let i = 0; i < all.length; i++) {
    const word = all[i];
    if (/^[a-z]{2,}\d{0,2}$/.test(word) && (tells ? tells(word) : !isStyling(word)) && util.indexOf(kept, word) < 0) kept.push(word);
  }
  return kept.slice(0, 3).join(" ");
}

/** An id or a field's `name`, unless a program has made it up. Of a path through a form, only the end counts.
 * @param {string | null} token */
export function written(token) {
  const last = (token || "").replace(/^(ctl\d+|j_idt?\d+|form\w*)[$_:](.*[$:])?/, "");
  return GENERATED.test(last) ? "" : last;
}

/** None if they run together, or have a piece that is no word. @param {string} token */
function plainWords(token) {
  return /[a-z]{12}|[A-Z][a-z]?[A-Z]|\d\D/.test(token) ? "" : words(token);
}

/** @param {string | null} url */
function fileWords(url) {
  return !url || /^data:/.test(url) ? "" : words(url.replace(/[?#].*/, "").replace(/^.*\/|\.\w+$/g, "").replace(/[-.](?=\w*\d)(?=\w*[A-Za-z])\w{8,}$/, ""));
}

/** A colour as `#rrggbb`, or by its name. Empty if it is clear. @param {string | undefined} value */
export function colour(value) {
  const parts = /^rgba?\((\d+), ?(\d+), ?(\d+)(, ?0\))?/.exec(value || "");
  if (!parts) return /^(#\w+|[a-z]+)$/.test(value || "") && !/^(transparent|none)$/.test("" + value) ? "" + value : "";
  return parts[4] ? "" : "#" + (0x1000000 + (Number(parts[1]) << 16) + (Number(parts[2]) << 8) + Number(parts[3])).toString(16).substring(1);
}

/** @param {El} part @param {El} el */
function iconWords(part, el) {
  let named = dom.attr(part, "data-icon") || (/^(\w+)Icon$/.exec(dom.attr(part, "data-testid") || "") || [])[1] || "";
  for (let all = named ? [] : util.squash(dom.attr(part, "class")).split(" "), i = 0; i < all.length; i++) named += " " + ((ICON.exec(all[i]) || [])[1] || "");
  const shape = words(named.replace(/^.*:/, ""));
  // The same arrow is drawn both ways.
  const way = shape && /\b(up|down|prev|next)\b/.exec(dom.attr(el, "class") || "");
  return way ? words(way[0] + " " + shape) : shape;
}

/** @type {((part: El, el: El) => string | null | false)[]} */
const CLUES = [
  (part) => dom.tag(part) === "title" ? dom.text(part) : face.title(part),
  (part) => dom.attr(part, "alt") || dom.attr(part, "aria-label"),
  (part, el) => part === el && !util.speaks(dom.text(el)) && face.text(el),
  // A palette's cell.
  (part, el) => part === el && !el.firstChild && !!el.style && !!colour(el.style.backgroundColor) && "colour " + colour(el.style.backgroundColor),
  iconWords,
  (part) => dom.tag(part) === "use" && words((dom.attr(part, "href") || dom.attr(part, "xlink:href") || "").split("#")[1]),
  (part) => fileWords(dom.attr(part, "src")),
  (part) => words(dom.attr(part, "class"), isAction),
  // One plain word is its author's name for it.
  (part) => /^[a-z]{4,12}$/.test(dom.attr(part, "class") || "") && !isLook(part.className) && words(dom.attr(part, "class")),
  (part, el) => part === el && plainWords(written(dom.attr(el, "data-testid")) || written(dom.attr(el, "id")) || written(dom.attr(el, "name"))),
  (part) => fileWords((/url\("?([^")]*)/.exec(dom.style(part).backgroundImage) || [])[1]),
  (part) => fileWords(dom.attr(part, "href"))
];

/** @param {El} el */
export function of(el) {
  const parts = [el].concat(util.toArray(dom.byTag(el, "*")).slice(0, 8));
  for (let i = 0; i < CLUES.length; i++) {
    for (let j = 0; j < parts.length; j++) {
      const clue = dom.isElement(parts[j]) && util.squash(CLUES[i](parts[j], el) || "");
      if (clue) return clue;
    }
  }
  return "";
}

/** The first words in its classes, or in those of its parts, whatever they mean. @param {El} el */
export function classWords(el) {
  let found = words(dom.attr(el, "class"));
  for (let all = dom.byTag(el, "*"), i = 0; i < 8 && all[i] && !found; i++) found = dom.isElement(all[i]) ? words(dom.attr(all[i], "class")) : "";
  return found;
}
