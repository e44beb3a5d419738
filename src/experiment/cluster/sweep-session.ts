import { availableParallelism } from "node:os";
import { ConditionChecker } from "../../launcher/hosts/conditions.js";
import type { ModelPackage } from "../job/job.js";
import { LocalWorkerHost } from "./local-worker-host.js";
import type { HostAnswer, HostCommand, SweepRequest } from "./ssh-worker-host.js";
import type { RunUpdate } from "./worker-host.js";

const STATUS_MILLISECONDS = 1000;

/** A host's side of `fusim sweep --hosts`: it does the runs that it is given, while its conditions hold. */
export class SweepSession {
  readonly #workerHost: LocalWorkerHost;
  readonly #models = new Map<string, ModelPackage>();
  readonly #tasks = new Map<number, AbortController>();
  /** How many processes were at work, at each sample since the conditions were checked. */
  readonly #busy: number[] = [];
  readonly #send: (answer: HostAnswer) => void;

  constructor(
    { workers = availableParallelism(), conditions }: SweepRequest["sweep"],
    send: (answer: HostAnswer) => void,
  ) {
    this.#send = send;
    const workerHost = (this.#workerHost = new LocalWorkerHost(workers));
    const checker = conditions && new ConditionChecker(conditions);
    const check = async (): Promise<void> => {
      if (!checker) return;
      const looks = [...this.#busy.splice(0), this.#tasks.size];
      workerHost.setAway("conditions", await checker.objection(looks.reduce((a, b) => a + b) / looks.length));
      setTimeout(() => void check(), 1000 * conditions.every).unref();
    };
    const tell = (): void => send({ status: workerHost.status });
    void check().then(() => {
      workerHost.on("change", tell);
      tell();
      setInterval(() => {
        if (checker) this.#busy.push(this.#tasks.size);
        tell();
      }, STATUS_MILLISECONDS).unref();
    });
  }

  hear(command: HostCommand): void {
    if ("keep" in command) {
      if (command.forget) this.#models.delete(command.forget);
      this.#models.set(command.keep.id, command.keep);
    } else if ("drop" in command) this.#tasks.get(command.drop)?.abort();
    else void this.#work(command);
  }

  handBack(): Promise<void> {
    return this.#workerHost.close();
  }

  /** The coordinator has gone, so no checkpoint is saved. */
  close(): Promise<void> {
    for (const task of this.#tasks.values()) task.abort();
    return this.#workerHost.close();
  }

  async #work({ taskId, model, ticket }: Extract<HostCommand, { taskId: number }>): Promise<void> {
    const stopper = new AbortController();
    this.#tasks.set(taskId, stopper);
    const tell = (news: RunUpdate): void => this.#send({ taskId, news });
    await this.#workerHost.work({ model: this.#models.get(model)!, ticket, tell, signal: stopper.signal });
    this.#tasks.delete(taskId);
    this.#send({ taskId });
  }
}
