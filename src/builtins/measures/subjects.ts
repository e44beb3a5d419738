import { nearest } from "../../diagnostics/suggest.js";
import type { ClassInfo } from "../../federate/store/classes.js";
import { classInfo } from "../../federate/store/dynamic-classes.js";
import { layoutOf, partOf, unitOfPart } from "../../federate/store/flat-columns.js";
import { ownClasses } from "../own-classes.js";
import { leafName, membersOf, withoutRoot } from "../../omt/lookup.js";
import type { ClassDefinition, ObjectModel } from "../../omt/model.js";
import { ExpressionError, type Syntax } from "../../settings/expression/index.js";
import { sameName } from "../../settings/section.js";
import type { StateKey } from "./state-keys.js";

/** An object or an interaction, with the FOM's members as its keys. */
export type Subject = Readonly<Record<string, unknown>>;

/** A class that some measure names. */
export interface MeasuredClass {
  /** Its place among `Subjects.used`. */
  readonly index: number;
  readonly name: string;
  readonly info: ClassInfo;
  readonly isInteraction: boolean;
  /** The attributes to subscribe to. */
  readonly properties: Set<string>;
  /** What the measures read in its agents' `state`. */
  readonly stateKeys: StateKey[];
}

export interface MeasuredField {
  readonly type: "number" | "text" | "truth";
  readonly unit: string;
  read(subject: Subject): unknown;
}

/** Finds the classes and attributes that names such as `Fish.position.x` mean, and notes which are used. */
export class Subjects {
  readonly used: MeasuredClass[] = [];
  readonly #bySpelling = new Map<string, ClassDefinition[]>();
  readonly spellings: string[] = [];
  readonly #model: ObjectModel;

  constructor(model: ObjectModel) {
    this.#model = model;
    const { objects, interactions } = ownClasses(model);
    for (const definition of [...objects, ...interactions]) {
      this.spellings.push(leafName(definition.name));
      for (const spelling of new Set([leafName(definition.name), withoutRoot(definition.name)])) {
        const key = spelling.toLowerCase();
        this.#bySpelling.set(key, [...(this.#bySpelling.get(key) ?? []), definition]);
      }
    }
  }

  /** The class with which a name starts, and the rest of the name. */
  split(text: string, where: Syntax): { kind: MeasuredClass; rest: string } | undefined {
    const parts = text.split(".");
    for (let length = parts.length; length > 0; length--) {
      const start = parts.slice(0, length).join(".");
      const found = this.#bySpelling.get(start.toLowerCase());
      if (!found) continue;
      const exact = found.length > 1 ? found.filter(({ name }) => withoutRoot(name) === start) : found;
      if (exact.length === 1) return { kind: this.#kindOf(exact[0]), rest: parts.slice(length).join(".") };
      const choices = found.map(({ name }) => withoutRoot(name)).join(" or ");
      throw new ExpressionError(`"${start}" is ambiguous`, where, `Write ${choices}.`);
    }
    return undefined;
  }

  /** For a name that lacks its class, such as `polarization`: the whole name, if some class has such a member. */
  withClass(text: string): string | undefined {
    const { objects, interactions } = ownClasses(this.#model);
    const has = (classes: readonly ClassDefinition[]) => (each: ClassDefinition) =>
      membersOf(classes, each.name).some(({ name }) => sameName(name, text.split(".")[0]));
    const owner =
      objects.findLast(has(this.#model.objectClasses)) ?? interactions.findLast(has(this.#model.interactionClasses));
    return owner && `${leafName(owner.name)}.${text}`;
  }

  /** `header` is as a log has it. */
  field(kind: MeasuredClass, header: string, where: Syntax): MeasuredField {
    const headers: string[] = [];
    for (const { name, property, codec, dataType, paths } of layoutOf(this.#model, kind.info)) {
      for (const path of paths) {
        headers.push([name, ...path.map((part) => (typeof part === "number" ? part + 1 : part))].join("."));
        if (!sameName(headers.at(-1)!, header)) continue;
        const sample = partOf(codec.initial(), path);
        if (typeof sample === "object")
          throw new ExpressionError(`${kind.name}.${header} is neither a number, a text nor a truth`, where);
        kind.properties.add(property);
        const unit = unitOfPart(this.#model, dataType, path);
        const read = (subject: Subject): unknown => partOf(subject[property], path);
        if (typeof sample === "string") return { type: "text", unit, read };
        if (typeof sample === "boolean") return { type: "truth", unit, read };
        return { type: "number", unit, read: (subject) => Number(read(subject)) };
      }
    }
    const guess = nearest(header, headers) ?? headers.find((each) => each.startsWith(`${header}.`));
    const hint = guess ? `Did you mean "${kind.name}.${guess}"?` : `It has: ${headers.slice(0, 40).join(", ")}.`;
    throw new ExpressionError(`${kind.name} has no value "${header}"`, where, hint);
  }

  #kindOf({ name }: ClassDefinition): MeasuredClass {
    const known = this.used.find(({ info }) => info.name === name);
    if (known) return known;
    const isInteraction = name.startsWith("HLAinteractionRoot");
    const { objectClasses, interactionClasses } = this.#model;
    const info = classInfo(this.#model, isInteraction ? interactionClasses : objectClasses, name);
    const index = this.used.length;
    this.used.push({ index, name: leafName(name), info, isInteraction, properties: new Set(), stateKeys: [] });
    return this.used[index];
  }
}
