import { type ClassDefinition, type Delivery, OBJECT_ROOT, type ObjectModel, PRIVILEGE } from "../../omt/model.js";
import { type ExceptionName, refuse } from "../exceptions.js";
import { BEST_EFFORT, type Fdd, type HandleNames, RECEIVE, RELIABLE, TIMESTAMP } from "../vocabulary.js";

/** An attribute, a parameter or a class, with its default order and transportation. */
export interface CatalogueEntry {
  readonly handle: number;
  readonly name: string;
  readonly order: number;
  readonly transportation: number;
  readonly dimensions: readonly number[];
  readonly dataType?: string;
}

export interface ClassEntry extends CatalogueEntry {
  /** The class itself, then its superclasses up to the root. */
  readonly lineage: readonly number[];
  /** The class itself and all its subclasses. */
  readonly family: number[];
  /** Attributes or parameters, with the inherited ones. */
  readonly members: ReadonlyMap<number, CatalogueEntry>;
  readonly membersByName: ReadonlyMap<string, CatalogueEntry>;
  readonly directedInteractions: readonly string[];
  member(handle: number): CatalogueEntry;
  memberNamed(name: string): CatalogueEntry;
  /** Checks that the class has these members, and drops repeats. */
  checkMembers(handles: Iterable<number>): number[];
  /** Such as "HLAobjectRoot.Fish.position". */
  describe(member: number): string;
}

/** What differs between object classes and interaction classes. */
const KINDS = {
  object: { member: "attribute", noClass: "ObjectClassNotDefined", noMember: "AttributeNotDefined" },
  interaction: {
    member: "parameter",
    noClass: "InteractionClassNotDefined",
    noMember: "InteractionParameterNotDefined",
  },
} as const;

export const DEFAULT_UPDATE_RATE = "HLAdefault";

/** Gives each name a handle, keeping those given before. */
class Numbering {
  readonly handles = new Map<string, number>();

  constructor(earlier: readonly string[] = []) {
    for (const name of earlier) this.handleOf(name);
  }

  handleOf(name: string): number {
    if (!this.handles.has(name)) this.handles.set(name, this.handles.size + 1);
    return this.handles.get(name)!;
  }
}

/** The object classes, or the interaction classes. */
export class ClassTree {
  readonly #byHandle: ClassEntry[] = [];
  readonly #byName = new Map<string, ClassEntry>();
  readonly #kind: keyof typeof KINDS;
  readonly #noClass: ExceptionName;

  constructor(kind: keyof typeof KINDS, definitions: readonly ClassDefinition[], numberings: Numbering[]) {
    this.#kind = kind;
    this.#noClass = KINDS[kind].noClass;
    const [classes, members, dimensions] = numberings;
    const element = (handle: number, from: Delivery & { name: string; dataType?: string }): CatalogueEntry => ({
      handle,
      name: from.name,
      order: from.order === "TimeStamp" ? TIMESTAMP : RECEIVE,
      transportation: from.transportation === "HLAbestEffort" ? BEST_EFFORT : RELIABLE,
      dimensions: from.dimensions.map((name) => dimensions.handleOf(name)),
      dataType: from.dataType,
    });
    for (const definition of definitions) {
      const parent = this.#byName.get(definition.parent ?? "");
      const handle = classes.handleOf(definition.name);
      const qualified = ({ name }: { name: string }): string => `${definition.name}.${name}`;
      // A member that is declared again is the inherited one, unless it had a handle before the superclass gained it.
      const own = definition.members.filter(
        (member) => !parent?.membersByName.has(member.name) || members.handles.has(qualified(member)),
      );
      const all = [
        ...(parent?.members.values() ?? []),
        ...own.map((member) => element(members.handleOf(qualified(member)), member)),
      ];
      const lacks = (exception: ExceptionName, which: string): never =>
        refuse(exception, `${definition.name} has no ${KINDS[kind].member} ${which}.`);
      const entry: ClassEntry = {
        ...element(handle, definition),
        lineage: [handle, ...(parent?.lineage ?? [])],
        family: [],
        members: new Map(all.map((member) => [member.handle, member])),
        membersByName: new Map(all.map((member) => [member.name, member])),
        directedInteractions: [...(parent?.directedInteractions ?? []), ...(definition.directedInteractions ?? [])],
        member: (member) => entry.members.get(member) ?? lacks(KINDS[kind].noMember, `with the handle ${member}`),
        memberNamed: (name) => entry.membersByName.get(name) ?? lacks("NameNotFound", `"${name}"`),
        checkMembers: (handles) => [...new Set(handles)].map((member) => entry.member(member).handle),
        describe: (member) => `${entry.name}.${entry.member(member).name}`,
      };
      this.#byHandle[handle] = entry;
      this.#byName.set(entry.name, entry);
      for (const ancestor of entry.lineage) this.#byHandle[ancestor].family.push(handle);
    }
  }

