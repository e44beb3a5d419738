import { UserError } from "../../diagnostics/diagnostic.js";
import { findClass, leafName } from "../../omt/lookup.js";
import type { AnyObject, AnyObjects } from "../viewer/objects.js";
import type { Viewer } from "../viewer/viewer.js";
import type { InspectedValue } from "../web/protocol.js";
import { clamp } from "./text.js";

/** Chooses one object, and stays with it while others come and go. */
export class ObjectInspector {
  /** The first of the object's values that is shown. */
  scroll = 0;
  #className?: string;
  #id = "";
  #index = 0;
  readonly #viewer: Viewer;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  /** The classes that have objects, less those whose objects are all of their subclasses. */
  get classes(): AnyObjects[] {
    const { classes, fom } = this.#viewer;
    const own = new Map([...classes].map(([name, { all }]) => [name, all.length]));
    for (const { name, parent = "" } of fom.objectClasses)
      if (own.has(parent)) own.set(parent, own.get(parent)! - (classes.get(name)?.all.length ?? 0));
    return [...classes].filter(([name]) => own.get(name)! > 0 || name === this.#className).map(([, each]) => each);
  }

  get objects(): AnyObjects | undefined {
    return this.#viewer.classes.get(this.#className ?? "") ?? this.classes[0];
  }

  /** When the chosen object is gone, the one in its place is chosen. */
  get index(): number {
    const { objects } = this;
    if (!objects) return 0;
    const found = objects.indexOf({ id: this.#id });
    return (this.#index = found >= 0 ? found : clamp(this.#index, 0, objects.all.length - 1));
  }

  get object(): AnyObject | undefined {
    return this.objects?.all[this.index];
  }

  get values(): InspectedValue[] {
    const { objects, object } = this;
    return objects && object ? this.#viewer.valuesOf(objects, object) : [];
  }

  moveObject(by: number): void {
    const { objects } = this;
    if (objects) this.#choose(objects, this.index + by);
  }

  moveClass(by: number): void {
    const { classes, objects } = this;
    if (objects) this.#choose(classes.at((classes.indexOf(objects) + by) % classes.length)!, 0);
  }

  /** The objects of a class by any of its names. Throws a `UserError` if there is no such class. */
  named(className: string): AnyObjects {
    const { name } = findClass(this.#viewer.fom.objectClasses, className);
    const objects = this.#viewer.classes.get(name);
    if (!objects) throw new UserError(`${leafName(name)} is no class of the model, or has no attributes.`);
    return objects;
  }

  inspect(className: string, id?: string): void {
    const objects = this.named(className);
    const index = id ? objects.indexOf({ id }) : 0;
    if (index < 0) throw new UserError(`There is no ${leafName(objects.type.fom.name)} "${id}".`);
    this.#choose(objects, index);
  }

  #choose({ all, type }: AnyObjects, index: number): void {
    if (type.fom.name !== this.#className) this.scroll = 0;
    this.#className = type.fom.name;
    this.#index = clamp(index, 0, all.length - 1);
    this.#id = all[this.#index]?.id ?? "";
  }
}
