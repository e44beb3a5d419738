import { UserError, type Diagnostic } from "../diagnostics/diagnostic.js";
import { nearest } from "../diagnostics/suggest.js";
import { refusingPrototype, withPrototype } from "../diagnostics/unknown-names.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { checkDeclaration, formatValue, parseValue } from "./parameters.js";
import type { Parameter, Parameters, ParameterValue, Values } from "./parameters.js";
import { childrenNamed, entryNamed, joinKey, partOfValue, sameName, sectionAt, splitKey } from "./section.js";
import type { Entry, Section } from "./section.js";

export interface DeclaredSetting {
  readonly key: string;
  readonly parameter: Parameter;
  readonly value: ParameterValue;
  /** The path of the behaviour with which it has no effect. No page then offers it, and no sweep varies it. */
  readonly overriddenBy?: string;
}

/** A declared parameter, and the object that holds its value for whoever declared it. */
interface Binding {
  readonly key: string;
  readonly name: string;
  readonly parameter: Parameter;
  readonly values: Record<string, ParameterValue>;
}

const elementOf = new WeakMap<object, string>();
const [STRICT_VALUES, PROBED_VALUES] = [false, true].map((mayProbe) =>
  refusingPrototype<object>({
    namesOf: Object.keys,
    refusal: (values, name) => `No parameter "${name}" is declared for ${elementOf.get(values) || "the scenario"}.`,
    mayProbe,
  }),
);

/** Makes it an error to use a parameter that these values, of the element at `path`, lack. */
export function refuseUndeclared<T extends object>(path: string, values: T, { mayProbe = false } = {}): T {
  elementOf.set(values, path);
  return withPrototype(values, mayProbe ? PROBED_VALUES : STRICT_VALUES);
}

/**
 * Matches a scenario's values with the parameters that federates and behaviours declare.
 * It collects mistakes instead of throwing, so that one pass finds them all.
 */
export class Settings {
  readonly #root: Section;
  readonly #bindings = new Map<string, Binding[]>();
  readonly #paths = new Set<string>();
  readonly #overriddenBy = new Map<string, string>();
  readonly #read = new Set<Entry | Section>();
  readonly #problems = new Map<string, Diagnostic>();
  readonly #mayBeEmpty: boolean;

  /** With `mayBeEmpty`, an empty value counts as left out, and one that has no default is then undefined. */
  constructor(root: Section, { mayBeEmpty = false } = {}) {
    this.#root = root;
    this.#mayBeEmpty = mayBeEmpty;
  }

  /** The values of one element. Those that the scenario leaves out have their defaults. */
  section<const P extends Parameters>(path: string, parameters: P): Values<P> {
    const siblings = this.#siblings(path);
    if (siblings.length > 1) {
      this.#report({ message: `"${path}" is given twice`, place: siblings[1].place, hint: "Keep one of them." });
      for (const extra of siblings.slice(1)) for (const part of [extra, ...extra.entries]) this.#read.add(part);
    }
    return this.#resolve(path, siblings[0], parameters);
  }

  /** The values of each element of one name, such as `tank.obstacle`. */
  list<const P extends Parameters>(path: string, parameters: P): Values<P>[] {
    return this.#siblings(path).map((item, index) => this.#resolve(`${path}.${index + 1}`, item, parameters));
  }

  /** How many elements there are at a path. Asking declares nothing. */
  count(path: string): number {
    return this.#siblings(path).length;
  }

  /** Reports a value that parses but cannot be used. */
  reject(key: string, cause: string, hint?: string): void {
    const [path, name] = splitKey(key);
    this.#rejectEntry(key, sectionAt(this.#root, path), name, cause, hint);
  }

  /** Reports a stretch of a value, such as one word of an expression. */
  rejectPart(key: string, span: { from: number; to: number }, cause: string, hint?: string): void {
    const place = this.#entry(key)?.place;
    if (place) this.#report({ message: `${key}: ${cause}`, place: partOfValue(place, span), hint });
    else this.reject(key, cause, hint);
  }

  /** Reports a mistake in a file that a value names. */
  rejectFile(diagnostics: readonly Diagnostic[]): void {
    for (const diagnostic of diagnostics) this.#report(diagnostic);
  }

  /** The text that the scenario gives for a key. Asking declares nothing. */
  textOf(key: string): string | undefined {
    return this.#entry(key)?.text;
  }

  isDeclared(key: string): boolean {
    return this.#bindings.has(key.toLowerCase());
  }

  markOverridden(keys: readonly string[], behaviour: string): void {
    for (const key of keys) this.#overriddenBy.set(key.toLowerCase(), behaviour);
  }

  /** Gives a declared parameter a new value, in the objects that `section` has returned. */
  update(key: string, text: string): void {
    for (const { name, parameter, values } of this.#bindings.get(key.toLowerCase()) ?? []) {
      values[name] = parseValue(text, parameter);
    }
  }

