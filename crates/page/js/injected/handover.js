// While the person has the page: notes what they type, so that it can be kept from the agent, and offers a way to hand back.

import * as dom from "#dom";
import * as util from "../util.js";
import * as facts from "./facts.js";
import * as hidden from "./hidden.js";

/** Without a word from the server for this long, the bar goes. */
const LAPSE_MS = 5000;
const LONGEST = 500;
const isUntyped = util.oneOf("checkbox radio range color file button submit reset image");

/** @type {protocol.Attended} */
let seen = { events: 0, typed: [], handed_back: false };
let attending = false;
/** The field that has the last of the typed texts. @type {El | null} */
let field = null;
/** @type {El | null} */
let bar = null;
let lapse = 0;
let wake = () => {};

/** @param {Event} event */
function touched(event) {
  if (!attending || !dom.trusted(event)) return;
  const el = dom.target(event);
  const takesText = dom.isElement(el) && (dom.tag(el) === "input" ? !isUntyped(el.type) : dom.tag(el) === "textarea" || dom.editable(el));
  if (takesText && /input|keyup/.test(event.type)) {
    const text = util.cut(facts.trueValue(el), LONGEST);
    // What has only grown replaces its start.
    if (el === field && text.indexOf(seen.typed[seen.typed.length - 1]) === 0) seen.typed.pop();
    seen.typed.push(text);
    hidden.conceal(field = el, "(masked)");
  }
  seen.events++;
  wake();
}

function removeBar() {
  if (bar && bar.parentNode) bar.parentNode.removeChild(bar);
  bar = null;
}

/** @param {string} words */
function showBar(words) {
  if (bar && dom.connected(bar)) return;
  bar = /** @type {El} */ (document.createElement("div"));
  bar.style.cssText = "all:initial;position:" + (dom.captures ? "fixed" : "absolute") + ";z-index:2147483647;right:12px;bottom:12px;" +
    "max-width:420px;padding:10px 14px;border-radius:8px;background:#1b2130;color:#fff;font:14px/1.5 sans-serif";
  const button = document.createElement("button");
  button.style.cssText = "all:initial;margin-left:10px;padding:4px 10px;border-radius:6px;background:#2f5fe0;color:#fff;font:inherit;cursor:pointer";
  button.onclick = (event) => {
    seen.handed_back = seen.handed_back || dom.trusted(event || window.event);
    seen.events++;
    wake();
  };
  button.appendChild(document.createTextNode("Hand back"));
  bar.appendChild(document.createTextNode(words));
  bar.appendChild(button);
  if (document.documentElement) (dom.captures ? document.documentElement : document.body).appendChild(bar);
}

/** A page that is leaving takes no further request, so this one is answered by the very event.
 * @param {Asked<"attend">} request @returns {Reply<"attend"> | Promise<Reply<"attend">>} */
export function attend(request) {
  if (!attending) {
    const names = ["mousedown", "keydown", dom.captures ? "input" : "keyup"];
    for (let i = 0; i < names.length; i++) dom.listen(names[i], touched);
  }
  attending = true;
  if (request.bar) showBar(request.bar);
  clearTimeout(lapse);
  lapse = window.setTimeout(removeBar, LAPSE_MS);
  if (!request.ms || seen.events > request.known) return seen;
  return new window.Promise((resolve) => {
    wake = () => resolve(seen);
    setTimeout(wake, request.ms);
  });
}

export function endAttending() {
  const last = seen;
  removeBar();
  wake();
  attending = false;
  field = null;
  seen = { events: 0, typed: [], handed_back: false };
  return last;
}
