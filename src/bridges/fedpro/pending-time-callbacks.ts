import { type ExceptionName, refuse } from "../../rti/exceptions.js";
import { advances } from "../../rti/shared/clock.js";
import type { FedproSession } from "./sessions/session.js";

type Refusals = Record<string, ExceptionName | undefined>;

const ofAdvances = (exception: ExceptionName): Refusals =>
  Object.fromEntries(Object.keys(advances).map((service) => [service, exception]));

const WHILE_ADVANCING: Refusals = {
  ...ofAdvances("InTimeAdvancingState"),
  enableTimeRegulation: "InTimeAdvancingState",
  enableTimeConstrained: "InTimeAdvancingState",
  modifyLookahead: "InTimeAdvancingState",
};

/** The callbacks that change a federate's time state, each with the calls that must wait for it. */
const REFUSALS: Record<string, Refusals | undefined> = {
  timeAdvanceGrant: WHILE_ADVANCING,
  flushQueueGrant: WHILE_ADVANCING,
  timeRegulationEnabled: {
    ...ofAdvances("RequestForTimeRegulationPending"),
    enableTimeRegulation: "RequestForTimeRegulationPending",
    disableTimeRegulation: "TimeRegulationIsNotEnabled",
    modifyLookahead: "TimeRegulationIsNotEnabled",
    queryLookahead: "TimeRegulationIsNotEnabled",
  },
  timeConstrainedEnabled: {
    ...ofAdvances("RequestForTimeConstrainedPending"),
    enableTimeConstrained: "RequestForTimeConstrainedPending",
    disableTimeConstrained: "TimeConstrainedIsNotEnabled",
  },
};

export const changesTimeState = (callback: string): boolean => callback in REFUSALS;

interface SentCallback {
  readonly name: string;
  readonly number: number;
  /** The federate's time until it has this callback. */
  readonly timeBefore: number;
}

/**
 * Keeps a federate that evokes its callbacks in its old time state until it has acknowledged the one that changes it.
 *
 * The protocol does not tell a client's callback model. A client acknowledges only once the handler has returned, so
 * a call from within the handler looks like one made before evoking. The answer to the first call of each kind that
 * causes such a callback therefore waits: a client that reacts meanwhile makes callbacks by itself, and has them as
 * soon as they are sent.
 */
export class UndeliveredCallbacks {
  /** The federate's time once it has all that was sent. */
  time = 0;
  #sent: SentCallback[] = [];
  #evokes = false;
  /** Whether it has asked for its time with a grant unevoked. Waiting for that again would slow each step. */
  #queriesEarly = false;
  readonly #tried = new Set<string>();
  readonly #session: Pick<FedproSession, "hasAnswered" | "reacts">;

  constructor(session: Pick<FedproSession, "hasAnswered" | "reacts">) {
    this.#session = session;
  }

  sent(name: string, number: number, time: number): void {
    this.#sent = [...this.#unanswered(), { name, number, timeBefore: this.time }];
    this.time = time;
  }

  reset(time: number): void {
    this.#sent = [];
    this.time = time;
  }

  /** Whether the client's model is still to be learned from this callback. */
  isWorthTrying(callback: string): boolean {
    return !this.#evokes && changesTimeState(callback) && !this.#tried.has(callback);
  }

  /** Learns the client's model. The callback was just sent, and the call that caused it is still open. */
  async tryOn(callback: string): Promise<void> {
    this.#tried.add(callback);
    this.#evokes = !(await this.#session.reacts(this.#sent.at(-1)!.number));
  }

  /** Whether a call's outcome may depend on a callback that the client has not acknowledged. */
  concerns(service: string): boolean {
    if (!this.#evokes) return false;
    return this.#unanswered().some(({ name }) => service === "queryLogicalTime" || REFUSALS[name]![service]);
  }

  /** Refuses such a call, or gives the time that `queryLogicalTime` must return. With neither, the call goes ahead. */
  async check(service: string): Promise<number | undefined> {
    const isQuery = service === "queryLogicalTime";
    // A handler in another thread may have woken the caller just before the acknowledgement left.
    if (!(isQuery && this.#queriesEarly) && (await this.#session.reacts(this.#sent.at(-1)!.number))) {
      this.#evokes = false;
      return undefined;
    }
    const unanswered = this.#unanswered();
    if (isQuery) {
      this.#queriesEarly = true;
      return unanswered.at(0)?.timeBefore;
    }
    for (const { name } of unanswered) {
      const exception = REFUSALS[name]![service];
      if (exception) refuse(exception, `${name} has not been evoked yet, or its handler has not returned.`);
    }
    return undefined;
  }

  #unanswered(): SentCallback[] {
    return this.#sent.filter(({ number }) => !this.#session.hasAnswered(number));
  }
}
