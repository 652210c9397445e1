// The browser's own share of each task: a bare CDP or BiDi client that waits for nothing but loads, and reads the page's text.

import { EventEmitter, once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { WebSocket } from "ws";

import { BROWSER_FLAGS, CHROMIUM, FIREFOX, NO_NETWORK } from "./contenders.mjs";

const FLAGS = [
  "--headless", "--remote-debugging-pipe", "--user-data-dir=profile", "--no-first-run", "--disable-background-networking",
  "--disable-component-update", "--disable-back-forward-cache",
  "--disable-features=RenderDocument,WebUIOmniboxPopup,WebUIOmniboxAimPopup",
  "--disable-infobars", "--window-size=1280,860",
];

/** @param {import("./site.mjs").Field[]} fields */
const submitting = (fields) => `for (const { name, value } of ${JSON.stringify(fields)})
  Object.assign(document.forms[0][name], { value, checked: true }); document.forms[0].submit()`;

/** @type {import("./contenders.mjs").Contender} */
export async function floor(home) {
  const browser = home.start([CHROMIUM, ...FLAGS, ...BROWSER_FLAGS, "about:blank"], {}, ["ignore", "ignore", "ignore", "pipe", "pipe"]);
  const [output, input] = /** @type {import("node:stream").Duplex[]} */ (browser.stdio.slice(3));
  const heard = new EventEmitter();
  let [lastId, rest] = [0, ""];
  input.setEncoding("utf8").on("data", (chunk) => {
    const messages = (rest + chunk).split("\0");
    rest = messages.pop() ?? "";
    for (const { id, method, params, result } of messages.map((message) => JSON.parse(message))) heard.emit(method ?? `${id}`, params ?? result);
  });
  /** @type {{sessionId?: string}} */
  const tab = {};
  /** @param {string} method @param {object} [params] @returns {Promise<any>} */
  async function send(method, params = {}) {
    output.write(JSON.stringify({ id: ++lastId, method, params, ...tab }) + "\0");
    return (await once(heard, `${lastId}`))[0];
  }
  /** @param {string} expression */
  const evaluate = async (expression) => (await send("Runtime.evaluate", { expression, returnByValue: true })).result.value;
  /** @param {() => Promise<unknown>} cause */
  const load = (cause) => Promise.all([once(heard, "Page.loadEventFired"), cause()]).then(() => evaluate("document.body.innerText"));

  const attached = once(heard, "Target.attachedToTarget");
  await send("Target.setAutoAttach", { autoAttach: true, waitForDebuggerOnStart: false, flatten: true, filter: [{ type: "page" }] });
  tab.sessionId = (await attached)[0].sessionId;
  await send("Page.enable");
  return {
    open: (url) => load(() => send("Page.navigate", { url })),
    async click() {
      const { x, y } = await evaluate("add.getBoundingClientRect().toJSON()");
      const press = (/** @type {string} */ type) => send("Input.dispatchMouseEvent", { type, x: x + 5, y: y + 5, button: "left", clickCount: 1 });
      await Promise.all(["mousePressed", "mouseReleased"].map(press));
      return evaluate("document.body.innerText");
    },
    submit: (_, fields) => load(() => evaluate(submitting(fields))),
    leave: () => void output.end(),
  };
}

/** @type {import("./contenders.mjs").Contender} */
export async function firefoxFloor(home) {
  mkdirSync(join(home.path, "profile"));
  const flags = ["--headless", "--no-remote", "--profile", "profile", "--remote-debugging-port", "0", "about:blank"];
  const browser = home.start([FIREFOX, ...flags], NO_NETWORK, ["ignore", "ignore", "pipe"]);
  const lines = createInterface(/** @type {import("node:stream").Readable} */ (browser.stderr));
  const address = await new Promise((resolve) => lines.on("line", (line) => line.includes("listening on ws:") && resolve(line.split(" ").pop())));
  const [socket, heard] = [new WebSocket(`${address}/session`), new EventEmitter()];
  socket.on("message", (message) => {
    const { id, method, result } = JSON.parse(`${message}`);
    heard.emit(method ?? `${id}`, result);
    // This acknowledges the message at once, without which Firefox holds the next one back.
    socket.pong();
  });
  await once(socket, "open");
  let lastId = 0;
  /** @param {string} method @param {object} params @returns {Promise<any>} */
  async function send(method, params) {
    socket.send(JSON.stringify({ id: ++lastId, method, params }));
    return (await once(heard, `${lastId}`))[0];
  }
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.setViewport", { context, viewport: { width: 1280, height: 720 } });
  await send("session.subscribe", { events: ["browsingContext.load"] });
  /** @param {string} expression */
  const evaluate = async (expression) => (await send("script.evaluate", { expression, target: { context }, awaitPromise: false })).result.value;
  /** @param {() => Promise<unknown>} cause */
  const load = (cause) => Promise.all([once(heard, "browsingContext.load"), cause()]).then(() => evaluate("document.body.innerText"));
  return {
    open: (url) => load(() => send("browsingContext.navigate", { context, url })),
    async click() {
      const { x, y } = JSON.parse(await evaluate("JSON.stringify(add.getBoundingClientRect())"));
      const actions = [{ type: "pointerMove", x: x + 5, y: y + 5 }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }];
      await send("input.performActions", { context, actions: [{ type: "pointer", id: "mouse", actions }] });
      return evaluate("document.body.innerText");
    },
    submit: (_, fields) => load(() => evaluate(submitting(fields))),
    leave: () => void [socket.terminate(), browser.kill()],
  };
}
