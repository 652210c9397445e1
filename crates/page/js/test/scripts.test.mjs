// The in-page scripts' pure parts. All that needs a DOM is in the conformance suite.
import assert from "node:assert/strict";
import test from "node:test";
import vm from "node:vm";

import { buildSync } from "esbuild";

// A realm with none of what ES5 added, as in IE's oldest document modes.
const realm = vm.createContext({});
vm.runInContext(
  `for (const name of ["indexOf", "forEach", "map", "filter", "some", "every", "reduce"]) delete Array.prototype[name];
  delete String.prototype.trim; delete Function.prototype.bind; delete Array.isArray; delete Object.keys; delete this.JSON;`,
  realm,
);
const load = (module) => {
  const { outputFiles } = buildSync({ entryPoints: [new URL(module, import.meta.url).pathname], bundle: true, write: false, format: "cjs" });
  return vm.runInContext(`(function (module) { ${outputFiles[0].text}; return module.exports; })({})`, realm);
};
const [util, identity] = ["../util.js", "../injected/identity.js"].map(load);

function seeded(seed) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  return { below, pick: (items) => items[below(items.length)] };
}

const pieces = (row) => row.split(" | ").map((text) => ({ sort: "text", text }));
const unexplained = (before, after) => identity.unexplained(before, after, true)?.length ?? "another";

test("any plain value is written as JSON that reads back, with whole characters only", () => {
  const { below, pick } = seeded(1);
  const text = () => Array.from({ length: below(6) }, () => pick([..."a\"\\\n\0\u2028é", "\ud83d", "\ude00"])).join("");
  const value = (depth) =>
    pick([
      text,
      () => below(2000) / 8 - 100,
      () => pick([true, false, null]),
      () => (depth ? Array.from({ length: below(4) }, () => value(depth - 1)) : []),
      () => (depth ? { a: value(depth - 1), 'k"': value(depth - 1) } : {}),
    ])();
  const wellFormed = (_, item) => (typeof item === "string" ? item.toWellFormed() : item);
  for (let round = 0; round < 2000; round++) {
    const original = value(3);
    assert.deepEqual(JSON.parse(util.encode(original)), JSON.parse(JSON.stringify(original), wellFormed));
  }
});

test("figures that differ need evidence, and words that differ are another record", () => {
  assert.equal(unexplained(pieces("Alice | 12:00"), pieces("Alice | 12:00")), 0);
  assert.equal(unexplained(pieces("Alice | 12:00 | $5.00"), pieces("Alice | 12:30 | $7.50")), 2);
  assert.equal(unexplained(pieces("1 | Alice"), pieces("1 | Bob")), "another");
  assert.equal(unexplained(pieces("Alice"), pieces("Alice | Saved")), "another");
});

test("the field that the agent has set explains itself and the total after it", () => {
  const line = (item, field, total) => [...pieces(item), { sort: "field", ...field }, ...pieces(total)];
  const before = line("Pump", { text: "1" }, "5.00");
  assert.equal(unexplained(before, line("Pump", { text: "3", was: "1" }, "15.00")), 0);
  assert.equal(unexplained(before, line("Pump", { text: "3" }, "15.00")), 2);
  assert.equal(unexplained(before, line("Hose", { text: "3", was: "1" }, "15.00")), "another");
});

test("no row passes for one that differs from it", () => {
  const { below, pick } = seeded(2);
  const columns = [() => pick(["Alice", "Bob"]), () => `${below(3)}:30`, () => `${below(3)}.50`, () => `INV-${below(3)}`];
  for (let round = 0; round < 2000; round++) {
    const makers = Array.from({ length: 1 + below(3) }, () => pick(columns));
    const [one, other] = [0, 1].map(() => makers.map((make) => make()).join(" | "));
    assert.equal(unexplained(pieces(one), pieces(other)) === 0, one === other, `${one} beside ${other}`);
  }
});
