import { UserError, type Source } from "../../diagnostics/diagnostic.js";
import { START_POINT } from "../../federate/run/control.js";
import type { Plan } from "../../federate/run/plan.js";
import { Session } from "../../federate/run/session.js";
import { at, Phase } from "../../federate/run/timeline.js";
import type { Link } from "../../rti/messages.js";
import { StatusPublisher } from "./status-publisher.js";
import { Pacer } from "./pacer.js";
import { subscribeToRequests } from "./requests.js";
import { MemberStatus } from "./member-status.js";
import { CommandQueue, type CommandScript } from "./command-queue.js";

export interface MasterOptions {
  readonly link: Link;
  readonly federation: string;
  readonly modules: readonly Source[];
  readonly plan: Plan;
  /** Steps per second, or 0 for as fast as possible. */
  readonly frameRate: number;
  readonly paused: boolean;
  /** The run is paused until this resolves, or somebody steers it. */
  readonly pageOpened?: Promise<void>;
  readonly checkpoint: { readonly label: string; readonly every: number };
  readonly script: CommandScript;
  readonly say: (line: string) => void;
}

export interface Outcome {
  /** The step at which the run ended. */
  readonly steps: number;
  /** Whether a federate asked it to end there. */
  readonly isEndedByModel?: boolean;
  /** How many steps this start took, and the wall-clock time from its start line to its last federate's end. */
  readonly stepsTaken: number;
  readonly seconds: number;
  /** The federates that read the wall clock or the like, and by which call. */
  readonly notRepeatable?: Readonly<Record<string, string>>;
}

const LEAVE = "CANCEL_THEN_DELETE_THEN_DIVEST";

/** Creates the federation, hands out the plan, and paces, pauses, saves and stops the run by how far it advances. */
export class Master {
  readonly members: MemberStatus;
  readonly publisher: StatusPublisher;
  /** The step that the federates have reached. */
  step = 0;
  /** Whether the master itself keeps the federates waiting, at the start line or to pause or pace the run. */
  holding = true;
  /** Called for each checkpoint once it is stored. */
  onSaved?: () => void;
  /** Called each time that the federates have reached a step which the master waited for. */
  onStep?: (step: number) => void;
  /** Resolves when the final step is reached. */
  readonly finished: Promise<void>;

  #finish!: () => void;
  readonly #session: Session;
  readonly #pacer: Pacer;
  readonly #commands: CommandQueue;
  #stopWanted = false;
  #saveWanted = false;
  /** The step at which a federate has asked the run to end. */
  #askedEnd?: number;
  readonly #options: MasterOptions;

