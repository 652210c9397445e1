// The requests for approval. One is shown at a time, with the picture of its own session.

import { STEADY_MS, api, byId, make, showTrouble } from "./common.js";
import { followQuestion } from "./sessions.js";

/** @param {{id: number, session: string, text: string}} question */
function card({ id, session, text }) {
  const buttons = [false, true].map((approve) => {
    const onclick = () => {
      for (const button of buttons) button.disabled = true;
      api("answer", { id, approve }).catch(showTrouble);
    };
    return make("button", { disabled: true, className: approve ? "primary" : "", onclick }, approve ? "Approve once" : "Deny");
  });
  // A click that comes sooner was meant for what stood here before.
  setTimeout(() => buttons.forEach((button) => { button.disabled = false; }), STEADY_MS);
  return make("div", { id: `question-${id}`, className: "question" },
    make("strong", {}, "Needs your approval"), make("b", {}, `Session ${session}`), make("p", {}, text), make("small", {}), ...buttons);
}

/** @param {{id: number, session: string, text: string}[]} questions All that wait, oldest first. */
export function showQuestions(questions) {
  const [first] = questions;
  if (!first || !byId(`question-${first.id}`)) byId("questions").replaceChildren(...(first ? [card(first)] : []));
  const more = byId("questions").querySelector("small");
  if (more) more.textContent = questions.length > 1 ? `${questions.length - 1} more waiting` : "";
  followQuestion(first?.session);
}
