import { setImmediate } from "node:timers/promises";
import { createOrJoin } from "../../ambassador/create-or-join.js";
import { type Source, UserError } from "../../diagnostics/diagnostic.js";
import type { ResignAction } from "../../rti/vocabulary.js";
import { Settings } from "../../settings/settings.js";
import { RunningCode } from "../code/running.js";
import type { Context } from "../run/context.js";
import type { RunValues } from "../run/control.js";
import { declareFederate } from "../run/declare.js";
import { HandOvers } from "../run/hand-overs.js";
import type { Member, Plan } from "../run/plan.js";
import { RunEnded } from "../run/run-watcher.js";
import type { FederatePlacement } from "../run/runner.js";
import { Session, type Checkpointed } from "../run/session.js";
import { Stepper } from "../run/stepper.js";
import { PlainTime } from "./plain-time.js";
import { GuestTimeLink } from "./time-link.js";

const MEMBERS_POLL_MILLISECONDS = 50;

/** A guest lets the others' save go ahead, but keeps nothing itself. */
const NOTHING_KEPT: Checkpointed<null> = {
  save: () => null,
  load() {
    throw new UserError("The federation is being restored, which a federate outside a run of fusim cannot follow.");
  },
};

/** How a federate takes part in a federation that has no master. */
export interface GuestOptions {
  /** A federation that exists has its own kind of time, so "float" and "integer" count only for a new one. */
  readonly time?: "float" | "integer" | "none";
  readonly unitsPerSecond?: number;
  /** The most steps per second. Default: real time without logical time, and otherwise no limit. */
  readonly fps?: number;
  /** The synchronization points at which it waits before its first step, in order. */
  readonly sync?: readonly string[];
  /** It registers those points itself, once the federation has this many federates. */
  readonly federates?: number;
}

export interface GuestPlacement
  extends GuestOptions, Pick<FederatePlacement, "link" | "federation" | "type" | "plugins" | "code" | "say"> {
  readonly plan: Plan;
  readonly member: Member;
  readonly modules: readonly Source[];
}

/** Drives one federate through anyone's federation: join, declare, synchronize, take the scenario's steps, resign. */
export class GuestRunner {
  readonly #placement: GuestPlacement;
  readonly #link: GuestTimeLink;
  readonly #session: Session;
  /** What a master would tell. */
  readonly #run: Partial<RunValues> = {};
  #context?: Context;
  #code?: RunningCode;
  #end?: NodeJS.Timeout;

  constructor(placement: GuestPlacement) {
    this.#placement = placement;
    this.#link = new GuestTimeLink(placement.link);
    this.#session = new Session(this.#link);
  }

  fail(error: Error): void {
    this.#session.fail(error);
  }

  /** Ends after the present step, as if that were the last. */
  stop(): void {
    this.#session.fail(new RunEnded(false));
  }

  async run(): Promise<void> {
    const { federation, member, modules, time } = this.#placement;
    const { rti } = this.#session;
    let hasCreated = false;
    try {
      const { name, section: type } = member;
      const kind = time === "integer" ? "HLAinteger64Time" : "HLAfloat64Time";
      hasCreated = await createOrJoin(rti, { federation, name, type, modules, time: kind });
      await this.#takePart().catch((error: unknown) => {
        if (!(error instanceof RunEnded)) throw error;
      });
      await this.#code?.finish();
    } catch (error) {
      await this.#code?.finish().catch(() => {});
      throw error;
    } finally {
      clearTimeout(this.#end);
      await rti.resignFederationExecution(this.#resignAction()).catch(() => {});
      // The RTI refuses while others are joined.
      if (hasCreated) await rti.destroyFederationExecution(federation).catch(() => {});
      await this.#link.close();
      this.#code?.release();
    }
  }

  #resignAction(): ResignAction {
    const keepsObjects = this.#context?.lifecycle.isLeaving || this.#placement.member.resignAction === "divest";
    return keepsObjects ? "UNCONDITIONALLY_DIVEST_ATTRIBUTES" : "CANCEL_THEN_DELETE_THEN_DIVEST";
  }

  async #takePart(): Promise<void> {
    const session = this.#session;
    const { plan, member, sync = [] } = this.#placement;
    const code = (this.#code = new RunningCode(this.#placement, await this.#placement.code?.take(plan.seed)));
    const { federate, context } = code.construct({
      plan,
      member: { ...member, late: true },
      model: session.rti.model,
      settings: new Settings(plan.settings),
      connection: { session, watcher: { values: this.#run }, isGuest: true },
    });
    this.#context = context;
    const stepper = new Stepper(federate, context, code, new HandOvers(context));
    const isTimed = stepper.timing !== "free";
    this.#chooseTiming(context);
    session.keep(NOTHING_KEPT);
    await declareFederate(context, federate.callbacks, this.#resignAction(), sync);
    for (const objects of context.declared.owned) objects.register();

    await stepper.join(true);
    this.#run.finalStep = Math.ceil(context.clock.tick / plan.step) + plan.steps;
    await Promise.all(context.declared.known.map((objects) => objects.requestValues()));
    for (const label of sync) await this.#synchronize(label);
    await code.start(federate);
    await stepper.resubscribe();
    await session.until(() => !session.saving);
    await stepper.send();
    if (isTimed) await session.rti.modifyLookahead(1);
    else this.#endAfter((1000 * plan.steps * plan.step) / plan.ticksPerSecond);
    await stepper.run(false);
    // The refusal of the last step's messages may still be on its way.
    await session.rti.getAutomaticResignDirective();
    await setImmediate();
    await session.until(() => !session.saving);
  }

  #chooseTiming({ type: { timing, phase } }: Context): void {
    const { plan, member, time, unitsPerSecond, fps } = this.#placement;
    const isPlain = time !== "none" && timing !== "free";
    const plain = isPlain
      ? new PlainTime(this.#session.rti.hasIntegerTime, plan.ticksPerSecond, unitsPerSecond)
      : undefined;
    plain?.checkStep(member.step);
    const realTime = isPlain ? 0 : 1000 / plan.ticksPerSecond;
    this.#link.timing = {
      plain,
      lookahead: timing === "events" || phase > 0 ? 1 : member.step,
      millisecondsPerTick: fps === undefined ? realTime : fps && 1000 / fps / plan.step,
    };
  }

  async #synchronize(label: string): Promise<void> {
    const session = this.#session;
    const { federation, federates, say } = this.#placement;
    say?.(`Waiting at the synchronization point "${label}".`);
    if (federates !== undefined) {
      let count = 0;
      const isOpen = (): boolean => session.isOpen(label);
      session.listen({ reportFederationExecutionMembers: (_, members) => void (count = members.length) });
      while (count < federates && !isOpen()) {
        await session.rti.listFederationExecutionMembers(federation);
        await session.within(MEMBERS_POLL_MILLISECONDS, () => count >= federates || isOpen());
      }
      if (!isOpen()) await session.rti.registerFederationSynchronizationPoint(label);
    }
    await session.synchronize(label);
    // If somebody registers it again, it must not wait for this federate.
    session.listen({
      announceSynchronizationPoint: (again) => {
        if (again === label) session.rti.synchronizationPointAchieved(label).catch(() => {});
      },
    });
  }

  #endAfter(milliseconds: number): void {
    const end = (): void => {
      this.#run.status = "Finished";
      this.#session.wake();
    };
    this.#end = setTimeout(end, Math.min(milliseconds, 2 ** 31 - 1));
  }
}
