import { UserError } from "../../diagnostics/diagnostic.js";
import { ID } from "./field-map.js";
import type { RecordValue } from "./kinds.js";
import type { LinkReports, RosLink } from "./link.js";

const MAX_TOPICS = 10_000;
const MAX_QUEUE = 10_000;

/** A `<publish>`, `<subscribe>` or `<stage>` element of a running bridge. `time` is the federation's, in seconds. */
export interface Route {
  /** Posts the present state. */
  post?(time: number): void;
  /** Puts what has come from ROS into the federation. */
  collect?(time: number): void;
}

export interface OutgoingMessage {
  readonly topic: string;
  readonly type: string;
  readonly latch?: boolean;
  /** An event is sent once. State is sent again while the bridge waits for an answer. */
  readonly event?: boolean;
}

/** A topic's full name, for one object. */
export function topicName(pattern: string, id = "id"): string {
  const name = pattern.trim().replaceAll(ID, id.replace(/\W/g, "_")).replace(/^\/?/, "/");
  if (!/^(\/\w+)+$/.test(name)) throw new UserError(`"${pattern}" is not a topic's name, such as /robot_0/cmd_vel`);
  return name;
}

/** The messages on their way to ROS and from it, by topic. */
export class RosTopics {
  #link?: RosLink;
  readonly #types = new Map<string, string>();
  readonly #advertised = new Set<string>();
  readonly #inboxes = new Map<string, { queue: RecordValue[]; isAwaited: () => boolean }[]>();
  #outbox: { to: OutgoingMessage; message: RecordValue }[] = [];
  /** Called for each message that arrives. */
  onMessage = (): void => {};

  constructor(readonly reports: LinkReports) {}

  attach(link: RosLink): void {
    this.#link = link;
    for (const topic of this.#inboxes.keys()) this.#subscribe(topic);
  }

  /** Notes a topic that will be published. It is advertised with the next step's messages. */
  offer(to: OutgoingMessage): void {
    if (this.#inboxes.has(to.topic)) throw new UserError(`the bridge would hear itself on ${to.topic}`);
    this.#note(to.topic, to.type);
    if (!this.#link || this.#advertised.has(to.topic)) return;
    this.#advertised.add(to.topic);
    this.#link.advertise(to.topic, to.type, to.latch ?? false);
  }

  post(to: OutgoingMessage, message: RecordValue): void {
    this.offer(to);
    this.#outbox.push({ to, message });
  }

  /** Sends what has been posted. Returns a way to send the state in it again. */
  async flush(): Promise<() => void> {
    const link = this.#link!;
    const posted = this.#outbox.splice(0);
    await link.settle();
    for (const { to, message } of posted) link.publish(to.topic, message);
    return () => posted.forEach(({ to, message }) => to.event || link.publish(to.topic, message));
  }

  /** A queue that fills with a topic's messages. Its reader empties it in each step, and says whether a step waits for one. */
  listen(topic: string, type: string, isAwaited = (): boolean => false): RecordValue[] {
    const isNew = !this.#inboxes.has(topic);
    if (isNew && this.#types.has(topic)) throw new UserError(`the bridge would hear itself on ${topic}`);
    this.#note(topic, type);
    if (isNew) this.#inboxes.set(topic, []);
    if (isNew && this.#link) this.#subscribe(topic);
    const queue: RecordValue[] = [];
    this.#inboxes.get(topic)!.push({ queue, isAwaited });
    return queue;
  }

  /** The topics that this step still waits for. */
  get missing(): string[] {
    return [...this.#inboxes]
      .filter(([, readers]) => readers.some(({ queue, isAwaited }) => queue.length === 0 && isAwaited()))
      .map(([topic]) => topic);
  }

  /** Runs a conversion. If a value does not fit, its message is dropped and the run goes on. */
  guard(topic: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.reports.warn(topic, `dropped a message of ${topic}: ${error.message}.`);
    }
  }

  #note(topic: string, type: string): void {
    const other = this.#types.get(topic);
    if (other && other !== type) throw new UserError(`${topic} cannot be both ${other} and ${type}`);
    if (!other && this.#types.size >= MAX_TOPICS) throw new UserError(`a bridge has at most ${MAX_TOPICS} topics`);
    this.#types.set(topic, type);
  }

  #subscribe(topic: string): void {
    this.#link!.subscribe(topic, this.#types.get(topic)!, (message) => {
      for (const { queue } of this.#inboxes.get(topic)!) {
        if (queue.push(message) <= MAX_QUEUE) continue;
        queue.splice(0, MAX_QUEUE / 10);
        const cause = `${topic} brought over ${MAX_QUEUE} messages in a step`;
        this.reports.warn(`full ${topic}`, `${cause}. The oldest are dropped.`);
      }
      this.onMessage();
    });
  }
}
