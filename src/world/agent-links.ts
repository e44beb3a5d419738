import { isRecord } from "../formats/json.js";
import type { FederateServices } from "../federate/services.js";
import { compareIds } from "../federate/store/ids.js";
import type { CycleMessage } from "./draft.js";
import { EntitySet } from "./entities.js";
import { AGENT_CLASS, fromBytes, handleOf, INTENTION, isThere, PERCEPT, toBytes, type Percept } from "./protocol.js";
import { checkName, plain } from "./frozen-json.js";
import type { Backlog, Perceive } from "./sensors.js";
import type { Entity, Intention } from "./vocabulary.js";
import { groupBy } from "../system/group-by.js";
import { unlessThrown } from "../system/unless-thrown.js";

/** What the world remembers of one agent. */
interface AgentState {
  /** An agent that leaves and joins again has a new handle, and an empty copy. */
  readonly handle: number;
  readonly backlog: Backlog;
  view: EntitySet;
}

export type SavedAgents = [id: string, state: Omit<AgentState, "view"> & { view: readonly Entity[] }][];

/** The world's side of its agents: who has joined, what they intend, and what each is told. */
export class AgentLinks {
  #states = new Map<string, AgentState>();
  readonly #submitted: Intention[] = [];
  readonly #agents;
  readonly #intentions;
  readonly #percepts;
  readonly #services: FederateServices;

  constructor(services: FederateServices) {
    this.#services = services;
    this.#agents = services.objects(AGENT_CLASS, { subscribe: ["entity"] });
    this.#intentions = services.interactions(INTENTION, { subscribe: true });
    this.#percepts = services.interactions(PERCEPT, { publish: true });
  }

  /** Adds the agents that have joined since the last cycle, and returns them with the entities that they bring along, or null. */
  addNewAgents(): { id: string; entity: unknown }[] {
    if (!this.#agents.changed) return [];
    const before = this.#states;
    const newcomers = [];
    this.#states = new Map();
    for (const agent of this.#agents.all) {
      const { id } = agent;
      const handle = handleOf(agent);
      const state = before.get(id)?.handle === handle ? before.get(id) : undefined;
      this.#states.set(id, state ?? { handle, backlog: new Map(), view: new EntitySet() });
      if (!state) newcomers.push({ id, entity: fromBytes(agent.entity) });
    }
    return newcomers;
  }

  submit(agent: string, kind: string, fields: object): void {
    this.#submitted.push(plain({ ...fields, kind: checkName(kind, "An intention's kind"), agent }, kind));
  }

  /** Those that agents have sent, and then those submitted for them. Only an agent whose entity exists can act. */
  takeIntentions(truth: EntitySet): Intention[] {
    const intentions = this.#intentions.received.flatMap(({ sender: agent, intention }) => {
      const fields = fromBytes(intention);
      if (!truth.find(agent) || !isRecord(fields) || typeof fields.kind !== "string") return [];
      const { kind } = fields;
      return unlessThrown(() => [plain({ ...fields, kind, agent }, agent)]) ?? [];
    });
    const submitted = this.#submitted.splice(0).filter(({ agent }) => truth.find(agent));
    return [...intentions, ...submitted].sort((a, b) => compareIds(a.agent, b.agent));
  }

  /** Sends each agent what has changed in its copy, and its messages. Only its own federate gets them. */
  inform(truth: EntitySet, notes: readonly CycleMessage[], perceive: Perceive): void {
    const messagesTo = groupBy(notes, ({ to }) => to);
    for (const agent of this.#agents.all) {
      const state = this.#states.get(agent.id)!;
      const view = perceive(agent.id, truth, state.backlog);
      const messages = (messagesTo.get(agent.id) ?? []).map(({ kind, fields }) => ({ kind, fields }));
      const news: Percept = { changes: view.changesSince(state.view), messages };
      state.view = view;
      // An agent's federate can be lost while the rules run elsewhere.
      if (news.changes.length + news.messages.length > 0 && isThere(this.#services, state.handle))
        this.#percepts.send({ news: toBytes(news) }, { to: agent });
    }
  }

  save(): SavedAgents {
    return [...this.#states].map(([id, state]) => [id, { ...state, view: state.view.all() }]);
  }

  load(saved: SavedAgents): void {
    this.#states = new Map(saved.map(([id, state]) => [id, { ...state, view: new EntitySet(state.view) }]));
  }
}
