import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError, type Source } from "./diagnostics/diagnostic.js";
import { escapeXml } from "./formats/xml/write.js";
import type { FederateClass } from "./federate/federate.js";
import { recorder, type Recording } from "./builtins/recorder.js";
import { launch } from "./launcher/federation.js";
import { readConfig } from "./launcher/prepare/config.js";
import { findScenario } from "./launcher/paths.js";
import { prepare } from "./launcher/prepare/prepare.js";
import { refreshCode } from "./launcher/prepare/refresh-code.js";
import { addElement } from "./project/scenario-edits.js";
import { readScenario } from "./launcher/prepare/scenario-source.js";
import { inTemporaryFolder } from "./system/folders.js";

export type { Recording, Row } from "./builtins/recorder.js";

/** What `simulate` runs. */
export interface Simulation {
  /** A scenario's file, folder or name. Without one, give `foms` and `federates`. */
  readonly scenario?: string | URL;
  /** Further FOM modules. */
  readonly foms?: readonly (string | URL)[];
  /** Further federates by name. One that has the name of a scenario's federate takes its place. */
  readonly federates?: Readonly<Record<string, FederateClass>>;
  /** Runs just these of the scenario's federates. */
  readonly only?: readonly string[];
  readonly steps?: number;
  readonly seed?: number;
  /** Settings, as with `--set`. */
  readonly set?: Readonly<Record<string, string | number | boolean>>;
}

const RECORDER = "fusim-recorder";

/** Runs federates against an RTI in this process, and returns all that they published. It leaves no files. */
export async function simulate({
  scenario,
  foms = [],
  federates = {},
  only,
  steps,
  seed,
  set,
}: Simulation): Promise<Recording> {
  const { type, recording } = recorder();
  const classes = new Map([...Object.entries(federates), [RECORDER, type]]);
  let source: Source = { file: "scenario.xml", text: '<scenario name="test" steps="10">\n</scenario>' };
  if (scenario) source = readScenario(findScenario(pathOf(scenario)));
  const present = scenario ? readConfig(source).federates.map(({ name }) => name) : [];
  const stray = only?.find((name) => !present.includes(name));
  if (stray) throw new UserError(`The scenario has no federate "${stray}". It has ${present.join(", ")}.`);
  if (scenario) await refreshCode(readConfig(source));

  for (const fom of foms) source = addElement(source, `<fom file="${escapeXml(resolve(pathOf(fom)))}"/>`);
  for (const name of classes.keys())
    if (!present.includes(name)) source = addElement(source, `<federate name="${escapeXml(name)}"/>`);
  const absent = present.filter((name) => only && !only.includes(name) && !classes.has(name));
  const values = [...Object.entries({ steps, seed, ...set }), ...absent.map((name) => [`${name}.federates`, 0])];
  const overrides = Object.fromEntries(
    values.filter(([, value]) => value !== undefined).map(([key, value]) => [key, String(value)]),
  );

  try {
    const prepared = await prepare(readConfig(source, overrides), classes);
    await inTemporaryFolder("fusim-simulate-", (out) => launch(prepared, { out, inProcess: true }));
  } catch (error) {
    // The message names the model's line. fusim's own frames would only bury it in a test's report.
    if (error instanceof UserError) Error.captureStackTrace(error, simulate);
    throw error;
  }
  return recording;
}

function pathOf(path: string | URL): string {
  return path instanceof URL ? fileURLToPath(path) : path;
}
