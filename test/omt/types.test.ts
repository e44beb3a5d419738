import { describe, expect, test } from "vitest";
import { array, basic, check, enumerated, record, simple, variant } from "./foms.js";

const ranks = enumerated("Rank", { Egg: 0, Tadpole: 1, Froglet: 2, Frog: 3, Elder: 4 });
const selectors = (type) => type.alternatives.map(({ enumerators }) => enumerators.join(" "));
const rawBytes = [expect.stringContaining("raw bytes until a codec is registered")];

test.each([
  ["RPRunsignedInteger16BE", "", "unsigned"],
  ["Word", "Integer in the range [0, 2^16 - 1]", "unsigned"],
  ["Short", "Integer in the range [-2^15, 2^15 - 1]", "signed"],
  ["Half", "A floating point number", "opaque"],
  ["Flags", "Sixteen bits", "opaque"],
])("the 16 bits of %s, %j, are %s", (name, interpretation, number) => {
  const checked = check([basic(name, { size: 16, endian: "little", interpretation })]);
  expect(checked.type(name)).toEqual({ kind: "basic", name, bits: 16, endian: "Little", number });
  expect(checked.warnings).toEqual(number === "opaque" ? rawBytes : []);
});

test.each([
  ["0", [{ min: 0, max: 0 }], "HLAfixedArray"],
  ["dynamic", [{ min: 0 }], "HLAvariableArray"],
  ["[1..2147483647]", [{ min: 1 }], "HLAvariableArray"],
  ["4, (1..4),Dynamic", [{ min: 4, max: 4 }, { min: 1, max: 4 }, { min: 0 }], "HLAvariableArray"],
])("the cardinality %s", (written, cardinality, encoding) => {
  expect(check([array("A", "HLAbyte", written)]).type("A")).toEqual({
    kind: "array",
    name: "A",
    element: "HLAbyte",
    cardinality,
    encoding,
  });
});

test.each([
  [array("T", "HLAASCIIchar", "Dynamic", "NullTerminatedArray"), "RPRnullTerminatedArray"],
  [array("T", "HLAbyte", "Dynamic", "UnpaddedLengthlessVarArray"), "RPRlengthlessArray"],
  [array("T", "HLAbyte", "Dynamic", "PaddingTo64Array"), "RPRpaddingTo64Array"],
  [array("T", "HLAbyte", "(2..5)", "HLAfixedArray"), "HLAvariableArray"],
  [record("T", {}, "FixedRecord"), "HLAfixedRecord"],
  [variant("T", "HLAboolean", [], "ExtHLAvariantRecord"), "RPRextendedVariantRecord"],
])("an encoding gets its standard name (%#)", (type, encoding) => {
  expect(check([type]).type("T").encoding).toBe(encoding);
});

test.each([
  array("T", "HLAbyte", "Dynamic", "A count, then pairs."),
  array("T", "NA", "Dynamic"),
  record("T", { x: "HLAbyte", y: "NA" }),
  simple("T", "NA"),
])("a type that is not fully described is raw bytes (%#)", (type) => {
  const checked = check([type]);
  expect(checked).toMatchObject({ errors: [], warnings: rawBytes });
  expect(checked.type("T").encoding).not.toMatch(/^HLA/);
});

test.each([
  [basic("T", { size: 0 }), "the size of T must be from 1 to 65536 bits, not 0"],
  [basic("T", {}), "T has no size"],
  [array("T", "HLAbyte", "[5..2]"), 'the cardinality of T cannot be "[5..2]"'],
  [array("T", "HLAbyte", 2, "HLAfixedRecord"), "the array T cannot have the encoding HLAfixedRecord"],
  [
    record("T", [
      ["x", "HLAbyte"],
      ["x", "HLAbyte"],
    ]),
    "T has two fields called x",
  ],
  [enumerated("T", { A: "one" }), 'the value of T.A must be a whole number, not "one"'],
  [enumerated("T", { A: 256 }, "HLAoctet"), "the value of T.A, 256, does not fit in HLAoctet"],
  [enumerated("T", { A: "" }), "T.A has no value"],
  [enumerated("T", { A: 1 }, "HLAtoken"), "the representation of T must be a basic type, and HLAtoken is not"],
  [variant("T", "HLAoctet", []), "the discriminant of T must have an enumerated type, and HLAoctet is not"],
  [variant("T", "Rank", [["Forg", "x", "NA"]]), 'T names the enumerator "Forg", which Rank does not have'],
  [variant("T", "Rank", [["[Frog..Egg]", "x", "NA"]]), "the range [Frog..Egg] of T runs backwards"],
  [
    variant("T", "Rank", [
      ["Egg", "x", "NA"],
      ["Egg", "y", "NA"],
    ]),
    "its alternative for Egg is y: NA here, but x: NA",
  ],
])("a faulty type is refused (%#)", (type, message) => {
  expect(check([[ranks, type]]).errors).toEqual([expect.stringContaining(message)]);
});

