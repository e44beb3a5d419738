import { UserError } from "../../diagnostics/diagnostic.js";
import { didYouMean, nearest } from "../../diagnostics/suggest.js";
import { cell } from "../../encoding/csv-cell.js";
import type { DeclaredMeasure, Plan } from "../../federate/run/plan.js";
import type { ObjectModel } from "../../omt/model.js";
import {
  checkExpression,
  compileExpression,
  convert,
  describeType,
  ExpressionError,
  parseExpression,
  PLAIN,
  type Syntax,
  type Term,
  type Type,
  type Vocabulary,
} from "../../settings/expression/index.js";
import type { ParameterValue } from "../../settings/parameters.js";
import type { DeclaredSetting } from "../../settings/settings.js";
import { measureOf, sameQuantity } from "../../settings/units.js";
import { numberIn } from "./state-keys.js";
import { Subjects, type MeasuredClass, type Subject } from "./subjects.js";
import { add, newTally, SUMMARIES, type Tally } from "./tally.js";

/** A run at one step, as formulas read it. */
export interface Scope {
  readonly time: number;
  readonly step: number;
  /** The object that an aggregate is at, or the one that has died. */
  subject: Subject;
  readonly tallies: Tally[];
  /** All the objects of a class, or its interactions since the last step. */
  subjects(kind: MeasuredClass): readonly Subject[];
  stateOf(object: Subject): unknown;
  /** What a measure that is a function gave last. */
  measured(name: string): number | undefined;
  setting(key: string): ParameterValue | undefined;
}

export interface MeasureText {
  readonly name: string;
  readonly value: string;
  readonly unit: string;
}

export interface Formula {
  readonly name: string;
  readonly unit?: string;
  cell(scope: Scope): string;
  /** NaN where it has no value. */
  number(scope: Scope): number;
}

type Call = Extract<Syntax, { kind: "call" }>;
type Get<T> = (scope: Scope) => T;

const PHRASES = { clauses: ["where"] };
const OVER_SUBJECTS = ["count", "sum", "mean", "min", "max", "sd"] as const;
const OVER_TIME = { timemean: "mean", timemin: "min", timemax: "max", timewhen: "first" } as const;
const FUNCTIONS = [...OVER_SUBJECTS, "timeMean", "timeMin", "timeMax", "timeWhen", "isNaN"];
/** A value that is NaN, and one that does not exist, such as a mean of no agents. */
const Missing = { nan: 1, nothing: 2 } as const;
const SECONDS = measureOf("s");
const NAMES = new Map<string, Term<Scope>>([
  ["time", { type: SECONDS, evaluate: ({ time }) => time }],
  ["step", { type: PLAIN, evaluate: ({ step }) => step }],
]);

/** Compiles the expressions of one scenario or experiment. Each method throws an `ExpressionError` for a mistake. */
export class Formulas {
  readonly subjects: Subjects;
  /** What must be done at every step, in this order. Each has the tally of its own index. */
  readonly updates: Get<void>[] = [];
  /** The units that the present formula has met, from which that of its column is named. */
  #units = new Set<string>();
  /** The kinds of missing value that this evaluation has read. A comparison would hide a NaN, and arithmetic cannot tell it from no value. */
  #missing = 0;
  readonly #settings: readonly DeclaredSetting[];
  /** The run's measures that the present formula may name. One of them sees only those before it. */
  #measures: readonly DeclaredMeasure[];
  readonly #measureTerms = new Map<DeclaredMeasure, Term<Scope>>();
  /** Whether some formula names a measure that is a function. */
  readsFunctions = false;

  constructor(model: ObjectModel, { parameters, measures = [] }: Pick<Plan, "parameters" | "measures">) {
    this.#settings = parameters;
    this.#measures = measures;
    this.subjects = new Subjects(model);
  }

