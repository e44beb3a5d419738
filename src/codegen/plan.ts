import { partsOf, type TypeShape } from "../encoding/shape.js";
import { type Shapes, shapesOf } from "../encoding/shapes.js";
import type { Som } from "../omt/index.js";
import { type ClassDefinition, type DataType, type ClassMember, type ObjectModel, PRIVILEGE } from "../omt/model.js";
import { byName, memberProperties, fileNames, generatedNames, type GeneratedNames } from "./names.js";

export interface MemberPlan {
  readonly member: ClassMember;
  readonly property: string;
  /** Absent where the value is raw bytes. */
  readonly shape?: TypeShape;
}

export interface ClassPlan {
  readonly definition: ClassDefinition;
  readonly identifier: string;
  /** Absent where the class extends the runtime's base class. */
  readonly parent?: ClassPlan;
  readonly inherited: readonly MemberPlan[];
  readonly own: readonly MemberPlan[];
}

export interface TypePlan {
  readonly shape: TypeShape;
  readonly identifier: string;
  readonly definition: DataType;
}

/** What to generate and what to call it. Printing decides nothing more. */
export interface CodePlan {
  /** By qualified name, parents first. */
  readonly objects: ReadonlyMap<string, ClassPlan>;
  readonly interactions: ReadonlyMap<string, ClassPlan>;
  /** By FOM name. A codec that is built from another follows it. */
  readonly types: ReadonlyMap<string, TypePlan>;
  /** The name of each SOM's file, without an extension. */
  readonly files: ReadonlyMap<Som, string>;
}

export function planCode(model: ObjectModel, soms: readonly Som[]): CodePlan {
  const names = generatedNames(model, soms);
  const shapes = shapesOf(model);
  const inSoms = new Set(soms.flatMap((som) => [...som.objectClasses, ...som.interactionClasses].map((c) => c.name)));
  const objects = planClasses(model.objectClasses, inSoms, names, shapes);
  const interactions = planClasses(model.interactionClasses, inSoms, names, shapes);
  const used = [...objects.values(), ...interactions.values()].flatMap(({ own }) => own.flatMap((m) => m.shape ?? []));
  return { objects, interactions, types: planTypes(model, used, names, shapes), files: fileNames(soms) };
}

function planClasses(
  classes: readonly ClassDefinition[],
  inSoms: ReadonlySet<string>,
  names: GeneratedNames,
  shapes: Shapes,
): Map<string, ClassPlan> {
  const plans = new Map<string, ClassPlan>();
  for (const definition of neededClasses(classes, inSoms)) {
    const parent = plans.get(definition.parent ?? "");
    const inherited = parent ? [...parent.inherited, ...parent.own] : [];
    const taken = new Set([PRIVILEGE, ...inherited.map(({ member }) => member.name)]);
    const members = definition.members.filter(({ name }) => !taken.has(name));
    const properties = memberProperties(
      members.map(({ name }) => name),
      inherited.map(({ property }) => property),
    );
    const own = members.map((member) => ({
      member,
      property: properties.get(member.name) as string,
      shape: member.dataType === undefined ? undefined : shapes.of(member.dataType),
    }));
    const identifier = names.classes.get(definition.name) as string;
    plans.set(definition.name, { definition, identifier, parent, inherited, own });
  }
  return plans;
}

/** The model's own classes, and those of the MIM that it extends or that a SOM names. Sorted, so parents come first. */
function neededClasses(classes: readonly ClassDefinition[], inSoms: ReadonlySet<string>): ClassDefinition[] {
  const parents = new Set<string | undefined>();
  const needed = classes.toReversed().filter(({ name, parent, standard, members }) => {
    const need = parent
      ? !standard || inSoms.has(name) || parents.has(name) || members.some((member) => !member.standard)
      : members.some((member) => member.name !== PRIVILEGE);
    if (need) parents.add(parent);
    return need;
  });
  return needed.sort(byName);
}

function planTypes(
  model: ObjectModel,
  used: readonly TypeShape[],
  names: GeneratedNames,
  shapes: Shapes,
): Map<string, TypePlan> {
  const own = model.dataTypes.filter(({ standard }) => !standard).sort(byName);
  const reached = new Set([...used, ...own.map(({ name }) => shapes.of(name))]);
  for (const shape of reached) for (const part of partsOf(shape)) reached.add(part);

  const definitions = new Map(model.dataTypes.map((type) => [type.name, type]));
  const plans = new Map<string, TypePlan>();
  const add = (shape: TypeShape): void => {
    const definition = definitions.get(shape.name);
    if (shape.kind === "builtin" || !definition || plans.has(shape.name)) return;
    if (shape.kind === "alias" || shape.kind === "array") partsOf(shape).forEach(add);
    if (shape.kind === "array" && shape.inner) return;
    plans.set(shape.name, { shape, definition, identifier: names.types.get(shape.name) as string });
  };
  [...reached].sort(byName).forEach(add);
  return plans;
}
