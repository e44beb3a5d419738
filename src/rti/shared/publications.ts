import { refuse } from "../exceptions.js";
import type { Catalogue, ClassEntry } from "./catalogue.js";

/** A federate's published interaction classes. */
export interface InteractionPublications {
  /** How it sends each class. */
  readonly plain: Map<number, { order: number; transportation: number }>;
  /** By object class, the interaction classes that it directs at instances. */
  readonly directed: Map<number, Set<number>>;
}

export function newInteractionPublications(): InteractionPublications {
  return { plain: new Map(), directed: new Map() };
}

export function publishInteraction({ plain }: InteractionPublications, catalogue: Catalogue, handle: number): void {
  const { order, transportation } = catalogue.interactions.get(handle);
  if (!plain.has(handle)) plain.set(handle, { order, transportation });
}

export function publishedInteraction(
  { plain }: InteractionPublications,
  catalogue: Catalogue,
  handle: number,
): { order: number; transportation: number } {
  return (
    plain.get(handle) ??
    refuse("InteractionClassNotPublished", `This federate does not publish ${catalogue.interactions.get(handle).name}.`)
  );
}

/** Checks that the FOM lets these interaction classes be directed at instances of the object class. */
export function checkDirected(catalogue: Catalogue, objectClass: number, interactions: readonly number[]): void {
  const target = catalogue.objects.get(objectClass);
  for (const handle of interactions) {
    const { name } = catalogue.interactions.get(handle);
    if (target.directedInteractions.includes(name)) continue;
    refuse("InteractionClassNotDefined", `The FOM does not let ${name} be directed at ${target.name}.`);
  }
}

export function publishDirected(
  { directed }: InteractionPublications,
  catalogue: Catalogue,
  objectClass: number,
  interactions: readonly number[],
): void {
  checkDirected(catalogue, objectClass, interactions);
  directed.set(objectClass, new Set([...(directed.get(objectClass) ?? []), ...interactions]));
}

/** Drops some, or all, of the directed interactions that a publication or a subscription lists for a class. */
export function dropDirected(
  directed: Map<number, { delete(interaction: number): boolean }>,
  catalogue: Catalogue,
  objectClass: number,
  interactions?: readonly number[],
): void {
  checkDirected(catalogue, objectClass, interactions ?? []);
  if (!interactions) directed.delete(objectClass);
  else for (const interaction of interactions) directed.get(objectClass)?.delete(interaction);
}

/** The interaction class, if the federate may direct it at an instance that it knows as `objectClass`. */
export function publishedDirected(
  { directed }: InteractionPublications,
  catalogue: Catalogue,
  objectClass: number,
  handle: number,
): ClassEntry {
  const entry = catalogue.interactions.get(handle);
  const target = catalogue.objects.get(objectClass);
  if (target.lineage.some((ancestor) => directed.get(ancestor)?.has(handle))) return entry;
  return refuse("InteractionClassNotPublished", `This federate does not publish ${entry.name} for ${target.name}.`);
}

export function checkParameters(catalogue: Catalogue, handle: number, values: ReadonlyMap<number, unknown>): void {
  const entry = catalogue.interactions.get(handle);
  for (const parameter of values.keys()) catalogue.interactions.member(entry, parameter);
}
