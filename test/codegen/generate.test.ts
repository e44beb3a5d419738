import { join } from "node:path";
import { expect, test } from "vitest";
import { benchFom } from "../../src/bench/fom.js";
import { federateClassName, generateCode } from "../../src/codegen/index.js";
import { build, fom, interactionClass, objectClass, simple, ZOO } from "../encoding/foms.js";
import { folder } from "../support/files.js";
import { HOSTILE } from "./hostile.js";

function generate(modules, somFiles = {}) {
  const { model, soms } = build(modules, somFiles);
  return generateCode(model, soms, { modules: Object.keys(modules) });
}

test("the output does not depend on the order or the folder of the modules", () => {
  const other = fom({ objects: [objectClass("Drink", {}, [objectClass("Tea")]), objectClass("fuel tank")] });
  const one = generate({ "a/zoo.xml": ZOO, "a/hostile.xml": HOSTILE, "a/other.xml": other });
  const two = generate({ "b/other.xml": other, "b/hostile.xml": HOSTILE, "b/zoo.xml": ZOO });
  expect([...two]).toEqual([...one]);
});

test("semantics and units become doc comments", () => {
  const files = generate({
    "pond.xml": fom({
      objects: [objectClass("Fish", [["depth", "Metres", "Below the surface"]], [], { semantics: "A\n   swimmer." })],
      types: [simple("Metres", "HLAfloat64BE", { units: "m" })],
    }),
  });
  expect(files.get("objects.ts")).toContain("/** A swimmer. */\nexport class Fish");
  expect(files.get("objects.ts")).toContain("/** Below the surface. Units: m. */\n  get depth(): Metres");
  expect(files.get("types.ts")).toContain("/** FOM: Metres, HLAfloat64BE in m. */");
});

test("the MIM is left out, except what a SOM uses", () => {
  const modules = { "pond.xml": fom({ interactions: [interactionClass("Bite")] }) };
  expect([...generate(modules).values()].join("")).not.toMatch(/HLAmanager|HLAhandle/);

  const federate = objectClass("HLAfederate", { HLAfederateHandle: undefined }, [], { sharing: "Subscribe" });
  const som = fom({ objects: [objectClass("HLAmanager", {}, [federate], { sharing: "Neither" })] });
  const files = generate(modules, { "watcher.xml": som });
  expect(files.get("objects.ts").match(/(?<=export class )\w+/g)).toEqual(["HLAmanager", "HLAfederate"]);
  expect(files.get("watcher.ts")).toContain('subscribe: ["HLAfederateHandle"]');
});

test.each([
  ["hunter.xml", "HunterFederate"],
  ["scenarios/pond/hunter.som.xml", "HunterFederate"],
  ["traffic-light.SOM.xml", "TrafficLightFederate"],
  ["som.xml", "SomFederate"],
])("%s gives %s", (file, name) => {
  expect(federateClassName({ file })).toBe(name);
});

test("two SOMs with one name are refused", () => {
  const soms = { "a/hunter.xml": fom({}), "b/Hunter.som.xml": fom({}) };
  expect(() => generate({ "pond.xml": fom({}) }, soms)).toThrow("a/hunter.xml and b/Hunter.som.xml would both");
});

test("the benchmark relates its times to the parse", async () => {
  const times = await benchFom([join(folder({ "zoo.xml": ZOO }), "zoo.xml")]);
  expect(times.checkRatio).toBeCloseTo(times.checkMs / times.parseMs);
  expect(times.generateRatio).toBeCloseTo(times.generateMs / times.parseMs);
});

test("an @ in a member's semantics is escaped once", () => {
  const files = generate({
    "pond.xml": fom({ objects: [objectClass("Fish", [["depth", "HLAfloat64BE", "@ rest"]])] }),
  });
  expect(files.get("objects.ts")).toContain("/** \\@ rest */");
});
