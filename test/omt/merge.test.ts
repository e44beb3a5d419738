import { describe, expect, test } from "vitest";
import { DiagnosticError } from "../../src/diagnostics/diagnostic.js";
import { countModel } from "../../src/omt/counts.js";
import { buildModel } from "../../src/omt/index.js";
import { findClass, leafName, membersOf } from "../../src/omt/lookup.js";
import {
  array,
  attribute,
  check,
  dimension,
  interactionClass,
  interactions,
  objectClass,
  objects,
  parameter,
  record,
  simple,
  source,
  tag,
} from "./foms.js";

const frog = (...content) => objects(objectClass("Frog", ...content));
const names = (items) => items.map(({ name }) => name);
const rate = (hertz) => tag("updateRates", tag("updateRate", { name: "Slow", rate: hertz }));

describe("merging", () => {
  test("scaffolding, additions and subclasses merge alike in either order", () => {
    const base = source("z.xml", frog({ sharing: "Publish" }, attribute("legs", "HLAoctet")));
    const addition = source("a.xml", frog(attribute("hue", "HLAoctet"), objectClass("Tree")));
    const checked = check([addition, base]);
    expect(checked.diagnostics).toEqual([]);
    expect(names(checked.class("Frog").members)).toEqual(["legs", "hue"]);
    expect(checked.class("Tree").parent).toBe("HLAobjectRoot.Frog");
    expect(check([base, addition]).model).toEqual(checked.model);
  });

  test("modules may differ in sharing, ownership, semantics, member order, switches and directed interactions", () => {
    const [from, text] = [parameter("from", "HLAunicodeString"), parameter("text", "HLAunicodeString")];
    const room = (sharing, ownership, parameters, isEnabled, directed = "") => [
      frog({ sharing, semantics: sharing }, directed, attribute("name", "HLAunicodeString", { sharing, ownership })),
      interactions(interactionClass("Say", { sharing }, ...parameters)),
      `<switches><autoProvide isEnabled="${isEnabled}"/></switches>`,
    ];
    const checked = check([
      room("Publish", "NoTransfer", [from, text], false),
      room("Subscribe", "DivestAcquire", [text, from], true, tag("directedInteraction", { name: "Say" })),
    ]);
    expect(checked.diagnostics).toEqual([]);
    expect(checked.class("Frog")).toMatchObject({
      sharing: "PublishSubscribe",
      directedInteractions: ["HLAinteractionRoot.Say"],
    });
    expect(checked.model.switches).toEqual({ autoProvide: "true" });
  });

  test("equal values in other spellings agree", () => {
    const checked = check([
      [rate("10"), array("A", "HLAbyte", "[1..4]")],
      [rate("10.0"), array("A", "HLAbyte", "(1 .. 4)")],
    ]);
    expect(checked.diagnostics).toEqual([]);
    expect(checked.model.updateRates).toEqual([{ name: "Slow", hertz: 10 }]);
  });

  const over = (name) => [frog(attribute("x", "NA", tag("dimensions", { dimension: name }))), dimension(name, 2)];
  test.each([
    ["type is HLAbyte here, but HLAoctet", frog(attribute("x", "HLAoctet")), frog(attribute("x", "HLAbyte"))],
    [
      "order is TimeStamp here, but Receive",
      ...["Receive", "TimeStamp"].map((order) => interactions(interactionClass("Hop", { order }))),
    ],
    [
      "transportation is HLAbestEffort here",
      ...["HLAreliable", "HLAbestEffort"].map((transportation) => frog(attribute("x", "NA", { transportation }))),
    ],
    ["set of dimensions is Y here, but X", over("X"), over("Y")],
    ["upper bound is 2 here, but 1", dimension("X", 1), dimension("X", 2)],
    ["rate is 2 here, but 1", rate(1), rate(2)],
    ["kind is record here, but simple", simple("T", "HLAoctet"), record("T", {})],
    [
      "field 2 is y: HLAbyte here, but absent",
      record("T", { x: "HLAbyte" }),
      record("T", { x: "HLAbyte", y: "HLAbyte" }),
    ],
  ])("a conflict names both places: %s", (difference, first, second) => {
    const { errors, diagnostics } = check([first, second]);
    expect(errors).toEqual([expect.stringContaining(difference)]);
    expect(errors[0]).toMatch(/^two modules define .* at a\.xml:\d+$/);
    expect(diagnostics[0].place.source.file).toBe("b.xml");
  });
});

describe("the MIM", () => {
  test("a module can extend it, and members of a root count", () => {
    const mom = objectClass("HLAmanager", objectClass("HLAfederate", attribute("load", "HLAcount")));
    const checked = check([objects(attribute("uuid", "HLAopaqueData"), mom)]);
    expect(checked.diagnostics).toEqual([]);
    expect(names(checked.class("HLAobjectRoot.HLAmanager.HLAfederate").members)).toContain("load");
    expect(countModel(checked.model)).toMatchObject({ objectClasses: 0, attributes: 1 });
    expect(countModel(check([]).model).attributes).toBe(0);
  });

  test("a stale copy gives warnings, unless the model's own classes need it", () => {
    const stale = [
      simple("HLAcount", "HLAinteger16BE"),
      array("HLAouter", "HLAinner", 2),
      array("HLAinner", "HLAgone", 2),
    ];
    const checked = check([[...stale, objects(objectClass("HLAmanager", attribute("old", "HLAouter")))]]);
    expect(checked.errors).toEqual([]);
    expect(checked.warnings).toHaveLength(4);
    expect(checked.type("HLAcount").representation).toBe("HLAinteger32BE");
    expect(checked.type("HLAouter")).toBeUndefined();
    expect(check([[...stale, frog(attribute("x", "HLAouter"))]]).errors).toEqual([
      'HLAinner has the unknown type "HLAgone"',
    ]);
  });
});

