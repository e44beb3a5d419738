import type { NumberArray } from "../../encoding/codec.js";
import { leafName, withoutRoot } from "../../omt/lookup.js";
import type { Batch } from "../../rti/batch.js";
import { UNTIMED, type UpdateBatch } from "../run/inbox.js";
import { isKindOf, type HlaObject, type ObjectClass } from "../store/classes.js";
import { PackedColumn, type AttributeColumn, type Rows } from "../store/columns.js";
import { idText, isIdNumber, type IdStem } from "../store/ids.js";
import { liveList } from "../store/live-list.js";
import { ObjectTable, toRows, type SavedObjects } from "../store/table.js";
import { changesOf, Threshold } from "./changes.js";
import { OwnInstances } from "./instances.js";
import type { KnownObjects, KnownViews } from "./known-objects.js";
import { regionsOf, sameExtent, type Area, type Regions } from "./regions.js";
import type { SetContext } from "./set-context.js";

/** The tag of an update that only repeats old values for a late subscriber. */
export const REPEAT_TAG = Buffer.from("fusim:repeat");

interface SavedOwned {
  readonly objects: SavedObjects;
  readonly thresholds: readonly (readonly [property: string, amount: number])[];
  readonly repeatWanted: boolean;
  readonly isWanted: boolean;
  /** Absent in a checkpoint of version 0.1, which registered all. */
  readonly areRegistered?: boolean;
  readonly isUnread?: boolean;
}

/** Hears at once of each change to a federate's own objects, as a live space must. */
export interface ObjectFollower {
  /** An object has been made and given its first values, or has come from a checkpoint or another federate. */
  added(object: HlaObject): void;
  /** An object is about to be deleted or handed over. */
  removing(object: HlaObject): void;
  /** The attribute whose accessor it listens to, which therefore cannot be written as an array. */
  readonly attribute?: string;
  /** Brings that attribute's column up to date. The follower need not write it while it is not tracked. */
  flush(): void;
}

/** The publishing side of an object class: the federate's own instances, as this step leaves them. */
export class OwnedObjects {
  readonly table: ObjectTable;
  readonly instances: OwnInstances;
  objectClass = -1;
  attributes: number[] = [];
  /** Somebody has asked for all the values. */
  repeatWanted = false;
  /** What this step hands over, by the name of the new owner. */
  readonly leaving = new Map<string, Set<HlaObject>>();
  initialState?: Readonly<Record<string, unknown>>;

  readonly #published: readonly AttributeColumn[];
  #follower?: ObjectFollower;
  readonly #thresholds = new Map<string, Threshold>();
  readonly #placed = new Set<HlaObject>();
  /** The stems of ids that are a number, and of those that come from the federate's name. */
  readonly #plainStem: IdStem;
  readonly #ownStem: IdStem;
  /** The columns that this step has written as typed arrays. */
  readonly #bulk = new Set<PackedColumn>();
  /** Those that any step has. The model may still hold their arrays. */
  readonly #everBulk: PackedColumn[] = [];
  #list?: readonly HlaObject[];
  #listVersion = -1;
  /** Whether another federate subscribes, as far as the RTI has told. */
  #hasSubscribers = true;
  #waitsForEnd: boolean;
  /** So far only the follower has read the objects. They have no handles yet, and their writes are not marked. */
  #isUnread = false;
  #madeUpIds = false;
  #hasSent = false;
  #mustRegister = false;
  #spareRegions: number[] = [];
  #regions?: Regions;
  #handles: Float64Array = new Float64Array(0);
  #handlesVersion = -1;
  readonly #context: SetContext;
  readonly #views: KnownViews;

