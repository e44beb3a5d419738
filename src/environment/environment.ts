import { inspect, isDeepStrictEqual } from "node:util";
import { UserError } from "../diagnostics/diagnostic.js";
import { checkOptions } from "../diagnostics/unknown-names.js";
import { inspectFederate } from "../federate/inspect.js";
import type { Prepared } from "../launcher/prepare/prepare.js";
import { Settings } from "../settings/settings.js";
import type { Environment, EnvironmentOptions, Info, StepResult } from "./api.js";
import { Episode, type AnyTask, type Tasked } from "./episode.js";
import { prepareToReopen, prepareToOpen } from "./prepare-open.js";
import type { PictureOptions, RunPicture, SettingValues } from "./run-api.js";
import { clipped, describeSpace, isSpace, shaped, type Sample, type Space } from "./spaces.js";

const SPACES = ["observationSpace", "actionSpace"] as const;

export async function openEnvironment(
  scenario: string | URL | undefined,
  { set = {} }: EnvironmentOptions,
): Promise<Environment<Sample, Sample>> {
  const prepared = await prepareToOpen(scenario, set);
  const { name, task } = await findTask(prepared);
  return new FederationEnvironment(prepared, name, task.observationSpace, task.actionSpace);
}

async function findTask({ plan, model, load, fedproFederates }: Prepared): Promise<{ name: string; task: AnyTask }> {
  if (plan.steps === 0) throw new UserError("An episode needs at least one step.");
  const found = [];
  for (const member of plan.members) {
    const { name } = member;
    if (fedproFederates.has(member.section)) continue;
    const { type, plugins } = await load(member);
    const settings = new Settings(plan.settings);
    const { task }: Tasked = inspectFederate(type, { plan, member, model, settings, plugins }).federate;
    if (typeof task?.observe !== "function") continue;
    if (type.timing === "free" || type.timing === "observer")
      throw new UserError(`"${name}" has a task, so its timing must be "stepped" or "events".`);
    const bad = SPACES.find((space) => !isSpace(task[space]));
    if (bad) throw new UserError(`The ${bad} of "${name}" must be { low: [...], high: [...] } or { n }.`);
    found.push({ name, task });
  }
  if (found.length === 1) return found[0];
  const names = found.map(({ name }) => `"${name}"`).join(" and ") || "none";
  throw new UserError(`An environment needs one federate with a "task" field, and "${plan.name}" has ${names}.`);
}

class FederationEnvironment implements Environment<Sample, Sample> {
  #episode?: Episode;
  /** The settings that the last reset had, and the scenario with them. */
  #variant?: { readonly set: SettingValues; readonly prepared: Prepared };
  #nextSeed: number;
  #busy = false;
  readonly #prepared: Prepared;
  readonly #learner: string;

  constructor(
    prepared: Prepared,
    learner: string,
    readonly observationSpace: Space,
    readonly actionSpace: Space,
  ) {
    this.#prepared = prepared;
    this.#learner = learner;
    this.#nextSeed = prepared.plan.seed;
  }

  get stepsPerSecond(): number {
    const { members, ticksPerSecond } = this.#prepared.plan;
    return ticksPerSecond / members.find(({ name }) => name === this.#learner)!.step;
  }

  reset(seed = this.#nextSeed, options: EnvironmentOptions = {}): Promise<{ observation: Sample; info: Info }> {
    return this.#alone(async () => {
      if (!Number.isSafeInteger(seed) || seed < 0)
        throw new UserError(`A seed must be a whole number from 0 up, not ${inspect(seed)}.`);
      checkOptions("reset", options, ["set"]);
      const prepared = await this.#preparedWith(options.set ?? {});
      await this.#end();
      this.#nextSeed = seed + 1;
      this.#episode = new Episode(prepared, this.#learner, seed);
      const { observation, info } = await this.#episode.proceed();
      return { observation, info };
    });
  }

  step(action: Sample): Promise<StepResult<Sample>> {
    return this.#alone(async () => {
      const { actionSpace } = this;
      if (!this.#episode || this.#episode.isOver) throw new UserError("No episode is under way. Call reset() first.");
      const sample = shaped(actionSpace, action);
      if (sample === undefined)
        throw new UserError(`An action must be ${describeSpace(actionSpace)}, not ${inspect(action)}.`);
      return this.#episode.proceed(clipped(actionSpace, sample));
    });
  }

  render(options?: PictureOptions): Promise<RunPicture> {
    return this.#alone(async () => {
      if (!this.#episode) throw new UserError("There is no episode to draw. Call reset() first.");
      return this.#episode.run.picture(options);
    });
  }

  close(): Promise<void> {
    return this.#alone(() => this.#end());
  }

  async #preparedWith(set: SettingValues): Promise<Prepared> {
    if (Object.keys(set).length === 0) return this.#prepared;
    if (isDeepStrictEqual(set, this.#variant?.set)) return this.#variant!.prepared;
    if (Object.keys(set).some((key) => /^seed$/i.test(key))) throw new UserError("Give reset the seed on its own.");
    const prepared = await prepareToReopen(this.#prepared, set);
    const { name, task } = await findTask(prepared);
    const fits = SPACES.every((key) => describeSpace(task[key]) === describeSpace(this[key]));
    if (name !== this.#learner || !fits)
      throw new UserError("These settings change the task's spaces, so they need an environment of their own.");
    this.#variant = { set: { ...set }, prepared };
    return prepared;
  }

  async #end(): Promise<void> {
    await this.#episode?.run.close();
    this.#episode = undefined;
  }

  async #alone<T>(call: () => Promise<T>): Promise<T> {
    if (this.#busy) throw new UserError("The environment is still at work on the last call. Await it first.");
    this.#busy = true;
    return call().finally(() => (this.#busy = false));
  }
}
