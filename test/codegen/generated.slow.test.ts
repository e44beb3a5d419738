import { mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ESLint } from "eslint";
import fc from "fast-check";
import { format } from "prettier";
import ts from "typescript";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { generateCode, generateSkeleton } from "../../src/codegen/index.js";
import { writeOutput } from "../../src/codegen/output.js";
import { planCode } from "../../src/codegen/plan.js";
import { decode, dynamicCodecs, encode, fromJson, toJson } from "../../src/encoding/index.js";
import { build, buildShared, fom, interactionClass, objectClass, sharedJson, ZOO } from "../encoding/foms.js";
import { fromHex, toHex, valuesOf } from "../encoding/values.js";
import { lacksShared, root } from "../support/files.js";
import { HOSTILE, HOSTILE_SOMS } from "./hostile.js";

const pond = (pike, fish) =>
  fom({
    objects: [objectClass("Pike", pike), objectClass("Fish", { depth: "Metres" }, [], { sharing: fish })],
    interactions: [interactionClass("Bite", { at: "Point" })],
  });

/** Code as users write it. A line with the directive fails the type check if the compiler accepts it. */
const USER_CODE = `
import { registerCodec } from "fusim";
import { type Addresses, HunterFederate, type Odd, type Term } from "./index.js";

declare module "fusim" {
  interface CustomTypes { Addresses: string[] }
}
registerCodec<Addresses>("Addresses", { write() {}, read: () => ["a"], initial: () => [] });
export const raw: Odd = new Uint8Array(3);
export const total = (term: Term): number => (term.kind === "Real" ? term.number : total(term.sum.left));

export default class Hunter extends HunterFederate {
  override step(): void {
    const pike = this.Pike.create({ position: { x: 1, y: this.Fish.all[0].depth } });
    this.Bite.send({ at: pike.position });
    // @ts-expect-error The SOM does not publish it.
    pike.hunger = 1;
    // @ts-expect-error The SOM only subscribes to it.
    this.Fish.all[0].depth = 1;
    // @ts-expect-error A record is a value.
    pike.position.x = 1;
    // @ts-expect-error A field is missing.
    this.Bite.send({ at: { x: 1 } });
  }
}`;

const noShared = lacksShared("the real FOMs and the encoding vectors");
const inFoms = (files = []) => files.map((file) => `foms/${file}`);
const builders = {
  zoo: () =>
    build(
      { "zoo.xml": ZOO, "pond.xml": pond({ position: "Point", hunger: "Metres" }) },
      { "hunter.som.xml": pond({ position: "Point" }, "Subscribe") },
    ),
  hostile: () => build({ "hostile.xml": HOSTILE }, HOSTILE_SOMS),
  empty: () => build({ "empty.xml": fom({}) }, { "idle.xml": fom({}) }),
};
if (!noShared) {
  builders.vectors = () => buildShared(["encoding/types.xml"]);
  for (const { name, files, soms } of sharedJson("foms", "manifest.json").sets) {
    builders[name] = () => buildShared(inFoms(files), inFoms(soms));
  }
}

const sets = {};
let dir;
const load = (set) => import(join(dir, set, "index.ts"));

beforeAll(() => {
  dir = realpathSync(mkdtempSync(join(tmpdir(), "fusim-test-")));
  writeFileSync(join(dir, "package.json"), '{ "type": "module" }');
  for (const [name, builder] of Object.entries(builders)) {
    const { model, soms } = builder();
    const files = generateCode(model, soms, { modules: [`${name}.xml`] });
    soms.forEach((som, i) => files.set(`skeleton-${i}.ts`, generateSkeleton(model, som, "./index.js")));
    writeOutput(join(dir, name), files);
    sets[name] = { model, files, plan: planCode(model, soms) };
  }
  writeFileSync(join(dir, "zoo", "user.ts"), USER_CODE);
});
afterAll(() => rmSync(dir, { recursive: true, force: true }));

test("everything passes the strict compiler, and misuse does not", () => {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root, {}, join(root, "tsconfig.json"));
  const paths = Object.keys(sets).flatMap((set) => readdirSync(join(dir, set)).map((name) => join(dir, set, name)));
  const program = ts.createProgram(paths, { ...options, noUnusedLocals: true, noUnusedParameters: true });
  const problems = paths.flatMap((path) => {
    const file = program.getSourceFile(path);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  });
  expect(options.strict).toBe(true);
  expect(ts.formatDiagnostics(problems.slice(0, 20), ts.createCompilerHost(options))).toBe("");
}, 300_000);

test.each(["zoo", "hostile", "empty"])("%s passes the linter", async (set) => {
  const eslint = new ESLint({ cwd: root });
  for (const [name, text] of sets[set].files) {
    const [{ messages }] = await eslint.lintText(text, { filePath: join(root, "scenarios", name) });
    expect(messages, name).toEqual([]);
  }
});

test.each(["zoo", "empty", ...(noShared ? [] : ["restaurant", "space"])])("%s is as prettier has it", async (set) => {
  for (const text of sets[set].files.values()) {
    expect(text).toBe(await format(text, { parser: "typescript", printWidth: 120 }));
  }
});

