// A strict stand-in for IEDriverServer, in front of chromedriver and the stand-in for Trident.
//
// It has the real driver's known quirks. What would do harm there is noted as a fault, which fails the test.
// Usage: node iedriver.mjs OPTIONS, where the JSON has `chromedriver` (its URL) and `args` (Chromium's), and may have:
//   failedAttaches, lostWindows  how many sessions fail to start, and lose their window as they start
//   lostClicks                   how many native clicks go nowhere
//   mode                         the document mode of a page that states none, if not 5
//   scale                        the display's scaling, such as 1.5
//   focusRefused                 Windows keeps the focus with another program
//   sleeps                       take the real driver's time over a look for a dialog, input and a failed attach
//   keepScripts, noTrident
// GET /stand-in tells what it has seen. After GET /stand-in/password, the next script is followed by Windows' prompt for one.
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

import { parse } from "acorn";

import { install, run } from "./shim.mjs";

const options = JSON.parse(process.argv[2]);
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";
const LEAVE = "\u2061leave ";
const STANDARD = `browserName browserVersion platformName acceptInsecureCerts pageLoadStrategy proxy setWindowRect timeouts
  strictFileInteractability unhandledPromptBehavior`.split(/\s+/);
/** The commands that leave an open dialog as it is. */
const BESIDE_DIALOGS = /^(\w+ \/alert\/.*|GET \/(screenshot|window|window\/handles)|POST \/window|DELETE )$/;
const WITH_ATOMS = /^\/(elements?$|element\/[^/]+\/(?!value)|execute\/async)/;

const seen = { faults: [], requested: [], actions: 0, scripts: [], commands: [] };
const scale = options.scale ?? 1;
const shim = install(false, options);
/** One session at a time, as with the real one. */
let session = null;

const refusal = (status, error, message) => Object.assign(new Error(message), { status, error });
const fault = (words) => (seen.faults.push(words), refusal(500, "unknown error", words));
const scaled = (rect, by) => Object.fromEntries(Object.entries(rect).map(([side, length]) => [side, Math.round(length * by)]));
const home = () => `http://localhost:${server.address().port}/`;

async function chromedriver(method, path, body) {
  const response = await fetch(options.chromedriver + path, { method, body: method === "POST" ? JSON.stringify(body) : undefined });
  const { value } = await response.json();
  if (!response.ok) throw refusal(response.status, value.error, value.message.split("\n")[0]);
  return value;
}

const send = (method, command, body) => chromedriver(method, `/session/${session.id}${command}`, body);
const execute = (script, ...args) => send("POST", "/execute/sync", { script, args });

/** New windows get the stand-in as they are entered, which is too late only for their pages' own first scripts. */
async function prepareWindow() {
  if (options.noTrident) return;
  await send("POST", "/goog/cdp/execute", { cmd: "Page.addScriptToEvaluateOnNewDocument", params: { source: shim } });
}

