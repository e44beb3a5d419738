import { getOrInsert } from "../../system/get-or-insert.js";
import type { AxisRow } from "../axes.js";
import type { RunOutcome } from "../job/job.js";
import { RunSpace, type Identity, type Side } from "../space.js";
import { searchRounds, stagesOf } from "./search.js";

/** A `<search>`. */
export interface SearchPlan {
  readonly points: number;
  /** For each parameter, as a share of its range. */
  readonly leastSpreads: readonly number[];
  valuesAt(shares: readonly number[]): AxisRow;
  /** Higher is better, and NaN is none. */
  scoreOf(measures: string): number;
}

/**
 * The runs of a search. A round's values are known once all runs before it have ended. The journal has the rounds in
 * order, so reading it leads through the same rounds again, and the search needs no state of its own.
 */
export class SearchSpace extends RunSpace {
  override readonly settings: number;
  override readonly runs: number;
  /** The first of the runs that measure the winner. */
  readonly confirmedFrom: number;
  readonly #plan: SearchPlan;
  readonly #rounds: ReturnType<typeof searchRounds>;
  readonly #identities: (Identity & { readonly setting: number })[] = [];
  /** Each setting's runs, by replicate. One that is tried again gets further replicates, and so new seeds. */
  readonly #bySetting = new Map<string, { readonly setting: number; readonly runs: number[] }>();
  readonly #scores = new Map<number, number>();
  #roundStart = 1;

  constructor(side: Side, plan: SearchPlan, replicates: number, seed: number) {
    super([side], replicates, seed, false);
    const stages = stagesOf(plan.points, side.factors.length);
    this.settings = plan.points;
    this.runs = plan.points * replicates;
    this.confirmedFrom = this.runs - stages.confirmation * replicates + 1;
    this.#plan = plan;
    this.#rounds = searchRounds(stages, plan.leastSpreads, seed);
    this.#startRound([]);
  }

  override get known(): number {
    return this.#identities.length;
  }

  override learn(run: number, { measures }: Pick<RunOutcome, "measures">): void {
    if (run < this.#roundStart) return;
    this.#scores.set(run, measures === undefined ? NaN : this.#plan.scoreOf(measures));
    if (this.#roundStart + this.#scores.size <= this.known) return;
    const { replicates } = this;
    const means = Array.from({ length: this.#scores.size / replicates }, (_, point) => {
      const first = this.#roundStart + point * replicates;
      const own = Array.from({ length: replicates }, (_, at) => this.#scores.get(first + at)!).filter(Number.isFinite);
      return own.reduce((sum, score) => sum + score, 0) / own.length;
    });
    this.#startRound(means);
  }

  override settingOf(run: number): number {
    return this.#identities[run - 1].setting;
  }

  override identityOf(run: number): Identity {
    const { values, replicate } = this.#identities[run - 1];
    return { values, replicate };
  }

  override runOf({ values, replicate }: Identity): number | undefined {
    return this.#bySetting.get(JSON.stringify(this.factors.map(({ name }) => values[name])))?.runs[replicate - 1];
  }

  #startRound(scores: readonly number[]): void {
    this.#roundStart = this.known + 1;
    this.#scores.clear();
    for (const point of this.#rounds.next(scores).value ?? []) {
      const row = this.#plan.valuesAt(point);
      const fresh = { setting: this.#bySetting.size + 1, runs: [] };
      const { setting, runs } = getOrInsert(this.#bySetting, JSON.stringify(row), () => fresh);
      const values = Object.fromEntries(this.factors.map(({ name }, at) => [name, row[at]]));
      for (let count = 0; count < this.replicates; count++)
        runs.push(this.#identities.push({ values, replicate: runs.length + 1, setting }));
    }
  }
}
