import { writeXml, type XmlTree } from "../../../formats/xml/write.js";
import { getOrInsert } from "../../../system/get-or-insert.js";
import { INTEGERS, isPrimitive, type Constant, type MessageField, type MessageType } from "./definition.js";
import type { MessageLibrary } from "./library.js";

/** XML elements by name, each with its text or children. A list repeats one, and one that is empty is left out. */
interface Elements {
  readonly [name: string]: string | Elements | readonly Elements[];
}

const TABLES = {
  basicData: "basicDataRepresentations",
  enumeratedData: "enumeratedDataTypes",
  arrayData: "arrayDataTypes",
  fixedRecordData: "fixedRecordDataTypes",
};
const PLAIN_TYPES = new Map(
  Object.entries({ bool: "HLAboolean", string: "HLAunicodeString", float32: "HLAfloat32BE", float64: "HLAfloat64BE" }),
);
const SHARED = { sharing: "PublishSubscribe" };
const DELIVERY = { transportation: "HLAreliable", order: "TimeStamp" };
const INT8 = {
  size: "8",
  interpretation: "Signed integer from -128 to 127",
  endian: "Big",
  encoding: "Two's complement",
};

const pascal = (name: string): string => name.replace(/(?:^|[_/]+)(\w?)/g, (_, letter: string) => letter.toUpperCase());
const leafOf = (type: string): string => type.slice(type.indexOf("/") + 1);

/**
 * A FOM module with a class for each of the library's given messages. Data types are
 * named after their package too, so that two such modules agree wherever they share one.
 */
