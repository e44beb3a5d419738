import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { federateClassName } from "../codegen/names.js";
import { unlessUserError, UserError, type Source } from "../diagnostics/diagnostic.js";
import { nameFrom } from "../launcher/model/files.js";
import { leafName } from "../omt/lookup.js";
import { freeName } from "../system/free-name.js";
import { shortPath } from "../system/short-path.js";
import { readSource } from "../formats/source.js";
import { escapeXml } from "../formats/xml/write.js";
import { readConfig, SCRIPT_FILE } from "../launcher/prepare/config.js";
import { findScenario, projectRoot, SCENARIO_FILE, scenarioIn, scenariosOf } from "../launcher/paths.js";
import { buildModel } from "../omt/index.js";
import { parseScenario } from "../settings/scenario.js";
import { importPath } from "../launcher/prepare/generate.js";
import { stemOf } from "../launcher/prepare/generation-jobs.js";
import { refreshCode } from "../launcher/prepare/refresh-code.js";
import { addElement, addLoggedClass, saveScenario, useBehaviour } from "./scenario-edits.js";
import { missingSchemas, withSchema } from "./schemas.js";
import { render, writeNew } from "./templates.js";

export interface Scaffolded {
  readonly written: readonly string[];
  readonly edited?: string;
  /** The command to type next. */
  readonly next: string;
}

/** Writes a federate with its FOM module, SOM and test, and adds it to a scenario. */
export async function newFederate(name: string, scenario?: string): Promise<Scaffolded> {
  checkName(name);
  const { root, source } = ownScenario(scenario);
  const fom = nameFrom(dirname(source.file), fomOf(name, root));
  const withFom = addElement(source, `<fom file="${escapeXml(fom)}"/>`, "fom");
  const { edited, files } = federateFiles(name, root, withFom, readConfig(source).foms);
  writeNew(files);
  saveScenario(edited, source);
  await refreshCode(readConfig(edited));
  return { written: [...files.keys()], edited: source.file, next: runCommand(source.file) };
}

const EXTENSIONS = { typescript: "ts", python: "py", cpp: "cpp" };

/** Writes a behaviour, and puts it to use in place of the scenario's first. */
export function newBehaviour(name: string, language: keyof typeof EXTENSIONS, scenario?: string): Scaffolded {
  checkName(name);
  const { source } = ownScenario(scenario);
  const extension = EXTENSIONS[language];
  const edited = useBehaviour(source, `${name}.${extension}`);
  const path = resolve(dirname(source.file), `${name}.${extension}`);
  writeNew(new Map([[path, render(`behaviour.${extension}`, {})]]));
  if (edited) saveScenario(edited, source);
  return { written: [path], edited: edited?.file, next: runCommand(source.file) };
}

/** Writes a scenario of its own: one federate of the same name, and a logger. */
export async function newScenario(name: string): Promise<Scaffolded> {
  checkName(name);
  const root = projectRoot() ?? process.cwd();
  const file = join(root, "scenarios", name, SCENARIO_FILE);
  const text = withSchema(render("scenario/scenario.xml", { name }), file, root);
  const { edited, files } = federateFiles(name, root, { file, text }, []);
  const written = new Map([[file, edited.text], ...files, ...missingSchemas(root)]);
  writeNew(written);
  await refreshCode(readConfig(edited));
  return { written: [...written.keys()], next: `fusim run ${name}` };
}

export const fomOf = (name: string, root: string): string => join(root, "foms", `${name}.xml`);

function federateFiles(
  name: string,
  root: string,
  source: Source,
  foms: readonly string[],
): { edited: Source; files: Map<string, string> } {
  const folder = dirname(resolve(source.file));
  const fom = fomOf(name, root);
  const code = join(folder, `${name}.ts`);
  const som = `${name}.som.xml`;
  const Name = name.replace(/(?:^|[-_]+)(\w?)/g, (_, letter: string) => letter.toUpperCase());
  const values = {
    name,
    Name,
    Class: freeClassName(Name, foms),
    base: federateClassName({ file: som }),
    importPath: JSON.stringify(importPath(code, join(root, "generated", stemOf(foms[0] ?? fom)))),
    scenarioFile: JSON.stringify(encodeURIComponent(basename(source.file))),
  };

  let edited = addElement(source, `<federate name="${name}" file="${name}.ts" som="${som}" count="3" speed="5 cm/s"/>`);
  edited = addLoggedClass(edited, values.Class);
  const { root: before } = parseScenario(source);
  if (before.children.some((child) => child.name.toLowerCase() === name.toLowerCase())) {
    throw new UserError(`${shortPath(resolve(source.file))} has a "${name}" already. Choose another name.`);
  }
  parseScenario(edited);
  const files = new Map([
    [fom, render("federate/fom.xml", values)],
    [join(folder, som), render("federate/som.xml", values)],
    [code, render("federate/federate.ts", values)],
    [join(folder, `${name}.test.ts`), render("federate/test.ts", values)],
  ]);
  return { edited, files };
}

/** A class name that the scenario's FOM does not use, and that generated code can take as it is. */
function freeClassName(wanted: string, foms: readonly string[]): string {
  const { model } = buildModel(foms.map((path) => readSource(shortPath(path))));
  const used = [...model.objectClasses, ...model.interactionClasses, ...model.dataTypes].map(({ name }) =>
    leafName(name),
  );
  const isTaken = (name: string): boolean =>
    used.includes(name) || used.includes(`${name}Position`) || name in globalThis || /^(Fusim|HLA)/.test(name);
  return isTaken(wanted) ? freeName(`My${wanted}`, (number) => `My${wanted}${number}`, isTaken) : wanted;
}

function ownScenario(given: string | undefined): { root: string; source: Source } {
  const file = projectRoot() || given || scenarioIn(".") ? findScenario(given) : undefined;
  const isBundled = given !== undefined && !existsSync(given) && !scenariosOf(projectRoot() ?? ".").has(given);
  if (!file || isBundled)
    throw new UserError('This folder is in no project with that scenario. Make one with "fusim init DIR".');
  if (SCRIPT_FILE.test(file))
    throw new UserError(
      `${shortPath(file)} is a model in one file. Name it in a scenario.xml first: see docs/models.md.`,
    );
  return { root: projectRoot(dirname(file)) ?? dirname(file), source: readSource(shortPath(file)) };
}

function runCommand(file: string): string {
  if (unlessUserError(findScenario) === resolve(file)) return "fusim run";
  return `fusim run ${basename(file) === SCENARIO_FILE ? dirname(file) : file}`;
}

export function checkName(name: string): void {
  if (!/^[A-Za-z][\w-]{0,63}$/.test(name))
    throw new UserError(`"${name}" cannot be a name. Use a letter, then letters, digits, - and _.`, 2);
}
