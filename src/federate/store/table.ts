import type { RtiAmbassador } from "../../ambassador/index.js";
import { unknownName } from "../../diagnostics/unknown-names.js";
import type { NumberArray } from "../../encoding/codec.js";
import { leafName } from "../../omt/lookup.js";
import type { ValueColumn } from "../../rti/batch.js";
import { keepHeapSmall } from "../../system/heap-growth.js";
import { GoneRows, type HlaObject, type Memory, type ObjectClass, type RowSource } from "./classes.js";
import { makeColumn, PackedColumn, refusingCells, type AttributeColumn, type Cells, type Rows } from "./columns.js";
import { HandleIndex } from "./handle-index.js";
import { IdColumn, type IdStem } from "./ids.js";
import { moveItems, moveNumbers, rowsExcept, rowsOfRuns, type RowMove } from "./moves.js";
import { StreamColumn, type RandomKey } from "./streams.js";

/** Some objects of a table as plain data, for a checkpoint or a hand-over. */
export interface SavedObjects {
  readonly names: readonly string[];
  readonly handles: readonly number[];
  readonly memories: readonly (Memory | undefined)[];
  readonly columns: readonly ValueColumn[];
}

const LEAST_CAPACITY = 8;
const LOOK_AHEAD = 6;
/** From this many rows on, memory matters more than time. */
const HUGE_TABLE = 500_000;
/** The handle of a row that has been removed. */
const GONE = -1;
/** Keeps a removed object's `$row` among the integers that V8 stores with no box. */
const MAX_GONE_OFFSET = 2 ** 30;

/**
 * The agents of one class as rows, with a column for each attribute, and for ids, handles and random streams. A row
 * gets its object when somebody asks for it. New rows go at the end and removed ones leave gaps, until `size` sorts them.
 */
export class ObjectTable implements RowSource {
  /** The class's name without its parents. */
  readonly name: string;
  /** The stored attributes, by their name in code. */
  readonly byProperty = new Map<string, AttributeColumn>();
  /** Those columns, and any that no accessor reads. */
  readonly columns: AttributeColumn[];
  readonly ids = new IdColumn();
  readonly streams: StreamColumn;
  /** The population whose agents these are, if any. */
  population?: object;

  readonly #role: "publish" | "subscribe";
  readonly #key: RandomKey;
  readonly #cells: Cells[];
  readonly #index = new HandleIndex();
  readonly #removeListeners: ((object: HlaObject) => void)[] = [];
  #handles = new Float64Array(0);
  /** Absent until the first object is made. */
  #objects?: (HlaObject | undefined)[];
  #list?: readonly HlaObject[];
  #gone?: GoneRows;
  /** The rows in use, gaps included, and how many of the first are in id order. */
  #count = 0;
  #sorted = 0;
  #gaps = 0;
  /** Until a row has had a handle, a death need not fetch its own from memory. */
  #hasHandles = false;
  #version = 0;
  /** The rows after the sorted ones by id, as far as a search has needed them. */
  readonly #unsorted = new Map<string, number>();
  #unsortedUpTo = 0;

  constructor(
    /** A population puts a subclass here, before the first row. */
    public type: ObjectClass,
    properties: readonly string[],
    role: "publish" | "subscribe",
    key: RandomKey,
  ) {
    this.name = leafName(type.fom.name);
    this.#role = role;
    this.#key = key;
    this.streams = new StreamColumn(key, this.ids);
    this.#cells = type.fom.members.map(({ property, codec }) => {
      if (!properties.includes(property)) return refusingCells(this.#undeclared(property));
      const column = makeColumn(`${this.name}.${property}`, codec, role === "publish");
      column.idAt = (row) => (row < 0 ? undefined : this.idAt(row));
      this.byProperty.set(property, column);
      return column;
    });
    this.columns = [...this.byProperty.values()];
    GoneRows.standForColumns(this.#cells.length);
  }