  constructor(options: MasterOptions) {
    this.#options = options;
    const { link, plan, frameRate, paused, pageOpened, script } = options;
    const session = (this.#session = new Session(link));
    this.finished = new Promise((resolve) => (this.#finish = resolve));
    const longBatches = plan.members.some(({ runsAhead }) => runsAhead);
    this.#pacer = new Pacer(frameRate, paused || pageOpened !== undefined, longBatches);
    void pageOpened?.then(() => {
      if (this.#pacer.changes === 0) this.#pacer.resume();
      session.wake();
    });
    this.#commands = new CommandQueue(session.rti, plan, script);
    this.members = new MemberStatus(session, plan.members, (line) => this.say(line));
    this.publisher = new StatusPublisher(session, plan, frameRate, () => this.members.viewersPresent);
    // A checkpoint holds a step that has been taken, and that step may have asked for the end.
    session.keep<number | [step: number, end: number]>({
      save: () => (this.#askedEnd === undefined ? this.step : [this.step, this.#askedEnd]),
      load: (saved) => void ([this.step, this.#askedEnd] = Array.isArray(saved) ? saved : [saved]),
    });
  }

  /** Prints a line, and sends it to the viewers. */
  say(line: string): void {
    this.#options.say(line);
    this.publisher.notice("master", line);
  }

  /** Ends the run at the next step, with complete logs. */
  stop(): void {
    this.#stopWanted = true;
    if (this.publisher.values.status === "Waiting") this.fail(new UserError("The run was stopped before it began."));
    this.#session.wake();
  }

  /** Ends the run with the state of `step`. It is exact only from a federate that keeps the others from reading it. */
  endAt(step: number): void {
    this.publisher.publish({ finalStep: step });
  }

  /** Saves a checkpoint at the next step that the master sees. */
  checkpoint(): void {
    this.#saveWanted = true;
    this.#session.wake();
  }

  /** Gives a behaviour's file new code from the next step. `original` is what the run started with. */
  swap(file: string, code: string, original: string): void {
    this.#commands.swap(file, code, original);
  }

  fail(error: Error): void {
    this.#session.fail(error);
  }

  /** Creates the federation and opens its start line. Federates may join from then on. */
  async open(): Promise<void> {
    const { rti } = this.#session;
    await this.#create();
    await rti.joinFederationExecution("master", "master", this.#options.federation);
    await this.#session.regulateAndConstrain(1);
    await Promise.all([
      rti.enableAsynchronousDelivery(),
      rti.setAutomaticResignDirective(LEAVE),
      rti.registerFederationSynchronizationPoint(START_POINT),
      this.members.listen(),
      this.#listen(),
    ]);
    await this.publisher.open();
    this.#session.passOthersPoints();
  }

  /** `underway` is called when the run has passed its start line and, if it resumes, has loaded its checkpoint. */
  async run(underway?: () => void): Promise<Outcome> {
    const session = this.#session;
    try {
      await this.members.waitUntilReady();
      this.holding = false;
      await session.synchronize(START_POINT);
      const began = performance.now();
      if (this.#options.plan.resume) await this.#restore();
      underway?.();
      const first = this.step;
      await this.#runSteps();
      this.publisher.publish({ status: "Finished", currentStep: this.step });
      await session.rti.disableTimeRegulation();
      this.#finish();
      await session.until(() => this.members.allDone);
      const { notRepeatable } = this.members;
      return {
        steps: this.step,
        ...(this.step === this.#askedEnd && { isEndedByModel: true }),
        stepsTaken: this.step - first,
        seconds: (performance.now() - began) / 1000,
        ...(Object.keys(notRepeatable).length > 0 && { notRepeatable }),
      };
    } catch (error) {
      await this.#abort(error as Error).catch(() => {});
      throw error;
    } finally {
      this.publisher.close();
      await session.rti.resignFederationExecution(LEAVE).catch(() => {});
      await session.rti.destroyFederationExecution(this.#options.federation).catch(() => {});
      await session.link.close();
    }
  }

  async #create(): Promise<void> {
    const { federation, modules, plan } = this.#options;
    const { rti } = this.#session;
    // The RTI keeps a checkpoint under its federation's name.
    const advice = plan.resume ? "To resume there, end its federates first." : "Choose another --federation.";
    // The federation of an earlier run stays behind if its master was not the last to leave.
    await rti.destroyFederationExecution(federation).catch(({ name }: Error) => {
      if (name === "FederatesCurrentlyJoined")
        throw new UserError(`The RTI is running "${federation}" already. ${advice}`);
    });
    await rti.createFederationExecution(federation, modules);
  }

  async #runSteps(): Promise<void> {
    const { publisher } = this;
    const pacer = this.#pacer;
    publisher.publish({ status: "Running" });
    if (!this.#options.plan.resume) await this.#advanceTo(0);
    if (pacer.paused && this.#options.pageOpened) this.say("The run starts when its page is opened.");
    else if (pacer.paused) this.say("The run is paused until someone starts it, from a dashboard or a page.");

    while (this.step < publisher.values.finalStep) {
      const { changes, delay, paused, frameRate } = pacer;
      publisher.publish({ status: paused ? "Paused" : "Running", frameRate, currentStep: this.step });
      if (this.#saveWanted) await this.#save();
      else if (delay <= 0 || this.#stopWanted) await this.#runBatch();
      else {
        this.holding = true;
        await this.#session.within(delay, () => pacer.changes !== changes || this.#stopWanted || this.#saveWanted);
        this.holding = false;
      }
    }
  }

  /** Lets the run take some steps: as many as the pace allows before the end, a checkpoint or a scripted command. */
  async #runBatch(): Promise<void> {
    const { publisher, step } = this;
    const { every } = this.#options.checkpoint;
    // The federates are at work on the next step already, so that is the first at which the run can end.
    if (this.#stopWanted) publisher.publish({ finalStep: step + 1 });
    await this.#commands.issue(step + 1);
    this.#publishSettings();
    const checkpoint = every > 0 ? step + every - (step % every) : Infinity;
    const limit = Math.min(publisher.values.finalStep, checkpoint, this.#commands.nextStep - 1);
    const allowedStep = step + this.#pacer.take(limit - step);
    publisher.publish({ allowedStep });
    await this.#advanceTo(allowedStep);
    if (this.step === checkpoint) this.#saveWanted = true;
  }

  async #advanceTo(step: number): Promise<void> {
    await this.#session.advance(at(step * this.#options.plan.step, Phase.read));
    this.step = Math.min(step, this.publisher.values.finalStep);
    this.onStep?.(this.step);
  }

  async #save(): Promise<void> {
    const { plan, checkpoint } = this.#options;
    const tick = this.step * plan.step;
    this.#saveWanted = false;
    // A resumed run is past this step's save already, and so is one that was asked twice during a pause.
    if (this.#session.time > at(tick, Phase.save)) return;
    await this.#session.rti.requestFederationSave(checkpoint.label, at(tick, Phase.save));
    await this.#session.advance(at(tick, Phase.afterSave));
  }

  async #restore(): Promise<void> {
    const { plan, checkpoint } = this.#options;
    this.publisher.close();
    await this.#session.rti.requestFederationRestore(checkpoint.label);
    await this.#session.restored(true);
    this.#commands.skipTo(this.step);
    if (this.#askedEnd !== undefined) this.endAt(Math.min(this.#askedEnd, plan.steps));
    if (this.step >= plan.steps) {
      throw new UserError(`The checkpoint is at step ${this.step}, so the run needs more than ${plan.steps} steps.`);
    }
  }

  async #abort({ message }: Error): Promise<void> {
    const session = this.#session;
    if (session.lost) return;
    session.failure = undefined;
    this.members.close();
    await session.abandonSave();
    this.publisher.notice("master", message);
    this.publisher.publish({ status: "Failed" });
  }

  #publishSettings(): void {
    this.publisher.publish({ liveSettings: JSON.stringify(this.#commands.settings) });
  }

  async #listen(): Promise<void> {
    const pacer = this.#pacer;
    let lastRefusal: unknown = null;
    this.#session.listen({
      federationSaved: () => {
        lastRefusal = null;
        this.publisher.notice("master", `Saved a checkpoint at step ${this.step}.`);
        this.onSaved?.();
      },
      federationNotSaved: (reason, detail) => {
        const what = `The checkpoint of step ${this.step} was not saved: ${detail || reason}`;
        if (detail === lastRefusal) return;
        lastRefusal = detail;
        if (reason !== "RTI_UNABLE_TO_SAVE") return this.say(what);
        throw new UserError(`${what}\nThe one before it is kept.`);
      },
      requestFederationRestoreFailed: (_label, detail) => {
        throw new UserError(`The checkpoint did not load: ${detail}`);
      },
    });
    await subscribeToRequests(
      this.#session,
      {
        FusimStart: () => pacer.resume(),
        FusimResume: () => pacer.resume(),
        FusimPause: () => pacer.pause(),
        FusimSingleStep: () => pacer.singleStep(),
        FusimSetFrameRate: ({ frameRate = 0 }) => pacer.setFrameRate(frameRate),
        FusimStop: () => this.stop(),
        FusimEndAt: ({ step = NaN }) => {
          if (!(step <= this.publisher.values.finalStep)) return;
          this.endAt((this.#askedEnd = Math.max(Math.ceil(step), this.step)));
        },
        FusimCheckpoint: () => this.checkpoint(),
        FusimSet: ({ key = "", value = "" }) => {
          this.#commands.request({ set: key, value });
          this.#publishSettings();
        },
        FusimSend: ({ interaction = "", parameters = "{}" }) =>
          this.#commands.request({ send: interaction, parameters: JSON.parse(parameters) }),
      },
      (why) => this.say(`A request was refused. ${why}`),
    );
  }
}
