import fc from "fast-check";
import { expect, test } from "vitest";
import { power } from "../../src/agents/power.js";

test("power is as near to the operator as rounding allows", () => {
  const within = (min, max) => fc.double({ min, max, noNaN: true });
  const exponents = fc.oneof(within(-20, 20), fc.integer({ min: -20, max: 20 }));
  const property = fc.property(within(1e-6, 1e6), exponents, (base, exponent) => {
    expect(Math.abs(power(base, exponent) / base ** exponent - 1)).toBeLessThan(1e-14);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("power treats the special values as the operator does", () => {
  const special = [0, -0, 1, -1, -2, 3, Infinity, -Infinity, NaN];
  for (const base of special)
    for (const exponent of [...special, 0.5]) expect(power(base, exponent)).toBe(base ** exponent);
});
