import { sameObjects } from "../../rti/batch.js";
import type { InstanceChanges, UpdateBatch } from "../run/inbox.js";
import { isKindOf, type ObjectClass } from "../store/classes.js";
import type { AttributeColumn, Rows } from "../store/columns.js";
import { indexPositions } from "../store/positions.js";
import { ObjectTable, toRows, type SavedObjects } from "../store/table.js";
import { regionsOf, Watch, type Area, type Regions } from "./regions.js";
import type { SetContext } from "./set-context.js";

/** An instance that has no row. It gets one with its next update, unless it is out of scope. */
interface Instance {
  readonly name: string;
  outOfScope?: boolean;
}

interface SavedKnown {
  readonly objects: SavedObjects;
  readonly unseen: readonly (readonly [number, Instance])[];
  readonly watch: Watch["current"];
}

/** Senders repeat their lists of instances from step to step. This many are remembered with their rows. */
const REMEMBERED_LISTS = 256;

/** The subscribing side of an object class: every instance as it is at the federate's present time. */
export class KnownObjects {
  readonly table: ObjectTable;
  readonly watch = new Watch();
  /** Whether an object changed, came or went since the last step. */
  changed = false;
  objectClass = -1;
  attributes: number[] = [];

  readonly #unseen = new Map<number, Instance>();
  readonly #columns = new Map<number, AttributeColumn>();
  readonly #lists = new Map<number, { objects: Float64Array; rows: Rows }>();
  #listsVersion = -1;
  #regions?: Regions;
  readonly #context: SetContext;
  readonly #views: KnownViews;
  readonly #updateRate?: string;

  constructor(
    context: SetContext,
    views: KnownViews,
    type: ObjectClass,
    properties: readonly string[],
    updateRate?: string,
  ) {
    this.#context = context;
    this.#views = views;
    this.#updateRate = updateRate;
    this.table = new ObjectTable(type, properties, "subscribe", context.clock);
    indexPositions(this.table);
  }

