// Puts the stand-in for Trident together, and runs webhelm's scripts under it.
import { readFileSync } from "node:fs";

/** IE's five million statements, at some thirty for each read of the DOM. */
const MOST_WORK = 160_000;

const part = (name) => readFileSync(new URL(`${name}.js`, import.meta.url), "utf8");

export const install = (isolated, { focusRefused = false, mode = 5 } = {}) =>
  `if (!window.__trident) { ${part("absent")}; Object.assign(trident, ${JSON.stringify({ isolated, focusRefused, usualMode: mode })}); ${part("dom")}; ${part("events")}; trident.hide();
  Object.defineProperty(window, "__trident", { value: trident }); }`;

/** Statements that call a function of webhelm's, and leave what it gives in `result`. */
export const run = (source) => `
  __trident.before?.();
  [__trident.work, __trident.executing] = [0, true];
  let result;
  try {
    result = __trident.run(() => (${source}).apply(window, arguments));
  } finally {
    __trident.executing = false;
  }
  if (__trident.work > ${MOST_WORK}) __trident.faults.push("a script ran so long that IE would ask whether to stop it: " + __trident.work);`;
