import { deserialize, serialize } from "node:v8";
import type { RtiAmbassador } from "../../ambassador/index.js";
import type { Catalogue } from "../../rti/shared/catalogue.js";
import type { Arguments } from "./mapping/codecs.js";

type Ambassador = RtiAmbassador & { readonly classes: Catalogue };

interface Way {
  order?: number;
  transportation?: number;
}

/** HLA 4's defaults for the attributes that a federate comes to own. The core has only the change for one instance. */
export class Defaults {
  /** By class, and then by attribute. */
  readonly #ways: Map<number, Map<number, Way>>;
  /** By instance, the changes of transportation that the federate did not ask for, and gets no confirmation of. */
  readonly #unasked = new Map<unknown, number>();
  readonly #rti: Ambassador;

  constructor(rti: Ambassador, saved?: Uint8Array) {
    this.#rti = rti;
    this.#ways = saved ? deserialize(saved) : new Map();
  }

  save(): Uint8Array | undefined {
    return this.exist ? serialize(this.#ways) : undefined;
  }

  change({ objectClass, attributes, ...way }: Way & { objectClass: number; attributes: number[] }): void {
    const rti = this.#rti;
    const checked = rti.classes.objects.get(objectClass).checkMembers(attributes);
    if (way.order !== undefined) rti.getOrderName(way.order);
    if (way.transportation !== undefined) rti.getTransportationTypeName(way.transportation);
    const ways = this.#ways.get(objectClass) ?? new Map<number, Way>();
    for (const attribute of checked) ways.set(attribute, { ...ways.get(attribute), ...way });
    this.#ways.set(objectClass, ways);
  }

  get exist(): boolean {
    return this.#ways.size > 0;
  }

  /** Sets the defaults on an instance that was just registered, or on the attributes that were just acquired. */
  async apply(object: number, acquired?: readonly number[]): Promise<void> {
    const rti = this.#rti;
    const changes: Promise<void>[] = [];
    for (const [attribute, { order, transportation }] of this.#ways.get(rti.getKnownObjectClassHandle(object)) ?? []) {
      if (acquired && !acquired.includes(attribute)) continue;
      if (order !== undefined) changes.push(rti.changeAttributeOrderType(object, [attribute], order));
      if (transportation === undefined) continue;
      this.#count(object, 1);
      const change = rti.requestAttributeTransportationTypeChange(object, [attribute], transportation);
      changes.push(change.catch(() => this.#count(object, -1)));
    }
    // It owns only those that it publishes.
    await Promise.allSettled(changes);
  }

  /** Sees each callback, and says whether it only confirms a default. */
  absorbs(name: string, { object, attributes }: Arguments): boolean {
    if (name === "attributeOwnershipAcquisitionNotification")
      this.apply(object as number, attributes as number[]).catch(() => {});
    if (name !== "confirmAttributeTransportationTypeChange" || !this.#unasked.has(object)) return false;
    this.#count(object, -1);
    return true;
  }

  #count(object: unknown, change: number): void {
    const count = (this.#unasked.get(object) ?? 0) + change;
    if (count > 0) this.#unasked.set(object, count);
    else this.#unasked.delete(object);
  }
}
