// XPath's four types, and its functions and operators on them. A list of nodes is an array, in page order.

import * as util from "../util.js";
import * as markup from "./markup.js";
import * as xnodes from "./xpath-nodes.js";
/** @import { XNode } from "./xpath-nodes.js" */

/** @typedef {XNode[] | string | number | boolean} XValue */
/** @typedef {{node: XNode, position: number, size: number}} XContext */

/** @param {XValue} value @returns {string} */
function string(value) {
  return typeof value !== "object" ? "" + value : value.length ? xnodes.text(value[0]) : "";
}

/** @param {XValue} value */
function number(value) {
  if (typeof value === "number" || typeof value === "boolean") return +value;
  return /^\s*-?(\d+\.?\d*|\.\d+)\s*$/.test(string(value)) ? Number(string(value)) : NaN;
}

/** @param {XValue} value */
export function truth(value) {
  return !!(typeof value === "object" ? value.length : value);
}

/** @param {XValue} value @returns {XNode[]} */
export function nodes(value) {
  if (typeof value !== "object") throw new Error("it has " + util.encode(value) + " where nodes belong.");
  return value;
}

/** @param {string} operator @param {XValue} a @param {XValue} b @returns {boolean} */
function compare(operator, a, b) {
  if (typeof a === "boolean" || typeof b === "boolean") {
    if (typeof a === "object" || /^!?=$/.test(operator)) a = truth(a);
    if (typeof b === "object" || /^!?=$/.test(operator)) b = truth(b);
  }
  for (let i = 0; typeof a === "object" && i < a.length; i++) if (compare(operator, xnodes.text(a[i]), b)) return true;
  for (let i = 0; typeof b === "object" && typeof a !== "object" && i < b.length; i++) if (compare(operator, a, xnodes.text(b[i]))) return true;
  if (typeof a === "object" || typeof b === "object") return false;
  if (/^!?=$/.test(operator)) return (typeof a === typeof b ? a === b : number(a) === number(b)) === (operator === "=");
  const x = number(a);
  const y = number(b);
  return operator === "<" ? x < y : operator === ">" ? x > y : operator === "<=" ? x <= y : x >= y;
}

/** @param {string} operator @param {XValue} a @param {XValue} b @returns {XValue} */
export function operate(operator, a, b) {
  if (operator === "|") return xnodes.union([nodes(a), nodes(b)]);
  if (/[=<>]/.test(operator)) return compare(operator, a, b);
  const x = number(a);
  const y = number(b);
  return operator === "+" ? x + y : operator === "-" ? x - y : operator === "*" ? x * y : operator === "div" ? x / y : x % y;
}

/** @param {XValue} value */
function name(value) {
  const node = nodes(value)[0];
  return node && node.nodeType < 3 ? node.nodeName.toLowerCase() : "";
}

/** A function of strings. @param {(a: string, b: string, c: string) => XValue} body */
function ofStrings(body) {
  return /** @param {XValue[]} args */ function (args) { return body(string(args[0]), string(args[1]), string(args[2])); };
}

/** Called without arguments, each gets the context's node as one.
 * @type {Record<string, (args: XValue[], context: XContext) => XValue>} */
export const functions = {
  last: function (args, context) { return context.size; },
  position: function (args, context) { return context.position; },
  count: function (args) { return nodes(args[0]).length; },
  id: function (args) { return markup.byId(string(args[0])) ? [markup.byId(string(args[0]))] : []; },
  name: function (args) { return name(args[0]); },
  "local-name": function (args) { return name(args[0]); },
  string: function (args) { return string(args[0]); },
  number: function (args) { return number(args[0]); },
  "boolean": function (args) { return truth(args[0]); },
  not: function (args) { return !truth(args[0]); },
  "true": function () { return true; },
  "false": function () { return false; },
  floor: function (args) { return Math.floor(number(args[0])); },
  ceiling: function (args) { return Math.ceil(number(args[0])); },
  round: function (args) { return Math.round(number(args[0])); },
  sum: function (args) {
    const all = nodes(args[0]);
    let total = 0;
    for (let i = 0; i < all.length; i++) total += number([all[i]]);
    return total;
  },
  concat: function (args) {
    let joined = "";
    for (let i = 0; i < args.length; i++) joined += string(args[i]);
    return joined;
  },
  substring: function (args) {
    const from = Math.round(number(args[1])) - 1;
    const to = args.length > 2 ? from + Math.round(number(args[2])) : Infinity;
    return from < to ? string(args[0]).substring(from, to) : "";
  },
  contains: ofStrings((a, b) => a.indexOf(b) >= 0),
  "starts-with": ofStrings((a, b) => a.indexOf(b) === 0),
  "substring-before": ofStrings((a, b) => a.substring(0, a.indexOf(b))),
  "substring-after": ofStrings((a, b) => a.indexOf(b) < 0 ? "" : a.substring(a.indexOf(b) + b.length)),
  "string-length": ofStrings((a) => a.length),
  "normalize-space": ofStrings((a) => a.replace(/[ \t\r\n]+/g, " ").replace(/^ | $/g, "")),
  translate: ofStrings((a, from, to) => a.replace(/[\s\S]/g, (found) => from.indexOf(found) < 0 ? found : to.charAt(from.indexOf(found))))
};
