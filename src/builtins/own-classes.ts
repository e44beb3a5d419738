import { membersOf, withoutRoot } from "../omt/lookup.js";
import type { ClassDefinition, ObjectModel } from "../omt/model.js";

type OwnClasses = Readonly<Record<"objects" | "interactions", readonly ClassDefinition[]>>;

const found = new WeakMap<ObjectModel, OwnClasses>();

/** Whether a class is neither the standard's nor fusim's. */
export const isOwnClass = ({ name, standard }: ClassDefinition): boolean =>
  !standard && !withoutRoot(name).startsWith("Fusim");

/** Those classes, less the object classes that have no attributes. */
export function ownClasses(model: ObjectModel): OwnClasses {
  return found.get(model) ?? found.set(model, findOwnClasses(model)).get(model)!;
}

function findOwnClasses({ objectClasses, interactionClasses }: ObjectModel): OwnClasses {
  const hasAttributes = ({ name }: ClassDefinition): boolean =>
    membersOf(objectClasses, name).some((each) => !each.standard);
  return {
    objects: objectClasses.filter(isOwnClass).filter(hasAttributes),
    interactions: interactionClasses.filter(isOwnClass),
  };
}
