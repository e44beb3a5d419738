import { escapeXml } from "../formats/xml/write.js";
import { leafName } from "./lookup.js";
import type { ClassDefinition, DataType, Delivery, ObjectModel } from "./model.js";
import { formatCardinality, MAX_COUNT } from "./read/cardinality.js";

const TABLES = {
  basic: ["basicDataRepresentations", "basicData"],
  simple: ["simpleDataTypes", "simpleData"],
  enumerated: ["enumeratedDataTypes", "enumeratedData"],
  array: ["arrayDataTypes", "arrayData"],
  record: ["fixedRecordDataTypes", "fixedRecordData"],
  variant: ["variantRecordDataTypes", "variantRecordData"],
} as const;

const group = (name: string, ...parts: (string | string[])[]): string => `<${name}>${parts.flat().join("")}</${name}>`;

type Cells = Record<string, string | number | undefined | readonly string[]>;

/** One element per value that is present. */
function cells(values: Cells): string[] {
  return Object.entries(values).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => group(name, escapeXml(String(each)))),
  );
}

/** One element per row, with its cells. */
function rows(name: string, all: readonly Cells[]): string[] {
  return all.map((row) => group(name, cells(row)));
}

/** A merged model as one IEEE 1516.2-2010 document, without its semantics. The MOM reports its FDD and MIM so. */
export function writeModel(model: ObjectModel): string {
  const { objectClasses, interactionClasses, dataTypes } = model;
  const switches = Object.entries(model.switches).map(
    ([name, value]) =>
      `<${name} ${name === "automaticResignAction" ? "resignAction" : "isEnabled"}="${escapeXml(value)}"/>`,
  );
  const dimensions = model.dimensions.map(({ name, upperBound }) => ({ name, upperBound }));
  const updateRates = model.updateRates.map(({ name, hertz }) => ({ name, rate: hertz }));
  const delivered = [...objectClasses.flatMap(({ members }) => members), ...interactionClasses];
  const transportations = [...new Set(delivered.map(({ transportation }) => transportation))].map((name) => ({ name }));
  const tables = Object.entries(TABLES).map(([kind, [table, row]]) => {
    const types = dataTypes.filter((type) => type.kind === kind);
    const written = types.map((type) => group(row, cells({ name: type.name }), describe(type)));
    return group(table, written);
  });
  return [
    '<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010">',
    group("objects", tree(objectClasses, "objectClass")),
    group("interactions", tree(interactionClasses, "interactionClass")),
    group("dimensions", rows("dimension", dimensions)),
    group("transportations", rows("transportation", transportations)),
    group("switches", switches),
    group("updateRates", rows("updateRate", updateRates)),
    group("dataTypes", tables),
    "</objectModel>",
  ].join("\n");
}

function tree(classes: readonly ClassDefinition[], element: "objectClass" | "interactionClass"): string {
  const children = new Map<string | undefined, string[]>();
  // Children follow their parents in the list, so going backwards finishes each before its parent needs it.
  for (const definition of classes.toReversed()) {
    const { name, parent, sharing, members, directedInteractions = [] } = definition;
    const own = members.map((member) => {
      const head = cells({ name: member.name, dataType: member.dataType ?? "NA" });
      return element === "objectClass"
        ? group("attribute", head, cells({ sharing: member.sharing }), delivery(member))
        : group("parameter", head);
    });
    const directed = directedInteractions.map((each) => group("directedInteraction", cells({ name: each })));
    const head = cells({ name: leafName(name), sharing });
    const traits = element === "objectClass" ? directed : delivery(definition);
    if (!children.has(parent)) children.set(parent, []);
    children.get(parent)!.push(group(element, head, traits, own, children.get(name)?.reverse() ?? []));
  }
  return children.get(undefined)!.join("");
}

function delivery({ dimensions, transportation, order }: Delivery): string[] {
  const listed = dimensions.length > 0 ? [group("dimensions", cells({ dimension: dimensions }))] : [];
  return [...listed, ...cells({ transportation, order })];
}

function describe(type: DataType): string[] {
  switch (type.kind) {
    case "basic":
      return cells({ size: type.bits, interpretation: type.number, endian: type.endian });
    case "simple":
      return cells({ representation: type.representation, units: type.units });
    case "enumerated": {
      const enumerators = type.enumerators.map(({ name, values }) => ({ name, value: values }));
      return [...cells({ representation: type.representation }), ...rows("enumerator", enumerators)];
    }
    case "array": {
      // The standard's schema has no open range.
      const sizes = formatCardinality(type.cardinality).replaceAll("..Dynamic", `..${MAX_COUNT}`);
      return cells({ dataType: type.element, cardinality: sizes, encoding: type.encoding });
    }
    case "record": {
      const fields = type.fields.map(({ name, dataType }) => ({ name, dataType }));
      return [...cells({ encoding: type.encoding }), ...rows("field", fields)];
    }
    case "variant": {
      const { discriminant, encoding } = type;
      const alternatives = type.alternatives
        .filter(({ enumerators }) => enumerators.length > 0)
        .map(({ enumerators, name, dataType = "NA" }) => ({ enumerator: enumerators.join(), name, dataType }));
      const head = cells({ discriminant: discriminant.name, dataType: discriminant.dataType });
      return [...head, ...rows("alternative", alternatives), ...cells({ encoding })];
    }
  }
}
