import { type Diagnostic, DiagnosticError, type Source } from "../diagnostics/diagnostic.js";
import { readSource, UnreadableFile } from "../formats/source.js";
import { mergeModules } from "./merge/modules.js";
import type { ObjectModel } from "./model.js";
import { readDif } from "./read/dif.js";
import { looksLikeFed, readFed } from "./read/fed.js";
import type { Module } from "./read/module.js";
import { DiagnosticCollector } from "./report.js";
import { resolveSom, type Som } from "./som.js";

export type { Som };

export interface CheckedModel {
  /** With errors, this is only what could be made out, and may refer to types that it lacks. */
  model: ObjectModel;
  soms: Som[];
  diagnostics: Diagnostic[];
}

/**
 * Reads and merges FOM modules of any dialect, and checks SOMs against them. Bad input never makes it throw.
 * `isWhole` is false when a module is missing, because its file could not be read.
 */
export function checkModel(modules: readonly Source[], soms: readonly Source[] = [], isWhole = true): CheckedModel {
  const report = new DiagnosticCollector();
  const distinct = [...new Map(modules.map((source) => [source.text, source])).values()];
  const readable = distinct.flatMap((source) => readModule(source, report) ?? []);
  const complete = isWhole && readable.length === distinct.length;
  const model = mergeModules(readable, complete, report);
  const somModules = soms.flatMap((source) => readModule(source, report) ?? []);
  return {
    model,
    // Against half a FOM, a SOM would give errors that are not its own.
    soms: complete ? somModules.map((module) => resolveSom(module, model, report)) : [],
    diagnostics: report.diagnostics([...modules, ...soms].map(({ file }) => file)),
  };
}

/** Like `checkModel`, but throws a DiagnosticError if there is any error. What it returns has only warnings. */
export function buildModel(modules: readonly Source[], soms: readonly Source[] = []): CheckedModel {
  const checked = checkModel(modules, soms);
  const errors = checked.diagnostics.filter(({ severity }) => severity === "error");
  if (errors.length) throw new DiagnosticError(errors);
  return checked;
}

/** Like `checkModel`, for paths. A file that cannot be read is one more error, and the others are still checked. */
export function checkFiles(modulePaths: readonly string[], somPaths: readonly string[] = []): CheckedModel {
  const unreadable: Diagnostic[] = [];
  const read = (path: string): Source[] => {
    try {
      return [readSource(path)];
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      const place = { source: { file: path, text: "" }, offset: 0, length: 0 };
      unreadable.push({ severity: "error", message: error.problem, place });
      return [];
    }
  };
  const modules = modulePaths.flatMap(read);
  const checked = checkModel(modules, somPaths.flatMap(read), modules.length === modulePaths.length);
  return { ...checked, diagnostics: [...unreadable, ...checked.diagnostics] };
}

function readModule(source: Source, report: DiagnosticCollector): Module | undefined {
  try {
    return looksLikeFed(source) ? readFed(source, report) : readDif(source, report);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    for (const { severity, place, message, hint } of error.diagnostics) report.add(severity, place, message, hint);
    return undefined;
  }
}
