// The tasks. Each counts only if the agent saw its result, and the site has it too.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import { PEERS } from "./contenders.mjs";
import { Home, until } from "./home.mjs";
import { FIELDS } from "./site.mjs";

/** Before each sample. No model calls back to back, which would also put the calls in step with the browser's frames. */
const THINKING_MS = 100;

export const tokeniser = createRequire(join(PEERS, "package.json"))("js-tiktoken").getEncoding("o200k_base");

/** @typedef {{ms: number, replies: string[]}} Sample */
/** @typedef {Record<string, number>} Figures By a task's name, and `ms`, `bytes`, `tokens` or `calls`: `form.ms`. */

export const TASKS = {
  start: "Start, and see the first page",
  click: "Click, and see the result",
  form: "Open a six-field form, fill it, send it, see the receipt",
  vec: "Open and see rustdoc's `Vec` page",
  table: "Open and see a 5,000-row table",
};

/** @param {number[]} values */
export function median(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** @param {string} text @param {string} wanted */
export function sees(text, wanted) {
  assert(text.includes(wanted), `${wanted} is missing from:\n${text.slice(0, 1000)}`);
}

/** Looks again while a step's reply lacks its result.
 * @param {import("./contenders.mjs").Agent} agent @param {string} wanted @param {Promise<string>} step */
export async function lookFor(agent, wanted, step) {
  let seen = await step;
  for (let looks = 0; agent.see && looks < 20 && !seen.includes(wanted); looks++) seen = await agent.see();
  sees(seen, wanted);
  return seen;
}

/** One contender's samples, over several starts. */
export class Trial {
  /** @type {Record<string, Sample[]>} */
  #samples = {};
  /** @type {number[]} */
  #megabytes = [];

  /** @param {import("./contenders.mjs").Contender} contender @param {import("./site.mjs").Site} site */
  constructor(contender, site) {
    this.contender = contender;
    this.site = site;
  }

  /** Starts the server, and does each task, or only the first. @param {boolean} all */
  async round(all) {
    const { site } = this;
    const home = new Home();
    const started = performance.now();
    try {
      const agent = await this.contender(home);
      /** @param {string} task @param {string} wanted @param {() => Promise<string>} work @param {number} [since] */
      const timed = async (task, wanted, work, since) => {
        if (!since) await pause(THINKING_MS + Math.random() * 20);
        since ??= performance.now();
        agent.client?.replies.splice(0);
        const seen = await lookFor(agent, wanted, work());
        (this.#samples[task] ??= []).push({ ms: performance.now() - since, replies: agent.client?.replies.splice(0) ?? [] });
        return seen;
      };
      let page = await timed("start", "Add one", () => agent.open(site.url("/")), started);
      if (all) {
        for (let count = 1; count <= 15; count++) {
          const seen = await timed("click", `Count is ${count}.`, () => agent.click(page, "Add one"));
          if (seen.includes("Section 40")) page = seen;
        }
        site.asked["/clicks"] = [];
        await agent.open(site.url("/blank"));
        assert(await until(() => site.asked["/clicks"].includes("15"), 5000), `the page counted ${site.asked["/clicks"]} clicks`);
        for (let order = 0; order < 5; order++) {
          const next = (site.asked["/orders"] ??= []).length + 1;
          await timed("form", `Receipt ${next}.`, async () => agent.submit(await agent.open(site.url("/form")), FIELDS, "Send"));
          const orders = site.asked["/orders"].slice(next - 1).map((body) => [...new URLSearchParams(body)]);
          assert.deepEqual(orders, [FIELDS.map(({ name, value }) => [name, value])]);
        }
        for (const [task, path, wanted] of [["vec", "/std/vec/struct.Vec.html", "Vec"], ["table", "/table", "Item 1"]]) {
          await agent.open(site.url("/blank"));
          site.asked[path] = [];
          await timed(task, wanted, () => agent.open(site.url(path)));
          assert.equal(site.asked[path].length, 1);
        }
        this.#megabytes.push(home.serverMegabytes());
        if (agent.client) this.#samples.catalog = [{ ms: 0, replies: [await agent.client.catalog()] }];
      }
      await agent.leave();
    } finally {
      await home.remove();
    }
  }

  /** Medians. @returns {Figures} */
  figures() {
    /** @type {Figures} */
    const figures = { "server.MB": median(this.#megabytes) };
    for (const [task, samples] of Object.entries(this.#samples)) {
      const { replies } = samples.toSorted((a, b) => a.replies.join("").length - b.replies.join("").length)[samples.length >> 1];
      figures[`${task}.ms`] = median(samples.map(({ ms }) => ms));
      figures[`${task}.calls`] = replies.length;
      figures[`${task}.bytes`] = Buffer.byteLength(replies.join(""));
      figures[`${task}.tokens`] = tokeniser.encode(replies.join("")).length;
    }
    return figures;
  }
}

/** Those that the command line names, or else all. @template T @param {Record<string, T>} contenders */
export function chosen(contenders) {
  const asked = process.argv.slice(2);
  const unknown = asked.find((name) => !(name in contenders));
  if (unknown) throw new Error(`There is no ${unknown}. There are: ${Object.keys(contenders).join("; ")}.`);
  return Object.fromEntries(Object.entries(contenders).filter(([name]) => !asked.length || asked.includes(name)));
}

/** The contenders take turns, so that the machine's moods fall on all alike.
 * @param {Record<string, import("./contenders.mjs").Contender>} contenders @param {import("./site.mjs").Site} site
 * @returns {Promise<Record<string, Figures>>} */
export async function measure(contenders, site) {
  const rounds = Number(process.env.BENCH_ROUNDS ?? 3);
  const trials = Object.entries(contenders).map(([name, contender]) => ({ name, trial: new Trial(contender, site) }));
  for (let round = 0; round < 3 * rounds; round++) {
    for (const { name, trial } of trials) {
      if (round % 3 === 2) console.error(`Round ${(round + 1) / 3} of ${rounds}: ${name}`);
      await trial.round(round % 3 === 2).catch((error) => {
        console.error(`${name} failed, and the rest of its round is left out: ${error.message}`);
        process.exitCode = 1;
      });
    }
  }
  return Object.fromEntries(trials.map(({ name, trial }) => [name, trial.figures()]));
}
