import type { Batch } from "../../rti/batch.js";
import type { Reach } from "../relay/parcel.js";
import { isBefore, TimeQueue } from "./time-queue.js";

/** Something that the RTI has delivered, and that the model sees once its time has come. It is plain data. */
export type Letter = { readonly time: number } & (
  | {
      readonly kind: "update";
      readonly batch: Batch;
      /** It repeats old values for a late subscriber, so it is no news to the others. */
      readonly repeat: boolean;
    }
  | { readonly kind: "remove" | "enter" | "leave"; readonly object: number }
  | { readonly kind: "provide"; readonly attributes: readonly number[] }
  | {
      readonly kind: "interaction";
      readonly className: string;
      readonly values: ReadonlyMap<number, Uint8Array>;
      readonly sender: string;
      readonly target?: number;
      /** Set where a relay has carried it to some objects only. */
      readonly reach?: Reach;
      /** Set on the federate's own copy of what it may still retract. */
      readonly ticket?: number;
    }
  | { readonly kind: "setting"; readonly key: string; readonly value: string }
  | { readonly kind: "swap"; readonly file: string; readonly code: string }
  | { readonly kind: "handOver"; readonly className: string; readonly objects: Uint8Array }
);

/** The time of a letter that has no timestamp. It is read at the next step. */
export const UNTIMED = -1;

interface SavedInbox {
  readonly queues: ReturnType<TimeQueue<Letter>["save"]>[];
  readonly arriving: Letter[];
  readonly withdrawn: Set<number>;
  readonly sequence: number;
}

/** Holds letters until their time. Of equal times, the first to come is the first to go. */
export class Inbox {
  /** Sees each letter first, and may drop it or put another in its place. */
  reroute?: (letter: Letter) => Letter | undefined;
  /** What came after the latest grant. It belongs to a later step, however early it came. */
  #arriving: Letter[] = [];
  /** The letters that wake an event-driven federate, and those that it reads when something else has. */
  readonly #news = new TimeQueue<Letter>();
  readonly #quiet = new TimeQueue<Letter>();
  #withdrawn = new Set<number>();
  #sequence = 0;

  /** Takes a letter from the RTI. */
  receive(letter: Letter): void {
    const kept = this.reroute ? this.reroute(letter) : letter;
    if (kept) this.#arriving.push(kept);
  }

  /** Makes readable all that has arrived. */
  admit(): void {
    if (this.#arriving.length === 0) return;
    for (const letter of this.#arriving) {
      this.#add(letter, letter.time !== UNTIMED && !(letter.kind === "update" && letter.repeat));
    }
    this.#arriving = [];
  }

  /** Takes a letter that the federate sends to itself, if it is kept. What it does to its own objects is no news to it. */
  post(letter: Letter): boolean {
    const kept = this.reroute ? this.reroute(letter) : letter;
    if (kept) this.#add(kept, kept.time !== UNTIMED && kept.kind === "interaction");
    return kept !== undefined;
  }

  /** Cancels a letter that was posted with this ticket. */
  withdraw(ticket: number): void {
    this.#withdrawn.add(ticket);
  }

  /** The time of the first letter that is news. */
  get nextTime(): number {
    return this.#firstNews()?.time ?? Infinity;
  }

  /** Removes and returns the letters up to `time`. */
  take(time: number): Letter[] {
    const letters: Letter[] = [];
    for (;;) {
      const [news, quiet] = [this.#firstNews(), this.#quiet.first];
      const queue = news && (!quiet || isBefore(news, quiet)) ? this.#news : this.#quiet;
      if (!queue.first || queue.nextTime > time) return letters;
      letters.push(queue.pop());
    }
  }

  save(): SavedInbox {
    const queues = [this.#news.save(), this.#quiet.save()];
    return { queues, arriving: this.#arriving, withdrawn: this.#withdrawn, sequence: this.#sequence };
  }

  load(saved: SavedInbox): void {
    this.#news.load(saved.queues[0]);
    this.#quiet.load(saved.queues[1]);
    ({ arriving: this.#arriving, withdrawn: this.#withdrawn, sequence: this.#sequence } = saved);
  }

  #add(letter: Letter, isNews: boolean): void {
    (isNews ? this.#news : this.#quiet).add(letter.time, letter, this.#sequence++);
  }

  #firstNews(): TimeQueue<Letter>["first"] {
    for (let first; (first = this.#news.first); this.#news.pop()) {
      if (first.item.kind !== "interaction" || !this.#withdrawn.delete(first.item.ticket ?? 0)) return first;
    }
    return undefined;
  }
}
