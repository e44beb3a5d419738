import type { ClassInfo, MemberInfo } from "./classes.js";
import { leafName, membersOf } from "../../omt/lookup.js";
import type { DataType, ObjectModel } from "../../omt/model.js";

/** A fixed array up to this long gets a column per element. Any other array is one cell of JSON. */
const MAX_SPREAD_ELEMENTS = 16;
/** A member that would take more columns than this is one cell of JSON too. */
const MAX_MEMBER_COLUMNS = 256;

type Path = readonly (string | number)[];

/** The columns of one attribute or parameter. */
export interface MemberLayout extends MemberInfo {
  readonly dataType?: string;
  readonly headers: readonly string[];
  /** The way from the value to each column's part of it. */
  readonly paths: readonly Path[];
  /** Whether the columns are just the numbers of the attribute's bulk view. */
  readonly bulk: boolean;
}

/** Flattens the members of a class into columns, with dots between the names of nested fields. */
export function layoutOf(model: ObjectModel, info: ClassInfo): MemberLayout[] {
  const types = new Map(model.dataTypes.map((type) => [type.name, type]));
  const classes = info.name.startsWith("HLAobjectRoot") ? model.objectClasses : model.interactionClasses;
  const definitions = membersOf(classes, info.name);
  return info.members.map(({ name, property, codec }) => {
    const { dataType } = definitions.find((member) => member.name === name)!;
    const paths: Path[] = [];
    if (!spread(types, dataType, [], paths) || paths.length === 0) paths.splice(0, Infinity, []);
    const stem = name === "time" || name === "id" ? `${leafName(info.name)}.${name}` : name;
    const headers = paths.map((path) =>
      [stem, ...path.map((part) => (typeof part === "number" ? part + 1 : part))].join("."),
    );
    const bulk =
      codec.packed?.lanes === paths.length && paths.every((path) => typeof partOf(codec.initial(), path) === "number");
    return { name, property, codec, dataType, headers, paths, bulk };
  });
}

/** Adds the paths to a type's leaves. Returns false if there are too many, as in a type that contains itself. */
function spread(types: ReadonlyMap<string, DataType>, name: string | undefined, path: Path, paths: Path[]): boolean {
  if (paths.length >= MAX_MEMBER_COLUMNS || path.length >= MAX_MEMBER_COLUMNS) return false;
  const parts = partsOf(types.get(name ?? ""));
  if (!parts) return paths.push(path) > 0;
  return parts.every(([key, type]) => spread(types, type, [...path, key], paths));
}

function partsOf(type: DataType | undefined): (readonly [key: string | number, type?: string])[] | undefined {
  if (!type || !("encoding" in type) || !/^(HLA|RPR)\w+$/.test(type.encoding)) return undefined;
  if (type.kind === "record") return type.fields.map(({ name, dataType }) => [name, dataType]);
  if (type.kind === "variant") {
    const filled = [type.discriminant, ...type.alternatives].filter(({ dataType }) => dataType);
    return [...new Map(filled.map(({ name, dataType }) => [name, dataType]))];
  }
  const [{ min, max }, ...more] = type.cardinality;
  const isText = /^HLA(ASCII|unicode)char$/i.test(type.element);
  if (min !== max || min === 0 || min > MAX_SPREAD_ELEMENTS || more.length > 0 || isText) return undefined;
  return Array.from({ length: min }, (_, index) => [index, type.element]);
}

/** The unit of a part of a data type. It is empty where the FOM gives none. */
export function unitOfPart(model: ObjectModel, dataType: string | undefined, [key, ...rest]: Path): string {
  const type = model.dataTypes.find((each) => each.name === dataType);
  if (type?.kind === "simple") return /^(NA|N\/A|none|-)?$/i.test(type.units ?? "") ? "" : type.units!;
  if (!type || key === undefined) return "";
  if (type.kind === "array") return unitOfPart(model, type.element, rest);
  const fields = type.kind === "record" ? type.fields : type.kind === "variant" ? type.alternatives : [];
  return unitOfPart(model, fields.find((each) => each.name === key)?.dataType, rest);
}

export function partOf(value: unknown, path: Path): unknown {
  let part = value;
  for (const key of path) part = (part as Record<string | number, unknown> | undefined)?.[key];
  return part;
}
