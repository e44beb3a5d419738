import { basename, dirname, extname, resolve } from "node:path";
import { DiagnosticError, UserError, type Source } from "../../diagnostics/diagnostic.js";
import { parseXml } from "../../formats/xml/parse.js";
import { hashOf, ModelFiles } from "../../launcher/model/files.js";
import type { RestoredModel } from "../../launcher/model/restore.js";
import { readConfig } from "../../launcher/prepare/config.js";
import { SCENARIO_FILE, version } from "../../launcher/paths.js";
import type { Prepared } from "../../launcher/prepare/prepare.js";
import { refreshCode } from "../../launcher/prepare/refresh-code.js";
import { sameName } from "../../settings/section.js";
import type { DeclaredSetting } from "../../settings/settings.js";
import { parseMegabytes } from "../../settings/units.js";
import { warningsOfUnused } from "../../settings/unused.js";
import { RESULTS_FORMAT, RUN_COLUMNS, type ExperimentRecord } from "../folder-format.js";
import type { Changes, Limits, ModelPackage } from "../job/job.js";
import { Packer } from "../job/package.js";
import { readRecipient, type Recipient } from "../notify.js";
import { combine, MAX_RUNS, RunSpace, type Identity } from "../space.js";
import { Element, TEXT } from "../../settings/element.js";
import { checkFactors, refuseSecond, refuseUnused, sendsInteractions } from "./checks.js";
import { DESIGNS, designIn, isDesign, readDesign } from "./designs.js";
import { EXPERIMENT_FILE, rootOf, scenarioOf } from "./find.js";
import { checkEventTimes, readProtocol } from "./measures-and-events.js";
import { readSearch, searchAmong } from "./search.js";
import { optionsOf, readSets, readSide, type WrittenSide } from "./vary.js";
import { readScenario } from "../../launcher/prepare/scenario-source.js";

export const EXPERIMENT_FORMAT = 1;
export const PRIORITIES = [-1000, 1000] as const;
const MAX_ELEMENTS = 10_000;
/** Each different text may name another file, so each is checked with the scenario. */
const MAX_TEXTS = 1000;
const SIDES = ["vary", "link", "latin", "table", ...DESIGNS];
const SINGLE = ["quit", "series", "watchdog"];

const EXPERIMENT = {
  version: { default: 1, integer: true, range: [1, Infinity] },
  name: TEXT,
  scenario: { default: SCENARIO_FILE },
  replicates: { default: 1, integer: true, range: [1, MAX_RUNS] },
  seed: { default: 1, integer: true, range: [0, Number.MAX_SAFE_INTEGER] },
  paired: { default: false },
  priority: { default: 0, integer: true, range: PRIORITIES },
  logs: { default: false },
} as const;

const WATCHDOG = {
  time: { default: 0, unit: "s", range: [0, Infinity] },
  stall: { default: 300, unit: "s", range: [0, Infinity] },
  memory: { default: "2 GB" },
  retries: { default: 2, integer: true, range: [0, 100] },
  checkpoint: { default: 300, unit: "s", range: [0, 1e6] },
} as const;

/** An experiment that has passed every check, with its model compiled. Later changes to its files do not reach it. */
export interface Experiment {
  readonly file: string;
  readonly name: string;
  readonly priority: number;
  readonly scenario: Source;
  readonly space: RunSpace;
  readonly model: ModelPackage;
  /** What its folder is to keep: the model's files, and the experiment's own with its tables. */
  readonly files: ModelFiles;
  readonly design: ModelFiles;
  /** For `configWith`. */
  readonly relocate: (value: string) => string;
  readonly record: ExperimentRecord;
  readonly recipients: readonly Recipient[];
}

/** What an experiment is called, and its folder of results after it. */
export function experimentName(file: string, root = rootOf(file)): string {
  const isInOwnFolder = sameName(basename(file), EXPERIMENT_FILE);
  return root.text("name") || (isInOwnFolder ? basename(dirname(resolve(file))) : basename(file, extname(file)));
}

