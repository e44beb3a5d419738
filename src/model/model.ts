import { isDeepStrictEqual } from "node:util";
import { Field } from "../agents/spaces/field.js";
import type { Network } from "../agents/spaces/network.js";
import { refusingPrototype, withPrototype } from "../diagnostics/unknown-names.js";
import { Federate, type FederateClass } from "../federate/federate.js";
import type { ObjectSet } from "../federate/object-set.js";
import { endRunNow } from "../federate/run/end-run.js";
import { federateServices } from "../federate/services.js";
import { HlaObject, type ObjectClass } from "../federate/store/classes.js";
import type { Untyped } from "../federate/store/dynamic-classes.js";
import { checkModel } from "./check.js";
import type {
  AgentClasses,
  AnyModel,
  FieldDefaults,
  ModelDefinition,
  ModelParameters,
  ModelSpace,
} from "./definition.js";
import { FIELD_CLASS, NETWORK_CLASS } from "./fom.js";
import { edgesOf, placesOf } from "./network-picture.js";
import { outlineOf, type OutlinedClass } from "./outline.js";
import { Population } from "./population.js";
import { locateFiles, parametersOf, pathOfParameters, spaceOf, type ModelSettings } from "./setup.js";
import { measure } from "../federate/measure.js";
import { getOrInsert } from "../system/get-or-insert.js";

type AnySet = ObjectSet<Untyped<HlaObject>, string, never>;
type NamedSets = readonly (readonly [name: string, set: AnySet])[];
type None = Record<never, never>;

/** A whole model. As a file's default export, `fusim run` runs it, and a scenario can name it as a federate. */
export function model<
  const P extends ModelParameters = None,
  S extends ModelSpace | undefined = undefined,
  const A extends AgentClasses = None,
  F extends FieldDefaults = None,
>(definition: ModelDefinition<P, S, A, F>): FederateClass {
  const any = definition as unknown as AnyModel;
  checkModel(any);
  return class Model extends ModelFederate {
    static readonly outline: OutlinedClass["outline"] = (...given) => outlineOf(any, ...given);
    /** Checkpoints look for variables in the definition too. */
    static readonly $save = (): AnyModel => any;

    constructor() {
      super(any);
    }
  };
}

const STRICT_PARTS = refusingPrototype<object>({
  namesOf: Object.keys,
  refusal: (_, name) => `The model has no agents or field called "${name}".`,
  mayProbe: false,
});
/** New classes would cost V8 its compiled code in each run of a sweep. */
const renamed = new WeakMap<ObjectClass, ObjectClass>();

