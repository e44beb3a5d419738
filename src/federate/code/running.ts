import { types } from "node:util";
import { Random } from "../../agents/random.js";
import type { Federate, FederateClass } from "../federate.js";
import { construct, Context, type FederateSetup, type Plugins } from "../run/context.js";
import { copies, type CodeCopy, type ModelCode } from "./copy.js";
import { CannotSave, ModelMemory, type SavedMemory } from "./saved-variables.js";

interface Loaded {
  readonly type: FederateClass;
  readonly plugins: Plugins;
  readonly code?: ModelCode;
  readonly adapt?: (type: FederateClass) => FederateClass;
}

/** A sweep's worker gives each warning once, and not once per run. */
const warned = new Set<string>();

function warnOnce(text: string): void {
  if (!warned.has(text)) console.warn(`warning: ${text}`);
  warned.add(text);
}

/** A federate's code during one run, from its constructor to `finish`. A built-in federate has no `copy`. */
export class RunningCode {
  readonly #type: FederateClass;
  readonly #plugins: Plugins;
  readonly #isCompiled: boolean;
  readonly #copy?: CodeCopy;
  #context?: Context;
  #memory?: ModelMemory;
  /** Set from when `finish` is owed until it has been called. */
  #unfinished?: Federate;

  constructor({ type, plugins, code, adapt = (each) => each }: Loaded, copy?: CodeCopy) {
    const [file] = [...(code?.first.exports ?? [])].find(([, exported]) => exported === type) ?? [];
    this.#isCompiled = file !== undefined;
    this.#type = adapt(file === undefined ? type : (copy!.exports.get(file) as FederateClass));
    this.#plugins = new Map([...plugins, ...(copy?.exports ?? [])]);
    this.#copy = copy;
  }

  /** How it has read the wall clock, or anything else that no seed fixes. A free-running federate may. */
  get outside(): string | undefined {
    return this.#type.timing === "free" ? undefined : this.#copy?.scope.outside;
  }

  call<T>(work: () => T): T {
    return this.#copy ? this.#copy.scope.call(work) : work();
  }

  construct(setup: Omit<FederateSetup, "plugins">): { federate: Federate; context: Context } {
    const context = (this.#context = new Context(this.#type, { ...setup, plugins: this.#plugins }));
    const federate = this.#copy ? this.#constructIn(this.#copy, context) : construct(this.#type, context);
    context.throwBadSettings();
    return { federate, context };
  }

  start(federate: Federate): void | Promise<void> {
    this.#unfinished = federate;
    return this.call(() => federate.start?.());
  }

  async resume(federate: Federate): Promise<void> {
    await this.call(() => federate.resumed?.());
    this.#unfinished = federate;
  }

  /** It may be called again, and after a failure at any point. */
  async finish(): Promise<void> {
    const federate = this.#unfinished;
    this.#unfinished = undefined;
    try {
      await this.call(() => federate?.finish?.());
    } finally {
      await this.#context?.lifecycle.finished();
    }
  }

  /** Undefined if something would be lost. */
  save(): SavedMemory | undefined {
    try {
      return this.#memory?.save() ?? { records: [] };
    } catch (error) {
      if (!(error instanceof CannotSave)) throw error;
      warnOnce(
        `${this.#context!.member.section} keeps ${error.message}, which no checkpoint can hold. A resumed run goes on from ` +
          "an earlier checkpoint, or from the beginning. If it can be built again, set it in resumed().",
      );
      return undefined;
    }
  }

  load(memory?: SavedMemory, outside?: string): void {
    if (memory) this.#memory?.load(memory);
    if (outside) this.#copy?.scope.readOutside(outside);
  }

  release(): void {
    if (!this.#copy) return;
    this.#copy.isTaken = false;
    this.#copy.scope.onOutside = undefined;
    this.#copy.scope.use(new Random(0));
  }

  #constructIn(copy: CodeCopy, context: Context): Federate {
    const { scope } = copy;
    const { member, clock, live } = context;
    const { seed } = clock;
    copies.set(live, copy);
    scope.onOutside = () => {
      if (this.outside === undefined || member.part.index > 0) return;
      warnOnce(
        `${member.section} calls ${this.outside}, which the seed does not fix, so its run is marked as not repeatable. ` +
          "The simulated time is this.time.",
      );
    };
    scope.onOutside();
    // Its parts draw the same numbers for their fields, and different ones from then on.
    scope.use(new Random(seed, `Math.random/fields/${member.section}`));
    const federate = scope.call(() => construct(this.#type, context));
    scope.use(new Random(seed, `Math.random/${member.name}`, clock));
    if (member.part.count > 1)
      scope.onOwnDraw = () =>
        warnOnce(
          `${member.section} calls Math.random() outside a loop over "owned", so its results depend on its number of ` +
            "federates. Draw from an agent's own stream, as in agent.random.next().",
        );
    const isAsync = [federate.start, federate.step].some(types.isAsyncFunction);
    scope.followsAwaits = isAsync && (copy.hasPackages || !this.#isCompiled);
    this.#memory = new ModelMemory(federate, context, copy);
    return federate;
  }
}
