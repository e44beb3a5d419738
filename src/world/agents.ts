import type { Random } from "../agents/random.js";
import type { Agent } from "../federate/store/classes.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { EntitySet } from "./entities.js";
import { AGENT_CLASS, fromBytes, INTENTION, PERCEPT, toBytes, worldServices, type Percept } from "./protocol.js";
import { checkName, entityOf, plain } from "./frozen-json.js";
import type { Entity, EntityFields, View } from "./vocabulary.js";

/** The agent that controls one entity. `all` and `find` read its private copy of the world, which its sensors fill. */
export interface WorldAgent<State extends object = EntityFields> extends View {
  /** The id of its entity. */
  readonly id: string;
  /** Its private memory, which checkpoints keep, and its own stream. */
  readonly state: State;
  readonly random: Random;
  /** Whether its copy has changed, or a message has come, since the last step. */
  readonly changed: boolean;
  /** What it has been told since the last step, of one kind or of every kind. */
  messages<T = EntityFields>(kind?: string): readonly ({ readonly kind: string } & Readonly<T>)[];
  /** Asks something of the next cycle. The rule modules decide what comes of it. */
  intend(kind: string, fields?: object): void;
}

/** The agents that a federate has in a world. Make it in a field initializer. */
export class Agents<State extends object = EntityFields> {
  readonly #objects;
  readonly #intentions;
  readonly #percepts;
  readonly #handles = new WeakMap<Agent, AgentHandle<State>>();
  #initialState: object = {};

  constructor() {
    const services = worldServices();
    this.#objects = services.objects(AGENT_CLASS, { publish: ["entity"] });
    this.#intentions = services.interactions(INTENTION, { publish: true });
    this.#percepts = services.interactions(PERCEPT, { subscribe: true });
    services.lifecycle.beforeStep(() => {
      for (const object of this.#objects.owned)
        this.#handleOf(object).receive(this.#percepts.receivedBy(object).map(({ news }) => fromBytes(news) as Percept));
    });
  }

  /** Gives `state` a type, and each agent that joins a copy of `initial`. Returns these same agents, so typed. */
  withState<S extends object>(initial: S): Agents<S> {
    this.#initialState = structuredClone(initial);
    return this as Agents<object> as Agents<S>;
  }

  /** In id order. */
  get all(): readonly WorldAgent<State>[] {
    return this.#objects.owned.map((object) => this.#handleOf(object));
  }

  find(id: string): WorldAgent<State> | undefined {
    const object = this.#objects.findOwned(id);
    return object && this.#handleOf(object);
  }

  /** Takes control of the entity that has this id. With a `kind`, it also asks the world to create that entity. */
  join(id: string, kind?: string, fields: object = {}): WorldAgent<State> {
    const entity = kind === undefined ? null : entityOf(kind, id, fields);
    return this.#handleOf(this.#objects.create({ entity: toBytes(entity) }, { id }));
  }

  /** Gives up an entity, which stays in the world. */
  leave(agent: { readonly id: string }): void {
    this.#objects.delete(agent);
  }

  #handleOf(object: Agent): AgentHandle<State> {
    return getOrInsert(this.#handles, object, () => {
      object.state.memory ??= structuredClone(this.#initialState);
      return new AgentHandle(object, (sent) => this.#intentions.send({ intention: toBytes(sent) }, { from: object }));
    });
  }
}

/** What lasts is in the state of the agent's object, so that checkpoints keep it. */
class AgentHandle<State extends object> implements WorldAgent<State> {
  readonly id: string;
  changed = false;
  readonly #object: Agent;
  readonly #send: (intention: object) => void;
  #view: EntitySet;
  #messages: readonly { kind: string }[] = [];

  constructor(object: Agent, send: (intention: object) => void) {
    this.id = object.id;
    this.#object = object;
    this.#send = send;
    this.#view = new EntitySet(object.state.view as Entity[] | undefined);
  }

  get state(): State {
    return this.#object.state.memory as State;
  }

  get random(): Random {
    return this.#object.random;
  }

  all<T = EntityFields>(kind?: string): readonly Entity<T>[] {
    return this.#view.all(kind);
  }

  find<T = EntityFields>(id: string): Entity<T> | undefined {
    return this.#view.find(id);
  }

  messages<T = EntityFields>(kind?: string): readonly ({ readonly kind: string } & Readonly<T>)[] {
    return this.#messages.filter((each) => kind === undefined || each.kind === kind) as ({ kind: string } & T)[];
  }

  intend(kind: string, fields: object = {}): void {
    this.#send(plain({ ...fields, kind: checkName(kind, "An intention's kind") }, kind));
  }

  receive(news: readonly Percept[]): void {
    this.changed = news.length > 0;
    this.#messages = news.flatMap(({ messages }) => messages.map(({ kind, fields }) => ({ ...fields, kind })));
    for (const { changes } of news) this.#view = this.#view.with(changes);
    if (this.changed) this.#object.state.view = this.#view.all();
  }
}