class ModelFederate extends Federate {
  readonly #definition: AnyModel;
  readonly #services = federateServices();
  readonly parts: Record<string, unknown> = Object.assign(
    {},
    { time: 0, random: this.random, space: undefined, stop: () => this.#stop() },
  );
  readonly #values: ModelSettings;
  readonly #shown: { readonly parts: object; readonly values: object; lastId: number };
  #isActing = false;
  #isStopping = false;

  constructor(definition: AnyModel) {
    super();
    const { plan, member, clock, lifecycle, connection } = this.#services;
    const { agents = {}, fields = {}, measures = {} } = (this.#definition = definition);
    const [path, parameters, parts] = [pathOfParameters(member.section), parametersOf(definition), this.parts];
    this.#values = this.settings(path, parameters);
    this.#shown = { parts, values: this.#values, lastId: 0 };
    locateFiles(this.#values, parameters, path, plan);
    lifecycle.beforeSend(() => (parts.time = clock.writtenTime));
    const sets = Object.keys(agents).map((name) => [name, this.#publish(name, withOwnState)] as const);
    const fieldSets = Object.keys(fields).map((name) => [name, this.#publish(`${FIELD_CLASS}.${name}`)] as const);
    // The launcher has made the space once already, and a large network takes time.
    if (connection) this.#makeParts(sets, fieldSets);
    for (const [name, read] of Object.entries(measures))
      if (typeof read === "function") measure(name, () => read(parts as never, this.#values as never));
  }

  #makeParts(sets: NamedSets, fieldSets: NamedSets): void {
    const { agents = {}, fields = {} } = this.#definition;
    const [parts, shown] = [this.parts, this.#shown];
    const space = (parts.space = spaceOf(this.#definition, this.#values, this.#services.plan.seed));
    for (const [name, set] of sets) {
      const defaults = Object.entries(agents[name]).map(([key, value]) => [key, firstChoice(value)]);
      parts[name] = new Population(set.ownedObjects, space, Object.fromEntries(defaults), () => ++shown.lastId);
    }
    for (const [name, set] of fieldSets) {
      const options = typeof fields[name] === "number" ? { initial: fields[name] } : fields[name];
      const field = (parts[name] = new Field(space as never, options));
      const { columns, rows, values } = field;
      this.#sendWhileWanted(set, (row) => Object.assign(row, { columns, rows, values: new Float32Array(values) }));
    }
    if (space?.attribute === "node") this.#sendNetwork(space);
    withPrototype(parts, STRICT_PARTS);
  }

  override start(): void | Promise<void> {
    return this.#act("start", 0);
  }

  override step(): void | Promise<void> {
    this.parts.time = this.time;
    return this.#act("step", this.#services.member.step);
  }

  /** What checkpoints keep besides the agents. */
  $save(): object {
    return this.#shown;
  }

  /** `ahead`: the ticks from now to the state that it writes. */
  #act(action: "start" | "step", ahead: number): void | Promise<void> {
    const conclude = (): void | Promise<void> => {
      this.#isActing = false;
      if (this.#isStopping) return endRunNow(this.#services, this.#services.clock.tick + ahead);
    };
    this.#isActing = true;
    const result = this.#definition[action]?.(this.parts as never, this.#values as never);
    return result instanceof Promise ? result.then(conclude) : conclude();
  }

  #stop(): void {
    if (!this.#isActing) throw new TypeError('Only "start" and "step" can call stop().');
    this.#isStopping = true;
  }

  #publish(name: string, adapt = (type: ObjectClass) => type): AnySet {
    const type = adapt(this.objectClass(`HLAobjectRoot.${name}`)) as ObjectClass<Untyped<HlaObject>>;
    return this.objects(type, { publish: type.fom.members.map(({ property }) => property) });
  }

  #only(set: AnySet): Record<string, unknown> {
    return set.owned[0] ?? set.create({}, { id: this.name });
  }

  /** Copying a large array takes time, so it waits for a subscriber. */
  #sendWhileWanted(set: AnySet, write: (row: Record<string, unknown>) => void): void {
    this.#services.lifecycle.beforeSend(() => {
      const row = this.#only(set);
      if (set.ownedObjects.isWanted) write(row);
    });
  }

  #sendNetwork(network: Network): void {
    let seen = -1;
    this.#sendWhileWanted(this.#publish(NETWORK_CLASS), (row) => {
      if (seen === network.layout.changes) return;
      seen = network.layout.changes;
      const edges = edgesOf(network);
      if (!isDeepStrictEqual(Int32Array.from(row.edges as Int32Array), edges)) row.edges = edges;
      if ((row.places as Float32Array).length === 0) row.places = placesOf(network, edges);
    });
  }
}

const firstChoice = (value: unknown): unknown => (Array.isArray(value) ? value[0] : value);

/** Modellers call an attribute `state`, and a model's agents have no other use for that name. */
function withOwnState(type: ObjectClass): ObjectClass {
  const members = type.fom.members.map((each) => (each.name === "state" ? { ...each, property: "state" } : each));
  return getOrInsert(renamed, type, () => {
    return class extends HlaObject {
      static override readonly fom = { ...type.fom, members };
    };
  });
}
