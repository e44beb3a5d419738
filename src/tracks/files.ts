import { readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { compareIds } from "../federate/store/ids.js";
import { UnreadableFile } from "../formats/source.js";
import { readAt } from "../system/read-at.js";
import { shortPath } from "../system/short-path.js";
import { sideFacts, sideFilesOf } from "./idtracker.js";
import { textTable, type TrackTable } from "./table.js";

/** A folder plays its files of the first kind that it has. idtracker.ai's other files are not tracks. */
const KINDS = [
  ...[/^trajectories\.h5$/, /^trajectories\.npy$/, /^without_gaps\.npy$/, /^trajectories\.csv$/],
  ...[/\.csv$/i, /\.(tsv|txt)$/i, /\.npz$/i, /\.(h5|hdf5)$/i, /\.npy$/i, /\.xlsx$/i],
];
/** idtracker.ai's session has its tracks in the first, and its table in the second. */
const INNER_FOLDERS = ["trajectories", "trajectories_csv"];
const SIGNATURES = { hdf5: "\x89HDF", npy: "\x93NUMPY", zip: "PK\x03\x04", pickle: "\x80" } as const;

const FOOTAGE = /\.(mp4|m4v|avi|mov|mkv|mpe?g|mts|webm|wmv|png|jpe?g|tiff?|bmp|gif|heic)$/i;

type BinaryKind = keyof typeof SIGNATURES;

/** The files that a recording is read from: those named, those in folders, and side files. */
export function recordingFiles(paths: readonly string[]): string[] {
  const files = paths.flatMap(filesIn);
  return [...new Set([...files, ...sideFiles(files)])];
}

function filesIn(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => !/^(\.|~\$)/.test(name));
  const kind = KINDS.find((each) => names.some((name) => each.test(name)));
  const inner = INNER_FOLDERS.find((name) => names.includes(name));
  if (inner && (!kind || names.includes("session.json"))) return filesIn(join(path, inner));
  if (!kind)
    throw new UnreadableFile(shortPath(path), "this folder has no .csv files or other trackers' files to play");
  return names
    .filter((name) => kind.test(name))
    .sort(compareIds)
    .map((name) => join(path, name));
}

const sideFiles = (files: readonly string[]): string[] =>
  files.flatMap((path) => Object.values(sideFilesOf(path)).filter((side) => side !== undefined));

export function withoutSideFiles(files: readonly string[]): string[] {
  const sides = new Set(sideFiles(files).map((side) => resolve(side)));
  return files.filter((path) => !sides.has(resolve(path)));
}

/** By its first bytes, whatever its name. */
export function binaryKind(path: string): BinaryKind | undefined {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return undefined;
  const head = Buffer.alloc(8);
  readAt(path, 0, head);
  return (Object.keys(SIGNATURES) as BinaryKind[]).find((kind) => head.toString("latin1").startsWith(SIGNATURES[kind]));
}

/** A text file, with what idtracker.ai says beside it. */
export function openTextTable(path: string): TrackTable {
  if (FOOTAGE.test(path))
    throw new UnreadableFile(
      shortPath(path),
      "this is a video or a picture, and fusim reads tracks. Give it the file that your tracking program has made",
    );
  return { ...textTable(path), ...sideFacts(path) };
}
