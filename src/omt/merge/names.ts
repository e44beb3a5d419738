import { fileAndLine } from "../../diagnostics/diagnostic.js";
import { STANDARD_DIMENSIONS, STANDARD_TRANSPORTATIONS } from "../mim/classes.js";
import { STANDARD_TYPES } from "../mim/types.js";
import { fileStem, type Module, type LocatedText } from "../read/module.js";
import { loosely } from "../read/spelling.js";
import type { DiagnosticCollector, Severity } from "../report.js";

type Table = "type" | "dimension" | "transportation";
/** What is built in, or has no place worth naming, maps to undefined. */
type Definitions = Map<string, LocatedText | undefined>;

/** What programmers write for the standard's types. */
const STANDARD_TYPE_FOR = new Map([
  ["int", "HLAinteger32BE"],
  ["integer", "HLAinteger32BE"],
  ["long", "HLAinteger64BE"],
  ["float", "HLAfloat64BE"],
  ["double", "HLAfloat64BE"],
  ["number", "HLAfloat64BE"],
  ["bool", "HLAboolean"],
  ["boolean", "HLAboolean"],
  ["string", "HLAunicodeString"],
  ["text", "HLAunicodeString"],
]);

/** The names that a set of modules defines, for checking the names that they use. */
export class DefinedNames {
  readonly #tables: Record<Table, Definitions> = { type: new Map(), dimension: new Map(), transportation: new Map() };
  readonly #missingDependencies = new Map<Module["source"], string[]>();
  readonly #modules: readonly Module[];
  readonly #report: DiagnosticCollector;
  /** False when a module could not be read. Any name might be defined there, so none is reported. */
  readonly #complete: boolean;

  constructor(modules: readonly Module[], report: DiagnosticCollector, complete: boolean) {
    this.#modules = modules;
    this.#report = report;
    this.#complete = complete;
    const { type, dimension, transportation } = this.#tables;
    for (const { dataTypes, dimensions } of modules) {
      for (const { name } of dataTypes) type.set(name.text, name);
      for (const { name } of dimensions) dimension.set(name.text, name);
    }
    for (const { name } of STANDARD_TYPES) type.set(name, undefined);
    for (const { name } of STANDARD_DIMENSIONS) dimension.set(name, undefined);
    for (const name of [...STANDARD_TRANSPORTATIONS, ...modules.flatMap((module) => module.transportations)]) {
      transportation.set(name, undefined);
    }
  }

  /** Takes back a type that the model leaves out. */
  forgetType(name: string): void {
    this.#tables.type.delete(name);
  }

  /** Whether `word` is defined. If not, it reports that `user` has an unknown name. */
  check(table: Table, word: LocatedText, user: string, severity: Severity = "error"): boolean {
    const known = this.#tables[table];
    if (known.has(word.text)) return true;
    if (!this.#complete) return false;
    const { place } = word;
    const standard = table === "type" ? STANDARD_TYPE_FOR.get(word.text.toLowerCase()) : undefined;
    const hint = standard
      ? `Did you mean "${standard}"?`
      : this.#report.suggest(word.text, known.keys(), (name) => {
          const definition = known.get(name);
          return definition && fileAndLine(definition.place);
        });
    const missing = this.#missingFor(place.source);
    const cause = missing.length
      ? `; its module depends on ${missing.join(" and ")}, which ${missing.length > 1 ? "are" : "is"} not given`
      : "";
    this.#report.add(severity, place, `${user} has the unknown ${table} "${word.text}"${cause}`, hint);
    return false;
  }

  /** A dependency is free text, so it counts as given when it is part of a module's name or file name. */
  #missingFor(source: Module["source"]): string[] {
    let missing = this.#missingDependencies.get(source);
    if (!missing) {
      const given = this.#modules
        .flatMap((module) => (module.source === source ? [] : [module.name, fileStem(module.source)]))
        .map(loosely);
      missing = (this.#modules.find((module) => module.source === source)?.dependencies ?? [])
        .filter((dependency) => !/\bMIM\b|standardMIM/.test(dependency))
        .filter((dependency) => !given.some((name) => name.includes(loosely(dependency.replace(/\.xml$/i, "")))))
        .map((dependency) => `"${dependency}"`);
      this.#missingDependencies.set(source, missing);
    }
    return missing;
  }
}
