import type { Source } from "../../diagnostics/diagnostic.js";
import { START_POINT } from "../../federate/run/control.js";
import type { Member, Plan } from "../../federate/run/plan.js";
import { at, Phase, tickOf } from "../../federate/run/timeline.js";
import { refuse, RtiException } from "../../rti/exceptions.js";
import { advances } from "../../rti/shared/clock.js";
import { makerOf, RTI } from "../../rti/vocabulary.js";
import type { Arguments } from "./mapping/codecs.js";
import { RunTime, withOwnTimes } from "./time-conversion.js";
import type { CallTarget, CallbackHandler, ProxyAmbassador } from "./proxy-ambassador.js";

const KEEP_OBJECTS = "UNCONDITIONALLY_DIVEST_ATTRIBUTES";
const DELETE_OBJECTS = "CANCEL_THEN_DELETE_THEN_DIVEST";
/** After this long without a call, or from its first values, a federate that has declared and manages no time is ready. */
const QUIET_MILLISECONDS = 2000;
/** How long the run waits for a guest, or for an answer to a save, and when it says that it waits for a member. */
const TIMEOUT_MILLISECONDS = 10_000;

const LAST_CALLS_MILLISECONDS = 5000;

const DECLARATION = /^(publish|subscribe|enableTime)/;

/** The run, as a `RunAdapter` uses it. */
export interface RunHost {
  readonly federation: string;
  readonly plan: Plan;
  /** The step at which the run ends. A stop lowers it. */
  finalStep(): number;
  /** Resolves once fusim's own federates have subscribed, so that they miss nothing that an external one sends. */
  listening(): Promise<void>;
  /** Resolves when every federate that regulates has reached the final step. */
  readonly finished: Promise<void>;
  /** The external member of the run that this name stands for. */
  member(name: string | undefined): Member | undefined;
  arrived(name: string): void;
  /** It has resigned by itself, or has been resigned because the run is over. */
  left(name: string, byItself: boolean): void;
  /** `what` completes a sentence about it. */
  failed(name: string, what: string): void;
  say(line: string): void;
}

/**
 * Lets a federate that uses only standard HLA take part in a run. It converts its times, achieves the start point
 * for it, reports to the master, and resigns it at the end.
 */
export class RunAdapter implements CallTarget {
  #time: RunTime;
  #state: "outside" | "arriving" | "running" | "ending" = "outside";
  #member: Member | undefined;
  #atStartLine = false;
  #hasSent = false;
  #hasDeclared = false;
  #publishesObjects = false;
  /** The member that the run took for ready because it fell silent. It is known after the run has resigned it too. */
  #presumedReady: Member | undefined;
  #isFlushing = false;
  #ignoresSaves = false;
  #wasResigned = false;
  /** The modules with which it meant to create a federation. */
  #modules: readonly Source[] = [];
  #reportLeft: (() => void) | undefined;
  #quiet: NodeJS.Timeout | undefined;
  #saving: NodeJS.Timeout | undefined;
  readonly #rti: ProxyAmbassador;
  readonly #tell: CallbackHandler;
  readonly #run: RunHost;
  /** The member whose command made this session. Whatever federation it names then means the run. */
  readonly #launchedMember: Member | undefined;

  constructor(rti: ProxyAmbassador, tell: CallbackHandler, run: RunHost, launchedMember?: Member) {
    this.#rti = rti;
    this.#tell = tell;
    this.#run = run;
    this.#launchedMember = launchedMember;
    this.#time = new RunTime(run.plan.ticksPerSecond);
  }

  get wholeTime(): boolean {
    return this.#state === "outside" ? this.#rti.wholeTime : this.#time.whole;
  }

