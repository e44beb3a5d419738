import { hostname } from "node:os";
import type { Source } from "../diagnostics/diagnostic.js";
import type { Batch } from "../rti/batch.js";
import { refuse } from "../rti/exceptions.js";
import { checkColumns, sizeOf, sizeOfValues } from "../rti/shared/batches.js";
import type { CatalogueEntry } from "../rti/shared/catalogue.js";
import { checkInstanceName } from "../rti/shared/limits.js";
import { takeTime } from "../rti/shared/logical-time.js";
import {
  checkParameters,
  checkPublished,
  checkPublishedDirected,
  publicationOf,
  publishedInteraction,
} from "../rti/shared/publications.js";
import { checkUse, newRegion } from "../rti/shared/regions.js";
import { type JoinResult, type AttributeRegions, TIMESTAMP } from "../rti/vocabulary.js";
import { takeTag, takeValues } from "./arguments.js";
import { Lookups } from "./lookups.js";
import type { Mirror } from "./mirror.js";

type Values = ReadonlyMap<number, Uint8Array>;

/** Keeps a frame of long names far below its limit. */
const INSTANCES_PER_CALL = 10_000;

/** A message's retraction handle, if it went in timestamp order. */
type Retraction = number | undefined;

/**
 * A federate's interface to the RTI, with the services of IEEE 1516.1. See docs/services.md.
 * Services that wait for an answer return a promise. The others throw at the call, and queue until the step ends.
 */
export class RtiAmbassador extends Lookups {
  /** Resolves to this federate's handle. */
  async joinFederationExecution(
    federateName: string | undefined,
    federateType: string,
    federation: string,
    additionalModules?: readonly Source[],
  ): Promise<number> {
    const args = [federateName, federateType, federation, additionalModules, hostname()];
    return ((await this.session.ask("joinFederationExecution", args)) as JoinResult).federate;
  }

  async disconnect(): Promise<void> {
    const { session } = this;
    await session.outbox.allAnswered();
    if (session.closed !== undefined) return;
    if (session.mirror) refuse("FederateIsExecutionMember", "Resign from the federation before disconnecting.");
    session.close("This ambassador has disconnected.");
    await session.link.close();
  }

  /** `state` is stored in the snapshot, and comes back in `initiateFederateRestore`. */
  async federateSaveComplete(state?: Uint8Array): Promise<void> {
    const { failures } = this.session;
    // An answer that is still on its way may change the mirror.
    await this.session.outbox.allAnswered();
    if (this.session.failures !== failures) refuse("FederateHasNotBegunSave", "The save has failed already.");
    await this.session.ask("federateSaveComplete", [state, this.session.joined().save()]);
  }

  /** Sends the queued calls now. */
  flush(): void {
    this.session.outbox.flush();
  }

  registerObjectInstance(objectClass: number, reservedName?: string): number {
    const object = this.#register(objectClass, reservedName, true);
    this.session.outbox.queue("registerObjectInstance", [object, objectClass, reservedName]);
    return object;
  }

  /** Needs no reservation. A clash with a name that this federate cannot see comes back as `serviceFailed`. */
  registerNamedObjectInstance(objectClass: number, name: string): number {
    checkInstanceName(name);
    const object = this.#register(objectClass, name, false);
    this.session.outbox.queue("registerNamedObjectInstance", [object, objectClass, name], name.length);
    return object;
  }

  /** Handles for `registerObjectInstances`, which a federate may use by itself until then. */
  reserveObjectInstanceHandles(count: number): number[] {
    const mirror = this.session.active();
    const handles = new Array<number>(count);
    for (let i = 0; i < count; i++) handles[i] = mirror.newHandle("instance");
    return handles;
  }

