import { UserError } from "../diagnostics/diagnostic.js";
import { Federate } from "../federate/federate.js";
import type { Parameters } from "../settings/parameters.js";
import { Access, type SavedSeats } from "./access.js";
import { Controller } from "./controller.js";
import { Courier } from "./courier.js";
import { Draft, type Note, type Occasion } from "./draft.js";
import { endRunNow } from "./ending.js";
import { Entities } from "./entities.js";
import { Manager, type Job, type Result } from "./manager.js";
import { POLICIES } from "./merge.js";
import { worldContext } from "./names.js";
import type { Tree } from "./order.js";
import { Sensors } from "./sensors.js";
import { Showcase } from "./showcase.js";
import { Slips } from "./slips.js";
import type { Cycle, Entity, View } from "./vocabulary.js";

const SAVE_FORMAT = 1;
const RULES = {
  conflicts: { default: "last", choices: POLICIES, description: "What happens when branches change the same field" },
  onFailure: { default: "skip", choices: ["skip", "stop"], fixed: true },
} as const satisfies Parameters;

interface Saved {
  readonly format: number;
  readonly entities: readonly Entity[];
  readonly order: Tree<string>;
  readonly seats: SavedSeats;
}

/** What a subclass may define. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging -- The hooks are optional.
export interface World {
  /** Adds to the starting state, after the scenario's entities. */
  populate?(cycle: Cycle): void;
  /** Sees the whole true state after each cycle. */
  output?(truth: View): void;
}

/** The repository: the federate that holds the true state, and runs one cycle at each of its steps. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging -- See the interface.
export class World extends Federate {
  /** Intentions and commands come in phase 0, and rule hosts hear of new code in phase 1. */
  static override readonly phase: number = 2;

  readonly #context = worldContext();
  readonly #rules = this.settings("rules", RULES);
  readonly #manager = new Manager(this.#context);
  readonly #sensors = new Sensors(this.#context);
  readonly #showcase = new Showcase(this.#context);
  readonly #controller = new Controller(this.#context, this.#manager.names, (entity) => this.#showcase.check(entity));
  readonly #access = new Access(this.#context);
  readonly #courier = new Courier(this.#context);
  readonly #slips = new Slips(this.#sensors.kinds);
  #entities = new Entities();
  #lastFailure?: string;
  #driver?: string;
  #isEnding = false;

  constructor() {
    super();
    if (this.part.count > 1) this.reject("federates", "a world cannot be split. Share its rules among rule hosts");
  }

  /** The true state as the last cycle left it. */
  get truth(): View {
    return this.#entities;
  }

  /** Submits an intention for an agent, such as a person's command. Call it in `step`, before `super.step`. */
  protected intend(agent: string, kind: string, fields: object = {}): void {
    this.#access.submit(agent, kind, fields);
  }

  /** Makes the state of this cycle the run's last. Call it in `output`. */
  protected endRun(): void {
    this.#isEnding = true;
  }

  override start(): Promise<void> {
    this.#context.afterFinish.push(async () => this.#slips.warn(this.#entities));
    return this.#courier.start();
  }

  override async step(dt: number): Promise<void> {
    const { tick, member, seed, time } = this.#context;
    const occasion: Occasion = { seed, number: tick / member.step, time, dt, intentions: [] };
    const before = this.#entities;

    const draft = new Draft("world", before, occasion);
    this.#controller.steer(draft);
    if (occasion.number === 0) this.populate?.(draft);
    for (const { id, entity } of this.#access.seatNewcomers()) {
      if (entity) this.#controller.admit(draft, id, entity);
      else this.#slips.expect(id);
    }
    this.#entities = draft.entities;
    const intentions = this.#access.takeIntentions(this.#entities);
    const notes = draft.notes.concat(occasion.number === 0 ? [] : await this.#applyRules({ ...occasion, intentions }));

    const perceive = await this.#sensors.prepare();
    this.#showcase.show(before, this.#entities, notes);
    this.#slips.see(this.#entities);
    this.output?.(this.#entities);
    this.#access.inform(this.#entities, notes, perceive);
    if (this.#isEnding) await endRunNow(this.#context);
  }

  override saving(): void {
    const { order } = this.#controller;
    const saved: Saved = { format: SAVE_FORMAT, entities: this.#entities.all(), order, seats: this.#access.save() };
    // This leaves `this.state` to a subclass.
    this.#courier.memory.saved = saved;
  }

  override resumed(): void {
    const { format, entities, order, seats } = this.#courier.memory.saved as Saved;
    if (format !== SAVE_FORMAT) throw new UserError("The checkpoint was made by a newer fusim. Upgrade fusim.");
    this.#entities = new Entities(entities);
    this.#controller.order = order;
    this.#access.load(seats);
  }

  /** Takes all that the rules change, or none of it. */
  async #applyRules(occasion: Occasion): Promise<readonly Note[]> {
    const job = {
      tree: await this.#manager.calls(this.#controller.order),
      policy: this.#rules.conflicts,
      occasion,
    };
    const result = await this.#drive(job);
    const isNews = result.failure !== this.#lastFailure;
    this.#lastFailure = result.failure;
    if (result.failure === undefined) {
      this.#entities = result.entities;
      return result.notes;
    }
    if (this.#rules.onFailure === "stop") throw new UserError(`Cycle ${occasion.number}: ${result.failure}`);
    if (isNews) console.error(`error: cycle ${occasion.number} changes nothing. ${result.failure}`);
    return [];
  }

  /** Offers the cycle to each host in turn. Rules change nothing until they have all run, so a second try is safe. */
  async #drive(job: Job): Promise<Result> {
    for (const host of this.#courier.hosts) {
      const result = await this.#courier.ask(host, job, this.#entities);
      if (!result) continue;
      this.#noteDriver(host.name, job);
      return result;
    }
    this.#noteDriver(this.name, job);
    return this.#manager.run(job, this.#entities);
  }

  #noteDriver(name: string, { occasion }: Job): void {
    if (name !== (this.#driver ?? name))
      console.warn(`${name} takes over from ${this.#driver} in cycle ${occasion.number}.`);
    this.#driver = name;
  }
}
