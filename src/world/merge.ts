import type { EntityChange, EntitySet } from "./entities.js";
import { isSame } from "./frozen-json.js";
import type { Entity, EntityFields } from "./vocabulary.js";

export const POLICIES = ["last", "first", "add", "fail"] as const;
/** What happens when two branches change one field. */
export type Policy = (typeof POLICIES)[number];

/** Two branches disagree, and the policy does not settle it. */
export class Conflict extends Error {}

/** Joins the changes that branches have made to `base`, in the order of the branches. */
export function merge(base: EntitySet, branches: readonly (readonly EntityChange[])[], policy: Policy): EntityChange[] {
  const merged = new Map<string, EntityChange>();
  for (const change of branches.flat()) {
    const earlier = merged.get(change.id);
    merged.set(change.id, earlier ? join(earlier, change, base.find(change.id), policy) : change);
  }
  return [...merged.values()];
}

function join(earlier: EntityChange, later: EntityChange, base: Entity | undefined, policy: Policy): EntityChange {
  const { id } = later;
  const [left, right] = [earlier, later].map((change) => changedFields(change, base));
  if (left && right) {
    const fields = { ...left };
    for (const [key, value] of Object.entries(right)) {
      const [start, first] = [base![key], fields[key]];
      if (!Object.hasOwn(fields, key)) fields[key] = value;
      else if (policy === "add" && typeof start === "number" && typeof first === "number" && typeof value === "number")
        fields[key] = first + (value - start);
      else fields[key] = choose(first, value, policy, `${id}.${key}`);
    }
    return { id, fields };
  }
  const destruction = [earlier, later].find(({ whole, fields }) => !whole && !fields);
  return destruction && policy !== "fail" ? destruction : choose(earlier, later, policy, id);
}

/** A change that drops a field carries the whole entity. Here that field is `undefined`. */
function changedFields({ whole, fields }: EntityChange, base: Entity | undefined): EntityFields | undefined {
  if (!whole || whole.kind !== base?.kind) return fields;
  const keys = Object.keys({ ...base, ...whole }).filter((key) => !isSame(base[key], whole[key]));
  return Object.fromEntries(keys.map((key) => [key, whole[key]]));
}

function choose<T>(earlier: T, later: T, policy: Policy, what: string): T {
  if (policy === "fail" && !isSame(earlier, later)) throw new Conflict(`they change ${what} in different ways`);
  return policy === "first" ? earlier : later;
}
