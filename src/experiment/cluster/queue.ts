import { randomUUID } from "node:crypto";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { PRIORITIES } from "../file/read.js";
import type { Executor, Job, JobOptions, ModelPackage, WorkerStatus } from "../job/job.js";
import { Errand } from "./errand.js";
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
  TICK_MILLISECONDS,
  type JobData,
  type Letter,
  type Presence,
  type Server,
} from "./redis.js";
import { capacityOf, takesWork } from "./station.js";

/** A job's last letters may be on their way when the job has gone from the queue. */
const TICKS_TO_LOSS = 2;
const TICKS_TO_COMPLAINT = 3;

/** One journey of an errand through the queue. */
interface Posting {
  readonly errand: Errand;
  /** As BullMQ has it. Absent until the job is in the queue. */
  rank?: number;
  misses: number;
}

/** Does jobs on the `fusim worker`s of a Redis. Throws if that cannot be reached. `say` hears of outages. */
export async function openQueue(url: string, say: (line: string) => void = () => {}): Promise<Executor> {
  const server = readQueueUrl(url);
  const redis = await connectRedis(server, say);
  const executor = new QueueExecutor(server, redis, say);
  await briefly(executor.callRoll());
  return executor;
}

class QueueExecutor implements Executor {
  readonly #id = randomUUID();
  readonly #queue: Queue<JobData>;
  readonly #reader: Redis;
  readonly #postings = new Map<string, Posting>();
  readonly #uploads = new Map<string, Promise<unknown>>();
  readonly #report: (error: Error) => void;
  readonly #stopTicks: () => void;
  #workers: readonly WorkerStatus[] = [];
  #posted = 0;
  #idleTicks = 0;
  #isClosed = false;

  constructor(
    private readonly server: Server,
    private readonly redis: Redis,
    private readonly say: (line: string) => void,
  ) {
    this.#report = refusalReporter(server, say);
    this.#queue = new Queue<JobData>(queueName(), {
      connection: redis,
      prefix: PREFIX,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    }).on("error", this.#report);
    this.#reader = redis.duplicate().on("error", this.#report);
    this.#stopTicks = everyTick(() => this.#tick(), this.#report);
    void this.#read();
  }

  get capacity(): number {
    return capacityOf(this.#workers);
  }

  workers(): readonly WorkerStatus[] {
    return this.#workers;
  }

  async run(job: Job, options: JobOptions): Promise<void> {
    const errand = new Errand(job, options);
    this.#post(errand);
    try {
      await errand.ended;
    } finally {
      for (const [id, posting] of this.#postings) if (posting.errand === errand) this.#withdraw(id);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#stopTicks();
    for (const [id, { errand }] of this.#postings) {
      errand.end();
      this.#withdraw(id);
    }
    this.#reader.disconnect();
    await briefly(this.redis.del(Keys.inbox(this.#id)).then(() => this.#queue.close()));
    this.redis.disconnect();
  }

  async callRoll(): Promise<void> {
    const ids = (await this.redis.smembers(Keys.workers)).sort();
    const texts = ids.length > 0 ? await this.redis.mget(ids.map(Keys.worker)) : [];
    const dead = ids.filter((_, index) => !texts[index]);
    this.#workers = texts.flatMap((text): WorkerStatus[] => {
      if (!text) return [];
      const { queue, ...status } = JSON.parse(text) as Presence;
      return [
        queue === this.#queue.name ? status : { ...status, state: "away", reason: "it has another version of fusim" },
      ];
    });
    if (dead.length > 0) await this.redis.srem(Keys.workers, dead);
  }

  #post(errand: Errand): void {
    if (errand.isOver) return;
    const id = `${this.#id}-${++this.#posted}`;
    const posting: Posting = { errand, misses: 0 };
    this.#postings.set(id, posting);
    const priority = rankOf(errand);
    const send = async (): Promise<void> => {
      await this.#upload(errand.model);
      if (!this.#postings.has(id)) return;
      await this.redis.set(Keys.ticket(id), JSON.stringify(errand.ticket()), "PX", LEASE_MILLISECONDS);
      await this.#queue.add("runs", { coordinator: this.#id, model: errand.model.id }, { jobId: id, priority });
    };
    // If this fails, a later tick misses the job and posts it again.
    void send()
      .catch(this.#report)
      .finally(() => (posting.rank = priority));
  }

  #withdraw(id: string): void {
    const posting = this.#postings.get(id);
    if (!posting) return;
    this.#postings.delete(id);
    this.redis.del(Keys.ticket(id)).catch(this.#report);
    if (posting.errand.isDropped) this.#queue.remove(id).catch(this.#report);
  }

  #repost(id: string): void {
    const errand = this.#postings.get(id)?.errand;
    this.#withdraw(id);
    if (errand) this.#post(errand);
  }

  /** Renews the model's lease, and sends the model only if Redis lacks it. */
  #upload(model: ModelPackage): Promise<unknown> {
    const key = Keys.model(model.id);
    const upload =
      this.#uploads.get(key) ??
      this.redis
        .pexpire(key, LEASE_MILLISECONDS)
        .then(async (isThere) => isThere || this.redis.set(key, JSON.stringify(model), "PX", LEASE_MILLISECONDS))
        .finally(() => this.#uploads.delete(key));
    this.#uploads.set(key, upload);
    return upload;
  }

  async #read(): Promise<void> {
    while (!this.#isClosed) {
      try {
        const item = await this.#reader.blpop(Keys.inbox(this.#id), 5);
        if (!item) continue;
        const { job, news } = JSON.parse(item[1]) as Letter;
        if (news) this.#postings.get(job)?.errand.hear(news);
        else this.#repost(job);
      } catch (error) {
        if (this.#isClosed) return;
        this.#report(error as Error);
        await new Promise((resolve) => setTimeout(resolve, TICK_MILLISECONDS));
      }
    }
  }

  /** Keeps the queue as it should be, whatever became of Redis or of a worker. */
  async #tick(): Promise<void> {
    await this.callRoll();
    const isStuck = this.#postings.size > 0 && !this.#workers.some(takesWork);
    this.#idleTicks = isStuck ? this.#idleTicks + 1 : 0;
    if (this.#idleTicks === TICKS_TO_COMPLAINT) {
      const away = this.#workers.map(({ host, reason = "it is starting" }) => `\n  ${host}: ${reason}`).join("");
      this.say(`The runs wait for a worker. Start one with: fusim worker --queue ${this.server.name}${away}`);
    }
    const isReadUp = (await this.redis.llen(Keys.inbox(this.#id))) === 0;
    await Promise.all([...this.#postings].map(([id, posting]) => this.#check(id, posting, isReadUp)));
  }

  async #check(id: string, posting: Posting, isReadUp: boolean): Promise<void> {
    const { errand, rank } = posting;
    if (rank === undefined) return;
    const [isWanted, isQueued] = await Promise.all([
      this.redis.pexpire(Keys.ticket(id), LEASE_MILLISECONDS),
      this.redis.exists(this.#queue.toKey(id)),
      this.#upload(errand.model),
    ]);
    if (!isWanted || !isQueued) {
      if (isReadUp && ++posting.misses >= TICKS_TO_LOSS) this.#repost(id);
    } else if (rank !== rankOf(errand)) {
      const priority = rankOf(errand);
      await (await this.#queue.getJob(id))?.changePriority({ priority });
      posting.rank = priority;
    }
  }
}

/** In BullMQ, 1 goes first. */
function rankOf({ priority }: Errand): number {
  const [least, most] = PRIORITIES;
  return 1 + most - Math.min(most, Math.max(least, Math.round(priority)));
}