  /** Registers many instances with reserved handles. A name that is in use comes back as `serviceFailed`. */
  registerObjectInstances(objects: readonly number[], objectClass: number, names: readonly string[]): void {
    if (names.length !== objects.length) refuse("IllegalName", "Each instance needs a name.");
    names.forEach(checkInstanceName);
    const mirror = this.session.active();
    const holdings = publicationOf(mirror.state, mirror.catalogue.objects.get(objectClass));
    for (let at = 0; at < objects.length; at += INSTANCES_PER_CALL) {
      const [some, theirNames] = [objects.slice(at, at + INSTANCES_PER_CALL), names.slice(at, at + INSTANCES_PER_CALL)];
      let bytes = 0;
      some.forEach((handle, index) => {
        mirror.learn({ handle, objectClass, name: theirNames[index], holdings });
        bytes += theirNames[index].length + 16;
      });
      this.session.outbox.queue("registerObjectInstances", [some, objectClass, theirNames], bytes);
    }
  }

  registerObjectInstanceWithRegions(
    objectClass: number,
    associations: readonly AttributeRegions[],
    reservedName?: string,
  ): number {
    const mirror = this.session.active();
    const entry = mirror.catalogue.objects.get(objectClass);
    const copies = associations.map(({ attributes, regions }) => {
      checkRegions(mirror, regions, attributes.map(entry.member));
      checkPublished(mirror.state, entry, attributes);
      return { attributes: [...attributes], regions: [...regions] };
    });
    const object = this.#register(objectClass, reservedName, true);
    this.session.outbox.queue("registerObjectInstanceWithRegions", [object, objectClass, copies, reservedName]);
    return object;
  }

  updateAttributeValues(object: number, values: Values, tag?: Uint8Array, time?: number): Retraction {
    const mirror = this.session.active();
    const ordered = mirror.checkOwned(mirror.instance(object), values.keys());
    return this.#send("updateAttributeValues", [object, takeValues(values)], sizeOfValues(values), ordered, tag, time);
  }

  /** Updates many instances in one message. The batch is not copied, so nobody may change it afterwards. */
  updateBatch(batch: Batch, tag?: Uint8Array, time?: number): Retraction {
    const mirror = this.session.active();
    if (!(batch.objects instanceof Float64Array)) throw new TypeError("A batch's objects must be a Float64Array.");
    checkColumns(batch);
    return this.#send("updateBatch", [batch], sizeOf(batch), mirror.checkBatch(batch), tag, time);
  }

  sendInteraction(interactionClass: number, values: Values, tag?: Uint8Array, time?: number): Retraction {
    const ordered = this.#checkInteraction(interactionClass, values);
    const args = [interactionClass, takeValues(values)];
    return this.#send("sendInteraction", args, sizeOfValues(values), ordered, tag, time);
  }

  sendInteractionWithRegions(
    interactionClass: number,
    values: Values,
    regions: readonly number[],
    tag?: Uint8Array,
    time?: number,
  ): Retraction {
    const ordered = this.#checkInteraction(interactionClass, values);
    const mirror = this.session.active();
    checkRegions(mirror, regions, [mirror.catalogue.interactions.get(interactionClass)]);
    const args = [interactionClass, takeValues(values), [...regions]];
    return this.#send("sendInteractionWithRegions", args, sizeOfValues(values), ordered, tag, time);
  }

  sendDirectedInteraction(
    interactionClass: number,
    object: number,
    values: Values,
    tag?: Uint8Array,
    time?: number,
  ): Retraction {
    const mirror = this.session.active();
    const target = mirror.classOf(mirror.instance(object));
    const entry = mirror.catalogue.interactions.get(interactionClass);
    checkPublishedDirected(mirror.state, entry, target);
    checkParameters(entry, values);
    const args = [interactionClass, object, takeValues(values)];
    return this.#send("sendDirectedInteraction", args, sizeOfValues(values), entry.order === TIMESTAMP, tag, time);
  }

  deleteObjectInstance(object: number, tag?: Uint8Array, time?: number): Retraction {
    const mirror = this.session.active();
    const instance = mirror.instance(object);
    const copy = takeTag(tag);
    time = takeTime(time);
    const retraction = mirror.stamp(mirror.checkPrivilege(instance), time, instance);
    mirror.forget(object);
    this.session.outbox.queue("deleteObjectInstance", [object, copy, time, retraction]);
    return retraction;
  }

