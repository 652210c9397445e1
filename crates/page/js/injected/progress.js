// Says how far a document has come: whether it has loaded, what it has, and what in it says that it is still busy.

import * as dom from "#dom";
import * as util from "../util.js";
import * as hidden from "./hidden.js";
import * as kinds from "./kinds.js";
import * as names from "./names.js";
import * as roles from "./roles.js";

const WAITING = /^(loading|starting|initiali[sz]ing|connecting|preparing|please wait)\b/i;
const CONTROLS = "a[href],button,input,select,textarea,[role],[onclick],[tabindex]";

/** A spinner in a row is about that record, and may turn for hours. @param {El} el */
function inRecord(el) {
  for (let /** @type {El | null} */ node = el; node; node = dom.parent(node)) {
    if (/^(li|tr)$/.test(dom.tag(node)) || /^(treeitem|row|listitem)$/.test(roles.role(node))) return true;
  }
  return false;
}

/** @param {El} el */
function signalsWork(el) {
  if (dom.attr(el, "aria-busy") === "true") return true;
  if (roles.role(el) === "progressbar") return dom.attr(el, "aria-valuenow") === null;
  if (dom.tag(el) === "progress") return dom.attr(el, "value") === null;
  const own = el.firstChild && el.firstChild.nodeType === 3 ? util.squash(el.firstChild.nodeValue) : "";
  return own.length < 60 && WAITING.test(own) && /(\.\.\.|\u2026|%|^\w+( wait)?)$/.test(own) && !kinds.control(el);
}

/** @param {El[]} all @param {(el: El) => unknown} test */
function first(all, test) {
  for (let i = 0; i < all.length; i++) if (test(all[i]) && kinds.visible(all[i])) return all[i];
  return null;
}

/** @param {Asked<"progress">} request With `signs`, also what takes a look at every element.
 * @returns {Reply<"progress">} */
export function progress(request) {
  const root = dom.root();
  const text = root && dom.tag(root) !== "frameset" ? util.squash(dom.shownText(root)) : "";
  const all = root ? util.toArray(dom.byTag(root, "*")) : [];
  const busy = request.signs && first(all, (el) => signalsWork(el) && !inRecord(el));
  return {
    ready: document.readyState === "complete", elements: all.length, chars: text.length, sample: util.cut(text, 300),
    title: util.cut(util.squash(document.title), 300), url: "" + location.href,
    busy: busy ? util.cut(names.of(busy, "element"), 60) || "a progress indicator" : undefined,
    usable: request.signs && !!first(dom.query(CONTROLS), kinds.control),
    password: request.signs && !!first(dom.query("input"), hidden.isPassword)
  };
}
