// How each server is started, and the fewest and cheapest calls in which it does each step.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { Client } from "./client.mjs";

/**
 * Each step gives the text in which the agent sees its result. `page` is the text in which it saw the page.
 * @typedef {object} Agent
 * @property {Client} [client]
 * @property {(url: string) => Promise<string>} open
 * @property {(page: string, button: string) => Promise<string>} click
 * @property {(page: string, fields: import("./site.mjs").Field[], button: string) => Promise<string>} submit
 * @property {() => Promise<string>} [see] For a server that can reply before the result is there.
 * @property {() => Promise<unknown> | void} leave
 */
/** @typedef {(home: import("./home.mjs").Home) => Promise<Agent>} Contender */

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
export const PEERS = join(ROOT, "target/peers");
export const WEBHELM = process.env.BENCH_WEBHELM ?? join(ROOT, "target/release/webhelm");
const SEARCH = "command -v chromium || command -v chromium-browser || command -v google-chrome";
export const CHROMIUM = execFileSync("sh", ["-c", SEARCH], { encoding: "utf8" }).trim();
export const FIREFOX = execFileSync("sh", ["-c", "command -v firefox-esr || command -v firefox"], { encoding: "utf8" }).trim();
export const LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
export const BROWSER_FLAGS = [LOOPBACK_ONLY, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
/** Firefox takes its proxy from the environment, and never uses it for loopback. Nothing listens there. */
export const NO_NETWORK = { http_proxy: "http://127.0.0.1:9", https_proxy: "http://127.0.0.1:9", no_proxy: "127.0.0.1,localhost" };

const [FIELD, PRESSED] = [/\b(textbox|password|combobox|select|checkbox) "/, /\b(link|button) "/];

/** The ref of the last control that has a name, which a star may follow, or else of one whose name begins so.
 * @param {string} page @param {string} name @param {RegExp} roles @param {RegExp} form A ref, which is after the name or else before it. */
function refOf(page, name, roles, form) {
  const names = [`${name}\\W*?"`, name].map((ending) => new RegExp(`${roles.source}\\W*${ending}`));
  const named = names.find((named) => named.test(page)) ?? names[0];
  const line = page.split("\n").findLast((line) => named.test(line) && form.test(line)) ?? "";
  const ref = (form.exec(line.slice(line.search(named))) ?? form.exec(line))?.[1];
  if (!ref) throw new Error(`no ${name} in:\n${page.slice(0, 5000)}`);
  return ref;
}

/** @param {string} name */
function peer(name) {
  return [process.execPath, join(PEERS, "node_modules/.bin", name)];
}

/** @param {string[]} flags @returns {(home: import("./home.mjs").Home) => Promise<Agent & {client: Client}>} */
export function webhelm(flags = ["--executable-path", CHROMIUM, "--browser-arg", LOOPBACK_ONLY]) {
  return async (home) => {
    const client = await new Client(home.start([WEBHELM, "--headless", ...flags], NO_NETWORK)).greet();
    /** @param {string} page @param {string} name */
    const ref = (page, name, roles = FIELD) => refOf(page, name, roles, /\[(e\d+)\]/);
    return {
      client,
      open: (url) => client.call("browser_navigate", { url }),
      click: (page, button) => client.call("browser_click", { target: ref(page, button, PRESSED) }),
      submit: (page, fields) =>
        client.call("browser_fill", { fields: fields.map(({ name, value }) => ({ target: ref(page, name), value })), submit: true }),
      leave: () => client.leave(),
    };
  };
}

/** Its actions put their snapshots into files, so seeing takes a call. @param {string[]} flags @returns {Contender} */
export function playwright(flags) {
  return async (home) => {
    const config = { browser: { browserName: "chromium", launchOptions: { executablePath: CHROMIUM, args: BROWSER_FLAGS, chromiumSandbox: false } } };
    writeFileSync(join(home.path, "config.json"), JSON.stringify(config));
    const client = await new Client(home.start([...peer("playwright-mcp"), "--headless", "--isolated", "--config", "config.json", ...flags])).greet();
    /** @param {string} page @param {string} name */
    const ref = (page, name, roles = FIELD) => refOf(page, name, roles, /\[ref=(\w+)\]/);
    const see = () => client.call("browser_snapshot");
    /** @type {Agent["click"]} */
    const click = (page, button) => client.call("browser_click", { target: ref(page, button, PRESSED) }).then(see);
    return {
      client, click, see,
      open: (url) => client.call("browser_navigate", { url }).then(see),
      async submit(page, fields, button) {
        await client.call("browser_fill_form", { fields: fields.map(({ name, kind, value }) => ({ target: ref(page, name), name, type: kind, value })) });
        return click(page, button);
      },
      leave: () => client.leave(),
    };
  };
}

/** @type {Contender} */
export async function devtools(home) {
  const flags = ["--headless", "--isolated", "--viewport=1280x720", "--no-usage-statistics", "--no-performance-crux", `--executablePath=${CHROMIUM}`];
  const command = [...peer("chrome-devtools-mcp"), ...flags, ...BROWSER_FLAGS.map((flag) => `--chromeArg=${flag}`)];
  const client = await new Client(home.start(command, { CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1" })).greet();
  /** @param {string} name @param {object} [given] */
  const call = (name, given) => client.call(name, { pageId: 1, ...given });
  /** @param {string} page @param {string} name */
  const uid = (page, name, roles = FIELD) => refOf(page, name, roles, /uid=(\w+)/);
  /** @type {Agent["click"]} */
  const click = (page, button) => call("click", { uid: uid(page, button, PRESSED), includeSnapshot: true });
  return {
    client, click,
    see: () => call("take_snapshot"),
    open: (url) => call("navigate_page", { url }).then(() => call("take_snapshot")),
    async submit(page, fields, button) {
      await call("fill_form", { elements: fields.map(({ name, value }) => ({ uid: uid(page, name), value })) });
      return click(page, button);
    },
    leave: () => client.leave(),
  };
}

/** With `batched`, each step is one call of a tool that only its debugging profile has. @param {boolean} batched @returns {Contender} */
export function agentBrowser(batched) {
  return async (home) => {
    const variables = { AGENT_BROWSER_EXECUTABLE_PATH: CHROMIUM, AGENT_BROWSER_ARGS: BROWSER_FLAGS.join("\n") };
    const binary = join(PEERS, `package/bin/agent-browser-linux-${process.arch}`);
    const client = await new Client(home.start([binary, "mcp", ...(batched ? ["--tools", "core,debug"] : [])], variables)).greet();
    /** @param {string} page @param {string} name */
    const ref = (page, name, roles = FIELD) => "@" + refOf(page.replaceAll("\\n", "\n").replaceAll('\\"', '"'), name, roles, /ref=(e\d+)/);
    /** Runs commands, and then takes a snapshot. @param {string[][]} commands */
    async function run(commands) {
      if (batched) return client.call("agent_browser_batch", { commands: [...commands, ["snapshot"]], omitCommand: true });
      for (const [verb, first, value] of commands) {
        const rest = verb === "fill" ? { text: value } : verb === "select" ? { values: [value] } : {};
        await client.call(`agent_browser_${verb}`, verb === "open" ? { url: first } : { selector: first, ...rest });
      }
      return client.call("agent_browser_snapshot", { interactive: false });
    }
    const verbs = { textbox: "fill", combobox: "select", checkbox: "check" };
    return {
      client,
      see: () => run([]),
      open: (url) => run([["open", url]]),
      click: (page, button) => run([["click", ref(page, button, PRESSED)]]),
      submit: (page, fields, button) => run([
        ...fields.map(({ name, kind, value }) => [verbs[kind], ref(page, name), ...(kind === "checkbox" ? [] : [value])]),
        ["click", ref(page, button, PRESSED)],
      ]),
      leave: () => client.call("agent_browser_close").then(() => client.leave()),
    };
  };
}

/** @type {Contender} */
export async function firefoxDevtools(home) {
  const command = [...peer("firefox-devtools-mcp"), "--headless", "--viewport=1280x720", `--firefoxPath=${FIREFOX}`];
  const client = await new Client(home.start(command, NO_NETWORK)).greet();
  /** A field has no name here, and follows its label. @param {string} page @param {string} name */
  const uid = (page, name) => /uid=(\w+) (input|select|textarea|button)/.exec(page.slice(page.lastIndexOf("\n", page.indexOf(`"${name}`))))?.[1];
  // Otherwise it leaves out labels and cells.
  const see = () => client.call("take_snapshot", { maxLines: 500, includeAll: true });
  /** @type {Agent["click"]} */
  const click = (page, button) => client.call("click_by_uid", { uid: uid(page, button) }).then(see);
  return {
    client, click, see,
    open: (url) => client.call("navigate_page", { url }).then(see),
    async submit(page, fields, button) {
      const typed = fields.filter(({ kind }) => kind !== "checkbox");
      await client.call("fill_form_by_uid", { elements: typed.map(({ name, value }) => ({ uid: uid(page, name), value })) });
      for (const { name } of fields.filter(({ kind }) => kind === "checkbox")) await client.call("click_by_uid", { uid: uid(page, name) });
      return click(page, button);
    },
    leave: () => client.leave(),
  };
}

export const ON_CHROMIUM = {
  webhelm: webhelm(),
  Playwright: playwright([]),
  "Playwright, tuned": playwright(["--timeout-settle", "0", "--snapshot-mode", "none"]),
  DevTools: devtools,
  "agent-browser": agentBrowser(false),
  "agent-browser, batched": agentBrowser(true),
};
