import { shuffleFirst } from "../agents/distributions.js";
import { Random } from "../agents/random.js";
import type { AgentKind, LiveSpace, Resident } from "../agents/spaces/residents.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { unknownName } from "../diagnostics/unknown-names.js";
import type { ObjectSet, Owned } from "../federate/object-set.js";
import { federateServices, type FederateServices } from "../federate/services.js";
import type { OwnedObjects } from "../federate/sets/owned-objects.js";
import { HlaObject, type ObjectClass } from "../federate/store/classes.js";
import { liveList } from "../federate/store/live-list.js";
import { leafName } from "../omt/lookup.js";
import { inlineMore } from "../system/heap-growth.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { agentClassOf, type AgentClass, type LiveAgent } from "./agent-class.js";
import { ChoiceIndexes } from "./choice-indexes.js";

/** The attributes of an agent that can be given values. A position takes any point. */
export type AgentValues<Agent> = {
  readonly [K in keyof Agent as Exclude<K, "id" | "random">]?: K extends "position"
    ? { readonly x: number; readonly y: number; readonly z?: number }
    : Agent[K];
};

/** A test, or values that an agent must have. Asking for a choice or a switch by its value looks at no other agent. */
export type AgentFilter<Agent> = AgentValues<Agent> | ((agent: Agent) => unknown);

/** What the populations of one federate share. */
class TurnClock {
  readonly random: Random;
  /** Those born with this number wait for their turn. Between steps, and in `start`, nobody does. */
  step = -1;

  constructor({ plan, member, clock, lifecycle }: FederateServices) {
    this.random = new Random(plan.seed, `turns/${member.name}`, clock);
    let steps = 0;
    lifecycle.beforeStep(() => (this.step = ++steps));
    lifecycle.beforeSend(() => (this.step = -1));
  }
}

const clocks = new WeakMap<FederateServices, TurnClock>();

/**
 * The agents of one class, as they are now. A loop over it gives each a turn in id order. In every kind of turn, those
 * who have died get none, and those born in this step wait for the next.
 */
export class Population<Agent> implements Iterable<Agent>, AgentKind<Agent> {
  /** @internal */
  readonly type: AgentClass;
  /** @internal */
  readonly $kind: number;
  /** @internal */
  readonly space?: LiveSpace<unknown>;
  /** @internal */
  readonly indexes: ChoiceIndexes;
  /** @internal */
  readonly clock: TurnClock;
  readonly #owned: OwnedObjects;
  readonly #defaults: object;
  readonly #nextId?: () => number;
  /** Bound, so that V8 does not copy them into each caller, which would leave it no room to inline the accessors. */
  readonly #callBirth = this.#birth.bind(this);
  readonly #callDeath: (agent: LiveAgent) => void;
  #count = 0;
  /** The step of the latest birth. */
  #lastBorn = 0;

  /** @internal Without `nextId`, ids come from the federate's name. */
  constructor(owned: OwnedObjects, space?: LiveSpace<unknown>, defaults: object = {}, nextId?: () => number) {
    const services = federateServices();
    const { table } = owned;
    const { section, part } = services.member;
    if (part.count > 1)
      throw new UserError(`${section}.federates is ${part.count}, but agents that take turns cannot be split.`);
    if (space) table.column(space.attribute);
    inlineMore();
    this.clock = getOrInsert(clocks, services, () => new TurnClock(services));
    this.#owned = owned;
    this.#callDeath = owned.delete.bind(owned);
    this.#defaults = defaults;
    this.#nextId = nextId;
    this.indexes = new ChoiceIndexes(table);
    this.space = space;
    if (space) space.random = this.clock.random;
    this.type = table.type = agentClassOf(table.type, [...table.byProperty.keys()], space?.attribute);
    this.$kind = (this.type.prototype as Resident).$kind;
    table.population = this;
    owned.follow({
      attribute: space?.attribute,
      // Agents also come from a checkpoint, a hand-over, or the object set's own `create`.
      added: (agent) => {
        this.#added(agent as LiveAgent);
        space?.enter(agent as LiveAgent, table.column(space.attribute).get(agent.$row));
      },
      flush: () => this.#storePlaces(),
      removing: (agent) => this.#removing(agent as LiveAgent),
    });
  }

  /** All of them in id order, the newborn too. */
  get all(): readonly Agent[] {
    return this.#owned.list as readonly Agent[];
  }

  [Symbol.iterator](): Iterator<Agent> {
    return this.where()[Symbol.iterator]();
  }

  /** Turns in id order, for those that pass the filter now. */
  where(filter?: AgentFilter<Agent>): readonly Agent[] {
    return liveList(this.due(filter)) as readonly Agent[];
  }

  /** Turns in a new random order. */
  shuffled(filter?: AgentFilter<Agent>): readonly Agent[] {
    return liveList(shuffleFirst(this.clock.random, this.due(filter))) as readonly Agent[];
  }

  /** All act at once: the rule returns each one's new values, and none is written until it has seen them all. */
  allAtOnce(rule: (agent: Agent) => AgentValues<Agent> | void): void {
    const agents = this.due();
    const changes = agents.map((agent) => agent.$row >= 0 && rule(agent as Agent));
    agents.forEach((agent, index) => agent.$row >= 0 && Object.assign(agent, changes[index]));
  }

  /** How many there are, or how many pass the filter. */
  count(filter?: AgentFilter<Agent>): number {
    if (filter === undefined) return this.#count;
    const isPlain = typeof filter === "object" && Object.keys(filter).length === 1;
    return (isPlain ? this.indexes.find(filter)?.size : undefined) ?? this.#passing(filter).length;
  }

