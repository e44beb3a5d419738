import { existsSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { shortPath } from "../../system/short-path.js";
import { readStored, writeStored } from "../../formats/stored-files.js";
import { RECORD_FILE, RESULTS_FORMAT, type ExperimentRecord } from "../folder-format.js";

const LISTED_CHANGES = 10;

export function readExperimentRecord(folder: string): ExperimentRecord {
  const path = shortPath(join(folder, RECORD_FILE));
  if (!existsSync(path))
    throw new UserError(`${shortPath(folder)} holds no results of an experiment: it has no ${RECORD_FILE}.`);
  const record = readStored<ExperimentRecord>(path, RESULTS_FORMAT);
  if (!record.fingerprints) throw new UserError(`${path} is damaged: it does not say what its results came from.`);
  return record as ExperimentRecord;
}

export function writeExperimentRecord(folder: string, record: ExperimentRecord): void {
  writeStored(join(folder, RECORD_FILE), record);
}

/** `record` with the fingerprints of a folder's results added, or an error that says what differs. */
export function joinRecords(record: ExperimentRecord, folder: string, advice: string): ExperimentRecord {
  const theirs = readExperimentRecord(folder).fingerprints!;
  const ours = record.fingerprints!;
  // A file that only one side has may belong to an option that was added, but not if it lies in a data folder of both.
  const folders = Object.keys(ours).filter(
    (what) => what.endsWith("/") && Object.keys(theirs).some((each) => each.startsWith(what)),
  );
  const counts = (what: string): boolean =>
    (Object.hasOwn(ours, what) && Object.hasOwn(theirs, what)) ||
    folders.some((each) => what.startsWith(each) && what !== each);
  const changed = Object.keys({ ...ours, ...theirs })
    .filter((what) => theirs[what] !== ours[what] && counts(what))
    .map((what) => `\n  ${what}`);
  if (changed.length === 0) return { ...record, fingerprints: { ...theirs, ...record.fingerprints } };
  const list = changed.slice(0, LISTED_CHANGES).join("");
  throw new UserError(`Since the results in ${shortPath(folder)} were made, this has changed:${list}\n${advice}`);
}
