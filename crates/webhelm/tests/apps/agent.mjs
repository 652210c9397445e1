// Stands in for a model: it knows of a page only what webhelm's replies have said.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";

import { Client } from "../../../../bench/client.mjs";
import { ROOT } from "./services.mjs";

const BINARY = process.env.APPS_WEBHELM ?? join(ROOT, "target/debug/webhelm");
const BROWSER_FLAGS = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--enable-blink-features=ComputedAccessibilityInfo"];

export class Agent {
  calls = 0;
  bytes = 0;
  /** It says what it wants of a page that it only passes through. */
  finds = true;
  /** Called after each reply. */
  after = async () => {};
  #lines = [];

  async start(folder) {
    const flags = ["--headless", "--file-root", folder, ...BROWSER_FLAGS.map((flag) => `--browser-arg=${flag}`)];
    /** Runs another of webhelm's commands, and returns what it has printed. */
    this.shell = (words) => spawnSync(BINARY, [...words, ...flags], { cwd: folder, encoding: "utf8" }).output.join("");
    this.client = await new Client(spawn(BINARY, flags, { stdio: ["pipe", "pipe", "inherit"] })).greet();
    return this;
  }

  async call(tool, given = {}) {
    if (!this.finds && tool !== "snapshot") given = { ...given, find: undefined };
    this.calls++;
    const reply = await this.client.call(`browser_${tool}`, given).catch((error) => {
      this.bytes += Buffer.byteLength(error.message);
      throw error;
    });
    this.bytes += Buffer.byteLength(reply);
    this.#lines.push(...reply.split("\n").filter((line) => !line.startsWith("- ")));
    await this.after();
    return reply;
  }

  #known(label, beside) {
    const start = `${label} [`;
    const line = this.#lines.findLast((line) => line.includes(start) && line.includes(beside));
    return line?.slice(line.indexOf(start) + start.length).split("]")[0];
  }

  /** The latest ref of `kind "name"`, on a line that also has `beside`. If no reply has had it, that costs further calls. */
  async ref(label, beside = "") {
    const words = beside || /"(.*)"/.exec(label)[1];
    if (!this.#known(label, beside)) await this.call("snapshot", { find: words });
    if (!this.#known(label, beside)) await this.call("wait", { target: `role=${label.replace(/ (".*")/, "[name=$1]")}` });
    return this.#known(label, beside) ?? Promise.reject(new Error(`No reply has ${label}.`));
  }

  async click(label, { beside, ...more } = {}) {
    return this.call("click", { target: await this.ref(label, beside), ...more });
  }

  /** A key is `kind "name"`, or else a locator. */
  async fill(values, more) {
    const fields = [];
    for (const [label, value] of Object.entries(values)) {
      const target = /^\w+ "/.test(label) ? await this.ref(label) : label;
      fields.push({ target, value: typeof value === "string" ? value : JSON.stringify(value) });
    }
    return this.call("fill", { fields, ...more });
  }

  /** Waits for a text, unless the reply has it already. */
  async see(reply, text) {
    if (!reply.includes(text)) await this.call("wait", { text });
  }

  async leave() {
    this.client.leave();
    await once(this.client.server, "exit");
  }
}
