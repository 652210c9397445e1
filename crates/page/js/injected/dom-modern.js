// The DOM adapter for today's browsers. The rest of the script reaches anything newer than DOM level 1 through here.

import * as util from "../util.js";

/** The shadow roots that have been met. An observer of the document does not see into them. @type {ShadowRoot[]} */
let shadows = [];

/** @type {Store<boolean>} */
const listening = new WeakMap();

/** @param {Event} event */
function heard(event) {
  listening.set(/** @type {El} */ (event.composedPath()[0]), true);
}

/** Comes before each request. It asks the hooks in the page's world which elements have gained a click listener. */
export function refresh() {
  window.addEventListener("webhelm-listens", heard, true);
  if (document.documentElement) fire(/** @type {El} */ (document.documentElement), "webhelm-ask");
}

/**
 * What has been read of each node while the page cannot change. From an isolated world each read is slow, above all in Firefox.
 * @typedef {{tag: string, attributes?: string, parent?: El | null, children?: El[], bare?: boolean, style?: CSSStyleDeclaration}} Known
 * @type {WeakMap<El, Known> | null}
 */
let known = null;

/** Runs work that changes nothing, and waits for nothing. @template T @param {() => T} work @returns {T} */
export function still(work) {
  known = new WeakMap();
  try {
    return work();
  } finally {
    known = null;
  }
}

/** @param {El} node @returns {Known} */
function knownOf(node) {
  let its = known && known.get(node);
  if (its) return its;
  its = { tag: node.localName, attributes: undefined, parent: undefined, children: undefined, bare: undefined, style: undefined };
  if (known) known.set(node, its);
  return its;
}

/** @param {El} el @returns {string} */
export function tag(el) {
  return known ? knownOf(el).tag : el.localName;
}

/** @param {El} node */
export function isElement(node) {
  return known ? !!knownOf(node).tag : node.nodeType === 1;
}

/** The attribute's value, or null. @param {El} el @param {string} name */
export function attr(el, name) {
  if (!known) return el.getAttribute(name);
  const its = knownOf(el);
  its.attributes = its.attributes || " " + el.getAttributeNames().join(" ").toLowerCase() + " ";
  return its.attributes.indexOf(" " + name.toLowerCase() + " ") < 0 ? null : el.getAttribute(name);
}

/** Child nodes as they are drawn: a shadow root's in place of its host's, and a slot's assigned ones.
 * @param {El} el @returns {El[]} */
export function children(el) {
  const its = knownOf(el);
  if (its.children) return its.children.slice(0);
  let nodes = its.tag === "slot" && el.assignedNodes ? el.assignedNodes() : [];
  if (!nodes.length) {
    const shadow = el.shadowRoot;
    if (shadow && shadows.length < 500 && util.indexOf(shadows, shadow) < 0) shadows.push(shadow);
    nodes = [];
    for (let node = (shadow || el).firstChild; node; node = node.nextSibling) nodes.push(node);
  }
  if (known) its.children = nodes.slice(0);
  return nodes;
}

/** The element that a node is drawn in. @param {El} node @returns {El | null} */
export function parent(node) {
  if (!known) return drawnIn(node);
  const its = knownOf(node);
  return its.parent === undefined ? (its.parent = drawnIn(node)) : its.parent;
}

/** @param {El} node @returns {El | null} */
function drawnIn(node) {
  /** @type {any} */
  const above = node.assignedSlot || node.parentNode;
  const type = above && above.nodeType;
  return type === 1 ? above : (type === 11 && above.host) || null;
}

/** Whether `node` is `el` or is drawn inside it. @param {El} el @param {El | null} node */
export function contains(el, node) {
  while (node && node !== el) node = parent(node);
  return node === el;
}

