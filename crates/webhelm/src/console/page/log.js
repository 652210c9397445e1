// The list of calls.

import { api, byId, make, showFailure } from "./common.js";
import { showPictures } from "./pictures.js";

/**
 * @typedef {{id: number, time: number, by_person: boolean, session: string, tool: string, arguments: string, state: string,
 *   ms: number, bytes: number, text: string, pictures: number}} Call
 */

const KEPT = 200;

/** @type {Map<number, {item: HTMLLIElement, bytes: number}>} */
const rows = new Map();
/** The rows that are open because they are the latest. @type {HTMLDetailsElement[]} */
const latest = [];

/** @param {number} bytes */
const size = (bytes) => (bytes < 1000 ? `${bytes} B` : `${(bytes / 1000).toFixed(1)} kB`);

/** @param {Call} call */
function outcome({ state, ms, bytes }) {
  const measured = `${ms < 1000 ? `${ms} ms` : `${(ms / 1000).toFixed(1)} s`} · ${size(bytes)}`;
  return { done: measured, failed: `failed · ${measured}`, asked: "asks in the client" }[state] ?? state;
}

/** @param {Call} call */
function describe(call) {
  const who = make("span", { className: call.by_person ? "who you" : "who" }, call.by_person ? "you" : "agent");
  const summary = make("summary", {}, who,
    make("b", {}, call.session === "default" ? call.tool : `${call.tool} in ${call.session}`), make("small", {}, outcome(call)),
    make("code", { title: call.arguments }, call.arguments), make("time", {}, new Date(call.time).toLocaleTimeString()));
  const isLong = call.arguments.length > 40;
  const given = make("pre", { className: "given", hidden: !isLong }, isLong ? JSON.stringify(JSON.parse(call.arguments), null, 1) : "");
  const onclick = () => api(`pictures?id=${call.id}`)
    .then((pngs) => (pngs.length ? showPictures(pngs) : showFailure("Only the last ten calls' pictures are kept, from when the console was opened.")))
    .catch(showFailure);
  return [summary, given, make("pre", { hidden: !call.text }, call.text), make("button", { hidden: !call.pictures, onclick }, "Show picture")];
}

/** @param {Call[]} calls New ones, and those that have changed. */
export function showCalls(calls) {
  const list = byId("calls");
  const following = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  for (const call of calls) {
    let item = rows.get(call.id)?.item;
    if (!item) {
      latest.push(make("details", { open: true }));
      for (const earlier of latest.splice(0, latest.length - 3)) earlier.open &&= !following;
      item = /** @type {HTMLLIElement} */ (list.appendChild(make("li", {}, ...latest.slice(-1))));
    }
    item.className = call.state;
    item.firstElementChild?.replaceChildren(...describe(call));
    rows.set(call.id, { item, bytes: call.bytes });
  }
  for (const [id, { item }] of [...rows].slice(0, -KEPT)) {
    item.remove();
    rows.delete(id);
  }
  const bytes = [...rows.values()].reduce((sum, row) => sum + row.bytes, 0);
  byId("totals").textContent = rows.size ? `${rows.size} · ${size(bytes)}` : "";
  if (following) list.scrollTop = list.scrollHeight;
}
