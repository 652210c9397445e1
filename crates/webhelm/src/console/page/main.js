// Starts the console, and follows the server's news.

import { api, byId, make, pause, showTrouble } from "./common.js";
import { startComposer } from "./composer.js";
import { showHandovers } from "./hands.js";
import { showCalls } from "./log.js";
import { showQuestions } from "./questions.js";
import { showSessions } from "./sessions.js";
import { refreshView, startView } from "./view.js";

/** @param {unknown} [error] */
function showConnection(error) {
  const textContent = error ? "Disconnected" : "Live";
  // A screen reader says it again each time that it is set.
  if (byId("connection").textContent !== textContent) Object.assign(byId("connection"), { className: error ? "" : "live", textContent });
  showTrouble(error);
}

async function follow() {
  for (let since = ""; ;) {
    try {
      const news = await api(`news${since}`);
      since = `?since=${news.revision}`;
      showConnection();
      showSessions(news.sessions);
      showCalls(news.calls);
      showQuestions(news.questions);
      showHandovers(news.handovers);
      const isWanted = news.questions.length || news.handovers.some((/** @type {any} */ one) => one.reason);
      document.title = `${isWanted ? "(!) " : ""}webhelm console`;
      refreshView();
    } catch (error) {
      showConnection(error);
      showQuestions([]);
      since = "";
      await pause(1000);
    }
  }
}

try {
  const about = await api("about");
  const badges = [about.version, `${about.toolset} tools`, about.policy ? `policy: ${about.policy}` : "no policy"];
  byId("badges").append(...badges.map((text) => make("span", {}, text)));
  startComposer(about);
  follow();
  startView();
} catch (error) {
  showConnection(error);
}
