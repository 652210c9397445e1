// The form in which a person chooses a tool and edits its arguments, and the quick buttons.

import { STEADY_MS, api, byId, make, onSubmit, pause, showFailure } from "./common.js";
import { hasPage, send as sendInput } from "./hands.js";
import { showPictures } from "./pictures.js";
import { chooseSession, ownSession } from "./sessions.js";

/**
 * @typedef {{type: string, enum?: string[], description?: string, items?: Schema, properties?: Record<string, Schema>,
 *   required?: string[]}} Schema
 * @typedef {{name: string, about: string, schema: Schema}} Tool
 * @typedef {Record<string, any>} Arguments
 */

/** @type {Tool[]} */
let tools = [];
/** @type {Record<string, any>} */
let shortcuts = {};
/** What was last written for each tool. @type {Map<string, string>} */
const drafts = new Map();
/** The calls that are under way, or have only just been sent. @type {Set<string>} */
const recent = new Set();

const chosen = () => /** @type {Tool} */ (tools.find((tool) => tool.name === byId("tool").value));

/** A value to start from. An object gets what it requires, or else its first text. @param {Schema} schema @returns {any} */
function blank(schema) {
  if (schema.items) return [blank(schema.items)];
  if (!schema.properties) return schema.enum?.[0] ?? { string: "", boolean: false }[schema.type] ?? 0;
  const all = Object.entries(schema.properties);
  const wanted = all.filter(([name, inner], index) => schema.required?.includes(name) ?? (!index && inner.type === "string"));
  return Object.fromEntries(wanted.map(([name, inner]) => [name, blank(inner)]));
}

/** The arguments as they are written, or null with the fault shown. @returns {Arguments | null} */
function read() {
  try {
    const written = JSON.parse(byId("arguments").value.trim() || "{}");
    if (written?.constructor !== Object) throw new Error("write an object, as in {}");
    byId("fault").textContent = "";
    return written;
  } catch (error) {
    byId("fault").textContent = `The arguments are not right: ${/** @type {Error} */ (error).message}`;
    return null;
  }
}

/** @param {Arguments} written */
function write(written) {
  byId("arguments").value = JSON.stringify(written, null, 2);
  drafts.set(chosen().name, byId("arguments").value);
}

function showTool() {
  const { name, about, schema } = chosen();
  byId("about").textContent = about;
  byId("fault").textContent = "";
  byId("arguments").value = drafts.get(name) ?? JSON.stringify(blank(schema), null, 2);
  const optional = Object.entries(schema.properties ?? {}).filter(([key]) => !schema.required?.includes(key) && key !== "session");
  byId("optional").replaceChildren(...optional.map(([key, inner]) => {
    const onclick = () => {
      const written = read();
      if (written) write({ ...written, [key]: written[key] ?? blank(inner) });
    };
    return make("button", { type: "button", title: inner.enum?.join(", ") ?? inner.description ?? inner.type, onclick }, `+ ${key}`);
  }));
}

/** Makes a ref the target of the chosen tool, or of a click if that tool takes none. @param {string} reference */
export function useTarget(reference) {
  byId("composer").open = true;
  const target = Object.fromEntries(Object.entries(shortcuts.target).map(([key, value]) => [key, value ?? reference]));
  const takes = (/** @type {string} */ key) => key in (chosen().schema.properties ?? {});
  if (!takes("fields") && !Object.keys(target).every(takes)) {
    byId("tool").value = shortcuts.act;
    showTool();
  }
  const written = read();
  if (!written) return;
  if (takes("fields")) {
    const others = [written.fields ?? []].flat().filter((field) => field?.target);
    write({ ...written, fields: others.some((field) => field.target === reference) ? others : [...others, { ...target, value: "" }] });
  } else {
    write({ ...written, ...target });
  }
}

/** Makes a call, unless it repeats one that is under way: a slow double click, or a key that is held.
 * @param {string} tool @param {Arguments} given */
async function send(tool, given) {
  const call = { tool, arguments: given, session: ownSession() };
  const key = JSON.stringify(call);
  if (recent.has(key)) return;
  chooseSession(call.session);
  const answer = api("call", call);
  recent.add(key);
  Promise.allSettled([answer, pause(STEADY_MS)]).then(() => recent.delete(key));
  try {
    const { failed, text, pictures } = await answer;
    showFailure(failed && text.split("\n").slice(0, 4).join("\n"));
    if (pictures.length) await showPictures(pictures);
  } catch (error) {
    showFailure(error);
  }
}

/** @param {{tools: Tool[], shortcuts: Record<string, any>}} about */
export function startComposer(about) {
  ({ tools, shortcuts } = about);
  byId("tool").replaceChildren(...tools.map((tool) => make("option", {}, tool.name)));
  byId("tool").onchange = showTool;
  byId("arguments").oninput = () => drafts.set(chosen().name, byId("arguments").value);
  byId("order").onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) byId("order").requestSubmit();
  };
  onSubmit(byId("order"), () => {
    const written = read();
    if (written) send(chosen().name, written);
  });
  onSubmit(byId("address"), () => {
    const url = byId("url").value;
    if (hasPage()) sendInput({ kind: "go", url });
    else send(shortcuts.navigate[0], { url });
  });
  for (const button of byId("address").querySelectorAll("button")) {
    const shortcut = shortcuts[button.dataset.shortcut];
    button.hidden = !shortcut;
    if (button.type === "button") button.onclick = () => send(shortcut[0], shortcut[1]);
  }
  showTool();
}
