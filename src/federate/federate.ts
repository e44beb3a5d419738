import type { Mind } from "../agents/mind.js";
import { Random } from "../agents/random.js";
import type { ObjectModel } from "../omt/model.js";
import type { Parameters, Values } from "../settings/parameters.js";
import { sameName } from "../settings/section.js";
import { ensureFolder } from "../system/folders.js";
import type { FederateAmbassador, RtiAmbassador } from "../ambassador/index.js";
import { mindAt } from "./behaviours/mind.js";
import { InteractionSet, type InteractionSharing, type InteractionsFor } from "./interaction-set.js";
import { ObjectSet, type ObjectSharing } from "./object-set.js";
import { currentContext } from "./run/context.js";
import { MEMBER_KEYS, type Part } from "./run/plan.js";
import type { Timing } from "./run/timeline.js";
import type { HlaInteraction, HlaObject, InteractionClass, ObjectClass } from "./store/classes.js";
import { dynamicInteractionClass, dynamicObjectClass, type Untyped } from "./store/dynamic-classes.js";

export type { Timing };

/** A subclass of `Federate`. */
export interface FederateClass {
  new (): Federate;
  readonly timing: Timing;
  readonly phase: number;
}

/** What a federate may define. The runner calls these, and waits if they return a promise. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging -- The hooks are optional.
export interface Federate {
  /** Makes the starting state. A resumed run does not call it. */
  start?(): void | Promise<void>;
  /** Reads the state at `this.time` and writes the next. `dt` is in seconds. */
  step?(dt: number): void | Promise<void>;
  /** The run is over, or has failed. */
  finish?(): void | Promise<void>;
  /** A checkpoint is about to be saved. */
  saving?(): void;
  /** A checkpoint has been loaded. Called instead of `start`. The fields that it sets are left out of checkpoints. */
  resumed?(): void | Promise<void>;
  /** The run has been paused, or goes on. It comes between steps, so it must not change the model. */
  runPaused?(isPaused: boolean): void;
  /** Hears the RTI's callbacks as they come, for services that are used through `this.rti`. */
  readonly callbacks?: FederateAmbassador;
  /** A place for what outlasts a step and is in no attribute. Checkpoints keep it, as they do the other fields. */
  state?: unknown;
}

/** The base of every federate. It joins, declares and keeps time, so that a subclass holds only the model. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging -- See the interface.
export abstract class Federate {
  static readonly timing: Timing = "stepped";
  /**
   * In phase 0 a step writes the next step's state. In phases 1 to 11 it derives values for the present time from
   * the earlier phases, as sensors and statistics do. An event-driven federate is in phase 1 at least.
   */
  static readonly phase: number = 0;

  readonly #context = currentContext();
  readonly #random = new Random(this.#context.plan.seed, this.#context.member.name, this.#context.clock);

  /** Its name in the federation. */
  get name(): string {
    return this.#context.member.name;
  }

  /** Which of the federates that the scenario's `federates` setting asks for this one is. */
  get part(): Part {
    this.#context.ids.notePartRead();
    return this.#context.member.part;
  }

  /** Simulated seconds since the start. */
  get time(): number {
    return this.#context.clock.time;
  }

  /** The federate's own stream. Agents have their own. */
  get random(): Random {
    return this.#random;
  }

  /** The scheduled events whose time has come. */
  get due(): readonly unknown[] {
    return this.#context.schedule.due;
  }

  /** The keys of its settings that someone has changed for this step. The values are up to date in any case. */
  get changedSettings(): readonly string[] {
    return this.#context.live.changed;
  }

  /** The folder for the run's files. */
  get out(): string {
    return ensureFolder(this.#context.plan.out);
  }

  /** The federation's merged FOM. */
  get fom(): ObjectModel {
    return this.#context.model;
  }

  /** The ambassador, for every service of the standard. */
  get rti(): RtiAmbassador {
    const { rti, declared, lifecycle } = this.#context;
    lifecycle.usesRti = true;
    for (const objects of declared.owned) objects.register();
    return rti;
  }

  /** Declares the parameters on this federate's own element of the scenario, and returns their values. */
  protected settings<const P extends Parameters>(parameters: P): Values<P>;
  /** Declares the parameters on another element, such as `tank`, and returns their values. */
  protected settings<const P extends Parameters>(path: string, parameters: P): Values<P>;
  protected settings(first: string | Parameters, parameters?: Parameters): Values<Parameters> {
    const { settings, member } = this.#context;
    const [path, declared] = typeof first === "string" ? [first, parameters!] : [member.section, first];
    const taken = Object.keys(declared).find((name) => MEMBER_KEYS.some((key) => sameName(key, name)));
    if (taken && sameName(path, member.section)) {
      throw new TypeError(`Every federate has the setting "${taken}" already, so give this parameter another name.`);
    }
    const values = settings.section(path, declared);
    this.#context.throwBadSettings();
    return values;
  }

  /** Declares an element that may repeat, such as `tank.obstacle`, and returns the values of each. */
  protected settingsList<const P extends Parameters>(path: string, parameters: P): Values<P>[] {
    return this.#context.settings.list(path, parameters);
  }

  /** Refuses a setting, with the scenario's file and line. A key without a dot is one of this federate's own. */
  protected reject(key: string, cause: string): void {
    this.#context.settings.reject(key.includes(".") ? key : `${this.#context.member.section}.${key}`, cause);
    this.#context.throwBadSettings();
  }

  /**
   * The behaviour that the element at `path` gives: a `file` with the element's values as parameters, or rules.
   * `unusedIfExact` are the keys that have no effect with a behaviour that is `alwaysExact`.
   */
  protected behaviour(path: string, { unusedIfExact = [] }: { unusedIfExact?: readonly string[] } = {}): Mind {
    return mindAt(this.#context, path, unusedIfExact);
  }

  /** Puts `event` into `due` after so many simulated seconds. It wakes an event-driven federate. */
  protected schedule(delay: number, event?: unknown): void {
    const { schedule, clock } = this.#context;
    schedule.add(clock.tick + clock.ticks(delay), event);
  }

  /** Resigns after this step. The federate's objects stay as they are. */
  protected leave(): void {
    this.#context.lifecycle.isLeaving = true;
  }

  /** Declares an object class. Generated base classes do this from the SOM. */
  protected objects<
    T extends HlaObject,
    Published extends keyof T & string = never,
    Subscribed extends keyof T & string = never,
  >(
    type: ObjectClass<T>,
    sharing: ObjectSharing<Published, Subscribed>,
  ): ObjectSet<T, NoInfer<Published>, NoInfer<Subscribed>> {
    return new ObjectSet(this.#context, type, sharing);
  }

  /** Declares an interaction class. Generated base classes do this from the SOM. */
  protected interactions<T extends HlaInteraction, const Sharing extends InteractionSharing>(
    type: InteractionClass<T>,
    sharing: Sharing,
  ): InteractionsFor<T, Sharing> {
    return new InteractionSet(this.#context, type, sharing);
  }

  /** An object class of the FOM by its name, for a federate that has no generated code. */
  protected objectClass(name: string): ObjectClass<Untyped<HlaObject>> {
    return dynamicObjectClass(this.fom, name);
  }

  /** An interaction class of the FOM by its name, for a federate that has no generated code. */
  protected interactionClass(name: string): InteractionClass<Untyped<HlaInteraction>> {
    return dynamicInteractionClass(this.fom, name);
  }
}
