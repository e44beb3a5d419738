import { deserialize } from "node:v8";
import { withGuess } from "../diagnostics/suggest.js";
import { checkOptions } from "../diagnostics/unknown-names.js";
import type { NumberArray } from "../encoding/codec.js";
import type { Context } from "./run/context.js";
import { pack } from "./run/pack.js";
import { notShared } from "./sets/declarations.js";
import type { KnownObjects } from "./sets/known-objects.js";
import type { OwnedObjects } from "./sets/owned-objects.js";
import type { Area } from "./sets/regions.js";
import { partialList, refusePartial, Split, type Reach } from "./split/split.js";
import { isKindOf, type Agent, type HlaObject, type ObjectClass } from "./store/classes.js";
import { childId } from "./store/ids.js";

/** One of the federate's own objects, with the attributes that it publishes. */
export type Owned<T, Published extends keyof T, State = unknown> = Agent & { readonly state: State } & Pick<
    T,
    Published
  >;

/** Any federate's object, with the attributes that this one subscribes to. */
export type Known<T, Subscribed extends keyof T> = Identified & Readonly<Pick<T, Subscribed>>;

export interface Identified {
  readonly id: string;
}

/** The attributes that a federate publishes and subscribes to, by their names in code. */
export interface ObjectSharing<Published, Subscribed> {
  readonly publish?: readonly Published[];
  readonly subscribe?: readonly Subscribed[];
  /** The name of one of the FOM's update rates. Best-effort attributes then arrive no faster. */
  readonly updateRate?: string;
}

const MAX_ID_LENGTH = 1000;
const CREATE_OPTIONS = ["id", "parent"];

/** The objects of one class, as a federate sees them: `this.Fish`. */
export class ObjectSet<
  T extends HlaObject,
  Published extends keyof T & string,
  Subscribed extends keyof T & string,
  State = unknown,
