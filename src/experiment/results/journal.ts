import {
  closeSync,
  existsSync,
  fdatasyncSync,
  ftruncateSync,
  openSync,
  readSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import type { RunStatus } from "../folder-format.js";
import type { RunOutcome } from "../job/job.js";
import type { Identity, RunSpace } from "../space.js";
import { writing } from "../../diagnostics/disk-error.js";
import { parseJsonOr } from "../../formats/json.js";

export const JOURNAL_FILE = "journal.jsonl";
const INDEX_FILE = "journal.index";
/** A status, an offset and a length. */
const SLOT_BYTES = 1 + 6 + 4;
const STATUSES = [undefined, "ok", "failed"] as const;
const SLOTS_PER_READ = 1024;
const BLOCK_BYTES = 1 << 18;

export interface JournalEntry extends Identity, Omit<RunOutcome, "run"> {}

/** Where a run's entry is. */
export interface Slot {
  readonly run: number;
  readonly status?: RunStatus;
  readonly offset: number;
  readonly length: number;
}

/** Hears each change of a run's status, those in the file included. */
type StatusListener = (run: number, from: RunStatus | undefined, to: JournalEntry) => void;

/**
 * The record from which a folder's tables are made: a line per run, in the order in which they ended. A line counts only when it is
 * whole. Its index by run number is a file too, made afresh at each start, so that memory stays the same at any size.
 */
export class Journal {
  /** The highest run that has an entry. */
  last = 0;
  readonly #file: number;
  readonly #index: number;
  #size = 0;
  #isSynced = true;
  readonly #folder: string;
  readonly #space: RunSpace;
  readonly #changed: StatusListener;

  constructor(folder: string, space: RunSpace, changed: StatusListener) {
    this.#folder = folder;
    this.#space = space;
    this.#changed = changed;
    const path = join(folder, JOURNAL_FILE);
    this.#index = openSync(join(folder, INDEX_FILE), "w+");
    for (const { entry, offset, length } of linesOf(path)) {
      const run = entry && space.runOf(entry);
      if (run && this.statusOf(run) !== "ok") this.#note(run, entry, offset, length);
      this.#size = offset + length;
    }
    writeFileSync(path, "", { flag: "a" });
    this.#file = openSync(path, "r+");
    ftruncateSync(this.#file, this.#size);
  }

  get bytes(): number {
    return this.#size;
  }

  /** A run that has ended well stays as it is. An entry that the experiment no longer has is kept for later. */
  add(entry: JournalEntry, run = this.#space.runOf(entry)): void {
    if (run && this.statusOf(run) === "ok") return;
    const line = Buffer.from(`${JSON.stringify(entry)}\n`);
    writing(join(this.#folder, JOURNAL_FILE), () => {
      for (let written = 0; written < line.length;)
        written += writeSync(this.#file, line, written, line.length - written, this.#size + written);
    });
    this.#size += line.length;
    this.#isSynced = false;
    if (run) this.#note(run, entry, this.#size - line.length, line.length);
  }

  /** Every run from `first` to `last`. It reads ahead, so it may miss what is added meanwhile. */
  *slots(first: number, last: number, stride = 1): Generator<Slot> {
    const block = Buffer.alloc(SLOT_BYTES * Math.min(SLOTS_PER_READ, Math.max(0, last - first + 1)));
    for (let run = first, start = -Infinity; run <= last; run += stride) {
      if (run >= start + SLOTS_PER_READ) {
        block.fill(0);
        if ((start = run) <= this.last) readSync(this.#index, block, 0, block.length, SLOT_BYTES * run);
      }
      const at = SLOT_BYTES * (run - start);
      const [offset, length] = [block.readUIntLE(at + 1, 6), block.readUInt32LE(at + 7)];
      yield { run, status: STATUSES[block[at]], offset, length };
    }
  }

  read({ offset, length }: Slot): JournalEntry {
    const line = Buffer.allocUnsafe(length);
    readSync(this.#file, line, 0, length, offset);
    return JSON.parse(line.toString()) as JournalEntry;
  }

  /** Entries survive a kill as soon as they are added. This makes them survive a power cut. */
  sync(): void {
    if (!this.#isSynced) writing(join(this.#folder, JOURNAL_FILE), () => fdatasyncSync(this.#file));
    this.#isSynced = true;
  }

  close(): void {
    closeSync(this.#file);
    closeSync(this.#index);
    rmSync(join(this.#folder, INDEX_FILE), { force: true });
  }

  statusOf(run: number): RunStatus | undefined {
    const [slot] = run > this.last ? [] : this.slots(run, run);
    return slot?.status;
  }

  #note(run: number, entry: JournalEntry, offset: number, length: number): void {
    const before = this.statusOf(run);
    const slot = Buffer.allocUnsafe(SLOT_BYTES);
    slot[0] = STATUSES.indexOf(entry.status);
    slot.writeUIntLE(offset, 1, 6);
    slot.writeUInt32LE(length, 7);
    writing(join(this.#folder, INDEX_FILE), () => writeSync(this.#index, slot, 0, SLOT_BYTES, SLOT_BYTES * run));
    this.last = Math.max(this.last, run);
    this.#changed(run, before, entry);
  }
}

/** The whole lines of a journal. A damaged one has no `entry`, so its run is done again. */
export function* linesOf(path: string): Generator<{ entry?: JournalEntry; offset: number; length: number }> {
  if (!existsSync(path)) return;
  const file = openSync(path, "r");
  try {
    for (let offset = 0, block = Buffer.alloc(BLOCK_BYTES); ;) {
      const bytes = block.subarray(0, readSync(file, block, 0, block.length, offset));
      let start = 0;
      for (let end; (end = bytes.indexOf(10, start) + 1) > 0; start = end)
        yield { entry: parseEntry(bytes.toString("utf8", start, end)), offset: offset + start, length: end - start };
      if (bytes.length < block.length) return;
      if (start === 0) block = Buffer.alloc(2 * block.length);
      offset += start;
    }
  } finally {
    closeSync(file);
  }
}

/** The entries of a folder's journal that are runs of `space`. */
export function* outcomesIn(folder: string, space: RunSpace): Generator<RunOutcome> {
  for (const { entry } of linesOf(join(folder, JOURNAL_FILE))) {
    const run = entry && space.runOf(entry);
    if (run) yield { ...entry, run };
  }
}

function parseEntry(line: string): JournalEntry | undefined {
  const entry = (parseJsonOr(line, {}) ?? {}) as JournalEntry;
  const isSound =
    Number.isSafeInteger(entry.replicate) && entry.replicate > 0 && entry.values && STATUSES.indexOf(entry.status) > 0;
  return isSound ? entry : undefined;
}
