// The live picture of the page, with a button on each ref.

import { api, byId, make, pictureUrl } from "./common.js";
import { useTarget } from "./composer.js";
import { chooseSession, ownSession, picturedSession } from "./sessions.js";

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {{url: string, width: number, height: number, marks: {reference: string, label: string, from: Point, to: Point}[]}} View
 */

const EVERY_MS = 1000;

let drawn = "";
let chosen = "";
/** The session that the picture is of. */
let pictured = "default";
/** Ends the pause between two pictures. */
let wake = () => {};
let stale = false;

/** @param {View} view */
function drawMarks({ width, height, marks }) {
  const share = (/** @type {number} */ part, /** @type {number} */ whole) => `${(100 * part) / whole}%`;
  byId("frame").style.setProperty("--shape", width / height);
  byId("marks").replaceChildren(...marks.map(({ reference, label, from, to }) => {
    const button = make("button", { title: label, ariaLabel: `${reference}, ${label}` }, make("span", {}, reference));
    Object.assign(button.style, {
      left: share(from.x, width), top: share(from.y, height), width: share(to.x - from.x, width), height: share(to.y - from.y, height),
    });
    button.classList.toggle("chosen", reference === chosen);
    button.onclick = () => {
      chosen = reference;
      for (const other of byId("marks").children) other.classList.toggle("chosen", other === button);
      // A ref means something only in its own session.
      chooseSession(pictured);
      refreshView();
      useTarget(reference);
    };
    return button;
  }));
}

/** @param {{state: string, reason?: string, png: string, view: View}} answer */
function show({ state, reason, png, view }) {
  // The last picture stays while a call has the browser.
  if (state === "busy" && !byId("frame").hidden) return;
  byId("frame").hidden = state !== "live";
  byId("absent").hidden = state === "live";
  byId("absent").textContent = reason ?? (state === "busy" ? "The browser is in a call…" : "No browser is running. Start one, or enter an address.");
  byId("shown").textContent = view?.url ?? "";
  if (!view) return;
  if (byId("picture").src !== pictureUrl(png)) byId("picture").src = pictureUrl(png);
  const marks = JSON.stringify(view);
  if (marks !== drawn) drawMarks(view);
  drawn = marks;
}

/** Asks for the next picture now. */
export function refreshView() {
  if (pictured !== picturedSession()) {
    pictured = picturedSession();
    byId("frame").hidden = true;
    byId("shown").textContent = "";
  }
  byId("whose").textContent = `Session ${pictured}${pictured === ownSession() ? "" : `. Your calls go to ${ownSession()}.`}`;
  stale = true;
  wake();
}

export async function startView() {
  byId("drawn").onchange = () => { byId("marks").hidden = !byId("drawn").checked; };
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
    const cost = performance.now() - started;
    await new Promise((resolve) => {
      wake = () => setTimeout(resolve, cost * 3);
      setTimeout(resolve, stale ? cost * 3 : Math.max(EVERY_MS, cost * 5));
    });
  }
}