/** @param {El} el @returns {Box[]} */
export function boxes(el) {
  /** @type {Box[]} */
  const own = util.toArray(el.getClientRects());
  if (own.length && own[0].right > own[0].left && own[0].bottom > own[0].top) return own;
  // `display: contents`, or a link around a float: the content has the size.
  const range = document.createRange();
  range.selectNodeContents(el);
  const inner = util.toArray(range.getClientRects());
  const above = parent(el);
  // Or a style sheet's icon has, which floats somewhere in the box around it.
  return own.concat(inner.length || !above || !generated(el, "::before") ? inner : [box(above)]);
}

/** Whether the element is drawn, wherever that may be. @param {El} el @returns {boolean} */
export function shown(el) {
  const its = style(el);
  const above = parent(el);
  if (its.visibility !== "visible") return false;
  if (its.display === "contents" || /^(option|optgroup)$/.test(tag(el))) return !!above && shown(above);
  if (tag(el) === "area") return true;
  if (el.checkVisibility ? el.checkVisibility() : el.getClientRects().length > 0) return true;
  // What a canvas holds stands for what is drawn on it.
  return its.display !== "none" && !!above && !!above.closest("canvas") && shown(above);
}

/** The innermost element at a point of the viewport. @param {number} x @param {number} y @returns {El | null} */
export function at(x, y) {
  let el = document.elementFromPoint(x, y);
  while (el && el.shadowRoot) {
    const inner = el.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === el) break;
    el = inner;
  }
  return /** @type {El | null} */ (el);
}

/** @returns {El | null} */
export function focused() {
  let el = document.activeElement;
  // The engine for WebKit leaves this note, because its driver takes the focus out of frames.
  const frame = /** @type {any} */ (window).__webhelmFocus;
  if (el === document.body && frame && frame.isConnected) return frame;
  while (el && el.shadowRoot && el.shadowRoot.activeElement) el = el.shadowRoot.activeElement;
  return /** @type {El | null} */ (el);
}

/** The document and every open shadow root in it. @returns {(Document | ShadowRoot)[]} */
function roots() {
  /** @type {(Document | ShadowRoot)[]} */
  const found = [document];
  for (let i = 0; i < found.length; i++) {
    const walker = document.createTreeWalker(found[i], 1);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const root = /** @type {Element} */ (node).shadowRoot;
      if (root) found.push(root);
    }
  }
  return found;
}

/** Throws on a bad selector. @param {string} selector @returns {El[]} */
export function query(selector) {
  /** @type {any[]} */
  let found = [];
  const all = roots();
  for (let i = 0; i < all.length; i++) found = found.concat(util.toArray(all[i].querySelectorAll(selector)));
  return found;
}

/** Throws on a bad expression. Text and attribute nodes stand for their elements.
 * @param {string} expression @returns {El[]} */
export function xpath(expression) {
  const result = document.evaluate(expression, document, null, 7, null);
  const found = [];
  for (let i = 0; i < result.snapshotLength; i++) {
    /** @type {any} */
    const node = result.snapshotItem(i);
    const el = node.nodeType === 1 ? node : node.ownerElement || node.parentElement;
    if (el && el !== found[found.length - 1]) found.push(el);
  }
  return found;
}

/** @param {El} el @param {string} name @param {boolean} [bubbles] */
export function fire(el, name, bubbles) {
  el.dispatchEvent(new Event(name, { bubbles: !!bubbles, composed: name !== "change" }));
}

/** Sets a value past the setter that React puts on the element, which would hide the change from React itself.
 * @param {El} el @param {string} value */
export function setValue(el, value) {
  const builtIn = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(el), "value");
  if (builtIn && builtIn.set) builtIn.set.call(el, value);
  else el.value = value;
}

