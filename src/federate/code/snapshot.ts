import { Random } from "../../agents/random.js";
import { Vector } from "../../agents/vector.js";
import { HlaInteraction } from "../store/classes.js";
import { privateFields, type PrivateFields } from "./scope.js";

/** What an object holds itself, one level deep. */
export interface Contents {
  /** Of an array, a set or a date. A map has its keys and values in turn. */
  readonly items?: readonly unknown[];
  readonly bytes?: Uint8Array;
  readonly fields: ReadonlyMap<PropertyKey, unknown>;
}

export interface SnapshotEntry extends Contents {
  /** Where it was first found. The key of an item is a number. */
  readonly parent?: object;
  readonly key: PropertyKey;
}

export const isObject = (value: unknown): value is object =>
  typeof value === "function" || (typeof value === "object" && value !== null);

export const sourceOf = (code: unknown): string => Function.prototype.toString.call(code);

/** The classes whose objects hold nothing but what `contentsOf` gives, and can be made again from that. */
export const PLAIN_CLASSES = new Map<string, new () => object>(
  Object.entries({ Object, Array, Map, Set, Date, Vector, HlaInteraction } as Record<string, unknown>) as never,
);
const PLAIN = new Set<unknown>(PLAIN_CLASSES.values());
const NO_FIELDS: Contents["fields"] = new Map();
const OF_EVERY_FUNCTION = new Set<PropertyKey>(["name", "length", "arguments", "caller"]);
/** A random stream's progress, as if it were a field. */
const PROGRESS = "#progress";

/** What `$save` has returned, as if it were a field. */
export const SAVED = "#saved";

/** One of fusim's objects that holds some of a model's state, such as a space or a field. */
export interface SelfSaving {
  /** Plain data, which may hold agents. If it is a new object and not undefined, it counts as changed. */
  $save(): unknown;
  $load(saved: unknown): void;
}

export const savesItself = (object: object): object is SelfSaving => "$save" in object && !isPrototype(object);

/** Tells the model's own functions and classes from those of fusim, Node and packages. */
export class OwnCode {
  readonly #known = new WeakMap<object, boolean>();
  readonly #bySource = new Map<string, boolean>();
  readonly #texts: readonly string[];

  constructor(texts: readonly string[]) {
    this.#texts = texts;
  }

  has(code: object): boolean {
    let isOwn = this.#known.get(code);
    if (isOwn !== undefined) return isOwn;
    if (typeof code !== "function") return false;
    const source = sourceOf(code);
    isOwn = this.#bySource.get(source) ?? this.#texts.some((text) => text.includes(source));
    this.#bySource.set(source, isOwn);
    this.#known.set(code, isOwn);
    return isOwn;
  }

  /** The nearest class of an object that is not the model's. */
  baseOf(object: object): { readonly name: string } {
    for (let at = Object.getPrototypeOf(object); at; at = Object.getPrototypeOf(at))
      if (Object.hasOwn(at, "constructor") && !this.has(at.constructor)) return at.constructor;
    return Object;
  }

  #extends(object: object): boolean {
    for (let at = Object.getPrototypeOf(object); at; at = Object.getPrototypeOf(at))
      if (Object.hasOwn(at, "constructor") && this.has(at.constructor)) return true;
    return false;
  }

  /** Whether `contentsOf` shows all that it holds, closures apart. */
  shows(object: object): boolean {
    if (typeof object === "function") return this.has(object);
    return bytesOf(object) !== undefined || isPrototype(object) || PLAIN.has(this.baseOf(object));
  }

  contentsOf(object: object): Contents {
    const bytes = bytesOf(object);
    if (bytes) return { bytes, fields: NO_FIELDS };
    const prototype = Object.getPrototypeOf(object);
    if (prototype === Array.prototype) return { items: (object as unknown[]).slice(), fields: NO_FIELDS };
    if (object instanceof Random) return { fields: new Map([[PROGRESS, object.progress]]) };
    if (savesItself(object)) return { fields: new Map([[SAVED, object.$save()]]) };
    const isFunction = typeof object === "function";
    // A prototype is taken as fixed. So are the fields of others' objects, unless the model has made a subclass.
    const isFixed = isFunction ? !this.has(object) : isPrototype(object);
    if (isFixed) return { fields: NO_FIELDS };
    if (prototype !== Object.prototype && !this.shows(object) && !(object instanceof RegExp))
      if (!this.#extends(object)) return { fields: NO_FIELDS };

    const fields = new Map<PropertyKey, unknown>();
    for (const key of Reflect.ownKeys(object)) {
      if (isFunction ? OF_EVERY_FUNCTION.has(key) : Array.isArray(object) && /^(\d+|length)$/.test(String(key)))
        continue;
      const { value, get } = Object.getOwnPropertyDescriptor(object, key)!;
      // That of a generator function is no class's.
      if (isFunction && key === "prototype" && !isPrototype(value)) continue;
      fields.set(key, get ?? value);
    }
    if (prototype === Object.prototype && !privateFields.has(object)) return { fields };
    for (const [suffix, { read }] of privateLevels(object))
      for (const [name, value] of Object.entries(read(object))) fields.set(name + suffix, value);
    return { items: itemsOf(object), fields };
  }
}

