import { membersOf } from "../../omt/lookup.js";
import { UNTIMED } from "../run/inbox.js";
import type { IdStem } from "../store/ids.js";
import type { ObjectTable } from "../store/table.js";
import type { SetContext } from "./set-context.js";

/**
 * The HLA instances of a federate's own rows. A step's births and deaths go to the RTI in one call each, and not at all
 * until the instances are needed there: when somebody subscribes, or a service is called that names them.
 */
export class OwnInstances {
  areRegistered = false;
  readonly #context: SetContext;
  readonly #table: ObjectTable;
  #objectClass = -1;
  #attributes: readonly number[] = [];
  /** The reliable attributes that the FOM would send in receive order. */
  #unordered: number[] = [];
  /** How many rows have no handle yet. */
  #unannounced = 0;
  /** The handles of this step's dead, and how many of the first died before the instances were registered. */
  #deleted: number[] = [];
  #neverRegistered = 0;

  constructor(context: SetContext, table: ObjectTable) {
    this.#context = context;
    this.#table = table;
  }

  get hasNewRows(): boolean {
    return this.#unannounced > 0;
  }

  get hasChanges(): boolean {
    return this.#unannounced + this.#deleted.length > 0;
  }

  bind(objectClass: number, attributes: readonly number[]): void {
    const { rti, model } = this.#context;
    this.#objectClass = objectClass;
    this.#attributes = attributes;
    this.#unordered = membersOf(model.objectClasses, this.#table.type.fom.name)
      .filter(({ order, transportation }) => order === "Receive" && transportation !== "HLAbestEffort")
      .map(({ name }) => rti.getAttributeHandle(objectClass, name))
      .filter((attribute) => attributes.includes(attribute));
  }

  noteAdded(): void {
    this.#unannounced++;
  }

  noteDeleted(handle: number): void {
    if (handle === 0) this.#unannounced--;
    else this.#deleted.push(handle);
  }

  /** Registers the rows that have handles, and from now on each new one. */
  register(): Promise<unknown> | undefined {
    if (this.areRegistered) return undefined;
    this.areRegistered = true;
    this.#neverRegistered = this.#deleted.length;
    const table = this.#table;
    const rows = Array.from({ length: table.size }, (_, row) => row);
    return this.#registerRows(rows.filter((row) => table.handleAt(row) > 0));
  }

  /** Gives the new rows their handles. Tells the RTI, and the federate's own views if it has any, who came and went. */
  announce(hasViews: boolean): Promise<unknown> | undefined {
    const { rti, clock, inbox } = this.#context;
    const table = this.#table;
    const deleted = this.#deleted;
    if (this.areRegistered && deleted.length > this.#neverRegistered)
      rti.deleteObjectInstances(deleted.slice(this.#neverRegistered), undefined, clock.stamp);
    this.#deleted = [];
    this.#neverRegistered = 0;

    const rows = new Array<number>(this.#unannounced);
    for (let row = table.size - 1, left = rows.length; left > 0; row--)
      if (table.handleAt(row) === 0) rows[--left] = row;
    this.#unannounced = 0;
    const handles = rti.reserveObjectInstanceHandles(rows.length);
    for (let i = 0; i < rows.length; i++) table.setHandle(rows[i], handles[i]);
    if (hasViews) {
      const stems = new Array<IdStem>(rows.length);
      const numbers = new Float64Array(rows.length);
      for (let i = 0; i < rows.length; i++) {
        stems[i] = table.ids.stemAt(rows[i]);
        numbers[i] = table.ids.numberAt(rows[i]);
      }
      const changes = { attributes: this.#attributes, deleted, handles, stems, numbers };
      inbox.post({ kind: "ownInstances", time: clock.stamp ?? UNTIMED, className: table.type.fom.name, changes });
    }
    return this.areRegistered ? this.#registerRows(rows) : undefined;
  }

  /** Has these instances' reliable attributes go in timestamp order, which alone wakes an event-driven federate. */
  order(handles: readonly number[]): Promise<unknown> | undefined {
    const { rti, clock } = this.#context;
    if (this.#unordered.length === 0 || clock.stamp === undefined) return undefined;
    const order = rti.getOrderType("TimeStamp");
    return Promise.all(handles.map((each) => rti.changeAttributeOrderType(each, this.#unordered, order)));
  }

  #registerRows(rows: readonly number[]): Promise<unknown> | undefined {
    if (rows.length === 0) return undefined;
    const handles = rows.map((row) => this.#table.handleAt(row));
    const names = rows.map((row) => this.#table.nameAt(row));
    this.#context.rti.registerObjectInstances(handles, this.#objectClass, names);
    return this.order(handles);
  }
}
