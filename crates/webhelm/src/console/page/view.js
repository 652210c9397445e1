// The live picture of the page, with its address, its dialog and its flow.

import { api, byId, pictureUrl } from "./common.js";
import { useTarget } from "./composer.js";
import { hasPage, showHeld, startHands, viewport } from "./hands.js";
import { drawMarks } from "./marks.js";
import { chooseSession, ownSession, picturedSession } from "./sessions.js";

/** @typedef {import("./marks.js").View} View */

const EVERY_MS = 1000;
/** The same, while the person has the page. */
const AT_WORK_MS = 120;

/** The session that the picture is of. */
let pictured = "default";
let address = "";
/** Ends the pause between two pictures. */
let wake = () => {};
let stale = false;

/** @param {string} reference */
function pick(reference) {
  for (const mark of byId("marks").children) mark.classList.toggle("chosen", mark.dataset.key === reference);
  // A ref means something only in its own session.
  chooseSession(pictured);
  refreshView();
  useTarget(reference);
}

/** It follows the page, but what the person has written stays until they send it or turn to the page. @param {string} url */
function showAddress(url) {
  const box = byId("url");
  if (url !== address && !box.dataset.edited) box.value = url === "about:blank" ? "" : url;
  address = url;
}

/** @param {View["dialog"] | undefined} dialog */
function showDialog(dialog) {
  const [kind, message, text] = dialog ?? [];
  const isNew = byId("asked").hidden || byId("asked").dataset.of !== `${dialog}`;
  Object.assign(byId("asked"), { hidden: !dialog }).dataset.of = `${dialog}`;
  if (!dialog || !isNew) return;
  byId("message").textContent = message || "Leave this page?";
  Object.assign(byId("answer"), { hidden: kind !== "prompt", value: text });
  byId("dismiss").hidden = kind === "alert";
}

/** @param {{state: string, reason?: string, png: string, view?: View, flow?: {finished: number, total: number, over: boolean, standing: string}}} answer */
function show({ state, reason, png, view, flow }) {
  byId("flow").hidden = !flow;
  Object.assign(byId("rows"), { hidden: flow?.over, max: flow?.total || 1, value: flow?.finished ?? 0 });
  byId("standing").textContent = flow?.standing ?? "";
  // The last picture stays while a call has the browser, and while the person's page is on its way to the next.
  if ((state === "busy" || (state === "blocked" && hasPage())) && !byId("frame").hidden) return;
  showDialog(view?.dialog);
  showAddress(view?.url ?? "");
  byId("absent").hidden = state === "live";
  byId("absent").textContent = reason ?? (state === "busy" ? "The browser is in a call…" : "No browser is running. Start one, or enter an address.");
  if (view?.dialog) return;
  byId("frame").hidden = !view;
  if (!view) return;
  if (byId("picture").src !== pictureUrl(png)) byId("picture").src = pictureUrl(png);
  Object.assign(viewport, { width: view.width, height: view.height });
  byId("frame").style.setProperty("--shape", view.width / view.height);
  drawMarks(view, pick);
}

/** Asks for the next picture now. */
export function refreshView() {
  if (pictured !== picturedSession()) {
    pictured = picturedSession();
    byId("frame").hidden = true;
    showAddress("");
  }
  byId("whose").textContent = `Session ${pictured}${pictured === ownSession() ? "" : `. Your calls go to ${ownSession()}.`}`;
  showHeld();
  stale = true;
  wake();
}

export async function startView() {
  startHands(refreshView);
  byId("drawn").onchange = () => { byId("marks").hidden = !byId("drawn").checked; };
  byId("url").oninput = () => { byId("url").dataset.edited = byId("url").value && "yes"; };
  byId("keys").addEventListener("focus", () => delete byId("url").dataset.edited);
  byId("address").addEventListener("submit", () => delete byId("url").dataset.edited);
  byId("session").onchange = () => {
    chooseSession(ownSession());
    refreshView();
  };
  for (;;) {
    const started = performance.now();
    stale = false;
    const asked = pictured;
    // The header tells of a server that is gone.
    const answer = !document.hidden && await api(`view?session=${encodeURIComponent(asked)}`).catch(() => null);
    if (answer && asked === pictured) show(answer);
    // The agent waits while a picture is taken, so a slow page is pictured less often.
    const cost = Math.min(performance.now() - started, EVERY_MS);
    const [soon, late] = hasPage() ? [0, AT_WORK_MS] : [cost * 3, Math.max(EVERY_MS, cost * 5)];
    await new Promise((resolve) => {
      wake = () => setTimeout(resolve, soon);
      setTimeout(resolve, stale ? soon : late);
    });
  }
}