  get(handle: number, exception = this.#noClass): ClassEntry {
    return this.#byHandle[handle] ?? refuse(exception, `No ${this.#kind} class has the handle ${handle}.`);
  }

  /** Finds a class by its qualified name, with or without the root. */
  named(name: string): ClassEntry {
    const entry = this.#byName.get(name) ?? this.#byName.get(`HLA${this.#kind}Root.${name}`);
    if (entry) return entry;
    const meant = [...this.#byName.keys()].find((known) => known.toLowerCase().endsWith(`.${name}`.toLowerCase()));
    return refuse("NameNotFound", `The FOM has no ${this.#kind} class "${name}".${meant ? ` Try "${meant}".` : ""}`);
  }
}

/** An object model by handle. The RTI and every ambassador derive the same handles from the same FDD. */
export class Catalogue {
  static readonly #made = new WeakMap<Fdd, Catalogue>();

  readonly model: ObjectModel;
  readonly objects: ClassTree;
  readonly interactions: ClassTree;
  readonly names: HandleNames;
  /** The handle of `HLAprivilegeToDeleteObject`. */
  readonly privilege: number;

  static of(fdd: Fdd): Catalogue {
    if (!Catalogue.#made.has(fdd)) Catalogue.#made.set(fdd, new Catalogue(fdd));
    return Catalogue.#made.get(fdd)!;
  }

  constructor({ model, earlier }: Fdd) {
    const objectClasses = new Numbering(earlier?.objectClasses);
    const attributes = new Numbering(earlier?.attributes);
    const interactionClasses = new Numbering(earlier?.interactionClasses);
    const parameters = new Numbering(earlier?.parameters);
    const dimensions = new Numbering([...(earlier?.dimensions ?? []), ...model.dimensions.map(({ name }) => name)]);
    this.model = model;
    this.objects = new ClassTree("object", model.objectClasses, [objectClasses, attributes, dimensions]);
    this.interactions = new ClassTree("interaction", model.interactionClasses, [
      interactionClasses,
      parameters,
      dimensions,
    ]);
    const numberings = Object.entries({ objectClasses, attributes, interactionClasses, parameters, dimensions });
    this.names = Object.fromEntries(
      numberings.map(([kind, { handles }]) => [kind, [...handles.keys()]]),
    ) as unknown as HandleNames;
    this.privilege = this.objects.named(OBJECT_ROOT).memberNamed(PRIVILEGE).handle;
  }

  dimensionName(handle: number): string {
    return (
      this.names.dimensions[handle - 1] ?? refuse("InvalidDimensionHandle", `No dimension has the handle ${handle}.`)
    );
  }

  upperBound(dimension: number): number {
    const name = this.dimensionName(dimension);
    const declared = this.model.dimensions.find((known) => known.name === name)?.upperBound;
    return Math.min(declared ?? Infinity, Number.MAX_SAFE_INTEGER);
  }

  /** An update rate in hertz, where 0 means no limit. */
  hertz(rate = DEFAULT_UPDATE_RATE): number {
    if (rate === DEFAULT_UPDATE_RATE) return 0;
    return (
      this.model.updateRates.find(({ name }) => name === rate)?.hertz ??
      refuse("InvalidUpdateRateDesignator", `The FOM has no update rate "${rate}".`)
    );
  }
}

export function checkOrder(order: number): void {
  if (order !== RECEIVE && order !== TIMESTAMP) refuse("InvalidOrderType", `No order has the handle ${order}.`);
}

export function checkTransportation(transportation: number): void {
  if (transportation === RELIABLE || transportation === BEST_EFFORT) return;
  refuse("InvalidTransportationType", `No transportation has the handle ${transportation}.`);
}
