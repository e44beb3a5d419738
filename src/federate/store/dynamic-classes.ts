import { dynamicCodecs } from "../../encoding/index.js";
import { findClass, membersOf } from "../../omt/lookup.js";
import type { ClassDefinition, ObjectModel } from "../../omt/model.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import { HlaInteraction, HlaObject, type ClassInfo, type InteractionClass, type ObjectClass } from "./classes.js";

/** An object or interaction of a class that is known only at run time. */
export type Untyped<T> = T & Record<string, unknown>;

const BUILT_IN = ["id", "state", "random", "time", "sender"];
const codecsByModel = new WeakMap<ObjectModel, ReturnType<typeof dynamicCodecs>>();

/** Describes a class of the model as generated code would. */
export function classInfo(model: ObjectModel, classes: readonly ClassDefinition[], className: string): ClassInfo {
  const codecs = getOrInsert(codecsByModel, model, () => dynamicCodecs(model));
  const { name } = findClass(classes, className);
  const members = membersOf(classes, name)
    .filter((member) => member.name !== "HLAprivilegeToDeleteObject")
    .map((member) => {
      const taken = BUILT_IN.includes(member.name) || member.name in Object.prototype || member.name.startsWith("$");
      return { name: member.name, property: taken ? `${member.name}$` : member.name, codec: codecs(member.dataType) };
    });
  return { name, members };
}

/** Runs share their classes, so that V8 keeps its compiled code from one to the next. */
const classesByModel = new WeakMap<ObjectModel, Map<string, ObjectClass>>();
let compiled = 0;

export function dynamicObjectClass(model: ObjectModel, name: string): ObjectClass<Untyped<HlaObject>> {
  const classes = getOrInsert(classesByModel, model, () => new Map());
  const type = getOrInsert(classes, name, () => makeObjectClass(classInfo(model, model.objectClasses, name)));
  return type as ObjectClass<Untyped<HlaObject>>;
}

function makeObjectClass(fom: ClassInfo): ObjectClass {
  class DynamicObject extends HlaObject {
    static override readonly fom = fom;
  }
  // Closures of one function would share what V8 learns of their callers, and be slow. So would functions of equal text.
  const accessors = fom.members.map((_, index) => {
    const cells = `this.$columns[${index}]`;
    return `{ configurable: true, get() { return ${cells}.get(this.$row) }, set(value) { ${cells}.set(this.$row, value) } }`;
  });
  const descriptors = new Function(`return [${accessors.join()}] // ${compiled++}`)() as PropertyDescriptor[];
  fom.members.forEach(({ property }, index) =>
    Object.defineProperty(DynamicObject.prototype, property, descriptors[index]),
  );
  return DynamicObject;
}

export function dynamicInteractionClass(model: ObjectModel, name: string): InteractionClass<Untyped<HlaInteraction>> {
  class DynamicInteraction extends HlaInteraction {
    static override readonly fom = classInfo(model, model.interactionClasses, name);
  }
  return DynamicInteraction as InteractionClass as InteractionClass<Untyped<HlaInteraction>>;
}
