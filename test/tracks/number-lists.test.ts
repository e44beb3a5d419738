import { expect, test } from "vitest";
import { numberReader } from "../../src/formats/csv/numbers.js";
import { PackedList } from "../../src/tracks/read/number-lists.js";

test.each([
  ["even", (i) => 7 + 3 * i],
  ["within a byte", (i) => (i % 256) - 9],
  ["just past a byte", (i) => i % 257],
  ["just past two bytes", (i) => (i % 3 === 2 ? 65_536 : 0)],
  ["fractions", (i) => 1.7e9 + i / 30],
])("a packed list gives back its numbers: %s", (_, valueAt) => {
  const [list, values] = [new PackedList(), Array.from({ length: 10_000 }, (_, i) => valueAt(i))];
  for (const value of values) list.push(value);
  expect(values.map((_, i) => list.get(i))).toEqual(values);
});

test("a cell is read to the same bits as by Number", () => {
  const read = numberReader(["1.5"], ",");
  const cells = Array.from({ length: 5000 }, (_, i) => (Math.sin(i) * 10 ** (i % 9)).toFixed(i % 17));
  for (const all of [cells, ["-0", "5.", ".5", "007", "999999999999999", "1e3"]])
    expect(all.map((cell) => read(cell, "x"))).toEqual(all.map(Number));
  expect(["", "-"].map((cell) => read(cell, "x"))).toEqual([NaN, NaN]);
  expect(() => read("1.2.3", "x")).toThrow("not a number");
});