describe("diagnostics", () => {
  test("all errors come in one pass, in reading order", () => {
    const { errors } = check([
      [
        frog(
          attribute("a", "Gone"),
          attribute("b", "NA", { order: "Soon" }),
          objectClass("A.B"),
          "<attribute><dataType>NA</dataType></attribute>",
        ),
        simple("S", "Lost"),
      ],
      frog(
        attribute("c", "NA", { transportation: "Post" }, tag("dimensions", { dimension: "Z" })),
        attribute("d", "NA", { dataType: "HLAbyte" }),
      ),
    ]);
    expect(errors).toEqual([
      'Frog.a has the unknown type "Gone"',
      'the order of b cannot be "Soon"',
      'the class name "A.B" has a dot',
      "this <attribute> has no name",
      'S has the unknown type "Lost"',
      'Frog.c has the unknown transportation "Post"',
      'Frog.c has the unknown dimension "Z"',
      "this <attribute> has a second <dataType>",
    ]);
  });

  test.each([
    [frog(attribute("x"), attribute("x")), "Frog.x is already declared at a.xml"],
    [frog(attribute("x"), objectClass("Tree", attribute("x"))), "Tree.x is already inherited from Frog"],
    [tag("objects", objectClass("Frog")), "the class Frog is not inside HLAobjectRoot"],
    [frog("<attribute><name/></attribute>"), "this <attribute> is empty"],
    [tag("time", tag("timeStamp", { dataType: "Gone" })), 'the time table has the unknown type "Gone"'],
  ])("harmless sloppiness is a warning (%#)", (module, warning) => {
    expect(check([module])).toMatchObject({ errors: [], warnings: [expect.stringContaining(warning)] });
  });

  test("an unknown type names the dependencies that are not given", () => {
    const references = ["MIM", "Pond-Base", "Pond Types"].map((identification) =>
      tag("reference", { type: "Dependency", identification }),
    );
    const { errors } = check([
      [tag("modelIdentification", ...references), frog(attribute("x", "Gone"))],
      source("pond_base_v2.xml"),
    ]);
    expect(errors).toEqual([
      'Frog.x has the unknown type "Gone"; its module depends on "Pond Types", which is not given',
    ]);
  });

  test("a module that cannot be read causes no errors in the others", () => {
    const { errors } = check(
      [frog(attribute("x", "Elsewhere")), { file: "b.xml", text: "<scenario/>" }],
      [objects(objectClass("Newt"))],
    );
    expect(errors).toEqual(["this is not an object model: its root element is <scenario>, not <objectModel>"]);
  });

  test("a message stays on one line, whatever it quotes", () => {
    expect(check([simple("S", "Two\n\x1b[2Jlines")]).errors).toEqual(['S has the unknown type "Two [2Jlines"']);
  });

  test("a flood of errors is cut short", () => {
    const { errors } = check([
      frog(Array.from({ length: 1200 }, (_, index) => attribute(`a${index}`, "Gone")).join("")),
    ]);
    expect([errors.length, errors.at(-1)]).toEqual([1001, "200 more errors are not listed"]);
  });

  test("buildModel throws on errors only", () => {
    expect(() => buildModel([source("a.xml", simple("S", "Gone"))])).toThrow(DiagnosticError);
    expect(buildModel([source("a.xml", tag("objects", objectClass("Frog")))]).diagnostics).toHaveLength(1);
  });
});

describe("look-ups", () => {
  const { objectClasses } = check([
    objects(
      objectClass(
        "Animal",
        attribute("__proto__", "HLAbyte"),
        objectClass("Fish", attribute("fins"), attribute("__proto__"), objectClass("Pike")),
      ),
      objectClass("Food", objectClass("Fish"), objectClass("Animal")),
    ),
  ]).model;

  test("members are inherited first, and listed once", () => {
    const members = membersOf(objectClasses, "HLAobjectRoot.Animal.Fish.Pike");
    expect(names(members)).toEqual(["HLAprivilegeToDeleteObject", "__proto__", "fins"]);
    expect(members[1].dataType).toBe("HLAbyte");
  });

  test.each(["HLAobjectRoot.Animal.Fish.Pike", "Animal.Fish.Pike", "Fish.Pike", "Pike"])(
    "%s finds the class",
    (name) => {
      expect(leafName(findClass(objectClasses, name).name)).toBe("Pike");
    },
  );

  test("a full name wins over a leaf, and otherwise doubt is an error", () => {
    expect(findClass(objectClasses, "Animal").name).toBe("HLAobjectRoot.Animal");
    expect(() => findClass(objectClasses, "Fish")).toThrow('is ambiguous. Write "Animal.Fish" or "Food.Fish".');
    expect(() => findClass(objectClasses, "Pkie")).toThrow('There is no object class "Pkie". Did you mean "Pike"?');
  });
});