/** Selects a field's content, or puts the caret after it. @param {El} el @param {boolean} all */
export function select(el, all) {
  const selection = window.getSelection();
  if (el.isContentEditable && selection) {
    selection.selectAllChildren(el);
    if (!all) selection.collapseToEnd();
  } else if (all && el.select) {
    el.select();
  } else if (typeof el.selectionStart === "number") {
    el.setSelectionRange(el.value.length, el.value.length);
  } else if (/^(email|number)$/.test(el.type) && el.value) {
    // These refuse `setSelectionRange`, but a new value puts the caret at its end.
    const value = el.value;
    setValue(el, "");
    setValue(el, value);
  }
}

/** Plays an HTML5 drag with synthetic events.
 * @param {El} source @param {Point} from @param {El} goal @param {Point} to */
export function drag(source, from, goal, to) {
  const data = new DataTransfer();
  /** @param {El} el @param {string} name @param {Point} at @returns {boolean} Whether the page let it pass. */
  function send(el, name, at) {
    const init = { bubbles: true, cancelable: true, composed: true, clientX: at.x, clientY: at.y, dataTransfer: data };
    return el.dispatchEvent(new DragEvent(name, init));
  }
  if (!send(source, "dragstart", from)) return;
  send(goal, "dragenter", to);
  send(goal, send(goal, "dragover", to) ? "dragleave" : "drop", to);
  send(source, "dragend", to);
}

/** Plays the drop of files with synthetic events, and says what took it.
 * @type {((goal: El, at: Point, files: FileList) => protocol.Dropped) | null} */
export const drop = (goal, at, files) => {
  const data = new DataTransfer();
  for (let i = 0; i < files.length; i++) data.items.add(files[i]);
  /** @param {string} name @returns {boolean} Whether the page took it. */
  function send(name) {
    return !goal.dispatchEvent(new DragEvent(name, { bubbles: true, cancelable: true, composed: true, clientX: at.x, clientY: at.y, dataTransfer: data }));
  }
  let pastZone = false;
  /** @param {Event} event */
  function passing(event) {
    pastZone = !event.defaultPrevented;
  }
  send("dragenter");
  // Many a page now lays a sheet over itself, which takes the drop.
  const sheet = /** @type {El | null} */ (document.elementFromPoint(at.x, at.y));
  if (sheet && !contains(goal, sheet) && !contains(sheet, goal) && (goal = sheet)) send("dragenter");
  if (!send("dragover")) {
    send("dragleave");
    return "refused";
  }
  document.documentElement.addEventListener("drop", passing);
  send("drop");
  document.documentElement.removeEventListener("drop", passing);
  return pastZone ? "page" : "zone";
};

/** Calls back with each node that is added or changed, until the returned function is called.
 * @param {(node: El, attribute?: string | null) => void} changed @returns {() => void} */
export function observe(changed) {
  /** @param {MutationRecord[]} records */
  function report(records) {
    for (let i = 0; i < records.length; i++) {
      const added = records[i].addedNodes;
      if (records[i].type !== "childList") changed(/** @type {El} */ (records[i].target), records[i].attributeName);
      for (let j = 0; j < added.length; j++) changed(/** @type {El} */ (added[j]));
    }
  }
  const observer = new MutationObserver(report);
  const met = shadows;
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  shadows = [];
  observer.observe(document, everything);
  for (let i = 0; i < met.length; i++) if (met[i].isConnected) observer.observe((shadows[shadows.length] = met[i]), everything);
  return function () {
    report(observer.takeRecords());
    observer.disconnect();
  };
}

/** Whether a finite animation moves the element or what holds it. @param {El} el */
export function moving(el) {
  const animations = document.getAnimations ? document.getAnimations() : [];
  for (let i = 0; i < animations.length; i++) {
    /** @type {any} */
    const effect = animations[i].effect;
    if (animations[i].playState !== "running" || !effect || effect.pseudoElement) continue;
    const timing = effect.getComputedTiming();
    if (timing.endTime - timing.localTime > 1000 || !effect.target || !contains(effect.target, el)) continue;
    for (const property in effect.getKeyframes()[0]) {
      if (/^(transform|translate|left|top|right|bottom|margin)/.test(property)) return true;
    }
  }
  return false;
}

