import { UserError } from "../../diagnostics/diagnostic.js";
import { shapesOf } from "../../encoding/shapes.js";
import type { InteractionSet } from "../../federate/interaction-set.js";
import type { ObjectSet } from "../../federate/object-set.js";
import type { FederateServices } from "../../federate/services.js";
import type { ClassInfo, HlaInteraction, HlaObject } from "../../federate/store/classes.js";
import { dynamicInteractionClass, dynamicObjectClass, type Untyped } from "../../federate/store/dynamic-classes.js";
import { layoutOf } from "../../federate/store/flat-columns.js";
import { findClass, leafName } from "../../omt/lookup.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import { kindOfShape, type RecordKind, type ValueKind } from "./kinds.js";

type Role = "publish" | "subscribe";

/** A class that some routes use. Its `set` is there once all of them have said what they need. */
export interface Used<S> {
  readonly name: string;
  readonly info: ClassInfo;
  /** Its attributes or parameters, as a record. */
  readonly kind: RecordKind;
  readonly needs: Record<Role, Set<string>>;
  set: S;
}

export type UsedObjects = Used<ObjectSet<Untyped<HlaObject>, string, string>>;
export type UsedInteractions = Used<InteractionSet<Untyped<HlaInteraction>>>;

export function need(used: Used<unknown>, role: Role, properties: readonly string[]): void {
  // Objects can be neither seen nor made without an attribute, and for an interaction any name will do.
  const some = properties.length > 0 ? properties : [used.info.members[0]?.property ?? ""];
  for (const property of some) used.needs[role].add(property);
}

/** Gathers what the routes need of the FOM, so that each class is declared once. */
export class Classes {
  readonly #objects = new Map<string, UsedObjects>();
  readonly #interactions = new Map<string, UsedInteractions>();
  readonly #services: FederateServices;

  constructor(services: FederateServices) {
    this.#services = services;
  }

  objects(name: string): UsedObjects {
    const { fom } = dynamicObjectClass(this.#services.model, name.trim());
    if (fom.members.length === 0) throw new UserError(`${name} has no attributes`);
    return this.#use(this.#objects, fom);
  }

  interactions(name: string): UsedInteractions {
    return this.#use(this.#interactions, dynamicInteractionClass(this.#services.model, name.trim()).fom);
  }

  /** Whether the FOM lets an interaction be directed at the objects of a class. */
  directs(interactions: UsedInteractions, objects: UsedObjects): boolean {
    const classes = this.#services.model.objectClasses;
    for (let name: string | undefined = objects.info.name; name; name = findClass(classes, name).parent)
      if (findClass(classes, name).directedInteractions?.includes(interactions.info.name)) return true;
    return false;
  }

  declare(): void {
    const services = this.#services;
    for (const [name, used] of this.#objects) {
      const sharing = { publish: [...used.needs.publish], subscribe: [...used.needs.subscribe] };
      used.set = services.objects(name, sharing);
    }
    for (const [name, used] of this.#interactions) {
      const sharing = { publish: used.needs.publish.size > 0, subscribe: used.needs.subscribe.size > 0 };
      used.set = services.interactions(name, sharing);
    }
  }

  #use<S>(all: Map<string, Used<S>>, info: ClassInfo): Used<S> {
    return getOrInsert(all, info.name, () => {
      const { model } = this.#services;
      const kindOf = (type?: string): ValueKind => kindOfShape(type === undefined ? type : shapesOf(model).of(type));
      const fields = layoutOf(model, info).map(({ property, dataType }) => [property, kindOf(dataType)] as const);
      const kind: RecordKind = { is: "record", fields: new Map(fields) };
      const needs = { publish: new Set<string>(), subscribe: new Set<string>() };
      return { name: leafName(info.name), info, kind, needs, set: undefined as S };
    });
  }
}
