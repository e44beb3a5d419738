import { existsSync } from "node:fs";
import { join } from "node:path";
import { readReport } from "../../builtins/player/recordings.js";
import { arenaFrom } from "../../agents/arena-settings.js";
import type { ArenaLayout } from "../../agents/arena.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { compareIds } from "../../federate/store/ids.js";
import { isRunFolder, lengthUnitOf, readRecord } from "../../launcher/run-folder/record.js";
import { setEntry, type Section } from "../../settings/section.js";
import { Settings } from "../../settings/settings.js";
import type { CleaningStep } from "../../tracks/clean.js";
import { loadRecording, type LoadedRecording } from "../../tracks/load.js";
import { extentOf, type TrackRecording } from "../../tracks/recording.js";
import type { RecordingOptions } from "../../tracks/settings.js";
import { parseTank, tankFrom, type MeasuredTank } from "../../tracks/tank.js";

export interface SourceOptions {
  /** For trackers' files. Of these, a run takes only `from`, `to` and `smooth`. */
  readonly reading?: RecordingOptions;
  /** For what has no simulated tank. */
  readonly tank?: string;
  /** Which of a run's classes to take. */
  readonly class?: string;
}

/** A tracker's files or a run, ready to measure. */
export interface OpenSource {
  readonly recording: TrackRecording;
  readonly simulated: boolean;
  readonly tank?: MeasuredTank;
  readonly unit?: string;
  readonly cleaning: readonly CleaningStep[];
  readonly notes: readonly string[];
}

/** A past run's settings, as its record has them. */
type RunSettings = Readonly<Record<string, string>>;

const inIdOrder = (recording: LoadedRecording): LoadedRecording => ({
  ...recording,
  animals: recording.animals.toSorted((a, b) => compareIds(a.id, b.id)),
});

export function openSource(paths: string | readonly string[], options: SourceOptions = {}): OpenSource {
  const all = [paths].flat();
  if (all.length === 1 && isRunFolder(all[0])) return openRun(all[0], options);
  const recording = inIdOrder(loadRecording(all, options.reading));
  const { unit, cleaning, notes } = recording;
  const tank = options.tank ? parseTank(options.tank, recording) : recording.tank;
  return { recording, simulated: false, tank, unit, cleaning, notes };
}

function openRun(folder: string, options: SourceOptions): OpenSource {
  const record = readRecord(folder);
  const hadRate = readReport(folder, "player").rateAssumed === false;
  const { scenario, status } = record;
  const settings = scenario.settings ?? {};
  const moving = drawsOf(settings).filter(({ heading, shape }) => heading || /fish|arrow/.test(shape));
  const classes = options.class
    ? [options.class]
    : [settings["statistics.class"] ?? "Fish", ...moving.map((draw) => draw.class)];
  const log = classes.map((name) => join(folder, logName(name))).find((path) => existsSync(path));
  if (!log)
    throw new UserError(
      `${folder} has no log ${logName(classes[0])}. Name a logged class that has positions with --class.`,
    );

  const { from, to, smooth, positionsOnly } = options.reading ?? {};
  const recording = inIdOrder(loadRecording([log], { from, to, smooth, positionsOnly }));
  const replayed = scenario.name === "replay" && settings["player.type"] === "player" && !settings["player.classes"];
  const arena = arenaOf(settings);
  const own = arena && { ...tankFrom(arena), ...(arena.edges === "open" && extentOf(recording)) };
  const notes =
    status === "finished" ? [] : [`It is ${status === "running" ? "not finished" : status}, so it may be short.`];
  if (replayed && settings["player.recordedFps"] === "0" && settings["step"] === "0.04 s" && !hadRate)
    notes.push(
      "It plays at 25 frames per second, which a replay assumes if the file has no times. If that is wrong, so is its speed: replay it with --recorded-fps.",
    );
  return {
    recording,
    simulated: !replayed,
    tank: own ?? (options.tank ? parseTank(options.tank, recording) : undefined),
    unit: lengthUnitOf(record),
    cleaning: recording.cleaning,
    notes,
  };
}

/** The run's `<tank>`, or the element of another name that it read as one. */
function arenaOf(settings: RunSettings): ArenaLayout | undefined {
  const path = ["tank.shape", ...Object.keys(settings)]
    .map((key) => /^([^.]+)\.shape$/.exec(key)?.[1])
    .find((name) => name && `${name}.width` in settings && `${name}.corners` in settings);
  if (!path) return undefined;
  const root: Section = { name: "scenario", entries: [], children: [] };
  for (const [key, text] of Object.entries(settings)) if (key.startsWith(`${path}.`)) setEntry(root, key, text);
  return arenaFrom(new Settings(root), path).layout;
}

/** The settings of each `<draw>` of the run's view. */
function drawsOf(settings: RunSettings): RunSettings[] {
  const draws: Record<string, string>[] = [];
  for (const [key, text] of Object.entries(settings)) {
    const [, number, name] = /^view\.draw\.(\d+)\.(\w+)$/.exec(key) ?? [];
    if (name) (draws[Number(number) - 1] ??= {})[name] = text;
  }
  return draws.filter(Boolean);
}

const logName = (className: string): string => `${className.split(".").at(-1)}.csv`;
