import { isRecord } from "../formats/json.js";
import type { Entity, EntityFields } from "./vocabulary.js";

const MAX_DEPTH = 64;
const MAX_NAME_LENGTH = 1000;
/** What `plain` has made, with how many levels it has. It is frozen, so it can be shared instead of copied again. */
const made = new WeakMap<object, number>();

/** A frozen copy that JSON carries exactly, so that a value is the same here as in another federate. */
export function plain<T>(value: T, label: string, depth = 0): T {
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  // Adding 0 turns -0 into 0, as JSON does.
  if (typeof value === "number" && Number.isFinite(value)) return (value + 0) as T;
  if (typeof value !== "object") return refuse(label, typeof value === "function" ? "a function" : String(value));
  const known = made.get(value);
  if (depth + (known ?? 1) > MAX_DEPTH)
    throw new TypeError(`${label} is nested more than ${MAX_DEPTH} deep, or holds itself.`);
  if (known) return value;

  let copy: unknown[] | EntityFields;
  if (Array.isArray(value)) copy = Array.from(value, (item) => plain(item, label, depth + 1));
  else if (Object.prototype.toString.call(value) !== "[object Object]") refuse(label, `a ${value.constructor.name}`);
  else {
    copy = {};
    for (const key of Object.keys(value)) {
      const field = (value as EntityFields)[key];
      if (key === "__proto__") throw new TypeError(`${label} cannot have a field "__proto__".`);
      if (field !== undefined) copy[key] = plain(field, depth === 0 ? `${label}.${key}` : label, depth + 1);
    }
  }
  let below = 0;
  for (const part of Object.values(copy))
    if (typeof part === "object" && part) below = Math.max(below, made.get(part)!);
  made.set(Object.freeze(copy), below + 1);
  return copy as T;
}

function refuse(label: string, what: string): never {
  throw new TypeError(
    `${label} holds ${what}. A world holds finite numbers, text, booleans, null, arrays and records.`,
  );
}

export function checkName(name: unknown, what: string): string {
  if (typeof name === "string" && name !== "" && name.length <= MAX_NAME_LENGTH) return name;
  throw new TypeError(`${what} must be a text of 1 to ${MAX_NAME_LENGTH} characters.`);
}

/** An entity with these fields. Its `id` and `kind` come first, and win over fields of those names. */
export function entityOf(kind: unknown, id: unknown, fields: unknown): Entity {
  const names = { id: checkName(id, "An entity's id"), kind: checkName(kind, "An entity's kind") };
  if (!isRecord(fields)) throw new TypeError(`The fields of ${names.id} must be a record.`);
  return plain({ ...names, ...fields, ...names }, names.id);
}

export function isSame(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "object" && typeof b === "object" && JSON.stringify(a) === JSON.stringify(b));
}