  condition(text: string): Get<boolean> {
    return compileExpression(parseExpression(text, PHRASES), this.#vocabulary(), "truth");
  }

  objectKind(name: string): MeasuredClass {
    const where: Syntax = { kind: "name", text: name, from: 0, to: name.length };
    const { kind, rest } = this.subjects.split(name, where) ?? {};
    if (kind && !rest && !kind.isInteraction) return kind;
    throw new ExpressionError(`there is no object class "${name}"`, where, didYouMean(name, this.subjects.spellings));
  }

  /** One of the run's own measures. */
  declared(name: string): Formula {
    return this.measure({ name, value: name, unit: this.#measureNamed(name)!.unit });
  }

  /** With `within`, that class's name means `scope.subject`. */
  measure({ name, value, unit: wanted }: MeasureText, within?: MeasuredClass): Formula {
    this.#units = new Set();
    const syntax = parseExpression(value, PHRASES);
    const term = checkExpression(syntax, this.#vocabulary(within));
    const unit = wanted || this.#unitOf(term.type);
    const { evaluate } = (unit === undefined ? term : convert(term, measureOf(unit))) ?? {};
    if (!evaluate) throw new ExpressionError(`this is ${describeType(term.type)}, and cannot be in ${unit}`, syntax);
    return {
      name,
      unit: unit || undefined,
      number: (scope) => {
        this.#missing = 0;
        const result = Number(evaluate(scope));
        return this.#missing & Missing.nan ? NaN : result;
      },
      cell: (scope) => {
        this.#missing = 0;
        const result = evaluate(scope);
        if (this.#missing & Missing.nan) return "NaN";
        return Number.isNaN(result) && this.#missing ? "" : cell(typeof result === "boolean" ? Number(result) : result);
      },
    };
  }

  #unitOf(type: Type): string | undefined {
    if (typeof type === "string") return undefined;
    const met = [...this.#units.add("s")];
    const units = ["", ...met, ...met.flatMap((a) => [`${a}^2`, `1/${a}`, ...met.map((b) => `${a}/${b}`)])];
    return units.find((unit) => sameQuantity(measureOf(unit), type));
  }

  #vocabulary(within?: MeasuredClass): Vocabulary<Scope> {
    const interpret = (syntax: Syntax): Term<Scope> | undefined => {
      if (syntax.kind === "number") this.#units.add(syntax.unit || "s");
      if (syntax.kind === "name") return this.#name(syntax, within);
      if (syntax.kind !== "call") return undefined;
      if (syntax.name === "where") throw new ExpressionError('"where" belongs in an aggregate such as mean()', syntax);
      if (syntax.name === "isnan") return this.#isNaN(syntax, within);
      return isAggregate(syntax) ? this.#aggregate(syntax) : undefined;
    };
    return { names: NAMES, interpret, functions: FUNCTIONS };
  }

  /** Letter case counts, since `sheep` is often a measure of the class `Sheep`. */
  #measureNamed(text: string): DeclaredMeasure | undefined {
    return this.#measures.find(({ name }) => name === text);
  }

  #termOf(measure: DeclaredMeasure): Term<Scope> {
    const { name, value, unit } = measure;
    const type = this.#typeOf("number", unit);
    if (!value) {
      this.readsFunctions = true;
      const evaluate = (scope: Scope): number => {
        const result = scope.measured(name);
        this.#missing |= result === undefined ? Missing.nothing : Number.isNaN(result) ? Missing.nan : 0;
        return result ?? NaN;
      };
      return { type, evaluate };
    }
    if (this.#measureTerms.has(measure)) return this.#measureTerms.get(measure)!;
    const all = this.#measures;
    this.#measures = all.slice(0, all.indexOf(measure));
    const syntax = parseExpression(value, PHRASES);
    const term = checkExpression(syntax, this.#vocabulary());
    this.#measures = all;
    const inUnit = unit ? convert(term, type) : term;
    if (!inUnit || inUnit.type === "text")
      throw new ExpressionError(`this is ${describeType(term.type)}, and must be ${describeType(type)}`, syntax);
    return this.#measureTerms.set(measure, { type: inUnit.type, evaluate: inUnit.evaluate }).get(measure)!;
  }

  /** `fish.speed` may be a setting and `Fish.speed` an attribute, so where both are known, letter case decides. */
  #settingNamed(text: string): DeclaredSetting | undefined {
    if (NAMES.has(text.toLowerCase())) return undefined;
    const isClass = this.subjects.spellings.includes(text.split(".")[0]);
    return this.#settings.find(({ key }) => (isClass ? key === text : key.toLowerCase() === text.toLowerCase()));
  }

  #name(syntax: Syntax & { text: string }, within?: MeasuredClass): Term<Scope> | undefined {
    const { text } = syntax;
    if (NAMES.has(text.toLowerCase()) || /^(true|false)$/i.test(text)) return undefined;
    const measure = this.#measureNamed(text);
    if (measure) return this.#termOf(measure);
    const setting = this.#settingNamed(text);
    if (setting) {
      const { key, value, parameter } = setting;
      const kind = typeof value === "number" ? "number" : typeof value === "string" ? "text" : "truth";
      const type = this.#typeOf(kind, "unit" in parameter ? parameter.unit : "");
      return { type, evaluate: (scope) => scope.setting(key) ?? NaN };
    }
    const { kind, rest = "" } = this.subjects.split(text, syntax) ?? {};
    if (!kind) {
      const [start, ...more] = text.split(".");
      const className = nearest(start, this.subjects.spellings);
      const names = [...this.#measures.map(({ name }) => name), ...this.#settings.map(({ key }) => key)];
      const guess = nearest(text, ["time", "step", ...names]);
      const spelling = this.subjects.withClass(text) ?? guess ?? (className && [className, ...more].join("."));
      const hint = spelling ? `Did you mean "${spelling}"?` : `The classes are: ${this.subjects.spellings.join(", ")}.`;
      throw new ExpressionError(`unknown name "${text}"`, syntax, hint);
    }
    if (!rest || (kind.isInteraction && kind !== within))
      throw new ExpressionError(`"${text}" is not one value`, syntax, `Write ${rest ? "mean" : "count"}(${text}).`);

    const [first, ...path] = rest.split(".");
    let term: { type: Type; read: (subject: Subject, scope: Scope) => unknown };
    if (first === "state" && path.length > 0 && !kind.isInteraction && !kind.info.members.some(isNamedState)) {
      const key = { text, path };
      kind.stateKeys.push(key);
      term = { type: PLAIN, read: (subject, scope) => numberIn(scope.stateOf(subject), key) };
    } else {
      const { type, unit, read } = this.subjects.field(kind, rest, syntax);
      term = { type: this.#typeOf(type, unit), read };
    }
    const { type } = term;
    const read = (subject: Subject, scope: Scope): unknown => {
      const value = term.read(subject, scope);
      if (Number.isNaN(value)) this.#missing |= Missing.nan;
      return value;
    };
    if (kind === within) return { type, evaluate: (scope) => read(scope.subject, scope) };
    return {
      type,
      evaluate: (scope) => {
        const all = scope.subjects(kind);
        if (all.length > 1)
          throw new UserError(`"${text}" is not one value, as there are ${all.length} objects. Write mean(${text}).`);
        if (all.length > 0) return read(all[0], scope);
        this.#missing |= Missing.nothing;
        return type === "truth" ? false : NaN;
      },
    };
  }

  #isNaN(call: Call, within?: MeasuredClass): Term<Scope> {
    if (call.operands.length !== 1) throw new ExpressionError('"isNaN" takes one expression', call);
    const { evaluate } = checkExpression(call.operands[0], this.#vocabulary(within));
    return {
      type: "truth",
      evaluate: (scope) => {
        const outer = this.#missing;
        this.#missing = 0;
        const value = evaluate(scope);
        const isNaN = (this.#missing & Missing.nan) !== 0 || (Number.isNaN(value) && !this.#missing);
        this.#missing = outer;
        return isNaN;
      },
    };
  }

  #typeOf(type: "number" | "text" | "truth", unit = ""): Type {
    if (unit) this.#units.add(unit);
    return type === "number" ? measureOf(unit) : type;
  }

  #aggregate(call: Call): Term<Scope> {
    const { name, operands } = call;
    if (operands.length !== 1) throw new ExpressionError(`"${name}" takes one expression`, call);
    const [whole] = operands;
    const [what, where] = whole.kind === "call" && whole.name === "where" ? whole.operands : [whole];
    const overTime = Object.hasOwn(OVER_TIME, name);
    const kind = overTime ? undefined : this.#firstKind(whole);
    if (!overTime && !kind) {
      // A misspelt class is the likelier mistake.
      for (const part of where ? [what, where] : [what]) checkExpression(part, this.#vocabulary());
      const example = name === "count" ? "count(Fish)" : `${name}(Fish.speed)`;
      throw new ExpressionError(`"${name}" needs a class, as in ${example}`, call);
    }
    const vocabulary = this.#vocabulary(kind);
    const isAll = name === "count" && what.kind === "name" && this.subjects.split(what.text, what)?.rest === "";
    if (isAll && !where && !kind!.isInteraction)
      return { type: PLAIN, evaluate: (scope) => scope.subjects(kind!).length };

    let type: Type = PLAIN;
    let value: Get<number | undefined> = () => 1;
    if (name === "timewhen" || (name === "count" && !isAll)) {
      const holds = compileExpression<Scope, boolean>(what, vocabulary, "truth");
      value = (scope) => (holds(scope) ? scope.time : undefined);
      if (overTime) type = SECONDS;
    } else if (!isAll) {
      const term = checkExpression(what, vocabulary);
      if (term.type === "text") throw new ExpressionError(`"${name}" does not go with a text`, what);
      if (term.type !== "truth") type = term.type;
      value = (scope) => Number(term.evaluate(scope));
    }
    const counts = where && compileExpression<Scope, boolean>(where, vocabulary, "truth");
    const take = (scope: Scope, tally: Tally): void => {
      if (name === "timewhen" && tally.count > 0) return;
      this.#missing = 0;
      const result = !counts || counts(scope) ? value(scope) : undefined;
      if (this.#missing & Missing.nan) add(tally, NaN);
      else if (result !== undefined && !(this.#missing && Number.isNaN(result))) add(tally, result);
    };
    const takeAll = (scope: Scope, tally: Tally): void => {
      const [outer, missing] = [scope.subject, this.#missing];
      for (scope.subject of scope.subjects(kind!)) take(scope, tally);
      [scope.subject, this.#missing] = [outer, missing];
    };
    const summarise = SUMMARIES[overTime ? OVER_TIME[name as keyof typeof OVER_TIME] : (name as "count")];
    const least = name === "sd" ? 2 : 1;
    const summary = (tally: Tally): number => {
      const result = tally.hasNaN ? NaN : summarise(tally);
      if (Number.isNaN(result)) this.#missing |= tally.hasNaN || tally.count >= least ? Missing.nan : Missing.nothing;
      return result;
    };
    if (kind && !kind.isInteraction) return { type, evaluate: oncePerStep(takeAll, summary) };
    const slot = this.updates.length;
    this.updates.push((scope) => (kind ? takeAll : take)(scope, scope.tallies[slot]));
    return { type, evaluate: ({ tallies }) => summary(tallies[slot]) };
  }

  /** The class that an aggregate goes over: the first that is named outside the aggregates within it. */
  #firstKind(syntax: Syntax): MeasuredClass | undefined {
    if (syntax.kind === "name") {
      const { text } = syntax;
      const isMeasure = this.#measureNamed(text) && !this.subjects.spellings.includes(text);
      return isMeasure || this.#settingNamed(text) ? undefined : this.subjects.split(text, syntax)?.kind;
    }
    if (syntax.kind !== "call" || isAggregate(syntax)) return undefined;
    return syntax.operands.map((operand) => this.#firstKind(operand)).find(Boolean);
  }
}

const isNamedState = ({ name }: { name: string }): boolean => name === "state";

/** `min` and `max` of two values are the plain functions. */
function isAggregate({ name, operands }: Call): boolean {
  if (name === "min" || name === "max") return operands.length === 1;
  return Object.hasOwn(OVER_TIME, name) || OVER_SUBJECTS.some((each) => each === name);
}

/** An aggregate inside another would otherwise cost the square of the count. */
function oncePerStep(takeAll: (scope: Scope, tally: Tally) => void, summary: (tally: Tally) => number): Get<number> {
  let last: Scope | undefined;
  let step = -1;
  let tally = newTally();
  return (scope) => {
    if (scope !== last || scope.step !== step) {
      takeAll(scope, (tally = newTally()));
      [last, step] = [scope, scope.step];
    }
    return summary(tally);
  };
}
