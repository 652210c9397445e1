// Long use, many sessions and huge pages: whether the answers stay right, and what becomes of time and memory.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import { BROWSER_FLAGS, CHROMIUM, LOOPBACK_ONLY, webhelm } from "./contenders.mjs";
import { floor } from "./floor.mjs";
import { Home, megabytes, until } from "./home.mjs";
import { printTable, shown } from "./report.mjs";
import { MENU, Site, repeat, table } from "./site.mjs";
import { median, sees } from "./tasks.mjs";

const site = await new Site().start();
const MEASURING = ["--browser-arg", LOOPBACK_ONLY, "--browser-arg=--js-flags=--expose-gc", "--browser-arg=--enable-precise-memory-info"];

/** @typedef {(tool: string, given?: object) => Promise<string>} Call */
/** @typedef {{call: Call, home: Home, server: (kind?: "VmHWM" | "VmRSS") => string}} Running `server` gives its present memory, or its peak. */

/** @param {(running: Running) => Promise<void>} work @param {string[]} [flags] @param {Home} [home] */
async function withServer(work, flags = MEASURING, home = new Home()) {
  const { client } = await webhelm([...flags, "--file-root", home.path])(home).catch((error) => home.remove(0).then(() => Promise.reject(error)));
  /** @type {Call} */
  const call = (tool, given) => client.call(`browser_${tool}`, given).finally(() => client.replies.splice(0));
  try {
    await work({ call, home, server: (kind = "VmRSS") => megabytes(client.server.pid ?? 0, kind).toFixed(1) });
  } finally {
    client.leave();
    await home.remove();
  }
}

/** The scripts' heap in the page's process, ours included, after a collection that also empties the cache of compiled scripts.
 * @param {Call} call */
async function heap(call) {
  return (parseInt(await call("evaluate", { script: "gc({ type: 'major', execution: 'sync', flavor: 'last-resort' }), performance.memory.usedJSHeapSize" })) / 2 ** 20).toFixed(1);
}

/** 5,000 calls over 500 navigations, and then 2,000 clicks in one page that draws itself anew at each. @param {Running} running */
async function long({ call, server }) {
  site.pages["/app"] = `${MENU}<input aria-label=Note><div id=app></div><script>let count = 0; (function draw() {
    app.innerHTML = "<p>Count is " + count + ".</p><button>Add one</button>" + "<p><a href=/>Row</a>".repeat(30);
    app.children[1].onclick = () => { console.log(++count); fetch("/blank").then(draw); }; })()</script>`;
  const rows = [["After", "Server, MB", "Page's heap, MB", "A click, ms"]];
  /** @type {number[]} */
  const times = [];
  /** @param {number} count */
  async function click(count) {
    const started = performance.now();
    sees(await call("click", { target: "text=Add one" }), `Count is ${count}.`);
    times.push(performance.now() - started);
  }
  const note = async (/** @type {string} */ when) => rows.push([when, server(), await heap(call), shown(median(times.splice(0)))]);
  for (let page = 1; page <= 500; page++) {
    await call("navigate", { url: site.url(`/app?${page}`) });
    for (let count = 1; count <= 5; count++) await click(count);
    await call("fill", { fields: [{ target: "label=Note", value: `Page ${page}` }] });
    sees(await call("snapshot"), `Page ${page}`);
    sees(await call("read"), "Count is 5.");
    await call("logs");
    if ([100, 300, 500].includes(page)) await note(`${shown(page * 10)} calls, ${page} navigations`);
  }
  for (let count = 1; count <= 2000; count++) {
    await click(count + 5);
    if (count % 1000 === 0) await note(`${shown(count)} more clicks in one page`);
  }
  printTable(rows);
}

/** Eight browsers at once, each of which must see and send only its own words. @param {Running} running */
async function sessions({ call, server }) {
  site.pages["/own"] = `<input aria-label=Word onchange="localStorage.words = [localStorage.words, value]; fetch('/word', { method: 'POST', body: localStorage.words })">`;
  const started = performance.now();
  await Promise.all([..."abcdefgh"].map(async (session) => {
    let words = "";
    for (let round = 0; round < 25; round++) {
      const value = `${session}${round}`;
      await call("navigate", { url: site.url("/own"), session, timeout_ms: 60_000 });
      sees(await call("fill", { fields: [{ target: "label=Word", value }], session, timeout_ms: 60_000 }), `"${value}"`);
      assert(site.asked["/word"].includes((words += `,${value}`)), `${words} never came`);
    }
  }));
  printTable([["Sessions", "Calls", "ms", "Server, MB"], ["8", "400", shown(performance.now() - started), server()]]);
}

/** What a second session costs as a context, and as a browser of its own. Naming an origin for the account makes each one that. */
async function contexts() {
  const rows = [["Sessions are", "The first opens in, ms", "Each further one, ms", "Eight take, MB"]];
  for (const [name, flags] of Object.entries({ Contexts: [], Browsers: ["--windows-auth", "unused.test"] })) {
    /** @type {number[][]} */
    const [first, further, memory] = [[], [], []];
    for (let round = 0; round < 3; round++) {
      await withServer(async ({ call, home }) => {
        for (const session of "abcdefgh") {
          const started = performance.now();
          await call("session", { action: "open", session });
          (session === "a" ? first : further).push(performance.now() - started);
          sees(await call("navigate", { url: site.url("/form"), session }), "Order");
          await pause(500);
        }
        memory.push(home.browserMegabytes());
      }, ["--browser-arg", LOOPBACK_ONLY, ...flags]);
    }
    rows.push([name, ...[first, further, memory].map((all) => shown(median(all)))]);
  }
  printTable(rows);
}

