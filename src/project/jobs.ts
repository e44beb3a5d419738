import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { shortPath } from "../diagnostics/short-path.js";
import { readSource } from "../diagnostics/source.js";
import { readOutline, type Outline } from "../launcher/outline.js";
import { projectRoot, scenariosOf } from "../launcher/paths.js";

/** One model to generate code for. Paths are absolute. */
export interface Job {
  readonly modules: readonly string[];
  /** Each with the file of its federate, if a scenario names one. */
  readonly soms: readonly { readonly path: string; readonly code?: string }[];
  /** `generated/NAME`, after the first module. */
  readonly folder: string;
}

/** `hunter` for `soms/hunter.som.xml`. */
export function stemOf(path: string): string {
  return basename(path).replace(/(\.[fs]om)?\.[^.]*$/i, "") || "model";
}

/** What `fusim gen` is asked for, with the modules and SOMs that the project's scenarios add to it. */
export function jobsFor(modules: readonly string[], soms: readonly string[], out?: string): Job[] {
  const root = projectRoot();
  const outlines = root ? outlinesOf(root) : [];
  const base = resolve(out ?? join(root ?? ".", "generated"));
  const given = modules.map((path) => resolve(path));
  const related =
    given.length > 0 ? outlines.filter(({ foms }) => foms.some((path) => given.includes(path))) : outlines;
  if (given.length === 0 && related.length === 0)
    throw new UserError("Name the FOM to generate from: this is no project with scenarios.", 2);

  const firsts = related.length > 0 ? new Set(related.map(({ foms }) => foms[0])) : [given[0]];
  return [...firsts].map((first) =>
    jobOf(
      first,
      outlines,
      base,
      given,
      soms.map((path) => resolve(path)),
    ),
  );
}

/** The code that a scenario's federates import, or nothing if it names no SOM. `alone`: with no other scenario's. */
export function jobForScenario(outline: Outline, alone = false): Job | undefined {
  if (!outline.federates.some(({ somPath }) => somPath)) return undefined;
  const root = projectRoot(outline.folder);
  const siblings = root && !alone ? outlinesOf(root, resolve(outline.source.file)) : [];
  return jobOf(outline.foms[0], [outline, ...siblings], join(root ?? outline.folder, "generated"));
}

/** Scenarios that start with the same module share its generated code, so it covers them all. */
function jobOf(
  first: string,
  outlines: readonly Outline[],
  base: string,
  modules: readonly string[] = [],
  soms: readonly string[] = [],
): Job {
  const users = outlines.filter(({ foms }) => foms[0] === first);
  const codeBySom = new Map<string, string | undefined>(soms.map((path) => [path, undefined]));
  for (const { federates, code } of users) {
    for (const { somPath, file } of federates)
      if (somPath) codeBySom.set(somPath, code.get(file)?.path ?? codeBySom.get(somPath));
  }
  return {
    modules: [...new Set([first, ...users.flatMap(({ foms }) => foms), ...modules])],
    // A copy of a scenario's folder has copies of its SOMs, and they want the same base classes.
    soms: distinct([...codeBySom].map(([path, code]) => ({ path, code }))),
    folder: join(base, stemOf(first)),
  };
}

function distinct(soms: Job["soms"]): Job["soms"] {
  const keys = soms.map(({ path }) => (existsSync(path) ? `${stemOf(path)}/${readFileSync(path, "latin1")}` : path));
  return soms.filter((_, index) => keys.indexOf(keys[index]) === index);
}

function outlinesOf(root: string, except?: string): Outline[] {
  return [...scenariosOf(root).values()]
    .filter((file) => file !== except)
    .flatMap((file) => {
      try {
        return [readOutline(readSource(shortPath(file)))];
      } catch (error) {
        // A run is not held up by a mistake in a scenario that it does not use.
        if (except !== undefined && error instanceof UserError) return [];
        throw error;
      }
    });
}

/** The files whose change calls for new code. */
export function inputsOf(jobs: readonly Job[]): string[] {
  const root = projectRoot();
  const scenarios = root ? [...scenariosOf(root).values()] : [];
  return [
    ...new Set([...scenarios, ...jobs.flatMap(({ modules, soms }) => [...modules, ...soms.map(({ path }) => path)])]),
  ];
}
