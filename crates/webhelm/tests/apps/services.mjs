// Starts and ends the programs that an application needs, on loopback.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));
export const VENV = join(ROOT, "target/apps-venv/bin");
export const PASSWORD = "pass-for-the-apps";

export async function until(what, holds) {
  for (const end = Date.now() + 120_000; Date.now() < end; await pause(100)) if (await holds()) return;
  throw new Error(`Waited in vain for ${what}.`);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function answers(port) {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect").then(() => !!socket.destroy(), () => false);
}

/** One job's folder and programs. */
export class Services {
  folder = mkdtempSync(join(tmpdir(), "webhelm-app-"));
  #children = [];
  #servers = [];

  path(name) {
    return join(this.folder, name);
  }

  run(program, args, options) {
    return execFileSync(program, args, { cwd: this.folder, encoding: "utf8", stdio: "pipe", ...options }).trim();
  }

  /** Starts a program, and waits until it listens on `port`. */
  async start(port, program, args, { env, cwd = this.folder } = {}) {
    const log = this.path(`${port}.log`);
    const output = openSync(log, "w");
    const child = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ["ignore", output, output], detached: true });
    this.#children.push(child);
    await until(`${program} to listen`, () => {
      if (child.exitCode !== null) throw new Error(`${program} has ended:\n${readFileSync(log, "utf8")}`);
      return answers(port);
    });
  }

  /** Serves a folder of PHP, and returns its address. */
  async php(port, folder, env) {
    const settings = ["-d", "opcache.enable_cli=1", "-d", `session.save_path=${this.folder}`];
    await this.start(port, "php", [...settings, "-S", `127.0.0.1:${port}`, "-t", folder], { env: { PHP_CLI_SERVER_WORKERS: "3", ...env } });
    return `http://127.0.0.1:${port}`;
  }

  /** Runs a server of this process, and returns its port. */
  async listen(server) {
    this.#servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return server.address().port;
  }

  /** Ends the programs that have been started. */
  async stop() {
    const running = this.#children.filter((child) => child.exitCode === null && !child.signalCode);
    await Promise.all(running.map((child) => process.kill(-child.pid) && once(child, "exit")));
  }

  async end() {
    for (const server of this.#servers) server.close().closeAllConnections?.();
    await this.stop();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
