import { cpSync, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { ensureFolder } from "../../system/folders.js";
import { shortPath } from "../../system/short-path.js";
import { hasModel, MODEL_FOLDER, storeModel } from "../../launcher/model/store.js";
import type { Experiment } from "../file/read.js";
import { DESIGN_FOLDER, LOGS_FOLDER, RECORD_FILE, type ExperimentRecord, type TableHashes } from "../folder-format.js";
import type { RunOutcome } from "../job/job.js";
import { nameFrom } from "../../launcher/model/files.js";
import { describeUnseen, unseenInBoth, type UnseenKeys } from "../../builtins/measures/state-keys.js";
import { labelOf, type RunSpace } from "../space.js";
import { Journal, JOURNAL_FILE, linesOf } from "./journal.js";
import { joinRecords, readExperimentRecord, writeExperimentRecord } from "./record.js";
import { Tables } from "./tables.js";
import { lockFolder } from "../../launcher/run-folder/lock.js";

/** Every `count`th run, from run `first`. */
export interface Shard {
  readonly first: number;
  readonly count: number;
}

const TAKEN = /^((results|series|events|failures)\.csv|run\.json|journal\.jsonl|unfinished)$/i;
const WHOLE: Shard = { first: 1, count: 1 };

export function runsIn({ runs }: RunSpace, { first, count } = WHOLE): number {
  return Math.max(0, Math.floor((runs - first) / count) + 1);
}

/** An experiment's folder, open for writing. Only one process at a time has it. */
export class Results {
  /** How many runs the shard has, how many of those have ended, and how many of these failed. */
  readonly runs: number;
  done = 0;
  failed = 0;
  /** The state keys that no agent had in any run so far. */
  unseen?: UnseenKeys;
  /** Hears what became of a table that the user has edited. */
  warn: (line: string) => void = () => {};
  #record: ExperimentRecord;
  #hashes: Readonly<Record<string, TableHashes | undefined>> = {};
  readonly #journal: Journal;
  readonly #unlock: () => void;
  #tables?: Tables;
  /** The tables have every run before this one. */
  #next = 1;
  /** The highest run that the folder had when it was opened. */
  readonly #lastOld: number;
  readonly #experiment: Experiment;
  readonly #shard: Shard;

  constructor(
    readonly folder: string,
    experiment: Experiment,
    shard = WHOLE,
  ) {
    this.#experiment = experiment;
    this.#shard = shard;
    const { space, record, file } = experiment;
    const noShards = "A search cannot be done in shards, since its runs depend on each other. Use --hosts or --queue.";
    if (record.search && shard.count > 1) throw new UserError(noShards, 2);
    this.runs = runsIn(space, shard);
    makeFolder(folder);
    this.#unlock = lockFolder(folder);
    try {
      this.#record = { ...record, file: nameFrom(folder, file) };
      const advice = "Old and new results are never mixed. Choose another --out, or remove that folder.";
      if (existsSync(join(folder, RECORD_FILE)))
        this.#record = { ...joinRecords(this.#record, folder, advice), written: readExperimentRecord(folder).written };
      this.#storeModel();
      writeExperimentRecord(folder, this.#record);
      this.#journal = new Journal(folder, space, (run, from, { status: to, unseen, measures }) => {
        space.learn?.(run, { measures });
        if (to === "ok") this.unseen = unseenInBoth(this.unseen, unseen);
        if (run < this.#next) this.#dropTables();
        if (!this.#isMine(run)) return;
        this.done += Number(!from);
        this.failed += Number(to === "failed") - Number(from === "failed");
      });
      this.#lastOld = this.#journal.last;
      // A sweep that was killed has written more than it could note.
      const { written } = this.#record;
      if (written?.journal === this.#journal.bytes) this.#hashes = written.tables;
    } catch (error) {
      this.#unlock();
      throw error;
    }
  }

  get warnings(): string[] {
    return describeUnseen(this.unseen ?? {}, "any run");
  }

  /** The shard's runs that have not ended, in order, and with `andFailed` those that failed. */
  *missing(andFailed = false, from = 1): Generator<number> {
    const { first, count } = this.#shard;
    const start = first + count * Math.max(0, Math.ceil((from - first) / count));
    for (const { run, status } of this.#journal.slots(start, this.#experiment.space.known, count))
      if (!status || (andFailed && status === "failed")) yield run;
  }

  add({ run, ...outcome }: RunOutcome): void {
    this.#journal.add({ ...this.#experiment.space.identityOf(run), ...outcome }, run);
  }

  /** Takes in what other folders hold of the same experiment. If one does not fit, it takes nothing. */
  merge(folders: readonly string[]): void {
    for (const folder of folders) {
      this.#record = joinRecords(this.#record, folder, "Results that differ in this are never merged.");
      if (!existsSync(join(folder, JOURNAL_FILE)))
        throw new UserError(`${shortPath(folder)} has no ${JOURNAL_FILE} to merge.`);
    }
    writeExperimentRecord(this.folder, this.#record);
    for (const folder of folders.filter((each) => realpathSync(each) !== realpathSync(this.folder))) {
      for (const { entry } of linesOf(join(folder, JOURNAL_FILE))) {
        if (!entry) continue;
        const [from, to] = [folder, this.folder].map((each) => join(each, LOGS_FOLDER, labelOf(entry)));
        const hasLogs = this.#experiment.model.protocol.logs && entry.status === "ok" && existsSync(from);
        const run = this.#experiment.space.runOf(entry);
        // The logs come first, so that a run in the journal has them whole.
        if (hasLogs && !(run && this.#journal.statusOf(run) === "ok")) cpSync(from, to, { recursive: true });
        this.#journal.add(entry, run);
      }
    }
  }

  /**
   * Puts the journal on the disk, and brings the tables up to date. They leave out the runs from `awaited` on, which is
   * the first that is about to end, so that they need not be written again when it does.
   */
  flush(awaited = Infinity): void {
    const journal = this.#journal;
    journal.sync();
    if (this.#tables?.isStale) this.#dropTables();
    // While gaps between old runs are filled, the tables as they are hold more than new ones would.
    if (!this.#tables && awaited < this.#lastOld) return;
    const last = Math.min(journal.last, awaited - 1);
    const { space } = this.#experiment;
    const tables = (this.#tables ??= new Tables(this.folder, this.#record, space, this.#hashes, this.warn));
    for (const slot of journal.slots(this.#next, last)) if (slot.status) tables.add(slot.run, journal.read(slot));
    this.#next = Math.max(this.#next, last + 1);
    tables.flush();
  }

  close(): void {
    try {
      this.flush();
      this.#dropTables();
      const written = { journal: this.#journal.bytes, tables: this.#hashes };
      const { warnings } = this;
      writeExperimentRecord(this.folder, { ...this.#record, written, ...(warnings.length > 0 && { warnings }) });
    } finally {
      this.#dropTables();
      this.#journal.close();
      this.#unlock();
    }
  }

  /** Results that were made with no copy of their model get none later, since it might be another. */
  #storeModel(): void {
    const { files, design } = this.#experiment;
    const store = join(this.folder, MODEL_FOLDER);
    const before = existsSync(join(this.folder, JOURNAL_FILE)) && readExperimentRecord(this.folder).fingerprints!;
    if (before && !hasModel(store)) return;
    if (!before || Object.keys(this.#record.fingerprints!).some((what) => !Object.hasOwn(before, what)))
      storeModel(files, store);
    storeModel(design, join(store, DESIGN_FOLDER));
  }

  #isMine(run: number): boolean {
    return (run - this.#shard.first) % this.#shard.count === 0;
  }

  #dropTables(): void {
    this.#hashes = this.#tables?.close() ?? this.#hashes;
    this.#tables = undefined;
    this.#next = 1;
  }
}

/** The tables are written afresh from the journal, so any that have no journal are someone else's, or all that is left. */
function makeFolder(folder: string): void {
  const name = shortPath(folder);
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw new UserError(`The results need a folder, and ${name} is a file. Choose another --out.`, 2);
  ensureFolder(folder);
  const names = readdirSync(folder);
  if (names.includes(RECORD_FILE) && names.includes(JOURNAL_FILE)) return;
  const taken = names.find((each) => TAKEN.test(each));
  if (taken) throw new UserError(`${name} holds ${taken}, and is no whole folder of a sweep. Choose another --out.`);
}