  constructor(context: SetContext, views: KnownViews, type: ObjectClass, properties: readonly string[]) {
    this.#context = context;
    this.#views = views;
    this.#waitsForEnd = context.member.sendsOnlyEnd === true;
    this.table = new ObjectTable(type, properties, "publish", context.clock);
    this.#published = [...this.table.columns];
    for (const column of this.#published) column.onNaN = (row) => context.nan.report(column.label, column.idAt!(row));
    const namesakes = context.model.objectClasses.filter(({ name }) => leafName(name) === this.table.name);
    // Instance names have the class with its parents, where another class has the same leaf name.
    const name = (namesakes.length > 1 ? withoutRoot(type.fom.name) : this.table.name).replace(/#|^HLA/g, "_");
    this.#plainStem = { prefix: `${name}#`, text: "" };
    this.#ownStem = { prefix: `${name}#`, text: context.ids.stem };
    this.instances = new OwnInstances(context, this.table);
  }

  /** Whether another federate will read this step's values. If none will, nothing is encoded or sent. */
  get isWanted(): boolean {
    return this.#hasSubscribers && !this.#waitsForEnd;
  }

  /** The objects as a model loops over them. */
  get list(): readonly HlaObject[] {
    if (this.#listVersion !== this.table.version) {
      this.#list = liveList(this.table.listObjects());
      this.#listVersion = this.table.version;
    }
    return this.#list!;
  }

  async declare(): Promise<void> {
    const { rti, model, member } = this.#context;
    ({ objectClass: this.objectClass, attributes: this.attributes } = this.table.bind(rti));
    this.instances.bind(this.objectClass, this.attributes);
    const isTarget = model.objectClasses.some(
      ({ name, directedInteractions }) => directedInteractions?.length && isKindOf(this.table.type.fom.name, name),
    );
    // Only the RTI can tell that two parts have made objects with one id.
    if (isTarget || member.part.count > 1) this.#mustRegister = true;
    await rti.publishObjectClassAttributes(this.objectClass, this.attributes);
  }

  follow(follower: ObjectFollower): void {
    if (this.#follower) throw new TypeError(`${this.table.name} has a population already.`);
    this.#follower = follower;
    this.table.beforeRemove(follower.removing);
    this.#isUnread = !this.#mustRegister && this.#thresholds.size === 0;
    for (const column of this.#published) column.isTracked = !this.#isUnread;
  }

  /** Without an id, it gets one from the federate's name. */
  create(id: string | number | undefined, values: Readonly<Record<string, unknown>>): HlaObject {
    const object = this.add(id);
    for (const property in values) {
      const value = values[property];
      if (value !== undefined && Object.hasOwn(values, property)) this.table.column(property).set(object.$row, value);
    }
    this.#follower?.added(object);
    return object;
  }

  /** `create` for the follower itself, which is not told. */
  add(id: string | number | undefined): HlaObject {
    const { table } = this;
    let stem = this.#plainStem;
    let number: number;
    if (id === undefined) {
      this.#madeUpIds = true;
      stem = this.#ownStem;
      number = this.#context.ids.next();
    } else if (isIdNumber(id)) number = id;
    else [stem, number] = table.ids.parse(stem.prefix, String(id));
    if (!table.wouldBeLast(stem, number) && table.rowOf(stem, number) >= 0)
      throw new RangeError(`There is a ${table.name} with the id "${idText(stem, number)}" already.`);
    const row = table.add(stem, number, 0);
    const object = table.objectAt(row);
    this.instances.noteAdded();
    if (!this.#isUnread) this.#touch(row);
    if (this.initialState) this.completeState(object);
    return object;
  }

  write(property: string): NumberArray {
    if (this.#follower?.attribute === property)
      throw new TypeError(`A space follows ${this.table.name}.${property}, so assign it object by object.`);
    const numbers = this.table.numbers(property);
    const column = this.table.column(property) as PackedColumn;
    column.touchAll(this.table.size);
    column.isLent = true;
    this.#bulk.add(column);
    return numbers;
  }

  /** Gives an object those members of the initial state that it lacks. */
  completeState(object: HlaObject): void {
    for (const key in this.initialState) {
      const value = this.initialState[key];
      if (!Object.hasOwn(object.state, key))
        object.state[key] = typeof value === "object" ? structuredClone(value) : value;
    }
  }

  find(id: string): HlaObject | undefined {
    const row = this.table.rowOfId(id);
    return row < 0 ? undefined : this.table.objectAt(row);
  }

  /** The federate's own object for one of either view. */
  own(object: { readonly id: string }): HlaObject {
    const own = this.table.holds(object as HlaObject) ? (object as HlaObject) : this.find(object.id);
    if (!own) throw new RangeError(`This federate owns no ${this.table.name} with the id "${object.id}".`);
    return own;
  }

  delete(object: HlaObject): void {
    this.drop(object);
    this.instances.noteDeleted(object.$handle);
  }

  /** Forgets an object without deleting its instance. */
  drop(object: HlaObject): void {
    this.table.remove(object.$row, object);
    if (this.#placed.size > 0) this.#placed.delete(object);
    if (object.$memory?.region === undefined) return;
    this.#spareRegions.push(object.$memory.region);
    object.$memory.region = undefined;
  }

  /** Takes in objects from a checkpoint or from their last owner. */
  adopt(saved: SavedObjects): Rows {
    const { table } = this;
    const rows = table.load(saved);
    const added: HlaObject[] = [];
    for (let row = rows.first; row < rows.first + rows.count; row++) {
      const memory = table.existingAt(row)?.$memory;
      if (memory?.place && memory.region === undefined) this.#placed.add(table.objectAt(row));
      if (this.#follower) added.push(table.objectAt(row));
    }
    for (const object of added) this.#follower!.added(object);
    return rows;
  }

  /** Has the instances registered, if that was put off, because a service is about to name them. */
  register(): void {
    this.#mustRegister = true;
    this.#startTracking();
    // A refusal of the order has the same cause as one of the next update, which is reported.
    if (this.objectClass >= 0) this.instances.register()?.catch(() => {});
  }

  /** Notes whether anybody subscribes. Returns true if one has come who has missed some values. */
  setWanted(isWanted: boolean): boolean {
    this.#hasSubscribers = isWanted;
    const isMissed = isWanted && !this.instances.areRegistered && this.#hasSent;
    this.repeatWanted ||= isMissed;
    return isMissed;
  }

  /** The next `send` is the last, so subscribers that have waited for the end get every value. */
  reachEnd(): void {
    this.#waitsForEnd = false;
    this.repeatWanted ||= this.#hasSubscribers;
  }

  place(object: HlaObject, area: Area): void {
    const extent = (this.#regions ??= regionsOf(this.#context, this.table)).extentOf(area);
    const memory = (object.$memory ??= {});
    if (sameExtent(memory.place, extent)) return;
    memory.place = extent;
    this.register();
    this.#placed.add(object);
    // It may come into view for somebody who has none of its values.
    this.#touch(object.$row);
  }

  setThreshold(property: string, amount: number): void {
    if (!(amount >= 0)) throw new RangeError(`A threshold must be 0 or more, not ${amount}.`);
    const existing = this.#thresholds.get(property);
    if (existing) return void (existing.amount = amount);

    this.#startTracking();
    const values = this.table.numbers(property);
    const column = this.table.column(property) as PackedColumn;
    const sent = new PackedColumn(column.label, column.codec, true);
    sent.attribute = -column.attribute;
    this.table.keep(sent);
    sent.values.set(values);
    for (let row = 0; row < this.table.size; row++) if (column.dirty[row]) sent.touch(row);
    this.#thresholds.set(property, new Threshold(column, sent, amount));
  }

  /** The first part of sending a step: deletions and registrations. Returns a promise if orders or regions change too. */
  announce(): Promise<unknown> | undefined {
    const { table, instances } = this;
    const isNeeded = this.isWanted || this.#mustRegister;
    if (this.#isUnread && !isNeeded && this.#ownViews().length === 0) return undefined;
    this.#startTracking();
    let ordering = isNeeded && !instances.areRegistered ? instances.register() : undefined;
    if (instances.hasChanges) {
      if (this.#madeUpIds) this.#context.ids.checkSharing(table.name);
      const later = instances.announce(this.#ownViews().length > 0);
      ordering = ordering ? Promise.all([ordering, later]) : later;
    }
    return this.#placed.size + this.#spareRegions.length > 0 ? Promise.all([ordering, this.#moveRegions()]) : ordering;
  }

  /** The second part: the values that were written. */
  send(): void {
    for (const column of this.#everBulk) column.checkExpired();
    if (this.#bulk.size > 0) {
      for (const column of this.#bulk) {
        column.takeBack();
        if (!this.#everBulk.includes(column)) this.#everBulk.push(column);
        if (this.#context.nan.isOn) column.findNaN(0, this.table.size);
      }
      this.#bulk.clear();
    }
    this.#hasSent = true;
    if (this.#isUnread) return this.table.compact();
    const count = this.table.size;
    if (this.#thresholds.size > 0) for (const threshold of this.#thresholds.values()) threshold.filter(count);
    const isSent = this.isWanted && this.instances.areRegistered;
    if (isSent || this.#ownViews().length > 0)
      for (const { rows, columns } of changesOf(this.#published, count)) this.#update(rows, columns, isSent);
    for (const column of this.#published) if (column.dirtyCount > 0) column.clean(count);
    if (!this.repeatWanted || !this.instances.areRegistered) return;
    this.repeatWanted = false;
    if (count === 0) return;
    const { rti, clock, inbox } = this.#context;
    const batch = this.#everything(count);
    rti.updateBatch(batch, REPEAT_TAG, clock.stamp);
    if (this.#ownViews().length > 0) inbox.post({ kind: "update", time: clock.stamp ?? UNTIMED, batch, repeat: true });
  }

  /** Sends every value as it stands, with no timestamp. */
  sendCurrentValues(tag: Uint8Array): void {
    if (this.table.size === 0 || (this.#isUnread ? !this.#hasSent : this.instances.hasNewRows)) return;
    this.register();
    this.#context.rti.updateBatch(this.#everything(this.table.size), tag);
  }

  /** Some attributes of some objects, as subscribers have them. */
  copyOf(list: readonly number[], attributes: readonly number[]): Batch & { names: string[] } {
    const rows = toRows(list);
    const wanted = this.#published.filter(({ attribute }) => attributes.includes(attribute));
    return {
      objects: this.table.handlesOf(rows),
      names: list.map((row) => this.table.nameAt(row)),
      columns: wanted.map((column) => this.#lastSent(column, rows)),
    };
  }

  save(): SavedOwned {
    if (this.#isUnread) this.#follower!.flush();
    const thresholds = [...this.#thresholds].map(([property, { amount }]) => [property, amount] as const);
    const { table, repeatWanted } = this;
    const [isWanted, isUnread, { areRegistered }] = [this.#hasSubscribers, this.#isUnread, this.instances];
    return { objects: table.save(), thresholds, repeatWanted, isWanted, areRegistered, isUnread };
  }

  load({ objects, thresholds, repeatWanted, isWanted, areRegistered = true, isUnread = false }: SavedOwned): void {
    for (const [property, amount] of thresholds) this.setThreshold(property, amount);
    if (!isUnread) this.#startTracking();
    this.adopt(objects);
    this.instances.areRegistered = areRegistered;
    for (const handle of objects.handles) if (handle === 0) this.instances.noteAdded();
    this.#hasSent = true;
    this.repeatWanted = repeatWanted;
    // A viewer may have subscribed before the checkpoint was loaded.
    this.setWanted(isWanted || this.#hasSubscribers);
  }

  #ownViews(): readonly KnownObjects[] {
    return this.#views.of(this.table.type.fom.name);
  }

  /** The first reader gets every value, since it is not known which were written. */
  #startTracking(): void {
    if (!this.#isUnread) return;
    this.#isUnread = false;
    this.#follower!.flush();
    for (const column of this.#published) {
      column.isTracked = true;
      column.touchAll(this.table.size);
    }
    if (this.#hasSent) void this.instances.announce(false);
  }

  #touch(row: number): void {
    for (const column of this.table.columns) column.touch(row);
  }

  async #moveRegions(): Promise<void> {
    const { rti } = this.#context;
    const regions = (this.#regions ??= regionsOf(this.#context, this.table));
    const moves = [...this.#placed].map(async ({ $handle, $memory }) => {
      const { region, place } = $memory!;
      $memory!.region = await regions.shape(region, place!);
      if (region === undefined) await rti.associateRegionsForUpdates($handle, this.attributes, [$memory!.region]);
    });
    const deletions = this.#spareRegions.map((region) => rti.deleteRegion(region));
    this.#placed.clear();
    this.#spareRegions = [];
    await Promise.all([...moves, ...deletions]);
  }

  #update(rows: Rows, columns: readonly AttributeColumn[], isSent: boolean): void {
    const { rti, clock, inbox } = this.#context;
    const views = this.#ownViews();
    const objects = this.#handlesOf(rows);
    let batch: UpdateBatch;
    if (isSent) {
      const encoded = (batch = { objects, columns: columns.map((column) => column.encode(rows)) });
      rti.updateBatch(encoded, undefined, clock.stamp);
    } else {
      const copies: UpdateBatch["columns"][number][] = [];
      for (const column of columns) {
        const { attribute, codec } = column;
        if (!views.some((view) => view.codecOf(attribute))) continue;
        const isAlike = views.every((view) => (view.codecOf(attribute) ?? codec) === codec);
        copies.push(isAlike ? column.copy(rows) : column.encode(rows));
      }
      batch = { objects, columns: copies };
    }
    if (views.length > 0) inbox.post({ kind: "update", time: clock.stamp ?? UNTIMED, batch, repeat: false });
  }

  /** Every value, as subscribers have it. */
  #everything(count: number): Batch {
    const rows = { count, first: 0 };
    return { objects: this.#handlesOf(rows), columns: this.#published.map((column) => this.#lastSent(column, rows)) };
  }

  #lastSent(column: AttributeColumn, rows: Rows): Batch["columns"][number] {
    const threshold = [...this.#thresholds.values()].find((each) => each.column === column);
    return { ...(threshold?.sent ?? column).encode(rows), attribute: column.attribute };
  }

  /** The list of all is the same array from step to step, which spares its receivers a comparison. */
  #handlesOf(rows: Rows): Float64Array {
    const { table } = this;
    if (rows.count < table.size) return table.handlesOf(rows);
    if (this.#handlesVersion !== table.version) this.#handles = table.handlesOf(rows);
    this.#handlesVersion = table.version;
    return this.#handles;
  }
}
