import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { packageRoot } from "../../system/installation.js";
import { shortPath } from "../../system/short-path.js";
import { writeXml, type XmlTree } from "../../formats/xml/write.js";
import { logHeader } from "../../builtins/player/logs/log.js";
import { SAME_TIME } from "../../builtins/player/playback.js";
import { isRun, openRecording } from "../../builtins/player/recordings.js";
import { defaultOrigin, placedBounds } from "../../builtins/player/track-playback.js";
import { binaryKind, recordingFiles } from "../../tracks/files.js";
import { extentOf } from "../../tracks/recording.js";
import { RECORDING_SETTINGS } from "../../tracks/settings.js";
import { setEntry, type Section } from "../../settings/section.js";
import { Settings } from "../../settings/settings.js";
import { TextFile } from "../../formats/csv/text-file.js";
import { readConfig, type ScenarioConfig } from "./config.js";
import { lengthUnitOf, readRecord } from "../run-folder/record.js";
import { logScenario } from "./replay-logs.js";
import { element, type Replay, type ScenarioParts } from "./replay-parts.js";

const SCALE_HINT = "The scale is the length of one pixel. For 20 pixels per cm, write 0.05 or 1/20.";
const OPEN_ENDED_STEPS = 1e7;
/** The share of the tracks' size that the view shows around them. */
const MARGIN = 0.05;

/** The scenario that plays a recording. */
export function replayConfig(replay: Replay): ScenarioConfig {
  refuseSplitWords(replay.paths);
  const paths = [...new Set(replay.paths.map((path) => resolve(path)))];
  const run = runOf(paths, replay);
  const { foms, step, steps, seed, player, recordings, others } = run
    ? logScenario(run, paths, replay)
    : trackScenario(paths, replay);
  const settings = { name: "player", prefix: "", ...player, ...(replay.openEnded && { atEnd: "pause" }) };
  const { seek } = playerSettings(replay).section("player", { seek: { default: 0, unit: "s" } });
  const skipped = Math.floor((seek + SAME_TIME) / step);
  const length = replay.openEnded ? Math.max(OPEN_ENDED_STEPS, 10 * steps) : Math.max(0, steps - skipped);
  const scenario = element("scenario", { version: 1, name: "replay", seed, steps: length, step: `${step} s` }, [
    ...foms.map((file) => element("fom", { file })),
    element(
      "federate",
      settings,
      recordings.map((file) => element("recording", { file })),
    ),
    ...others,
  ]);
  return readConfig({ file: "replay.xml", text: writeXml(treeOf(scenario)) }, replay.overrides);
}

/** Whether the paths are trackers' files, which are held in memory, and not a run's logs, which are streamed. */
export const playsTracks = (replay: Replay): boolean =>
  !runOf(
    replay.paths.map((path) => resolve(path)),
    replay,
  );

/** A shell splits a name or a value at its spaces, and the pieces then look like missing files. */
function refuseSplitWords(paths: readonly string[]): void {
  const missing = paths.find((path) => !existsSync(path));
  if (missing === undefined || paths.length === 1) return;
  throw new UserError(
    `${missing}: error: there is no such file\nPut quotes around a name or a value with spaces: "trial 1.csv", "0.5 mm".`,
  );
}

/** The run that the paths are, or are logs of. A setting for tracks makes a log a table like any other. */
function runOf(paths: readonly string[], { player }: Replay): string | undefined {
  const [flag] = Object.keys(player);
  const folder = paths.find(isRun);
  if (folder && new Set(paths).size > 1)
    throw new UserError(`${shortPath(folder)} is a run's folder, and plays alone.`, 2);
  if (folder && flag)
    throw new UserError(`A run plays as it was logged. For "${flag}", name one of its logs, such as Fish.csv.`, 2);
  if (folder || flag) return folder;
  const parent = dirname(paths[0]);
  const isLog = (path: string): boolean =>
    dirname(path) === parent && /\.csv$/i.test(path) && logHeader(new TextFile(path)) !== undefined;
  return isRun(parent) && (paths.every(isLog) || basename(paths[0]) === "run.json") ? parent : undefined;
}

/** The player's settings as the command line gives them. */
function playerSettings({ player, overrides }: Replay): Settings {
  const root = element("scenario", {}, [element("player", player)]);
  for (const [key, text] of Object.entries(overrides)) setEntry(root, key, text);
  return new Settings(root);
}

function trackScenario(paths: readonly string[], replay: Replay): ScenarioParts {
  const { player, foms } = replay;
  const settings = playerSettings(replay);
  const options = settings.section("player", RECORDING_SETTINGS);
  const [problem] = settings.badValues;
  if (problem) {
    const message = problem.message.replace(/^--set /, "");
    throw new UserError(message.startsWith("player.scale:") ? `${message}\n${SCALE_HINT}` : message, 2);
  }

  const recordings = recordingFiles(paths);
  const recording = openRecording(recordings, options);
  const { x, y } = defaultOrigin(recording, options, true);
  const origin = settings.section("player", {
    originX: { unit: "cm", default: x },
    originY: { unit: "cm", default: y },
  });
  const { left, right, bottom, top } = placedBounds(recording.tank ?? extentOf(recording), { ...options, ...origin });
  const margin = MARGIN * (Math.max(right - left, top - bottom) || 1);
  const world = {
    x: left - margin,
    y: bottom - margin,
    width: right - left + 2 * margin,
    height: top - bottom + 2 * margin,
  };
  const unit = options.scale ? "cm" : (recording.unit ?? loggedUnit(recordings));
  const ownFoms = ["fish.xml", ...(recording.animals.some(({ z }) => z) ? ["tank-depth.xml"] : [])];
  const fomUnit = unit === "cm" ? undefined : "cm";
  const view = element("view", { ...world, unit, fomUnit }, [element("draw", { class: "Fish", shape: "fish" })]);
  return {
    foms: foms?.map((path) => resolve(path)) ?? ownFoms.map((name) => join(packageRoot, "foms", name)),
    step: 1 / recording.rate,
    steps: Math.floor(recording.times.at(-1)! * recording.rate + 1e-6),
    player,
    recordings,
    others: [view, element("federate", { name: "statistics" }), element("federate", { name: "logger" })],
  };
}

/** A log does not name its unit, so that is known only while it lies in its run's folder. */
function loggedUnit(paths: readonly string[]): string | undefined {
  const units = paths.map((path) =>
    isRun(dirname(path)) && !binaryKind(path) && logHeader(new TextFile(path))
      ? lengthUnitOf(readRecord(dirname(path)))
      : undefined,
  );
  return new Set(units).size === 1 ? units[0] : undefined;
}

function treeOf({ name, entries, children }: Section): XmlTree {
  const attributes = Object.fromEntries(entries.map((entry) => [entry.name, entry.text]));
  return { name, attributes, children: children.map(treeOf) };
}
