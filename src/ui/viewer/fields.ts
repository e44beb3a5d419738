import { UserError } from "../../diagnostics/diagnostic.js";
import { withGuess } from "../../diagnostics/suggest.js";
import { unaliased, type TypeShape } from "../../encoding/shape.js";
import { sameName } from "../../settings/section.js";
import type { AnyObjects } from "./objects.js";

/** Numbers that lie inside an attribute's value. */
export interface NumberField {
  /** The properties that lead there from the object: one path for each alternative of a variant that has the field. */
  readonly paths: readonly (readonly string[])[];
  readonly lanes: number;
}

/** Where a view finds numbers: a whole attribute by its name in code, or a field. */
export type NumberSource = string | NumberField;

interface Reached {
  readonly path: readonly string[];
  readonly shape: TypeShape;
}

/** Follows the names after the first dot of `dotted` into an attribute. The field must hold one of `lanes` numbers. */
export function fieldOf(dotted: string, property: string, shape: TypeShape, lanes: readonly number[]): NumberField {
  let reached: Reached[] = [{ path: [property], shape }];
  for (const name of dotted.split(".").slice(1)) {
    const inner = reached.flatMap(partsOf);
    reached = inner.filter(({ path }) => sameName(path.at(-1)!, name));
    if (reached.length > 0) continue;
    const names = inner.map(({ path }) => path.at(-1)!);
    throw new UserError(withGuess(`there is no field "${name}" in "${dotted}"`, name, names));
  }
  const [count, ...others] = new Set(reached.map(({ shape }) => shape.packing?.lanes ?? 0));
  if (others.length > 0 || !lanes.includes(count))
    throw new UserError(`"${dotted}" must hold ${lanes.join(" or ")} numbers`);
  return { paths: reached.map(({ path }) => path), lanes: count };
}

/** What the next name may mean. In a variant that is an alternative, or a field of one. */
function partsOf({ path, shape }: Reached): Reached[] {
  const type = unaliased(shape);
  const parts = type.kind === "record" ? type.fields : type.kind === "variant" ? type.cases : [];
  const own = parts.map(({ key, shape }) => ({ path: [...path, key], shape }));
  const records = type.kind === "variant" ? own.filter(({ shape }) => unaliased(shape).kind === "record") : [];
  return [...own, ...records.flatMap(partsOf)];
}

/** A column for each number of a source. It has NaN for an object whose alternative lacks the field. */
export function numberColumns(objects: AnyObjects, source: NumberSource): Float64Array[] {
  const { all } = objects;
  const isField = typeof source !== "string";
  const { lanes } = isField
    ? source
    : objects.type.fom.members.find(({ property }) => property === source)!.codec.packed!;
  const numbers = isField ? new Float64Array(all.length * lanes).fill(NaN) : objects.read(source);
  if (isField) all.forEach((object, row) => (numbers as Float64Array).set(numbersOf(object, source), row * lanes));
  return Array.from({ length: lanes }, (_, lane) => {
    const column = new Float64Array(all.length);
    for (let row = 0; row < column.length; row++) column[row] = Number(numbers[row * lanes + lane]);
    return column;
  });
}

/** The numbers of one object, if it has them. */
export function numbersOf(object: object, source: NumberSource): number[] {
  const paths = typeof source === "string" ? [[source]] : source.paths;
  const path = paths.find((each) => follow(object, each) !== undefined);
  return path ? flatten(follow(object, path)) : [];
}

function follow(object: object, path: readonly string[]): unknown {
  return path.reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], object);
}

function flatten(value: unknown): number[] {
  return typeof value === "object" ? Object.values(value!).flatMap(flatten) : [Number(value)];
}
