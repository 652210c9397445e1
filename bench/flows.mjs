// A flow's rows a minute beside a script written by hand for Playwright, and its memory on a long sheet.

import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { BROWSER_FLAGS, CHROMIUM, LOOPBACK_ONLY, ROOT, WEBHELM, webhelm } from "./contenders.mjs";
import { Home } from "./home.mjs";
import { printTable, shown } from "./report.mjs";
import { FIELDS, Site, repeat } from "./site.mjs";
import { median } from "./tasks.mjs";

const ROWS = Number(process.env.BENCH_ROWS ?? 100);
const ROUNDS = 3;
const FLAGS = ["--executable-path", CHROMIUM, "--browser-arg", LOOPBACK_ONLY];

const site = await new Site().start();
site.pages["/short"] = "<h1>Order</h1><form action=/orders method=post><label>Name <input name=Name></label><button>Send</button></form>";

/** What the site is to get for a row. @param {number} row */
function order(row) {
  const [Name, Email, Phone] = [`Customer ${row}`, `c${row}@example.com`, `555${row}`];
  return { Name, Email, Phone, Country: row % 2 ? "Norway" : "Togo", Urgent: "true", Notes: `Leave it at door ${row}` };
}

/** Does the job once through MCP, as an agent would. @param {Home} home @param {typeof FIELDS} fields */
async function record(home, fields) {
  const { client, open, submit } = await webhelm([...FLAGS, "--file-root", home.path])(home);
  await client.call("browser_flow", { action: "start" });
  await submit(await open(site.url(fields.length > 1 ? "/form" : "/short")), fields, "Send");
  await client.call("browser_flow", { action: "save", file: "order.toml", inputs: fields.map(({ name, value }) => ({ name, value })) });
  client.leave();
  await once(client.server, "exit");
}

/** @param {number} jobs */
function flow(jobs) {
  return [WEBHELM, "flow", "run", "order.toml", "--rows", "rows.csv", "--jobs", `${jobs}`, "--headless", ...FLAGS];
}

const SCRIPT = [process.execPath, join(ROOT, "bench/by-hand.mjs"), site.url("/form"), CHROMIUM, ...BROWSER_FLAGS];

/** The time is from the first order to the last, and the memory is the last that was seen.
 * @param {string[]} command @param {number} rows */
async function run(command, rows, fields = FIELDS) {
  const home = new Home();
  try {
    await record(home, fields);
    const lines = repeat(rows, (row) => `${Object.values(order(row))}\n`);
    writeFileSync(join(home.path, "rows.csv"), `${Object.keys(order(0))}\n${lines}`);
    const [sent, times] = [(site.asked["/orders"] = []), (site.times["/orders"] = /** @type {number[]} */ ([]))];
    let [own, browser] = [0, 0];
    const look = () => sent.length < rows && ([own, browser] = [home.serverMegabytes(), home.browserMegabytes()]);
    const looking = setInterval(look, rows > 500 ? 5000 : 1e9);
    const [status] = await once(home.start(command, {}, ["ignore", "ignore", "inherit"]), "exit");
    clearInterval(looking);
    const wanted = Array.from({ length: rows }, (_, at) => `${new URLSearchParams(Object.entries(order(at + 1)).slice(0, fields.length))}`);
    assert.deepEqual([status, sent.toSorted()], [0, wanted.sort()]);
    return { rate: ((rows - 1) * 60_000) / (times[rows - 1] - times[0]), own, browser };
  } finally {
    await home.remove();
  }
}

/** @param {Record<string, string[]>} commands */
async function compare(commands) {
  const rates = Object.keys(commands).map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [at, command] of Object.values(commands).entries()) rates[at].push((await run(command, ROWS)).rate);
  }
  printTable([["", ...Object.keys(commands)], ["Rows a minute", ...rates.map((all) => shown(median(all)))]]);
}

/** @type {Record<string, () => Promise<void>>} */
const MEASURES = {
  rate: () => compare({ "A flow": flow(1), "Playwright, by hand": SCRIPT }),
  async jobs() {
    site.delay = 200;
    await compare({ "One job": flow(1), "Two jobs": flow(2) });
    site.delay = 0;
  },
  async memory() {
    const rows = [["Rows", "webhelm's peak, MB", "The browser at the end, MB", "Rows a minute"]];
    for (const count of [1000, 10_000]) {
      const { own, browser, rate } = await run(flow(1), count, FIELDS.slice(0, 1));
      rows.push([shown(count), own.toFixed(1), shown(browser), shown(rate)]);
    }
    printTable(rows);
  },
};
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["rate", "jobs"]) {
  assert(name in MEASURES, `There is no measure ${name}. There are: ${Object.keys(MEASURES).join(", ")}.`);
  await MEASURES[name]();
}
