import { UserError } from "../diagnostics/diagnostic.js";
import { encode } from "../encoding/index.js";
import type { InteractionSet } from "../federate/interaction-set.js";
import type { ObjectSet } from "../federate/object-set.js";
import type { FederateServices } from "../federate/services.js";
import type { ClassInfo, HlaInteraction, HlaObject } from "../federate/store/classes.js";
import { labelled } from "../federate/store/columns.js";
import { dynamicObjectClass, type Untyped } from "../federate/store/dynamic-classes.js";
import { leafName, withoutRoot } from "../omt/lookup.js";
import type { ClassDefinition } from "../omt/model.js";
import type { CycleMessage } from "./draft.js";
import type { EntitySet } from "./entities.js";
import { CREATE, DESTROY } from "./protocol.js";
import type { Entity, EntityFields } from "./vocabulary.js";

/** Publishes the true state for output controllers: an entity whose kind is a class of the FOM is an object of it. */
export class StatePublisher {
  readonly #objects = new Map<string, ObjectSet<Untyped<HlaObject>, string, never>>();
  readonly #interactions = new Map<string, InteractionSet<Untyped<HlaInteraction>>>();

  constructor(services: FederateServices) {
    const { model } = services;
    for (const { name } of model.objectClasses.filter(isPublished)) {
      const type = dynamicObjectClass(model, name);
      const publish = type.fom.members.map(({ property }) => property);
      if (publish.length > 0) this.#objects.set(leafName(name), services.objects(name, { publish }));
    }
    for (const { name } of model.interactionClasses.filter(isPublished)) {
      this.#interactions.set(leafName(name), services.interactions(name, { publish: true }));
    }
  }

  /** Throws if a field does not fit the attribute of its name. */
  check(entity: Entity): void {
    for (const { name, codec } of this.#objects.get(entity.kind)?.type.fom.members ?? [])
      if (Object.hasOwn(entity, name)) labelled(`${entity.kind}.${name}`, () => encode(codec, entity[name]));
  }

  /** Writes only what has changed. */
  show(before: EntitySet, after: EntitySet, notes: readonly CycleMessage[]): void {
    for (const { id, whole, fields } of after.changesSince(before)) {
      const old = before.find(id);
      const [was, is] = [old, after.find(id)].map((each) => each && this.#objects.get(each.kind));
      const stays = is && is === was;
      if (was && !stays) was.delete({ id });
      if (!is) continue;
      const values = membersIn(is.type.fom, (whole ?? fields)!);
      try {
        if (stays) Object.assign(is.findOwned(id)!, values);
        else is.create(values, { id });
      } catch (error) {
        throw new UserError(`The entity "${id}" does not fit the FOM: ${(error as Error).message}`);
      }
    }
    for (const { to, kind, fields } of notes) {
      if (to !== undefined) continue;
      const interactions = this.#interactions.get(kind);
      if (!interactions) throw new UserError(`A rule module emits "${kind}", which is no interaction of the FOM.`);
      interactions.send(membersIn(interactions.type.fom, fields));
    }
  }
}

function isPublished({ name, standard }: ClassDefinition): boolean {
  return !standard && !withoutRoot(name).startsWith("Fusim") && ![CREATE, DESTROY].includes(withoutRoot(name));
}

function membersIn({ members }: ClassInfo, fields: EntityFields): EntityFields {
  const given = members.filter(({ name }) => Object.hasOwn(fields, name));
  return Object.fromEntries(given.map(({ name, property }) => [property, fields[name]]));
}
