import { UserError } from "../../diagnostics/diagnostic.js";
import { binaryKind, openTextTable } from "../files.js";
import { readTables } from "../read/read.js";
import type { TrackRecording } from "../recording.js";
import type { RecordingOptions } from "../settings.js";
import type { TrackTable } from "../table.js";
import { unreadable } from "./arrays.js";

const NAMES = { hdf5: "HDF5 file", npy: "NumPy file", pickle: "pickle", zip: "archive" };

/** The libraries throw all kinds of things at a damaged file. */
function damaged(path: string, error: unknown): Error {
  const kind = binaryKind(path);
  if (error instanceof UserError || !kind) return error as Error;
  const lines = `${(error as Error)?.message ?? error}`.split("\n");
  const cause = (lines.findLast((line) => /#\d+:/.test(line)) ?? lines[0]).replace(/^.*\(\): /, "");
  return unreadable(path, `this ${NAMES[kind]} is damaged or of an unknown kind: ${cause.slice(0, 200)}`);
}

async function tablesOf(path: string): Promise<TrackTable[]> {
  const kind = binaryKind(path);
  if (!kind) return [openTextTable(path)];
  if (kind === "hdf5") return [await (await import("./hdf5.js")).hdf5Table(path)];
  const { numpyTable, trexTable, unzipped } = await import("./numpy.js");
  if (kind !== "zip") return [numpyTable(path)];
  if (/\.(ods|numbers|xlsb)$/i.test(path)) throw unreadable(path, "save this spreadsheet as .xlsx or as CSV");
  const isWorkbook = Object.keys(unzipped(path, (name) => name === "xl/workbook.xml")).length > 0;
  return isWorkbook ? (await import("./workbook.js")).workbookTables(path) : [trexTable(path)];
}

export const readSheets = async (path: string): Promise<string[][][]> =>
  (await import("./workbook.js")).workbookTexts(path).catch((error) => Promise.reject(damaged(path, error)));

/** Reads files of which some are binary. */
export async function readBinaryFiles(paths: readonly string[], options: RecordingOptions): Promise<TrackRecording> {
  const tables: TrackTable[] = [];
  for (const path of paths)
    tables.push(...(await tablesOf(path).catch((error) => Promise.reject(damaged(path, error)))));
  try {
    return readTables(tables, options);
  } catch (error) {
    throw paths.length === 1 ? damaged(paths[0], error) : error;
  }
}
