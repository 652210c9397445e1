#!/usr/bin/env node
// npm's `webhelm` command. It runs the binary in this platform's package.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const name = `webhelm-${process.platform}-${process.arch}`;
const given = process.argv.slice(2);

/** @param {string} reason @returns {never} */
function fail(reason) {
  console.error(`webhelm: ${reason}`);
  process.exit(1);
}

function binary() {
  try {
    return createRequire(import.meta.url).resolve(`${name}/webhelm${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(`the package ${name} is missing. Install webhelm again, with its optional dependencies. If there is no such package, build webhelm from source.`);
  }
}

const child = spawn(binary(), given, { stdio: "inherit" });
// A terminal sends its interrupt to the child as well, and a second one would cut a flow's row short.
process.on("SIGINT", () => {});
for (const signal of /** @type {const} */ (["SIGTERM", "SIGHUP"])) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`cannot start the binary of ${name}: ${error.message}`));
child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal ?? "SIGTERM"]));
