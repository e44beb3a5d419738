import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { getOrInsert } from "../../system/get-or-insert.js";
import { PRIORITIES } from "../file/read.js";
import type { Executor, Job, JobOptions, ModelPackage, WorkerStatus } from "../job/job.js";
import { RemoteJob } from "./remote-job.js";
import { LEASE_MILLISECONDS, TICK_MILLISECONDS } from "./queue-times.js";
import { briefly, everyTick, Keys, openLink, PREFIX, queueName } from "./redis.js";
import type { JobData, QueueLink, QueueMessage, WorkerPresence } from "./redis.js";
import { capacityOf, takesWork } from "./worker-host.js";
import { download, upload } from "./transfer.js";

/** A job's last messages may be on their way when the job has gone from the queue. */
const TICKS_TO_LOSS = 2;
const TICKS_TO_COMPLAINT = 3;

/** One submission of a `RemoteJob` to the queue. */
interface QueuedJob {
  readonly remoteJob: RemoteJob;
  /** As BullMQ has it. Absent until the job is in the queue. */
  rank?: number;
  misses: number;
  /** The job seemed lost, and was posted again. If its worker was only late, its results still count. */
  isReplaced?: boolean;
  /** The download of its large message. */
  receiving?: Promise<void>;
}

/** Does jobs on the `fusim worker`s of a Redis. Throws if that cannot be reached. `say` hears of outages. */
export async function openQueue(url: string, say: (line: string) => void = () => {}): Promise<QueueExecutor> {
  const executor = new QueueExecutor(await openLink(url, say), say);
  await briefly(executor.refreshWorkers());
  return executor;
}

export class QueueExecutor implements Executor {
  readonly #id = randomUUID();
  readonly #queue: Queue<JobData>;
  readonly #reader: Redis;
  readonly #queuedJobs = new Map<string, QueuedJob>();
  readonly #uploads = new Map<string, Promise<unknown>>();
  readonly #stopTicks: () => void;
  #workers: readonly WorkerStatus[] = [];
  #posted = 0;
  #idleTicks = 0;
  #isClosed = false;
  #failure?: Error;
  readonly #link: QueueLink;
  readonly #say: (line: string) => void;

