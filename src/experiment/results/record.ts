import { existsSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { readSource } from "../../diagnostics/source.js";
import { shortPath } from "../../federate/run/failure.js";
import { RECORD_FILE, RESULTS_FORMAT, type ExperimentRecord } from "../format.js";

const LISTED_CHANGES = 10;

export function readExperimentRecord(folder: string): ExperimentRecord {
  const path = shortPath(join(folder, RECORD_FILE));
  if (!existsSync(path))
    throw new UserError(`${shortPath(folder)} holds no results of an experiment: it has no ${RECORD_FILE}.`);
  let record: Partial<ExperimentRecord> | null;
  try {
    record = JSON.parse(readSource(path).text) as typeof record;
  } catch (error) {
    throw new UserError(`${path} is damaged: ${(error as Error).message}`);
  }
  if (Number(record?.format) > RESULTS_FORMAT)
    throw new UserError(`${path} was written by the newer fusim ${record!.fusim}. Upgrade fusim.`);
  if (!record?.fingerprints) throw new UserError(`${path} is damaged: it does not say what its results came from.`);
  return record as ExperimentRecord;
}

export function writeExperimentRecord(folder: string, record: ExperimentRecord): void {
  const path = join(folder, RECORD_FILE);
  writeFileSync(`${path}.tmp`, `${JSON.stringify(record, undefined, 2)}\n`, { flush: true });
  renameSync(`${path}.tmp`, path);
}

/** `record` with the fingerprints of a folder's results added, or an error that says what differs. */
export function joinRecords(record: ExperimentRecord, folder: string, advice: string): ExperimentRecord {
  const theirs = readExperimentRecord(folder).fingerprints!;
  const changed = Object.entries(record.fingerprints!)
    .filter(([what, hash]) => Object.hasOwn(theirs, what) && theirs[what] !== hash)
    .map(([what]) => `\n  ${what}`);
  if (changed.length === 0) return { ...record, fingerprints: { ...theirs, ...record.fingerprints } };
  const list = changed.slice(0, LISTED_CHANGES).join("");
  throw new UserError(`Since the results in ${shortPath(folder)} were made, this has changed:${list}\n${advice}`);
}
