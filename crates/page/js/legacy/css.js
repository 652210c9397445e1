// CSS selectors, level 3 with `:is` and `:has`, for document modes that have none or few.

import * as chunks from "../injected/chunks.js";
import * as util from "../util.js";
import * as layout from "./layout.js";
import * as markup from "./markup.js";

/** @typedef {(el: El) => unknown} Test */
/** `link` is the combinator before it. @typedef {{link: string, tag: string, tests: Test[]}} Compound */

const NAME = /^(?:[\w\-\u00a0-\uffff]|\\[0-9a-f]{1,6} ?|\\[\s\S])+/i;
const QUOTED = /^"(?:[^"\\]|\\[\s\S])*"|^'(?:[^'\\]|\\[\s\S])*'/;

/** What is left of the selector that is being read. */
let rest = "";
/** Each element's place among its siblings, by the way of counting. @type {Record<string, Store<number>>} */
let places = {};

/** @param {RegExp} pattern */
function take(pattern) {
  const found = pattern.exec(rest);
  if (found) rest = rest.substring(found[0].length);
  return found;
}

/** @param {RegExp} pattern */
function need(pattern) {
  const found = take(pattern);
  if (!found) throw new Error(rest ? "it cannot be read from " + util.cut(rest, 30) + " on." : "it ends too soon.");
  return found;
}

/** @param {string} text */
function unescape(text) {
  return text.replace(/\\([0-9a-f]{1,6}) ?|\\([\s\S])/gi, (all, code, plain) => code ? String.fromCharCode(parseInt(code, 16)) : plain);
}

/** @param {El} el @param {"previousSibling" | "nextSibling"} side @returns {El | null} */
function beside(el, side) {
  let near = /** @type {El | null} */ (el[side]);
  while (near && near.nodeType !== 1) near = /** @type {El | null} */ (near[side]);
  return near;
}

/** @param {string} name @param {string} operator @param {string} wanted @param {boolean} anyCase @returns {Test} */
function attribute(name, operator, wanted, anyCase) {
  if (anyCase) wanted = wanted.toLowerCase();
  return function (el) {
    // IE does not count a type that is the default as written.
    let value = name === "type" && el.nodeName === "INPUT" && wanted === "text" ? el.type : markup.attr(el, name);
    if (value === null || !operator) return value !== null;
    if (anyCase) value = value.toLowerCase();
    if (operator === "=") return value === wanted;
    if (operator === "|=") return (value + "-").indexOf(wanted + "-") === 0;
    if (!wanted) return false;
    if (operator === "~=") return !/\s/.test(wanted) && (" " + value.replace(/\s/g, " ") + " ").indexOf(" " + wanted + " ") >= 0;
    const at = operator === "$=" ? value.lastIndexOf(wanted) : value.indexOf(wanted);
    return at >= 0 && (operator === "*=" || at === (operator === "^=" ? 0 : value.length - wanted.length));
  };
}

function bracket() {
  const name = unescape(need(NAME)[0]).toLowerCase();
  const operator = (take(/^\s*([~|^$*]?=)\s*/) || [])[1] || "";
  const quoted = operator && take(QUOTED);
  const value = quoted ? quoted[0].slice(1, -1) : operator && need(NAME)[0];
  return attribute(name, operator, unescape(value), !!need(/^\s*(i)?\s*\]/i)[1] || name === "type");
}

/** From 1. All siblings are counted at once, or a long table would be counted once for each row.
 * @param {El} el @param {boolean} last @param {boolean} typed */
function place(el, last, typed) {
  const known = (places["" + last + typed] = places["" + last + typed] || markup.store());
  /** @type {Record<string, number>} */
  const counts = {};
  const above = /** @type {El} */ (el.parentNode);
  for (let /** @type {any} */ node = !known.get(el) && (last ? above.lastChild : above.firstChild); node;) {
    const key = typed ? " " + node.nodeName : "";
    if (node.nodeType === 1) known.set(node, counts[key] = (counts[key] || 0) + 1);
    node = last ? node.previousSibling : node.nextSibling;
  }
  return Number(known.get(el));
}

/** @param {boolean} last @param {boolean} typed @returns {Test} */
function nth(last, typed) {
  const word = (take(/^\s*(odd|even)/i) || [])[1];
  const found = word ? ["", "2n", /odd/i.test(word) ? "1" : "0"] : need(/^\s*([+-]?\d*n)?\s*([+-]?\s*\d+)?/i);
  const step = found[1] ? Number(found[1].replace(/^([+-]?)n$/i, "$1" + "1").replace(/n/i, "")) : 0;
  const offset = Number((found[2] || "0").replace(/\s/g, ""));
  return function (el) {
    const distance = place(el, last, typed) - offset;
    return step ? distance % step === 0 && distance / step >= 0 : distance === 0;
  };
}

/** @param {Compound[][]} chains @returns {Test} */
function has(chains) {
  return function (el) {
    for (let c = 0; c < chains.length; c++) {
      /** @type {any} */
      const near = (/[+~]/.test(chains[c][0].link) ? /** @type {El} */ (el.parentNode) : el).getElementsByTagName("*");
      for (let i = 0; near[i]; i++) if (near[i].nodeType === 1 && fits(near[i], chains[c], chains[c].length - 1, el)) return true;
    }
    return false;
  };
}

