import { existsSync } from "node:fs";
import { join } from "node:path";
import { clearRunFolder } from "../../launcher/run-folder/run-folder.js";
import { CHECKPOINT_FOLDER } from "../../launcher/run-folder/record.js";
import { removeFolders } from "../../system/folders.js";
import type { Job, JobOptions, ModelPackage, RunOrder } from "../job/job.js";
import { packFolder, unpackFolder } from "./packed-folder.js";
import { runOf, type RemainingRuns, type RunUpdate } from "./worker-host.js";

/**
 * A job that is done elsewhere, as its coordinator sees it. What is left to do and the checkpoints are kept here, so
 * that Redis or a host may lose them: they are then sent again.
 */
export class RemoteJob {
  readonly model: ModelPackage;
  /** Settles when each run has its outcome, or the job is dropped. */
  readonly ended: Promise<void>;
  isOver = false;
  readonly #left: Map<number, RunOrder>;
  readonly #dropped = new AbortController();
  readonly #options: JobOptions;
  readonly #drop = (): void => this.end();
  #settle!: (error?: unknown) => void;

  constructor({ model, runs }: Job, options: JobOptions) {
    this.#options = options;
    this.model = model;
    this.#left = new Map(runs.map((order) => [order.run, order]));
    this.ended = new Promise((resolve, reject) => (this.#settle = (error) => (error ? reject(error) : resolve())));
    if (options.signal?.aborted || runs.length === 0) this.end();
    else options.signal?.addEventListener("abort", this.#drop);
  }

  /** Aborts if it is over with runs left, which a worker may still be doing. */
  get dropped(): AbortSignal {
    return this.#dropped.signal;
  }

  get priority(): number {
    return this.#options.priority?.() ?? 0;
  }

  ticket(): RemainingRuns {
    const { folder } = this.#options;
    const runs = [...this.#left.values()];
    const parcels: Record<number, string> = {};
    for (const { run, label } of runs) {
      try {
        if (folder && existsSync(join(folder, label, CHECKPOINT_FOLDER)))
          parcels[run] = packFolder(join(folder, label));
      } catch {
        // A checkpoint that cannot be sent costs only time: the run starts again.
      }
    }
    return { runs, keepsFiles: folder !== undefined, parcels };
  }

  hear(news: RunUpdate): void {
    const order = this.#left.get(runOf(news));
    if (!order || this.isOver) return;
    const { folder, onOutcome, onCheckpoint } = this.#options;
    try {
      if (folder && news.parcel) unpackFolder(news.parcel, join(folder, order.label));
      else if (folder) (this.model.protocol.logs ? clearRunFolder : removeFolders)(join(folder, order.label));
      if (!("outcome" in news)) return onCheckpoint?.(order);
      this.#left.delete(order.run);
      onOutcome(news.outcome);
      if (this.#left.size === 0) this.end();
    } catch (error) {
      this.end(error);
    }
  }

  end(error?: unknown): void {
    this.isOver = true;
    this.#options.signal?.removeEventListener("abort", this.#drop);
    if (this.#left.size > 0) this.#dropped.abort();
    this.#settle(error);
  }
}
