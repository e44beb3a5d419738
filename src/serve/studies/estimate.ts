import { join } from "node:path";
import { thinned } from "../../analysis/report.js";
import type { Experiment } from "../../experiment/file/read.js";
import type { RunOrder, RunOutcome } from "../../experiment/job/job.js";
import { Pool } from "../../experiment/job/pool.js";
import type { Prepared } from "../../launcher/prepare/prepare.js";
import { removeFolders, TemporaryFolder } from "../../system/folders.js";
import { inTurns } from "../../system/in-turns.js";
import { filesIn } from "../downloads.js";

const TRIAL_SETTINGS = 3;
/** A trial run gets more steps until it takes this long, or has them all. */
const ENOUGH_SECONDS = 0.15;
const PATIENCE_MILLISECONDS = 15_000;
const IDLE_MILLISECONDS = 60_000;
/** The columns of a run in results.csv, and its slot in the journal's index. */
const ROW_BYTES = 50;

/** Of one run, as the mean of the trials. */
export interface RunCost {
  readonly seconds: number;
  readonly bytes: number;
  /** A trial did not end in time. */
  readonly atLeast?: boolean;
  readonly failure?: string;
}

/** Such a scenario must not run just because someone fills in a form. */
export const mayMoveDevices = ({ config, plan }: Prepared): boolean =>
  config.federates.some(({ type }) => type === "ros") ||
  plan.parameters.some(({ key, value }) =>
    key.endsWith(".type") ? value === "line" : /driver\.file$/.test(key) && value,
  );

/** Measures what an experiment's runs cost, by short trials in a process of its own, so that no study holds them up. */
export class TrialRunner {
  readonly #pool = new Pool(1);
  readonly #closing = new AbortController();
  readonly #inTurn = inTurns();
  #last?: { readonly key: string; readonly cost: Promise<RunCost> };
  #idle?: NodeJS.Timeout;

  /** `steps` is the scenario's own number. */
  costOf(experiment: Experiment, steps: number): Promise<RunCost> {
    const { space, model } = experiment;
    const last = Math.min(space.settings, space.known);
    const runs = new Set(thinned([1, Math.ceil(last / 2), last], TRIAL_SETTINGS));
    const orders = [...runs].map((run) => space.orderOf(run));
    const key = JSON.stringify([model.id, orders.map(({ set, replace }) => [set, replace])]);
    if (this.#last?.key !== key)
      this.#last = { key, cost: this.#inTurn(() => this.#measure(experiment, orders, steps)) };
    return this.#last.cost;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#last?.cost.catch(() => {});
    clearTimeout(this.#idle);
    await this.#pool.close();
  }

  async #measure({ model, space }: Experiment, orders: readonly RunOrder[], usualSteps: number): Promise<RunCost> {
    clearTimeout(this.#idle);
    const patience = new AbortController();
    const timer = setTimeout(() => patience.abort(), PATIENCE_MILLISECONDS);
    const signal = AbortSignal.any([patience.signal, this.#closing.signal]);
    const logs = model.protocol.logs ? new TemporaryFolder("fusim-trial-") : undefined;
    const once = { ...model, limits: { ...model.limits, retries: 0 } };

    const trial = async (order: RunOrder, steps: number): Promise<RunCost> => {
      const [began, folder] = [performance.now(), logs && join(logs.path, "runs")];
      let outcome: RunOutcome | undefined;
      await this.#pool.run(
        { model: once, runs: [{ ...order, set: { ...order.set, steps: String(steps) } }] },
        { signal, folder, onOutcome: (each) => (outcome = each) },
      );
      const seconds = (performance.now() - began) / 1000;
      const files = folder ? await filesIn(folder, Infinity) : [];
      if (folder) removeFolders(folder);
      const { values } = space.identityOf(order.run);
      const { measures = "", series = [], events = [] } = outcome ?? {};
      const tables = [Object.values(values), measures, ...series, ...events].join().length;
      const bytes = files.reduce((sum, each) => sum + each.bytes, JSON.stringify([values, outcome]).length + tables);
      return { seconds, bytes: bytes + ROW_BYTES, atLeast: !outcome, failure: outcome?.error };
    };

    const costs: RunCost[] = [];
    try {
      // The first run starts the process and loads the model, which a study does only once.
      const first = await trial(orders[0], 1);
      for (const order of first.atLeast ? [] : orders) {
        const all = Number(order.set.steps ?? model.protocol.set.steps ?? usualSteps);
        const least = await trial(order, 1);
        let [steps, cost] = [1, least];
        while (steps < all && cost.seconds < least.seconds + ENOUGH_SECONDS && !cost.atLeast && !cost.failure)
          cost = await trial(order, (steps = Math.min(all, 4 * steps)));
        const scaled = (part: "seconds" | "bytes"): number =>
          cost[part] + (steps > 1 ? (Math.max(0, cost[part] - least[part]) * (all - steps)) / (steps - 1) : 0);
        costs.push({ ...cost, seconds: scaled("seconds"), bytes: scaled("bytes") });
        if (cost.atLeast) break;
      }
      if (costs.length === 0) return first;
    } finally {
      clearTimeout(timer);
      logs?.remove();
      this.#idle = setTimeout(() => void this.#pool.close(), IDLE_MILLISECONDS).unref();
    }
    const mean = (part: "seconds" | "bytes"): number => costs.reduce((sum, each) => sum + each[part], 0) / costs.length;
    const failure = costs.find((each) => each.failure)?.failure;
    return { seconds: mean("seconds"), bytes: mean("bytes"), atLeast: costs.at(-1)!.atLeast, failure };
  }
}
