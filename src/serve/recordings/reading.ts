/** Reads a recording or a run for the page. It runs in a child process. */
import { readdirSync, statSync } from "node:fs";
import { relative } from "node:path";
import { openSource } from "../../analysis/recordings/sources.js";
import { readTrialTable } from "../../analysis/recordings/trial-table.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { replaceFile } from "../../formats/stored-files.js";
import { asksForCleaning, cleaningNote } from "../../tracks/clean.js";
import { recordingFiles } from "../../tracks/files.js";
import { placementOf, readRecording } from "../../tracks/load.js";
import { qualityNotes } from "../../tracks/quality.js";
import { extentOf, type RecordedTank, type TrackRecording } from "../../tracks/recording.js";
import { recordingOptions } from "../../tracks/settings.js";
import { tankOutline } from "../../tracks/tank.js";
import { roundedFor } from "../page/recordings/geometry.js";
import type { PlayedTracks, RecordingFacts } from "../page/recordings/protocol.js";

/** A longer recording is played with fewer frames. It is measured with all. */
const MAX_PLAYED_POSITIONS = 500_000;
const MAX_PLAYED_FRAMES = 200_000;
const MAX_LISTED_ANIMALS = 200;

function playedTracks(recording: TrackRecording, tank?: RecordedTank): PlayedTracks {
  const { times, animals } = recording;
  const positions = animals.reduce((sum, { x }) => sum + x.length, 0);
  const every = Math.ceil(Math.max(positions / MAX_PLAYED_POSITIONS, times.length / MAX_PLAYED_FRAMES));
  const { left, right, bottom, top } = extentOf(recording);
  const size = Math.max(right - left, top - bottom);
  const kept = (values: Float64Array, start: number): number[] => [
    ...values.filter((_, at) => (start + at) % every === 0),
  ];
  return {
    times: kept(times, 0).map((time) => roundedFor(1 / recording.rate, time - times[0], 3)),
    every,
    origin: { x: left, y: bottom },
    size: { x: right - left, y: top - bottom },
    animals: animals
      .map(({ id, start, x, y }) => ({
        id,
        start: Math.ceil(start / every),
        x: kept(x, start).map((value) => roundedFor(size, value - left)),
        y: kept(y, start).map((value) => roundedFor(size, value - bottom)),
      }))
      .filter(({ x }) => x.length > 0),
    wall: tank && tankOutline(tank),
  };
}

/** Writes the tracks to `out`, in the file's own coordinates. */
export function inspectRecording(path: string, texts: Readonly<Record<string, string>>, out: string): RecordingFacts {
  const options = recordingOptions(texts);
  const recording = readRecording([path], { ...options, positionsOnly: true });
  // `fusim analyse` would open the files that such a table names.
  if (readTrialTable(path)) throw new UserError("This is a table of trials. Add the trackers' files that it names.");
  const { times, animals, rate, rateAssumed, quality, cleaning } = recording;
  replaceFile(out, JSON.stringify(playedTracks(recording, recording.tank)), { flush: false });
  const { unit, ...placement } = placementOf(recording, options);
  const [summary] = qualityNotes(quality);
  const cleaned = asksForCleaning(options) ? cleaningNote(cleaning) : undefined;
  return {
    animals: animals.length,
    frames: times.length,
    seconds: times.at(-1)! - times[0],
    rate,
    rateAssumed,
    fileUnit: recording.unit,
    unit,
    placement,
    notes: [...recording.notes.filter((note) => note !== summary && note !== cleaned), ...unreadIn(path)],
    quality: {
      summary,
      animals: quality.animals.slice(0, MAX_LISTED_ANIMALS).map(({ id, positions, gaps, jumps, swaps }) => ({
        id,
        seen: positions / times.length,
        gaps: gaps.length,
        jumps: jumps.length,
        swaps: swaps.length,
      })),
    },
    cleaning: cleaned,
  };
}

/** A folder plays its files of one kind only. */
function unreadIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [];
  const read = recordingFiles([path]).map((file) => relative(path, file));
  const others = readdirSync(path, { withFileTypes: true })
    .filter((entry) => entry.isFile() && !read.includes(entry.name))
    .map(({ name }) => name);
  return others.length > 0 ? [`Not read: ${others.join(", ")}.`] : [];
}

export function writeRunTracks(folder: string, out: string): void {
  const { recording, tank } = openSource(folder, { reading: { positionsOnly: true } });
  replaceFile(out, JSON.stringify(playedTracks(recording, tank)), { flush: false });
}
