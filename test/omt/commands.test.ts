import { expect, test } from "vitest";
import { fusim } from "../support/cli.js";
import { folder } from "../support/files.js";
import {
  array,
  attribute,
  enumerated,
  interactionClass,
  interactions,
  objectClass,
  objects,
  parameter,
  record,
  simple,
  source,
  variant,
} from "./foms.js";

const files = {
  "pond.xml": source(
    "",
    objects(
      objectClass(
        "Animal",
        attribute("position", "Position", { order: "TimeStamp" }),
        objectClass("Frog", attribute("secret")),
      ),
      objectClass("Lily"),
    ),
    interactions(interactionClass("Croak", parameter("call", "Call"))),
  ).text,
  "types.xml": source(
    "",
    record("Position", { x: "Metres" }),
    simple("Metres", "HLAfloat64BE"),
    simple("Unused", "HLAoctet"),
    enumerated("Mood", { Calm: 0, Cross: 1 }),
    array("Notes", "HLAoctet", "[1..8]"),
    variant("Call", "Mood", [
      ["Cross", "notes", "Notes"],
      ["HLAother", "NA", "NA"],
    ]),
  ).text,
  "heron.xml": source("", objects(objectClass("Lilly"))).text,
};
const fom = (...args) => fusim(["fom", ...args], { cwd: folder(files) });

test("check sums up a good model", async () => {
  expect(await fom("check", "pond.xml", "types.xml")).toMatchObject({
    code: 0,
    stdout: "OK: 3 object classes with 2 attributes, 1 interaction class with 1 parameter.\n",
    stderr: "",
  });
});

test("check prints errors as a compiler does", async () => {
  const { code, stdout, stderr } = await fom("check", "pond.xml", "--som", "heron.xml", "types.xml");
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toBe(`heron.xml:3:20: error: the FOM has no class Lilly
  3 | <objectClass><name>Lilly</name>
    |                    ^^^^^
  Did you mean "Lily"?

1 error.
`);
});

test("check --json keeps its shape, also when a file is missing", async () => {
  const { code, stdout } = await fom("check", "pond.xml", "gone.xml", "--json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    ok: false,
    objectClasses: 3,
    attributes: 2,
    interactionClasses: 1,
    parameters: 1,
    diagnostics: [{ severity: "error", file: "gone.xml", line: 1, column: 1, message: "there is no such file" }],
  });
});

test("check without a file is bad usage", async () => {
  expect((await fom("check")).code).toBe(2);
});

test("show prints the trees and the types that they use", async () => {
  expect((await fom("show", "pond.xml", "types.xml")).stdout).toBe(`Object classes
  HLAobjectRoot
  ├─ Animal
  │  │ position: Position  [TimeStamp]
  │  └─ Frog
  │       secret: raw bytes
  └─ Lily

Interaction classes
  HLAinteractionRoot
  └─ Croak
       call: Call

Data types
  Call = variant on which: Mood
    Cross -> notes: Notes
    Calm -> nothing
  Metres = HLAfloat64BE
  Mood = HLAinteger32BE, one of Calm, Cross
  Notes = array of HLAoctet, length [1..8]
  Position = record
    x: Metres
`);
});

test("show --all adds the MIM and unused types", async () => {
  expect((await fom("show", "types.xml", "pond.xml", "--all")).stdout).toMatch(/HLAmanager[^]*Unused = HLAoctet/);
});

test("show refuses a faulty model", async () => {
  const { code, stdout, stderr } = await fom("show", "pond.xml");
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/unknown type "Position"[^]*\n2 errors\.\n$/);
});
