import { UserError } from "../../diagnostics/diagnostic.js";
import type { ObjectSet } from "../../federate/object-set.js";
import type { FederateServices } from "../../federate/services.js";
import type { HlaObject } from "../../federate/store/classes.js";
import { dynamicObjectClass, type Untyped } from "../../federate/store/dynamic-classes.js";
import { layoutOf, unitOfPart, type MemberLayout } from "../../federate/store/flat-columns.js";
import { withoutRoot } from "../../omt/lookup.js";
import type { ObjectModel } from "../../omt/model.js";
import { sameName, wordsOf } from "../../settings/section.js";
import { parseQuantity } from "../../settings/units.js";
import type { NodePosition } from "./backend.js";
import { type NetworkSettings } from "./settings.js";

type Objects = ObjectSet<Untyped<HlaObject>, never, string>;

export interface Node {
  readonly id: string;
  readonly handle: number;
  readonly place?: NodePosition;
}

/** One class of nodes: its objects, the attributes of their position, and how many metres one unit of those is. */
interface NodeClass {
  readonly objects: Objects;
  readonly axes: readonly MemberLayout[];
  readonly scale: number;
}

/** The objects that have a radio, and the others that a carried interaction can be directed at. */
export class Nodes {
  readonly #kinds: NodeClass[] = [];
  readonly #targets: Objects[] = [];
  #byId?: Map<string, Node>;
  #byHandle?: Map<number, Node>;
  readonly #services: FederateServices;

  constructor(services: FederateServices) {
    this.#services = services;
    services.lifecycle.beforeStep(() => {
      if (this.#sets.some(({ changed }) => changed)) this.#byId = this.#byHandle = undefined;
    });
  }

  get classes(): string[] {
    return this.#kinds.map(({ objects }) => objects.type.fom.name);
  }

  /** Whether every class of nodes has a position. */
  get arePlaced(): boolean {
    return this.#kinds.length > 0 && this.#kinds.every(({ axes }) => axes.length > 0);
  }

  get byId(): ReadonlyMap<string, Node> {
    return (this.#byId ??= new Map(this.#kinds.flatMap(nodesOf).map((node) => [node.id, node])));
  }

  /** Throws a `UserError` if the class or its position is not as the settings say. */
  addClass(name: string, { position, unit }: NetworkSettings): void {
    const services = this.#services;
    const type = dynamicObjectClass(services.model, name);
    const [className, members] = [type.fom.name, layoutOf(services.model, type.fom)];
    const axes = wordsOf(position).flatMap((axis) => members.find((each) => sameName(each.name, axis)) ?? []);
    const lanes = axes.reduce((sum, { codec }) => sum + (codec.packed?.lanes ?? NaN), 0);
    const fits = axes.length === wordsOf(position).length && lanes >= 1 && lanes <= 3;
    if (!fits && (axes.length > 0 || position !== "position"))
      throw new UserError(
        `"${position}" must be attributes of ${withoutRoot(className)} that hold one to three numbers`,
      );
    if (members.length === 0)
      throw new UserError(`${withoutRoot(className)} has no attributes, so nobody can see its objects`);
    const scale = parseQuantity(`1 ${unit || (fits ? lengthUnitOf(services.model, axes[0]) : "m")}`, "m");
    const subscribe = (fits ? axes : members).map(({ property }) => property);
    this.#kinds.push({ objects: services.objects(name, { subscribe }), axes, scale });
  }

  /** Subscribes to the objects that these interaction classes can be directed at. */
  addTargets(carried: readonly string[]): void {
    const services = this.#services;
    for (const { name, directedInteractions = [] } of services.model.objectClasses) {
      if (this.classes.includes(name) || !directedInteractions.some((each) => carried.includes(each))) continue;
      const type = dynamicObjectClass(services.model, name);
      const subscribe = type.fom.members.map(({ property }) => property);
      if (subscribe.length > 0) this.#targets.push(services.objects(name, { subscribe }));
    }
  }

  withHandle(handle: number): Node | undefined {
    const all = (): HlaObject[] => this.#sets.flatMap(({ all }) => all as readonly unknown[] as HlaObject[]);
    this.#byHandle ??= new Map(all().map(({ id, $handle }) => [$handle, { id, handle: $handle }]));
    return this.#byHandle.get(handle);
  }

  get #sets(): Objects[] {
    return [...this.#kinds.map(({ objects }) => objects), ...this.#targets];
  }
}

function nodesOf({ objects, axes, scale }: NodeClass): Node[] {
  const columns = axes.map(({ property, codec }) => ({ values: objects.read(property), lanes: codec.packed!.lanes }));
  return objects.all.map((object, row) => {
    const numbers: number[] = [];
    for (const { values, lanes } of columns)
      for (let lane = 0; lane < lanes; lane++) numbers.push(Number(values[row * lanes + lane]) * scale);
    const [x, y = 0, z = 0] = numbers;
    const { id, $handle: handle } = object as unknown as HlaObject;
    return { id, handle, place: axes.length > 0 ? [x, y, z] : undefined };
  });
}

/** The unit of length that the FOM gives an attribute, or its first field. */
function lengthUnitOf(model: ObjectModel, { dataType, paths }: MemberLayout): string {
  return /^(um|mm|cm|dm|km|in|ft|mi)$/i.exec(unitOfPart(model, dataType, paths[0]))?.[0] ?? "m";
}
