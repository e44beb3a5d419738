import type { DataType } from "../model.js";
import { ENCODINGS, loosely } from "../read/spelling.js";

/** How deep types may nest. Codecs and generated code recurse this far. */
export const MAX_TYPE_DEPTH = 100;

type Types = ReadonlyMap<string, DataType>;

function hasUnknownEncoding(type: DataType): boolean {
  return "encoding" in type && !ENCODINGS[type.kind]?.has(loosely(type.encoding));
}

/** The types that a type is directly made of. */
export function partsOf(type: DataType): string[] {
  switch (type.kind) {
    case "basic":
      return [];
    case "simple":
    case "enumerated":
      return [type.representation];
    case "array":
      return [type.element];
    case "record":
      return type.fields.map((field) => field.dataType);
    case "variant":
      return [type.discriminant.dataType, ...type.alternatives.flatMap((alternative) => alternative.dataType ?? [])];
  }
}

/** The parts that a value cannot do without, and how many of them it needs: all, or one for a variant. */
function needsOf(type: DataType, types: Types): { parts: string[]; count: number } {
  const nothing = { parts: [], count: 0 };
  if (hasUnknownEncoding(type) || (type.kind === "array" && type.cardinality.some(({ min }) => min === 0)))
    return nothing;
  if (type.kind !== "variant") {
    const parts = partsOf(type).filter((part) => types.has(part));
    return { parts, count: parts.length };
  }
  const enumeration = types.get(type.discriminant.dataType);
  const filled = type.alternatives.filter(
    ({ dataType, enumerators }) => enumerators.length && types.has(dataType ?? ""),
  );
  const covered = filled.reduce((sum, { enumerators }) => sum + enumerators.length, 0);
  if (enumeration?.kind !== "enumerated" || !covered || covered < enumeration.enumerators.length) return nothing;
  return { parts: filled.flatMap(({ dataType }) => dataType ?? []), count: 1 };
}

/** Each loop of types that no finite value can leave, such as `["A", "B", "A"]`. */
export function endlessLoops(types: Types): string[][] {
  const needs = new Map([...types].map(([name, type]) => [name, needsOf(type, types)]));
  const users = new Map([...types.keys()].map((name) => [name, [] as string[]]));
  const finite = new Set<string>();
  for (const [name, { parts, count }] of needs) {
    if (count === 0) finite.add(name);
    for (const part of parts) users.get(part)?.push(name);
  }
  for (const name of finite) {
    for (const user of users.get(name) ?? []) if (--needs.get(user)!.count === 0) finite.add(user);
  }

  const loops: string[][] = [];
  const walked = new Set(finite);
  for (let name of types.keys()) {
    const path: string[] = [];
    while (!walked.has(name)) {
      walked.add(name);
      path.push(name);
      name = needs.get(name)!.parts.find((part) => !finite.has(part))!;
    }
    if (path.includes(name)) loops.push([...path.slice(path.indexOf(name)), name]);
  }
  return loops;
}

/** A type that nests deeper than the limit, if there is one. A type that refers back to itself counts once. */
export function tooDeepType(types: Types): string | undefined {
  const heights = new Map<string, number>();
  const heightOf = (name: string, depth: number): number => {
    const type = types.get(name);
    if (!type || heights.has(name)) return heights.get(name) ?? 0;
    if (depth > MAX_TYPE_DEPTH) return Infinity;
    heights.set(name, 0);
    const height = 1 + partsOf(type).reduce((most, part) => Math.max(most, heightOf(part, depth + 1)), 0);
    heights.set(name, height);
    return height;
  };
  return [...types.keys()].find((name) => heightOf(name, 1) > MAX_TYPE_DEPTH);
}
