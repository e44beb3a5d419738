import { randomUUID } from "node:crypto";
import type { FederateServices } from "../federate/services.js";
import { ControlClass } from "../federate/run/control.js";
import type { Session } from "../federate/run/session.js";
import type { CycleMessage } from "./draft.js";
import { EntitySet, type EntityChange } from "./entities.js";
import type { RulesJob, RulesResult } from "./rule-runner.js";
import { fromBytes, handleOf, HOST_CLASS, isThere, toBytes, TOKEN, WORLD_CLASS } from "./protocol.js";
import { plain } from "./frozen-json.js";

/** A federate that tokens can go to, and the handle of the object that is its address. */
export interface TokenPeer {
  readonly name: string;
  readonly handle: number;
}

interface Token {
  readonly ticket: string;
  readonly from: number;
  readonly job: RulesJob;
  /** Since the state of the sender's last token to this receiver. */
  readonly changes: readonly EntityChange[];
}

/** It has neither changes nor a failure if the host cannot run the job. */
interface Answer {
  readonly answers: string;
  readonly changes?: readonly EntityChange[];
  readonly notes?: readonly CycleMessage[];
  readonly failure?: string;
}

/** Runs a token's job, or gives `undefined` to decline. */
export type Serve = (job: RulesJob, entities: EntitySet) => Promise<RulesResult> | undefined;

/**
 * Carries tokens between a world and its rule hosts. They go in receive order while the world is in mid-step, so
 * simulated time stands still for them, and no checkpoint falls inside a cycle.
 */
export class TokenChannel {
  readonly #address;
  readonly #hosts;
  /** The state that the last token had, by the other end's handle. */
  readonly #sent = new Map<number, EntitySet>();
  readonly #received = new Map<number, EntitySet>();
  readonly #awaited = new Map<string, Answer | undefined>();
  #token?: ControlClass<{ token: Uint8Array }>;
  readonly #services: FederateServices;
  readonly #serve;

  /** A rule host gives `serve`. */
  constructor(services: FederateServices, serve?: Serve) {
    this.#services = services;
    this.#serve = serve;
    this.#address = services.objects(serve ? HOST_CLASS : WORLD_CLASS, { publish: ["federate"] });
    this.#hosts = services.objects(HOST_CLASS, { subscribe: ["federate"] });
    // A host can answer only a world that it has discovered.
    if (serve) services.objects(WORLD_CLASS, { subscribe: ["federate"] });
    // In a resumed run, a token can come before any hook of a host is called.
    if (services.connection) this.#listen();
  }

  /** The state of its own object, which checkpoints keep. */
  get memory(): Record<string, unknown> {
    return this.#address.owned[0].state;
  }

  /** The rule hosts that are there now, in name order. */
  get hosts(): TokenPeer[] {
    const peers = this.#hosts.all.map((host) => ({ name: host.id, handle: handleOf(host) }));
    return peers.filter(({ handle }) => isThere(this.#services, handle));
  }

  /** Makes its address, in a run that starts afresh. */
  async start(): Promise<void> {
    const { rti, member } = this.#services;
    // A second world then fails on the clash of ids.
    this.#address.create({ federate: member.name }, { id: this.#serve ? member.name : "world" });
    const token = rti.getInteractionClassHandle(`HLAinteractionRoot.${TOKEN}`);
    for (const name of [WORLD_CLASS, HOST_CLASS]) {
      const objectClass = rti.getObjectClassHandle(`HLAobjectRoot.${name}`);
      await rti.publishObjectClassDirectedInteractions(objectClass, [token]);
      await rti.subscribeObjectClassDirectedInteractions(objectClass, [token]);
    }
    await rti.enableAsynchronousDelivery();
  }

  #listen(): void {
    const token = (this.#token = new ControlClass(this.#services.rti, `HLAinteractionRoot.${TOKEN}`));
    this.#session.listen({
      receiveDirectedInteraction: (interactionClass, _target, values) => {
        if (interactionClass !== token.handle) return;
        const message = fromBytes(token.decode(values).token) as Token | Answer;
        if ("ticket" in message) this.#answer(message).catch((error: Error) => this.#session.fail(error));
        else if (this.#awaited.has(message.answers)) this.#awaited.set(message.answers, message);
      },
      removeObjectInstance: (object) => {
        this.#sent.delete(object);
        this.#received.delete(object);
      },
    });
  }

  /** Has a host run a job. Gives `undefined` if it declines or is lost first. */
  async ask({ handle }: TokenPeer, job: RulesJob, entities: EntitySet): Promise<RulesResult | undefined> {
    const ticket = randomUUID();
    const changes = entities.changesSince(this.#sent.get(handle) ?? new EntitySet());
    if (!this.#send(handle, { ticket, from: handleOf(this.#address.owned[0]), job, changes })) return undefined;
    this.#sent.set(handle, entities);
    this.#awaited.set(ticket, undefined);
    await this.#session.until(() => this.#awaited.get(ticket) !== undefined || !isThere(this.#services, handle));

    const answer = this.#awaited.get(ticket);
    this.#awaited.delete(ticket);
    if (answer?.failure !== undefined) return { failure: answer.failure };
    return answer?.changes && { entities: entities.with(answer.changes), notes: answer.notes! };
  }

  async #answer({ ticket: answers, from, job, changes }: Token): Promise<void> {
    const entities = (this.#received.get(from) ?? new EntitySet()).with(changes);
    this.#received.set(from, entities);
    // They are frozen in the world, and a module must not be able to tell where it runs.
    const intentions = job.occasion.intentions.map((each) => plain(each, each.agent));
    const result = await this.#serve?.({ ...job, occasion: { ...job.occasion, intentions } }, entities);
    if (!result || result.failure !== undefined) this.#send(from, { answers, failure: result?.failure });
    else this.#send(from, { answers, changes: result.entities.changesSince(entities), notes: result.notes });
  }

  /** Work for a driver that has been lost can outlast its cycle, and meet a checkpoint. Nobody waits for that work. */
  #send(to: number, message: Token | Answer): boolean {
    const session = this.#session;
    if (session.saving || session.failure || !isThere(this.#services, to)) return false;
    session.rti.sendDirectedInteraction(this.#token!.handle, to, this.#token!.encode({ token: toBytes(message) }));
    return true;
  }

  get #session(): Session {
    return this.#services.connection!.session;
  }
}
