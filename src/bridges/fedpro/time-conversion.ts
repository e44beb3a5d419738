import { decode, encode, hla } from "../../encoding/index.js";
import { at, Phase, tickOf } from "../../federate/run/timeline.js";
import { timeBytes } from "../../rti/core/mom/values.js";
import type { Catalogue } from "../../rti/shared/catalogue.js";

/** Converts between a Federate Protocol federate's time and the ticks and phases of a run. */
export class RunTime {
  /** The lookahead that it asked for, in its own unit. */
  ownLookahead = 0;
  /** The last time that it asked for, so that its grant is that very number. */
  asked = 0;
  readonly #ticksPerUnit: number;

  /** With `whole`, its time is in whole microseconds, as is usual for HLAinteger64Time. Otherwise it is in seconds. */
  constructor(
    ticksPerSecond: number,
    readonly whole = false,
  ) {
    this.#ticksPerUnit = whole ? ticksPerSecond / 1e6 : ticksPerSecond;
  }

  /** What it sends for a time is part of the state at that time. */
  stamp(own: number): number {
    return at(this.#ticks(own), Phase.state);
  }

  /** It is granted a time once all of that tick has happened. */
  advance(own: number): number {
    return at(this.#ticks(own), Phase.read);
  }

  /** From the phase that it reads to the one that it writes, less a tick for rounding. Nobody in a run has zero. */
  lookahead(own: number): number {
    if (!(own >= 0 && own < Infinity)) return own;
    return Math.max(1, this.stamp(own) - at(1, Phase.read));
  }

  /** One of the run's times in the federate's own unit. */
  own(time: number): number {
    const tick = Math.max(0, tickOf(time));
    return tick === this.#ticks(this.asked) ? this.asked : this.#units(tick);
  }

  /** One of the run's lookaheads in the federate's own unit. It undoes `lookahead`, if that made it. */
  ownInterval(lookahead: number): number {
    const reach = lookahead + at(1, Phase.read);
    const isExternal = reach === at(tickOf(reach), Phase.state);
    return this.#units(tickOf(isExternal ? reach : lookahead + at(0, Phase.state)));
  }

  show(own: number): string {
    return `${own} ${this.whole ? "µs" : "s"}`;
  }

  #units(ticks: number): number {
    return this.whole ? Math.ceil(ticks / this.#ticksPerUnit) : ticks / this.#ticksPerUnit;
  }

  #ticks(own: number): number {
    return Math.round(own * this.#ticksPerUnit);
  }
}

const MOM_CLASSES = ["HLAmanager.HLAfederate", "HLAmanager.HLAfederation"];

/** The attributes of a MOM object, with the run's times and lookaheads in a Federate Protocol federate's own unit. */
export function withOwnTimes(
  values: ReadonlyMap<number, Uint8Array>,
  { objects }: Catalogue,
  clock: RunTime,
): Map<number, Uint8Array> {
  const converted = new Map(values);
  for (const { handle, dataType } of MOM_CLASSES.flatMap((name) => [...objects.named(name).members.values()])) {
    const isTime = dataType === "HLAlogicalTime";
    if (!values.has(handle) || !(isTime || dataType === "HLAtimeInterval")) continue;
    const bytes = Buffer.from(decode(hla.opaqueData, values.get(handle)!));
    if (bytes.length === 0) continue;
    const time = bytes.readDoubleBE();
    converted.set(handle, encode(hla.opaqueData, timeBytes(clock, isTime ? clock.own(time) : clock.ownInterval(time))));
  }
  return converted;
}
