import { hostname } from "node:os";
import { greatest } from "d3-array";
import type { Executor, Job, JobOptions, WorkerStatus } from "./job.js";
import { Worker } from "./worker-supervisor.js";

/** Worker processes on this machine. Each starts with its first job. */
export class Pool implements Executor {
  readonly #workers: Worker[];
  readonly #idle: Worker[];
  /** The jobs that have no worker yet, by what starts them. */
  readonly #waiting = new Map<(worker?: Worker) => void, JobOptions>();

  constructor(readonly capacity: number) {
    this.#workers = Array.from({ length: capacity }, () => new Worker());
    this.#idle = [...this.#workers];
  }

  /** How many workers have a job. */
  get busy(): number {
    return this.capacity - this.#idle.length;
  }

  workers(): WorkerStatus[] {
    const runs = this.#workers.flatMap(({ current }) => current?.label ?? []);
    return [{ host: hostname(), state: this.busy > 0 ? "busy" : "idle", processes: this.capacity, runs }];
  }

  async run(job: Job, options: JobOptions): Promise<void> {
    const worker = this.#idle.pop() ?? (await this.#turn(options));
    if (!worker) return;
    try {
      await worker.run(job, options);
    } finally {
      this.#passOn(worker);
    }
  }

  /** Asks each run that is going on for a checkpoint now. */
  checkpoint(): void {
    for (const worker of this.#workers) worker.checkpoint();
  }

  /** Abort its jobs first: a job that is going on would take the end of its process for a crash. */
  async close(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.close()));
  }

  #turn(options: JobOptions): Promise<Worker | undefined> {
    const { signal } = options;
    return new Promise((resolve) => {
      const drop = (): void => start();
      const start = (worker?: Worker): void => {
        this.#waiting.delete(start);
        signal?.removeEventListener("abort", drop);
        resolve(worker);
      };
      this.#waiting.set(start, options);
      if (signal?.aborted) drop();
      else signal?.addEventListener("abort", drop);
    });
  }

  #passOn(worker: Worker): void {
    const [start] = greatest(this.#waiting, ([, { priority }]) => priority?.() ?? 0) ?? [];
    if (start) start(worker);
    else this.#idle.push(worker);
  }
}
