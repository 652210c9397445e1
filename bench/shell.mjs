// What a command adds to a call, and what a server takes while it is idle.

import { once } from "node:events";

import { CHROMIUM, LOOPBACK_ONLY, WEBHELM, webhelm } from "./contenders.mjs";
import { Home } from "./home.mjs";
import { printTable } from "./report.mjs";
import { Site } from "./site.mjs";
import { median } from "./tasks.mjs";

const [site, home] = [await new Site().start(), new Home()];

/** @param {string[]} words */
async function command(...words) {
  const [status] = await once(home.start([WEBHELM, ...words], {}, "ignore"), "exit");
  if (status) throw new Error(`${words[0]} has failed`);
}

try {
  const { client, open } = await webhelm()(home);
  await open(site.url("/"));
  const idle = home.serverMegabytes();
  await command("navigate", site.url("/"), "--headless", "--executable-path", CHROMIUM, "--browser-arg", LOOPBACK_ONLY);
  const ways = [() => client.call("browser_snapshot"), () => command("snapshot")];
  const times = ways.map(() => /** @type {number[]} */ ([]));
  for (let round = 0; round < 101; round++) {
    for (const [at, way] of ways.entries()) {
      const started = performance.now();
      await way();
      times[at].push(performance.now() - started);
    }
  }
  printTable([["A snapshot over MCP, ms", "As a command, ms", "The server with one page, MB"], [...times.map(median), idle].map((figure) => figure.toFixed(1))]);
  client.leave();
} finally {
  await command("close");
  await home.remove();
}
