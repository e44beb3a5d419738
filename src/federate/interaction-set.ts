import { checkOptions } from "../diagnostics/unknown-names.js";
import type { Identified } from "./object-set.js";
import { listenThroughRelays } from "./relay/listener.js";
import type { Context } from "./run/context.js";
import { notShared } from "./sets/declarations.js";
import type { Interactions } from "./sets/interactions.js";
import type { Area } from "./sets/regions.js";
import type { HlaInteraction, HlaObject, InteractionClass } from "./store/classes.js";

export interface InteractionSharing {
  readonly publish?: boolean;
  readonly subscribe?: boolean;
}

/** Who sends an interaction, when, and to whom. */
export interface SendOptions {
  /** The agent that sends it. Receivers get interactions ordered by time and then by this id. */
  readonly from?: Identified;
  /** Simulated seconds from now. Without it, the interaction has the time of the state that this step writes. */
  readonly delay?: number;
  /** Directs it at one object, so that only its owner gets it. The FOM must list it as a directed interaction. */
  readonly to?: Identified;
  /** Where it happens, so that only federates that watch there get it. */
  readonly area?: Area;
}

const SEND_OPTIONS = ["from", "delay", "to", "area"];

/** The parameters of an interaction class. Any may be left out. */
export type ParametersOf<T> = { readonly [K in keyof T as Exclude<K, keyof HlaInteraction>]?: T[K] };

/** What a federate may do with an interaction class, given its SOM. */
export type InteractionsFor<T extends HlaInteraction, Sharing extends InteractionSharing> = Pick<
  InteractionSet<T>,
  | "type"
  | (true extends Sharing["publish"] ? "send" | "retract" | "allowNaN" : never)
  | (true extends Sharing["subscribe"] ? "received" | "receivedBy" | "watch" : never)
>;

/** The interactions of one class, as a federate sees them: `this.Bite`. */
export class InteractionSet<T extends HlaInteraction> {
  readonly #context: Context;
  readonly #interactions: Interactions;

  /** @internal */
  constructor(
    context: Context,
    /** The class, with its name and members in the FOM. */
    readonly type: InteractionClass<T>,
    { publish = false, subscribe = false }: InteractionSharing,
  ) {
    this.#context = context;
    this.#interactions = context.declared.share(type, publish, subscribe);
    if (subscribe) listenThroughRelays(context, type.fom.name);
  }

  /** Those that happened since the last step, this federate's own included, by time and then by sender. */
  get received(): readonly T[] {
    return this.#subscribed().arrivals.received as T[];
  }

  /** Those that have reached this object since the last step: directed at it, or sent to all by someone else. */
  receivedBy(object: Identified): readonly T[] {
    return this.#subscribed().arrivals.of(object.id, (object as HlaObject).$handle) as T[];
  }

  /** Sends one at the end of this step. Returns a ticket for `retract`. */
  send(parameters: ParametersOf<T> = {}, options: SendOptions = {}): number {
    checkOptions("send", options, SEND_OPTIONS);
    const { from, delay = 0, to, area } = options;
    if (!this.#interactions.publishes) throw notShared("publish", this.type.fom.name);
    const sender = from?.id ?? this.#context.member.name;
    return this.#interactions.queue(parameters, { sender, delay, target: to as HlaObject | undefined, area });
  }

  /** Says that these parameters may be NaN, so that it is not reported. Call it in the constructor. */
  allowNaN(...parameters: (keyof ParametersOf<T> & string)[]): void {
    for (const parameter of parameters) this.#interactions.allowNaN(parameter);
  }

  /** Takes back one that was sent with a delay. Returns false if its time has come. */
  retract(ticket: number): boolean {
    return this.#interactions.retract(ticket);
  }

  /** Limits `received` to those that happen in this area, and those that were sent without one. */
  watch(area: Area): void {
    this.#subscribed().watchArea(area);
  }

  #subscribed(): Interactions {
    if (!this.#interactions.subscribes) throw notShared("subscribe to", this.type.fom.name);
    return this.#interactions;
  }
}