/** The typed array must hold the very bytes of the encoding, apart from their order. */
function expectPacked({ array, lanes, littleEndian, load, store }, value, bytes) {
  const numbers = new array(lanes + 1);
  store(numbers, 1, value);
  expect(load(numbers, 1)).toEqual(value);
  const view = new DataView(bytes.buffer);
  const get = `get${array.name.replace("Array", "")}`;
  expect(bytes.length).toBe(lanes * array.BYTES_PER_ELEMENT);
  expect([...numbers.subarray(1)]).toEqual(
    Array.from({ length: lanes }, (_, lane) => view[get](lane * array.BYTES_PER_ELEMENT, littleEndian)),
  );
}

function outcome(work) {
  try {
    return work();
  } catch (error) {
    expect(error.name).toBe("DecodeError");
    return error.message;
  }
}

test.each(Object.keys(builders))("in %s, generated and dynamic codecs agree and round-trip", async (set) => {
  const { model, plan } = sets[set];
  const code = await load(set);
  const dynamicOf = dynamicCodecs(model);
  const own = model.dataTypes.filter(({ name, standard }) => !standard && !name.startsWith("HLA"));
  expect(own.filter(({ name }) => !plan.types.has(name))).toEqual([]);

  for (const [name, { shape, identifier }] of plan.types) {
    const [generated, dynamic] = [code[`${identifier}Codec`], dynamicOf(name)];
    const facts = ({ name, boundary, packed, initial }) => [name, boundary, packed?.lanes, initial()];
    expect(facts(generated)).toEqual(facts(dynamic));
    expect(decode(generated, encode(generated, generated.initial())), name).toEqual(generated.initial());

    const property = fc.property(valuesOf(shape), fc.nat(), (value, cut) => {
      const bytes = encode(generated, value);
      expect(toHex(bytes), name).toBe(toHex(encode(dynamic, value)));
      const part = bytes.subarray(0, cut % (bytes.length + 1));
      expect(outcome(() => decode(generated, part))).toEqual(outcome(() => decode(dynamic, part)));
      for (const codec of [generated, dynamic]) {
        expect(decode(codec, bytes), name).toEqual(value);
        if (codec.packed) expectPacked(codec.packed, value, bytes);
      }
    });
    fc.assert(property, { seed: 3, numRuns: plan.types.size > 100 ? 5 : 25 });
  }
});

test.skipIf(noShared)("every vector matches in both directions, with both kinds of codec", async () => {
  const { model } = sets.vectors;
  const code = await load("vectors");
  const vectors = [
    ...sharedJson("encoding", "vectors.json"),
    { type: "Trailer", value: { values: [], end: 7 }, hex: "0000000000000007" },
    {
      type: "Tagged",
      value: { tag: 1, reading: { kind: "Empty" }, end: 3 },
      hex: "0100000000000000000000000000000003",
    },
  ];
  expect(vectors.length).toBeGreaterThan(70);
  for (const { type, value, hex } of vectors) {
    for (const codec of [dynamicCodecs(model)(type), ...(type.startsWith("HLA") ? [] : [code[`${type}Codec`]])]) {
      expect(toHex(encode(codec, fromJson(model, type, value))), type).toBe(hex);
      expect(toJson(decode(codec, fromHex(hex))), type).toEqual(value);
    }
  }
});

describe("hostile names", () => {
  test("give distinct classes", async () => {
    const classes = Object.entries(await load("hostile")).filter(([, value]) => value.fom);
    expect(
      Object.fromEntries(classes.map(([name, { fom }]) => [name, fom.name.replace("HLAobjectRoot.", "")])),
    ).toEqual({
      HLAobjectRoot: "HLAobjectRoot",
      Fish: "Fish",
      Fish$: "fish",
      FishWater: "Fish.Water",
      Drink: "Drink",
      DrinkWater: "Drink.Water",
      Class: "class",
      HlaObjectObject: "HlaObject",
      FederateObject: "Federate",
      ObjectObject: "Object",
      X3d: "3d",
      FuelTank: "fuel-tank",
      Proto__: "__proto__",
      FishInteraction: "HLAinteractionRoot.Fish",
      Again: "HLAinteractionRoot.Fish.Again",
    });
    expect(globalThis.hacked).toBeUndefined();
  });

  test("give distinct properties, each on its own column", async () => {
    const { FishWater, Again, FishInteraction } = await load("hostile");
    const { members } = FishWater.fom;
    const properties = new Map(members.map(({ name, property }) => [name, property]));
    expect(new Set(properties.values()).size).toBe(members.length);
    const names = ["class", "constructor", "__proto__", "id$", "id", "$row", "a_b", "3d", "größe"];
    const expected = ["class", "constructor$", "__proto__$", "id$", "id$$", "$row$", "a_b", "_3d", "größe"];
    expect(names.map((name) => properties.get(name))).toEqual(expected);

    const row = Object.assign(Object.create(FishWater.prototype), { $columns: members.map(() => new Map()), $row: 4 });
    for (const { name, property } of members) row[property] = name;
    expect(row.$columns.map((column) => column.get(4))).toEqual([...properties.keys()]);
    expect(members.map(({ property }) => row[property])).toEqual([...properties.keys()]);
    expect(Again.fom.members).toEqual(FishInteraction.fom.members);
  });
});
