// Which session gets the person's calls, and which is pictured. Only the person changes the first.

import { byId, make } from "./common.js";

/** The sessions that have a browser. @type {string[]} */
let open = [];
/** The session of the question that the person is looking at. @type {string | undefined} */
let asking;
/** A session whose agent has asked the person to take over. @type {string | undefined} */
let handed;
/** The person has chosen a session, or has made a call in it. */
let settled = false;

/** @returns {string} */
export const ownSession = () => byId("session").value;

/** Until the person has a session in use, the picture is of one that has a browser. */
export function picturedSession() {
  return asking ?? handed ?? (settled || open.includes(ownSession()) ? ownSession() : open[0] ?? ownSession());
}

/** @param {string} name */
export function chooseSession(name) {
  settled = true;
  byId("session").value = name;
}

/** @param {string | undefined} session */
export function followQuestion(session) {
  asking = session;
}

/** @param {string | undefined} session */
export function followHandover(session) {
  handed = session;
}

/** @param {string[]} names Those that have a browser. */
export function showSessions(names) {
  open = names;
  const [select, own] = [byId("session"), ownSession()];
  const listed = [...new Set(["default", own, ...open])].sort();
  if (`${listed}` !== `${[...select.options].map((option) => option.value)}`) {
    select.replaceChildren(...listed.map((name) => make("option", { value: name }, name)));
    select.value = own;
  }
}
