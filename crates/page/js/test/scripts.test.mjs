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

const cells = (row) => row.split(" | ");
const same = (before, after, ...others) => identity.same(cells(before), cells(after), () => others.map(cells));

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

test("a record stays itself while its clocks and measures move", () => {
  assert.ok(same("Alice | 12:00:01", "Alice | 12:00:02", "Bob | 12:00:02"));
  assert.ok(same("59 seconds ago | Alice", "1 minute ago | Alice"));
  assert.ok(same("Upload a.txt 40%", "Upload a.txt 41%", "Upload b.txt 41%"));
  assert.ok(same("7 | Alice | 41", "7 | Alice | 42", "8 | Bob | 3"));
  assert.ok(same("ACME | $1,204.50", "ACME | $998.10", "INIT | $3.00"));
  assert.ok(same("Alice", "Alice | Saved", "Bob"));
});

test("a record is another when anything that could identify it changes", () => {
  assert.ok(!same("1 | Alice", "1 | Bob"));
  assert.ok(!same("17 | Alice", "18 | Alice"));
  assert.ok(!same("Order 17", "Order 18"));
  assert.ok(!same("Pump | 17", "Pump | 18", "Pump | 19"));
  assert.ok(!same("09:00", "09:30"));
  assert.ok(!same("09:00 | Free", "09:30 | Free", "10:00 | Free"));
  for (const [before, after] of [["1001", "1002"], ["#7", "#8"], ["A-7", "A-8"], ["007", "008"], ["1/2/2027", "1/3/2027"]]) {
    assert.ok(!same(`Alice | ${before}`, `Alice | ${after}`, "Bob | 5"), before);
  }
});

test("no row of a table passes for another, however far the table has scrolled", () => {
  const { below, pick } = seeded(2);
  const columns = [
    () => pick(["Alice", "Bob", "Pump", "Open"]),
    () => `${below(24)}:${10 + below(50)}`,
    () => `${below(90)}.50`,
  ];
  for (let round = 0; round < 2000; round++) {
    const makers = Array.from({ length: below(4) }, () => pick(columns));
    makers.splice(below(makers.length + 1), 0, pick([(row) => `${1000 + row}`, (row) => `INV-${row}`, (row) => `Name${"xyzw"[row % 4]}${"abc"[row % 3]}`]));
    const rows = Array.from({ length: 12 }, (_, row) => makers.map((make) => make(row)).join(" | "));
    const shift = 1 + below(8);
    assert.ok(!same(rows[0], rows[shift], ...rows.slice(shift + 1, shift + 1 + below(4))), `${rows[0]} passed for ${rows[shift]}`);
  }
});
