import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CycleDraft } from "../../src/world/draft.js";
import { EntitySet } from "../../src/world/entities.js";
import { merge } from "../../src/world/merge.js";
import { parseOrder } from "../../src/world/order.js";
import { entityOf } from "../../src/world/frozen-json.js";

const occasion = { seed: 1, number: 1, time: 1, dt: 1, intentions: [] };

test("changes that have travelled as JSON rebuild a state exactly", () => {
  const value = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.string(), fc.array(fc.boolean()));
  const fields = fc.dictionary(fc.constantFrom("x", "y", "2", "toString"), value);
  const state = fc
    .array(fc.tuple(fc.constantFrom("A", "B"), fc.constantFrom("1", "2", "10"), fields))
    .map((list) => new EntitySet(list.map((each) => entityOf(...each))));
  fc.assert(
    fc.property(state, state, (before, after) => {
      const rebuilt = before.with(JSON.parse(JSON.stringify(after.changesSince(before))));
      expect(rebuilt.all()).toEqual(after.all());
      expect(JSON.stringify(rebuilt.all())).toBe(JSON.stringify(after.all()));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("only what has changed is a change", () => {
  const before = new EntitySet(["a", "b"].map((id) => entityOf("Jar", id, { beans: 1, place: { x: 1 } })));
  const draft = new CycleDraft("rule", before, occasion);
  draft.set("a", { beans: 2, place: { x: 1 } });
  expect(draft.entities.changesSince(before)).toEqual([{ id: "a", fields: { beans: 2 } }]);
  expect(before.find("a").beans).toBe(1);
});

test("a rule cannot change an entity in place, or store what a token could not carry", () => {
  const draft = new CycleDraft("rule", new EntitySet(), occasion);
  const jar = draft.create("Jar", { place: { x: 1 } });
  const loop = {};
  loop.self = loop;
  expect(jar.id).toBe("rule-1-1");
  expect(() => (jar.place.x = 2)).toThrow(/read only/);
  expect(() => draft.set(jar, { beans: NaN })).toThrow("rule-1-1.beans holds NaN");
  expect(() => draft.set(jar, { beans: new Map() })).toThrow("holds a Map");
  expect(() => draft.set(jar, { loop })).toThrow("holds itself");
  expect(() => draft.set(jar, { kind: "Pot" })).toThrow("cannot change its id or kind");
  expect(() => draft.create("Jar", {}, jar.id)).toThrow("already");
  expect(() => draft.destroy("b")).toThrow('no entity "b"');
});

test("a field that grows by one level at a time meets the limit, so a checkpoint or a token can always be read", () => {
  const draft = new CycleDraft("rule", new EntitySet(), occasion);
  let jar = draft.create("Jar", { past: null });
  const grow = () => (jar = draft.set(jar, { past: [jar.past] }));
  for (let level = 1; level < 64; level++) grow();
  expect(new EntitySet(structuredClone(draft.all())).all()).toEqual([jar]);
  expect(grow).toThrow("rule-1-1.past is nested more than 64 deep");
});

test("the arbiter gives each claim the same chance", () => {
  const wins = { a: 0, b: 0, c: 0 };
  for (let time = 0; time < 3000; time++)
    wins[new CycleDraft("rule", new EntitySet(), { ...occasion, time }).arbitrate(["a", "b", "c"])[0]]++;
  for (const count of Object.values(wins)) expect(Math.abs(count - 1000)).toBeLessThan(100);
});

describe("merging branches", () => {
  const base = new EntitySet([entityOf("Jar", "a", { beans: 10, lid: true })]);
  const merged = (policy, ...rules) => {
    const branches = rules.map((apply) => {
      const draft = new CycleDraft("rule", base, occasion);
      apply(draft);
      return draft.entities.changesSince(base);
    });
    return base.with(merge(base, branches, policy)).find("a");
  };
  const set = (fields) => (draft) => draft.set("a", fields);

  test.each([
    ["first", 7],
    ["last", 11],
    ["add", 8],
  ])("%s gives %d", (policy, beans) => {
    expect(merged(policy, set({ beans: 7 }), set({ beans: 11 })).beans).toBe(beans);
    expect(merged(policy, (draft) => draft.destroy("a"), set({ beans: 11 }))).toBeUndefined();
  });

  test("fail takes agreement and different fields, and nothing else", () => {
    expect(merged("fail", set({ beans: 7 }), set({ beans: 7 })).beans).toBe(7);
    expect(merged("fail", set({ lid: undefined }), set({ beans: 7 }))).toStrictEqual({
      id: "a",
      kind: "Jar",
      beans: 7,
    });
    expect(() => merged("fail", set({ beans: 7 }), set({ beans: 8 }))).toThrow("a.beans");
    expect(() => merged("fail", set({ beans: 7 }), (draft) => draft.destroy("a"))).toThrow("change a in");
  });
});

test.each([
  ["a (b", "do not match"],
  ["a b)", "do not match"],
  ["a | | b", "each side"],
  ["a A", "twice"],
  ["combt", 'Did you mean "combat"'],
  ["(".repeat(100_000), "nested"],
])("a bad order is refused (%#)", (text, cause) => {
  expect(() => parseOrder(text, ["a", "b", "combat"])).toThrow(cause);
});
