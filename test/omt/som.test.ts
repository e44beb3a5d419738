import { expect, test } from "vitest";
import {
  attribute,
  check,
  interactionClass,
  interactions,
  objectClass,
  objects,
  parameter,
  simple,
  tag,
} from "./foms.js";

const pond = [
  objects(
    objectClass(
      "Animal",
      attribute("position", "Metres"),
      attribute("speed", "Metres"),
      objectClass("Frog", attribute("mood", "HLAoctet")),
    ),
  ),
  interactions(interactionClass("Croak", parameter("pitch", "HLAoctet")), interactionClass("Splash")),
  simple("Metres", "HLAfloat64BE"),
];
const shares = (name, sharing) => attribute(name, "", sharing ? { sharing } : "");
const frog = (...content) => objects(objectClass("Animal", objectClass("Frog", ...content)));
const FROG = "HLAobjectRoot.Animal.Frog";

test("a SOM of names and sharing alone is enough", () => {
  const { soms, diagnostics } = check(
    [pond],
    [
      [
        tag("modelIdentification", { name: "Heron" }),
        frog({ sharing: "PublishSubscribe" }, shares("mood", "Subscribe"), shares("position", "Publish")),
        interactions(
          interactionClass("Croak", { sharing: "Subscribe" }),
          interactionClass("Splash", { sharing: "Neither" }),
        ),
      ],
    ],
  );
  expect(diagnostics).toEqual([]);
  expect(soms).toEqual([
    {
      file: "som.xml",
      name: "Heron",
      objectClasses: [{ name: FROG, publish: ["position"], subscribe: ["mood"] }],
      interactionClasses: [{ name: "HLAinteractionRoot.Croak", publish: false, subscribe: true }],
    },
  ]);
});

test.each([
  ["a class with no sharing follows its attributes", frog(shares("mood", "Publish")), ["mood"], []],
  ["an attribute with no sharing follows its class", frog({ sharing: "Subscribe" }, shares("mood")), [], ["mood"]],
  ["a class that lists nothing shares everything", frog({ sharing: "Publish" }), ["position", "speed", "mood"], []],
  [
    "inherited attributes are shared as far as the class allows",
    objects(
      shares("HLAprivilegeToDeleteObject", "PublishSubscribe"),
      objectClass(
        "Animal",
        { sharing: "Neither" },
        shares("speed", "PublishSubscribe"),
        shares("position", "Neither"),
        objectClass("Frog", { sharing: "Subscribe" }),
      ),
      objectClass(
        "HLAmanager",
        objectClass("HLAfederate", { sharing: "Publish" }, shares("HLAolderMember", "Publish")),
      ),
    ),
    [],
    ["speed"],
  ],
])("%s", (_, som, publish, subscribe) => {
  const { soms, diagnostics } = check([pond], [som]);
  expect(diagnostics).toEqual([]);
  expect(soms[0]).toMatchObject({ name: "som", objectClasses: [{ name: FROG, publish, subscribe }] });
});

test.each([
  [objects(objectClass("Aminal")), "error", "the FOM has no class Aminal", 'Did you mean "Animal"?'],
  [
    objects(objectClass("Frog")),
    "error",
    "the FOM has no class Frog",
    "The FOM has Animal.Frog. Nest the classes in the same way.",
  ],
  [frog(shares("sped")), "error", "the FOM has no attribute Frog.sped", 'Did you mean "speed"?'],
  [interactions(interactionClass("Splash", parameter("pitch"))), "error", "the FOM has no parameter Splash.pitch"],
  [frog(attribute("mood", "HLAbyte")), "error", "Frog.mood has the type HLAbyte here, but HLAoctet in the FOM"],
  [
    simple("Metres", "HLAfloat32BE"),
    "warning",
    "Metres differs from the FOM's type of that name, which is used instead",
  ],
  [
    frog({ sharing: "Subscribe" }, shares("mood", "Publish")),
    "warning",
    "Frog.mood is not shared: it says Publish, but its class says Subscribe",
    "Give Frog the sharing PublishSubscribe.",
  ],
])("a SOM that departs from the FOM is reported (%#)", (som, severity, message, hint = undefined) => {
  expect(check([pond], [som]).diagnostics).toEqual([{ severity, message, hint, place: expect.anything() }]);
});
