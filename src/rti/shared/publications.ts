import { PRIVILEGE } from "../../omt/model.js";
import { refuse } from "../exceptions.js";
import type { HandleList } from "../vocabulary.js";
import type { Catalogue, ClassEntry } from "./catalogue.js";
import { changed, type Holdings, NO_HOLDINGS, without, withOwner } from "./holdings.js";

type Directed = Map<number, { delete(interaction: number): boolean }>;

/** What a federate publishes. The RTI and the ambassador each keep it by the rules of this file. */
export interface Publisher {
  /** Its attributes by class, as the holdings that a new instance starts with. */
  readonly publications: Map<number, Holdings>;
  readonly interactions: {
    /** How it sends each class. */
    readonly plain: Map<number, InteractionDelivery>;
    /** By object class, the interaction classes that it directs at instances. */
    readonly directed: Map<number, Set<number>>;
  };
}

interface InteractionDelivery {
  order: number;
  transportation: number;
}

/** The same publications for another federate. */
export function withNewOwner({ publications }: Publisher, owner: number): Publisher["publications"] {
  const copy = (holdings: Holdings): Holdings => changed(holdings, [...holdings.keys()], () => ({ owner }));
  return new Map(Array.from(publications, ([objectClass, holdings]) => [objectClass, copy(holdings)]));
}

export function publish(publisher: Publisher, of: ClassEntry, attributes: HandleList, owner: number): void {
  const before = publisher.publications.get(of.handle) ?? NO_HOLDINGS;
  publisher.publications.set(
    of.handle,
    withOwner(before, of, [of.memberNamed(PRIVILEGE).handle, ...attributes], owner),
  );
}

/** The published attributes that go with these, or all. The delete privilege goes with the last of the others. */
export function withdrawn(publisher: Publisher, of: ClassEntry, attributes?: HandleList): number[] {
  const published = [...(publisher.publications.get(of.handle)?.keys() ?? [])];
  const keepsSome = published.some((it) => attributes?.includes(it) === false && of.member(it).name !== PRIVILEGE);
  return keepsSome ? published.filter((attribute) => attributes!.includes(attribute)) : published;
}

export function unpublish({ publications }: Publisher, of: ClassEntry, attributes: HandleList): void {
  const left = without(publications.get(of.handle) ?? NO_HOLDINGS, attributes);
  if (left.size > 0) publications.set(of.handle, left);
  else publications.delete(of.handle);
}

export function publicationOf({ publications }: Publisher, { handle, name }: ClassEntry): Holdings {
  return publications.get(handle) ?? refuse("ObjectClassNotPublished", `This federate does not publish ${name}.`);
}

export function checkPublished(publisher: Publisher, of: ClassEntry, attributes: HandleList): void {
  const published = publicationOf(publisher, of);
  const missing = attributes.find((attribute) => !published.has(attribute));
  if (missing !== undefined) refuse("AttributeNotPublished", `This federate does not publish ${of.describe(missing)}.`);
}

export function publishInteraction({ interactions: { plain } }: Publisher, entry: ClassEntry): void {
  const { handle, order, transportation } = entry;
  if (!plain.has(handle)) plain.set(handle, { order, transportation });
}

export function publishedInteraction({ interactions }: Publisher, { handle, name }: ClassEntry): InteractionDelivery {
  return (
    interactions.plain.get(handle) ?? refuse("InteractionClassNotPublished", `This federate does not publish ${name}.`)
  );
}

/** Checks that the FOM lets these interaction classes be directed at instances of the object class. */
export function checkDirected(catalogue: Catalogue, objectClass: number, interactions: HandleList = []): void {
  const target = catalogue.objects.get(objectClass);
  for (const handle of interactions) {
    const { name } = catalogue.interactions.get(handle);
    if (target.directedInteractions.includes(name)) continue;
    refuse("InteractionClassNotDefined", `The FOM does not let ${name} be directed at ${target.name}.`);
  }
}

export function publishDirected(publisher: Publisher, catalogue: Catalogue, target: number, handles: HandleList): void {
  const { directed } = publisher.interactions;
  checkDirected(catalogue, target, handles);
  directed.set(target, new Set([...(directed.get(target) ?? []), ...handles]));
}

/** Drops some, or all, of the directed interactions that a publication or a subscription lists for a class. */
export function dropDirected(directed: Directed, catalogue: Catalogue, target: number, handles?: HandleList): void {
  checkDirected(catalogue, target, handles);
  if (!handles) directed.delete(target);
  else for (const handle of handles) directed.get(target)?.delete(handle);
}

/** Checks that the federate may direct the interaction at an instance that it knows as `target`. */
export function checkPublishedDirected({ interactions }: Publisher, entry: ClassEntry, target: ClassEntry): void {
  if (target.lineage.some((ancestor) => interactions.directed.get(ancestor)?.has(entry.handle))) return;
  refuse("InteractionClassNotPublished", `This federate does not publish ${entry.name} for ${target.name}.`);
}

export function checkParameters(entry: ClassEntry, values: ReadonlyMap<number, unknown>): void {
  for (const parameter of values.keys()) entry.member(parameter);
}
