// The in-page scripts must run in pages that break the built-ins, and most of them in IE's document mode 5.
import js from "@eslint/js";
import globals from "globals";

const modules = ["crates/page/js/**/*.js", "crates/engine/js/{polyfills,page-events,synthetic-input}/*.js"];

// No old browser is sent these.
const modernOnly = "crates/page/js/{audit,fetch,page-tools}.js";

const newerMethods = `forEach map filter some every reduce reduceRight bind trim trimStart trimEnd includes startsWith
  endsWith repeat padStart findIndex flat replaceAll matchAll`.split(/\s+/);

// What the injected script may use only through its DOM adapter.
const newerDom = `querySelector querySelectorAll getComputedStyle addEventListener dispatchEvent textContent classList
  dataset closest hasAttribute getElementsByClassName innerWidth innerHeight`.split(/\s+/);

// What cannot be lowered to ES3 without a library, or goes through iterators, which a page can break.
const newerSyntax = `ForOfStatement SpreadElement ArrayPattern RestElement ClassBody :function[async=true]
  :function[generator=true] Property[kind!=init]`.split(/\s+/);

const readonly = (names) => Object.fromEntries(names.split(" ").map((name) => [name, "readonly"]));
const restricted = (names, message) => names.map((property) => ({ property, message }));
const es3Library = [
  ...restricted(newerMethods, "ES3 lacks this."),
  ...["keys", "create", "assign", "entries", "values"].map((property) => ({ object: "Object", property })),
  { object: "Array", property: "isArray" },
  { object: "Date", property: "now" },
];

export default [
  { ignores: ["target/", "crates/*/js/bundles/"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["crates/{engine,webhelm}/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["crates/webhelm/src/console/page/*.js"], languageOptions: { sourceType: "module" } },
  { files: ["crates/webhelm/tests/server/generated/*.js"], languageOptions: { globals: readonly("plan log") } },
  {
    files: ["crates/engine/js/firefox/*.js"],
    languageOptions: { globals: readonly("Services ChromeUtils BrowsingContext WindowGlobalChild Debugger Cc Ci Cr Cu Components") },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
  {
    files: modules,
    ignores: [modernOnly],
    languageOptions: { sourceType: "module", globals: globals.browser },
    rules: {
      "no-var": "error",
      "prefer-const": "error",
      "prefer-arrow-callback": "error",
      "object-shorthand": ["error", "properties"],
      "no-restricted-syntax": ["error", ...newerSyntax],
      "no-restricted-globals": ["error", { name: "JSON", message: "Pages break it. Use util.encode." }],
      "no-restricted-properties": ["error", ...es3Library],
      "no-unused-vars": ["error", { caughtErrors: "none" }],
    },
  },
  {
    // These are sent as they stand.
    files: ["crates/engine/js/{once,view}.js", "crates/webhelm/tests/windows/jscript.js"],
    languageOptions: { ecmaVersion: 3 },
    rules: {
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-restricted-properties": ["error", ...es3Library],
      "no-unused-vars": ["error", { vars: "local", caughtErrors: "none" }],
    },
  },
  { files: [modernOnly], languageOptions: { sourceType: "module", globals: globals.browser } },
  { files: ["crates/page/js/listens.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["crates/page/js/{injected,legacy,legacy-hooks}/*.js", "crates/page/js/*.js"],
    // Only the hooks run the editors' adapters. The last two test for what mode 9 adds, and use it.
    ignores: ["**/dom-modern.js", "crates/page/js/editors.js", modernOnly, "**/legacy/{layout,listening}.js"],
    rules: {
      "no-restricted-globals": ["error", "JSON", "Promise", "Proxy", "WeakMap", "WeakRef", "WeakSet", "getComputedStyle"],
      "no-restricted-properties": ["error", ...es3Library, ...restricted(newerDom, "Go through the DOM adapter.")],
    },
  },
];