export function messagesToFom(name: string, library: MessageLibrary, objects: boolean): string {
  const types = new DataTypes(library);
  const leaves = library.given.map(leafOf);
  const classes = leaves.map((leaf, index) =>
    leaves.indexOf(leaf) === leaves.lastIndexOf(leaf) && !/^HLA/i.test(leaf)
      ? leaf
      : `${pascal(library.given[index])}Message`,
  );
  const definitions = library.given.map((given, index): Elements => {
    const message = library.get(given);
    const members = message.fields.map((field) => types.member(field, objects ? { ...SHARED, ...DELIVERY } : {}));
    const [head, semantics] = [{ name: classes[index], ...SHARED }, types.describe(message)];
    return objects
      ? { ...head, semantics, attribute: members }
      : { ...head, ...DELIVERY, semantics, parameter: members };
  });
  const children = treesOf({
    modelIdentification: { name, type: "FOM", description: "Made from ROS message definitions." },
    objects: objects ? { objectClass: { name: "HLAobjectRoot", objectClass: definitions } } : {},
    interactions: objects ? {} : { interactionClass: { name: "HLAinteractionRoot", interactionClass: definitions } },
    dataTypes: types.tables(),
  });
  const attributes = { xmlns: "http://standards.ieee.org/IEEE1516-2025" };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${writeXml({ name: "objectModel", attributes, children })}`;
}

/** The data types of a module, made as its fields ask for them. */
class DataTypes {
  readonly #rows = new Map<string, { kind: keyof typeof TABLES; row: Elements }>();
  readonly #library: MessageLibrary;

  constructor(library: MessageLibrary) {
    this.#library = library;
  }

  tables(): Elements {
    const rowsOf = (wanted: string): Elements[] =>
      [...this.#rows.values()].filter(({ kind }) => kind === wanted).map(({ row }) => row);
    return Object.fromEntries(Object.entries(TABLES).map(([kind, table]) => [table, { [kind]: rowsOf(kind) }]));
  }

  /** An attribute, a parameter or a record's field. */
  member(field: Omit<MessageField, "place">, more: Elements = {}): Elements {
    return { name: field.name, dataType: this.#ofField(field), ...more, semantics: field.comment };
  }

  #ofField({ type, array }: Pick<MessageField, "type" | "array">): string {
    const dataType = this.#of(type);
    if (!array) return dataType;
    const { length, bound } = array;
    if (dataType === "HLAoctet" && !length && !bound) return "HLAopaqueData";
    const stem = isPrimitive(type) ? `Ros${pascal(type)}` : dataType;
    return this.#add("arrayData", `${stem}List${length ? `Of${length}` : bound ? `UpTo${bound}` : ""}`, () => ({
      dataType,
      cardinality: length ? String(length) : bound ? `[0..${bound}]` : "Dynamic",
      encoding: length ? "HLAfixedArray" : "HLAvariableArray",
    }));
  }

  /** A message's semantics. Its whole-number constants become enumerated types besides. */
  describe({ name, comment, constants }: MessageType): string {
    for (const [suffix, group] of enumerations(constants)) {
      this.#add("enumeratedData", `${pascal(name)}${suffix}`, () => ({
        representation: this.#of(group[0].type),
        semantics: `Constants of ${name}.`,
        enumerator: group.map(({ name, value }) => ({ name, value: String(BigInt(value)) })),
      }));
    }
    const listed = constants.map(({ name, value, comment }) => `${name} = ${value}${comment && ` (${comment})`}`);
    return [comment, `ROS type: ${name}.`, listed.length > 0 && `Constants: ${listed.join("; ")}.`]
      .filter(Boolean)
      .join(" ");
  }

  #of(type: string): string {
    const [bits, signed] = INTEGERS.get(type) ?? [];
    if (bits === 8 && signed) return this.#add("basicData", "RosInt8", () => INT8);
    if (bits) return bits === 8 ? "HLAoctet" : `HLA${signed ? "integer" : "unsignedInteger"}${bits}BE`;
    if (type === "time" || type === "duration") {
      const part = type === "time" ? "uint32" : "int32";
      const fields = ["sec", "nsec"].map((name) => ({ name, type: part, comment: "" }));
      return this.#record(`Ros${pascal(type)}`, () => "Seconds and nanoseconds.", fields);
    }
    if (PLAIN_TYPES.has(type)) return PLAIN_TYPES.get(type)!;
    const message = this.#library.get(type);
    return this.#record(pascal(type), () => this.describe(message), message.fields);
  }

  #record(name: string, semantics: () => string, fields: readonly Omit<MessageField, "place">[]): string {
    return this.#add("fixedRecordData", name, () => ({
      encoding: "HLAfixedRecord",
      semantics: semantics(),
      field: fields.map((field) => this.member(field)),
    }));
  }

  #add(kind: keyof typeof TABLES, name: string, content: () => Elements): string {
    getOrInsert(this.#rows, name, () => ({ kind, row: { name, ...content() } }));
    return name;
  }
}

/** ROS does not say which constants belong together. All do if their values differ, or else those of one prefix. */
function enumerations(constants: readonly Constant[]): [suffix: string, group: Constant[]][] {
  const whole = constants.filter(({ type }) => INTEGERS.has(type));
  const isOneSet = (group: Constant[]): boolean =>
    new Set(group.map(({ type }) => type)).size === 1 &&
    new Set(group.map(({ value }) => BigInt(value))).size === group.length;
  if (isOneSet(whole)) return [["Constant", whole]];
  const prefixOf = ({ name }: Constant): string => pascal(name.split("_")[0].toLowerCase());
  return [...new Set(whole.map(prefixOf))]
    .map((prefix): [string, Constant[]] => [`${prefix}Constant`, whole.filter((each) => prefixOf(each) === prefix)])
    .filter(([, group]) => isOneSet(group));
}

function treesOf(elements: Elements): XmlTree[] {
  return Object.entries(elements).flatMap(([name, contents]) =>
    [contents].flat().flatMap((content) => {
      const text = typeof content === "string" ? content.replace(/[\p{Cc}\ufffe\uffff]/gu, " ") : "";
      const children = typeof content === "string" ? [] : treesOf(content);
      return text || children.length > 0 ? [{ name, attributes: {}, children, text }] : [];
    }),
  );
}
