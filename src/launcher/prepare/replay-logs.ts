/** The scenario that plays a past run's logs. */
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { packageRoot } from "../../system/installation.js";
import { shortPath } from "../../system/short-path.js";
import { readSource } from "../../formats/source.js";
import { pathFrom } from "../../federate/run/data-files.js";
import { chooseTicksPerSecond, gcd } from "../../federate/run/timeline.js";
import { MEASURES_LOG } from "../../builtins/logger/writers.js";
import { logsAmong, NETWORK, type Log } from "../../builtins/player/logs/log.js";
import { tablesIn } from "../../builtins/player/recordings.js";
import { buildModel } from "../../omt/index.js";
import type { Values as Settled } from "../../settings/parameters.js";
import { parseScenario } from "../../settings/scenario.js";
import { childrenNamed, entryNamed, sameName, type Section } from "../../settings/section.js";
import { Settings } from "../../settings/settings.js";
import { pastScenario } from "./past-scenario.js";
import { filesAt } from "../paths.js";
import { readRecord, type RunRecord } from "../run-folder/record.js";
import { hasModel, storedCopy } from "../model/store.js";
import { writeFile } from "../../formats/stored-files.js";
import { removeFolders } from "../../system/folders.js";
import { element, type PlayerValues, type Replay, type ScenarioParts } from "./replay-parts.js";

const MEMBER = {
  file: { default: "" },
  federates: { default: 1 },
  class: { default: "Fish" },
  into: { default: "SwarmStatistics" },
} as const;
type Member = Settled<typeof MEMBER> & { readonly name: string; readonly type: string; readonly step: number };

/** Plays the run's logs, less its statistics, which the same federates work out again. */
export function logScenario(folder: string, paths: readonly string[], replay: Replay): ScenarioParts {
  const { scenario, steps, seed, models, logs: written, measureUnits } = readRecord(folder);
  const stored = models && join(folder, models.at(-1)!.folder);
  const { source, overrides } = pastScenario(folder, scenario);
  const { root, federates } = parseScenario(source, overrides);
  const { step, members } = timingOf(root, federates);
  const foms = replay.foms?.map((path) => resolve(path)) ?? [
    ...childrenNamed(root, "fom").flatMap((fom) => fomsOf(fom, source.file, stored)),
    ...derivedFoms(scenario),
    ...(federates.some((name) => scenario.settings?.[`${name}.leaveOut`])
      ? [join(packageRoot, "foms", "stand-in.xml")]
      : []),
  ];
  const { model } = buildModel(
    [...foms, join(packageRoot, "foms", "control.xml")].map((path) => readSource(shortPath(path))),
  );

  const chosen = paths.filter((path) => path !== folder && /\.csv$/i.test(path));
  const logs = logsAmong(model, chosen.length > 0 ? chosen : tablesIn(folder));
  if (logs.length === 0) throw new UserError(`${shortPath(paths[0])} has no log of any class of the run's FOM.`);
  const isLogOf = (name: string, { definition }: Log): boolean => `.${definition.name}`.endsWith(`.${name}`);
  const measurers = members
    .filter(({ type, file, federates }) => type === "statistics" && !file && federates > 0)
    .filter((each) => logs.some((log) => isLogOf(each.class, log)));
  const played = logs.filter((log) => !measurers.some(({ into }) => isLogOf(into, log)));
  const logged = [...played.map(({ definition }) => definition.name), ...measurers.map(({ into }) => into)];

  const length = stepsToPlay(played, step, steps);
  const allSteps = [step, ...members.map((each) => each.step)];
  const ticks = chooseTicksPerSecond(allSteps, length * step);
  const finest = allSteps.map((each) => Math.round(each * ticks)).reduce(gcd) / ticks;
  const ownStep = (seconds: number): PlayerValues => (seconds === step ? {} : { step: `${seconds} s` });
  const isPlayed = (name: string): boolean => played.some((log) => isLogOf(name, log));
  const view = derivedView(scenario, isPlayed) ?? childrenNamed(root, "view")[0];
  const hasMeasures =
    chosen.length === 0 &&
    written?.includes(MEASURES_LOG) === true &&
    existsSync(join(folder, MEASURES_LOG)) &&
    !logs.some(({ name }) => `${name}.csv` === MEASURES_LOG);
  // The tank is copied too, since the statistics and the picture depend on its shape.
  const hasTank = scenario.settings?.["tank.corners"] !== undefined;
  const past = Object.fromEntries(
    Object.entries(scenario.settings ?? {}).filter(([key]) => !hasTank || !isOfTank(key)),
  );
  return {
    foms,
    step,
    steps: length,
    seed: String(seed),
    player: {
      classes: played.map(({ name }) => name).join(" "),
      atEnd: "stay",
      readsTank: String(hasTank),
      ...(hasMeasures && { measures: "true", measureUnits: JSON.stringify(measureUnits ?? {}) }),
      ...(model.objectClasses.some(({ name }) => name === NETWORK) && { network: "true" }),
      ...ownStep(finest),
    },
    recordings: [folder],
    others: [
      ...(view ? [viewOf(view, past, hasTank, hasMeasures), element("player", {}, landmarksOf(view, past))] : []),
      ...(hasTank ? childrenNamed(root, "tank") : []),
      ...measurers.map(({ name, type, class: measured, into, step }) =>
        element("federate", { name, type, class: measured, into, ...ownStep(step) }),
      ),
      element("federate", { name: "logger", classes: logged.join(" ") }),
    ],
  };
}

