// Takes the person's pointer, wheel, keys and paste to the page, which is theirs from the first of them until they hand back.

import { api, byId, onSubmit, showFailure } from "./common.js";
import { followHandover, picturedSession } from "./sessions.js";

/** @typedef {{session: string, reason: string | null, scripted: boolean}} Handover */

const MODIFIERS = ["Control", "Alt", "Meta", "Shift"];

/** @type {Handover[]} */
let handovers = [];
/** @type {{session: string, takes: boolean, events: Record<string, any>[]}[]} */
const queue = [];
let sending = Promise.resolve();
let afterInput = () => {};
/** The size of the page's viewport. */
export const viewport = { width: 1, height: 1 };

const held = () => handovers.find(({ session }) => session === picturedSession());
export const hasPage = () => !!held();

/** Events go out in their order, and those that wait go together. @param {Record<string, any>} event @param {boolean} [takes] */
export function send(event, takes = true) {
  const [session, last] = [picturedSession(), queue.at(-1)];
  if (last?.session === session) {
    if (event.kind === "move" && last.events.at(-1)?.kind === "move") last.events.pop();
    last.events.push(event);
    last.takes ||= takes && !hasPage();
    return;
  }
  queue.push({ session, takes: takes && !hasPage(), events: [event] });
  sending = sending.then(() => api("input", queue.shift())).then(afterInput, showFailure);
}

export function showHeld() {
  const handover = held();
  byId("held").hidden = !handover;
  byId("page").classList.toggle("held", !!handover);
  const warning = handover?.scripted ? " The agent has run a script here: load the page anew before you type a password." : "";
  byId("why").textContent = `${handover?.reason ? `The agent asks: “${handover.reason}”` : "You have the page, and the agent waits."}${warning}`;
}

/** @param {Handover[]} all */
export function showHandovers(all) {
  handovers = all;
  followHandover(all.find(({ reason }) => reason)?.session);
}

/** @param {MouseEvent} event */
function pointOf({ clientX, clientY }) {
  const box = byId("picture").getBoundingClientRect();
  const within = (/** @type {number} */ share, /** @type {number} */ size) => Math.min(Math.max(share * size, 0), size - 1);
  return { x: within((clientX - box.left) / box.width, viewport.width), y: within((clientY - box.top) / box.height, viewport.height) };
}

/** @param {KeyboardEvent} event */
function pressed(event) {
  const { key } = event;
  const isLetter = [...key].length === 1;
  // AltGr, and Alt on a Mac, only choose the character.
  const isPlain = isLetter && !event.metaKey && (!event.ctrlKey || event.altKey) && !(event.altKey && /[a-z\d]/i.test(key));
  const modifiers = isPlain ? [] : MODIFIERS.filter((name) => event.getModifierState(name));
  const pastes = (key.toLowerCase() === "v" && !isPlain) || (key === "Insert" && event.shiftKey);
  if (key === "Escape" && event.shiftKey) return byId(hasPage() ? "hand-back" : "drawn").focus();
  // Until the page is the person's, Tab only passes through.
  if (event.isComposing || pastes || [...MODIFIERS, "AltGraph", "CapsLock", "Dead", "Process", "Unidentified"].includes(key)) return;
  if (key === "Tab" && !hasPage()) return;
  event.preventDefault();
  send({ kind: "key", key, modifiers });
}

/** @param {() => void} onInput */
export function startHands(onInput) {
  afterInput = onInput;
  const keys = /** @type {HTMLTextAreaElement} */ (byId("keys"));
  let down = false;
  /** @param {string} kind @param {MouseEvent} event */
  const click = (kind, event) =>
    send({ kind, at: pointOf(event), button: ["left", "middle", "right"][event.button] ?? "left", count: Math.min(event.detail || 1, 3) }, kind === "down");
  keys.onmousedown = (event) => {
    down = true;
    showFailure();
    click("down", event);
  };
  addEventListener("mouseup", (event) => {
    if (down) click("up", event);
    down = false;
  });
  addEventListener("mousemove", (event) => {
    if (down || (hasPage() && event.target === keys)) send({ kind: "move", at: pointOf(event) }, false);
  });
  keys.oncontextmenu = (event) => event.preventDefault();
  keys.addEventListener("wheel", (event) => {
    if (!hasPage()) return;
    event.preventDefault();
    send({ kind: "wheel", at: pointOf(event), dx: event.deltaX, dy: event.deltaY }, false);
  }, { passive: false });
  keys.onkeydown = pressed;
  // What is pasted or composed lands in the field, and goes on from there.
  const pass = (/** @type {any} */ event) => {
    if (event.isComposing || !keys.value) return;
    send({ kind: "paste", text: keys.value });
    keys.value = "";
  };
  for (const name of ["input", "compositionend"]) keys.addEventListener(name, pass);

  /** @param {boolean} accept */
  function answer(accept) {
    send({ kind: "answer", accept, text: byId("answer").hidden ? null : byId("answer").value });
    byId("answer").value = "";
  }
  onSubmit(byId("asked"), () => answer(true));
  byId("dismiss").onclick = () => answer(false);
  byId("hand-back").onclick = () => {
    const session = picturedSession();
    sending = sending.then(() => api("hand-back", { session })).catch(showFailure);
  };
}
