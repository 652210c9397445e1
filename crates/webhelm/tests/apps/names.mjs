// Compares webhelm's names with those that Chromium computes, on each page that a job comes by.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { buildSync } from "esbuild";

import { ROOT } from "./services.mjs";

const LEAST_SHARE = 0.98;
const SCRIPTS = join(ROOT, "crates/page/js/injected");

/** It runs in the page. Names may differ as a locator's may: in case, spacing, and a `:` or `*` at an end.
 * What Chromium says twice, for an icon and its words, webhelm is to say once. */
const COMPARE = `
  import * as dom from "#dom"; import * as kinds from "./kinds.js"; import * as names from "./names.js"; import * as roles from "./roles.js";
  const plain = (name) => name.replace(/[\\s\\u200b\\ue000-\\uf8ff]/g, "").replace(/^\\*|[:*]+$/g, "").toLowerCase();
  export const all = dom.query("*").filter((el) => roles.declared(el) && kinds.visible(el) && plain(el.computedName)).map((el) => {
    const ours = names.of(el, kinds.of(el));
    const same = ours.endsWith("\\u2026") ? plain(el.computedName).startsWith(plain(ours.slice(0, -1))) : [1, 2].some((times) => plain(ours).repeat(times) === plain(el.computedName));
    return [kinds.of(el) + " " + JSON.stringify(el.computedName.trim()), same ? "" : JSON.stringify(ours)];
  });`;

export class NameComparison {
  /** Ours where it differs, by Chromium's. Each kind and name counts once. */
  #found = new Map();
  #count = 0;
  #script = buildSync({
    stdin: { contents: COMPARE, resolveDir: SCRIPTS }, alias: { "#dom": join(SCRIPTS, "dom-modern.js") },
    bundle: true, minify: true, write: false, globalName: "compared",
  }).outputFiles[0].text;

  async compare(client, folder) {
    const script = `() => { ${this.#script}; return compared.all; }`;
    const { isError, content } = await client.request("tools/call", { name: "browser_evaluate", arguments: { script, save_as: `names-${++this.#count}.json` } });
    if (isError) throw new Error(content[0].text);
    for (const [theirs, ours] of JSON.parse(readFileSync(join(folder, `names-${this.#count}.json`), "utf8"))) {
      this.#found.set(theirs, this.#found.get(theirs) || ours);
    }
  }

  /** Prints the differences, and says whether they are few enough. */
  report() {
    const differing = [...this.#found].filter(([, ours]) => ours);
    for (const [theirs, ours] of differing) console.log(`${theirs} is named ${ours}`);
    const same = this.#found.size - differing.length;
    console.log(`${same} of ${this.#found.size} names are as Chromium computes them.`);
    return same / this.#found.size >= LEAST_SHARE;
  }
}
