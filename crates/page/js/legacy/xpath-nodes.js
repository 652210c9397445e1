// The document as XPath sees it: axes, page order, and the text of a node.

import * as chunks from "../injected/chunks.js";
import * as util from "../util.js";
import * as markup from "./markup.js";

/** A node of the DOM, or an attribute in this form. @typedef {any} XNode */

/** @param {XNode} node */
function counts(node) {
  return node.nodeType === 1 || node.nodeType === 3 || node.nodeType === 8;
}

/** @param {XNode} node @param {"previousSibling" | "nextSibling"} side @param {XNode[]} out */
function along(node, side, out) {
  for (; node; node = node[side]) if (counts(node)) out.push(node);
  chunks.spend();
  return out;
}

/** @param {XNode} root @param {XNode[]} out */
function descendants(root, out) {
  for (let node = root.firstChild; node;) {
    if (counts(node)) out.push(node);
    const inner = node.firstChild;
    while (!inner && node && !node.nextSibling) node = node.parentNode === root ? null : node.parentNode;
    node = inner || (node && node.nextSibling);
  }
  return out;
}

/** @param {XNode} node @param {XNode[]} out */
function ancestors(node, out) {
  for (; node; node = node.parentNode) out.push(node);
  return out;
}

/** @param {XNode} el @param {string} name One attribute's, or "*". */
function attributes(el, name) {
  const found = [];
  const all = el.nodeType !== 1 ? [] : name === "*" ? el.attributes : [{ nodeName: name, specified: true }];
  for (let i = 0; i < all.length; i++) {
    const value = all[i].specified ? markup.attr(el, all[i].nodeName.toLowerCase()) : null;
    if (value !== null) found.push({ nodeType: 2, nodeName: all[i].nodeName, nodeValue: value, parentNode: el });
  }
  return found;
}

/** Each gives its nodes from the nearest on. @type {Record<string, (node: XNode, name: string) => XNode[]>} */
export const axes = {
  self: function (node) { return [node]; },
  child: function (node) { return along(node.firstChild, "nextSibling", []); },
  parent: function (node) { return node.parentNode ? [node.parentNode] : []; },
  attribute: attributes,
  descendant: function (node, name) {
    return name && name !== "*" && node.getElementsByTagName ? util.toArray(node.getElementsByTagName(name)) : descendants(node, []);
  },
  "descendant-or-self": function (node) { return descendants(node, [node]); },
  // What `//` comes to before a child or an attribute: text has neither.
  holders: function (node) { return [node].concat(node.getElementsByTagName ? util.toArray(node.getElementsByTagName("*")) : []); },
  ancestor: function (node) { return ancestors(node.parentNode, []); },
  "ancestor-or-self": function (node) { return ancestors(node, []); },
  "following-sibling": function (node) { return along(node.nextSibling, "nextSibling", []); },
  "preceding-sibling": function (node) { return along(node.previousSibling, "previousSibling", []); },
  following: function (node) {
    const out = [];
    for (; node; node = node.parentNode) {
      for (let next = node.nextSibling; next; next = next.nextSibling) if (counts(next)) descendants(next, (out.push(next), out));
    }
    return out;
  },
  preceding: function (node) {
    /** @type {XNode[]} */
    const out = [];
    for (; node; node = node.parentNode) {
      for (let last = node.previousSibling; last; last = last.previousSibling) {
        if (counts(last)) out.push.apply(out, descendants(last, [last]).reverse());
      }
    }
    return out;
  }
};

/** A number that grows in page order, and that no other node has. IE numbers only its elements. @param {XNode} node */
function order(node) {
  if (node.nodeType === 1) return markup.position(node);
  if (node.nodeType === 9) return -1;
  let depth = 0;
  let texts = 0;
  if (node.nodeType === 2) {
    for (let i = 0; i < node.nodeName.length; i++) texts = (texts * 31 + node.nodeName.charCodeAt(i)) % 9973;
    return markup.position(node.parentNode) + (texts + 1) / 1e8;
  }
  let before = node.previousSibling;
  for (; before && before.nodeType !== 1; before = before.previousSibling) texts++;
  for (let above = node; above; above = above.parentNode) depth++;
  const inner = before ? before.getElementsByTagName("*") : [];
  // Of the texts that follow the start of one element, the deepest comes first.
  return markup.position(inner.length ? inner[inner.length - 1] : before || node.parentNode) + 1 / depth + texts / 1e8;
}

/** The nodes of several lists in page order, each once. @param {XNode[][]} lists @returns {XNode[]} */
export function union(lists) {
  const keyed = chunks.each(lists, (list, out) => {
    for (let i = 0; i < list.length; i++) out.push({ key: order(list[i]), node: list[i] });
  });
  return chunks.keep(() => {
    let i = 1;
    while (i < keyed.length && keyed[i - 1].key <= keyed[i].key) i++;
    if (i < keyed.length) keyed.sort((a, b) => a.key - b.key);
    const nodes = [];
    for (let j = 0; j < keyed.length; j++) if (!j || keyed[j].key !== keyed[j - 1].key) nodes.push(keyed[j].node);
    return nodes;
  });
}

/** @param {XNode} node @returns {string} */
export function text(node) {
  if (node.nodeType !== 1 && node.nodeType !== 9) return node.nodeValue;
  const pieces = descendants(node, []);
  for (let i = 0; i < pieces.length; i++) {
    chunks.spend();
    pieces[i] = pieces[i].nodeType === 3 ? pieces[i].nodeValue : "";
  }
  return pieces.join("");
}
