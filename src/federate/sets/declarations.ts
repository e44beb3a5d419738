import { UserError } from "../../diagnostics/diagnostic.js";
import type { RelayRoute } from "../run/plan.js";
import type { Split } from "../split/split.js";
import type { InteractionClass, ObjectClass } from "../store/classes.js";
import { Interactions } from "./interactions.js";
import { KnownObjects, KnownViews } from "./known-objects.js";
import { OwnedObjects } from "./owned-objects.js";
import type { SetContext } from "./set-context.js";

/** What a federate has declared while it was made: the classes that it publishes, subscribes to, splits and relays. */
export class Declarations {
  readonly views = new KnownViews();
  readonly known: readonly KnownObjects[] = this.views.all;
  readonly owned: OwnedObjects[] = [];
  readonly interactions: Interactions[] = [];
  /** The class that its parts share out by space. */
  split?: Split;
  /** What it relays for the others. */
  relayRoute?: RelayRoute;
  readonly #context: SetContext;

  constructor(context: SetContext) {
    this.#context = context;
  }

  publish(type: ObjectClass, properties: readonly string[]): OwnedObjects {
    const objects = new OwnedObjects(this.#context, this.views, type, properties);
    this.owned.push(objects);
    return objects;
  }

  subscribe(type: ObjectClass, properties: readonly string[], updateRate?: string): KnownObjects {
    return this.views.add(new KnownObjects(this.#context, this.views, type, properties, updateRate));
  }

  share(type: InteractionClass, publishes: boolean, subscribes: boolean): Interactions {
    const interactions = new Interactions(this.#context, this, type, publishes, subscribes);
    this.interactions.push(interactions);
    return interactions;
  }
}

/** The error for a federate that uses a class in the direction that its SOM leaves out. */
export function notShared(verb: "publish" | "subscribe to", className: string): UserError {
  return new UserError(`This federate's SOM does not ${verb} ${className}. Make its sharing there PublishSubscribe.`);
}
