import { InteractionSet } from "../interaction-set.js";
import type { Context } from "../run/context.js";
import { UNTIMED } from "../run/inbox.js";
import { pack } from "../run/pack.js";
import type { Detour } from "../run/plan.js";
import { tickOf } from "../run/timeline.js";
import { Interactions, type InteractionLetter } from "../sets/interactions.js";
import { compareIds } from "../store/ids.js";
import { dynamicInteractionClass } from "../store/dynamic-classes.js";
import { LISTENER_CLASS, RELAYED_CLASS, withSubclasses, type Parcel } from "./parcel.js";

/** Hears every interaction of one class as it was encoded, whoever it is directed at. */
class Tap extends Interactions {
  protected override readonly universal = true;

  constructor(
    context: Context,
    className: string,
    private readonly letters: InteractionLetter[],
  ) {
    super(context, dynamicInteractionClass(context.model, className), false, true);
  }

  override receive(letter: InteractionLetter): void {
    if (letter.className === this.type.fom.name && letter.time !== UNTIMED) this.letters.push(letter);
  }
}

/** Puts the federate that makes it between the senders and the subscribers of some interaction classes. */
export class Relay {
  /** Their qualified names, subclasses included. */
  readonly classes: readonly string[];
  readonly #letters: InteractionLetter[] = [];
  readonly #greetings;
  readonly #parcels;

  /** It hears a directed interaction only if the federate subscribes to the class of the target. */
  constructor(context: Context, detour: Detour) {
    const { model } = context;
    context.detour = detour;
    this.classes = withSubclasses(context, detour.classes);
    context.interactions.push(...this.classes.map((name) => new Tap(context, name, this.#letters)));
    this.#greetings = new InteractionSet(context, dynamicInteractionClass(model, LISTENER_CLASS), { subscribe: true });
    this.#parcels = new InteractionSet(context, dynamicInteractionClass(model, RELAYED_CLASS), { publish: true });
  }

  /** The federates that have begun to listen since the last step. */
  get newListeners(): { federate: string; className: string }[] {
    return this.#greetings.received.map(({ sender, className }) => ({
      federate: sender,
      className: className as string,
    }));
  }

  /** What has been sent since the last call, in an order that does not depend on where the senders live. */
  take(): InteractionLetter[] {
    return this.#letters.splice(0).sort((a, b) => tickOf(a.time) - tickOf(b.time) || compareIds(a.sender, b.sender));
  }

  handOn(sender: string, parcel: Parcel): void {
    this.#parcels.send({ parcel: pack(parcel) }, { from: { id: sender } });
  }
}
