import { UserError, type Source } from "../diagnostics/diagnostic.js";
import { ControlClass, RUN_CLASS, RUN_INSTANCE, START_LINE, type RunValues } from "../federate/run/control.js";
import type { Plan } from "../federate/run/plan.js";
import { Session } from "../federate/run/session.js";
import { at, Phase } from "../federate/run/timeline.js";
import type { Link } from "../rti/messages.js";
import { Pace } from "./pace.js";
import { Roll } from "./roll.js";

export interface MasterOptions {
  readonly link: Link;
  readonly federation: string;
  readonly modules: readonly Source[];
  readonly plan: Plan;
  /** Steps per second, or 0 for as fast as possible. */
  readonly frameRate: number;
  readonly paused: boolean;
  readonly checkpoint: { readonly label: string; readonly every: number };
  readonly say: (line: string) => void;
}

export interface Outcome {
  /** The step at which the run ended. */
  readonly steps: number;
  /** How many steps this start took, and the wall-clock time from its start line to its last federate's end. */
  readonly stepsTaken: number;
  readonly seconds: number;
}

/** Creates the federation, hands out the plan, and paces, pauses, saves and stops the run by how far it advances. */
export class Master {
  readonly roll: Roll;
  /** The step that every federate has been allowed to reach. */
  step = 0;

  readonly #session: Session;
  readonly #pace: Pace;
  readonly #values: RunValues;
  #run!: ControlClass<RunValues>;
  #instance: number | undefined;
  #stopWanted = false;
  #saveWanted = false;

