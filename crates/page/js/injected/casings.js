// Finds the casing of a field: the box that a widget draws around a bare input, with its placeholder, chips and icons.

import * as dom from "#dom";
import * as util from "../util.js";
import * as kinds from "./kinds.js";
import * as roles from "./roles.js";

const TALLEST = 200;
const MOST_INPUTS = 300;
const REMOVES = /close|remove|delete|cancel|dismiss/i;
const CROSS = /^[x\u00d7\u2715\u2716\u2a2f]$/i;

/** The field of each casing, and of the wrappers that are no larger. It lasts for one request. @type {Store<El> | null} */
let byBox = null;

export function forget() {
  byBox = null;
}

/** @param {El} el */
function isFramed(el) {
  const style = dom.style(el);
  return style.borderBottomWidth === undefined || (parseFloat(style.borderBottomWidth) > 0 && style.borderBottomStyle !== "none") || style.boxShadow !== "none";
}

/** @param {El} el */
function isTextInput(el) {
  const line = dom.tag(el) === "input" ? /^(text|search|email)$/.test(el.type) : dom.tag(el) === "span" && roles.role(el) === "textbox" && dom.editable(el);
  return line && dom.attr(el, "aria-hidden") !== "true" && dom.shown(el);
}

/** The text inputs in a box, or null if it has what no casing does. @param {El} box */
export function inputs(box) {
  const found = [];
  for (let all = dom.byTag(box, "*"), i = 0; all[i]; i++) {
    const el = all[i];
    if (i > 400 || (/^(label|h[1-6]|textarea|select|table)$/.test(dom.tag(el)) && dom.shown(el))) return null;
    if (isTextInput(el)) found.push(el);
    else if (dom.tag(el) === "input" && dom.attr(el, "aria-hidden") !== "true" && dom.shown(el)) return null;
  }
  return found;
}

/** @param {El} field @param {number} [most] How many inputs may share it, as the ends of a range do. @returns {El | null} */
export function of(field, most) {
  if (!isTextInput(field)) return null;
  // Around an input that has a frame of its own, only chips make a casing.
  const tray = isFramed(field) && dom.parent(field);
  if (tray !== false) return tray && dom.captures && tray.childElementCount > 1 && isFramed(tray) && tray.offsetHeight <= TALLEST && (inputs(tray) || []).length === 1 && chips(tray).length ? tray : null;
  let pointed = null;
  for (let box = dom.parent(field), up = 0; box && up < 5 && !/^(body|form|td|tr|label)$/.test(dom.tag(box)); box = dom.parent(box), up++) {
    const inner = inputs(box);
    if (!inner || inner.length > (most || 1) || box.offsetHeight > TALLEST) break;
    if (isFramed(box)) return box;
    if (/text|pointer/.test(dom.style(box).cursor)) pointed = box;
  }
  return pointed;
}

/** The field whose casing this is. @param {El} el */
export function fieldIn(el) {
  if (byBox) return byBox.get(el);
  byBox = dom.store();
  for (let all = dom.captures ? dom.byTag(/** @type {El} */ (document.documentElement), "input") : [], i = 0; i < MOST_INPUTS && all[i]; i++) {
    const casing = of(all[i]);
    for (let box = casing; casing && box && box.offsetHeight <= casing.offsetHeight + 2 && box.offsetWidth <= casing.offsetWidth + 2; box = dom.parent(box)) {
      if (box !== casing && dom.text(box) !== dom.text(casing)) break;
      byBox.set(box, all[i]);
    }
  }
  return byBox.get(el);
}

/** @param {El} el */
function isRemover(el) {
  const words = util.squash(dom.text(el));
  const called = [dom.attr(el, "aria-label"), dom.attr(el, "title"), dom.attr(el, "class"), dom.attr(el, "data-testid")].join(" ");
  return CROSS.test(words) || ((REMOVES.test(called) || roles.declared(el) === "button") && (!words || REMOVES.test(words.split(" ")[0])));
}

/** The texts that a person can read in a box, outside any list of options. @param {El} box @param {string[]} found
 * @param {boolean} [chip] It is a chip, which may call itself an option. */
export function texts(box, found, chip) {
  const style = dom.style(box);
  const apart = /^(listbox|option|menu)$/.test(roles.role(box)) || /^(select|label|legend|script|style|svg)$/.test(dom.tag(box));
  if ((apart && !(roles.role(box) && chip)) || dom.editable(box) || kinds.hides(box, style) || kinds.isOffScreen(box, style) || isRemover(box)) return found;
  let run = "";
  for (let all = dom.children(box), i = 0; i <= all.length && found.length < 200; i++) {
    const node = all[i];
    if (node && node.nodeType === 3 && style.visibility === "visible") run += node.nodeValue;
    if (node && !dom.isElement(node)) continue;
    if (util.speaks(run)) found.push(util.squash(run));
    run = "";
    if (node) texts(node, found);
  }
  return found;
}

/** The items in a box that can each be taken out. @param {El} box @returns {{el: El, label: string, remover: El}[]} */
export function chips(box) {
  /** @type {ReturnType<typeof chips>} */
  const found = [];
  for (let all = dom.byTag(box, "*"), i = 0; i < 400 && all[i]; i++) {
    if (!dom.isElement(all[i]) || !isRemover(all[i]) || !dom.shown(all[i])) continue;
    let chip = dom.parent(all[i]);
    while (chip && chip !== box && !texts(chip, [], true).length) chip = dom.parent(chip);
    if (!chip || chip === box || dom.contains(chip, (inputs(box) || [])[0] || dom.byTag(box, "input")[0]) || (found.length && found[found.length - 1].el === chip)) continue;
    found.push({ el: chip, label: texts(chip, [], true).join(" "), remover: all[i] });
  }
  return found;
}

/** What a field's casing shows as its value: a list's choice or placeholder, or its chips. @param {El} field @returns {string[]} */
export function shown(field) {
  const box = of(field);
  return box && (roles.role(field) === "combobox" || chips(box).length) ? texts(box, []) : [];
}
