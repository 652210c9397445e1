// webhelm beside the other servers on one Chromium, and beside its targets.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { ROOT, agentBrowser, devtools, playwright, webhelm } from "./contenders.mjs";
import { floor } from "./floor.mjs";
import { chart, printResults, printTable, shown } from "./report.mjs";
import { Site } from "./site.mjs";
import { chosen, measure } from "./tasks.mjs";

const CONTENDERS = {
  webhelm: webhelm(),
  Playwright: playwright([]),
  "Playwright, tuned": playwright(["--timeout-settle", "0", "--snapshot-mode", "none"]),
  DevTools: devtools,
  "agent-browser": agentBrowser(false),
  "agent-browser, batched": agentBrowser(true),
  Floor: floor,
};

/** A share of the best peer's figure, or a figure. @type {Record<string, {share: number} | {most: number}>} */
const TARGETS = {
  "start.ms": { share: 0.8 },
  "click.ms": { share: 1 / 3 },
  "form.ms": { share: 0.5 },
  "form.bytes": { share: 0.6 },
  "form.calls": { most: 3 },
  "vec.ms": { share: 0.6 },
  "table.ms": { share: 1 / 3 },
  "catalog.bytes": { most: 14_000 },
  "server.MB": { most: 25 },
};

const results = await measure(chosen(CONTENDERS), await new Site().start());
printResults(results);

if (process.argv.length === 2) {
  const peers = Object.keys(results).slice(1, -1);
  const rows = Object.entries(TARGETS).map(([key, target]) => {
    const [ours, best] = [results.webhelm[key], Math.min(...peers.map((name) => results[name][key]))];
    const most = "most" in target ? target.most : target.share * best;
    return [key, shown(ours), shown(best), (ours / best).toFixed(2), shown(most), ours <= most ? "met" : "missed"];
  });
  printTable([["Target", "webhelm", "Best peer", "Share", "At most", ""], ...rows]);
  writeFileSync(join(ROOT, "docs/performance.svg"), chart(results));
}
