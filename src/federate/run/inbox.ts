import type { Batch } from "../../rti/batch.js";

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
      /** Set on the federate's own copy of what it may still retract. */
      readonly ticket?: number;
    }
  | { readonly kind: "setting"; readonly key: string; readonly value: string }
  | { readonly kind: "swap"; readonly file: string; readonly code: string }
  | { readonly kind: "handOver"; readonly className: string; readonly objects: Uint8Array }
);

/** The time of a letter that has no timestamp. It is read at the next step. */
export const UNTIMED = -1;

/** Holds letters until their time. Of equal times, the first to come is the first to go. */
export class Inbox {
  /** What came after the latest grant. It belongs to a later step, however early it came. */
  #arriving: Letter[] = [];
  #sorted: Letter[] = [];

  /** Takes a letter from the RTI. */
  receive(letter: Letter): void {
    this.#arriving.push(letter);
  }

  /** Makes readable all that has arrived. */
  admit(): void {
    if (this.#arriving.length === 0) return;
    for (const letter of this.#arriving) this.post(letter);
    this.#arriving = [];
  }

  /** Takes a letter that the federate sends to itself. */
  post(letter: Letter): void {
    const letters = this.#sorted;
    let index = letters.length;
    while (index > 0 && letters[index - 1].time > letter.time) index--;
    if (index === letters.length) letters.push(letter);
    else letters.splice(index, 0, letter);
  }

  withdraw(ticket: number): void {
    this.#sorted = this.#sorted.filter((letter) => letter.kind !== "interaction" || letter.ticket !== ticket);
  }

  /** The time of the first timestamped letter that is news. */
  get nextTime(): number {
    const isNews = (letter: Letter): boolean => letter.time !== UNTIMED && !(letter.kind === "update" && letter.repeat);
    return this.#sorted.find(isNews)?.time ?? Infinity;
  }

  /** Removes and returns the letters up to `time`. */
  take(time: number): Letter[] {
    const letters = this.#sorted;
    let count = 0;
    while (count < letters.length && letters[count].time <= time) count++;
    if (count < letters.length) return letters.splice(0, count);
    this.#sorted = [];
    return letters;
  }

  save(): [sorted: Letter[], arriving: Letter[]] {
    return [this.#sorted, this.#arriving];
  }

  load(saved: ReturnType<Inbox["save"]>): void {
    [this.#sorted, this.#arriving] = saved;
  }
}
