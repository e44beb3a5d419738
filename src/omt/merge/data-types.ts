import { STANDARD_TYPES } from "../mim/types.js";
import type { DataType } from "../model.js";
import type { ClassDraft, Module, TypeDraft, LocatedText } from "../read/module.js";
import { DiagnosticCollector } from "../report.js";
import type { DefinedNames } from "./names.js";
import { byName } from "./repeats.js";
import { endlessLoops, MAX_TYPE_DEPTH, tooDeepType } from "./type-graph.js";
import { buildType, type FindType, typeFinder } from "./types.js";

const STANDARD = new Map(STANDARD_TYPES.map((type) => [type.name, type]));

type TypeUse = { user: string; type: LocatedText };
type Declared = Map<string, TypeDraft[]>;

/** The standard's data types, then those of the modules. */
export function mergeDataTypes(
  modules: readonly Module[],
  names: DefinedNames,
  report: DiagnosticCollector,
): DataType[] {
  const declared = byName(modules.flatMap((module) => module.dataTypes));
  const copies = [...declared].filter(([name]) => STANDARD.has(name));
  for (const [name] of copies) declared.delete(name);
  dropStaleTypes(declared, modules, names);

  const find = typeFinder(declared, report);
  const types = new Map(STANDARD);
  for (const [name, drafts] of declared) {
    for (const { user, type } of drafts.flatMap(usesIn)) names.check("type", type, user);
    const type = find(name);
    if (type) types.set(name, type);
  }
  for (const [name, drafts] of copies) {
    for (const draft of drafts) {
      if (encodesAlike(draft, STANDARD.get(name)!, find)) continue;
      report.warn(draft.name, `${name} differs from the standard's type of that name, which is used instead`);
    }
  }
  checkNesting(types, declared, report);
  return [...types.values()];
}

const LAYOUT_KEYS = `kind name bits endian representation enumerators values element cardinality min max encoding
  fields dataType discriminant alternatives`.split(/\s+/);

/** Whether a declaration gives the same bytes as `type` for the same values, provided that their parts do. */
export function encodesAlike(draft: TypeDraft, type: DataType, find: FindType): boolean {
  const declared = buildType([draft], find, new DiagnosticCollector());
  return JSON.stringify(declared, LAYOUT_KEYS) === JSON.stringify(type, LAYOUT_KEYS);
}

function usesIn({ name, dataType, fields = [], alternatives = [] }: TypeDraft): TypeUse[] {
  const uses = dataType ? [{ user: name.text, type: dataType }] : [];
  for (const part of [...fields, ...alternatives]) {
    if (part.dataType) uses.push({ user: `${name.text}.${part.name.text}`, type: part.dataType });
  }
  return uses;
}

/**
 * Old copies of the MOM bring `HLA...` types that refer to types which are not there. Unless the model's own
 * classes or types need them, they are left out with a warning.
 */
function dropStaleTypes(declared: Declared, modules: readonly Module[], names: DefinedNames): void {
  if (![...declared.keys()].some((name) => name.startsWith("HLA"))) return;
  const needed = new Set([...declared.keys()].filter((name) => !name.startsWith("HLA")));
  const addUses = ({ name, members, subclasses }: ClassDraft): void => {
    if (name.text === "HLAmanager") return;
    for (const { dataType } of members) if (dataType) needed.add(dataType.text);
    subclasses.forEach(addUses);
  };
  modules.flatMap((module) => [module.objectRoot ?? [], module.interactionRoot ?? []].flat()).forEach(addUses);
  for (const name of needed) for (const { type } of declared.get(name)?.flatMap(usesIn) ?? []) needed.add(type.text);

  // Dropping one type can orphan another. A chain longer than the limit is an error anyway.
  for (let round = 0, dropped = true; dropped && round < MAX_TYPE_DEPTH; round++) {
    dropped = false;
    for (const [name, drafts] of declared) {
      const isDefined = ({ user, type }: TypeUse): boolean => names.check("type", type, user, "warning");
      if (needed.has(name) || drafts.flatMap(usesIn).every(isDefined)) continue;
      declared.delete(name);
      names.forgetType(name);
      dropped = true;
    }
  }
}

function checkNesting(types: Map<string, DataType>, declared: Declared, report: DiagnosticCollector): void {
  const refuse = (name: string, problem: string, hint?: string): void =>
    report.add("error", declared.get(name)?.[0].name.place, `${name} ${problem}`, hint);
  const hint = "Break the loop with an array that may be empty, or with a variant that has another alternative.";
  for (const loop of endlessLoops(types))
    refuse(loop[0], `contains itself with no way to end: ${loop.join(" > ")}`, hint);
  const tooDeep = tooDeepType(types);
  if (tooDeep) refuse(tooDeep, `nests types past the limit of ${MAX_TYPE_DEPTH} levels`);
}
