// Selects a stretch of text in a field, an editor or the page.

import * as dom from "#dom";
import * as util from "../util.js";
import * as fields from "./fields.js";
import * as hidden from "./hidden.js";
import * as nodes from "./nodes.js";
import { problem } from "./nodes.js";
import * as roles from "./roles.js";

/** The visible text nodes in an element. @param {El} el */
function textNodes(el) {
  const found = [];
  for (let stack = [el], node = stack.pop(); node; node = stack.pop()) {
    if (node.nodeType === 3) found.push(node);
    else if (dom.isElement(node) && !roles.isUnread(dom.tag(node)) && dom.shown(node)) stack = stack.concat(dom.children(node).reverse());
  }
  return found;
}

/** Where the text stands as whole words, or else anywhere. @param {string} all @param {string} wanted */
function places(all, wanted) {
  const whole = [];
  const any = [];
  for (let at = all.indexOf(wanted); at >= 0; at = all.indexOf(wanted, at + wanted.length)) {
    any.push(at);
    if (!util.speaks(all.charAt(at - 1) + all.charAt(at + wanted.length))) whole.push(at);
  }
  return whole.length ? whole : any;
}

/** Says in how many places the text stands, or null if nothing can be selected.
 * @param {Asked<"select">} request @returns {Reply<"select">} */
export function selection(request) {
  const el = fields.fieldOf(nodes.get(request.node));
  if (hidden.isPassword(el) || hidden.standIn(el)) throw problem({ kind: "secret" });
  if (!dom.selectBetween) return null;
  const builtIn = /^(input|textarea)$/.test(dom.tag(el));
  const parts = builtIn ? [] : textNodes(el);
  let all = builtIn ? el.value : "";
  const starts = [];
  for (let i = 0; i < parts.length; i++) {
    starts.push(all.length);
    all += parts[i].nodeValue;
  }
  const found = places(all.replace(/\u00a0/g, " "), request.text);
  if (!found.length) return 0;
  const from = found[0];
  const to = from + request.text.length;
  if (builtIn && typeof el.selectionStart !== "number") return null;
  dom.focus(el);
  if (builtIn) el.setSelectionRange(from, to);
  if (builtIn) return found.length;
  let first = 0;
  while (starts[first + 1] <= from) first++;
  let last = first;
  while (starts[last + 1] < to) last++;
  dom.selectBetween(parts[first], from - starts[first], parts[last], to - starts[last]);
  return found.length;
}
