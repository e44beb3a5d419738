import { UserError } from "../diagnostics/diagnostic.js";
import { Federate } from "../federate/federate.js";
import { endRunNow } from "../federate/run/end-run.js";
import type { Parameters } from "../settings/parameters.js";
import { AgentLinks, type SavedAgents } from "./agent-links.js";
import { WorldController } from "./controller.js";
import { TokenChannel } from "./token-channel.js";
import { CycleDraft, type CycleMessage, type CycleInput } from "./draft.js";
import { EntitySet } from "./entities.js";
import { RuleRunner, type RulesJob, type RulesResult } from "./rule-runner.js";
import { POLICIES } from "./merge.js";
import { worldServices } from "./protocol.js";
import type { Tree } from "./order.js";
import { Sensors } from "./sensors.js";
import { StatePublisher } from "./state-publisher.js";
import { UnknownNames } from "./unknown-names.js";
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
  readonly seats: SavedAgents;
}

/** What a subclass may define. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging -- The hooks are optional.
export interface World {
  /** Adds to the starting state, after the scenario's entities. */
  populate?(cycle: Cycle): void;
  /** Sees the whole true state after each cycle. */
  output?(truth: View): void;
}

/** The federate that holds the true state, and runs one cycle at each of its steps. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging -- See the interface.
export class World extends Federate {
  /** Intentions and commands come in phase 0, and rule hosts get new code in phase 1. */
  static override readonly phase: number = 2;

  readonly #services = worldServices();
  readonly #rules = this.settings("rules", RULES);
  readonly #runner = new RuleRunner(this.#services);
  readonly #sensors = new Sensors(this.#services);
  readonly #publisher = new StatePublisher(this.#services);
  readonly #controller = new WorldController(this.#services, this.#runner.names, (entity) =>
    this.#publisher.check(entity),
  );
  readonly #agents = new AgentLinks(this.#services);
  readonly #channel = new TokenChannel(this.#services);
  readonly #unknownNames = new UnknownNames(this.#sensors.kinds);
  #entities = new EntitySet();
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
    this.#agents.submit(agent, kind, fields);
  }

  /** Makes the state of this cycle the run's last. Call it in `output`. */
  protected endRun(): void {
    this.#isEnding = true;
  }

  override start(): Promise<void> {
    this.#services.lifecycle.afterFinish(async () => this.#unknownNames.warn(this.#entities));
    return this.#channel.start();
  }

  override async step(dt: number): Promise<void> {
    const { member, clock } = this.#services;
    const { tick, seed, time } = clock;
    const occasion: CycleInput = { seed, number: tick / member.step, time, dt, intentions: [] };
    const before = this.#entities;

    const draft = new CycleDraft("world", before, occasion);
    this.#controller.steer(draft);
    if (occasion.number === 0) this.populate?.(draft);
    for (const { id, entity } of this.#agents.addNewAgents()) {
      if (entity) this.#controller.admit(draft, id, entity);
      else this.#unknownNames.expect(id);
    }
    this.#entities = draft.entities;
    const intentions = this.#agents.takeIntentions(this.#entities);
    const notes = draft.notes.concat(occasion.number === 0 ? [] : await this.#applyRules({ ...occasion, intentions }));

    const perceive = await this.#sensors.prepare();
    this.#publisher.show(before, this.#entities, notes);
    this.#unknownNames.see(this.#entities);
    this.output?.(this.#entities);
    this.#agents.inform(this.#entities, notes, perceive);
    if (this.#isEnding) await endRunNow(this.#services, tick);
  }

  override saving(): void {
    const { order } = this.#controller;
    const saved: Saved = { format: SAVE_FORMAT, entities: this.#entities.all(), order, seats: this.#agents.save() };
    // This leaves `this.state` to a subclass.
    this.#channel.memory.saved = saved;
  }

  override resumed(): void {
    const { format, entities, order, seats } = this.#channel.memory.saved as Saved;
    if (format !== SAVE_FORMAT) throw new UserError("The checkpoint was made by a newer fusim. Upgrade fusim.");
    this.#entities = new EntitySet(entities);
    this.#controller.order = order;
    this.#agents.load(seats);
  }

  /** Takes all that the rules change, or none of it. */
  async #applyRules(occasion: CycleInput): Promise<readonly CycleMessage[]> {
    const tree = await this.#runner.calls(this.#controller.order);
    const result = await this.#drive({ tree, policy: this.#rules.conflicts, occasion });
    const isNewFailure = result.failure !== this.#lastFailure;
    this.#lastFailure = result.failure;
    if (result.failure === undefined) {
      this.#entities = result.entities;
      return result.notes;
    }
    if (this.#rules.onFailure === "stop") throw new UserError(`Cycle ${occasion.number}: ${result.failure}`);
    if (isNewFailure) console.error(`error: cycle ${occasion.number} changes nothing. ${result.failure}`);
    return [];
  }

  /** Offers the cycle to each host in turn. Rules change nothing until they have all run, so a second try is safe. */
  async #drive(job: RulesJob): Promise<RulesResult> {
    for (const host of this.#channel.hosts) {
      const result = await this.#channel.ask(host, job, this.#entities);
      if (!result) continue;
      this.#noteDriver(host.name, job);
      return result;
    }
    this.#noteDriver(this.name, job);
    return this.#runner.run(job, this.#entities);
  }

  #noteDriver(name: string, { occasion }: RulesJob): void {
    if (name !== (this.#driver ?? name))
      console.warn(`${name} takes over from ${this.#driver} in cycle ${occasion.number}.`);
    this.#driver = name;
  }
}
