// Makes the scripts that the binary embeds from their modules. With --check, fails unless they are current.
// The bundles are committed, so that building webhelm needs no Node.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

import { transformAsync } from "@babel/core";
import { parse } from "acorn";
import { rollup } from "rollup";
import { minify } from "terser";

process.chdir(new URL("..", import.meta.url).pathname);

/**
 * A bundle is one expression, which evaluates to its entry's default export.
 * @typedef {object} Bundle
 * @property {string} entry
 * @property {string} [installs] The name under which it stays in the page. Where that is taken, its modules do not run.
 * @property {string} [dom] What `#dom` means in it.
 * @property {boolean} [modern] It never goes to IE, so it is not lowered to ES3.
 * @property {boolean} [copied] It is a package's file, as its makers publish it.
 */

/** @type {Record<string, Record<string, Bundle>>} */
const BUNDLES = {
  "crates/page/js": {
    injected: { entry: "injected/main.js", installs: "__webhelm", dom: "injected/dom-modern.js", modern: true },
    "injected-es3": { entry: "injected/main.js", installs: "__webhelm", dom: "legacy/dom-legacy.js" },
    hooks: { entry: "hooks/main.js", installs: "__webhelmHooks", modern: true },
    "hooks-es3": { entry: "legacy-hooks/main.js", installs: "__webhelmHooks" },
    call: { entry: "call.js" },
    evaluate: { entry: "evaluate.js" },
    storage: { entry: "storage.js" },
    fetch: { entry: "fetch.js", modern: true },
    audit: { entry: "audit.js", modern: true },
    "page-tools": { entry: "page-tools.js", modern: true },
    axe: { entry: "node_modules/axe-core/axe.min.js", copied: true },
  },
  "crates/engine/js": {
    "page-events": { entry: "page-events/main.js", installs: "__webhelmPageEvents" },
    polyfills: { entry: "polyfills/main.js", installs: "__webhelmPolyfills" },
    "synthetic-input": { entry: "synthetic-input/main.js", installs: "__webhelmSyntheticInput" },
  },
};

const ONCE = readFileSync("crates/engine/js/once.js", "utf8");

/** @type {import("@babel/core").TransformOptions} */
const TO_ES3 = {
  sourceType: "script",
  // Old JScript leaks the name of a function expression into the scope around it, and has no symbols.
  presets: [["@babel/preset-env", { targets: "ie 6", loose: true, exclude: ["transform-function-name", "transform-typeof-symbol"] }]],
};

/** @param {string} folder @param {Bundle} bundle */
async function make(folder, { entry, installs, dom, modern, copied }) {
  if (copied) return readFileSync(entry, "utf8");
  const build = await rollup({
    input: resolve(folder, entry),
    plugins: [{ name: "dom", resolveId: (id) => (id === "#dom" && dom ? resolve(folder, dom) : null) }],
    // A getter of the page's may be read for its error alone.
    treeshake: false,
    // Among these are a circle of imports, and a name that its module does not export.
    onwarn(warning) {
      throw new Error(`${entry}: ${warning.message}`);
    },
  });
  const { output } = await build.generate({ format: "iife", name: "bundle", strict: false });
  const body = `function () { ${output[0].code} return bundle; }`;
  const whole = installs ? `(${ONCE})("${installs}", ${body})` : `(${body})()`;
  const lowered = modern ? whole : (await transformAsync(whole, TO_ES3))?.code;
  // It may stand in a page of any encoding.
  const format = { ascii_only: true, max_line_len: 2000, keep_quoted_props: !modern };
  const { code = "" } = await minify(lowered ?? "", { compress: false, ie8: !modern, format });
  if (!modern) parse(code, { ecmaVersion: 3, allowReserved: "never" });
  return code.replace(/;\s*$/, "");
}

for (const [folder, bundles] of Object.entries(BUNDLES)) {
  for (const [name, bundle] of Object.entries(bundles)) {
    const [file, code] = [`${folder}/bundles/${name}.js`, await make(folder, bundle)];
    if (existsSync(file) && readFileSync(file, "utf8") === code) continue;
    if (process.argv.includes("--check")) throw new Error(`${file} is out of date. Run: npm run bundle`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, code);
  }
}
