const timeAsNumber = new Float64Array(1);
const timeAsWords = new Int32Array(timeAsNumber.buffer);
const WARM_UP_DRAWS = 4;

/** Spreads every bit of `word` over the whole result. */
function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

/** How far a stream has come at the present time, and a way to take a new one there. Models have no need of these. */
export let progressOf: (random: Random) => number;
export let skipTo: (random: Random, progress: number) => void;

/**
 * A repeatable stream of random numbers (the SFC32 generator), keyed by a seed and a name.
 *
 * With a clock, the stream starts afresh from (seed, name, time) whenever the time changes. It then has no state to
 * save in a checkpoint or to carry to another federate, and an extra draw in one step does not shift later steps.
 */
export class Random {
  readonly #clock: { readonly time: number };
  readonly #low: number;
  readonly #high: number;
  #a = 0;
  #b = 0;
  #c = 0;
  #counter = 0;
  #time = NaN;

  static {
    progressOf = (random) => random.#counter;
    skipTo = (random, progress) => {
      random.#restart();
      while (random.#counter < progress) random.#word();
    };
  }

  constructor(seed: number, name = "", clock: { readonly time: number } = { time: 0 }) {
    let low = 0x243f6a88;
    let high = 0x13198a2e;
    const key = `${seed}/${name}`;
    for (let i = 0; i < key.length; i++) {
      low = scramble(low ^ key.charCodeAt(i));
      high = scramble(high + low);
    }
    this.#low = low;
    this.#high = high;
    this.#clock = clock;
  }

  /** A number from 0 up to, but not including, 1. */
  next(): number {
    if (this.#time !== this.#clock.time) this.#restart();
    return ((this.#word() >>> 5) * 2 ** 26 + (this.#word() >>> 6)) / 2 ** 53;
  }

  /** A number from `low` up to, but not including, `high`. */
  uniform(low: number, high: number): number {
    return low + (high - low) * this.next();
  }

  /** A whole number from `low` to `high`, both included. */
  integer(low: number, high: number): number {
    return low + Math.floor((high - low + 1) * this.next());
  }

  normal(mean = 0, deviation = 1): number {
    for (;;) {
      const u = 2 * this.next() - 1;
      const v = 2 * this.next() - 1;
      const square = u * u + v * v;
      if (square > 0 && square < 1) return mean + deviation * u * Math.sqrt((-2 * Math.log(square)) / square);
    }
  }

  /** The time to the next event of a process that has one every `mean` on average. */
  exponential(mean: number): number {
    return -mean * Math.log(1 - this.next());
  }

  /** True with the given probability. */
  chance(probability: number): boolean {
    return this.next() < probability;
  }

  pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw new RangeError("There is nothing to pick from: the list is empty.");
    return items[this.integer(0, items.length - 1)];
  }

  #restart(): void {
    timeAsNumber[0] = this.#time = this.#clock.time;
    const when = scramble(timeAsWords[0] ^ scramble(timeAsWords[1]));
    this.#a = this.#low;
    this.#b = scramble(this.#high ^ when);
    this.#c = scramble(this.#low + timeAsWords[1]) ^ when;
    this.#counter = 1;
    for (let i = 0; i < WARM_UP_DRAWS; i++) this.#word();
  }

  #word(): number {
    const result = (this.#a + this.#b + this.#counter) | 0;
    this.#counter = (this.#counter + 1) | 0;
    this.#a = this.#b ^ (this.#b >>> 9);
    this.#b = (this.#c + (this.#c << 3)) | 0;
    this.#c = (((this.#c << 21) | (this.#c >>> 11)) + result) | 0;
    return result;
  }
}
