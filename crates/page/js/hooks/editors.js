// Reads and writes an editor for the injected script, which asks with an event at the editor's input.

import { ADAPTERS } from "../editors.js";
import { natives } from "./patch.js";

const NativeEvent = window.CustomEvent;

/** @param {any} event */
function answer(event) {
  const asked = /^(\d) (\w+) ([\s\S]*)/.exec(event.detail);
  if (!asked) return;
  const adapter = ADAPTERS[Number(asked[1])];
  const input = event.composedPath()[0];
  const root = input.closest("." + adapter.root);
  let detail = null;
  try {
    detail = asked[2] === "write" && adapter.write ? "" + adapter.write(root, input, asked[3]) : adapter.read(root, input, asked[2] === "copy");
  } catch (unknownVersion) {
    // The script then has only what is drawn, and says so.
  }
  window.dispatchEvent(new NativeEvent("webhelm-answer", { detail }));
}

export function attend() {
  natives.listen.call(window, "webhelm-editor", answer, true);
}

attend();
