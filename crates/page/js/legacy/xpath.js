// XPath 1.0, which no document mode has for HTML. An expression is read into a function of its context.

import * as chunks from "../injected/chunks.js";
import * as util from "../util.js";
import * as xnodes from "./xpath-nodes.js";
import * as xvalues from "./xpath-values.js";
/** @import { XNode } from "./xpath-nodes.js" */
/** @import { XValue, XContext } from "./xpath-values.js" */

/** @typedef {(context: XContext) => XValue} XExpression */
/** @typedef {{axis: string, name: string, type: string, tests: XExpression[]}} XStep */

const NAME = /^[A-Za-z_\u00c0-\uffff][\w.\-\u00c0-\uffff]*/;
/** From the loosest to the tightest. */
const OPERATORS = [/^or\b/, /^and\b/, /^!?=/, /^[<>]=?/, /^[+-]/, /^(\*|div\b|mod\b)/, /^\|/];

/** What is left of the expression that is being read. */
let rest = "";

/** @param {RegExp} pattern */
function take(pattern) {
  const found = pattern.exec(rest);
  if (found) rest = rest.substring(found[0].length).replace(/^\s+/, "");
  return found ? found[0] : "";
}

/** @param {RegExp} pattern */
function need(pattern) {
  const found = take(pattern);
  if (!found) throw new Error(rest ? "it cannot be read from " + util.cut(rest, 30) + " on." : "it ends too soon.");
  return found;
}

function predicates() {
  const tests = [];
  for (; take(/^\[/); need(/^\]/)) tests.push(binary(0));
  return tests;
}

/** @returns {XStep} */
function step() {
  const dots = take(/^\.\.?/);
  if (dots) return { axis: dots === "." ? "self" : "parent", name: "", type: "node", tests: [] };
  const axis = take(/^@/) ? "attribute" : take(/^[a-z-]+\s*::/).replace(/[\s:]/g, "") || "child";
  if (!Object.prototype.hasOwnProperty.call(xnodes.axes, axis)) throw new Error("there is no axis " + axis + ".");
  const type = take(/^(node|text|comment)\s*\(\s*\)/).replace(/\W/g, "");
  return { axis, name: type ? "" : take(/^\*/) || need(NAME).toLowerCase(), type, tests: predicates() };
}

/** @param {XNode} node @param {XStep} wanted */
function passes(node, wanted) {
  if (wanted.type) return wanted.type === "node" || node.nodeType === (wanted.type === "text" ? 3 : 8);
  return wanted.axis === "attribute" || (node.nodeType === 1 && (wanted.name === "*" || node.nodeName.toLowerCase() === wanted.name));
}

/** @param {XNode[]} from @param {XStep} wanted @returns {XNode[]} */
function follow(from, wanted) {
  let lists = chunks.each(from, (node, out) => {
    const found = [];
    for (let all = xnodes.axes[wanted.axis](node, wanted.name), i = 0; i < all.length; i++) if (passes(all[i], wanted)) found.push(all[i]);
    if (found.length) out.push(found);
  });
  for (let t = 0; t < wanted.tests.length; t++) lists = sift(lists, wanted.tests[t]);
  return lists.length === 1 && !/^(anc|prec)/.test(wanted.axis) ? lists[0] : xnodes.union(lists);
}

/** Sifts each list. They are laid end to end first, so that the work can stop anywhere in a long one.
 * @param {XNode[][]} lists @param {XExpression} test @returns {XNode[][]} */
function sift(lists, test) {
  const contexts = chunks.each(lists, (list, out) => {
    for (let kept = /** @type {XNode[]} */ ([]), i = 0; i < list.length; i++) out.push({ node: list[i], position: i + 1, size: list.length, kept });
  });
  return chunks.each(contexts, (context, out) => {
    const value = test(context);
    if (typeof value === "number" ? value !== context.position : !xvalues.truth(value)) return;
    if (context.kept.push(context.node) === 1) out.push(context.kept);
  });
}

/** @param {string} name @returns {XExpression} */
function call(name) {
  /** @type {XExpression[]} */
  const args = [];
  if (!Object.prototype.hasOwnProperty.call(xvalues.functions, name)) throw new Error("there is no function " + name + ".");
  for (need(/^\(/); !take(/^\)/); args.push(binary(0))) if (args.length) need(/^,/);
  return function (context) {
    /** @type {XValue[]} */
    const values = args.length ? [] : [[context.node]];
    for (let i = 0; i < args.length; i++) values[i] = args[i](context);
    return xvalues.functions[name](values, context);
  };
}

/** What a path may start with, other than a step. @returns {XExpression | null} */
function primary() {
  const literal = take(/^"[^"]*"|^'[^']*'|^\d+\.?\d*|^\.\d+/);
  const value = /^["']/.test(literal) ? literal.slice(1, -1) : Number(literal);
  if (literal) return function () { return value; };
  if (/^(?!(node|text|comment)\s*\()[a-z-]+\s*\(/.test(rest)) return call(take(NAME));
  if (!take(/^\(/)) return null;
  const inner = binary(0);
  need(/^\)/);
  return inner;
}

/** @returns {XExpression} */
function path() {
  const start = primary();
  const tests = start ? predicates() : [];
  const absolute = !start && /^\//.test(rest);
  const steps = start || absolute ? [] : [step()];
  for (let slashes; (slashes = take(/^\/\/?/));) {
    if (slashes === "/" && absolute && !steps.length && !/^[\w@*.]/.test(rest)) break;
    const next = step();
    const axis = /^(child|attribute)$/.test(next.axis) ? "holders" : "descendant-or-self";
    if (slashes === "//" && next.axis === "child" && !next.tests.length) next.axis = "descendant";
    else if (slashes === "//") steps.push({ axis, name: "", type: "node", tests: [] });
    steps.push(next);
  }
  return function (context) {
    let value = start ? start(context) : [absolute ? document : context.node];
    for (let i = 0; i < tests.length; i++) value = sift([xvalues.nodes(value)], tests[i])[0] || [];
    for (let i = 0; i < steps.length; i++) value = follow(xvalues.nodes(value), steps[i]);
    return value;
  };
}

/** @param {string} operator @param {XExpression} left @param {XExpression} right @returns {XExpression} */
function joined(operator, left, right) {
  return function (context) {
    if (operator === "or") return xvalues.truth(left(context)) || xvalues.truth(right(context));
    if (operator === "and") return xvalues.truth(left(context)) && xvalues.truth(right(context));
    return xvalues.operate(operator, left(context), right(context));
  };
}

/** @param {number} level @returns {XExpression} */
function binary(level) {
  if (level === OPERATORS.length) return path();
  if (level === OPERATORS.length - 1 && take(/^-/)) return joined("-", () => 0, binary(level));
  let left = binary(level + 1);
  for (let operator; (operator = take(OPERATORS[level]));) left = joined(operator, left, binary(level + 1));
  return left;
}

/** Throws on a bad expression. Text and attribute nodes stand for their elements.
 * @param {string} expression @returns {El[]} */
export function xpath(expression) {
  rest = expression.replace(/^\s+/, "");
  const evaluate = binary(0);
  if (rest) need(/^$/);
  return chunks.each(xvalues.nodes(evaluate({ node: document, position: 1, size: 1 })), (node, found) => {
    const el = node.nodeType === 1 ? node : node.parentNode;
    if (el && el.nodeType === 1 && el !== found[found.length - 1]) found.push(el);
  });
}
