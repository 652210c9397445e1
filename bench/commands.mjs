// The commands that each action costs on classic WebDriver alone, and in IE mode on the stand-in for its driver.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

import { BROWSER_FLAGS, ROOT, webhelm } from "./contenders.mjs";
import { Home, until } from "./home.mjs";
import { printTable } from "./report.mjs";
import { FIELDS, Site } from "./site.mjs";
import { median, sees } from "./tasks.mjs";

const ROUNDS = 7;
/** Before each call, so that nothing that is known from the last one is fresh. */
const THINKING_MS = 700;
const CALLS = ["Open a page, and see it", "Take a snapshot", "Click, and see the result", "Fill six fields, send them, see the receipt"];

/** Starts a server, and gives its port. @param {Home} home @param {string[]} command */
async function listening(home, command) {
  let port = "";
  createInterface(/** @type {import("node:stream").Readable} */ (home.start(command).stdout)).on("line", (line) => {
    port ||= /(?:successfully|Listening) on port (\d+)/.exec(line)?.[1] ?? "";
  });
  await until(() => port);
  return port;
}

/** The median count for each of the calls. @param {Site} site @param {string} [interaction] IE's interaction mode. */
async function count(site, interaction) {
  const home = new Home();
  let port = await listening(home, ["chromedriver", "--port=0"]);
  if (interaction) {
    const options = { chromedriver: `http://127.0.0.1:${port}`, args: BROWSER_FLAGS, mode: 11, sleeps: true };
    port = await listening(home, [process.execPath, join(ROOT, "crates/webhelm/tests/trident/iedriver.mjs"), JSON.stringify(options)]);
  }
  let commands = 0;
  const relay = createServer((incoming, outgoing) => {
    commands++;
    const { method, url: path, rawHeaders: headers } = incoming;
    if (process.env.BENCH_VERBOSE) incoming.once("data", (body) => console.error("  ", `${body}`.match(/(?<="op\\":\\")\w+/g)?.join(" ")));
    if (process.env.BENCH_VERBOSE) console.error(method, path?.replace(/.*session\/\w+/, ""));
    const onward = request({ host: "127.0.0.1", port, method, path, headers, agent: false }, (answer) => answer.pipe(outgoing.writeHead(answer.statusCode ?? 500, answer.headers)));
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(relay.listen(0, "127.0.0.1").unref(), "listening");
  const address = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (relay.address()).port}`;
  const classic = ["--capabilities", '{"webSocketUrl": false}', ...BROWSER_FLAGS.map((flag) => `--browser-arg=${flag}`)];
  const agent = await webhelm(["--webdriver", address, ...(interaction ? ["--browser", "ie", "--interaction-mode", interaction] : classic)])(home);
  /** @type {number[][]} */
  const counts = CALLS.map(() => []);
  /** @param {number} call @param {() => Promise<string>} work @param {string} wanted */
  async function counted(call, work, wanted) {
    await pause(THINKING_MS);
    const before = commands;
    const seen = await work();
    sees(seen, wanted);
    counts[call].push(commands - before);
    return seen;
  }
  await agent.open(site.url("/blank"));
  for (let round = 0; round < Number(process.env.BENCH_ROUNDS ?? ROUNDS); round++) {
    const page = await counted(0, () => agent.open(site.url("/")), "Add one");
    await counted(1, () => agent.client.call("browser_snapshot"), "Add one");
    await counted(2, () => agent.click(page, "Add one"), "Count is 1.");
    const form = await agent.open(site.url("/form"));
    await counted(3, () => agent.submit(form, FIELDS, "Send"), "Receipt");
  }
  agent.leave();
  await once(agent.client.server, "exit");
  await home.remove(0);
  return counts.map(median);
}

const site = await new Site().start();
const columns = [await count(site), await count(site, "native"), await count(site, "background")];
printTable([
  ["Call", "Classic WebDriver", "IE mode, native", "IE mode, background"],
  ...CALLS.map((name, call) => [name, ...columns.map((column) => `${column[call]}`)]),
]);
