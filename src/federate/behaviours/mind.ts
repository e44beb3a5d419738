import type { Action, Behaviour, Perception } from "../../agents/behaviour.js";
import type { Mind } from "../../agents/mind.js";
import type { readRules } from "../../agents/rules/rules.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import { parseValue, type Parameters, type ParameterValue, type Values } from "../../settings/parameters.js";
import { refuseUndeclared } from "../../settings/settings.js";
import { loadSwap } from "../code/copy.js";
import type { Context } from "../run/context.js";
import { ControlClass } from "../run/control.js";
import { describeFailure } from "../run/failure.js";
import type { Swap } from "../run/live-changes.js";
import {
  decideThenAct,
  isBehaviour,
  isForeign,
  localEngine,
  NO_BEHAVIOUR,
  replaceState,
  sightOf,
  type Engine,
  type ForeignBehaviour,
} from "./engine.js";

/** The master's interaction that swaps a behaviour's code. */
export const SWAP_CLASS = "FusimSwap";
/** The reader of rules is among the plug-ins under this name, so that only a scenario with rules loads it. */
export const RULES_PLUGIN = "<rule>";

const CHILD = {
  answerWithin: { default: 30, unit: "s", range: [0.001, 1e6], fixed: true },
} as const satisfies Parameters;

type Perceive<T> = (agent: T, index: number) => Perception;

/** The behaviour that the scenario's element at `path` gives. Mistakes go to the settings. */
export function mindAt(context: Context, path: string, unusedIfExact: readonly string[] = []): Mind {
  const { settings, plugins } = context;
  const { file } = settings.section(path, { file: { default: "", fixed: true } });
  const hasRules = settings.count(`${path}.rule`) > 0;
  if (!file && hasRules) {
    const read = plugins.get(RULES_PLUGIN) as typeof readRules;
    return localEngine(`of the rules in ${path}`, read(settings, path), {});
  }
  const plugin = plugins.get(file);
  if (isBehaviour(plugin)) {
    if (!isForeign(plugin) && plugin.alwaysExact) settings.markOverridden(unusedIfExact, path);
    return new FileMind(context, path, file, plugin);
  }
  settings.reject(`${path}.file`, file ? `${file} ${NO_BEHAVIOUR}` : "it must name a behaviour file, or hold rules");
  return { sight: 0, each() {}, decide: () => [] };
}

/** Puts the master's swaps of this federate's behaviours in its inbox. Code from any other federate is dropped. */
export function hearSwaps({ live, inbox, rti, session }: Context): Promise<void> | undefined {
  const files = live.swappableFiles;
  if (files.length === 0) return undefined;
  const swap = new ControlClass<{ file: string; code: string }>(rti, `HLAinteractionRoot.${SWAP_CLASS}`);
  session.listen({
    receiveInteraction(interactionClass, values, _tag, time, _sent, _received, _transportation, producer) {
      if (interactionClass !== swap.handle || time === undefined || producer !== rti.getFederateHandle("master"))
        return;
      const { file = "", code = "" } = swap.decode(values);
      if (files.includes(file)) inbox.receive({ kind: "swap", time, file, code });
    },
  });
  return swap.subscribe();
}

/** Decides by the latest version of a behaviour's file. One that fails gives way to the one before it. */
class FileMind implements Mind {
  readonly #context: Context;
  readonly #path: string;
  readonly #file: string;
  readonly #original: Engine;
  readonly #swaps: Swap[];
  readonly #engines = new Map<Swap, Engine>();
  readonly #answerWithin: number;
  #inUse: Engine;

