/** What a queue's coordinators and workers share: the connection to Redis, and the names of their keys. */
import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";
import { UserError } from "../../diagnostics/diagnostic.js";
import { version } from "../../launcher/paths.js";
import { withinTime } from "../../system/time-limit.js";
import { JOB_FORMAT, type WorkerStatus } from "../job/job.js";
import { SILENCE_MILLISECONDS, TICK_MILLISECONDS } from "./queue-times.js";
import { checkServer, isDenial } from "./redis-check.js";
import type { RunUpdate } from "./worker-host.js";

export const PREFIX = "fusim";
const CONNECT_MILLISECONDS = 10_000;

/** Another version of fusim might give other results, so each has a queue of its own. */
export const queueName = (): string => `runs-${JOB_FORMAT}-${version()}`;

export const Keys = {
  /** The set of the workers' ids. */
  workers: `${PREFIX}:workers`,
  worker: (id: string) => `${PREFIX}:worker:${id}`,
  model: (id: string) => `${PREFIX}:model:${id}`,
  /** A job is wanted for as long as its ticket is there. */
  ticket: (job: string) => `${PREFIX}:ticket:${job}`,
  inbox: (coordinator: string) => `${PREFIX}:inbox:${coordinator}`,
  /** A message that is too large for the inbox. A job has one at a time, which the coordinator removes. */
  largeMessage: (job: string) => `${PREFIX}:letter:${job}`,
};

export interface JobData {
  readonly coordinator: string;
  readonly model: string;
}

/** An item of a coordinator's inbox. Without `news`, it tells the coordinator to fetch the job's large message. */
export interface QueueMessage {
  readonly job: string;
  readonly news?: readonly RunUpdate[];
  /** The worker has released the job. */
  readonly isLast?: boolean;
}

export interface WorkerPresence extends WorkerStatus {
  readonly queue: string;
}

function readQueueUrl(text: string): { name: string; options: RedisOptions } {
  try {
    const { protocol, hostname, host, port, username, password, pathname, search, hash } = new URL(text.trim());
    if (!/^rediss?:$/.test(protocol) || !hostname || !/^(\/\d{0,5})?$/.test(pathname) || search || hash)
      throw new Error();
    const address = hostname.replace(/^\[|\]$/g, "");
    const options: RedisOptions = {
      host: address,
      port: Number(port || 6379),
      db: Number(pathname.slice(1)),
      username: decodeURIComponent(username) || undefined,
      password: decodeURIComponent(password) || process.env.FUSIM_QUEUE_PASSWORD || undefined,
      tls: protocol === "rediss:" ? { servername: isIP(address) ? undefined : address } : undefined,
    };
    return { name: `${protocol}//${host}${pathname}`, options };
  } catch {
    // The text is not repeated, since it may hold a password.
    throw new UserError(
      "--queue needs an address such as redis://HOST:6379, or with TLS and a database rediss://HOST:6379/2. In a password, write % / # ? as %25 %2F %23 %3F.",
      2,
    );
  }
}

/** Throws if the first try fails, or the server is unfit. From then on it reconnects by itself, and commands wait for that. */
async function connectRedis(name: string, options: RedisOptions, say: (line: string) => void): Promise<Redis> {
  let wasReady = false;
  let isLost = false;
  const redis = new Redis({
    ...options,
    maxRetriesPerRequest: null,
    keepAlive: SILENCE_MILLISECONDS,
    disconnectTimeout: 100,
    // It would print a warning of its own if INFO is denied.
    enableReadyCheck: false,
    retryStrategy: (tries) => (wasReady ? Math.min(100 * tries, 2000) : null),
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error("it does not answer")), CONNECT_MILLISECONDS);
      redis.on("error", reject).once("end", () => reject(new Error("it closed the connection")));
      redis.once("ready", () => {
        redis.stream.on("data", () => timer?.refresh());
        checkServer(redis, PREFIX).then(resolve, reject);
      });
    });
  } catch (error) {
    redis.disconnect();
    throw unusable(name, error as Error);
  } finally {
    clearTimeout(timer);
    timer = undefined;
  }
  wasReady = true;
  redis.options.enableReadyCheck = true;
  redis.on("reconnecting", () => {
    if (!isLost) say(`The queue at ${name} is out of reach. The work goes on when it is back.`);
    isLost = true;
  });
  redis.on("ready", () => {
    if (isLost) say(`The queue at ${name} is back.`);
    isLost = false;
  });
  return redis;
}

const unusable = (name: string, error: Error): UserError =>
  new UserError(`Cannot use the queue at ${name}: ${causeOf(error)}.`);

function causeOf({ code, message }: NodeJS.ErrnoException): string {
  if (code === "ECONNREFUSED") return "nothing listens there. Start redis-server, or check the address";
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return "no host has that name";
  if (/^NOAUTH/.test(message)) return "it needs a password. Put that in FUSIM_QUEUE_PASSWORD";
  if (/^WRONGPASS/.test(message)) return "the user or the password is wrong";
  if (/^Protocol error|RESP type/.test(message)) return "what listens there is not Redis";
  if (code === "ECONNRESET") return "it closed the connection. If it expects TLS, write rediss://";
  return (message || String(code)).replace(/\.$/, "");
}

/** The connections of a coordinator or a worker. */
export interface QueueLink {
  /** Its address without user and password, which is the only form to show. */
  readonly name: string;
  readonly redis: Redis;
  /** For models, tickets and results, which must not hold up the renewal of locks and leases. */
  readonly bulk: Redis;
  /** Takes any command's error. It says once what Redis refuses for now, as when it is out of memory. */
  report(error: Error): void;
  /** Resolves if Redis refuses a command for good. */
  readonly failure: Promise<Error>;
}

export async function openLink(url: string, say: (line: string) => void): Promise<QueueLink> {
  const { name, options } = readQueueUrl(url);
  const redis = await connectRedis(name, options, say);
  let fail: (error: Error) => void;
  const failure = new Promise<Error>((resolve) => (fail = resolve));
  let last = "";
  const report = (error: Error): void => {
    if (isDenial(error)) return fail(unusable(name, error));
    const kind = error.message.split(" ", 1)[0];
    // A lost connection has its own message.
    if (error.name !== "ReplyError" || kind === last || kind === "LOADING") return;
    last = kind;
    say(`The queue at ${name} refuses: ${error.message}`);
  };
  return { name, redis, bulk: redis.duplicate().on("error", report), report, failure };
}

/** Does `work` now and then each tick, never twice at once. Returns what stops it. */
export function everyTick(work: () => Promise<unknown>, onError: (error: Error) => void): () => void {
  let isWorking = false;
  const tick = (): void => {
    if (isWorking) return;
    isWorking = true;
    void work()
      .catch(onError)
      .finally(() => (isWorking = false));
  };
  const timer = setInterval(tick, TICK_MILLISECONDS);
  tick();
  return () => clearInterval(timer);
}

/** Waits only briefly for the last commands, since Redis may be out of reach. */
export const briefly = (work: Promise<unknown>, milliseconds = 2000): Promise<unknown> =>
  withinTime(
    milliseconds,
    work.catch(() => {}),
  );
