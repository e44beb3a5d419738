import { converted, measureOf, sameQuantity, type UnitMeasure } from "../units.js";

/** A number's type is its unit. The others are "truth", "text", and those that a vocabulary makes up. */
export type Type = UnitMeasure | string;

/** A checked part of an expression. `Scope` is whatever its names are read from. */
export interface Term<Scope, Value = unknown> {
  readonly type: Type;
  readonly evaluate: (scope: Scope) => Value;
  /** Set for a number that is written out. Without a unit, it takes that of what it meets. */
  readonly literal?: "bare" | "with unit";
}

export const PLAIN = measureOf("");

export function isNumber<Scope>(term: Term<Scope>): term is Term<Scope, number> & { type: UnitMeasure } {
  return typeof term.type !== "string";
}

/** A type as messages name it: "a number (length/time)". */
export function describeType(type: Type): string {
  if (typeof type === "string") return type === "truth" ? "a condition" : `a ${type}`;
  const factors = (sign: number): string[] =>
    Object.entries(type.powers)
      .filter(([, power]) => sign * power > 0)
      .map(([name, power]) => (sign * power === 1 ? name : `${name}^${sign * power}`))
      .sort();
  const quantity = [factors(1).join(" "), ...factors(-1)].join("/");
  return quantity ? `a number (${quantity})` : "a plain number";
}

/** The term with its value in another type, if it has one there. */
export function convert<Scope>(term: Term<Scope>, type: Type): Term<Scope> | undefined {
  if (!isNumber(term) || typeof type === "string") return term.type === type ? term : undefined;
  const { evaluate, literal } = term;
  if (literal === "bare") return { type, evaluate };
  if (!sameQuantity(term.type, type)) return undefined;
  const [from, to] = [term.type.size, type.size];
  if (from === to) return term;
  if (!literal) return { type, evaluate: (scope) => (evaluate(scope) * from) / to };
  const value = converted(evaluate(undefined as Scope), term.type, type);
  return { type, evaluate: () => value };
}
