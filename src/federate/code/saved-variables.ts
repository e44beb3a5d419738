import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { GridCell } from "../../agents/spaces/grid-cell.js";
import { builtFile } from "../../system/installation.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import type { Federate } from "../federate.js";
import type { Context } from "../run/context.js";
import { GoneRows, HlaObject } from "../store/classes.js";
import type { ObjectTable } from "../store/table.js";
import type { CodeCopy } from "./copy.js";
import { rebuiltByResumed } from "./rebuilt.js";
import {
  bytesOf,
  isObject,
  PLAIN_CLASSES,
  privateLevels,
  sameItems,
  SAVED,
  savesItself,
  setField,
  Snapshot,
  sourceOf,
} from "./snapshot.js";

/** A primitive value, or the index of an object's record. */
type Stored = unknown | [index: number];

interface ObjectRecord {
  /** One that is there before `start`: the record of what holds it, or -1 for a root, and its key there. */
  place?: [parent: number, key: string | number];
  /** One of the federate's tables, and the name of an object in it. */
  row?: [table: number, name: string];
  /** The same for an object that has left its table, and its handle. */
  gone?: [table: number, name: string, handle: number];
  cell?: [x: number, y: number];
  /** One that was made later: its built-in class, and the prototype if it has another. */
  base?: string;
  prototype?: Stored;
  isFrozen?: boolean;
  bytes?: unknown;
  items?: Stored[];
  /** The fields that changed, or all of them in order if `isWhole`. */
  fields?: [key: string, value: Stored][];
  isWhole?: boolean;
}

/** What has changed in a federate's fields and its modules' variables since it was made. */
export interface SavedMemory {
  readonly records: readonly ObjectRecord[];
  /** Each `state`, if some holds more than the checkpoint's own format keeps. */
  readonly states?: readonly (readonly [holder: Stored, state: Stored])[];
}

/** Its message completes "It keeps ...". */
export class CannotSave extends Error {}

const FEDERATE = "this";
const STATELESS = /^(RegExp|URL|TextEncoder|TextDecoder|NumberFormat|DateTimeFormat|Collator)$/;
const CLONED = new Set<unknown>([Object, Array, Map, Set, Date, RegExp].map(({ prototype }) => prototype));

/** Saves and restores whatever a model's code remembers. Make it before `start`. */
export class ModelMemory {
  readonly #snapshot: Snapshot;
  /** The spaces and crowds, which are not saved, since most models fill them again in each step. */
  readonly #refilled = new Map<{ readonly updates: number }, number>();
  #keepsStale?: object;
  readonly #federate: Federate;
  readonly #context: Context;
  readonly #copy: CodeCopy;

