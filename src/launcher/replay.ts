import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { shortPath } from "../federate/run/failure.js";
import { lastTime, logHeader, logName } from "../federates/player/logs/log.js";
import { isRun, tablesIn } from "../federates/player/recordings.js";
import { READING, SCALING } from "../federates/player/settings.js";
import { TextFile } from "../federates/player/table/text-file.js";
import { gcd } from "../federates/player/tracks/clock.js";
import { flippedOrigin, placedExtent } from "../federates/player/tracks/track-playback.js";
import { openTracks } from "../federates/player/tracks/tracks.js";
import { chooseTicksPerSecond } from "../federate/run/timeline.js";
import { parseScenario } from "../settings/scenario.js";
import { childrenNamed, entryNamed, setEntry, type Section } from "../settings/section.js";
import { Settings } from "../settings/settings.js";
import { readOutline, type Outline } from "./outline.js";
import { packageRoot } from "./paths.js";
import { readRecord } from "./run-folder.js";

type Values = Readonly<Record<string, string>>;

export interface Replay {
  /** Trackers' files, folders of them, a run's folder, or some of its logs. */
  readonly paths: readonly string[];
  /** The player's settings for a tracker's file, as a scenario would write them. */
  readonly player: Values;
  /** In place of the FOM files that a run names. */
  readonly foms?: readonly string[];
  /** The run does not end with the recording, but pauses there, so that a watcher can go back. */
  readonly openEnded?: boolean;
  readonly overrides: Values;
}

/** What differs between the scenarios that play tracks and logs. */
interface Programme {
  readonly foms: readonly string[];
  readonly step: number;
  readonly steps: number;
  readonly seed?: string;
  readonly player: Values;
  readonly recordings: readonly string[];
  /** The view, and the federates other than the player. */
  readonly others: readonly Section[];
}

const OPEN_ENDED_STEPS = 1e7;
/** The share of the tracks' size that the view shows around them. */
const MARGIN = 0.05;

/** The scenario that plays a recording. */
export function replayOutline(replay: Replay): Outline {
  const paths = [...new Set(replay.paths.map((path) => resolve(path)))];
  const run = runOf(paths, replay);
  const { foms, step, steps, seed, player, recordings, others } = run
    ? logProgramme(run, paths, replay)
    : trackProgramme(paths, replay);
  const settings = { name: "player", prefix: "", ...player, ...(replay.openEnded && { atEnd: "pause" }) };
  const length = replay.openEnded ? Math.max(OPEN_ENDED_STEPS, 10 * steps) : steps;
  const scenario = element("scenario", { version: 1, name: "replay", seed, steps: length, step: `${step} s` }, [
    ...foms.map((file) => element("fom", { file })),
    element(
      "federate",
      settings,
      recordings.map((file) => element("recording", { file })),
    ),
    ...others,
  ]);
  return readOutline({ file: "replay.xml", text: `${toXml(scenario)}\n` }, replay.overrides);
}

/** The run that the paths are, or are logs of. A setting for tracks makes a log a table like any other. */
function runOf(paths: readonly string[], { player }: Replay): string | undefined {
  const [flag] = Object.keys(player);
  const folder = paths.find(isRun);
  if (folder && paths.length > 1) throw new UserError(`${shortPath(folder)} is a run's folder, and plays alone.`, 2);
  if (folder && flag)
    throw new UserError(`A run plays as it was logged. For "${flag}", name one of its logs, such as Fish.csv.`, 2);
  if (folder || flag) return folder;
  const parent = dirname(paths[0]);
  const isLog = (path: string): boolean =>
    dirname(path) === parent && /\.csv$/i.test(path) && logHeader(new TextFile(path)) !== undefined;
  return isRun(parent) && (paths.every(isLog) || basename(paths[0]) === "run.json") ? parent : undefined;
}

function trackProgramme(paths: readonly string[], { player, foms, overrides }: Replay): Programme {
  const root = element("scenario", {}, [element("player", player)]);
  for (const [key, text] of Object.entries(overrides)) setEntry(root, key, text);
  const settings = new Settings(root);
  const [reading, scaling] = [settings.section("player", READING), settings.section("player", SCALING)];
  const [problem] = settings.badValues;
  if (problem) throw new UserError(problem.message.replace(/^--set /, ""), 2);

  const recordings = paths.flatMap(tablesIn);
  const tracks = openTracks(recordings, reading);
  const origin = settings.section("player", {
    originX: { unit: "cm", default: 0 },
    originY: { unit: "cm", default: scaling.flipY ? flippedOrigin(tracks, scaling) : 0 },
  });
  const { left, right, bottom, top } = placedExtent(tracks, { ...scaling, ...origin });
  const margin = MARGIN * (Math.max(right - left, top - bottom) || 1);
  const world = {
    x: left - margin,
    y: bottom - margin,
    width: right - left + 2 * margin,
    height: top - bottom + 2 * margin,
  };
  return {
    foms: foms?.map((path) => resolve(path)) ?? [join(packageRoot, "foms", "fish.xml")],
    step: tracks.stride / tracks.rate,
    steps: Math.floor(tracks.lastFrame / tracks.stride),
    player,
    recordings,
    others: [viewOf(world), element("federate", { name: "statistics" }), element("federate", { name: "logger" })],
  };
}