/** What a replay needs of a past scenario. `readConfig` would fail if one of its files has gone. */
function timingOf(root: Section, federates: readonly string[]): { step: number; members: Member[] } {
  const settings = new Settings(root);
  const { step } = settings.section("", { step: { default: 0.04, unit: "s" } });
  const members = federates.map((name) => ({
    name,
    ...settings.section(name, { ...MEMBER, type: { default: name }, step: { default: step, unit: "s" } }),
  }));
  return { step, members };
}

/** A view may take its sizes from settings of federates that a replay lacks, so it gets the values that they had. */
function viewOf(
  { name, entries, children }: Section,
  settings: PlayerValues,
  hasTank: boolean,
  hasMeasures: boolean,
): Section {
  const valueOf = (key: string, text: string): string | number | undefined =>
    sameName(key, "credit") ? settings[text] : numberIn(settings, text);
  const values = entries.map((entry) => [entry.name, valueOf(entry.name, entry.text) ?? entry.text] as const);
  const kept = children
    .filter((child) => !sameName(child.name, "scenery") || (hasTank && isOfTank(entryNamed(child, "each")?.text)))
    .filter((child) => hasMeasures || !entryNamed(child, "measures"))
    // Nobody in a replay would answer a click.
    .filter((child) => !sameName(child.name, "tool"))
    .map((child) => ({ ...child, entries: child.entries.filter((entry) => !sameName(entry.name, "click")) }));
  return element(name, Object.fromEntries(values), [...kept, element("scenery", { each: "player.landmark" })]);
}

function isOfTank(key = ""): boolean {
  return /^tank\./i.test(key);
}

function landmarksOf(view: Section, settings: PlayerValues): Section[] {
  const landmarks: Section[] = [];
  for (const path of childrenNamed(view, "scenery").map((scenery) => entryNamed(scenery, "each")?.text)) {
    for (let number = 1; numberIn(settings, `${path}.${number}.radius`) !== undefined; number++) {
      const [x, y, radius] = ["x", "y", "radius"].map((name) => numberIn(settings, `${path}.${number}.${name}`));
      landmarks.push(element("landmark", { x, y, radius }));
    }
  }
  return landmarks;
}

function numberIn(settings: PlayerValues = {}, key: string): number | undefined {
  const text = settings[key] ?? Object.entries(settings).find(([each]) => sameName(each, key))?.[1];
  return text === undefined ? undefined : parseFloat(text);
}

/** The run's steps, unless a log is cut off before them, or the run was killed and so never recorded them. */
function stepsToPlay(logs: readonly Log[], step: number, recorded: number | undefined): number {
  const stepsIn = (log: Log): number => Math.round(log.open().survey.last / step);
  const whole = recorded ?? Math.max(0, ...logs.map(stepsIn));
  return Math.min(whole, ...logs.filter(({ file }) => file.endsInMidLine).map(stepsIn));
}

/** The stored FOMs. A run that has none, and has moved to another machine, still finds the FOMs that come with fusim. */
function fomsOf(fom: Section, scenarioFile: string, stored?: string): string[] {
  const text = entryNamed(fom, "file")?.text ?? "";
  const copies = stored && hasModel(stored) ? filesAt(storedCopy(stored, text)) : [];
  if (copies.length > 0) return copies;
  const path = pathFrom(dirname(scenarioFile), text);
  const moved = basename(path).includes("*") ? [] : ["foms", join(packageRoot, "foms")];
  const places = [path, ...moved.map((folder) => resolve(folder, basename(path)))];
  const found = places.map(filesAt).find((files) => files.length > 0);
  if (!found) throw new UserError(`The run's FOM ${path} is not there. Name the run's FOM files with --fom.`);
  return found;
}

/** The FOM modules of one-file models. A scenario names modules by their files, so these last as long as the process. */
function derivedFoms({ derived }: RunRecord["scenario"]): string[] {
  if (!derived) return [];
  const folder = mkdtempSync(join(tmpdir(), "fusim-foms-"));
  process.once("exit", () => removeFolders(folder));
  return derived.foms.map((text, index) => {
    const path = join(folder, `model-${index + 1}.fom.xml`);
    writeFile(path, text);
    return path;
  });
}

/** The view of one-file models. A field that has no log is left out. */
function derivedView(
  { derived }: RunRecord["scenario"],
  isLogged: (className: string) => boolean,
): Section | undefined {
  const isPlayed = (each: Section): boolean =>
    !sameName(each.name, "field") || isLogged(entryNamed(each, "class")!.text);
  return derived && { ...derived.view, children: derived.view.children.filter(isPlayed) };
}