  /** Makes an agent. One that is given no place gets a random one that has room. */
  create(values: AgentValues<Agent> = {}): Agent {
    const { space } = this;
    this.#checkNames(values);
    const place = space && (values as Record<string, unknown>)[space.attribute];
    return this.#make(values, this.#defaults, place === undefined ? space?.admitAnywhere() : space!.admit(place));
  }

  /** Makes an agent with the attributes and the place of another, apart from `changes`. */
  clone(parent: Agent, changes: AgentValues<Agent> = {}): Agent {
    const { space } = this;
    const original = this.#own(parent);
    this.#checkNames(changes);
    const place = space && (changes as Record<string, unknown>)[space.attribute];
    const admitted = place === undefined ? space?.admitBeside(original) : space!.admit(place);
    const young = this.#make(changes, original, admitted);
    if (original.$state) (young as LiveAgent).$state = structuredClone(original.$state);
    return young;
  }

  delete(agent: Agent): void {
    this.#callDeath(this.#own(agent));
  }

  /** Whether it is one of these, and has not been deleted. */
  has(agent: unknown): agent is Agent {
    return (agent as LiveAgent | undefined)?.$population === this;
  }

  /** The agent that has this id, unless it has been deleted. */
  find(id: string): Agent | undefined {
    return this.#owned.find(id) as Agent | undefined;
  }

  /** @internal A new array of those that may have a turn. */
  due(filter?: AgentFilter<Agent>): LiveAgent[] {
    const { step } = this.clock;
    const agents = filter === undefined ? (this.#owned.table.listExisting() as LiveAgent[]) : this.#passing(filter);
    if (this.#lastBorn !== step) return agents;
    let count = 0;
    for (let at = 0; at < agents.length; at++) if (agents[at].$born !== step) agents[count++] = agents[at];
    agents.length = count;
    return agents;
  }

  #passing(filter: AgentFilter<Agent>): LiveAgent[] {
    const all = this.#owned.table.objects as readonly LiveAgent[];
    if (typeof filter === "function") return all.filter((agent) => filter(agent as Agent));
    const wanted = Object.entries(filter);
    this.#checkNames(filter);
    const indexed = this.indexes.find(filter);
    const rows = indexed && Int32Array.from(indexed, (agent) => agent.$row).sort();
    const candidates = rows ? Array.from(rows, (row) => all[row]) : all;
    return candidates.filter((agent) => wanted.every(([name, value]) => agent[name] === value));
  }

  #make(values: object, others: object, admitted: unknown): Agent {
    const agent = this.#callBirth(admitted);
    agent.$assign(values, others);
    return agent as Agent;
  }

  #birth(admitted: unknown): LiveAgent {
    const agent = this.#owned.add(this.#nextId?.()) as LiveAgent;
    this.#added(agent);
    this.space?.settle(agent, admitted);
    return agent;
  }

  #checkNames(values: object): void {
    if (typeof values !== "object")
      throw new TypeError(
        `This takes values, such as { energy: 5 }, not ${String(values)}. For many agents, write a loop.`,
      );
    if (this.type.$knows(values)) return;
    const { name: className, byProperty } = this.#owned.table;
    for (const name in values)
      if (!byProperty.has(name))
        throw unknownName(`${className} has no attribute "${name}".`, name, [...byProperty.keys()]);
  }

  #own(agent: unknown): LiveAgent {
    if (this.has(agent)) return agent as LiveAgent;
    throw this.#notOwn(agent);
  }

  #notOwn(agent: unknown): TypeError {
    const { name } = this.#owned.table;
    if (!(agent instanceof HlaObject)) return new TypeError(`This takes a ${name}, not ${String(agent)}.`);
    if (agent instanceof this.type && agent.$row < 0)
      return new TypeError(`The ${name} "${agent.id}" has been deleted already.`);
    return new TypeError(`This takes a ${name}, not a ${leafName((agent.constructor as ObjectClass).fom.name)}.`);
  }

  #added(agent: LiveAgent): void {
    this.#count++;
    agent.$born = Math.max(0, this.clock.step);
    if (agent.$born > 0) this.#lastBorn = agent.$born;
    this.indexes.add(agent);
  }

  #storePlaces(): void {
    const { space } = this;
    if (!space) return;
    const { table } = this.#owned;
    const column = table.column(space.attribute);
    column.isTracked = true;
    for (const agent of table.objects as readonly LiveAgent[]) agent.$store(space.placeOf(agent));
    column.isTracked = false;
  }

  #removing(agent: LiveAgent): void {
    this.#count--;
    this.space?.leave(agent);
    this.indexes.remove(agent);
    agent.$forget();
  }
}

/**
 * Lets a federate's own objects of a class take turns, and live in a space. The class must have the space's attribute:
 * `cell`, `node` or `position`. Call it in a field initializer.
 */
export function population<T extends HlaObject, Published extends keyof T & string, State>(
  objects: ObjectSet<T, Published, never, State> | ObjectSet<T, Published, keyof T & string, State>,
  space?: LiveSpace<unknown>,
): Population<Owned<T, Published, State>> {
  return new Population(objects.ownedObjects, space);
}

/** Turns for the agents of several classes, mixed in one random order. */
export function shuffled<Agents extends unknown[]>(
  ...populations: { [K in keyof Agents]: Population<Agents[K]> }
): readonly Agents[number][] {
  const agents = populations.flatMap((each) => each.due());
  return liveList(shuffleFirst(populations[0]?.clock.random, agents));
}