function viewOf(world: Readonly<Record<string, number>>): Section {
  return element("view", world);
}

/** Plays the run's logs, less its statistics, which the same federates work out again. */
function logProgramme(folder: string, paths: readonly string[], replay: Replay): Programme {
  const { scenario, steps, seed } = readRecord(folder);
  const { root, federates } = parseScenario(
    { file: shortPath(scenario.file), text: scenario.text },
    scenario.overrides,
  );
  const settings = new Settings(root);
  const { step } = settings.section("", { step: { default: 0.04, unit: "s" } });
  const members = federates.map((name) => ({
    name,
    ...settings.section(name, {
      type: { default: name },
      file: { default: "" },
      federates: { default: 1 },
      step: { default: step, unit: "s" },
      class: { default: "Fish" },
      into: { default: "SwarmStatistics" },
    }),
  }));

  const chosen = paths.filter((path) => /\.csv$/i.test(path) && path !== folder);
  const files = (chosen.length > 0 ? chosen : tablesIn(folder)).map((path) => new TextFile(path)).filter(logHeader);
  const logs = files.map(({ path }) => logName(path));
  const leaf = (name: string): string => name.slice(name.lastIndexOf(".") + 1);
  const measurers = members.filter(
    (each) =>
      each.type === "statistics" && !each.file && each.federates > 0 && logs.map(leaf).includes(leaf(each.class)),
  );
  const played = logs.filter((name) => !measurers.some(({ into }) => leaf(into) === leaf(name)));

  const foms =
    replay.foms?.map((path) => resolve(path)) ?? childrenNamed(root, "fom").map((fom) => fomOf(fom, scenario.file));
  const length = stepsToPlay(
    files.filter(({ path }) => played.includes(logName(path))),
    step,
    steps,
  );
  const ticks = chooseTicksPerSecond([step, ...members.map((each) => each.step)], length * step);
  const finest =
    [step, ...members.map((each) => each.step)].map((each) => Math.round(each * ticks)).reduce(gcd) / ticks;
  const ownStep = (seconds: number): Values => (seconds === step ? {} : { step: `${seconds} s` });
  return {
    foms,
    step,
    steps: length,
    seed: String(seed),
    player: { classes: played.join(" "), atEnd: "stay", ...ownStep(finest) },
    recordings: [folder],
    others: [
      ...childrenNamed(root, "view"),
      ...measurers.map((each) =>
        element("federate", {
          name: each.name,
          type: "statistics",
          class: each.class,
          into: each.into,
          ...ownStep(each.step),
        }),
      ),
      element("federate", { name: "logger", classes: [...played, ...measurers.map(({ into }) => into)].join(" ") }),
    ],
  };
}

/** The run's steps, unless a log is cut off before them, or the run was killed and so never recorded them. */
function stepsToPlay(logs: readonly TextFile[], step: number, recorded: number | undefined): number {
  const stepsIn = (log: TextFile): number => Math.round(lastTime(log) / step);
  const whole = recorded ?? Math.max(0, ...logs.map(stepsIn));
  return Math.min(whole, ...logs.filter((log) => log.endsInMidLine).map(stepsIn));
}

/** A run that has moved to another machine still finds the FOMs that come with fusim. */
function fomOf(fom: Section, scenarioFile: string): string {
  const path = resolve(dirname(scenarioFile), (entryNamed(fom, "file")?.text ?? "").trim().replaceAll("\\", "/"));
  const found = [path, resolve("foms", basename(path)), join(packageRoot, "foms", basename(path))].find(existsSync);
  if (!found) throw new UserError(`The run's FOM ${path} is not there. Name the run's FOM files with --fom.`);
  return found;
}

function element(
  name: string,
  values: Readonly<Record<string, string | number | undefined>>,
  children: Section[] = [],
): Section {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return { name, entries: given.map(([key, value]) => ({ name: key, text: String(value) })), children };
}

function toXml({ name, entries, children }: Section, indent = ""): string {
  const escape = (text: string): string =>
    text.replace(/[&<>"\t\r\n]/g, (character) => `&#${character.charCodeAt(0)};`);
  const tag = `${indent}<${name}${entries.map((entry) => ` ${entry.name}="${escape(entry.text)}"`).join("")}`;
  if (children.length === 0) return `${tag}/>`;
  return [`${tag}>`, ...children.map((child) => toXml(child, `${indent}  `)), `${indent}</${name}>`].join("\n");
}