function isPrototype(object: object): boolean {
  return Object.hasOwn(object, "constructor") && object.constructor?.prototype === object;
}

/** A subclass may use a private name again, so names are marked with their depth. */
export function privateLevels(object: object): [suffix: string, fields: PrivateFields][] {
  const levels = [];
  for (let at: object | null = object; at; at = typeof object === "function" ? null : Object.getPrototypeOf(at))
    if (privateFields.has(at)) levels.unshift(privateFields.get(at)!);
  return levels.map((fields, depth) => ["'".repeat(depth), fields]);
}

export function setField(object: object, key: string, value: unknown): void {
  if (object instanceof Random) return void (object.progress = value as number);
  const levels = key.startsWith("#") || privateFields.has(object) ? privateLevels(object) : [];
  const name = key.replace(/'+$/, "");
  const level = levels[key.length - name.length]?.[1];
  if (level && name in level.read(object)) level.write(object, name, value);
  // A sealed object's fields and a RegExp's lastIndex can be set, but not defined.
  else if (!Reflect.defineProperty(object, key, { value, writable: true, enumerable: true, configurable: true }))
    Reflect.set(object, key, value);
}

export function bytesOf(object: object): Uint8Array | undefined {
  if (ArrayBuffer.isView(object)) return new Uint8Array(object.buffer, object.byteOffset, object.byteLength);
  return object instanceof ArrayBuffer ? new Uint8Array(object) : undefined;
}

function itemsOf(object: object): unknown[] | undefined {
  if (object instanceof Map) return [...object].flat();
  if (object instanceof Date) return [object.getTime()];
  return object instanceof Set || Array.isArray(object) ? [...object] : undefined;
}

export function sameItems(a: Contents, b: Contents): boolean {
  if (a.bytes) return Buffer.compare(a.bytes, b.bytes!) === 0;
  return !a.items || (a.items.length === b.items!.length && a.items.every((each, at) => Object.is(each, b.items![at])));
}

/** All the objects that can be reached from some roots, with what each held at one moment. */
export class Snapshot {
  readonly entries = new Map<object, SnapshotEntry>();
  readonly #earlier?: Snapshot;

  /** `earlier` has the objects that need no second copy. `skip` is a field of the roots to leave out. */
  constructor(
    readonly code: OwnCode,
    readonly roots: ReadonlyMap<string, object>,
    earlier?: Snapshot,
    skip?: (root: object, key: PropertyKey) => boolean,
  ) {
    this.#earlier = earlier;
    const add = (value: unknown, key: PropertyKey, parent?: object): void => {
      if (!isObject(value) || this.get(value)) return;
      const { items, bytes, fields } = code.contentsOf(value);
      this.entries.set(value, { items, bytes: bytes?.slice(), fields, parent, key });
    };
    roots.forEach((root, name) => add(root, name));
    // A map's loop also visits what is added during it.
    for (const [object, { items, fields, parent }] of this.entries) {
      items?.forEach((item, index) => add(item, index, object));
      for (const [key, value] of fields) if (parent || !skip?.(object, key)) add(value, key, object);
    }
  }

  get(object: object): SnapshotEntry | undefined {
    return this.entries.get(object) ?? this.#earlier?.get(object);
  }

  get isUnchanged(): boolean {
    for (const [object, before] of this.entries) {
      const now = this.code.contentsOf(object);
      if (!sameItems(before, now) || now.fields.size !== before.fields.size) return false;
      for (const [key, value] of now.fields) if (!Object.is(value, before.fields.get(key))) return false;
    }
    return true;
  }
}
