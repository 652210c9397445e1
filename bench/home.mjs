// A temporary folder for one server, and the processes that run in it.

import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const BROWSER = /^\/usr\/(lib|bin)\/.*(chrom|firefox|webkit|Xvfb|bwrap|dbus)|^\/opt\//i;

/** @param {() => unknown} holds @param {number} [ms] @returns {Promise<boolean>} */
export async function until(holds, ms = 30_000) {
  for (const end = Date.now() + ms; !(await holds()); await pause(5)) if (Date.now() > end) return false;
  return true;
}

/** @param {number} pid @param {string} name */
function about(pid, name) {
  try {
    return name === "exe" || name === "cwd" ? readlinkSync(`/proc/${pid}/${name}`) : readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** @param {number} pid @param {"VmHWM" | "VmRSS"} kind The peak, or the present. */
export function megabytes(pid, kind) {
  return Number(new RegExp(`${kind}:\\s*(\\d+)`).exec(about(pid, "status"))?.[1] ?? 0) / 1024;
}

export class Home {
  path = mkdtempSync(join(tmpdir(), "bench-"));

  /** @param {string[]} command @param {Record<string, string>} [variables] @param {import("node:child_process").StdioOptions} [stdio] */
  start([program, ...flags], variables = {}, stdio = ["pipe", "pipe", "ignore"]) {
    const env = { PATH: process.env.PATH, HOME: this.path, TMPDIR: this.path, ...variables };
    return spawn(program, flags, { cwd: this.path, env, stdio });
  }

  /** What was started here, daemons too. Chromium writes over its variables, and keeps its folder. */
  processes() {
    const pids = readdirSync("/proc").map(Number).filter(Boolean);
    return pids.filter((pid) => about(pid, "cwd") === this.path || about(pid, "environ").split("\0").includes(`HOME=${this.path}`));
  }

  /** The peak memory of all but the browser. */
  serverMegabytes() {
    const servers = this.processes().filter((pid) => !BROWSER.test(about(pid, "exe")));
    return servers.reduce((sum, pid) => sum + megabytes(pid, "VmHWM"), 0);
  }

  /** The browser's present memory, with each shared page counted once. */
  browserMegabytes() {
    const browsers = this.processes().filter((pid) => BROWSER.test(about(pid, "exe")));
    return browsers.reduce((sum, pid) => sum + Number(/^Pss:\s*(\d+)/m.exec(about(pid, "smaps_rollup"))?.[1] ?? 0) / 1024, 0);
  }

  /** @param {number} [ms] How long the processes get to end by themselves. */
  async remove(ms = 5000) {
    await until(() => !this.processes().length, ms);
    for (const pid of this.processes()) {
      try {
        process.kill(pid, "SIGKILL");
      } catch {
        // It has just ended.
      }
    }
    await until(() => !this.processes().length);
    rmSync(this.path, { recursive: true, force: true, maxRetries: 10 });
  }
}