/** @returns {El} */
export function scroller() {
  return /** @type {El} */ (document.scrollingElement || document.documentElement);
}

/** @param {El} first @param {number} from @param {El} last @param {number} to */
export function selectBetween(first, from, last, to) {
  /** @type {Selection} */ (window.getSelection()).setBaseAndExtent(first, from, last, to);
}

/** Whether long readings go in chunks. */
export const divides = false;
/** Whether `listen` hears a person's events in time to stop them. */
export const captures = true;
/** Whether a script has given the element a click listener. @param {El} el */
export function listens(el) {
  return !!listening.get(el);
}

/** @param {El} el */
export function editable(el) {
  return el.isContentEditable;
}

/** The text as it is drawn, with its line breaks. @param {El} el @returns {string | undefined} */
export function shownText(el) {
  return el.innerText;
}

/** The names of the files that an input holds. @param {El} input @returns {string[]} */
export function files(input) {
  const names = [];
  for (let i = 0; i < input.files.length; i++) names.push(input.files[i].name);
  return names;
}

/** Keeps the browser from firing a late `change`, where `swallow` cannot. @type {(el: El) => void} */
export function hushChange() {}

/** Worlds share nothing but the DOM, so an element crosses to the hooks as the target of an event. @param {El} el */
export function lend(el) {
  fire(el, "webhelm-lend");
}

/** @param {Event} event */
export function trusted(event) {
  return event.isTrusted;
}

/** @returns {El | null} */
export function root() {
  return /** @type {El} */ (document.body || document.documentElement);
}

/** @param {El} el @returns {CSSStyleDeclaration} */
export function style(el) {
  if (!known) return getComputedStyle(el);
  const its = knownOf(el);
  return (its.style = its.style || getComputedStyle(el));
}

/** @param {El} el @returns {Box} */
export function box(el) {
  return el.getBoundingClientRect();
}

/** All the text in an element, hidden or not. @param {El} el */
export function text(el) {
  return el.textContent || "";
}

/** Descendants, without those in shadow roots. @param {El} el @param {string} name @returns {ArrayLike<El>} */
export function byTag(el, name) {
  if (!known) return /** @type {any} */ (el.getElementsByTagName(name));
  const its = knownOf(el);
  if (its.bare === undefined) its.bare = !el.firstElementChild;
  return its.bare ? [] : /** @type {any} */ (el.getElementsByTagName(name));
}

/** The element with this id in the tree of `near`. @param {El} near @param {string} id @returns {El | null} */
export function byId(near, id) {
  /** @type {any} */
  const root = near.getRootNode();
  return root.getElementById ? root.getElementById(id) : null;
}

/** WebKit crashes as it collects such a list, if an item was read before its length.
 * @param {El} el @returns {ArrayLike<El>} */
export function labels(el) {
  return util.toArray(el.labels || []);
}

/** @param {El} label @returns {El | null} */
export function labelled(label) {
  return label.control;
}

/** @param {El} el */
export function connected(el) {
  return el.isConnected;
}

/** @param {El} el */
export function disabled(el) {
  return el.matches(":disabled");
}

/** @param {El} el */
export function hovered(el) {
  return el.matches(":hover");
}

/** @param {El} dialog */
export function modal(dialog) {
  return dialog.matches(":modal");
}

