import { readInThread } from "./binary/in-thread.js";
import { asksForCleaning, cleaningNote, cleanRecording, cutRecording, type CleaningStep } from "./clean.js";
import { binaryKind, openTextTable, recordingFiles, withoutSideFiles } from "./files.js";
import { assessQuality, qualityNotes, type RecordingQuality } from "./quality.js";
import { readTables } from "./read/read.js";
import { extentOf, type AnimalTrack, type TrackRecording } from "./recording.js";
import type { RecordingOptions } from "./settings.js";
import type { MeasuredTank } from "./tank.js";
import { centimetresIn } from "./units.js";

export interface LoadedRecording extends TrackRecording {
  /** As it was before any cleaning. */
  readonly quality: RecordingQuality;
  readonly cleaning: readonly CleaningStep[];
}

/** Reads files or folders, then cuts and cleans the recording. It keeps the files' coordinates. */
export function readRecording(paths: readonly string[], options: RecordingOptions = {}): LoadedRecording {
  const files = withoutSideFiles(recordingFiles(paths));
  const whole = files.some(binaryKind)
    ? readInThread(files, options).recording!
    : readTables(files.map(openTextTable), options);
  const cut = cutRecording(whole, options);
  const scale = options.scale || 1;
  const maxSpeed = options.maxSpeed && options.maxSpeed / scale;
  const quality = assessQuality(cut, maxSpeed);
  const { recording, steps } = cleanRecording(cut, { ...options, maxSpeed });
  const hasFaults = quality.animals.some(({ jumps, swaps }) => jumps.length + swaps.length > 0);
  const hint = hasFaults ? ["warning: jumps and swaps raise the measured speeds. --clean mends them."] : [];
  return {
    ...recording,
    quality: { ...quality, maxSpeed: quality.maxSpeed * scale },
    cleaning: steps,
    notes: [...recording.notes, ...qualityNotes(quality), ...(asksForCleaning(options) ? [cleaningNote(steps)] : hint)],
  };
}

/** How `loadRecording` moves the files' positions: y becomes `top - y` if there is a `top`, and then all are scaled. */
export function placementOf(
  recording: TrackRecording,
  { scale, flipY }: RecordingOptions,
): { factor: number; top?: number; unit?: string } {
  const [known, { tank }] = [scale || centimetresIn(recording.unit), recording];
  const top = flipY ? (tank ? tank.top + tank.bottom : extentOf(recording).top) : undefined;
  return { factor: known ?? 1, top, unit: known ? "cm" : recording.unit };
}

/** As `readRecording`, in cm if there is a scale or the unit is a known length, and with y flipped within the tracks if asked. */
export function loadRecording(paths: readonly string[], options: RecordingOptions = {}): LoadedRecording {
  const recording = readRecording(paths, options);
  const { factor, top, unit } = placementOf(recording, options);
  return { ...recording, unit, tank: rescale(recording, factor, top) };
}

/** Scales the tracks in place, after y has become `flip - y` if there is a `flip`. Returns the tank, changed likewise. */
export function rescale(
  { animals, tank }: { animals: readonly AnimalTrack[]; tank?: MeasuredTank },
  factor: number,
  flip?: number,
): MeasuredTank | undefined {
  const isFlipped = flip !== undefined;
  if (factor === 1 && !isFlipped) return tank;
  const placeY = (y: number): number => factor * (isFlipped ? flip - y : y);
  for (const { x, y, z, speed, orientation } of animals) {
    for (const column of [x, z, speed]) column?.forEach((value, i) => (column[i] = factor * value));
    y.forEach((value, i) => (y[i] = placeY(value)));
    if (isFlipped) orientation?.forEach((angle, i) => (orientation[i] = 0 - angle));
  }
  if (!tank) return undefined;
  const [left, right, bottom, top] = [tank.left, tank.right, tank.bottom, tank.top].map((side) => factor * side);
  const corners = tank.corners?.map(({ x, y }) => ({ x: factor * x, y: placeY(y) }));
  return { ...tank, left, right, bottom, top, corners, depth: tank.depth && factor * tank.depth };
}
