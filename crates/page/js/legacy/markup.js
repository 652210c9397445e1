// Reads tags, attributes, labels and handlers in IE's document modes.

import * as chunks from "../injected/chunks.js";

const probe = document.createElement("div");
probe.className = "x";
/** Up to mode 7, `getAttribute` reads properties: it wants `className`, and gives functions, objects and defaults. */
const confused = probe.getAttribute("class") !== "x";
const CLICKS = ["click", "dblclick", "mousedown", "mouseup"];

/** @type {Store<El[]> | null} */
let labelsOf = null;
/** @type {Store<number> | null | undefined} */
let positions;
let lastOwnNumber = 0;

/** IE numbers its HTML elements, some of which take no property of ours. It does not number SVG's, which do.
 * @param {El} el @returns {number} */
function numberOf(el) {
  return el.uniqueNumber || (el.nodeType === 1 && (el.__webhelmNumber || (el.__webhelmNumber = --lastOwnNumber)));
}

/** @template T @returns {Store<T>} */
export function store() {
  /** @type {Record<number, T>} */
  const values = {};
  return {
    get: function (el) { return values[numberOf(el)]; },
    set: function (el, value) { values[numberOf(el)] = value; }
  };
}

/** A number that grows in page order. SVG's elements have no `sourceIndex`. @param {El} el @returns {number} */
export function position(el) {
  if (positions === undefined) {
    positions = document.getElementsByTagName("svg").length ? store() : null;
    for (let all = /** @type {any} */ (document.getElementsByTagName("*")), i = 0; positions && all[i]; i++) positions.set(all[i], i);
  }
  return positions ? positions.get(el) || 0 : el.sourceIndex;
}

/** The body of a frame that is a rich text editor. @param {El} el @returns {El | null} */
export function editor(el) {
  try {
    return el.nodeName === "IFRAME" && /on/i.test(el.contentWindow.document.designMode) ? el.contentWindow.document.body : null;
  } catch (foreign) {
    return null;
  }
}

/** The driver would turn an editor's frame into a plain one by entering it, so we take it for a field.
 * @param {El} el @returns {string} */
export function tag(el) {
  const name = el.nodeName;
  chunks.spend();
  return name === "IFRAME" && editor(el) ? "editor" : name.toLowerCase();
}

/** The attribute's value as it is written, or null. @param {El} el @param {string} name @returns {string | null} */
export function attr(el, name) {
  chunks.spend();
  // Up to mode 8, a list of elements has comments in it.
  if (el.nodeType !== 1) return null;
  if (name === "contenteditable" && editor(el)) return "true";
  if (!confused) return el.getAttribute(name);
  if (name === "style") return el.style.cssText || null;
  if (name === "value" && el.nodeName === "INPUT") return (/^(text|password)$/.test(el.type) ? el.defaultValue : el.value) || null;
  const node = el.getAttributeNode(name);
  if (!node || !node.specified) return null;
  // Without the 2, the address is made absolute.
  if (name === "href" || name === "src") return /** @type {any} */ (el).getAttribute(name, 2);
  return /** @type {unknown} */ (node.nodeValue) === true ? "" : "" + node.nodeValue;
}

/** Up to mode 7, `getElementById` finds names too. @param {string} id @returns {El | null} */
export function byId(id) {
  const found = /** @type {El | null} */ (document.getElementById(id));
  const same = found && attr(found, "id") !== id ? document.getElementsByTagName("*") : [];
  let i = 0;
  for (; same[i]; i++) if (attr(/** @type {El} */ (same[i]), "id") === id) return /** @type {El} */ (same[i]);
  return i ? null : found;
}

/** @param {El | null} el */
function isLabelable(el) {
  return !!el && /^(INPUT|SELECT|TEXTAREA|BUTTON)$/.test(el.nodeName) && el.type !== "hidden";
}

/** @param {El} label @returns {El | null} */
export function labelled(label) {
  /** @type {any} */
  const inner = label.htmlFor ? [byId(label.htmlFor)] : label.getElementsByTagName("*");
  for (let i = 0; inner[i]; i++) if (isLabelable(inner[i])) return inner[i];
  return null;
}

/** @param {El} el @returns {ArrayLike<El>} */
export function labels(el) {
  if (!isLabelable(el)) return [];
  if (!labelsOf) {
    labelsOf = store();
    for (let all = /** @type {any} */ (document.getElementsByTagName("label")), i = 0; all[i]; i++) {
      const field = labelled(all[i]);
      if (field) labelsOf.set(field, (labelsOf.get(field) || []).concat([all[i]]));
    }
  }
  return labelsOf.get(el) || [];
}

/** Nothing shows what `attachEvent` has attached, but jQuery keeps a list. @param {El} el */
export function listens(el) {
  const jQuery = /** @type {any} */ (window).jQuery;
  const read = jQuery && el[jQuery.expando || "nodeType"] && (jQuery._data || jQuery.data);
  const bound = (read && read.call(jQuery, el, "events")) || {};
  for (let i = 0; i < CLICKS.length; i++) if ((el["on" + CLICKS[i]] && attr(el, "on" + CLICKS[i]) !== "") || bound[CLICKS[i]]) return true;
  return false;
}

/** @param {El} el */
export function disabled(el) {
  for (let /** @type {any} */ node = el; node && node.nodeType === 1; node = node.parentNode) {
    if (node.disabled === true && (node === el || /^(FIELDSET|OPTGROUP)$/.test(node.nodeName))) return true;
  }
  return false;
}

export function forget() {
  labelsOf = null;
  positions = undefined;
}
