import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { shortPath } from "../../system/short-path.js";
import { UnreadableFile } from "../../formats/source.js";
import { readStored, writeStored } from "../../formats/stored-files.js";
import { compareIds } from "../../federate/store/ids.js";
import { recordingFiles } from "../../tracks/files.js";
import { readRecording, type LoadedRecording } from "../../tracks/load.js";
import { RECORDING_SETTINGS, type RecordingOptions } from "../../tracks/settings.js";

const REPORT_FORMAT = 1;

export const isRun = (path: string): boolean => existsSync(join(path, "run.json"));

/** The .csv files in a run's folder. */
export function tablesIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => /^[^.].*\.csv$/i.test(name));
  if (names.length === 0) throw new UnreadableFile(shortPath(folder), "this folder has no .csv files to play");
  return names.sort(compareIds).map((name) => join(folder, name));
}

const givenOf = (options: RecordingOptions): [string, unknown][] =>
  Object.entries(RECORDING_SETTINGS).flatMap(([name, { default: usual }]) => {
    const value = options[name as keyof RecordingOptions] ?? usual;
    return value === usual ? [] : [[name, value]];
  });

let latest: { readonly key: string; readonly recording: LoadedRecording } | undefined;

/** Reads the files, unless this process has just done so: a replay needs them for its scenario and its check. */
export function openRecording(paths: readonly string[], options: RecordingOptions): LoadedRecording {
  const versions = recordingFiles(paths).map((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return [path, stats?.size, stats?.mtimeMs];
  });
  const key = JSON.stringify([versions, givenOf(options)]);
  if (latest?.key !== key) latest = { key, recording: readRecording(paths, options) };
  return latest.recording;
}

const reportPath = (folder: string, player: string): string => join(folder, `${player}-recording.json`);

/** Notes in a run's folder what a player found in its recording, and did to it. */
export function writeReport(folder: string, player: string, found: LoadedRecording, options: RecordingOptions): void {
  const { times, rate, rateAssumed, firstFrame, stride, unit, tank, quality, cleaning } = found;
  const frames = { first: firstFrame, last: firstFrame + (times.length - 1) * stride };
  const reading = { settings: Object.fromEntries(givenOf(options)), frames, framesPerSecond: rate * stride };
  const report = { format: REPORT_FORMAT, ...reading, rateAssumed, unit, tank, quality, cleaning };
  writeStored(reportPath(folder, player), report);
}

/** It is empty where there is none, as in a replay of version 0.1. */
export function readReport(folder: string, player: string): { readonly rateAssumed?: boolean } {
  const path = reportPath(folder, player);
  return existsSync(path) ? readStored<{ format: number; rateAssumed: boolean }>(path, REPORT_FORMAT) : {};
}
