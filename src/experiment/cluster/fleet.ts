import { UserError } from "../../diagnostics/diagnostic.js";
import type { Executor, Job, JobOptions, WorkerStatus } from "../job/job.js";
import { Errand } from "./errand.js";
import type { SshStation } from "./ssh-station.js";
import { capacityOf, takesWork } from "./station.js";

/** Does jobs on the machines of a hosts file, with no queue between. */
export class Fleet implements Executor {
  /** In the order in which they came. One that is handed back keeps its place. */
  readonly #errands = new Set<Errand>();
  readonly #away = new Set<Errand>();
  readonly #shifts = new Map<SshStation, number>();

  constructor(private readonly stations: readonly SshStation[]) {
    for (const station of stations) {
      this.#shifts.set(station, 0);
      station.on("change", () => this.#deal());
    }
  }

  get capacity(): number {
    return capacityOf(this.workers());
  }

  workers(): WorkerStatus[] {
    return this.stations.map(({ status }) => status);
  }

  async run(job: Job, options: JobOptions): Promise<void> {
    const errand = new Errand(job, options);
    this.#errands.add(errand);
    this.#deal();
    await errand.ended.finally(() => this.#errands.delete(errand));
  }

  async close(): Promise<void> {
    for (const errand of this.#errands) errand.end();
    await Promise.all(this.stations.map((station) => station.close()));
  }

  #deal(): void {
    // A host that has worked may come back, and is waited for.
    if (this.stations.every(({ status, wasReached }) => status.state === "lost" && !wasReached))
      for (const errand of this.#errands) errand.end(new UserError("None of the hosts can be used."));
    for (const station of this.stations) {
      while (takesWork(station.status) && this.#shifts.get(station)! < station.status.processes) {
        const errand = this.#next();
        if (!errand) return;
        void this.#send(errand, station);
      }
    }
  }

  #next(): Errand | undefined {
    let next: Errand | undefined;
    for (const each of this.#errands)
      if (!each.isOver && !this.#away.has(each) && (!next || each.priority > next.priority)) next = each;
    return next;
  }

  async #send(errand: Errand, station: SshStation): Promise<void> {
    this.#away.add(errand);
    this.#shifts.set(station, this.#shifts.get(station)! + 1);
    const dropper = new AbortController();
    void errand.ended.catch(() => {}).then(() => errand.isDropped && dropper.abort());
    const { model } = errand;
    await station.work({ model, ticket: errand.ticket(), tell: (news) => errand.hear(news), signal: dropper.signal });
    this.#shifts.set(station, this.#shifts.get(station)! - 1);
    this.#away.delete(errand);
    this.#deal();
  }
}
