// webhelm beside the other servers on one Chromium, and beside its targets.

import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { ON_CHROMIUM, ROOT } from "./contenders.mjs";
import { floor } from "./floor.mjs";
import { chart, printResults, printTable, shown } from "./report.mjs";
import { Site } from "./site.mjs";
import { chosen, measure } from "./tasks.mjs";

/** A share of the floor's figure or of the best unbatched peer's, or a figure. @type {[string, "floor" | "peer" | "", number][]} */
const TARGETS = [
  ["start.ms", "floor", 1.1], ["click.ms", "floor", 1.6], ["form.ms", "floor", 1.6], ["form.ms", "peer", 0.4],
  ["vec.ms", "floor", 1.1], ["table.ms", "floor", 1.1], ["form.bytes", "peer", 0.6], ["form.calls", "", 3],
  ["catalog.bytes", "", 14_000], ["server.MB", "", 25],
];

const results = await measure(chosen({ ...ON_CHROMIUM, Floor: floor }), await new Site().start());
printResults(results);

if (process.argv.length === 2) {
  const peers = Object.keys(ON_CHROMIUM).slice(1).filter((name) => !name.includes("batched"));
  const rows = TARGETS.map(([key, beside, most]) => {
    const ours = results.webhelm[key] / { floor: results.Floor[key], peer: Math.min(...peers.map((name) => results[name][key])), "": 1 }[beside];
    return [key, beside, beside ? ours.toFixed(2) : shown(ours), `${most}`, ours <= most ? "met" : "missed"];
  });
  printTable([["Target", "Beside", "webhelm", "At most", ""], ...rows]);
  writeFileSync(join(ROOT, "docs/performance.svg"), chart(results));
}