/** With `stored`, that model takes the place of the scenario that the file names. */
export async function readExperiment(
  file: string,
  say?: (line: string) => void,
  stored?: { readonly model: RestoredModel; readonly design?: ModelFiles },
): Promise<Experiment> {
  const design = stored?.design ?? new ModelFiles(resolve(file));
  design.addCode(resolve(file));
  const root = rootOf(file);
  const elements = elementsOf(root);
  const { replicates, seed, paired, priority, logs } = root.read(EXPERIMENT);
  const name = experimentName(file, root);
  const scenarioFile = stored?.model.scenarioFile ?? scenarioOf(root, file);
  const scenario = readScenario(scenarioFile);
  const set = readSets(elements);

  if (!stored || stored.model.isStale) await refreshCode(readConfig(scenario), say);
  const packer = new Packer(stored?.model.files ?? new ModelFiles(resolve(scenarioFile)), stored?.model.relocate);
  const check = (changes: Changes, blamed: Element, what: string): Promise<Prepared> =>
    packer.add(scenario, combine([{ set, replace: [] }, changes]), logs).catch((error: unknown) => {
      throw blame(error, blamed, what, elements, changes.replace.length > 0);
    });

  // An option may bring the keys that others vary, so those are learnt with the first options in place.
  const groups = elements
    .flatMap((each) => (each.is("link") || each.is("latin") || isDesign(each) ? each.children("vary") : each))
    .filter((each) => each.is("vary") && each.xml.children.length > 0);
  const firstOptions = combine(groups.map((each) => [...optionsOf(each).values()][0]));
  const base = await check(firstOptions, groups[0] ?? root, groups[0] ? "the first option" : "");
  const context = { declared: base.plan.parameters, folder: dirname(resolve(file)), seed, design };
  const sides = elements
    .filter((each) => SIDES.some((name) => each.is(name)))
    .map((each) => (each.is("search") ? readSearch : isDesign(each) ? readDesign : readSide)(each, context));
  const factors = sides.flatMap((side) => side.factors);
  const varied = checkFactors(factors, set);
  const grid = new RunSpace(sides, replicates, seed, paired);
  if (grid.runs > MAX_RUNS)
    root.fail(`the experiment has ${grid.runs.toPrecision(3)} runs, and the limit is ${MAX_RUNS}`);

  const taken = [...RUN_COLUMNS, ...grid.factors.map(({ name }) => name.toLowerCase())];
  const recorded = readProtocol(elements, base, taken);
  const search = searchAmong(sides, grid, recorded.measures);
  const space = search?.space ?? grid;
  if (!varied.has("steps") && !varied.has("step")) checkEventTimes(elements, base.plan);
  const variants: (readonly DeclaredSetting[])[] = sides.length > 0 ? [] : [context.declared];
  for (const { values, element } of samplesOf(sides, grid)) {
    const what = Object.entries(values)
      .map(([name, value]) => `${name} = ${value}`)
      .join(", ");
    const prepared = await check(grid.changesOf({ ...grid.identityOf(1).values, ...values }), element, what);
    if (Object.values(values).some((value) => typeof value === "string")) readProtocol(elements, prepared, taken);
    variants.push(prepared.plan.parameters);
  }
  if (!sendsInteractions(elements)) {
    refuseUnused(factors, variants);
    for (const line of warningsOfUnused(Object.keys(set), ...variants)) say?.(line);
  }

  const protocol = { set, logs, ...recorded.protocol };
  const options = factors.flatMap(({ name, options = [] }) =>
    [...options].map(([option, changes]) => [`the option "${option}" of ${name}`, changes] as const),
  );
  const choices = Object.entries({
    "the version of fusim": version(),
    "which scenario is run": basename(scenario.file),
    "the seeds": [seed, paired],
    "which keys are varied": factors.map(({ name, keys }) => `${name} ${keys.toSorted()}`).sort(),
    "a <set>": Object.entries(set).sort(),
    "what is recorded": [logs, protocol.measures, protocol.series, protocol.deaths],
    "<quit>": protocol.quit ?? "",
    "an <event>": protocol.events,
  });
  const fingerprints = [...choices, ...options].map(([what, content]) => [what, hashOf(JSON.stringify(content))]);
  return {
    file: design.original(resolve(file)),
    name,
    priority,
    scenario,
    space,
    model: packer.pack(protocol, readLimits(elements.find((each) => each.is("watchdog")))),
    files: packer.files,
    design,
    relocate: packer.relocate,
    recipients: elements.filter((each) => each.is("notify")).map(readRecipient),
    record: {
      format: RESULTS_FORMAT,
      fusim: version(),
      name,
      seed,
      paired,
      settings: space.settings,
      replicates,
      runs: space.runs,
      parameters: factors.map(({ name, unit, text, log }) => ({ name, unit, text, log })),
      measures: recorded.measures,
      series: recorded.series,
      events: recorded.events,
      expressions: Object.fromEntries(protocol.measures.map(({ name, value }) => [name, value])),
      design: designIn(sides, paired),
      search: search?.goal,
      fingerprints: { ...Object.fromEntries(fingerprints), ...packer.fingerprints },
    },
  };
}