  /** Deletes many instances in one message, which cannot be retracted. */
  deleteObjectInstances(objects: readonly number[], tag?: Uint8Array, time?: number): void {
    const mirror = this.session.active();
    const copy = takeTag(tag);
    time = takeTime(time);
    let ordered = false;
    for (const object of objects) if (mirror.checkPrivilege(mirror.instance(object))) ordered = true;
    const retraction = mirror.stamp(ordered, time);
    for (const object of objects) mirror.forget(object);
    this.session.outbox.queue("deleteObjectInstances", [[...objects], copy, time, retraction], 8 * objects.length);
  }

  createRegion(dimensions: readonly number[]): number {
    const mirror = this.session.active();
    const region = newRegion(mirror.catalogue, mirror.newHandle("region"), dimensions);
    this.session.tell("createRegion", [region.handle, dimensions]);
    mirror.state.regions.set(region.handle, region);
    return region.handle;
  }

  /** Makes one callback, waiting up to `seconds` for it. Resolves to whether more are waiting. */
  async evokeCallback(seconds = 0): Promise<boolean> {
    await this.#awaitCallback(seconds * 1000);
    this.session.deliverOne();
    return this.session.hasWaiting;
  }

  /** Makes callbacks for at least `minimum` seconds, then while any wait, up to `maximum` seconds. */
  async evokeMultipleCallbacks(minimum = 0, maximum = Infinity): Promise<boolean> {
    const start = performance.now();
    const left = (seconds: number): number => start + seconds * 1000 - performance.now();
    do {
      await this.#awaitCallback(left(minimum));
      while (this.session.deliverOne() && left(maximum) > 0);
    } while (left(minimum) > 0 && this.session.closed === undefined);
    return this.session.hasWaiting;
  }

  enableCallbacks(): void {
    this.session.enabled = true;
    queueMicrotask(() => this.session.resume());
  }

  /** Callbacks wait until `enableCallbacks`. Answers still arrive. */
  disableCallbacks(): void {
    this.session.enabled = false;
  }

  #awaitCallback(milliseconds: number): Promise<void> {
    const { session } = this;
    if (session.inCallback) refuse("CallNotAllowedFromWithinCallback", "A callback cannot evoke callbacks.");
    session.checkConnected();
    this.flush();
    if (session.enabled && session.hasWaiting) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        session.onWaiting = undefined;
        resolve();
      };
      const timer = setTimeout(wake, Math.min(Math.max(0, milliseconds), 2 ** 31 - 1));
      session.onWaiting = wake;
    });
  }

  #register(objectClass: number, name: string | undefined, reserved: boolean): number {
    const mirror = this.session.active();
    const holdings = publicationOf(mirror.state, mirror.catalogue.objects.get(objectClass));
    if (name !== undefined) {
      if (reserved) mirror.checkReserved(name);
      // Another federate's instance may be deleted already, with its removal still queued. Only the RTI can tell.
      if (mirror.named(name)?.holdings.has(mirror.catalogue.privilege)) {
        refuse("ObjectInstanceNameInUse", `Another object instance is called "${name}".`);
      }
    }
    const handle = mirror.newHandle("instance");
    mirror.learn({ handle, objectClass, name, holdings });
    return handle;
  }

  #checkInteraction(interactionClass: number, values: Values): boolean {
    const { state, catalogue } = this.session.active();
    const entry = catalogue.interactions.get(interactionClass);
    const { order } = publishedInteraction(state, entry);
    checkParameters(entry, values);
    return order === TIMESTAMP;
  }

  #send(name: string, args: unknown[], bytes: number, ordered: boolean, tag?: Uint8Array, time?: number): Retraction {
    const copy = takeTag(tag);
    time = takeTime(time);
    const retraction = this.session.joined().stamp(ordered, time);
    args.push(copy, time, retraction);
    this.session.outbox.queue(name, args, bytes + (tag?.length ?? 0));
    return retraction;
  }
}

function checkRegions(mirror: Mirror, handles: readonly number[], elements: readonly CatalogueEntry[]): void {
  const regions = handles.map((handle) => mirror.region(handle));
  checkUse(mirror.catalogue, regions, elements);
}