  async call(name: string, args: Arguments): Promise<unknown> {
    if (this.#launchedMember && /^(create(FederationExecution|WithMim)|destroyFederationExecution)$/.test(name))
      return this.#recordCreation(args);
    if (name === "joinFederationExecution") return this.#join(args);
    if (this.#presumedReady && DECLARATION.test(name)) this.#failAsLate(this.#presumedReady, name);
    // It may have been about to resign anyway.
    if (this.#wasResigned && name === "resignFederationExecution") return void (this.#wasResigned = false);
    if (this.#state === "outside") return this.#rti.call(name, args);
    if (name === "resignFederationExecution") return this.#resign(args.action as string);
    if (name === "federateSaveBegun") clearTimeout(this.#saving);
    try {
      return await this.#convertAndCall(name, args);
    } finally {
      // A federate paced by the wall clock never stops calling, so its calls do not restart the timer.
      const restarts = this.#rti.isTimed || !(this.#hasSent || name.startsWith("query"));
      this.#hasSent ||= args.values !== undefined;
      this.#hasDeclared ||= DECLARATION.test(name);
      this.#publishesObjects ||= name === "publishObjectClassAttributes";
      if (restarts) this.#awaitQuiet();
    }
  }

  hear(name: string, args: Arguments): void {
    if (args.label === START_POINT) {
      // The announcement comes with the answer to the join.
      if (name === "announceSynchronizationPoint") this.#atStartLine = true;
      return;
    }
    if (this.#state === "outside") return this.#tell(name, args);
    if (name === "federateResigned") this.#resignedByAnother(args.reason as string);
    if (name === "timeAdvanceGrant" && !this.#mayGrant(args.time as number)) return;
    if (name === "initiateFederateSave" && !this.#maySave()) return;
    if (name === "federationSaved" || name === "federationNotSaved") {
      clearTimeout(this.#saving);
      if (this.#ignoresSaves) return;
    }
    if (typeof args.time === "number") args.time = this.#time.own(args.time);
    if (name === "reflectAttributeValues" && makerOf(args.object as number) === RTI)
      args.values = withOwnTimes(args.values as Map<number, Uint8Array>, this.#rti.classes, this.#time);
    this.#tell(name, args);
  }

  close(reason: string): void {
    this.#leave();
    this.#hasLeft();
    this.#rti.close(reason);
  }

  #recordCreation({ modules, time }: Arguments): void {
    if (!modules) return;
    if (time !== undefined && time !== "HLAfloat64Time" && time !== "HLAinteger64Time")
      refuse("CouldNotCreateLogicalTimeFactory", "A run's time is HLAfloat64Time or HLAinteger64Time.");
    this.#modules = modules as Source[];
    if (this.#state === "outside") this.#time = new RunTime(this.#run.plan.ticksPerSecond, time === "HLAinteger64Time");
  }

  async #join(args: Arguments): Promise<unknown> {
    const rti = this.#rti;
    const run = this.#run;
    const launchedMember = this.#launchedMember;
    if (rti.clock || (!launchedMember && args.federation !== run.federation))
      return rti.call("joinFederationExecution", args);
    const additionalModules = [...this.#modules, ...((args.additionalModules as Source[] | undefined) ?? [])];
    const join = async (federateName: unknown): Promise<unknown> =>
      rti.call("joinFederationExecution", { ...args, federation: run.federation, federateName, additionalModules });
    await run.listening();
    this.#atStartLine = false;
    // A program may hold several federates. The first gets the member's name.
    const admission = await join(launchedMember?.name ?? args.federateName).catch((error: Error) => {
      if (!launchedMember || error.name !== "FederateNameAlreadyInUse") throw error;
      return join(args.federateName);
    });
    const member = (this.#member = run.member(rti.name));
    this.#state = "arriving";
    this.#wasResigned = this.#hasSent = this.#hasDeclared = this.#publishesObjects = false;
    this.#presumedReady = undefined;
    if (member) {
      const deletes = member.onLoss === "continue" && member.resignAction === "delete";
      rti.setAutomaticResignDirective(deletes ? DELETE_OBJECTS : KEEP_OBJECTS).catch(() => {});
    }
    this.#awaitQuiet();
    void run.finished.then(() => this.#end());
    return admission;
  }

  async #convertAndCall(name: string, args: Arguments): Promise<unknown> {
    const rti = this.#rti;
    const clock = this.#time;
    const { time, lookahead } = args as { time?: number; lookahead?: number };
    const converted = { ...args };
    const isAdvance = name in advances;
    if (lookahead !== undefined) converted.lookahead = clock.lookahead(lookahead);
    if (typeof time === "number") {
      const exact = isAdvance || name === "requestFederationSave" ? clock.advance(time) : clock.stamp(time);
      const now = rti.queryLogicalTime();
      converted.time = isAdvance && tickOf(exact) === tickOf(now) ? Math.max(exact, now) : exact;
    }

    let result: unknown;
    try {
      result = rti.call(name, converted);
      if (isAdvance) {
        clock.asked = time!;
        this.#isFlushing = name === "flushQueueRequest";
        this.#arrive();
      }
      result = await result;
    } catch (error) {
      throw time === undefined ? error : this.#reword(error, time);
    }
    if (lookahead !== undefined) clock.ownLookahead = lookahead;
    if (name === "queryLookahead") return clock.ownLookahead;
    return /^query(GALT|LITS|LogicalTime)$/.test(name) && result !== undefined ? clock.own(result as number) : result;
  }

  /** The RTI's own message would quote times that the federate never sees. */
  #reword(error: unknown, time: number): unknown {
    const { clock } = this.#rti;
    if (!(error instanceof RtiException) || !clock || !/LogicalTime|AdvancingState/.test(error.name)) return error;
    const mine = this.#time;
    const asked = clock.request ? `, and has asked for ${mine.show(mine.own(clock.request.time))}` : "";
    const state = `is at ${mine.show(mine.own(clock.time))} with a lookahead of ${mine.show(mine.ownLookahead)}`;
    return new RtiException(error.name, `The time ${mine.show(time)} cannot be used. This federate ${state}${asked}.`);
  }

  get #finalTick(): number {
    return this.#run.finalStep() * this.#run.plan.step;
  }

  #mayGrant(time: number): boolean {
    const tick = tickOf(time);
    if (tick > this.#finalTick) void this.#forceResign();
    // A message has woken it early in a tick, and the later phases have the same time in seconds.
    else if (tick >= 0 && time < at(tick, Phase.read) && !this.#isFlushing)
      this.#rti.timeAdvanceRequest(at(tick, Phase.read));
    else return true;
    return false;
  }

  /** A federate that ignores saves would block the run, so its save is declined after a time-out. */
  #maySave(): boolean {
    const rti = this.#rti;
    const decline = (): void => void Promise.allSettled([rti.federateSaveBegun(), rti.federateSaveNotComplete()]);
    if (this.#ignoresSaves) decline();
    else {
      this.#saving = setTimeout(() => {
        this.#ignoresSaves = true;
        this.#run.say(`Federate "${rti.name}" does not answer initiateFederateSave, so no checkpoint can be saved.`);
        decline();
      }, TIMEOUT_MILLISECONDS);
    }
    return !this.#ignoresSaves;
  }

  /**
   * A federate counts as ready, or done, when it asks for time. A member of the run is waited for as long as it owes
   * something. Otherwise, and for a guest, silence is the only sign.
   */
  #awaitQuiet(): void {
    clearTimeout(this.#quiet);
    if (this.#state !== "arriving" && this.#state !== "ending") return;
    const member = this.#member;
    const owed = member && !(member.late && this.#state === "arriving") ? this.#owed() : undefined;
    const expire = (): void => {
      if (owed) return this.#run.say(`Federate "${member!.name}" has joined, and the run waits for it to ${owed}.`);
      if (this.#state === "ending") return void this.#forceResign();
      if (!member?.late) this.#presumedReady = member;
      this.#arrive();
    };
    this.#quiet = setTimeout(expire, owed || this.#rti.isTimed ? TIMEOUT_MILLISECONDS : QUIET_MILLISECONDS);
  }

  #owed(): string | undefined {
    const rti = this.#rti;
    if (!rti.clock) return undefined;
    if (this.#state === "ending") return tickOf(rti.clock.time) < this.#finalTick ? "reach the last step" : undefined;
    if (rti.isTimed) return "ask for time";
    if (!this.#hasDeclared) return "publish or subscribe";
    return this.#publishesObjects && !this.#hasSent ? "send its first values" : undefined;
  }

  #failAsLate({ name }: Member, service: string): void {
    this.#presumedReady = undefined;
    const why = `fell silent, so the run started, and only then called ${service}. The logs would lack its part.`;
    this.#run.failed(name, `${why} Let it turn on time management first, or give it late="true".`);
  }

  #arrive(): void {
    if (this.#state !== "arriving") return;
    this.#state = "running";
    clearTimeout(this.#quiet);
    if (this.#member) this.#run.arrived(this.#member.name);
    if (this.#atStartLine) this.#rti.synchronizationPointAchieved(START_POINT).catch(() => {});
  }

  /** A federate that manages time may still have its last steps to take. */
  #end(): void {
    if (this.#state === "outside") return;
    this.#state = "ending";
    if (this.#rti.isTimed) this.#awaitQuiet();
    else void this.#forceResign();
  }

  async #forceResign(): Promise<void> {
    if (this.#state === "outside") return;
    const rti = this.#rti;
    const member = this.#leave();
    this.#wasResigned = true;
    await rti
      .resignFederationExecution(KEEP_OBJECTS)
      .catch(() => rti.resignFederationExecution(DELETE_OBJECTS))
      .catch(() => {});
    if (member) {
      this.#reportLeft = () => this.#run.left(member.name, false);
      // One that has only been silent may yet show that the run started without it.
      if (!this.#presumedReady || this.#hasSent) this.#hasLeft();
      else this.#quiet = setTimeout(() => this.#hasLeft(), LAST_CALLS_MILLISECONDS);
    }
    this.#tell("federateResigned", { reason: "The run is over." });
  }

  #hasLeft(): void {
    this.#reportLeft?.();
    this.#reportLeft = undefined;
  }

  #resignedByAnother(reason: string): void {
    const member = this.#leave();
    this.#wasResigned = true;
    if (member) this.#run.failed(member.name, `was lost: ${reason}`);
  }

  async #resign(action: string): Promise<void> {
    const rti = this.#rti;
    // A removal has no timestamp, so at the end it would take the objects out of the last rows of the logs.
    const keeps = tickOf(rti.queryLogicalTime()) >= this.#finalTick && action.includes("DELETE");
    const resign = (how: string): Promise<void> => rti.resignFederationExecution(how as typeof KEEP_OBJECTS);
    await (keeps ? resign(KEEP_OBJECTS).catch(() => resign(action)) : resign(action));
    const member = this.#leave();
    if (member) this.#run.left(member.name, true);
  }

  #leave(): Member | undefined {
    const member = this.#member;
    this.#state = "outside";
    this.#member = undefined;
    clearTimeout(this.#quiet);
    clearTimeout(this.#saving);
    return member;
  }
}
