// Holds the in-page scripts to ES3, so that they run in IE's document mode 5.
import js from "@eslint/js";
import globals from "globals";

// The files of one script share a scope, and each declares its part.
const parts = `util dom kinds tables names identity records facts nodes problem changes priority lines walk snapshot
  locate aim guard fields read view tasks natives patch page ahead quiet listeners wrap files synthetic news logs intents
  codes hidden purpose progress ariaGrid cards rows pager lists calendar sliders selection
  canWrap serial chunks grid markup layout css xnodes xvalues xpath listening requests events editing pointer keys`.split(/\s+/);

const newerMethods = `forEach map filter some every reduce reduceRight bind trim trimStart trimEnd includes startsWith
  endsWith repeat padStart findIndex flat replaceAll matchAll`.split(/\s+/);

// What the injected script may use only through its DOM adapter.
const newerDom = `querySelector querySelectorAll getComputedStyle addEventListener dispatchEvent textContent classList
  dataset closest hasAttribute getElementsByClassName innerWidth innerHeight`.split(/\s+/);

const readonly = (names) => Object.fromEntries(names.split(" ").map((name) => [name, "readonly"]));
const restricted = (names, message) => names.map((property) => ({ property, message }));
const es3Library = [
  ...restricted(newerMethods, "ES3 lacks this."),
  ...["keys", "create", "assign", "entries", "values"].map((property) => ({ object: "Object", property })),
  { object: "Array", property: "isArray" },
  { object: "Date", property: "now" },
];

// Parsers take `[1, 2,]` as ES3, and old JScript gives it three items.
const noTrailingComma = {
  create: (context) => ({
    ArrayExpression(node) {
      if (context.sourceCode.getLastToken(node, 1)?.value === ",") {
        context.report({ node, message: "A trailing comma adds an item in old JScript." });
      }
    },
  }),
};

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["crates/{engine,webhelm}/**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
  { files: ["crates/webhelm/src/console/page/*.js"], languageOptions: { sourceType: "module" } },
  {
    files: ["crates/engine/js/firefox/*.js"],
    languageOptions: { globals: readonly("Services ChromeUtils BrowsingContext WindowGlobalChild Debugger Cc Ci Cr Cu Components") },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }] },
  },
  {
    files: ["crates/page/js/**/*.js", "crates/engine/js/{polyfills,page-events,synthetic-input}/*.js", "crates/engine/js/{once,view}.js"],
    languageOptions: {
      ecmaVersion: 3,
      sourceType: "script",
      globals: {
        ...globals.browser,
        ...Object.fromEntries([...parts, "Promise", "Proxy", "WeakMap", "WeakRef", "WeakSet", "Uint8Array"].map((name) => [name, "writable"])),
      },
    },
    plugins: { es3: { rules: { "no-trailing-comma": noTrailingComma } } },
    rules: {
      "es3/no-trailing-comma": "error",
      "no-redeclare": ["error", { builtinGlobals: false }],
      "no-restricted-globals": ["error", { name: "JSON", message: "Pages break it. Use util.encode." }],
      "no-restricted-properties": ["error", ...es3Library],
      // ES3 has no `catch` without a name.
      "no-unused-vars": ["error", { caughtErrors: "none" }],
    },
  },
  {
    files: ["crates/webhelm/tests/windows/jscript.js"],
    languageOptions: { ecmaVersion: 3 },
    rules: { "no-redeclare": ["error", { builtinGlobals: false }], "no-unused-vars": ["error", { vars: "local" }] },
  },
  {
    files: ["crates/page/js/{injected,legacy,legacy-hooks}/*.js", "crates/page/js/*.js"],
    // The last two test for what mode 9 adds, and use it.
    ignores: ["**/dom-modern.js", "**/legacy/{layout,listening}.js"],
    rules: {
      "no-restricted-globals": ["error", "JSON", "Promise", "Proxy", "WeakMap", "WeakRef", "WeakSet", "getComputedStyle"],
      "no-restricted-properties": ["error", ...es3Library, ...restricted(newerDom, "Go through the DOM adapter.")],
    },
  },
];
