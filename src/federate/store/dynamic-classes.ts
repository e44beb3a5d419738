import { dynamicCodecs } from "../../encoding/index.js";
import { findClass, membersOf } from "../../omt/lookup.js";
import type { ClassDefinition, ObjectModel } from "../../omt/model.js";
import { HlaInteraction, HlaObject, type ClassInfo, type InteractionClass, type ObjectClass } from "./classes.js";

/** An object or interaction of a class that is known only at run time. */
export type Untyped<T> = T & Record<string, unknown>;

const BUILT_IN = ["id", "state", "random", "time", "sender"];
const codecsByModel = new WeakMap<ObjectModel, ReturnType<typeof dynamicCodecs>>();

/** Describes a class of the model as generated code would. */
export function classInfo(model: ObjectModel, classes: readonly ClassDefinition[], className: string): ClassInfo {
  const codecs = codecsByModel.get(model) ?? dynamicCodecs(model);
  codecsByModel.set(model, codecs);
  const { name } = findClass(classes, className);
  const members = membersOf(classes, name)
    .filter((member) => member.name !== "HLAprivilegeToDeleteObject")
    .map((member) => {
      const taken = BUILT_IN.includes(member.name) || member.name in Object.prototype || member.name.startsWith("$");
      return { name: member.name, property: taken ? `${member.name}$` : member.name, codec: codecs(member.dataType) };
    });
  return { name, members };
}

export function dynamicObjectClass(model: ObjectModel, name: string): ObjectClass<Untyped<HlaObject>> {
  class DynamicObject extends HlaObject {
    static override readonly fom = classInfo(model, model.objectClasses, name);
  }
  DynamicObject.fom.members.forEach(({ property }, index) => {
    Object.defineProperty(DynamicObject.prototype, property, {
      configurable: true,
      get(this: HlaObject) {
        return this.$columns[index].get(this.$row);
      },
      set(this: HlaObject, value: unknown) {
        this.$columns[index].set(this.$row, value);
      },
    });
  });
  return DynamicObject as ObjectClass as ObjectClass<Untyped<HlaObject>>;
}

export function dynamicInteractionClass(model: ObjectModel, name: string): InteractionClass<Untyped<HlaInteraction>> {
  class DynamicInteraction extends HlaInteraction {
    static override readonly fom = classInfo(model, model.interactionClasses, name);
  }
  return DynamicInteraction as InteractionClass as InteractionClass<Untyped<HlaInteraction>>;
}
