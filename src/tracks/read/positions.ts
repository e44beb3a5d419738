import { RowError, shown } from "../../formats/csv/cells.js";
import { keepHeapSmall } from "../../system/heap-growth.js";
import type { Detection, TrackRow } from "../layouts/layout.js";
import { NumberList, PackedList } from "./number-lists.js";
import type { TrackColumn } from "../recording.js";

const MAX_ANIMALS = 1_000_000;
const MAX_ID_LENGTH = 200;
/** With so many positions, memory matters more than the time for collecting garbage. */
const LONG_RECORDING = 3_000_000;
/** So many frames with a time settle the frame rate. */
const TIMED_FRAMES = 200_000;

/** Ids that differ only in letter case or Unicode form are one animal's. */
export const foldedId = (id: string): string => id.normalize("NFKC").toLowerCase();

/** The positions of one table, in the order of its rows. */
export class PositionList {
  readonly animals: { readonly id: string; readonly label?: string }[] = [];
  /** For each run of rows with one frame or time: that value, and how many positions came before. */
  readonly at = new PackedList();
  readonly before = new PackedList();
  /** For each position: its index in `animals`, and its values. */
  readonly owners = new PackedList();
  readonly columns: Partial<Record<TrackColumn, NumberList>> = {};
  /** The first frames that have a time, and their seconds. */
  readonly timed = { frames: new PackedList(), seconds: new PackedList() };
  /** How many positions were left out, by the reason. */
  readonly leftOut = new Map<string, number>();
  unit?: string;
  readonly #spellings = new Map<string, number>();
  readonly #folded = new Map<string, number>();
  #kept: [TrackColumn, NumberList][] = [];
  #last = NaN;

  constructor(readonly wanted: readonly TrackColumn[]) {}

  add({ at, seconds, detections }: TrackRow): void {
    if (at !== this.#last) {
      this.at.push((this.#last = at));
      this.before.push(this.owners.length);
      if (this.timed.frames.length < TIMED_FRAMES && !Number.isNaN(seconds)) {
        this.timed.frames.push(at);
        this.timed.seconds.push(seconds);
      }
    }
    for (const detection of detections) {
      const { animal, x, y, leftOut } = detection;
      if (Number.isNaN(x + y)) continue;
      if (leftOut) {
        this.leftOut.set(leftOut, (this.leftOut.get(leftOut) ?? 0) + 1);
        continue;
      }
      const owner = this.#spellings.get(animal) ?? this.#addSpelling(detection);
      this.owners.push(owner);
      if (this.owners.length === LONG_RECORDING) keepHeapSmall();
      for (const [name, list] of this.#kept) list.push(detection[name] ?? NaN);
    }
  }

  /** Calls `visit` for each position, from the last to the first, with the frame that `frameOf` gives its row. */
  backwards(frameOf: (at: number) => number, visit: (position: number, owner: number, frame: number) => void): void {
    for (let run = this.at.length - 1, position = this.owners.length - 1; run >= 0; run--) {
      const first = this.before.get(run);
      const frame = frameOf(this.at.get(run));
      for (; position >= first; position--) visit(position, this.owners.get(position), frame);
    }
  }

  release(): void {
    for (const list of [this.at, this.before, this.owners]) list.clear();
    for (const list of Object.values(this.columns)) list.truncate();
  }

  #addSpelling(detection: Detection): number {
    if (detection.animal.length > MAX_ID_LENGTH)
      throw new RowError(`the id ${shown(detection.animal)} is over the limit of ${MAX_ID_LENGTH} characters`);
    if (this.#spellings.size >= MAX_ANIMALS) throw new RowError(`the file is over the limit of ${MAX_ANIMALS} animals`);
    // Copies, because a slice would keep its whole block of the file in memory.
    const [id, label] = [detection.animal, detection.label ?? ""].map((text) => Buffer.from(text).toString());
    const owner = this.#folded.get(foldedId(id)) ?? this.animals.push({ id, label }) - 1;
    this.#folded.set(foldedId(id), owner);
    this.#spellings.set(id, owner);
    this.unit ||= detection.unit;
    for (const name of this.wanted.filter((each) => detection[each] !== undefined && !this.columns[each])) {
      const list = (this.columns[name] = new NumberList());
      while (list.length < this.owners.length) list.push(NaN);
      this.#kept.push([name, list]);
    }
    return owner;
  }
}
