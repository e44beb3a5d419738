import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker, type Job } from "bullmq";
import type { Redis } from "ioredis";
import type { ModelPackage } from "../job/job.js";
import { ResultSender } from "./result-sender.js";
import { LEASE_MILLISECONDS, SILENCE_MILLISECONDS, TICK_MILLISECONDS } from "./queue-times.js";
import { briefly, everyTick, Keys, openLink, PREFIX, queueName } from "./redis.js";
import type { JobData, QueueLink, WorkerPresence } from "./redis.js";
import { takesWork, type WorkerHost, type RemainingRuns } from "./worker-host.js";
import { download } from "./transfer.js";

const REMEMBERED_MODELS = 4;

type ModelSource = (id: string) => Promise<ModelPackage | undefined>;

export interface QueueService extends Pick<QueueLink, "name" | "failure"> {
  /** Closes the worker hosts, and leaves the queue once they have handed back their runs. */
  close(): Promise<void>;
}

/** Gives a queue's jobs to worker hosts. Throws if Redis cannot be reached. */
export async function serveQueue(
  url: string,
  workerHosts: readonly WorkerHost[],
  say: (line: string) => void = () => {},
): Promise<QueueService> {
  const link = await openLink(url, say);
  const modelOf = latestModels(link.bulk);
  const takers = workerHosts.map((workerHost) => new JobTaker(workerHost, link, modelOf));
  const close = async (): Promise<void> => {
    await Promise.all(takers.map((taker) => taker.close()));
    link.redis.disconnect();
    link.bulk.disconnect();
  };
  return { name: link.name, failure: link.failure, close };
}

/** Keeps the models of the latest jobs. Jobs that need one at the same time share its download. */
function latestModels(redis: Redis): ModelSource {
  const known = new Map<string, ReturnType<ModelSource>>();
  return async (id) => {
    const coming = known.get(id) ?? read<ModelPackage>(redis, Keys.model(id));
    known.delete(id);
    known.set(id, coming);
    if (known.size > REMEMBERED_MODELS) known.delete(known.keys().next().value!);
    if (!(await coming.catch(() => {}))) known.delete(id);
    return coming;
  };
}

async function read<Value>(redis: Redis, key: string): Promise<Value | undefined> {
  const text = await download(redis, key);
  return text === undefined ? undefined : (JSON.parse(text) as Value);
}

/** Takes jobs for one worker host, while that accepts work. */
class JobTaker {
  readonly #id = randomUUID();
  readonly #worker: Worker<JobData>;
  /** The jobs that are going on, each with what drops it. */
  readonly #jobs = new Map<string, AbortController>();
  readonly #stopTicks: () => void;
  #hasRun = false;
  #answeredAt = performance.now();
  readonly #workerHost: WorkerHost;
  readonly #link: QueueLink;

  constructor(workerHost: WorkerHost, link: QueueLink, modelOf: ModelSource) {
    this.#workerHost = workerHost;
    const { redis, report } = (this.#link = link);
    this.#worker = new Worker<JobData>(queueName(), (job) => this.#process(job, modelOf).catch(report), {
      connection: redis,
      prefix: PREFIX,
      autorun: false,
      lockDuration: SILENCE_MILLISECONDS,
      lockRenewTime: SILENCE_MILLISECONDS / 4,
      stalledInterval: 2 * TICK_MILLISECONDS,
      // A dead worker's job fails. Its coordinator then posts what is left of it, with the newest checkpoint.
      maxStalledCount: 0,
      runRetryDelay: TICK_MILLISECONDS,
      drainDelay: 1,
    }).on("error", report);
    workerHost.on("change", () => this.#follow());
    this.#follow();
    this.#stopTicks = everyTick(() => this.#tick(), report);
  }

  async close(): Promise<void> {
    const { redis, bulk, report } = this.#link;
    this.#worker.pause(true).catch(report);
    await this.#workerHost.close();
    // The last results and checkpoints take as long as the link needs, unless Redis is gone.
    const isUp = (): boolean => bulk.status === "ready" && performance.now() - this.#answeredAt < LEASE_MILLISECONDS;
    while (this.#jobs.size > 0 && isUp()) await sleep(TICK_MILLISECONDS / 20);
    this.#stopTicks();
    // On both connections, so that what was sent before has arrived.
    const leave = [redis.del(Keys.worker(this.#id)), bulk.srem(Keys.workers, this.#id)];
    await briefly(Promise.all(leave), isUp() ? LEASE_MILLISECONDS : 0);
    await briefly(this.#worker.close(true));
  }

  #follow(): void {
    const [{ status }, { report }] = [this.#workerHost, this.#link];
    if (takesWork(status)) {
      this.#worker.concurrency = status.processes;
      if (!this.#hasRun) this.#worker.run().catch(report);
      else if (this.#worker.isPaused()) void this.#worker.resume();
      this.#hasRun = true;
    } else if (this.#hasRun) this.#worker.pause(true).catch(report);
    this.#announce().catch(report);
  }

  async #announce(): Promise<void> {
    const presence: WorkerPresence = { ...this.#workerHost.status, queue: this.#worker.name };
    await Promise.all([
      this.#link.redis.set(Keys.worker(this.#id), JSON.stringify(presence), "PX", SILENCE_MILLISECONDS),
      this.#link.redis.sadd(Keys.workers, this.#id),
    ]);
  }

  async #tick(): Promise<void> {
    const { redis } = this.#link;
    const checks = [...this.#jobs].map(async ([id, job]) => (await redis.exists(Keys.ticket(id))) || job.abort());
    await Promise.all([this.#announce(), ...checks]);
    this.#answeredAt = performance.now();
  }

  async #process({ id, data }: Job<JobData>, modelOf: ModelSource): Promise<void> {
    const [ticket, model] = await Promise.all([
      read<RemainingRuns>(this.#link.bulk, Keys.ticket(id!)),
      modelOf(data.model),
    ]);
    if (!ticket || !model) return;
    const job = new AbortController();
    const sender = new ResultSender(this.#link, id!, Keys.inbox(data.coordinator), job.signal);
    this.#jobs.set(id!, job);
    await this.#workerHost.work({ model, ticket, tell: (news) => sender.add(news), signal: job.signal });
    // The job keeps its lock until its results are in Redis.
    await sender.close();
    this.#jobs.delete(id!);
  }
}
