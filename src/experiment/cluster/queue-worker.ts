import { randomUUID } from "node:crypto";
import { Worker, type Job } from "bullmq";
import type { Redis } from "ioredis";
import type { ModelPackage } from "../job/job.js";
import {
  briefly,
  connectRedis,
  everyTick,
  Keys,
  LEASE_MILLISECONDS,
  PREFIX,
  queueName,
  readQueueUrl,
  refusalReporter,
  SILENCE_MILLISECONDS,
  TICK_MILLISECONDS,
  type JobData,
  type Letter,
  type Presence,
} from "./redis.js";
import { takesWork, type Station, type Ticket } from "./station.js";

const REMEMBERED_MODELS = 4;

export interface Service {
  /** The queue's address, fit to be shown. */
  readonly name: string;
  /** Closes the stations, and leaves the queue once they have handed back their runs. */
  close(): Promise<void>;
}

/** Puts stations to work on a queue's jobs. Throws if Redis cannot be reached. */
export async function serveQueue(
  url: string,
  stations: readonly Station[],
  say?: (line: string) => void,
): Promise<Service> {
  const server = readQueueUrl(url);
  const redis = await connectRedis(server, say);
  const models = new Models(redis);
  const report = refusalReporter(server, say ?? (() => {}));
  const feeders = stations.map((station) => new Feeder(station, redis, models, report));
  return {
    name: server.name,
    async close() {
      await Promise.all(feeders.map((feeder) => feeder.close()));
      redis.disconnect();
    },
  };
}

/** The models of the latest jobs. */
class Models {
  readonly #known = new Map<string, ModelPackage>();

  constructor(private readonly redis: Redis) {}

  async get(id: string): Promise<ModelPackage | undefined> {
    const model =
      this.#known.get(id) ?? (JSON.parse((await this.redis.get(Keys.model(id))) ?? "null") as ModelPackage | null);
    if (!model) return undefined;
    this.#known.delete(id);
    this.#known.set(id, model);
    if (this.#known.size > REMEMBERED_MODELS) this.#known.delete(this.#known.keys().next().value!);
    return model;
  }
}

/** Takes jobs for one station, while that takes work. */
class Feeder {
  readonly #id = randomUUID();
  readonly #worker: Worker<JobData>;
  /** The jobs that are going on, each with what drops it. */
  readonly #jobs = new Map<string, AbortController>();
  readonly #stopTicks: () => void;
  #hasRun = false;

  constructor(
    private readonly station: Station,
    private readonly redis: Redis,
    private readonly models: Models,
    private readonly report: (error: Error) => void,
  ) {
    this.#worker = new Worker<JobData>(queueName(), (job) => this.#process(job), {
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
    station.on("change", () => this.#follow());
    this.#follow();
    this.#stopTicks = everyTick(() => this.#tick(), report);
  }

  async close(): Promise<void> {
    this.#worker.pause(true).catch(this.report);
    await this.station.close();
    this.#stopTicks();
    // The last checkpoints are ahead of this on the connection.
    const patience = this.redis.status === "ready" ? LEASE_MILLISECONDS : 0;
    await briefly(this.redis.multi().del(Keys.worker(this.#id)).srem(Keys.workers, this.#id).exec(), patience);
    await briefly(this.#worker.close(true));
  }

  #follow(): void {
    const { status } = this.station;
    if (takesWork(status)) {
      this.#worker.concurrency = status.processes;
      if (!this.#hasRun) this.#worker.run().catch(this.report);
      else if (this.#worker.isPaused()) void this.#worker.resume();
      this.#hasRun = true;
    } else if (this.#hasRun) this.#worker.pause(true).catch(this.report);
    this.#announce().catch(this.report);
  }

  async #announce(): Promise<void> {
    const presence: Presence = { ...this.station.status, queue: this.#worker.name };
    await Promise.all([
      this.redis.set(Keys.worker(this.#id), JSON.stringify(presence), "PX", SILENCE_MILLISECONDS),
      this.redis.sadd(Keys.workers, this.#id),
    ]);
  }

  async #tick(): Promise<void> {
    const checks = [...this.#jobs].map(async ([id, job]) => (await this.redis.exists(Keys.ticket(id))) || job.abort());
    await Promise.all([this.#announce(), ...checks]);
  }

  async #process({ id, data }: Job<JobData>): Promise<void> {
    const inbox = Keys.inbox(data.coordinator);
    const post = (news?: Letter["news"]): void => {
      this.redis.rpush(inbox, JSON.stringify({ job: id!, news } satisfies Letter)).catch(this.report);
      this.redis.pexpire(inbox, LEASE_MILLISECONDS).catch(this.report);
    };
    const [ticket, model] = await Promise.all([this.redis.get(Keys.ticket(id!)), this.models.get(data.model)]);
    if (!ticket || !model) return;
    const job = new AbortController();
    this.#jobs.set(id!, job);
    try {
      await this.station.work({ model, ticket: JSON.parse(ticket) as Ticket, tell: post, signal: job.signal });
    } finally {
      this.#jobs.delete(id!);
      post();
    }
  }
}
