import { currentContext, type Context } from "../run/context.js";
import { UNTIMED, type InteractionMessage } from "../run/inbox.js";
import { pack } from "../run/pack.js";
import type { RelayRoute } from "../run/plan.js";
import { tickOf } from "../run/timeline.js";
import { federateServices } from "../services.js";
import { Interactions } from "../sets/interactions.js";
import { compareIds } from "../store/ids.js";
import { dynamicInteractionClass } from "../store/dynamic-classes.js";
import { LISTENER_CLASS, RELAYED_CLASS, withSubclasses, type RelayedMessage } from "./relayed.js";

/** Hears every interaction of one class as it was encoded, whoever it is directed at. */
class EncodedInteractions extends Interactions {
  protected override readonly universal = true;
  readonly #messages: InteractionMessage[];

  constructor(context: Context, className: string, messages: InteractionMessage[]) {
    super(context, context.declared, dynamicInteractionClass(context.model, className), false, true);
    this.#messages = messages;
  }

  override receive(message: InteractionMessage): void {
    if (message.className === this.type.fom.name && message.time !== UNTIMED) this.#messages.push(message);
  }
}

/** Puts the federate that makes it between the senders and the subscribers of some interaction classes. */
export class InteractionRelay {
  /** Their qualified names, subclasses included. */
  readonly classes: readonly string[];
  readonly #messages: InteractionMessage[] = [];
  readonly #announcements;
  readonly #relayed;

  /** It hears a directed interaction only if the federate subscribes to the class of the target. */
  constructor(relayRoute: RelayRoute) {
    const context = currentContext();
    const { model, declared } = context;
    declared.relayRoute = relayRoute;
    this.classes = withSubclasses(model, relayRoute.classes);
    for (const name of this.classes) declared.interactions.push(new EncodedInteractions(context, name, this.#messages));
    this.#announcements = federateServices().interactions(LISTENER_CLASS, { subscribe: true });
    this.#relayed = federateServices().interactions(RELAYED_CLASS, { publish: true });
  }

  /** The federates that have begun to listen since the last step. */
  get newListeners(): { federate: string; className: string }[] {
    return this.#announcements.received.map((each) => ({ federate: each.sender, className: each.className as string }));
  }

  /** What has been sent since the last call, in an order that does not depend on where the senders live. */
  take(): InteractionMessage[] {
    return this.#messages.splice(0).sort((a, b) => tickOf(a.time) - tickOf(b.time) || compareIds(a.sender, b.sender));
  }

  handOn(sender: string, message: RelayedMessage): void {
    this.#relayed.send({ parcel: pack(message) }, { from: { id: sender } });
  }
}