export function checkExperimentRoot(root: Element): void {
  if (!root.is("experiment")) {
    const hint = root.is("scenario") ? 'Write an experiment for it with "fusim new experiment NAME".' : undefined;
    root.fail(`this is not an experiment: it starts with <${root.xml.name}>, not <experiment>`, undefined, hint);
  }
  if (Number(root.text("version")) > EXPERIMENT_FORMAT) {
    const message = `this experiment has format ${root.text("version")}, and this fusim reads up to ${EXPERIMENT_FORMAT}`;
    root.fail(message, "version", "Upgrade fusim.");
  }
}

function elementsOf(root: Element): Element[] {
  checkExperimentRoot(root);
  const fit = root.xml.children.map((child) => new Element(child)).find((child) => child.is("fit"));
  fit?.fail("this experiment is a fit, and no sweep", undefined, 'Run it with "fusim fit FILE --out DIR".');
  const elements = root.children("set", ...SIDES, ...SINGLE, "measure", "deaths", "event", "notify");
  elements[MAX_ELEMENTS]?.fail(`an experiment can have at most ${MAX_ELEMENTS} elements`);
  refuseSecond(elements, SINGLE);
  elements.filter(isDesign)[1]?.fail(`an experiment can have only one of <${DESIGNS.join(">, <")}>`);
  return elements;
}

/** Moves an error in the scenario to the part of the experiment that caused it. */
function blame(error: unknown, blamed: Element, what: string, elements: Element[], isRewritten: boolean): unknown {
  if (!(error instanceof UserError)) return error;
  const diagnostics =
    error instanceof DiagnosticError ? error.diagnostics : [{ severity: "error", message: error.message } as const];
  return new DiagnosticError(
    diagnostics.map((diagnostic) => {
      // A scenario with replaced elements has other lines than its file.
      if (diagnostic.place && !(isRewritten && /\.xml$/i.test(diagnostic.place.source.file))) return diagnostic;
      const message = diagnostic.message.replace(/^--set (has an )?/, "");
      const isAbout = (key: string): boolean =>
        [`${key}:`, `"${key}"`].some((each) => message.toLowerCase().includes(each));
      const set = elements.find((each) => each.is("set") && isAbout(each.text("key").toLowerCase()));
      if (set) return { ...diagnostic, message, place: set.place(message.startsWith("unknown") ? "key" : "value") };
      return { ...diagnostic, message: what ? `with ${what}: ${message}` : message, place: blamed.place() };
    }),
  );
}

/** The rows that are checked before anything runs: each side's ends, and each text. */
function* samplesOf(
  sides: readonly WrittenSide[],
  space: RunSpace,
): Generator<Pick<Identity, "values"> & { element: Element }> {
  const first = space.identityOf(1).values;
  for (const [place, { factors, axis }] of sides.entries()) {
    const { element } = factors[0];
    const seen = new Set<string>();
    const hasTexts = factors.some(({ name }) => typeof first[name] !== "number");
    for (let index = 0; index < axis.length; index = hasTexts ? index + 1 : Math.max(index + 1, axis.length - 1)) {
      const row = axis.row(index);
      const before = seen.size;
      row.forEach((value, column) => typeof value !== "number" && seen.add(`${column} ${value}`));
      if (seen.size > MAX_TEXTS) element.fail(`at most ${MAX_TEXTS} different texts or options can be varied here`);
      const isWanted = index === 0 ? place === 0 : seen.size > before || index === axis.length - 1;
      if (isWanted)
        yield { element, values: Object.fromEntries(factors.map(({ name }, column) => [name, row[column]])) };
    }
  }
}

export function readLimits(element = new Element(parseXml({ file: "", text: "<watchdog/>" }))): Limits {
  const { memory, ...limits } = element.leaf(WATCHDOG);
  const megabytes = parseMegabytes(memory);
  if (!(megabytes >= 128)) element.fail('write 128 MB or more, such as "500 MB" or "4 GB"', "memory");
  return { ...limits, megabytes };
}