  constructor(context: Context, path: string, file: string, plugin: Behaviour | ForeignBehaviour) {
    this.#context = context;
    this.#path = path;
    this.#file = file;
    const { settings, live, lifecycle } = context;
    this.#answerWithin = isForeign(plugin) ? settings.section(path, CHILD).answerWithin : 0;
    this.#original = this.#inUse = this.#engineOf(plugin, settings.section(path, plugin.parameters ?? {}));
    this.#swaps = live.swapsOf(file);
    lifecycle.afterFinish(() => Promise.all([this.#original, ...this.#engines.values()].map((e) => e.close?.())));
  }

  /** A version that has not been loaded yet may look any distance, and one that fails gives way to an earlier one. */
  get sight(): number {
    return Math.max(this.#original.sight, ...this.#swaps.map((swap) => this.#engines.get(swap)?.sight ?? Infinity));
  }

  each: Mind["each"] = (agents, perceive, act) =>
    this.#swaps.length === 0 && this.#original.each
      ? (this.#inUse = this.#original).each!(agents, perceive, act)
      : decideThenAct(this, agents, perceive, act);

  decide<T>(agents: readonly T[], perceive: Perceive<T>): Action[] | Promise<Action[]> {
    const swap = this.#swaps.at(-1);
    if (!swap) return (this.#inUse = this.#original).decide(agents, perceive);
    return agents.length > 0 ? this.#decideBy(swap, agents, perceive) : [];
  }

  async #decideBy<T>(swap: Swap, agents: readonly T[], perceive: Perceive<T>): Promise<Action[]> {
    const states: [state: Perception["state"], before: object][] = [];
    const savingState: Perceive<T> = (agent, index) => {
      const perception = perceive(agent, index);
      states.push([perception.state, structuredClone(perception.state)]);
      return perception;
    };
    let engine = this.#engines.get(swap);
    try {
      if (!engine) this.#engines.set(swap, (engine = await this.#load(swap)));
      const actions = await engine.decide(agents, swap.tried ? perceive : savingState);
      swap.tried = true;
      if (engine !== this.#inUse) await this.#inUse.close?.();
      this.#inUse = engine;
      return actions;
    } catch (error) {
      console.error(`error: the new ${this.#file} failed, so the one before it stays. ${describeFailure(error)}`);
      const { name, part } = this.#context.member;
      if (engine && part.count > 1)
        console.error(
          `That holds for ${name}. A part in which it has not failed uses the new one until the next save.`,
        );
      for (const [state, before] of states) replaceState(state, before);
      if (this.#swaps.at(-1) === swap) this.#swaps.pop();
      await engine?.close?.();
      return this.decide(agents, perceive);
    }
  }

  /** The run's settings were declared by the original, so a later version reads them afresh, and binds none. */
  async #load({ code }: Swap): Promise<Engine> {
    const { live } = this.#context;
    const plugin = await loadSwap(live, this.#file, code);
    if (!isBehaviour(plugin)) throw new UserError(`It ${NO_BEHAVIOUR}.`);
    const values = Object.fromEntries<ParameterValue>(Object.keys(plugin.parameters ?? {}).map((name) => [name, NaN]));
    const engine = this.#engineOf(plugin, values as Values<Parameters>);
    const current = (): Engine => {
      for (const [name, parameter] of Object.entries(plugin.parameters ?? {})) {
        const key = `${this.#path}.${name}`;
        const text = live.textOf(key);
        if (text === undefined && parameter.default === undefined) throw new UserError(`${key} needs a value.`);
        // A slider keeps the range that it had at the start.
        const unbounded = { ...parameter, range: undefined };
        values[name] = text === undefined ? parameter.default! : parseValue(text, unbounded);
      }
      return engine;
    };
    return {
      get sight() {
        return current().sight;
      },
      decide: (agents, perceive) => current().decide(agents, perceive),
      close: engine.close,
    };
  }

  #engineOf(plugin: Behaviour | ForeignBehaviour, values: Values<Parameters>): Engine {
    // Code that is edited during a run may ask for a parameter that only another version declares.
    refuseUndeclared(this.#path, values, { mayProbe: true });
    if (!isForeign(plugin)) return localEngine(this.#file, plugin, values);
    const options = { name: this.#file, values, seed: this.#context.plan.seed, answerWithin: this.#answerWithin };
    let engine: Promise<Omit<Engine, "sight">> | undefined;
    return {
      get sight() {
        return sightOf(plugin, values);
      },
      decide: async (agents, perceive) => {
        engine ??= import("./foreign.js").then(({ foreignEngine }) => foreignEngine(plugin, options));
        return (await engine).decide(agents, perceive);
      },
      close: () => engine?.then((each) => each.close?.()),
    };
  }
}
