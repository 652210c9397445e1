// The hooks' one entry point. They live in the page's own world, because that is where its timers are.

import * as editors from "./editors.js";
import * as listeners from "./listeners.js";
import "./pickers.js";
import * as prompts from "./prompts.js";
import * as quiet from "./quiet.js";
import * as tasks from "./tasks.js";
import "./sources.js";
import "./streams.js";

let late = document.readyState !== "loading";
/** The last two requests come from other scripts of ours.
 * @param {protocol.HookRequest | {op: "borrowed"} | {op: "listens", element: Element}} request */
export default function handle(request) {
  listeners.attend();
  editors.attend();
  if (request.op === "arm" || request.op === "wait") prompts.attend();
  switch (request.op) {
    case "arm": return request.if_idle && !tasks.idle() ? "false" : quiet.arm();
    case "wait": return quiet.wait(request);
    case "drawn": return quiet.drawn();
    case "borrowed": return listeners.borrowed();
    case "listens": return listeners.note(request.element);
    // That the page answers is all that is asked.
    case "alive": break;
    case "halt": quiet.halt(); break;
    // Whether the page had run before the hooks came. It is said once.
    case "late":
      if (!late) return "false";
      late = false;
  }
  return "true";
}