  async declare(): Promise<void> {
    const { rti } = this.#context;
    const { table } = this;
    this.objectClass = table.bind(rti).objectClass;
    for (const column of table.columns) this.#columns.set(column.attribute, column);
    // An instance is known at one class only, so this subscription also serves the federate's views of superclasses.
    const served = this.#views.of(table.type.fom.name);
    this.attributes = [...new Set(served.flatMap((known) => known.table.bind(rti).attributes))];
    await rti.subscribeObjectClassAttributes(this.objectClass, this.attributes, this.#updateRate);
  }

  /** Asks the owners for the values that were sent before this federate could hear them. */
  requestValues(tag?: Uint8Array): Promise<void> {
    return this.#context.rti.requestClassAttributeValueUpdate(this.objectClass, this.attributes, tag);
  }

  watchArea(area: Area): void {
    this.watch.ask((this.#regions ??= regionsOf(this.#context, this.table)).extentOf(area));
  }

  async resubscribe(): Promise<void> {
    if (!this.watch.wanted) return;
    const { rti } = this.#context;
    const first = this.#views.all.every(({ watch }) => !watch.current);
    const region = await this.watch.apply(this.#regions!);
    if (first) await rti.enableAttributeScopeAdvisorySwitch().catch(unlessAlreadyOn);
    if (region !== undefined) {
      const { objectClass, attributes } = this;
      await rti.subscribeObjectClassAttributesWithRegions(objectClass, attributes, [region], this.#updateRate);
      await rti.unsubscribeObjectClassAttributes(objectClass, attributes);
    }
    await this.requestValues();
  }

  discover(handle: number, name: string): void {
    if (this.#unseen.has(handle) || this.table.rowOfHandle(handle) >= 0) return;
    this.#unseen.set(handle, { name });
    this.#listsVersion = -1;
  }

  /** The codec of an attribute, if it subscribes to that. */
  codecOf(attribute: number): unknown {
    return this.#columns.get(attribute)?.codec;
  }

  changeInstances({ attributes, deleted, handles, stems, numbers }: InstanceChanges): void {
    for (const handle of deleted) this.remove(handle);
    if (!attributes.some((attribute) => this.#columns.has(attribute))) return;
    this.table.reserve(handles.length);
    for (let i = 0; i < handles.length; i++) this.table.add(stems[i], numbers[i], handles[i]);
  }

  reflect({ objects, columns }: UpdateBatch, repeat: boolean): void {
    let rows: Rows | undefined;
    for (const values of columns) {
      const column = this.#columns.get(values.attribute);
      if (!column) continue;
      rows ??= this.#rowsFor(objects);
      column.received++;
      if ("copy" in values) column.paste(values, rows);
      else column.decode(values, rows);
    }
    if (rows && !repeat && !this.changed)
      this.changed = !rows.list || (rows.list as Int32Array).some((row) => row >= 0);
  }

  remove(handle: number): void {
    const row = this.table.rowOfHandle(handle);
    if (row < 0) return void this.#unseen.delete(handle);
    this.table.remove(row);
    this.table.compact();
    this.changed = true;
  }

  /** An instance out of scope leaves the model. Once in scope again, it returns with its next update. */
  setScope(handle: number, inScope: boolean): void {
    const row = inScope ? -1 : this.table.rowOfHandle(handle);
    const name = row >= 0 ? this.table.nameAt(row) : this.#unseen.get(handle)?.name;
    if (name === undefined) return;
    if (row >= 0) this.remove(handle);
    this.#unseen.set(handle, { name, outOfScope: !inScope });
    this.#listsVersion = -1;
  }

  save(): SavedKnown {
    return { objects: this.table.save(), unseen: [...this.#unseen], watch: this.watch.current };
  }

  load({ objects, unseen, watch }: SavedKnown): void {
    for (const [handle, instance] of unseen) this.#unseen.set(handle, instance);
    for (const handle of objects.handles) this.#unseen.delete(handle);
    this.table.load(objects);
    this.watch.current = watch;
  }

  #rowsFor(objects: Float64Array): Rows {
    if (this.#listsVersion !== this.table.version || this.#lists.size > REMEMBERED_LISTS) this.#lists.clear();
    this.#listsVersion = this.table.version;
    const remembered = this.#lists.get(objects[0]);
    if (remembered && sameObjects(remembered.objects, objects)) return remembered.rows;

    const list = new Int32Array(objects.length);
    // A sender on the base class lists its objects in id order too, so the next is seldom far from the last.
    for (let index = 0, row = -1; index < objects.length; index++) {
      const handle = objects[index];
      row = this.table.rowOfHandle(handle, row);
      const instance = row < 0 ? this.#unseen.get(handle) : undefined;
      if (instance && !instance.outOfScope) {
        row = this.table.addNamed(instance.name, handle);
        this.#unseen.delete(handle);
      }
      list[index] = row;
    }
    const rows = toRows(list);
    this.#lists.set(objects[0], { objects, rows });
    return rows;
  }
}

/** A federate's views of the classes that it subscribes to. They hold its own instances as they do others'. */
export class KnownViews {
  readonly all: KnownObjects[] = [];
  readonly #byClass = new Map<string, readonly KnownObjects[]>();

  add(view: KnownObjects): KnownObjects {
    this.all.push(view);
    this.#byClass.clear();
    return view;
  }

  /** The views of a class and of the classes above that. */
  of(className: string): readonly KnownObjects[] {
    let views = this.#byClass.get(className);
    if (!views)
      this.#byClass.set(className, (views = this.all.filter(({ table }) => isKindOf(className, table.type.fom.name))));
    return views;
  }

  discover(handle: number, className: string, name: string): void {
    for (const view of this.of(className)) view.discover(handle, name);
  }
}

/** The FOM may have turned the switch on. */
function unlessAlreadyOn(error: Error): void {
  if (error.name !== "AttributeScopeAdvisorySwitchIsOn") throw error;
}