async function create(wanted) {
  seen.requested.push(wanted);
  const ie = wanted["se:ieOptions"] ?? {};
  const unknown = Object.keys(wanted).find((name) => !name.includes(":") && !STANDARD.includes(name));
  if (unknown) throw refusal(400, "invalid argument", `${unknown} is an unknown capability`);
  if (wanted.browserName !== "internet explorer" || wanted.acceptInsecureCerts) throw refusal(500, "session not created", "No matching capability sets found.");
  if (ie["ie.ensureCleanSession"]) throw fault("the user's cookies, history and passwords were erased");
  if (wanted.proxy && !ie["ie.usePerProcessProxy"]) throw fault("the system's proxy was changed");
  if (wanted.unhandledPromptBehavior !== "ignore") throw fault("commands would dismiss alerts");
  if (ie.nativeEvents === false) throw fault("the driver's synthetic input was chosen, which no IE can run");
  if (!ie["ie.edgechromium"]) throw fault("Internet Explorer itself was asked for");
  if (!(ie.browserAttachTimeout >= 1000)) throw fault("a failed attach would never end");
  if (/[ "]/.test(ie.initialBrowserUrl)) throw fault("the address would be split on Edge's command line");
  if (seen.requested.length <= options.failedAttaches || ie.initialBrowserUrl === "about:blank") {
    if (options.sleeps) await sleep(2 * ie.browserAttachTimeout + 500);
    throw refusal(500, "session not created", "Unexpected error launching Internet Explorer. Could not find an Internet Explorer window belonging to the process");
  }
  const args = [...options.args, "--headless", "--window-size=1280,860", "--disable-background-networking", "--disable-component-update", "--disable-back-forward-cache", "--disable-smooth-scrolling", "--hide-scrollbars", "--disable-infobars", `--force-device-scale-factor=${scale}`];
  // IE lets any frame's script load a page at the top. Chromium asks for a real click, unless it allows pop-ups.
  const prefs = { "profile.default_content_setting_values.popups": 1 };
  const alwaysMatch = { pageLoadStrategy: "none", unhandledPromptBehavior: "ignore", "goog:chromeOptions": { args, prefs } };
  const { sessionId } = await chromedriver("POST", "/session", { capabilities: { alwaysMatch } });
  session = { id: sessionId, focus: ie.requireWindowFocus, atHome: !ie.initialBrowserUrl, pictures: 0, known: new Map() };
  // It finds its window only a moment after it has started.
  [session.blind, session.lost] = [{ list: 1, other: 1 }, options.lostWindows-- > 0];
  session.current = await send("GET", "/window");
  session.known.set(session.current, { entered: true });
  await prepareWindow();
  // It is blank until its first page comes, and has none before that. chromedriver's own would replace that if it came late.
  while ((await execute("return location.href").catch(() => "")) !== "data:,");
  await execute("location.replace('about:blank')");
  while ((await send("GET", "/url")) !== "about:blank");
  const first = ie.initialBrowserUrl ?? home();
  // No page may go to a file.
  await (first.startsWith("file:") ? send("POST", "/url", { url: first }) : execute("location.replace(arguments[0])", first));
  return { sessionId, capabilities: { browserName: "internet explorer", browserVersion: "11", platformName: "windows", "se:ieOptions": ie } };
}

async function script({ script: body, args }) {
  if (!args) throw refusal(400, "invalid argument", "Missing parameter: args");
  try {
    parse(`(function () {\n${body}\n})`, { ecmaVersion: 3, allowReserved: "never" });
  } catch (error) {
    throw fault(`a script is not ES3, and IE would show its dialog for errors: ${error.message}`);
  }
  // Those that install something make it a configurable property.
  if (options.keepScripts && body.includes("configurable") && !seen.scripts.some((kept) => Math.abs(kept.length - body.length) < 300)) seen.scripts.push(body);
  if (options.noTrident) return execute(body, ...args);
  const wrapped = `if (!window.__trident) return "bare"; document.designMode = "off"; ${run(`function () {\n${body}\n}`)}
    return { result, faults: __trident.faults.splice(0).join("; ") };`;
  let answer = await execute(wrapped, ...args);
  if (answer === "bare") answer = await execute(shim + wrapped, ...args);
  if (answer?.faults) throw fault(answer.faults);
  const result = answer?.result ?? null;
  if (result !== null && typeof result !== "string" && !result[ELEMENT]) throw fault("a result was neither one string nor one element");
  return result;
}

/** A new window is listed only on a second look, and a tab that has been left is not listed at all. */
async function handles() {
  const listed = [];
  for (const handle of await send("GET", "/window/handles")) {
    const known = session.known.get(handle);
    if (!known) session.known.set(handle, {});
    else if (handle === session.current || !known.entered) listed.push(handle);
  }
  return listed;
}

/** Points are in device pixels. A move to where the driver last put the pointer is left out, and any button but the right one is the left. */
function perform(actions) {
  for (const action of actions.flatMap((source) => source.actions)) {
    if (action.type === "pointerDown" && options.lostClicks-- > 0) return null;
    if (action.button === 1) action.button = 0;
    if (action.value === "\ue03d") throw fault("the Meta key was left out of a chord");
    if (action.type === "keyDown" && action.value !== "\ue008" && options.focusRefused) throw fault("keys went to another program");
    if (action.type !== "pointerMove") continue;
    [action.x, action.y] = [action.x / scale, action.y / scale].map(Math.round);
    if (session.pointer === (session.pointer = `${action.x} ${action.y}`)) action.type = "pause";
  }
  return send("POST", "/actions", { actions });
}

async function command(method, path, body) {
  const name = `${method} ${path}`;
  if (WITH_ATOMS.test(path)) throw fault(`${name} runs scripts of the driver's own, which old document modes cannot`);
  const lists = name === "GET /window/handles";
  if (name !== "DELETE " && (session.lost || session.blind[lists ? "list" : "other"]-- > 0)) {
    if (lists) return [];
    throw refusal(404, "no such window", "Unable to get browser");
  }
  if (session.password === "asked" && (!BESIDE_DIALOGS.test(name) || path.startsWith("/alert/"))) {
    if (name === "GET /alert/text") return "";
    session.password = null;
    if (name === "POST /alert/dismiss") return null;
    throw fault(`${name} answered Windows' prompt with an empty password`);
  }
  if (!BESIDE_DIALOGS.test(name) && (await send("GET", "/alert/text").catch(() => ""))?.startsWith(LEAVE)) {
    await send("POST", "/alert/accept", {});
    throw fault(`${name} accepted a leave-page prompt`);
  }
  if (/^POST \/element\/.*\/value$/.test(name)) {
    const files = body.text.split("\n");
    if (!files.every(existsSync) || new Set(files.map(dirname)).size > 1) throw refusal(400, "invalid argument", "Attempting to upload file which does not exist.");
  }
  switch (name) {
    case "POST /execute/sync":
      return script(body).finally(() => (session.password &&= "asked"));
    case "GET /window/rect":
      return scaled(await send(method, path), scale);
    case "POST /window/rect":
      return send(method, path, scaled(body, 1 / scale));
    case "GET /window/handles":
      return handles();
    case "GET /alert/text":
      // The real driver first sleeps 100 ms, in which a timer that is due has its turn.
      if (options.sleeps) await sleep(100);
      await send("POST", "/execute/async", { script: "scheduler.postTask(arguments[0], { delay: 2 })", args: [] }).catch(() => {});
      return (await send(method, path)).replace(LEAVE, "");
    case "GET /screenshot":
      return session.pictures++ % 3 ? send(method, path) : "";
    case "POST /se/file":
      throw refusal(404, "unknown command", "Command not found");
    case "POST /window/new": {
      const opened = await send(method, path, body);
      session.known.set(opened.handle, {});
      return opened;
    }
    case "POST /window":
      await send(method, path, body);
      session.current = body.handle;
      if (!session.known.get(body.handle)?.entered) await prepareWindow().catch(() => {});
      return (session.known.set(body.handle, { entered: true }), null);
    case "POST /url":
      // That crosses a Protected Mode boundary.
      session.lost = session.atHome;
      if (await execute("return !!window.onbeforeunload")) {
        return execute("setTimeout(() => __trident.mayLeave() && location.assign(arguments[0]))", body.url);
      }
      break;
    case "POST /actions":
      seen.actions++;
      if (body.actions.some((source) => source.type === "wheel")) throw refusal(400, "invalid argument", "Invalid action type");
      if (!session.focus) throw fault("input went as window messages, which lose clicks");
      return Promise.resolve(perform(body.actions)).finally(() => options.sleeps && sleep(50));
    case "DELETE ":
      return send(method, path).finally(() => (session = null));
  }
  return send(method, path, body);
}

async function answer(request) {
  if (request.method === "POST" && !request.rawHeaders.includes("Content-Length")) throw refusal(400, "invalid argument", "Missing parameters");
  const body = request.method === "POST" ? await json(request) : undefined;
  const [, id, path] = /^\/session\/([^/]+)(.*)/.exec(request.url) ?? [];
  if (request.url === "/status") return { ready: true, message: "Ready to create session" };
  if (request.url === "/session") return create(body.capabilities.alwaysMatch);
  if (!id) throw refusal(404, "unknown command", "Command not found");
  if (id !== session?.id) throw refusal(404, "invalid session id", `session ${id} does not exist`);
  seen.commands.push(`${request.method} ${path}`);
  return command(request.method, path, body);
}

/** The real driver has no queue: a command that finds another running sleeps in steps of 500 ms. */
let busy = false;

async function inTurn(request) {
  if (busy && request.method !== "DELETE" && request.url.startsWith("/session/")) fault(`${request.url} came while another command was running`);
  while (busy) await sleep(500);
  busy = true;
  return answer(request).finally(() => (busy = false));
}

const server = createServer((request, response) => {
  const reply = (status, value) => response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ value: value ?? null }));
  if (request.url === "/") return response.writeHead(200, { "content-type": "text/html" }).end("<title>WebDriver</title>This is the initial start page.");
  if (request.url === "/favicon.ico") return reply(404);
  if (request.url === "/stand-in/password") session.password = "due";
  if (request.url.startsWith("/stand-in")) return reply(200, seen);
  // It drops a connection that was kept alive, as the next command is sent.
  if (request.socket.used) return request.socket.destroy();
  request.socket.used = true;
  inTurn(request).then(
    (value) => reply(200, value),
    (error) => reply(error.status ?? 500, { error: error.error ?? "unknown error", message: error.message }),
  );
});
server.listen(0, "127.0.0.1", () => console.log(`Listening on port ${server.address().port}`));
