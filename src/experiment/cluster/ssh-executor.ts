import { greatest, sum } from "d3-array";
import { UserError } from "../../diagnostics/diagnostic.js";
import type { Executor, Job, JobOptions, WorkerStatus } from "../job/job.js";
import { RemoteJob } from "./remote-job.js";
import type { SshWorkerHost } from "./ssh-worker-host.js";
import { capacityOf, takesWork } from "./worker-host.js";

/** Does jobs on the machines of a hosts file, with no queue between. */
export class SshExecutor implements Executor {
  /** In the order in which they came. One that is handed back keeps its place. */
  readonly #remoteJobs = new Set<RemoteJob>();
  /** Where each job is that a host has not handed back. */
  readonly #away = new Map<RemoteJob, SshWorkerHost>();
  readonly #workerHosts: readonly SshWorkerHost[];

  constructor(workerHosts: readonly SshWorkerHost[]) {
    this.#workerHosts = workerHosts;
    for (const workerHost of workerHosts) workerHost.on("change", () => this.#assignJobs());
  }

  get capacity(): number {
    return capacityOf(this.workers());
  }

  workers(): WorkerStatus[] {
    return this.#workerHosts.map(({ status }) => status);
  }

  async run(job: Job, options: JobOptions): Promise<void> {
    const remoteJob = new RemoteJob(job, options);
    this.#remoteJobs.add(remoteJob);
    this.#assignJobs();
    await remoteJob.ended.finally(() => this.#remoteJobs.delete(remoteJob));
  }

  async close(): Promise<void> {
    for (const remoteJob of this.#remoteJobs) remoteJob.end();
    await Promise.all(this.#workerHosts.map((workerHost) => workerHost.close()));
  }

  #assignJobs(): void {
    // A host that has worked may come back, and is waited for.
    if (this.#workerHosts.every(({ status, wasReached }) => status.state === "lost" && !wasReached))
      for (const remoteJob of this.#remoteJobs) remoteJob.end(new UserError("None of the hosts can be used."));
    for (const workerHost of this.#workerHosts) {
      const { status } = workerHost;
      const busy = sum(this.#away.values(), (each) => Number(each === workerHost));
      for (let free = takesWork(status) ? status.processes - busy : 0; free > 0; free--) {
        const waiting = [...this.#remoteJobs].filter((each) => !each.isOver && !this.#away.has(each));
        const remoteJob = greatest(waiting, ({ priority }) => priority);
        if (!remoteJob) return;
        void this.#send(remoteJob, workerHost);
      }
    }
  }

  async #send(remoteJob: RemoteJob, workerHost: SshWorkerHost): Promise<void> {
    this.#away.set(remoteJob, workerHost);
    const { model, dropped: signal } = remoteJob;
    await workerHost.work({ model, ticket: remoteJob.ticket(), tell: (news) => remoteJob.hear(news), signal });
    this.#away.delete(remoteJob);
    this.#assignJobs();
  }
}
