import { existsSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { DiagnosticError, type Source } from "../../diagnostics/diagnostic.js";
import { pathFrom } from "../../federate/run/data-files.js";
import type { Parameters, Values } from "../../settings/parameters.js";
import { parseScenario } from "../../settings/scenario.js";
import { entryNamed, joinKey, sameName, sectionsIn, type Section } from "../../settings/section.js";
import { Settings } from "../../settings/settings.js";
import { filesAt } from "../paths.js";
import { builtInFederates } from "./built-in.js";

export const MAX_FEDERATES = 256;
const MAX_STEPS = 1e12;
const STEP_RANGE = [1e-6, 1e9] as const;
export const SCRIPT_FILE = /\.[cm]?[jt]s$/i;
export const PYTHON_FILE = /\.py$/i;
export const CPP_FILE = /\.(cpp|cc|cxx)$/i;

const RUN = {
  version: { default: 1, integer: true, range: [1, Infinity], fixed: true },
  name: { default: "", fixed: true },
  seed: { default: 1, integer: true, range: [0, Number.MAX_SAFE_INTEGER], fixed: true },
  steps: { default: 1000, integer: true, range: [0, MAX_STEPS], fixed: true },
  step: { default: 0.04, unit: "s", range: STEP_RANGE, fixed: true },
  paused: { default: false, fixed: true },
  // Stored scenarios have it. Every link holds a token, whatever it says.
  secret: { default: false, fixed: true },
} as const satisfies Parameters;

const CHECKPOINT = {
  every: { default: 0, integer: true, range: [0, MAX_STEPS], fixed: true },
} as const satisfies Parameters;

const CONNECTION = {
  heartbeatTimeout: { default: 10, unit: "s", range: [0, Infinity], fixed: true },
  resumeWithin: { default: 30, unit: "s", range: [0, Infinity], fixed: true },
  stallAfter: { default: 10, unit: "s", range: [0.01, Infinity], fixed: true },
} as const satisfies Parameters;

const FEDERATE = {
  file: { default: "", fixed: true },
  command: { default: "", fixed: true },
  som: { default: "", fixed: true },
  type: { default: "", fixed: true },
  federates: { default: 1, integer: true, range: [0, MAX_FEDERATES], fixed: true },
  step: { unit: "s", range: STEP_RANGE, fixed: true },
  external: { default: false, fixed: true },
  late: { default: false, fixed: true },
  onLoss: { default: "stop", choices: ["stop", "continue"], fixed: true },
  resignAction: { default: "delete", choices: ["delete", "divest"], fixed: true },
} as const satisfies Parameters;

/** The values of `--set`, by their keys. */
export type Overrides = Readonly<Record<string, string>>;

/** The part of a scenario that can be read without running any of its code. Paths are absolute. */
export interface ScenarioConfig {
  readonly source: Source;
  readonly overrides: Overrides;
  readonly folder: string;
  readonly root: Section;
  readonly settings: Settings;
  readonly run: Values<typeof RUN>;
  readonly checkpoint: Values<typeof CHECKPOINT>;
  readonly connection: Values<typeof CONNECTION>;
  readonly foms: readonly string[];
  readonly federates: readonly FederateConfig[];
  /** The code files, by the text that names them, each with the key of that text. */
  readonly code: ReadonlyMap<string, { readonly path: string; readonly key: string }>;
  readonly hasRules: boolean;
}

export interface FederateConfig extends Values<typeof FEDERATE> {
  readonly name: string;
  readonly somPath?: string;
}

/** The scenario's time-outs in milliseconds, as links and servers take them. */
export function timeOutsOf({ connection }: ScenarioConfig): { heartbeatTimeout: number; resumeWithin: number } {
  return { heartbeatTimeout: 1000 * connection.heartbeatTimeout, resumeWithin: 1000 * connection.resumeWithin };
}

export function rejectNoFom(settings: Settings): void {
  settings.reject("fom", "the scenario names no FOM", 'Add one: <fom file="../../foms/fish.xml"/>.');
}

export function readConfig(source: Source, overrides: Overrides = {}): ScenarioConfig {
  const { root, federates: names } = parseScenario(source, overrides);
  const folder = dirname(resolve(source.file));
  const settings = new Settings(root);
  const locate = (file: string): string => pathFrom(folder, file);
  const existing = (key: string, file: string): string => {
    if (!file.trim()) settings.reject(key, "it must name a file");
    else if (!existsSync(locate(file))) settings.reject(key, `there is no file ${locate(file)}`);
    return locate(file);
  };

  const run = settings.section("", { ...RUN, name: { ...RUN.name, default: basename(folder) } });
  const named = settings.list("fom", { file: { default: "", fixed: true } }).flatMap(({ file }, index) => {
    const found = file.includes("*") ? filesAt(locate(file)) : [];
    return found.length > 0 ? found : existing(`fom.${index + 1}.file`, file);
  });
  const foms = [...new Set(named)];

  const federates = names.map((name): FederateConfig => {
    const values = settings.section(name, {
      ...FEDERATE,
      step: { ...FEDERATE.step, default: run.step },
      type: { ...FEDERATE.type, default: name },
    });
    return { ...values, name, somPath: values.som ? existing(`${name}.som`, values.som) : undefined };
  });

  // A federate with code and no SOM may be a model, which brings its own FOM.
  const mayHaveModel = federates.some(({ file, type, som }) => !som && (file || !builtInFederates.has(type)));
  if (foms.length === 0 && !mayHaveModel) rejectNoFom(settings);

  const code = new Map<string, { path: string; key: string }>();
  const sections = sectionsIn(root);
  for (const [path, section] of sections) {
    const file = entryNamed(section, "file")?.text;
    const isCode = [SCRIPT_FILE, PYTHON_FILE, CPP_FILE].some((kind) => kind.test(file?.trim() ?? ""));
    // A behaviour may be any executable.
    if (file && (isCode || sameName(section.name, "behaviour")))
      code.set(file, { path: locate(file), key: joinKey(path, "file") });
  }
  const hasRules = sections.some(([, { name }]) => sameName(name, "rule"));

  const checkpoint = settings.section("checkpoint", CHECKPOINT);
  const connection = settings.section("connection", CONNECTION);
  if (settings.badValues.length > 0) throw new DiagnosticError(settings.badValues);
  return { source, overrides, folder, root, settings, run, checkpoint, connection, foms, federates, code, hasRules };
}

/** The names under which a federate's parts join. */
export function namesOf({ name, federates: count }: FederateConfig): string[] {
  return Array.from({ length: count }, (_, index) => (count === 1 ? name : `${name}.${index + 1}`));
}