/** @param {string} url */
async function floorOf(url) {
  const home = new Home();
  const { open, leave } = await floor(home);
  await open(site.url("/blank"));
  await pause(500);
  const started = performance.now();
  sees((await open(url)).slice(-20), "Last one");
  const ms = performance.now() - started;
  leave();
  await home.remove();
  return ms;
}

/** Pages at ten times the usual size. @param {Running} running */
async function huge({ call, home, server }) {
  const last = "<button onclick=\"this.textContent = 'Pressed'\">Last one</button>";
  /** The HTML parser would stop at 512. @param {number} levels @param {string} display */
  const nested = (levels, display) => `<style>div { display: ${display} }</style>${last}<script>let node = document.body;
    for (let level = 0; level < ${levels}; level++) node = node.appendChild(document.createElement("div"));
    node.append(document.querySelector("button"))</script>`;
  site.pages["/frame"] = "<button>In a frame</button>";
  const pages = {
    "5,000 rows": table(5000) + last,
    "50,000 rows": table(50_000) + last,
    "1,000 levels of boxes": nested(1000, "block"),
    "5,000 levels of boxes": nested(5000, "block"),
    "5,000 levels without boxes": nested(5000, "contents"),
    "200 frames": repeat(200, () => "<iframe src=/frame width=120 height=40></iframe>") + last,
    "A 10 MB text": `<p>${"lorem ipsum ".repeat(875_000)}</p>${last}`,
  };
  const rows = [["Page", "Open, ms", "The floor for that", "Click at its end, ms", "Save it, ms", "Server, MB", "Its peak so far"]];
  await call("navigate", { url: site.url("/blank") });
  for (const [name, html] of Object.entries(pages).filter(([name]) => name.includes(process.env.BENCH_PAGE ?? ""))) {
    site.pages["/huge"] = html;
    /** @type {[string, object, string][]} */
    const steps = [
      ["navigate", { url: site.url("/huge") }, "Last one"],
      ["click", { target: "text=Last one" }, "Pressed"],
      name.endsWith("rows") ? ["table", { save_as: "all.csv" }, `${name.split(" ")[0]} of`] : ["read", { save_as: "all.txt" }, "all.txt"],
    ];
    const row = [name];
    for (const [tool, given, wanted] of steps) {
      const started = performance.now();
      const reply = await call(tool, given).catch((error) => `${error}`);
      assert(reply.length <= 16_000);
      row.push(reply.includes(wanted) && !reply.startsWith("Error") ? shown(performance.now() - started) : reply.replace(/^Error: \w+: /, "").split(/[.\n]/)[0]);
    }
    if (name.endsWith("rows")) assert.equal(shown(readFileSync(join(home.path, "all.csv"), "utf8").split("\n").length - 2), name.split(" ")[0]);
    const memory = [server(), server("VmHWM")];
    await call("navigate", { url: site.url("/blank") });
    rows.push([...row.toSpliced(2, 0, name.includes("levels") ? "" : shown(await floorOf(site.url("/huge")))), ...memory]);
  }
  printTable(rows);
}

/** An hour attached to a browser whose 18 tabs never rest, with a call each minute. */
async function hour() {
  site.pages["/busy"] = `<p id=tick>Tick</p><script>setInterval(() => { console.log(tick.textContent = "Tick " + Date.now()); fetch("/blank"); }, 1000)</script>`;
  const [home, flags] = [new Home(), ["--headless", "--remote-debugging-port=0", "--user-data-dir=person", "--disable-background-networking"]];
  home.start([CHROMIUM, ...flags, ...BROWSER_FLAGS, "--js-flags=--expose-gc", "--enable-precise-memory-info", site.url("/busy")], {}, "ignore");
  const file = join(home.path, "person/DevToolsActivePort");
  await until(() => existsSync(file) && readFileSync(file, "utf8").includes("\n"));
  for (let tab = 1; tab < 18; tab++) await fetch(`http://127.0.0.1:${parseInt(readFileSync(file, "utf8"))}/json/new?${site.url("/busy")}`, { method: "PUT" });
  await withServer(async ({ call, server }) => {
    const rows = [["Minute", "Server, MB", "Page's heap, MB"]];
    for (let minute = 0; minute <= 60; minute++) {
      await pause(minute && 60_000);
      await call("wait", { text: "Tick" });
      sees(await call("snapshot"), "Tick");
      if (minute % 15 === 0) rows.push([`${minute}`, server(), await heap(call)]);
    }
    printTable(rows);
  }, ["--cdp", join(home.path, "person")], home);
}

/** @type {Record<string, () => Promise<void>>} */
const LOADS = { long: () => withServer(long), sessions: () => withServer(sessions), contexts, huge: () => withServer(huge), hour };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ["long", "sessions", "contexts", "huge"]) {
  assert(name in LOADS, `There is no load ${name}. There are: ${Object.keys(LOADS).join(", ")}.`);
  await LOADS[name]();
}