  /** How many agents there are. They are then the rows from 0 up, in id order. */
  get size(): number {
    if (this.#gaps > 0 || this.#sorted < this.#count) this.#sort();
    return this.#count;
  }

  /** Changes whenever a row is added, removed or moved. */
  get version(): number {
    return this.#version;
  }

  /** The objects in id order. The list is never changed, so a loop over it may create and delete. */
  get objects(): readonly HlaObject[] {
    return (this.#list ??= this.listObjects());
  }

  /** Looks up the handles of its class and attributes. */
  bind(rti: RtiAmbassador): { objectClass: number; attributes: number[] } {
    const objectClass = rti.getObjectClassHandle(this.type.fom.name);
    const attributes = this.type.fom.members.flatMap(({ name, property }) => {
      const column = this.byProperty.get(property);
      return column ? [(column.attribute = rti.getAttributeHandle(objectClass, name))] : [];
    });
    return { objectClass, attributes };
  }

  /** A new list of the objects in id order. */
  listObjects(): HlaObject[] {
    const { size } = this;
    const list = (this.#objects?.slice(0, size) ?? new Array(size)) as (HlaObject | undefined)[];
    if (list.includes(undefined)) for (let row = 0; row < size; row++) list[row] = this.objectAt(row);
    return list as HlaObject[];
  }

  /** `listObjects` for a table whose rows all have their objects. It leaves the gaps, which cost less than closing them. */
  listExisting(): HlaObject[] {
    if (this.#gaps === 0 || this.#sorted < this.#count) return this.listObjects();
    const objects = this.#objects!;
    const list = new Array<HlaObject>(this.#count - this.#gaps);
    // A sum in place of a branch, since the processor cannot predict who has died.
    for (let row = 0, at = 0; at < list.length; row++) at += +((list[at] = objects[row]!) !== undefined);
    return list;
  }

  objectAt(row: number): HlaObject {
    const objects = (this.#objects ??= new Array<HlaObject | undefined>(this.#handles.length));
    return (objects[row] ??= new this.type(this, this.#cells, row));
  }

  /** A row's object, if one has been made. */
  existingAt(row: number): HlaObject | undefined {
    return this.#objects?.[row];
  }

  idAt(row: number): string {
    return this.ids.idAt(row);
  }

  nameAt(row: number): string {
    return this.ids.stemAt(row).prefix + this.ids.idAt(row);
  }

  handleAt(row: number): number {
    return this.#handles[row];
  }

  setHandle(row: number, handle: number): void {
    this.#handles[row] = handle;
    this.#hasHandles = true;
    this.#index.clear();
    this.#version++;
  }

  /** A copy of the handles of some rows. */
  handlesOf({ count, first, list }: Rows): Float64Array {
    if (!list) return this.#handles.slice(first, first + count);
    const handles = new Float64Array(count);
    for (let i = 0; i < count; i++) handles[i] = this.#handles[list[i]];
    return handles;
  }

  column(property: string): AttributeColumn {
    const column = this.byProperty.get(property);
    if (column) return column;
    const names = this.type.fom.members.map((member) => member.property);
    if (names.includes(property)) throw new TypeError(this.#undeclared(property));
    throw unknownName(`The FOM gives ${this.name} no attribute "${property}".`, property, names);
  }

  /** One attribute of all the objects, in id order, as a typed array over the store. */
  numbers(property: string): NumberArray {
    const column = this.column(property);
    if (column instanceof PackedColumn) return column.firstRows(this.size);
    throw new TypeError(`${column.label} has no bulk view: only numbers, and records of numbers of one kind, have.`);
  }

  /** Adds a column that no accessor reads. */
  keep(column: AttributeColumn): void {
    column.move({ runs: [], before: 0, capacity: this.#handles.length, inPlace: false });
    this.columns.push(column);
  }

  /** Shows the listener each object just before it goes, while its attributes can still be read. */
  beforeRemove(listener: (object: HlaObject) => void): void {
    this.#removeListeners.push(listener);
  }

  /** Makes room for so many more rows. */
  reserve(more: number): void {
    const before = this.#count;
    if (before + more <= this.#handles.length) return;
    const capacity = Math.max(LEAST_CAPACITY, 2 * this.#handles.length, before + more);
    this.#move({ runs: [0, before], before, capacity, inPlace: false });
  }

  /** Adds a row with the initial values, and returns it. */
  add(stem: IdStem, number: number, handle: number): number {
    const row = this.#count;
    if (row === this.#handles.length) this.reserve(1);
    if (row === HUGE_TABLE) keepHeapSmall();
    this.ids.set(row, stem, number);
    this.#handles[row] = handle;
    this.#hasHandles ||= handle !== 0;
    if (this.wouldBeLast(stem, number) || (this.#sorted === row && this.ids.compareRows(row - 1, row) <= 0))
      this.#sorted++;
    this.#changed();
    return this.#count++;
  }

  /** A quick test that the rows are in id order, and all less than this id. If it says no, they may still be. */
  wouldBeLast(stem: IdStem, number: number): boolean {
    const count = this.#count;
    return this.#sorted === count && (count === 0 || this.ids.precedes(count - 1, stem, number));
  }

  addNamed(name: string, handle: number): number {
    return this.add(...this.#parse(name), handle);
  }

  /** Give the row's object if it is at hand. */
  remove(row: number, object = this.#objects?.[row]): void {
    if (this.#removeListeners.length > 0) {
      object ??= this.objectAt(row);
      for (const listener of this.#removeListeners) listener(object);
      row = object.$row;
    }
    if (object) {
      const { ids, streams } = this;
      const handle = this.#hasHandles ? this.#handles[row] : 0;
      this.#objects![row] = undefined;
      this.#markGone(object, ids.stemAt(row), ids.numberAt(row), handle, streams.progress(row));
    }
    this.#handles[row] = GONE;
    this.#gaps++;
    this.#changed();
  }

  /** An object as `remove` leaves it, for a checkpoint that holds one. */
  makeGone(name: string, handle: number): HlaObject {
    const object = new this.type(this, this.#cells, 0);
    this.#markGone(object, ...this.#parse(name), handle, 0);
    return object;
  }

  /** Closes the gaps if they are many. A table that nobody reads would otherwise grow for ever. */
  compact(): void {
    if (this.#gaps > LEAST_CAPACITY && 2 * this.#gaps > this.#count) this.#sort();
  }

  holds(object: HlaObject): boolean {
    return object.$table === this;
  }

  /** The row of an instance, or -1. It is found at once if it is one of the few after the row `after`. */
  rowOfHandle(handle: number, after = this.#count): number {
    const end = Math.min(after + LOOK_AHEAD, this.#count);
    for (let row = after + 1; row < end; row++) if (this.#handles[row] === handle) return row;
    return this.#index.find(handle, this.#handles, this.#count);
  }

  /** The row that has this id, or -1. */
  rowOfId(id: string): number {
    const [stem, number] = this.ids.parse("", id, false);
    return this.rowOf(stem, number);
  }

  rowOf(stem: IdStem, number: number): number {
    const { ids } = this;
    const sorted = this.#sorted;
    // A new id is mostly the greatest.
    if (sorted > 0 && ids.compare(sorted - 1, stem, number) >= 0) {
      let row = ids.firstFrom(stem, number, 0, sorted);
      for (; row < sorted && ids.compare(row, stem, number) === 0; row++) if (this.#handles[row] !== GONE) return row;
    }
    if (sorted === this.#count) return -1;
    for (let row = Math.max(sorted, this.#unsortedUpTo); row < this.#count; row++)
      this.#unsorted.set(ids.idAt(row), row);
    this.#unsortedUpTo = this.#count;
    const row = this.#unsorted.get(number < 0 ? stem.text : stem.text + number);
    return row !== undefined && this.#handles[row] !== GONE ? row : -1;
  }

  /** The place in id order of the instance that an object of any table stands for, or else of its id, or -1. */
  indexOf(object: { readonly id: string }): number {
    const { size } = this;
    const { $row, $table } = object as HlaObject;
    const handle = $row >= 0 ? $table.handleAt($row) : 0;
    if (handle > 0 && $row < size && this.#handles[$row] === handle) return $row;
    const row = handle > 0 ? this.rowOfHandle(handle) : -1;
    return row >= 0 ? row : this.rowOfId(object.id);
  }

  save(rows: Rows = { count: this.size, first: 0 }): SavedObjects {
    const each = <T>(read: (row: number) => T): T[] =>
      Array.from({ length: rows.count }, (_, i) => read(rows.list ? rows.list[i] : rows.first + i));
    return {
      names: each((row) => this.nameAt(row)),
      handles: each((row) => this.#handles[row]),
      memories: each((row) => {
        const { $memory, $state: state } = this.existingAt(row) ?? {};
        return $memory ? Object.assign($memory, { state }) : state && { state };
      }),
      columns: this.columns.map((column) => column.encode(rows)),
    };
  }

  /** Adds saved objects, and returns their rows, which follow each other. */
  load({ names, handles, memories, columns }: SavedObjects): Rows {
    const rows = { count: names.length, first: this.#count };
    this.reserve(rows.count);
    names.forEach((name, index) => {
      const row = this.addNamed(name, handles[index]);
      const memory = memories[index];
      if (!memory) return;
      const object = this.objectAt(row);
      object.$state = memory.state;
      if (memory.children || memory.place) object.$memory = memory;
    });
    for (const column of this.columns) {
      // A column of last sent values has the negative of its attribute's handle, and starts from that attribute's values.
      const saved =
        columns.find(({ attribute }) => attribute === column.attribute) ??
        columns.find(({ attribute }) => attribute === -column.attribute);
      if (saved && rows.count > 0) column.decode(saved, rows);
    }
    return rows;
  }

  #parse(name: string): [stem: IdStem, number: number] {
    const start = name.indexOf("#") + 1;
    return this.ids.parse(name.slice(0, start), name.slice(start));
  }

  #markGone(object: HlaObject, stem: IdStem, number: number, handle: number, progress: number): void {
    const offset = number >= 0 && number < MAX_GONE_OFFSET ? number | 0 : 0;
    if (!this.#gone?.isFor(stem, number - offset, handle, progress))
      this.#gone = new GoneRows(this, this.#key, stem, number - offset, handle, progress);
    object.$table = object.$columns = this.#gone;
    object.$row = -1 - offset;
  }

  #changed(): void {
    this.#list = undefined;
    this.#version++;
  }

  #sort(): void {
    const before = this.#count;
    const count = before - this.#gaps;
    const capacity = 8 * count < this.#handles.length ? Math.max(LEAST_CAPACITY, 2 * count) : this.#handles.length;
    const inPlace = this.#sorted === before && capacity === this.#handles.length;
    const rows = this.#sorted === before ? rowsExcept(this.#handles, GONE, before, count) : undefined;
    const runs = rows ? [] : this.#runsInIdOrder();
    this.#move({ runs, rows: rows ?? rowsOfRuns(runs, count), before, capacity, inPlace });
    const objects = this.#objects;
    for (let row = runs[0] === 0 ? runs[1] : 0; objects && row < count; row++) {
      const object = objects[row];
      if (object !== undefined) object.$row = row;
    }
    this.#count = this.#sorted = count;
    this.#gaps = this.#unsortedUpTo = 0;
    if (this.#unsorted.size > 0) this.#unsorted.clear();
    this.#index.clear();
    this.#version++;
  }

  /** Merges the added rows into the sorted ones, with few comparisons where few were added. */
  #runsInIdOrder(): number[] {
    const { ids } = this;
    const handles = this.#handles;
    const sorted = this.#sorted;
    const runs: number[] = [];
    let next = -1;
    const put = (from: number, to: number): void => {
      for (let row = from; row < to; row++) {
        if (handles[row] === GONE) continue;
        if (row === next) runs[runs.length - 1]++;
        else runs.push(row, 1);
        next = row + 1;
      }
    };
    const added: number[] = [];
    for (let row = sorted; row < this.#count; row++) if (handles[row] !== GONE) added.push(row);
    let from = 0;
    for (const row of added.sort((a, b) => ids.compareRows(a, b))) {
      let to = ids.firstFrom(ids.stemAt(row), ids.numberAt(row), from, sorted);
      while (to < sorted && ids.compareRows(to, row) <= 0) to++;
      put(from, to);
      put(row, row + 1);
      from = to;
    }
    put(from, sorted);
    return runs;
  }

  #move(move: RowMove): void {
    for (const column of this.columns) column.move(move);
    this.ids.move(move);
    this.streams.move(move);
    this.#handles = moveNumbers(this.#handles, 1, move);
    this.#objects &&= moveItems(this.#objects, move);
  }

  #undeclared(property: string): string {
    return `This federate's SOM does not ${this.#role === "publish" ? "publish" : "subscribe to"} ${this.name}.${property}.`;
  }
}

/** Notices where a list of rows has no gaps, since those are copied in one go. */
export function toRows(list: ArrayLike<number>): Rows {
  const count = list.length;
  const first = count > 0 ? list[0] : 0;
  for (let i = 0; i < count; i++) if (first < 0 || list[i] !== first + i) return { count, first, list };
  return { count, first, list: undefined };
}
