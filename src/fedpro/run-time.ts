import { at, Phase, tickOf } from "../federate/run/timeline.js";

/** Converts between a foreign federate's seconds and the ticks and phases of a run. */
export class RunTime {
  /** The last time that it asked for, so that its grant is that very number. */
  #asked = 0;
  #lookahead = 0;

  constructor(private readonly ticksPerSecond: number) {}

  /** What it sends for a time is part of the state at that time. */
  stamp(seconds: number): number {
    return at(this.#ticks(seconds), Phase.state);
  }

  /** It is granted a time once all of that tick has happened. */
  advance(seconds: number): number {
    return at(this.#ticks(seconds), Phase.read);
  }

  /** From the phase that it reads to the one that it writes, less a tick for rounding. Nobody in a run has zero. */
  lookahead(seconds: number): number {
    if (!(seconds >= 0 && seconds < Infinity)) return seconds;
    return Math.max(1, this.stamp(seconds) - at(1, Phase.read));
  }

  noteAdvance(seconds: number): void {
    this.#asked = seconds;
  }

  noteLookahead(seconds: number): void {
    this.#lookahead = seconds;
  }

  get lookaheadSeconds(): number {
    return this.#lookahead;
  }

  seconds(time: number): number {
    const tick = Math.max(0, tickOf(time));
    return tick === this.#ticks(this.#asked) ? this.#asked : tick / this.ticksPerSecond;
  }

  #ticks(seconds: number): number {
    return Math.round(seconds * this.ticksPerSecond);
  }
}
