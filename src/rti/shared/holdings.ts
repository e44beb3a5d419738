import { refuse } from "../exceptions.js";
import type { ClassEntry } from "./catalogue.js";

/** Who owns an instance attribute, and how that owner sends it. */
export interface Holding {
  readonly owner: number;
  readonly order: number;
  readonly transportation: number;
  /** Its update regions. With none, it is in the default region. */
  readonly regions: readonly number[];
}

/** An instance's owned attributes. Instances that were registered alike share one, so a change makes a copy. */
export type Holdings = ReadonlyMap<number, Holding>;

export const NO_HOLDINGS: Holdings = new Map();

/** Holdings with these attributes added as the FOM describes them. */
export function withOwner(holdings: Holdings, of: ClassEntry, attributes: Iterable<number>, owner: number): Holdings {
  const result = new Map(holdings);
  for (const attribute of attributes) {
    const { order, transportation } = of.member(attribute);
    result.set(attribute, { owner, order, transportation, regions: [] });
  }
  return result;
}

export function without(holdings: Holdings, attributes: readonly number[]): Holdings {
  const left = [...holdings].filter(([attribute]) => !attributes.includes(attribute));
  return left.length > 0 ? new Map(left) : NO_HOLDINGS;
}

/** What is left to the others. It makes nothing where the owner has all or none, as at most deaths. */
export function withoutOwner(holdings: Holdings, owner: number): Holdings {
  let owned = 0;
  for (const holding of holdings.values()) if (holding.owner === owner) owned++;
  if (owned === 0) return holdings;
  return owned === holdings.size ? NO_HOLDINGS : without(holdings, ownedBy(holdings, owner));
}

export function changed(
  holdings: Holdings,
  attributes: readonly number[],
  change: (holding: Holding) => Partial<Holding>,
): Holdings {
  const result = new Map(holdings);
  for (const [attribute, holding] of holdings) {
    if (attributes.includes(attribute)) result.set(attribute, { ...holding, ...change(holding) });
  }
  return result;
}

export function ownedBy(holdings: Holdings, owner: number): number[] {
  const attributes = [];
  for (const [attribute, holding] of holdings) if (holding.owner === owner) attributes.push(attribute);
  return attributes;
}

export function notOwned(objectClass: ClassEntry, object: string, attribute: number): never {
  return refuse("AttributeNotOwned", `This federate does not own ${objectClass.describe(attribute)} of "${object}".`);
}

export function notKnown(object: number): never {
  return refuse("ObjectInstanceNotKnown", `This federate knows no object instance with the handle ${object}.`);
}

export function noPrivilege(object: string): never {
  return refuse("DeletePrivilegeNotHeld", `This federate does not own HLAprivilegeToDeleteObject of "${object}".`);
}
