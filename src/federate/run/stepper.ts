import { UserError } from "../../diagnostics/diagnostic.js";
import type { RunningCode } from "../code/running.js";
import type { Federate } from "../federate.js";
import type { SplitPart } from "../split/split-part.js";
import type { Context } from "./context.js";
import { deliver } from "./deliver.js";
import type { HandOvers } from "./hand-overs.js";
import { UNTIMED } from "./inbox.js";
import { LastValues } from "./last-values.js";
import { RunEnded, type RunWatcher } from "./run-watcher.js";
import { send } from "./send.js";
import type { Session } from "./session.js";
import { at, Phase, tickOf, type Timing } from "./timeline.js";

/** How many of its steps the run may get ahead of an observer. */
const OBSERVER_SLACK = 8;
/** A federate that steps without asking for time hears nothing meanwhile, so it asks again this soon. */
const UNASKED_MILLISECONDS = 4;
const MAX_WAKES_IN_A_ROW = 1000;

/** Decides when a federate steps, and advances HLA time to there. */
export class Stepper {
  readonly timing: Timing;
  /** The phase that it writes in, and the one up to which it sees a tick. */
  readonly #phase: number;
  readonly #readPhase: number;
  readonly #session: Session;
  readonly #watcher: Pick<RunWatcher, "values">;
  #wakesInARow = 0;
  readonly #federate: Federate;
  readonly #context: Context;
  readonly #code: RunningCode;
  readonly #handOvers: HandOvers;
  readonly #part?: SplitPart;

