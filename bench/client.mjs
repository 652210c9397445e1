// An MCP client on a server's stdin and stdout, which keeps what the model would be sent.

import { createInterface } from "node:readline";

export class Client {
  /** The text of each reply since this was last emptied. @type {string[]} */
  replies = [];
  /** @type {Map<number, (message: any) => void>} */
  #waiting = new Map();
  #lastId = 0;

  /** @param {import("node:child_process").ChildProcess} server */
  constructor(server) {
    this.server = server;
    createInterface(/** @type {import("node:stream").Readable} */ (server.stdout)).on("line", (line) => {
      const message = JSON.parse(line);
      if (!message.method) this.#waiting.get(message.id)?.(message);
    });
    for (const end of ["exit", "error"]) server.on(end, (why) => this.#waiting.forEach((answer) => answer({ error: `${end} ${why}` })));
  }

  /** @param {object} message */
  #send(message) {
    this.server.stdin?.write(JSON.stringify({ jsonrpc: "2.0", ...message }) + "\n");
  }

  /** @param {string} method @param {object} params @returns {Promise<any>} */
  async request(method, params) {
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    const { result, error } = await new Promise((answer) => this.#waiting.set(id, answer));
    this.#waiting.delete(id);
    if (error) throw new Error(`${method}: ${JSON.stringify(error)}`);
    return result;
  }

  async greet() {
    await this.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } });
    this.#send({ method: "notifications/initialized" });
    return this;
  }

  /** @param {string} name @param {object} [given] @returns {Promise<string>} */
  async call(name, given = {}) {
    const { content, isError } = await this.request("tools/call", { name, arguments: given });
    const text = content.map((/** @type {{text?: string}} */ block) => block.text ?? "").join("\n");
    if (process.env.BENCH_VERBOSE) console.error(`> ${name} ${JSON.stringify(given)}\n${text}\n`);
    if (isError) throw new Error(`${name}: ${text}`);
    this.replies.push(text);
    return text;
  }

  /** All pages of `tools/list`. */
  async catalog() {
    let page = await this.request("tools/list", {});
    const tools = page.tools;
    while (page.nextCursor) tools.push(...(page = await this.request("tools/list", { cursor: page.nextCursor })).tools);
    return JSON.stringify({ tools });
  }

  leave() {
    this.server.stdin?.end();
  }
}
