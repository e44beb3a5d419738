import { countedAs, measureOf, product, squareRoot } from "../units.js";
import { isNumber, PLAIN, type Term, type Type } from "./terms.js";

/** One meaning of an operator, a phrase or a function. */
export interface Operation<Scope> {
  readonly name: string;
  readonly takes: readonly Type[];
  readonly gives: Type;
  /** Gets a function for each operand's value, so that it can leave some uncomputed. */
  build(...operands: ((scope: Scope) => never)[]): (scope: Scope) => unknown;
}

type Binary<Result> = (a: number, b: number) => Result;

const COMPARISONS: Record<string, Binary<boolean>> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

/** The meanings that every expression has. Their units follow those of the operands. */
export function standardOperations<Scope>(operands: readonly Term<Scope>[]): Operation<Scope>[] {
  const numbers = operands.filter(isNumber);
  // Written numbers are the ones to convert, since converting them is exact.
  const leaders = [numbers.find(({ literal }) => !literal), numbers.find(({ literal }) => literal !== "bare")];
  const unit = leaders.find(Boolean)?.type ?? PLAIN;
  // Factors count alike, so that a bare number that meets their product has a unit that people expect.
  const isMultiple = numbers.some(({ literal }) => literal === "bare");
  const [left = PLAIN, right = PLAIN] = numbers.map(({ type }) => (isMultiple ? type : countedAs(type, unit)));
  const one = (name: string, takes: Type, gives: Type, apply: (a: never) => unknown): Operation<Scope> => ({
    name,
    takes: [takes],
    gives,
    build: (a) => (scope) => apply(a(scope)),
  });
  const two = (name: string, takes: Type[], gives: Type, apply: Binary<unknown>): Operation<Scope> => ({
    name,
    takes,
    gives,
    build: (a, b) => (scope) => apply(a(scope), b(scope)),
  });
  const truths = { takes: ["truth", "truth"], gives: "truth" };

  return [
    two("+", [unit, unit], unit, (a, b) => a + b),
    two("-", [unit, unit], unit, (a, b) => a - b),
    two("*", [left, right], product(left, right, 1), (a, b) => a * b),
    two("/", [left, right], product(left, right, -1), (a, b) => a / b),
    one("-", unit, unit, (a: number) => -a),
    ...Object.entries(COMPARISONS).map(([name, holds]) => two(name, [unit, unit], "truth", holds)),
    ...[unit, "text", "truth"].flatMap((type) => [
      two("=", [type, type], "truth", (a, b) => a === b),
      two("!=", [type, type], "truth", (a, b) => a !== b),
    ]),
    { name: "and", ...truths, build: (a, b) => (scope) => a(scope) && b(scope) },
    { name: "or", ...truths, build: (a, b) => (scope) => a(scope) || b(scope) },
    one("not", "truth", "truth", (a) => !a),
    { name: "if", takes: ["truth", unit, unit], gives: unit, build: (a, b, c) => (scope) => (a(scope) ? b : c)(scope) },
    two("min", [unit, unit], unit, Math.min),
    two("max", [unit, unit], unit, Math.max),
    one("abs", unit, unit, Math.abs),
    one("sqrt", unit, squareRoot(unit), Math.sqrt),
    ...(["floor", "round", "exp", "log"] as const).map((name) => one(name, PLAIN, PLAIN, Math[name])),
    ...(["sin", "cos"] as const).map((name) => one(name, measureOf("rad"), PLAIN, Math[name])),
  ];
}