  constructor(federate: Federate, context: Context, copy: CodeCopy) {
    this.#federate = federate;
    this.#context = context;
    this.#copy = copy;
    const { snapshot } = copy;
    const roots = new Map([...snapshot.roots, [FEDERATE, federate]]);
    const earlier = snapshot.isUnchanged ? snapshot : undefined;
    this.#snapshot = new Snapshot(snapshot.code, roots, earlier, (root, key) => root === federate && key === "state");
    for (const each of [...this.#snapshot.entries.keys(), ...(earlier?.entries.keys() ?? [])])
      if ("update" in each && "updates" in each && !snapshot.code.shows(each)) this.#refilled.set(each as never, -1);
    if (this.#refilled.size > 0) context.lifecycle.beforeStep(() => this.#noteStale(true));
  }

  /** Throws `CannotSave` unless all can be shown to be saved. */
  save(): SavedMemory {
    const federate = this.#federate;
    const context = this.#context;
    const copy = this.#copy;
    const snapshot = this.#snapshot;
    const { code } = snapshot;
    if (copy.swapped.some((each) => !each.showsAll || !each.snapshot.isUnchanged))
      throw new CannotSave("variables in a file that was swapped in");
    this.#noteStale(false);
    const isRebuilt = rebuiltByResumed(federate, code);
    const tables = this.#tables();
    const records: ObjectRecord[] = [];
    const indices = new Map<object, number>();
    /** Each object that was met, with the field or variable that leads to it. */
    const met = new Map<object, string>();
    const waiting: object[] = [];
    const buffers = new Set<unknown>();

    const meet = (value: unknown, where: string): void => {
      if (!isObject(value) || met.has(value)) return;
      met.set(value, where);
      waiting.push(value);
    };
    const indexOf = (object: object): number => getOrInsert(indices, object, () => records.push({}) - 1);
    const store = (value: unknown, where: string): Stored => {
      if (typeof value === "symbol") throw new CannotSave(`a symbol in ${where}`);
      meet(value, where);
      return isObject(value) ? [indexOf(value)] : value;
    };

    const visit = (object: object, where: string): void => {
      const refuse = (what: string): never => {
        throw new CannotSave(`${what} in ${where}`);
      };
      const before = snapshot.get(object);
      if (object instanceof HlaObject && !before) {
        const { $table, $name, $state } = object;
        const table = tables.indexOf(($table instanceof GoneRows ? $table.origin : $table) as ObjectTable);
        if (table < 0) refuse("an object of another run");
        const record = records[indexOf(object)];
        if (object.$row >= 0) return void (record.row = [table, $name]);
        record.gone = [table, $name, object.$handle];
        return void (record.fields = $state && [["$state", store($state, where)]]);
      }
      if (object instanceof GridCell && !before) return void (records[indexOf(object)].cell = [object.x, object.y]);
      const hidden = this.#hiddenIn(object, before !== undefined);
      if (hidden) refuse(hidden);

      const now = code.contentsOf(object);
      const isRoot = before !== undefined && !before.parent;
      const kept = (key: PropertyKey): boolean =>
        !isRoot || !((object === federate && key === "state") || isRebuilt(String(key), object === federate));
      const nameOf = (key: PropertyKey): string =>
        !isRoot ? where : `the ${object === federate ? "field" : "variable"} "${String(key).replace(/'+$/, "")}"`;
      const fields = [...now.fields].filter(([key]) => kept(key));
      const oldKeys = [...(before?.fields.keys() ?? [])].filter(kept);
      const isWhole =
        !before || (!isRoot && oldKeys.some((key, at) => key !== fields[at]?.[0] && !/^#/.test(String(key))));
      const changed = fields.filter(
        ([key, value]) => isWhole || !before.fields.has(key) || !Object.is(value, before.fields.get(key)),
      );
      for (const [key, value] of fields) meet(value, nameOf(key));
      now.items?.forEach((item) => meet(item, where));
      const prototype = Object.getPrototypeOf(object);
      if (typeof object === "object" && prototype && Object.hasOwn(prototype, "constructor"))
        if (code.has(prototype.constructor)) meet(prototype.constructor, where);
      const hasNewItems = !before || !sameItems(before, now);
      if (!hasNewItems && !isWhole && changed.length === 0) return;

      const record = records[indexOf(object)];
      if (changed.some(([key]) => typeof key === "symbol")) refuse("a field named by a symbol");
      record.fields = changed.map(([key, value]) => [key as string, store(value, nameOf(key))]);
      record.isWhole = isWhole;
      if (hasNewItems) record.items = now.items?.map((item) => store(item, where));
      if (before) return void (record.bytes = hasNewItems ? now.bytes : undefined);
      if (now.bytes) {
        const buffer = (object as Uint8Array).buffer ?? object;
        const isShared = buffers.has(buffer) || buffer.byteLength > now.bytes.length;
        if (isShared && !Buffer.isBuffer(object)) refuse("a view of another array");
        buffers.add(buffer);
        return void (record.bytes = object);
      }
      if (privateLevels(object).length > 0) refuse(`a ${object.constructor.name} with #private fields`);
      const [name, base] = [...PLAIN_CLASSES].find(([, each]) => each === code.baseOf(object))!;
      Object.assign(record, { base: name, isFrozen: Object.isFrozen(object) });
      if (prototype !== base.prototype) record.prototype = store(prototype, where);
    };
    const visitAll = (): void => {
      for (let next; (next = waiting.pop());) visit(next, met.get(next)!);
    };

    snapshot.roots.forEach((root) => meet(root, "a field"));
    visitAll();
    const agents = context.declared.owned.flatMap(({ table }) => table.objects.filter((each) => each.$state));
    const holders = [federate, ...agents];
    const held = holders.map((each) => each.state);
    const states: SavedMemory["states"] = isClonable(held, met)
      ? undefined
      : holders.map((each) => [store(each, "a state"), store(each.state, "a state")]);
    visitAll();
    if (!isClonable([context.schedule.save()], met))
      throw new CannotSave("a scheduled event that has methods, or that a field or variable holds too");
    // A map's loop also visits what is added during it.
    for (const [object, index] of indices) {
      const { parent, key } = snapshot.get(object) ?? {};
      if (typeof key === "symbol") throw new CannotSave("a field named by a symbol");
      if (key !== undefined) records[index].place = [parent ? indexOf(parent) : -1, key];
    }
    return { records, states };
  }

  /** The tables must be loaded first. What edited code no longer has is left out. */
  load({ records, states = [] }: SavedMemory): void {
    const snapshot = this.#snapshot;
    const tables = this.#tables();
    const rows: Map<string, HlaObject>[] = [];
    const objects: unknown[] = [];
    const valueOf = (stored: Stored): unknown => (Array.isArray(stored) ? objectAt(stored[0]) : stored);
    const objectAt = (index: number): unknown => (objects[index] ??= find(records[index]));
    const find = ({ place, row, gone, cell, base, bytes, prototype }: ObjectRecord): unknown => {
      if (cell) return GridCell.at(...cell);
      if (gone) return tables[gone[0]].makeGone(gone[1], gone[2]);
      if (row) return (rows[row[0]] ??= new Map(tables[row[0]].objects.map((each) => [each.$name, each]))).get(row[1]);
      if (place) {
        const [parent, key] = place;
        if (parent < 0) return snapshot.roots.get(key as string);
        const holder = snapshot.get(objectAt(parent) as object);
        return typeof key === "number" ? holder?.items?.[key] : holder?.fields.get(key);
      }
      // What was read from a checkpoint is a view of its bytes.
      if (!base) return Buffer.isBuffer(bytes) ? Buffer.from(bytes) : ((bytes as Uint8Array).slice?.() ?? bytes);
      const type = PLAIN_CLASSES.get(base)!;
      const object = CLONED.has(type.prototype) ? new type() : Object.create(type.prototype);
      return prototype === undefined ? object : Object.setPrototypeOf(object, (valueOf(prototype) as object) ?? null);
    };

    const loads: (() => void)[] = [];
    records.forEach(({ place, bytes, items, fields = [], isWhole, isFrozen }, index) => {
      const object = objectAt(index);
      if (!isObject(object)) return;
      if (place && bytes) bytesOf(object)!.set(bytes as Uint8Array);
      if (items) setItems(object, items.map(valueOf));
      if (place && isWhole && !Array.isArray(object))
        for (const key of Object.keys(object)) Reflect.deleteProperty(object, key);
      for (const [key, value] of fields) {
        if (key === SAVED && savesItself(object)) loads.push(() => value !== undefined && object.$load(valueOf(value)));
        else setField(object, key, valueOf(value));
      }
      if (isFrozen) Object.freeze(object);
    });
    // Only now is what they saved whole.
    for (const load of loads) load();
    for (const [stored, state] of states) {
      const holder = valueOf(stored);
      if (holder instanceof HlaObject) holder.$state = valueOf(state) as HlaObject["state"];
      else if (holder) this.#federate.state = valueOf(state);
    }
  }

  /** What an object is, if it may hold more than its contents show. `isOld`: it was there before `start`. */
  #hiddenIn(object: object, isOld: boolean): string | undefined {
    const { code } = this.#snapshot;
    const { hasPackages } = this.#copy;
    if (typeof object === "function") {
      if (!isOld) return "a function that was made during the run";
      if (this.#copy.isClosure(object)) return "a function with variables of its own";
      const isKnown =
        code.has(object) || !hasPackages || isFusims(object) || sourceOf(object).includes("[native code]");
      return isKnown ? undefined : "a package's function";
    }
    if (code.shows(object) || (object === this.#federate && !hasPackages)) return undefined;
    const base = code.baseOf(object);
    const isFixed = (): boolean => STATELESS.test(base.name) || (typeof base === "function" && isFusims(base));
    return isOld && object !== this.#keepsStale && isFixed() ? undefined : `a ${base.name || "generator"}`;
  }

  #tables(): ObjectTable[] {
    return [...this.#context.declared.owned, ...this.#context.declared.known].map(({ table }) => table);
  }

  #noteStale(isNewStep: boolean): void {
    for (const [each, updates] of this.#refilled) {
      if (updates > 0 && each.updates === updates) this.#keepsStale = each;
      if (isNewStep) this.#refilled.set(each, each.updates);
    }
  }
}

function setItems(object: object, items: readonly unknown[]): void {
  if (object instanceof Date) object.setTime(items[0] as number);
  else if (Array.isArray(object)) {
    object.length = 0;
    items.forEach((item, index) => (object[index] = item));
    object.length = items.length;
  } else if (object instanceof Set) {
    Set.prototype.clear.call(object);
    for (const item of items) Set.prototype.add.call(object, item);
  } else if (object instanceof Map) {
    Map.prototype.clear.call(object);
    for (let at = 0; at < items.length; at += 2) Map.prototype.set.call(object, items[at], items[at + 1]);
  }
}

/** Whether V8's serialization gives these values back whole, and none of their objects is one of `elsewhere`. */
function isClonable(values: readonly unknown[], elsewhere: ReadonlyMap<object, unknown>): boolean {
  const objects = new Set(values.filter(isObject));
  for (const object of objects) {
    if (elsewhere.has(object)) return false;
    if (bytesOf(object)) continue;
    if (!CLONED.has(Object.getPrototypeOf(object))) return false;
    const parts = object instanceof Map ? [...object].flat() : object instanceof Set ? object : Object.values(object);
    for (const part of parts) if (isObject(part)) objects.add(part);
  }
  return true;
}

let builtCode: string[] | undefined;
const verdicts = new Map<string, boolean>();

/** fusim's own objects are fixed, or the checkpoint has their contents in any case. */
function isFusims(code: object): boolean {
  const [source, folder] = [sourceOf(code), dirname(builtFile("index"))];
  builtCode ??= readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".js"))
    .map((name) => readFileSync(join(folder, name), "utf8"));
  return getOrInsert(verdicts, source, () => builtCode!.some((text) => text.includes(source)));
}