  constructor(link: QueueLink, say: (line: string) => void) {
    const { redis, report, failure } = (this.#link = link);
    this.#say = say;
    void failure.then((error) => this.fail(error));
    this.#queue = new Queue<JobData>(queueName(), {
      connection: redis,
      prefix: PREFIX,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    }).on("error", report);
    this.#reader = redis.duplicate().on("error", report);
    this.#stopTicks = everyTick(() => this.#tick(), report);
    void this.#read();
  }

  get capacity(): number {
    return capacityOf(this.#workers);
  }

  workers(): readonly WorkerStatus[] {
    return this.#workers;
  }

  async run(job: Job, options: JobOptions): Promise<void> {
    if (this.#failure) throw this.#failure;
    const remoteJob = new RemoteJob(job, options);
    this.#post(remoteJob);
    try {
      await remoteJob.ended;
    } finally {
      for (const [id, queued] of this.#queuedJobs) if (queued.remoteJob === remoteJob) this.#withdraw(id);
    }
  }

  /** Ends all jobs, and later ones, with this error. */
  fail(error: Error): void {
    this.#failure ??= error;
    for (const { remoteJob } of this.#queuedJobs.values()) remoteJob.end(error);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#stopTicks();
    for (const [id, { remoteJob }] of this.#queuedJobs) {
      remoteJob.end();
      this.#withdraw(id);
    }
    this.#reader.disconnect();
    this.#link.bulk.disconnect();
    await briefly(this.#link.redis.del(Keys.inbox(this.#id)).then(() => this.#queue.close()));
    this.#link.redis.disconnect();
  }

  async refreshWorkers(): Promise<void> {
    const ids = (await this.#link.redis.smembers(Keys.workers)).sort();
    const texts = ids.length > 0 ? await this.#link.redis.mget(ids.map(Keys.worker)) : [];
    const dead = ids.filter((_, index) => !texts[index]);
    this.#workers = texts.flatMap((text): WorkerStatus[] => {
      if (!text) return [];
      const { queue, ...status } = JSON.parse(text) as WorkerPresence;
      return [
        queue === this.#queue.name ? status : { ...status, state: "away", reason: "it has another version of fusim" },
      ];
    });
    if (dead.length > 0) await this.#link.redis.srem(Keys.workers, dead);
  }

  #post(remoteJob: RemoteJob): void {
    if (remoteJob.isOver) return;
    const id = `${this.#id}-${++this.#posted}`;
    const queued: QueuedJob = { remoteJob, misses: 0 };
    this.#queuedJobs.set(id, queued);
    const [priority, { bulk }] = [rankOf(remoteJob), this.#link];
    const send = async (): Promise<void> => {
      await this.#upload(remoteJob.model);
      const isWanted = (): boolean => this.#queuedJobs.has(id);
      if (isWanted()) await upload(bulk, Keys.ticket(id), JSON.stringify(remoteJob.ticket()), isWanted);
      if (!isWanted()) return;
      await this.#queue.add("runs", { coordinator: this.#id, model: remoteJob.model.id }, { jobId: id, priority });
    };
    // If this fails, a later tick misses the job and posts it again.
    void send()
      .catch(this.#link.report)
      .finally(() => (queued.rank = priority));
  }

  #withdraw(id: string): void {
    const queued = this.#queuedJobs.get(id);
    if (!queued) return;
    this.#queuedJobs.delete(id);
    this.#link.redis.del(Keys.ticket(id), Keys.largeMessage(id)).catch(this.#link.report);
    if (queued.remoteJob.dropped.aborted) this.#queue.remove(id).catch(this.#link.report);
  }

  #repost(queued: QueuedJob): void {
    if (!queued.isReplaced) this.#post(queued.remoteJob);
    queued.isReplaced = true;
  }

  /** Renews the model's lease, and sends the model only if Redis lacks it. */
  #upload(model: ModelPackage): Promise<unknown> {
    const key = Keys.model(model.id);
    const isWanted = (): boolean =>
      [...this.#queuedJobs.values()].some(({ remoteJob }) => remoteJob.model.id === model.id);
    const send = async (): Promise<unknown> =>
      (await this.#link.redis.pexpire(key, LEASE_MILLISECONDS)) ||
      upload(this.#link.bulk, key, JSON.stringify(model), isWanted);
    return getOrInsert(this.#uploads, key, () => send().finally(() => this.#uploads.delete(key)));
  }

  async #read(): Promise<void> {
    while (!this.#isClosed) {
      try {
        const item = await this.#reader.blpop(Keys.inbox(this.#id), 5);
        if (item) this.#take(JSON.parse(item[1]) as QueueMessage).catch(this.#link.report);
      } catch (error) {
        if (this.#isClosed) return;
        this.#link.report(error as Error);
        await sleep(TICK_MILLISECONDS);
      }
    }
  }

  async #take({ job, news, isLast }: QueueMessage): Promise<void> {
    const queued = this.#queuedJobs.get(job);
    if (!queued || queued.remoteJob.isOver) return;
    if (news) return news.forEach((each) => queued.remoteJob.hear(each));
    // One that is under way may have begun before this message was sent.
    await queued.receiving;
    await this.#receive(job, queued);
    if (!isLast) return;
    this.#repost(queued);
    this.#withdraw(job);
  }

  #receive(id: string, queued: QueuedJob): Promise<void> {
    const receive = async (): Promise<void> => {
      const text = await download(this.#link.bulk, Keys.largeMessage(id));
      if (text === undefined) return;
      this.#link.bulk.del(Keys.largeMessage(id)).catch(this.#link.report);
      await this.#take(JSON.parse(text) as QueueMessage);
    };
    return (queued.receiving ??= receive()
      .catch(this.#link.report)
      .finally(() => (queued.receiving = undefined)));
  }

  /** Renews the leases, and posts again the jobs that Redis or a worker has lost. */
  async #tick(): Promise<void> {
    await this.refreshWorkers();
    const isStuck = this.#queuedJobs.size > 0 && !this.#workers.some(takesWork);
    this.#idleTicks = isStuck ? this.#idleTicks + 1 : 0;
    if (this.#idleTicks === TICKS_TO_COMPLAINT) {
      const away = this.#workers.map(({ host, reason = "it is starting" }) => `\n  ${host}: ${reason}`).join("");
      this.#say(`The runs wait for a worker. Start one with: fusim worker --queue ${this.#link.name}${away}`);
    }
    // Redis keeps no empty list.
    const isReadUp = !(await this.#link.redis.pexpire(Keys.inbox(this.#id), LEASE_MILLISECONDS));
    await Promise.all([...this.#queuedJobs].map(([id, queued]) => this.#check(id, queued, isReadUp)));
  }

  async #check(id: string, queued: QueuedJob, isReadUp: boolean): Promise<void> {
    const { remoteJob, rank } = queued;
    this.#upload(remoteJob.model).catch(this.#link.report);
    if (rank === undefined) return;
    const [isWanted, isQueued, hasMessage] = await Promise.all([
      this.#link.redis.pexpire(Keys.ticket(id), LEASE_MILLISECONDS),
      this.#link.redis.exists(this.#queue.toKey(id)),
      this.#link.redis.pexpire(Keys.largeMessage(id), LEASE_MILLISECONDS),
    ]);
    if (hasMessage) void this.#receive(id, queued);
    else if (!isWanted || !isQueued) {
      if (isReadUp && ++queued.misses >= TICKS_TO_LOSS) this.#repost(queued);
    } else if (rank !== rankOf(remoteJob)) {
      const priority = rankOf(remoteJob);
      await (await this.#queue.getJob(id))?.changePriority({ priority });
      queued.rank = priority;
    }
  }
}

/** In BullMQ, 1 goes first. */
function rankOf({ priority }: RemoteJob): number {
  const [least, most] = PRIORITIES;
  return 1 + most - Math.min(most, Math.max(least, Math.round(priority)));
}
