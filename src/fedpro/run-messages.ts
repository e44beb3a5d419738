import { GLIMPSE_TAG } from "../federate/run/glimpses.js";
import type { Element } from "../rti/shared/catalogue.js";
import { TIMESTAMP } from "../rti/vocabulary.js";
import type { Arguments } from "./mapping/calls.js";
import type { StandIn } from "./stand-in.js";

const isStamped = ({ name, order }: Element): boolean => order === TIMESTAMP && name !== "HLAprivilegeToDeleteObject";

/** Keeps the habits of fusim's own federates from a foreign one, which expects what the FOM says. */
export class RunMessages {
  /** The instances whose class the FOM sends in receive order. */
  readonly #plain = new Set<unknown>();

  constructor(private readonly rti: StandIn) {}

  /** Whether it answers one of our viewers. Such values belong to the next step. */
  isPrivate(name: string, { tag }: Arguments): boolean {
    return /^(reflectAttributeValues|provideAttributeValueUpdate)$/.test(name) && GLIMPSE_TAG.equals(tag as Uint8Array);
  }

  /**
   * Whether the FOM wants no timestamp on it. Our federates stamp everything, and a timestamp selects another overload
   * of the callback, which a federate that was written for that FOM may lack. It must see every callback.
   */
  isPlain(name: string, { object, objectClass, interactionClass }: Arguments): boolean {
    switch (name) {
      case "discoverObjectInstance":
        if (![...this.rti.catalogue.objects.get(objectClass as number).members.values()].some(isStamped))
          this.#plain.add(object);
        return false;
      case "reflectAttributeValues":
        return this.#plain.has(object);
      case "removeObjectInstance":
        return this.#plain.delete(object);
      case "receiveInteraction":
      case "receiveDirectedInteraction":
        return !isStamped(this.rti.catalogue.interactions.get(interactionClass as number));
      default:
        return false;
    }
  }
}