/** @type {Record<string, Test>} */
const STATES = {
  checked: function (el) { return el.nodeName === "OPTION" ? el.selected : /^(checkbox|radio)$/.test(el.type) && el.checked; },
  disabled: function (el) { return el.form !== undefined && markup.disabled(el); },
  enabled: function (el) { return /^(INPUT|SELECT|TEXTAREA|BUTTON|OPTION|OPTGROUP|FIELDSET)$/.test(el.nodeName) && !markup.disabled(el); },
  empty: function (el) {
    let node = el.firstChild;
    while (node && node.nodeType === 8) node = node.nextSibling;
    return !node;
  },
  focus: function (el) { return el === document.activeElement; },
  link: function (el) { return /^(A|AREA)$/.test(el.nodeName) && markup.attr(el, "href") !== null; },
  root: function (el) { return el === document.documentElement; }
};

/** @returns {Test} */
function pseudo() {
  const name = need(/^[a-z-]+/i)[0].toLowerCase();
  const end = /^(first|last|only)-(child|of-type)$/.exec(name);
  const counted = /^nth-(last-)?(child|of-type)$/.exec(name);
  const typed = /type$/.test(name);
  if (Object.prototype.hasOwnProperty.call(STATES, name)) return STATES[name];
  if (end) {
    const which = end[1];
    return function (el) { return (which === "last" || place(el, false, typed) === 1) && (which === "first" || place(el, true, typed) === 1); };
  }
  if (!counted && !/^(not|is|where|has)$/.test(name)) throw new Error(":" + name + " is not known in this document mode.");
  need(/^\(/);
  const test = counted ? nth(!!counted[1], typed) : name === "has" ? has(list(true)) : anyOf(list(false));
  need(/^\s*\)/);
  return name === "not" ? function (el) { return !test(el); } : test;
}

/** @param {string} link @returns {Compound} */
function compound(link) {
  const before = rest;
  const tag = take(/^\*/) ? "" : unescape((take(NAME) || [""])[0]).toLowerCase();
  const tests = [];
  for (let sign; (sign = take(/^[#.:]|^\[\s*/));) {
    if (sign[0] === "#") tests.push(attribute("id", "=", unescape(need(NAME)[0]), false));
    else if (sign[0] === ".") tests.push(attribute("class", "~=", unescape(need(NAME)[0]), false));
    else tests.push(sign[0] === ":" ? pseudo() : bracket());
  }
  if (rest === before) need(NAME);
  return { link, tag, tests };
}

/** @param {boolean} relative Whether a chain may start with a combinator. @returns {Compound[][]} */
function list(relative) {
  const chains = [];
  do {
    const chain = [compound(need(relative ? /^\s*([>+~]?)\s*/ : /^\s*()/)[1] || " ")];
    while (!/^\s*($|[,)])/.test(rest)) chain.push(compound(need(/^\s*([>+~])\s*|^\s+/)[1] || " "));
    chains.push(chain);
  } while (take(/^\s*,/));
  return chains;
}

/** Whether an element matches a chain up to `at`. With `anchor`, the chain must start there.
 * @param {El} el @param {Compound[]} chain @param {number} at @param {El | null} anchor @returns {boolean} */
function fits(el, chain, at, anchor) {
  if (at < 0) return el === anchor;
  const part = chain[at];
  if (part.tag && markup.tag(el) !== part.tag) return false;
  for (let i = 0; i < part.tests.length; i++) if (!part.tests[i](el)) return false;
  if (!at && !anchor) return true;
  for (let /** @type {El | null} */ near = el; (near = /[+~]/.test(part.link) ? beside(near, "previousSibling") : layout.parent(near));) {
    if (fits(near, chain, at - 1, anchor)) return true;
    if (/[>+]/.test(part.link)) break;
  }
  return false;
}

/** @param {Compound[][]} chains @returns {Test} */
function anyOf(chains) {
  return function (el) {
    for (let i = 0; i < chains.length; i++) if (fits(el, chains[i], chains[i].length - 1, null)) return true;
    return false;
  };
}

/** The elements with the tags that the chains end in, in page order. @param {Compound[][]} chains @returns {El[]} */
function candidates(chains) {
  /** @type {any[]} */
  let found = [];
  /** @type {string[]} */
  const tags = [];
  for (let i = 0; i < chains.length; i++) {
    const tag = chains[i][chains[i].length - 1].tag;
    if (tag && util.indexOf(tags, tag) >= 0) continue;
    found = found.concat(util.toArray(document.getElementsByTagName(tag || "*")));
    if (!tag || (tags.push(tag) > 1 && found.length > 500)) return util.toArray(/** @type {any} */ (document.getElementsByTagName("*")));
  }
  return tags.length > 1 ? found.sort((a, b) => markup.position(a) - markup.position(b)) : found;
}

/** Throws on a bad selector. @param {string} selector @returns {El[]} */
export function css(selector) {
  rest = selector;
  places = {};
  const chains = list(false);
  const test = anyOf(chains);
  need(/^\s*$/);
  return chunks.each(chunks.keep(() => candidates(chains)), (el, found) => {
    if (el.nodeType === 1 && test(el)) found.push(el);
  });
}