describe("enumerations", () => {
  test("values are decimal, as the representation reads them", () => {
    const { enumerators } = check([enumerated("E", { A: "0x10", B: "007, 8", C: -1, D: "'a'" }, "HLAbyte")]).type("E");
    expect(enumerators.map(({ values }) => values)).toEqual([["16"], ["7", "8"], ["255"], ["97"]]);
  });

  test("a repeated name is one enumerator with both values", () => {
    const checked = check([
      enumerated("E", [
        ["A", 1],
        ["A", 2],
      ]),
    ]);
    expect(checked).toMatchObject({ errors: [], warnings: [expect.stringContaining("already has an enumerator A")] });
    expect(checked.type("E").enumerators).toEqual([{ name: "A", values: ["1", "2"] }]);
  });

  test("another module can add enumerators, but not change or reuse one", () => {
    expect(
      check([enumerated("Rank", { Ghost: 9, Egg: 0 }), ranks])
        .type("Rank")
        .enumerators.at(-1).name,
    ).toBe("Ghost");
    expect(check([ranks, enumerated("Rank", { Egg: 9 })]).errors).toEqual([
      expect.stringContaining("enumerator Egg is 9 here, but 0"),
    ]);
    expect(check([ranks, enumerated("Rank", { Spawn: 0 })]).errors).toEqual([
      expect.stringContaining("value 0 is Spawn here, but Egg"),
    ]);
  });
});

describe("variants", () => {
  test("lists, ranges and HLAother are spelled out", () => {
    const type = check([
      [
        ranks,
        variant("V", "Rank", [
          ["HLAother", "NA", ""],
          ["[Tadpole .. Froglet], Elder", "size", "HLAoctet"],
        ]),
      ],
    ]).type("V");
    expect(selectors(type)).toEqual(["Egg Frog", "Tadpole Froglet Elder"]);
    expect(type.alternatives[0]).not.toHaveProperty("dataType");
  });

  test("only an extendable one gains alternatives, whose enumerators may come from a third module", () => {
    const modules = (encoding) => [
      [ranks, variant("V", "Rank", [["Egg", "x", "HLAoctet"]], encoding)],
      variant("V", "Rank", [["Ghost", "y", "HLAbyte"]], encoding),
      enumerated("Rank", { Ghost: 9 }),
    ];
    const checked = check(modules("HLAextendableVariantRecord"));
    expect([checked.errors, selectors(checked.type("V"))]).toEqual([[], ["Egg", "Ghost"]]);
    expect(check(modules("HLAvariantRecord")).errors).toEqual([
      expect.stringContaining("alternative y is present here, but absent"),
    ]);
  });
});

describe("nesting", () => {
  const node = record("Node", { next: "Link" });

  test.each([array("Link", "Node", "Dynamic"), variant("Link", "HLAboolean", [["HLAtrue", "node", "Node"]])])(
    "a type may contain itself if it can end (%#)",
    (link) => {
      expect(check([[node, link]]).diagnostics).toEqual([]);
    },
  );

  test.each([
    record("Link", { node: "Node" }),
    array("Link", "Node", "[1..3]"),
    variant("Link", "HLAboolean", [["HLAother", "node", "Node"]]),
  ])("one that cannot end is refused once (%#)", (link) => {
    expect(check([[record("User", { node: "Node" }), node, link]]).errors).toEqual([
      "Node contains itself with no way to end: Node > Link > Node",
    ]);
  });

  test("simple types cannot name each other", () => {
    expect(check([[simple("A", "B"), simple("B", "A")]]).errors).toEqual(["A is defined in terms of itself"]);
  });

  test.each([(name, part) => array(name, part, "Dynamic"), simple])("depth has a limit (%#)", (define) => {
    const chain = (length) =>
      Array.from({ length }, (_, index) => define(`T${index}`, index + 1 < length ? `T${index + 1}` : "HLAoctet")).join(
        "",
      );
    expect(check([chain(99)]).errors).toEqual([]);
    expect(check([chain(5000)]).errors[0]).toContain("past the limit of 100 levels");
  });
});