  constructor(private readonly options: MasterOptions) {
    const { link, plan, frameRate, paused, say } = options;
    this.#session = new Session(link);
    this.#pace = new Pace(frameRate, paused);
    this.roll = new Roll(this.#session, plan.members, say);
    this.#values = { plan: JSON.stringify(plan), status: "Waiting", finalStep: plan.steps, currentStep: 0, frameRate };
    this.#session.keep({ save: () => this.step, load: (step) => void (this.step = step) });
  }

  /** Ends the run at the next step, with complete logs. */
  stop(): void {
    this.#stopWanted = true;
    if (this.#values.status === "Waiting") this.fail(new UserError("The run was stopped before it began."));
    this.#session.wake();
  }

  fail(error: Error): void {
    this.#session.fail(error);
  }

  /** Creates the federation and opens its start line. Federates may join from then on. */
  async open(): Promise<void> {
    const { federation, modules } = this.options;
    const { rti } = this.#session;
    await rti.createFederationExecution(federation, modules).catch((error: Error) => {
      if (error.name !== "FederationExecutionAlreadyExists") throw error;
      // The federation of an earlier run stays behind if its master was not the last to leave.
      return rti.destroyFederationExecution(federation).then(
        () => rti.createFederationExecution(federation, modules),
        () => Promise.reject(new UserError(`The RTI is running "${federation}" already. Choose another --federation.`)),
      );
    });
    await rti.joinFederationExecution("master", "master", federation);
    this.#run = new ControlClass(rti, RUN_CLASS);
    await this.#session.regulateAndConstrain(1);
    await Promise.all([
      rti.enableAsynchronousDelivery(),
      rti.setAutomaticResignDirective("CANCEL_THEN_DELETE_THEN_DIVEST"),
      rti.registerFederationSynchronizationPoint(START_LINE),
      rti.publishObjectClassAttributes(
        this.#run.handle,
        this.#run.handlesOf(...(Object.keys(this.#values) as (keyof RunValues)[])),
      ),
      this.roll.listen(),
      this.#listen(),
    ]);
    this.#instance = rti.registerNamedObjectInstance(this.#run.handle, RUN_INSTANCE);
  }

  async run(): Promise<Outcome> {
    const session = this.#session;
    try {
      await this.roll.waitUntilReady();
      await session.synchronize(START_LINE);
      const began = performance.now();
      if (this.options.plan.resume) await this.#restore();
      const first = this.step;
      await this.#conduct();
      this.#publish({ status: "Finished", currentStep: this.step });
      await session.rti.disableTimeRegulation();
      await session.until(() => this.roll.allDone);
      return { steps: this.step, stepsTaken: this.step - first, seconds: (performance.now() - began) / 1000 };
    } catch (error) {
      await this.#callOff().catch(() => {});
      throw error;
    } finally {
      await session.rti.resignFederationExecution("CANCEL_THEN_DELETE_THEN_DIVEST").catch(() => {});
      await session.rti.destroyFederationExecution(this.options.federation).catch(() => {});
      await session.link.close();
    }
  }

  async #conduct(): Promise<void> {
    const session = this.#session;
    const pace = this.#pace;
    const { plan, checkpoint } = this.options;
    this.#publish({ status: "Running" });
    if (!plan.resume) await this.#advanceTo(0);

    while (this.step < this.#values.finalStep) {
      this.#publish({ status: pace.paused ? "Paused" : "Running", frameRate: pace.frameRate, currentStep: this.step });
      const { changes, delay } = pace;
      if (this.#saveWanted) await this.#save();
      else if (delay > 0 && !this.#stopWanted) {
        await session.within(delay, () => pace.changes !== changes || this.#stopWanted || this.#saveWanted);
      } else {
        // The federates are at work on the next step already, so that is the first at which the run can end.
        if (this.#stopWanted) this.#publish({ finalStep: this.step + 1 });
        const toCheckpoint = checkpoint.every > 0 ? checkpoint.every - (this.step % checkpoint.every) : Infinity;
        const steps = pace.take(Math.min(this.#values.finalStep - this.step, toCheckpoint));
        await this.#advanceTo(this.step + steps);
        if (steps === toCheckpoint) this.#saveWanted = true;
      }
    }
  }

  async #advanceTo(step: number): Promise<void> {
    await this.#session.advance(at(step * this.options.plan.step, Phase.read));
    this.step = step;
  }

  async #save(): Promise<void> {
    const { plan, checkpoint } = this.options;
    const tick = this.step * plan.step;
    this.#saveWanted = false;
    // A resumed run is past this step's save already, and so is one that was asked twice during a pause.
    if (this.#session.time > at(tick, Phase.save)) return;
    await this.#session.rti.requestFederationSave(checkpoint.label, at(tick, Phase.save));
    await this.#session.advance(at(tick, Phase.afterSave));
  }

  async #restore(): Promise<void> {
    const { rti } = this.#session;
    this.#instance = undefined;
    await rti.requestFederationRestore(this.options.checkpoint.label);
    await this.#session.restored(true);
    this.#instance = rti.getObjectInstanceHandle(RUN_INSTANCE);
    if (this.step >= this.#values.finalStep) {
      throw new UserError(
        `The checkpoint is at step ${this.step}, so the run needs more than ${this.#values.finalStep} steps.`,
      );
    }
  }

  async #callOff(): Promise<void> {
    const session = this.#session;
    if (session.lost) return;
    session.failure = undefined;
    this.roll.close();
    await session.abandonSave();
    this.#publish({ status: "Failed" });
  }

  /** Sends those of the values that have changed. */
  #publish(values: Partial<RunValues>): void {
    const changed = Object.entries(values).filter(([name, value]) => this.#values[name as keyof RunValues] !== value);
    Object.assign(this.#values, values);
    if (changed.length > 0) this.#send(Object.fromEntries(changed));
  }

  #send(values: Partial<RunValues>): void {
    if (this.#instance !== undefined) this.#session.rti.updateAttributeValues(this.#instance, this.#run.encode(values));
  }

  async #listen(): Promise<void> {
    const session = this.#session;
    const pace = this.#pace;
    const actions: Record<string, (values: { frameRate?: number }) => void> = {
      FusimStart: () => pace.resume(),
      FusimResume: () => pace.resume(),
      FusimPause: () => pace.pause(),
      FusimSingleStep: () => pace.singleStep(),
      FusimSetFrameRate: ({ frameRate = 0 }) => pace.setFrameRate(frameRate),
      FusimStop: () => void (this.#stopWanted = true),
      FusimCheckpoint: () => void (this.#saveWanted = true),
    };
    const requests = Object.entries(actions).map(([name, action]) => ({
      type: new ControlClass<{ frameRate: number }>(session.rti, `HLAinteractionRoot.FusimRequest.${name}`),
      action,
    }));
    session.listen({
      receiveInteraction: (interactionClass, values) => {
        const request = requests.find(({ type }) => type.handle === interactionClass);
        request?.action(request.type.decode(values));
      },
      provideAttributeValueUpdate: () => this.#send(this.#values),
      federationNotSaved: (reason, detail) => {
        if (reason !== "FEDERATE_RESIGNED_DURING_SAVE" && reason !== "SAVE_ABORTED") {
          throw new UserError(
            `The checkpoint of step ${this.step} was not saved: ${detail || reason}\nThe one before it is kept.`,
          );
        }
        this.options.say(`The checkpoint of step ${this.step} was skipped: ${detail || reason}`);
      },
      requestFederationRestoreFailed: (_label, detail) => {
        throw new UserError(`The checkpoint did not load: ${detail}`);
      },
    });
    await Promise.all(requests.map(({ type }) => session.rti.subscribeInteractionClass(type.handle)));
  }
}
