import { fileAndLine, UserError } from "../../diagnostics/diagnostic.js";
import { findClass } from "../lookup.js";
import { STANDARD_DIMENSIONS, STANDARD_INTERACTION_CLASSES, STANDARD_OBJECT_CLASSES } from "../mim/classes.js";
import type { Dimension, ObjectModel, UpdateRate } from "../model.js";
import { fileStem, type Module, type LocatedText } from "../read/module.js";
import type { DiagnosticCollector } from "../report.js";
import { mergeClasses } from "./classes.js";
import { mergeDataTypes } from "./data-types.js";
import { DefinedNames } from "./names.js";
import { byName, defined, Repeats } from "./repeats.js";

/** Merges modules on top of the standard MIM. `complete` is false when another module could not be read. */
export function mergeModules(given: readonly Module[], complete: boolean, report: DiagnosticCollector): ObjectModel {
  const modules = [...given].sort(canonicalOrder);
  const names = new DefinedNames(modules, report, complete);
  const dataTypes = mergeDataTypes(modules, names, report);
  for (const { table, type } of modules.flatMap((module) => module.otherTypeUses))
    names.check("type", type, `the ${table} table`, "warning");

  const interactionRoots = modules.flatMap((module) => module.interactionRoot ?? []);
  const interactionClasses = mergeClasses(STANDARD_INTERACTION_CLASSES, interactionRoots, names, report);
  const findInteraction = (name: LocatedText, user: string): string | undefined => {
    if (report.isFull) return undefined;
    try {
      return findClass(interactionClasses, name.text).name;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (complete) report.error(name, `${user} has the unknown directed interaction "${name.text}"`, error.message);
      return undefined;
    }
  };
  const objectRoots = modules.flatMap((module) => module.objectRoot ?? []);
  return {
    objectClasses: mergeClasses(STANDARD_OBJECT_CLASSES, objectRoots, names, report, findInteraction),
    interactionClasses,
    dataTypes,
    dimensions: mergeDimensions(modules, report),
    updateRates: mergeUpdateRates(modules, report),
    switches: mergeSwitches(modules, report),
  };
}

/** An order that depends on the modules alone, so that the model is the same however they are given. */
function canonicalOrder(a: Module, b: Module): number {
  const compare = (x: string, y: string): number => (x < y ? -1 : x > y ? 1 : 0);
  return (
    compare(a.name, b.name) || compare(fileStem(a.source), fileStem(b.source)) || compare(a.source.text, b.source.text)
  );
}

function mergeDimensions(modules: readonly Module[], report: DiagnosticCollector): Dimension[] {
  const declared = byName(modules.flatMap((module) => module.dimensions));
  for (const { name } of STANDARD_DIMENSIONS) declared.delete(name);
  const own = [...declared].map(([name, drafts]) => {
    const repeats = new Repeats(name, drafts, report).warnOfDuplicates();
    const bound = repeats.agreed("upper bound", (draft) => draft.upperBound);
    return defined({ name, semantics: repeats.semantics, upperBound: bound && Number(bound.text) });
  });
  return [...STANDARD_DIMENSIONS, ...own];
}

function mergeUpdateRates(modules: readonly Module[], report: DiagnosticCollector): UpdateRate[] {
  return [...byName(modules.flatMap((module) => module.updateRates))].map(([name, drafts]) => {
    const repeats = new Repeats(name, drafts, report).warnOfDuplicates();
    const rate = repeats.agreed("rate", (draft) => draft.rate);
    return defined({ name, semantics: repeats.semantics, hertz: Number(rate?.text ?? 0) });
  });
}

/** Modules may disagree. A switch is on if any turns it on, and the first resign action is used. */
function mergeSwitches(modules: readonly Module[], report: DiagnosticCollector): Record<string, string> {
  const switches = new Map<string, LocatedText>();
  for (const [name, word] of modules.flatMap((module) => [...module.switches])) {
    const earlier = switches.get(name);
    if (!earlier || word.text === "true") switches.set(name, word);
    else if (word.text !== "false" && word.text !== earlier.text) {
      report.warn(word, `${name} is ${earlier.text} at ${fileAndLine(earlier.place)}, which is used instead`);
    }
  }
  return Object.fromEntries([...switches].map(([name, { text }]) => [name, text]));
}
