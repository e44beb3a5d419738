import { UserError } from "../../diagnostics/diagnostic.js";
import type { Link } from "../../rti/messages.js";
import { VIEWER_TYPE } from "../../rti/viewers.js";
import { setEntry } from "../../settings/section.js";
import { Settings } from "../../settings/settings.js";
import type { ModelCode } from "../code/copy.js";
import { RunningCode } from "../code/running.js";
import { publishStates } from "../agent-states.js";
import type { Federate, FederateClass } from "../federate.js";
import { SplitPart } from "../split/split-part.js";
import { checkpointOf } from "./checkpoint.js";
import type { Context, Plugins } from "./context.js";
import { APPLIED_PREFIX, RUN_CLASS, RUN_INSTANCE, START_POINT } from "./control.js";
import { declareFederate } from "./declare.js";
import { describeFailure } from "./failure.js";
import { HandOvers } from "./hand-overs.js";
import { retainLastFederate } from "./retain-last-federate.js";
import { viewerMember, type Member, type Plan } from "./plan.js";
import { RunEnded, RunWatcher } from "./run-watcher.js";
import { Session } from "./session.js";
import { Stepper } from "./stepper.js";
import { VALUE_REQUEST_TAG } from "./value-requests.js";

const JOIN_RETRY_MILLISECONDS = 200;
const KEEP_OBJECTS = "UNCONDITIONALLY_DIVEST_ATTRIBUTES";

export class NotARun extends UserError {
  constructor(federation: string) {
    super(
      `The federation "${federation}" is not a run of fusim. ` +
        'Start the scenario first, with "fusim run --fedpro PORT", and let the other federates join it.',
    );
  }
}

/** What a host gives a federate, wherever it runs. */
export interface FederatePlacement {
  readonly link: Link;
  readonly federation: string;
  readonly name: string;
  readonly type: FederateClass;
  readonly plugins: Plugins;
  /** Where `type` and `plugins` came from, if they were compiled. The run then takes fresh ones. */
  readonly code?: ModelCode;
  /** Makes the subclass that is run in the class's place. */
  readonly adapt?: (type: FederateClass) => FederateClass;
  /** Lets a host on another machine than the master's choose the folder for the files. */
  readonly chooseOut?: (plan: Plan) => string;
  /** On a machine without the master's disk: its folder for files, and its copies of data files by their keys. */
  readonly elsewhere?: { readonly out: string; readonly files: Readonly<Record<string, string>> };
  /** Set for a front end, which steps every `period` seconds and need not be in the plan. */
  readonly viewer?: { readonly period: number };
  /** Hears when the federate has to wait for the master. */
  readonly say?: (line: string) => void;
}

/** Drives one federate through a run: join, get the plan, declare, start, step, report and resign. */
export class Runner {
  readonly #session: Session;
  #watcher?: RunWatcher;
  #member?: Member;
  #code?: RunningCode;
  #stepper?: Stepper;
  readonly #placement: FederatePlacement;

  constructor(placement: FederatePlacement) {
    this.#placement = placement;
    this.#session = new Session(placement.link);
  }

  /** Ends the federate as if its model had thrown. */
  fail(error: Error): void {
    this.#session.fail(error);
  }