  constructor(federate: Federate, context: Context, code: RunningCode, handOvers: HandOvers, part?: SplitPart) {
    this.#federate = federate;
    this.#context = context;
    this.#code = code;
    this.#handOvers = handOvers;
    this.#part = part;
    const { timing, phase } = context.type;
    ({ session: this.#session, watcher: this.#watcher } = context.connection!);
    this.timing = timing;
    this.#phase = timing === "events" ? Math.max(phase, 1) : timing === "stepped" ? phase : 0;
    this.#readPhase = this.#phase > 0 ? this.#phase - 1 : Phase.read;
  }

  /** Takes part in time management, and sets the clock for `start`: to 0, or for a late joiner to its next step. */
  async join(late: boolean): Promise<void> {
    const { member, lifecycle, clock } = this.#context;
    const session = this.#session;
    if (this.timing === "free") return;
    const { step } = member;
    if (this.timing === "observer") lifecycle.beforeSend(() => this.#refuseWrites());
    await session.regulateAndConstrain(this.timing === "observer" ? at(OBSERVER_SLACK * step, 0) - at(0, 0) : 1);
    const first = late ? Math.ceil((tickOf(session.time) + 1) / step) * step : 0;
    clock.set(first, at(first, this.#phase));
  }

  /** Steps until the run's final step, or until the federate leaves. `granted`: a resumed run has its first grant. */
  async run(granted: boolean): Promise<void> {
    if (this.timing === "free") return this.#runFree();
    const { member, clock, lifecycle } = this.#context;
    const { step } = member;
    const session = this.#session;
    const events = this.timing === "events";
    // An event-driven federate steps first at its first event. The others step at the time of their start.
    let next = granted ? (Math.floor(clock.tick / step) + 1) * step : clock.tick;

    const part = this.#part;
    // A split's parts keep in step by their grants, and a model that hears its own must not tell that it is watched.
    const lastValues = new LastValues(this.#context, !part && !this.#federate.callbacks?.timeAdvanceGrant);
    await (granted ? part?.resume() : part?.begin());

    for (; !lifecycle.isLeaving; granted = false) {
      while (next < this.#finalTick() && part?.isFreeAt(next)) {
        await this.#step(next, true);
        next += step;
      }
      if (events) next = this.#nextEvent();
      const end = at(this.#finalTick(), Phase.read);
      const wanted = Math.min(at(next, this.#readPhase), end);
      if (!granted) await session.advance(Math.max(session.time, lastValues.limit(wanted)), events);
      if (events) next = this.#nextEvent();
      if (this.timing === "observer") await this.#catchUp(next);

      const final = this.#finalTick();
      if (next <= final && session.time >= at(next, this.#readPhase)) {
        const stepping = this.#step(next, next < final || this.#phase > 0 || this.timing === "observer");
        if (stepping) await stepping;
        if (this.#isAlone() && next + step < final) next = await this.#stepUnasked(next);
        if (this.#wantsResubscribing() && next < final) await this.#resubscribeBetweenSteps();
        next += step;
      }
      if (session.link.congested) await session.link.drained();
      if (session.time >= at(final, Phase.read)) return lastValues.send();
    }
  }

  send(): Promise<void> | undefined {
    const { member, clock, lifecycle, declared } = this.#context;
    if (member.sendsOnlyEnd && (clock.tick + member.step >= this.#finalTick() || lifecycle.isLeaving))
      for (const objects of declared.owned) objects.reachEnd();
    return send(this.#context, this.#handOvers, this.#part);
  }

  /** Applies the areas that the model has asked to watch. */
  async resubscribe(): Promise<void> {
    const { known, interactions } = this.#context.declared;
    for (const each of [...known, ...interactions]) await each.resubscribe();
  }

  /** Whether no federate but the master waits for its steps, and it does not itself watch its grants. */
  #isAlone(): boolean {
    const { plan, member, lifecycle } = this.#context;
    if (plan.members.length > 1 && !member.sendsOnlyEnd) return false;
    return this.timing === "stepped" && this.#phase === 0 && !lifecycle.usesRti && !this.#federate.callbacks;
  }

  /** After the step at `tick`, takes those that no message can come before, with no request for time. Returns the last. */
  async #stepUnasked(tick: number): Promise<number> {
    const { member, lifecycle } = this.#context;
    const session = this.#session;
    const quietUntil = (await session.rti.queryLITS()) ?? Infinity;
    const deadline = performance.now() + UNASKED_MILLISECONDS;
    for (let next; at((next = tick + member.step), Phase.read) < quietUntil && next < this.#finalTick(); tick = next) {
      if (lifecycle.isLeaving || lifecycle.usesRti || this.#wantsResubscribing()) break;
      if (session.failure || session.link.congested || performance.now() > deadline) break;
      const stepping = this.#step(next, true);
      if (stepping) await stepping;
    }
    return tick;
  }

  #wantsResubscribing(): boolean {
    const { known, interactions } = this.#context.declared;
    return known.some(wantsChange) || interactions.some(wantsChange);
  }

  #finalTick(): number {
    return this.#watcher.values.finalStep! * this.#context.plan.step;
  }

  /** The tick of the next scheduled event or message. A message of a later phase than it reads counts for the next tick. */
  #nextEvent(): number {
    const { inbox, schedule, clock } = this.#context;
    const firstToRead = (time: number): number => tickOf(time - this.#readPhase - 1) + 1;
    // It steps at most once per tick. A message in receive order can come when its time has passed, and is read at once.
    const earliest = Math.max(clock.steps > 0 ? clock.tick + 1 : clock.tick, firstToRead(this.#session.time));
    return Math.max(Math.min(firstToRead(inbox.nextTime), schedule.nextTime), earliest);
  }

  #noteWaking(elapsed: number): void {
    this.#wakesInARow = elapsed === 1 ? this.#wakesInARow + 1 : 0;
    if (this.#wakesInARow !== MAX_WAKES_IN_A_ROW) return;
    console.warn(
      `warning: ${this.#context.member.name} has woken at ${MAX_WAKES_IN_A_ROW} ticks in a row, so time hardly moves. ` +
        "Does it answer its own messages, or another federate's answers, with no delay?",
    );
  }

  /** Shows an observer each tick before `next` at which something happened. */
  async #catchUp(next: number): Promise<void> {
    const { inbox } = this.#context;
    for (let tick; (tick = tickOf(inbox.nextTime)) < next && tick <= this.#finalTick();) {
      if (at(tick, Phase.read) > this.#session.time) return;
      await this.#step(Math.max(tick, this.#context.clock.tick), true);
    }
  }

  /** Most steps need no answer from the RTI, and return no promise. */
  #step(tick: number, acts: boolean): Promise<void> | undefined {
    const { member, clock, plan } = this.#context;
    const { step } = member;
    const elapsed = this.timing === "stepped" ? step : tick - clock.tick;
    if (this.timing === "events") this.#noteWaking(elapsed);
    clock.set(tick, this.#phase > 0 ? at(tick, this.#phase) : at(tick + step, Phase.state), clock.steps + 1);
    const acquiring = deliver(this.#context, at(tick, this.#readPhase), this.#handOvers, this.#part);
    if (!acts) return acquiring as Promise<void> | undefined;
    const dt = elapsed / plan.ticksPerSecond;
    return acquiring ? acquiring.then(() => this.#act(dt)) : this.#act(dt);
  }

  #act(dt: number): Promise<void> | undefined {
    const { schedule, clock, lifecycle } = this.#context;
    schedule.beginStep(clock.tick);
    lifecycle.stepping();
    const result = this.#code.call(() => this.#federate.step?.(dt));
    return result instanceof Promise ? result.then(() => this.send()) : this.send();
  }

  #refuseWrites(): void {
    const { declared, outbox } = this.#context;
    if (!declared.owned.some(({ table }) => table.size > 0) && !outbox.waiting.some(({ time }) => time !== UNTIMED))
      return;
    throw new UserError("An observer only reads. To publish what it derives, give it a phase instead.");
  }

  async #resubscribeBetweenSteps(): Promise<void> {
    if (this.timing === "observer")
      throw new UserError("An observer can choose the area that it watches only in start().");
    await this.#session.advance(at(this.#context.clock.tick, Phase.resubscribe));
    await this.resubscribe();
  }

  async #runFree(): Promise<void> {
    const { member, plan, clock, inbox, lifecycle } = this.#context;
    const session = this.#session;
    const over = (): boolean => this.#watcher.values.status === "Finished";
    const period = (1000 * member.step) / plan.ticksPerSecond;
    for (let last = performance.now(), done = false; !done && !lifecycle.isLeaving;) {
      let failure: RunEnded | undefined;
      try {
        await session.within(last + period - performance.now(), over);
        await session.until(() => !session.saving);
      } catch (error) {
        // The master does not wait for a front end that has attached, which is still owed its last frame.
        if (!member.viewer || !(error instanceof RunEnded)) throw error;
        if (error.failed) failure = error;
      }
      done = over() || failure !== undefined;
      const now = performance.now();
      inbox.admit();
      clock.set(Math.max(clock.tick, tickOf(inbox.latest)), undefined);
      await deliver(this.#context, Infinity, this.#handOvers, this.#part);
      // Nobody is left to hear what the last frame of a front end asks for.
      if (done && member.viewer) {
        await this.#federate.step?.((now - last) / 1000);
        if (failure) throw failure;
        return;
      }
      await this.#act((now - last) / 1000);
      if (this.#wantsResubscribing()) await this.resubscribe();
      last = now;
    }
  }
}

const wantsChange = ({ watch }: { watch: { wanted: unknown } }): boolean => watch.wanted !== undefined;