  /** Every declared parameter with its present value. One that anybody declares as fixed is fixed. */
  get declared(): DeclaredSetting[] {
    return [...this.#bindings.values()].map((bindings) => {
      const { key, name, parameter, values } = bindings.find((each) => each.parameter.fixed) ?? bindings[0];
      const overriddenBy = this.#overriddenBy.get(key.toLowerCase());
      return { key, parameter, value: values[name], ...(overriddenBy && { overriddenBy }) };
    });
  }

  /** Every declared key with its value as text, defaults included. */
  get resolved(): Record<string, string> {
    return Object.fromEntries(this.declared.map(({ key, parameter, value }) => [key, formatValue(value, parameter)]));
  }

  /** The mistakes in the values that were asked for. */
  get badValues(): Diagnostic[] {
    return [...this.#problems.values()];
  }

  /** What the scenario holds and nobody declared. Ask once everything has been declared. */
  get unknownKeys(): Diagnostic[] {
    const found: Diagnostic[] = [];
    const keys = this.declared.map(({ key }) => key);
    const visit = (section: Section, path: string): void => {
      // What the file gives a behaviour is no mistake when the command line names another in its place.
      const file = sameName(section.name, "behaviour") ? entryNamed(section, "file") : undefined;
      const isReplaced = file !== undefined && !file.place;
      for (const entry of section.entries.filter((each) => !this.#read.has(each) && !(isReplaced && each.place))) {
        const key = joinKey(path, entry.name);
        const message = `${entry.namePlace ? "" : "--set has an "}unknown setting "${key}"`;
        found.push({ severity: "error", message, place: entry.namePlace, hint: suggestKey(key, keys) });
      }
      for (const child of section.children) {
        const childPath = joinKey(path, child.name);
        if (!child.place || this.#isKnown(child)) visit(child, childPath);
        else {
          const guess = nearest(childPath, this.#paths);
          const hint =
            guess && !sameName(guess, childPath)
              ? `Did you mean "${splitKey(guess)[1]}"?`
              : "No federate of this scenario reads it.";
          found.push({ severity: "error", message: `unknown element "${child.name}"`, place: child.place, hint });
        }
      }
    };
    visit(this.#root, "");
    return found;
  }

  #entry(key: string): Entry | undefined {
    const [path, name] = splitKey(key);
    return entryNamed(sectionAt(this.#root, path), name);
  }

  #isKnown(section: Section): boolean {
    return this.#read.has(section) || section.children.some((child) => this.#isKnown(child));
  }

  #siblings(path: string): Section[] {
    if (!path) return [this.#root];
    this.#paths.add(path);
    const [parent, name] = splitKey(path);
    return childrenNamed(sectionAt(this.#root, parent), name);
  }

  #resolve<P extends Parameters>(path: string, section: Section | undefined, parameters: P): Values<P> {
    if (section) this.#read.add(section);
    const values: Record<string, ParameterValue> = {};
    for (const [name, parameter] of Object.entries(parameters)) {
      const key = joinKey(path, name);
      checkDeclaration(key, parameter);
      const entry = entryNamed(section, name);
      values[name] = parameter.default ?? NaN;
      if (entry) this.#read.add(entry);
      try {
        if (this.#mayBeEmpty && !entry?.text) values[name] = parameter.default!;
        else if (entry) values[name] = parseValue(entry.text, parameter);
        else if (parameter.default === undefined) throw new UserError("it needs a value");
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.#rejectEntry(key, section, name, error.message);
      }
      getOrInsert(this.#bindings, key.toLowerCase(), () => []).push({ key, name, parameter, values });
    }
    return refuseUndeclared(path, values) as Values<P>;
  }

  #rejectEntry(key: string, section: Section | undefined, name: string, cause: string, hint?: string): void {
    const entry = entryNamed(section, name);
    const place = entry ? entry.place : (section ?? this.#root).place;
    this.#report({ message: `${entry && !place ? "--set " : ""}${key}: ${cause}`, place, hint });
  }

  #report(problem: Omit<Diagnostic, "severity">): void {
    this.#problems.set(problem.message, { severity: "error", ...problem });
  }
}

/** As with `--set`, a key that does not number an element means the first of that name. */
export const unnumbered = (key: string): string => key.replace(/\.1(?=\.)/g, "");

/** The setting that a key means, under that key. */
export function findSetting(declared: readonly DeclaredSetting[], key: string): DeclaredSetting | undefined {
  const exact = declared.find((each) => sameName(each.key, key));
  const found = exact ?? declared.find((each) => sameName(unnumbered(each.key), unnumbered(key)));
  return exact ?? (found && { ...found, key });
}

const LISTED_KEYS = 40;

/** Advice for a key that is not among `keys`. */
export function suggestKey(key: string, keys: readonly string[]): string {
  const [path, name] = splitKey(key.toLowerCase());
  const beside = keys.filter((each) => splitKey(each.toLowerCase())[0] === path);
  const names = beside.map((each) => splitKey(each)[1]);
  const nearName = nearest(name, names);
  const guess =
    beside.find((_, index) => names[index] === nearName) ??
    keys.find((each) => splitKey(each.toLowerCase())[1] === name) ??
    nearest(key, keys);
  if (guess) return `Did you mean "${guess}"?`;
  return `The settings are: ${(beside.length > 0 ? beside : keys).slice(0, LISTED_KEYS).join(", ")}.`;
}
