import { array, enumerated, fom, interactionClass, objectClass, record, simple, variant } from "../encoding/foms.js";

const TEXT = '*/ globalThis.hacked = 1; /* `${x}` "quoted" \\ \u2028 \u200b <b> @ts-expect-error @deprecated';
const NAMES = ["class", "new", "constructor", "__proto__", "toString", "id", "id$", "time", "$row", "fom"];
const MORE_NAMES = ["a-b", "a_b", "a b", "3d", "speed", "Speed", 'q"\\', "größe", "速度", "🐟", "---", "*/"];
const members = [...NAMES, ...MORE_NAMES].map((name) => [name, "HLAinteger32BE", TEXT]);
const TYPE_NAMES = [
  "string",
  "Object",
  "Uint8Array",
  "Codec",
  "Exclude",
  "Record",
  "hla",
  "NaN",
  "undefined",
  "__proto__",
];
const MORE_TYPE_NAMES = ["Fish", "FishType", "Depth", "depth", "DepthCodec", "3d", "a-b", "a+b", "*/", "PikeFederate"];

/** Names and texts that a careless generator would turn into broken or clashing code. */
export const HOSTILE = fom({
  rootAttributes: { everywhere: "HLAboolean" },
  objects: [
    objectClass("Fish", members, [objectClass("Water", { "a+b": "Fields" })], { semantics: TEXT }),
    objectClass("fish", { untyped: "NA" }),
    objectClass("Drink", {}, [objectClass("Water")]),
    ...["class", "HlaObject", "Federate", "3d", "fuel-tank", "__proto__", "Object"].map((name) => objectClass(name)),
  ],
  interactions: [
    interactionClass(
      "Fish",
      [...members, ["sender", "Choice"]],
      [interactionClass("Again", { time: "HLAinteger32BE" })],
    ),
  ],
  types: [
    ...[...TYPE_NAMES, ...MORE_TYPE_NAMES].map((name) =>
      simple(name, "HLAfloat64BE", { units: TEXT, semantics: TEXT }),
    ),
    record("Fields", members, { semantics: TEXT }),
    record("Loose", [
      ["__proto__", "Fields"],
      ["value", "HLAopaqueData"],
      ["0", "string"],
      ["tag", "Nasty"],
    ]),
    enumerated("Nasty", "HLAoctet", { ["__proto__"]: 0, 'say "hi"': 1, "back\\slash": 2, "*/": 3, "${x}": 4, 7: 5 }),
    variant(
      "Choice",
      ["__proto__", "Nasty"],
      [
        ["__proto__", "__proto__", "Fields", TEXT],
        ["*/", "a-b", "hla"],
      ],
    ),
    array("default", "Choice", 2, "HLAfixedArray"),
  ],
});

export const HOSTILE_SOMS = Object.fromEntries(
  ["pike.xml", "index.som.xml", "object.xml", "2 */ b.xml"].map((name) => [name.replace("/", ""), HOSTILE]),
);
