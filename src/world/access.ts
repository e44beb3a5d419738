import { InteractionSet } from "../federate/interaction-set.js";
import { ObjectSet } from "../federate/object-set.js";
import type { Context } from "../federate/run/context.js";
import { dynamicInteractionClass, dynamicObjectClass } from "../federate/store/dynamic-classes.js";
import { compareIds } from "../federate/store/ids.js";
import { fromBytes, toBytes } from "./bytes.js";
import type { Note } from "./draft.js";
import { Entities } from "./entities.js";
import { handleOf, isThere } from "./instances.js";
import { AGENT_CLASS, INTENTION, PERCEPT, type News } from "./names.js";
import { checkName, isRecord, plain } from "./plain.js";
import type { Backlog, Perceive } from "./sensors.js";
import type { Entity, Intention } from "./vocabulary.js";

/** What the world remembers of one agent. */
interface Seat {
  /** An agent that leaves and joins again has a new handle, and an empty copy. */
  readonly handle: number;
  readonly backlog: Backlog;
  view: Entities;
}

export type SavedSeats = [id: string, seat: Omit<Seat, "view"> & { view: readonly Entity[] }][];

/** The world's side of its agents: who has joined, what they intend, and what each is told. */
export class Access {
  #seats = new Map<string, Seat>();
  readonly #submitted: Intention[] = [];
  readonly #agents;
  readonly #intentions;
  readonly #percepts;

  constructor(private readonly context: Context) {
    const { model } = context;
    this.#agents = new ObjectSet(context, dynamicObjectClass(model, AGENT_CLASS), { subscribe: ["entity"] });
    this.#intentions = new InteractionSet(context, dynamicInteractionClass(model, INTENTION), { subscribe: true });
    this.#percepts = new InteractionSet(context, dynamicInteractionClass(model, PERCEPT), { publish: true });
  }

  /** Seats those that have joined since the last cycle, and returns them with the entities that they bring along, or null. */
  seatNewcomers(): { id: string; entity: unknown }[] {
    if (!this.#agents.changed) return [];
    const before = this.#seats;
    const newcomers = [];
    this.#seats = new Map();
    for (const agent of this.#agents.all) {
      const { id } = agent;
      const handle = handleOf(agent);
      const seat = before.get(id)?.handle === handle ? before.get(id) : undefined;
      this.#seats.set(id, seat ?? { handle, backlog: new Map(), view: new Entities() });
      if (!seat) newcomers.push({ id, entity: fromBytes(agent.entity) });
    }
    return newcomers;
  }

  submit(agent: string, kind: string, fields: object): void {
    this.#submitted.push(plain({ ...fields, kind: checkName(kind, "An intention's kind"), agent }, kind));
  }

  /** Those that agents have sent, and then those submitted for them. Only an agent whose entity exists can act. */
  takeIntentions(truth: Entities): Intention[] {
    const intentions = this.#intentions.received.flatMap(({ sender: agent, intention }) => {
      const fields = fromBytes(intention);
      if (!truth.find(agent) || !isRecord(fields) || typeof fields.kind !== "string") return [];
      try {
        return [plain({ ...fields, kind: fields.kind, agent }, agent)];
      } catch {
        return [];
      }
    });
    const submitted = this.#submitted.splice(0).filter(({ agent }) => truth.find(agent));
    return [...intentions, ...submitted].sort((a, b) => compareIds(a.agent, b.agent));
  }

  /** Sends each agent what has changed in its copy, and its messages. Only its own federate gets them. */
  inform(truth: Entities, notes: readonly Note[], perceive: Perceive): void {
    const mail = new Map<string | undefined, News["messages"][number][]>();
    for (const { to, kind, fields } of notes) (mail.get(to) ?? mail.set(to, []).get(to)!).push({ kind, fields });

    for (const agent of this.#agents.all) {
      const seat = this.#seats.get(agent.id)!;
      const view = perceive(agent.id, truth, seat.backlog);
      const news: News = { changes: view.changesSince(seat.view), messages: mail.get(agent.id) ?? [] };
      seat.view = view;
      // An agent's federate can be lost while the rules run elsewhere.
      if (news.changes.length + news.messages.length > 0 && isThere(this.context, seat.handle))
        this.#percepts.send({ news: toBytes(news) }, { to: agent });
    }
  }

  save(): SavedSeats {
    return [...this.#seats].map(([id, seat]) => [id, { ...seat, view: seat.view.all() }]);
  }

  load(saved: SavedSeats): void {
    this.#seats = new Map(saved.map(([id, seat]) => [id, { ...seat, view: new Entities(seat.view) }]));
  }
}
