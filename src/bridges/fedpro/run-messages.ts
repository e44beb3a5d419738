import { RUN_CLASS, START_POINT } from "../../federate/run/control.js";
import { LAST_VALUES_TAG, VALUE_REQUEST_TAG } from "../../federate/run/value-requests.js";
import { PRIVILEGE } from "../../omt/model.js";
import type { CatalogueEntry } from "../../rti/shared/catalogue.js";
import { TIMESTAMP } from "../../rti/vocabulary.js";
import type { Arguments } from "./mapping/codecs.js";
import type { ProxyAmbassador } from "./proxy-ambassador.js";

const isStamped = ({ name, order }: CatalogueEntry): boolean => order === TIMESTAMP && name !== PRIVILEGE;

/** Hides a run's own messages and extra timestamps from a Federate Protocol federate, which follows the FOM. */
export class RunMessages {
  /** The instances whose class the FOM sends in receive order. */
  readonly #plain = new Set<unknown>();
  #model: object | undefined;
  #hasRunClass = false;
  readonly #rti: ProxyAmbassador;

  constructor(rti: ProxyAmbassador) {
    this.#rti = rti;
  }

  /** Sees each callback, may remove its timestamp, and says whether the federate should get it. */
  passes(name: string, args: Arguments): boolean {
    const rti = this.#rti;
    if (name === "announceSynchronizationPoint" && args.label === START_POINT)
      rti.synchronizationPointAchieved(START_POINT).catch(() => {});
    if (args.label === START_POINT) return false;
    // These pass between our federates and our viewers, and the values belong to the next step.
    const { tag } = args;
    if (tag instanceof Uint8Array && (VALUE_REQUEST_TAG.equals(tag) || LAST_VALUES_TAG.equals(tag))) return false;
    if (rti.clock && this.#isInRun() && this.#isPlain(name, args) && !rti.isTimed) args.time = undefined;
    return true;
  }

  #isInRun(): boolean {
    const { model } = this.#rti;
    if (model !== this.#model) this.#hasRunClass = model.objectClasses.some(({ name }) => name === RUN_CLASS);
    this.#model = model;
    return this.#hasRunClass;
  }

  /**
   * Whether the FOM wants no timestamp on it. Our federates stamp everything, and a timestamp selects another overload
   * of the callback, which a federate that was written for that FOM may lack.
   */
  #isPlain(name: string, { object, objectClass, interactionClass }: Arguments): boolean {
    switch (name) {
      case "discoverObjectInstance":
        if (![...this.#rti.classes.objects.get(objectClass as number).members.values()].some(isStamped))
          this.#plain.add(object);
        return false;
      case "reflectAttributeValues":
        return this.#plain.has(object);
      case "removeObjectInstance":
        return this.#plain.delete(object);
      case "receiveInteraction":
      case "receiveDirectedInteraction":
        return !isStamped(this.#rti.classes.interactions.get(interactionClass as number));
      default:
        return false;
    }
  }
}