> {
  readonly #context: Context;
  readonly #ownedSide?: OwnedObjects;
  readonly #knownSide?: KnownObjects;

  /** @internal */
  constructor(
    context: Context,
    /** The class, with its name and members in the FOM. */
    readonly type: ObjectClass<T>,
    sharing: ObjectSharing<Published, Subscribed>,
  ) {
    checkOptions("objects", sharing, ["publish", "subscribe", "updateRate"]);
    const { publish = [], subscribe = [], updateRate } = sharing;
    this.#context = context;
    if (publish.length > 0) this.#ownedSide = context.declared.publish(type, publish);
    if (subscribe.length > 0) this.#knownSide = context.declared.subscribe(type, subscribe, updateRate);
  }

  /** Every federate's objects at the present time, in id order. This step's writes do not show here. */
  get all(): readonly Known<T, Subscribed>[] {
    return this.#isPartial() ? partialList(this.nearby, this.#known().table.name) : this.nearby;
  }

  /** The same as `all`, except in a part of a split class, where it is its own objects and at least those in sight. */
  get nearby(): readonly Known<T, Subscribed>[] {
    return this.#known().table.objects as readonly T[];
  }

  /** This federate's objects, in id order. What a step writes to them is the next state. A loop skips the deleted. */
  get owned(): readonly Owned<T, Published, State>[] {
    return this.#owned().list as readonly (T & { state: State })[];
  }

  /** Whether anything in `all` was updated, added or removed since the last step. */
  get changed(): boolean {
    return this.#known().changed;
  }

  /**
   * Gives `state` a type, and each new object a copy of `initial`. Returns this same set, so typed. Call it in a field
   * initializer.
   */
  withState<S extends object>(initial: S): ObjectSet<T, Published, Subscribed, S> {
    this.#owned().initialState = deserialize(pack(initial));
    return this as ObjectSet<T, Published, Subscribed> as ObjectSet<T, Published, Subscribed, S>;
  }

  /** The place in `all` of the object that has this one's id, or -1. */
  indexOf(object: Identified): number {
    return this.#known().table.indexOf(object);
  }

  /** The object in `all` that has this id. */
  find(id: string): Known<T, Subscribed> | undefined {
    const index = this.indexOf({ id });
    const found = index < 0 ? undefined : (this.#known().table.objectAt(index) as T);
    return !found && this.#isPartial() ? refusePartial(this.#known().table.name, `find("${id}")`) : found;
  }

  /** The object in `owned` that has this id. */
  findOwned(id: string): Owned<T, Published, State> | undefined {
    return this.#owned().find(id) as (T & { state: State }) | undefined;
  }

  /**
   * Makes an object. Its id is the one given, or comes from its parent (`7_1`), or else from this federate's name
   * (`hunter-1`). Only the first two stay the same when a model is shared among more federates.
   */
  create(
    values: Partial<Pick<T, Published>> = {},
    options: { readonly id?: string | number; readonly parent?: Agent } = {},
  ): Owned<T, Published, State> {
    checkOptions("create", options, CREATE_OPTIONS);
    const { parent } = options;
    let { id } = options;
    const owned = this.#owned();
    if (id === undefined && parent) {
      const memory = ((parent as HlaObject).$memory ??= {});
      id = childId(parent.id, (memory.children = (memory.children ?? 0) + 1));
    }
    if (typeof id !== "number" && id !== undefined) {
      id = id === null ? undefined : String(id);
      if (id !== undefined && (id === "" || id.length > MAX_ID_LENGTH))
        throw new RangeError(`An id has 1 to ${MAX_ID_LENGTH} characters.`);
    }
    return owned.create(id, values) as T & { state: State };
  }

  delete(object: Identified): void {
    this.#owned().delete(this.#owned().own(object));
  }

  /** One attribute of `all` as a typed array, a record's fields side by side (x, y, x, y). Valid for this step. */
  read(attribute: Subscribed): NumberArray {
    const numbers = this.#known().table.numbers(attribute);
    const { split } = this.#context.declared;
    if (split?.position === attribute && split.owned === this.#ownedSide) split.guard(numbers);
    return numbers;
  }

  /** One attribute of `owned` as a typed array, all of which will be sent. Valid until the next create or delete. */
  write(attribute: Published): NumberArray {
    return this.#owned().write(attribute);
  }

  /** Says that these attributes may be NaN, so that it is not reported. Call it in the constructor. */
  allowNaN(...attributes: Published[]): void {
    for (const attribute of attributes) this.#context.nan.allow(this.#owned().table.column(attribute).label);
  }

  /** From now on, sends a numeric attribute only when it has moved by more than `amount` since it was last sent. */
  threshold(attribute: Published, amount: number): void {
    this.#owned().setThreshold(attribute, amount);
  }

  /** Gives an object, with its state, to another federate. That one owns it from the state that this step writes. */
  handOver(object: Identified, federate: string): void {
    const { plan, member } = this.#context;
    const names = plan.members.map(({ name }) => name);
    if (!names.includes(federate))
      throw new RangeError(withGuess(`The run has no federate "${federate}".`, federate, names));
    if (this.#context.declared.split?.owned === this.#owned())
      throw new TypeError("Objects that are split by space move by themselves.");
    this.#owned().register();
    const { leaving } = this.#owned();
    const own = this.#owned().own(object);
    for (const group of leaving.values()) group.delete(own);
    if (federate !== member.name) leaving.set(federate, (leaving.get(federate) ?? new Set()).add(own));
  }

  /**
   * Lets the federate's parts share these objects out by space. Call it in the constructor. With several parts,
   * `nearby` holds a part's own objects and those within `sight` of them, and objects move to the part in which they are.
   */
  split(reach: () => Reach, position = "position" as Published): void {
    const { declared, settings, type } = this.#context;
    if (type.timing !== "stepped" || type.phase !== 0)
      throw new TypeError("Only a stepped federate in phase 0 can be split by space.");
    if (declared.split) throw new TypeError("A federate splits one class. Give the other a federate of its own.");
    declared.split = new Split(settings, this.#owned(), position, reach);
  }

  /** Says where an object is, so that its updates go only to federates that watch there. */
  place(object: Identified, area: Area): void {
    this.#owned().place(this.#owned().own(object), area);
  }

  /** Limits the other federates' objects in `all` to those that are placed in this area. */
  watch(area: Area): void {
    this.#known().watchArea(area);
  }

  /** The HLA handles of an object and of some of its attributes, for calls on `this.rti`. */
  handles(object: Identified, ...attributes: (Published | Subscribed)[]): [object: number, attributes: number[]] {
    const { rti } = this.#context;
    this.#ownedSide?.register();
    const { name, members } = this.type.fom;
    const objectClass = rti.getObjectClassHandle(name);
    const nameOf = (property: string): string => members.find((each) => each.property === property)?.name ?? property;
    return [(object as HlaObject).$handle, attributes.map((each) => rti.getAttributeHandle(objectClass, nameOf(each)))];
  }

  /** @internal Shows the listener each object that is about to leave `all`, while its attributes can still be read. */
  beforeRemove(listener: (object: T) => void): void {
    this.#known().table.beforeRemove(listener as (object: HlaObject) => void);
  }

  /** @internal For a population, which follows each change to them. */
  get ownedObjects(): OwnedObjects {
    return this.#owned();
  }

  /** Whether a split hides some of the objects from this part. */
  #isPartial(): boolean {
    const { split } = this.#context.declared;
    return split?.hidesAgents === true && isKindOf(split.owned.table.type.fom.name, this.type.fom.name);
  }

  // These are not getters, because V8 calls its runtime for each use of a private one.
  #owned(): OwnedObjects {
    if (!this.#ownedSide) throw notShared("publish", this.type.fom.name);
    return this.#ownedSide;
  }

  #known(): KnownObjects {
    if (!this.#knownSide) throw notShared("subscribe to", this.type.fom.name);
    return this.#knownSide;
  }
}
