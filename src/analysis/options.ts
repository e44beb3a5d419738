import { UserError, withErrorPrefix } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/suggest.js";
import { parseQuantity } from "../settings/units.js";
import { flagOf } from "../tracks/settings.js";
import type { LabelOptions } from "./plot/relabel.js";
import type { SourceOptions } from "./recordings/sources.js";
import type { NameAndUnit } from "./report.js";
import type { Correction } from "./stats/correction.js";

/** Each is the flag of `fusim analyse` of the same name. */
export interface AnalysisOptions extends LabelOptions, SourceOptions {
  readonly measure?: readonly string[];
  readonly by?: readonly string[];
  readonly where?: readonly string[];
  readonly baseline?: readonly string[];
  readonly compare?: readonly string[];
  readonly figure?: "means" | "runs" | "heat";
  readonly confidence?: number;
  readonly correction?: Correction;
  readonly unit?: string;
  readonly together?: boolean;
  readonly interval?: string;
  readonly boutSpeed?: string;
  readonly groupDistance?: string;
  readonly maxLag?: string;
}

/** The options, with their defaults. */
export type ResolvedOptions = AnalysisOptions & { readonly confidence: number; readonly correction: Correction };

export function withDefaults(options: AnalysisOptions): ResolvedOptions {
  const { confidence = 0.95, correction = "holm" } = options;
  if (confidence >= 0.5 && confidence < 1) return { ...options, confidence, correction };
  throw new UserError("--confidence must be at least 50% and below 100%, such as 0.95 or 95%.", 2);
}

/** Refuses the first of the options that were given, which only `takers` take. */
export function refuseFlags([option]: readonly string[], takers: string): void {
  if (option) throw new UserError(`--${flagOf(option)} is for ${takers} only.`, 2);
}

/** A condition such as `fish.count>=10` or `rule=zones,vicsek`. */
export interface Condition<Subject extends NameAndUnit> {
  readonly subject: Subject;
  holds(value: number | string): boolean;
}

const ORDERS: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

function findNamed<T extends NameAndUnit>(flag: string, name: string, among: readonly T[]): T {
  const wanted = name.trim();
  const found =
    among.find((each) => each.name === wanted) ??
    among.find((each) => each.name.toLowerCase() === wanted.toLowerCase());
  if (found) return found;
  const names = among.map((each) => each.name);
  const advice = didYouMean(wanted, names) ?? `The choices are: ${names.join(", ") || "none"}.`;
  throw new UserError(`--${flag}: there is no "${wanted}". ${advice}`, 2);
}

/** The items that a flag names. Commas separate names, unless they are part of one. */
export function findAllNamed<T extends NameAndUnit>(flag: string, names: readonly string[], among: readonly T[]): T[] {
  const split = names.flatMap((name) => (among.some((each) => each.name === name) ? [name] : name.split(",")));
  return [...new Set(split.map((name) => findNamed(flag, name, among)))];
}

/** `a=1,b=2` is two conditions, and `a=1,2` is one. */
export function splitConditions(text: string, among: readonly NameAndUnit[]): string[] {
  const isStart = (part: string): boolean =>
    /[<>=]/.test(part) && !among.some(({ name }) => name.includes(",") && text.includes(name));
  return text
    .split(",")
    .reduce<string[]>(
      (all, part) => (all.length === 0 || isStart(part) ? [...all, part] : all.with(-1, `${all.at(-1)},${part}`)),
      [],
    );
}

export function parseCondition<T extends NameAndUnit>(flag: string, text: string, among: readonly T[]): Condition<T> {
  // A name may itself contain an operator, so each operator is tried in turn.
  const signs = [...text.matchAll(/[<>!=]=|[<>=]/g)];
  const sign = signs.find(({ index }) => among.some(({ name }) => name === text.slice(0, index).trim())) ?? signs[0];
  if (!sign) throw new UserError(`--${flag} ${text}: write a name, a sign and a value, such as "speed=10".`, 2);
  const subject = findNamed(flag, text.slice(0, sign.index), among);
  const rest = text.slice(sign.index + sign[0].length).trim();
  const numberOf = (word: string): number =>
    withErrorPrefix(`--${flag} ${text}: `, () => parseQuantity(word, subject.unit), 2);

  const order = ORDERS[sign[0]];
  if (order) {
    const limit = numberOf(rest);
    const holds = (value: number | string): boolean => {
      if (typeof value === "number") return order(value, limit);
      throw new UserError(`--${flag} ${text}: ${subject.name} is text, which takes only = and !=.`, 2);
    };
    return { subject, holds };
  }
  const words = rest.split(",").map((word) => word.trim());
  const joined = /^[-+]?\d+,\d+$/.test(rest) ? [rest.replace(",", "."), rest.replace(",", "")] : [];
  const asOne = joined.slice(0, /,\d{3}$/.test(rest) ? 2 : 1).map(Number);
  let numbers: number[] | undefined;
  const equals = (value: number | string): boolean => {
    if (typeof value === "string") return value === rest || words.includes(value);
    if ((numbers ??= words.map(numberOf)).some((each) => Math.abs(each - value) <= 1e-12 * Math.abs(each))) return true;
    if (!asOne.includes(value)) return false;
    throw new UserError(
      `--${flag} ${text} is ambiguous: write ${value}, or for either value "${words.join(", ")}".`,
      2,
    );
  };
  return { subject, holds: (value) => equals(value) !== (sign[0] === "!=") };
}

/** The conditions of `--where` on a frame's time, and the others. */
export const timesAndOthers = ({ where = [] }: AnalysisOptions): string[][] =>
  [true, false].map((isTime) => where.filter((text) => /^\s*time\s*[<>=!]/i.test(text) === isTime));

/** The value of a flag, if it is given, in `unit`. */
export function positiveQuantity(flag: string, text: string | undefined, unit: string): number | undefined {
  if (text === undefined) return undefined;
  const value = withErrorPrefix(`--${flag} ${text}: `, () => parseQuantity(text, unit), 2);
  if (value > 0) return value;
  throw new UserError(`--${flag} ${text}: it must be more than 0`, 2);
}
