import { setTimeout as sleep } from "node:timers/promises";
import { LEASE_MILLISECONDS, TICK_MILLISECONDS } from "./queue-times.js";
import { Keys, type QueueLink, type QueueMessage } from "./redis.js";
import { runOf, type RunUpdate } from "./worker-host.js";
import { FIRST_PIECE_BYTES, upload } from "./transfer.js";

const BATCH_LENGTH = 2 ** 20;

/** Sends one job's results and checkpoints to its coordinator, in order and no faster than that takes them. */
export class ResultSender {
  #waiting: RunUpdate[] = [];
  #sending?: Promise<void>;
  readonly #link: QueueLink;

  /** The job is wanted until `signal` aborts. */
  constructor(
    link: QueueLink,
    readonly job: string,
    readonly inbox: string,
    readonly signal: AbortSignal,
  ) {
    this.#link = link;
  }

  add(news: RunUpdate): void {
    // A run's newer checkpoint, or its result, replaces a checkpoint that has not left yet.
    this.#waiting = [...this.#waiting.filter((each) => "outcome" in each || each.saved !== runOf(news)), news];
    this.#sending ??= this.#sendAll();
  }

  /** Resolves once all is in Redis, followed by the message that the worker has released the job. */
  async close(): Promise<void> {
    await this.#sending;
    this.#push(JSON.stringify({ job: this.job, isLast: true } satisfies QueueMessage)).catch(this.#link.report);
  }

  async #sendAll(): Promise<void> {
    while (this.#waiting.length > 0) await this.#sendBatch().catch(this.#link.report);
    this.#sending = undefined;
  }

  async #sendBatch(): Promise<void> {
    const [{ bulk }, { job }] = [this.#link, this];
    const isWanted = (): boolean => !this.signal.aborted;
    const texts: string[] = [];
    for (let length = 0; this.#waiting.length > 0 && length < BATCH_LENGTH; length += texts.at(-1)!.length)
      texts.push(JSON.stringify(this.#waiting.shift()));
    const message = `{"job":${JSON.stringify(job)},"news":[${texts.join()}]}`;
    if (message.length <= FIRST_PIECE_BYTES) return this.#push(message);

    const key = Keys.largeMessage(job);
    for (let pause = 5; isWanted() && (await bulk.exists(key)); pause *= 2)
      await sleep(Math.min(pause, TICK_MILLISECONDS));
    await upload(bulk, key, message, isWanted);
    await this.#push(JSON.stringify({ job } satisfies QueueMessage));
  }

  async #push(message: string): Promise<void> {
    const { bulk } = this.#link;
    await Promise.all([bulk.rpush(this.inbox, message), bulk.pexpire(this.inbox, LEASE_MILLISECONDS)]);
  }
}