/** The text that a style sheet puts before or after an element's own. @param {El} el @param {"::before" | "::after"} side */
export function generated(el, side) {
  const style = getComputedStyle(el, side);
  if (style.content.indexOf('"') < 0 || style.display === "none" || style.visibility !== "visible") return "";
  const tokens = style.content.replace(/url\("[^"]*"\)/g, "").match(/"(\\.|[^"\\])*"|\x2f|attr\([\w-]+\)/g) || [];
  let text = "";
  // What follows a slash is said in place of what is drawn.
  for (let i = 0; i < tokens.length; i++) {
    if (tokens[i] === "/") text = " ";
    else text += /^attr/.test(tokens[i]) ? attr(el, tokens[i].slice(5, -1)) || "" : tokens[i].slice(1, -1).replace(/\\[0-9a-f]+ ?/g, " ").replace(/\\(.)/g, "$1");
  }
  return style.display === "inline" && util.indexOf(tokens, "/") < 0 ? text : " " + text + " ";
}

/** What may be an open dialog. @returns {El[]} */
export function dialogs() {
  const selector = "dialog[open],[role=dialog],[role=alertdialog],[aria-modal=true]";
  let found = util.toArray(document.querySelectorAll(selector));
  for (let i = 0; i < shadows.length; i++) found = found.concat(util.toArray(shadows[i].querySelectorAll(selector)));
  return /** @type {El[]} */ (found);
}

/** Puts a question about an element to the hooks. Null if they give no answer.
 * @type {((el: El, name: string, detail: string) => string | null) | null} */
export const askHooks = (el, name, detail) => {
  let answer = null;
  /** @param {any} event */
  function hear(event) {
    answer = event.detail;
  }
  window.addEventListener("webhelm-answer", hear, true);
  el.dispatchEvent(new CustomEvent(name, { detail, composed: true }));
  window.removeEventListener("webhelm-answer", hear, true);
  return answer;
};

export function viewport() {
  return { width: window.innerWidth, height: window.innerHeight };
}

/** @param {El} el @param {ScrollLogicalPosition} where */
export function reveal(el, where) {
  el.scrollIntoView({ block: where, inline: "nearest", behavior: "instant" });
}

/** @param {El} el @param {number} x @param {number} y */
export function scrollTo(el, x, y) {
  el.scrollTo({ left: x, top: y, behavior: "instant" });
}

/** @param {El} el */
export function focus(el) {
  el.focus({ preventScroll: true });
}

/** @template T @returns {Store<T>} */
export function store() {
  return new WeakMap();
}

/** A reference that does not keep the element alive. @param {El} el @returns {{deref(): El | undefined}} */
export function weak(el) {
  return new WeakRef(el);
}

/** Hears an event before the page's elements do. Listening twice is listening once.
 * @type {(name: string, listener: (event: Event) => void, el?: El) => void} */
export function listen(name, listener) {
  window.addEventListener(name, listener, true);
}

/** Whether listeners of ours are called at all. */
export function hears() {
  let heard = false;
  const probe = document.createElement("i");
  probe.addEventListener("probe", () => { heard = true; });
  probe.dispatchEvent(new Event("probe"));
  return heard;
}

/** @param {Event} event @returns {El} */
export function target(event) {
  return /** @type {El} */ (event.composedPath()[0]);
}

/** @param {Event} event */
export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Device pixels to a CSS pixel. */
export function pixelRatio() {
  return window.devicePixelRatio || 1;
}

/** Whether a real press on the page is sure not to meet another program's window. */
export function inFront() {
  return true;
}

/** Puts text in place of the selection. Its `input` event is trusted, and the keys around it are not.
 * @type {((text: string) => void) | null} */
export const insert = function (text) {
  /** @param {string} type */
  function key(type) {
    const el = focused();
    if (el) el.dispatchEvent(new KeyboardEvent(type, { key: "Unidentified", bubbles: true, cancelable: true, composed: true }));
  }
  key("keydown");
  document.execCommand("insertText", false, text);
  key("keyup");
};

/** In the page's own world, a library may have put its own in its place. */
const stringify = ((json) => (json && /\[native code\]/.test("" + json.stringify) ? json.stringify : null))(window.JSON);

/** As `util.encode`, by the browser where that gives the same. @param {unknown} value */
export function encode(value) {
  const text = stringify && !("toJSON" in []) && stringify(value);
  return text && !/\\ud[89a-f]/.test(text) ? text : util.encode(value);
}
