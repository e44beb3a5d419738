import { createHash } from "node:crypto";
import type { ParameterValue } from "../settings/parameters.js";
import type { SweepAxis } from "./axes.js";
import type { ParameterColumn } from "./folder-format.js";
import type { Changes, RunOrder, RunOutcome } from "./job/job.js";

export const MAX_RUNS = 1e12;
/** Spreadsheets keep 15 digits. */
const SEED_BYTES = 6;
const MAX_LABEL_LENGTH = 120;

/** One thing that is varied. */
export interface SweepFactor extends ParameterColumn {
  /** What a value does to the scenario. */
  changes(value: ParameterValue): Changes;
}

export interface Side {
  readonly factors: readonly SweepFactor[];
  readonly axis: SweepAxis;
}

/** What a run is, whatever number it has. Adding values to an experiment renumbers its runs, and leaves this as it is. */
export interface Identity {
  readonly values: Readonly<Record<string, ParameterValue>>;
  readonly replicate: number;
}

/** The runs of an experiment, worked out one at a time. All settings have their first replicate before any has its second. */
export class RunSpace {
  readonly factors: readonly SweepFactor[];
  readonly settings: number;
  readonly runs: number;

  constructor(
    readonly sides: readonly Side[],
    readonly replicates: number,
    readonly seed: number,
    readonly paired: boolean,
  ) {
    this.factors = sides.flatMap(({ factors }) => factors);
    this.settings = sides.reduce((product, { axis }) => product * axis.length, 1);
    this.runs = this.settings * replicates;
  }

  /** The runs up to this one have their values. In a search, later ones depend on what these give. */
  get known(): number {
    return this.runs;
  }

  /** Hears of each run that has ended. */
  learn?(run: number, outcome: Pick<RunOutcome, "measures">): void;

  settingOf(run: number): number {
    return ((run - 1) % this.settings) + 1;
  }

  /** The last side changes fastest. */
  identityOf(run: number): Identity {
    let rest = this.settingOf(run) - 1;
    const values: Record<string, ParameterValue> = {};
    for (const { factors, axis } of this.sides.toReversed()) {
      axis.row(rest % axis.length).forEach((value, index) => (values[factors[index].name] = value));
      rest = Math.floor(rest / axis.length);
    }
    return { values, replicate: Math.floor((run - 1) / this.settings) + 1 };
  }

  /** Nothing if the experiment has no such run. */
  runOf({ values, replicate }: Identity): number | undefined {
    let setting = 0;
    for (const { factors, axis } of this.sides) {
      const index = axis.indexOf(factors.map(({ name }) => values[name]));
      if (index < 0) return undefined;
      setting = setting * axis.length + index;
    }
    return replicate <= this.replicates ? (replicate - 1) * this.settings + setting + 1 : undefined;
  }

  seedOf({ values, replicate }: Identity): number {
    const key = JSON.stringify([this.seed, this.paired ? [] : sorted(values), replicate]);
    return createHash("sha256").update(key).digest().readUIntBE(0, SEED_BYTES);
  }

  changesOf(values: Identity["values"]): Changes {
    return combine(this.factors.map((factor) => factor.changes(values[factor.name])));
  }

  orderOf(run: number): RunOrder {
    const identity = this.identityOf(run);
    return { run, label: labelOf(identity), seed: this.seedOf(identity), ...this.changesOf(identity.values) };
  }
}

export function combine(all: readonly Changes[]): Changes {
  return { set: Object.assign({}, ...all.map(({ set }) => set)), replace: all.flatMap(({ replace }) => replace) };
}

/** `fish.count=25,replicate=3`, or with a hash where that would be no safe name for a folder on every system. */
export function labelOf({ values, replicate }: Identity): string {
  const text = [...sorted(values), ["replicate", replicate]].map((pair) => pair.join("=")).join();
  const safe = text.replace(/[^\w.,=+-]/g, "_").slice(0, MAX_LABEL_LENGTH);
  const isPlain = safe === text && Object.values(values).every((value) => !/[A-Z,]/.test(String(value)));
  if (isPlain) return text;
  const hash = createHash("sha256").update(JSON.stringify([values, replicate]));
  return `${safe}-${hash.digest("hex").slice(0, 12)}`;
}

export const isLabel = (name: string): boolean => /(^|,)replicate=\d+$|-[\da-f]{12}$/.test(name);

function sorted(values: Identity["values"]): [string, ParameterValue][] {
  return Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1));
}