  /** Rejects with what went wrong, or with `RunEnded` if that was elsewhere. */
  async run(): Promise<void> {
    const session = this.#session;
    try {
      await this.#takePart().catch((error: unknown) => {
        if (!(error instanceof RunEnded) || error.failed) throw error;
      });
      await this.#code?.finish();
      // A front end that has attached can outlast the RTI.
      if (!(session.lost && this.#placement.viewer)) this.#watcher!.report("Finished", this.#code?.outside);
      await session.close(KEEP_OBJECTS);
    } catch (error) {
      await this.#code?.finish().catch(() => {});
      if (!(error instanceof RunEnded)) await this.#reportFailure(error).catch(() => {});
      await session.close(this.#lossAction());
      throw error;
    } finally {
      this.#code?.release();
      if (this.#stepper) retainLastFederate(this.#placement.name, this);
    }
  }

  #lossAction(): "CANCEL_THEN_DELETE_THEN_DIVEST" | typeof KEEP_OBJECTS {
    const deletes = this.#member?.onLoss === "continue" && this.#member.resignAction === "delete";
    return deletes ? "CANCEL_THEN_DELETE_THEN_DIVEST" : KEEP_OBJECTS;
  }

  async #takePart(): Promise<void> {
    const session = this.#session;
    const { name, chooseOut, elsewhere, viewer } = this.#placement;
    await this.#join();
    const { model } = session.rti;
    if (!model.objectClasses.some((each) => each.name === RUN_CLASS)) throw new NotARun(this.#placement.federation);
    const watcher = (this.#watcher = new RunWatcher(session, name));
    const given = await watcher.plan();
    const member = (this.#member = this.#memberIn(given));
    const plan = { ...given, out: chooseOut?.(given) ?? elsewhere?.out ?? given.out };
    for (const [key, path] of Object.entries(elsewhere?.files ?? {})) setEntry(plan.settings, key, path);

    const settings = new Settings(plan.settings);
    const code = (this.#code = new RunningCode(this.#placement, await this.#placement.code?.take(plan.seed)));
    const { federate, context } = code.construct({ plan, member, model, settings, connection: { session, watcher } });
    publishStates(context);
    const late = viewer !== undefined || !session.isOpen(START_POINT);
    const changed = late ? (JSON.parse(watcher.values.liveSettings!) as Record<string, string>) : {};
    for (const [key, value] of Object.entries(changed))
      if (!key.startsWith(APPLIED_PREFIX)) context.live.change(key, value);
    const handOvers = new HandOvers(context);
    const part = await this.#declare(federate, context, handOvers);

    const resumes = plan.resume && !late;
    const stepper = (this.#stepper = new Stepper(federate, context, code, handOvers, part));
    const checkpoint = checkpointOf(federate, context, code, part);
    await stepper.join(late);
    if (!resumes) {
      await code.start(federate);
      await stepper.resubscribe();
    }
    session.keep(checkpoint);
    const missed = context.declared.known.filter(({ table }) => (late && !viewer) || table.type.fom.name === RUN_CLASS);
    await Promise.all(
      missed.flatMap((objects) => [objects.requestValues(), late && objects.requestValues(VALUE_REQUEST_TAG)]),
    );
    await session.until(() => !session.saving);
    watcher.report("Running");
    if (session.isOpen(START_POINT) && viewer) await session.rti.synchronizationPointAchieved(START_POINT);
    else if (!late) await session.synchronize(START_POINT);

    if (resumes) {
      await session.restored(stepper.timing !== "free");
      await code.resume(federate);
    } else await stepper.send();
    if (federate.runPaused) tellPauses(federate, watcher);
    await stepper.run(resumes);
  }

  /** Returns its part of a class that it shares out with other federates, if it does. */
  async #declare({ callbacks }: Federate, context: Context, handOvers: HandOvers): Promise<SplitPart | undefined> {
    const { declared, member, model, rti } = context;
    const { owned, views, split } = declared;
    // The run's object was discovered before the model existed.
    views.discover(this.#watcher!.instance, RUN_CLASS, RUN_INSTANCE);
    await Promise.all([declareFederate(context, callbacks, this.#lossAction()), member.viewer || handOvers.declare()]);
    const part = split && new SplitPart(context, split);
    if (part)
      await Promise.all([part.declare(), part.isShared && member.runsAhead && this.#watcher!.followAllowedStep()]);
    // A model that hears callbacks keeps the switch to itself. If the FOM has turned it on, its first advisory may be past.
    const isFree = !callbacks && model.switches.objectClassRelevanceAdvisory !== "true";
    if (owned.length > 0 && isFree) {
      for (const objects of owned) objects.setWanted(false);
      await rti.enableObjectClassRelevanceAdvisorySwitch();
    }
    if (!part?.isShared) return undefined;
    for (const objects of owned) objects.register();
    return part;
  }

  #memberIn({ members, ticksPerSecond }: Plan): Member {
    const { name, viewer } = this.#placement;
    if (viewer) return viewerMember(name, viewer.period * ticksPerSecond);
    const member = members.find((each) => each.name === name);
    if (member) return member;
    throw new UserError(`The run has no federate "${name}". It has ${members.map((each) => each.name).join(", ")}.`);
  }

  /** Joins, waiting for the master to create the federation, and for a save in progress to end. */
  async #join(): Promise<void> {
    const { name, federation, say, viewer } = this.#placement;
    for (let attempt = 0; ; attempt++) {
      try {
        return void (await this.#session.rti.joinFederationExecution(name, viewer ? VIEWER_TYPE : name, federation));
      } catch (error) {
        const exception = (error as Error).name;
        if (!/^(FederationExecutionDoesNotExist|SaveInProgress|RestoreInProgress)$/.test(exception)) throw error;
        if (attempt === 0 && exception.startsWith("Federation"))
          say?.(`Waiting for the master to create "${federation}".`);
        await this.#session.within(JOIN_RETRY_MILLISECONDS, () => false);
      }
    }
  }

  /** Stays until the master has stopped the others, so that nobody steps on, and logs, a world without this federate. */
  async #reportFailure(error: unknown): Promise<void> {
    const session = this.#session;
    if (!this.#watcher || session.lost) return;
    session.failure = undefined;
    await session.abandonSave();
    this.#watcher.report("Failed", describeFailure(error));
    if (this.#member?.onLoss !== "stop") return;
    // It asks for no more time, and would not hear the master otherwise.
    await session.rti.enableAsynchronousDelivery().catch(() => {});
    await session.until(() => false);
  }
}

function tellPauses(federate: Federate, watcher: RunWatcher): void {
  let isPaused = false;
  watcher.onChange = () => {
    if (isPaused !== (watcher.values.status === "Paused")) federate.runPaused!((isPaused = !isPaused));
  };
  watcher.onChange();
}
