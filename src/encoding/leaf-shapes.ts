import type { BasicType, EnumeratedType } from "../omt/model.js";
import * as hla from "./hla.js";
import { type BuiltinName, type BuiltinShape, type NumberName, type TypeShape, unaliased } from "./shape.js";

function builtin(codec: BuiltinName): BuiltinShape {
  const { name, boundary, packed } = hla[codec];
  const type = typeof hla[codec].initial();
  const value = (type === "object" ? "Uint8Array" : type) as BuiltinShape["value"];
  return { kind: "builtin", name, boundary, packing: packed, codec, value };
}

const STANDARD: readonly BuiltinName[] = [
  ...(["16", "32", "64"] as const).flatMap((bits) => [`int${bits}BE`, `int${bits}LE`] as const),
  ...(["32", "64"] as const).flatMap((bits) => [`float${bits}BE`, `float${bits}LE`] as const),
  ...(["uint8", "boolean", "asciiChar", "unicodeChar", "asciiString", "unicodeString", "opaqueData"] as const),
];

/** The standard's types that mean the same in every FOM. */
export const STANDARD_SHAPES: ReadonlyMap<string, BuiltinShape> = new Map([
  ...STANDARD.map(builtin).map((shape) => [shape.name, shape] as const),
  ["HLAbyte", builtin("uint8")],
  ["HLAoctetPairBE", builtin("uint16BE")],
  ["HLAoctetPairLE", builtin("uint16LE")],
]);

export function aliasShape(name: string, target: TypeShape): TypeShape {
  return { kind: "alias", name, boundary: target.boundary, packing: target.packing, target };
}

export function basicShape({ name, bits, endian, number }: BasicType): TypeShape {
  const prefix = { signed: "int", unsigned: "uint", float: "float", opaque: "opaque" }[number];
  const codec = `${prefix}${bits}${bits === 8 ? "" : endian === "Big" ? "BE" : "LE"}`;
  if (codec in hla) return aliasShape(name, builtin(codec as NumberName));
  const size = Math.ceil(bits / 8);
  return { kind: "custom", name, boundary: [2, 4, 8].includes(size) ? size : 1, size };
}

/** An enumeration that has no enumerator, or whose bits are no known number, is just its representation. */
export function enumerationShape(type: EnumeratedType, declared: TypeShape): TypeShape {
  const representation = unaliased(declared);
  if (representation.kind !== "builtin" || type.enumerators.length === 0) return aliasShape(type.name, declared);
  // The merge has written each value in decimal, within the range of the representation.
  const codeOf = (text: string): number | bigint => {
    if (representation.value === "bigint") return BigInt(text);
    return representation.codec.startsWith("float32") ? Math.fround(Number(text)) : Number(text);
  };
  const enumerators = type.enumerators.flatMap(({ name, values }) =>
    values.map((text) => [name, codeOf(text)] as const),
  );
  return { kind: "enumeration", name: type.name, boundary: representation.boundary, representation, enumerators };
}
