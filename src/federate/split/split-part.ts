import { shortest } from "../../agents/arena.js";
import { UserError } from "../../diagnostics/diagnostic.js";
import type { Context } from "../run/context.js";
import { at, Phase, tickOf } from "../run/timeline.js";
import type { HlaObject } from "../store/classes.js";
import { balance, FINE_MARKS, gapTo, marksOf, slabOf, type Borders } from "./borders.js";
import { BorderChannel } from "./border-channel.js";
import type { Reach, Split } from "./split.js";
import { coordinatesOf, Strips } from "./strips.js";

const AXES = ["x", "y", "z"] as const;
/** In the asynchronous mode, a part takes up to this much more than its share if that puts a border between schools. */
const SLACK = 0.3;
/** While a part runs ahead its updates wait in the RTI, so it stops after this many. */
const MOST_UNREAD_UPDATES = 100_000;

export interface SavedSplitPart {
  readonly part: number;
  readonly borders: Borders | undefined;
  readonly sight: number;
  readonly period?: number;
  readonly guests: Set<number>;
  readonly given: number[];
  readonly censuses: BorderChannel["censuses"];
}

/** One part's share of a class that is split by space: where its borders are, and when it must hear from the others. */
export class SplitPart {
  /** Whether the federate has other parts. Without them it only keeps ready for a resumed run that has. */
  readonly isShared: boolean;

  readonly #names: string[] = [];
  readonly #channel: BorderChannel;
  readonly #strips: Strips;
  #borders: Borders | undefined;
  /** The period for which the latest strips were cut. */
  #period: number | undefined;
  /** The last tick at which it may step without a grant, and the last at which it has. */
  #freeUntil = -1;
  #ranAheadTo = -1;
  #justResumed = false;
  #before?: { readonly objects: readonly HlaObject[]; readonly positions: ArrayLike<number> };
  readonly #context: Context;
  readonly #split: Split;

  constructor(context: Context, split: Split) {
    this.#context = context;
    this.#split = split;
    const { plan, member } = context;
    for (const { section, part, name } of plan.members) if (section === member.section) this.#names[part.index] = name;
    this.isShared = this.#names.length > 1;
    this.#channel = new BorderChannel(context);
    this.#strips = new Strips(context, split.owned, this.#channel, this.#names);
  }

  async declare(): Promise<void> {
    const { rti, member, plan } = this.#context;
    rti.joinTeam(member.section, this.#split.owned.objectClass);
    await Promise.all([
      this.#channel.declare(),
      this.isShared && !plan.resume && this.#channel.connect(this.#names.length),
    ]);
  }

  /** Before the first step: `start` made the agents anywhere, so the parts agree on borders and sort them out. */
  async begin(): Promise<void> {
    const time = at(this.#context.clock.tick, Phase.state);
    await this.#context.session.advance(time);
    this.#rebalance(time);
    this.#sendStrips(time + 1, true);
  }

  async resume(): Promise<void> {
    this.#justResumed = true;
    await this.#channel.connect(this.#names.length);
  }

  /** Whether this step needs no grant, because nothing from outside can bear on it. */
  isFreeAt(tick: number): boolean {
    if (tick > this.#freeUntil || this.#strips.given.length > 0 || this.#context.lifecycle.isLeaving) return false;
    this.#ranAheadTo = tick;
    return true;
  }

  /** Refuses a message for a time that the part has passed on its own. Call it before the messages are read. */
  refuseLateMessages(): void {
    const { inbox, plan, member } = this.#context;
    const first = Math.min(inbox.nextTime, ...this.#channel.packets.map(({ time }) => time));
    if (this.#ranAheadTo < this.#context.clock.tick && tickOf(first) <= this.#ranAheadTo && this.#ranAheadTo >= 0) {
      throw new UserError(
        `${member.name} ran ahead, and then something reached it for ${tickOf(first) / plan.ticksPerSecond} s. ` +
          "An agent was made far from all others, or a federate outside the scenario sent it. Use split.mode=lockstep.",
      );
    }
  }

  /** Completes `all` and `owned` for this step. Returns a promise if the agents see further now, and need wider strips. */
  beginStep(): Promise<void> | undefined {
    const split = this.#split;
    const now = at(this.#context.clock.tick, Phase.state);
    this.#strips.renew(this.#channel.packets.splice(0).filter(({ time }) => time >= now));
    if (split.mode === "async" && this.#reach().speed !== undefined) {
      const { table } = split.owned;
      this.#before = { objects: table.objects, positions: table.numbers(split.position).slice() };
    }
    // Under a new period an agent may lie far outside its part's slab, so for one step every part gets them all.
    if (this.#period !== undefined && this.#period !== this.#periodOn(this.#borders?.axis ?? 0))
      return this.#widen(Infinity);
    return this.#reach().sight > this.#split.sight ? this.#widen() : undefined;
  }

  /** After a step's updates have gone: sends the strips and the agents that have crossed, and plans the next steps. */
  endStep(): void {
    const context = this.#context;
    const split = this.#split;
    const { member } = context;
    const { tick, stamp, steps } = context.clock;
    this.#checkTargets();
    if (steps === 0) return this.#announce(stamp!, FINE_MARKS);
    this.#checkSpeeds();
    const now = at(tick, Phase.state);
    const needsNewBorders = (): boolean => (this.#borders?.cuts.length ?? 0) + 1 !== member.part.count;
    // A part that is new in a resumed run has yet to subscribe to its region.
    if (!this.#justResumed && (this.#balancesAt(tick) || needsNewBorders())) this.#rebalance(now);
    if (this.#balancesAt(tick + member.step) || needsNewBorders()) this.#announce(stamp!, FINE_MARKS);
    else if (member.runsAhead) this.#announce(stamp!, 2);
    this.#sendStrips(stamp!, true);

    if (member.runsAhead && tick > this.#ranAheadTo && !needsNewBorders() && !this.#justResumed)
      this.#freeUntil = tick + member.step * this.#freeSteps(now);
    this.#justResumed = false;
    if (member.part.index >= member.part.count && !needsNewBorders() && split.owned.table.size === 0)
      context.lifecycle.isLeaving = true;
  }

  /** Interactions travel by who owns their target, and that may change while one is on its way. */
  #checkTargets(): void {
    const { table } = this.#split.owned;
    for (const { target, via } of this.#context.outbox.waiting) {
      if (!(target instanceof table.type)) continue;
      throw new UserError(
        `A split federate cannot direct ${via.name} at a ${table.name}. Name that one in a parameter instead.`,
      );
    }
  }

  save(): SavedSplitPart {
    const { guests, given } = this.#strips;
    const part = this.#context.member.part.index;
    const { censuses } = this.#channel;
    return { part, borders: this.#borders, sight: this.#split.sight, period: this.#period, guests, given, censuses };
  }

  /** A new part loads the checkpoint of an old one. It sees what that one sees, and owns none of it. */
  load(saved: Partial<SavedSplitPart> = {}): void {
    // A run that was not split saved none of these.
    const { part = 0, borders, sight = Infinity, period, guests = new Set(), given = [], censuses = [] } = saved;
    this.#borders = borders;
    this.#split.cutStripsFor(sight);
    this.#period = period;
    this.#channel.censuses = censuses;
    Object.assign(this.#strips, { guests, given });
    if (part === this.#context.member.part.index) return;
    for (const { $handle } of this.#split.owned.table.objects) guests.add($handle);
    for (const owned of this.#context.declared.owned) for (const object of owned.table.objects) owned.drop(object);
  }

  #reach(): Reach {
    const reach = this.#split.reach();
    if (reach.sight >= 0 && (reach.speed ?? 0) >= 0) return reach;
    throw new UserError(`A split needs a sight and a speed from 0 up, not ${reach.sight} and ${reach.speed}.`);
  }

  #periodOn(axis: number): number {
    return this.#reach().period?.[AXES[axis]] ?? 0;
  }

  #coordinates(axis: number): Float64Array {
    const { owned, position, lanes } = this.#split;
    return coordinatesOf(owned.table.numbers(position), lanes, axis, this.#periodOn(axis));
  }

  #balancesAt(tick: number): boolean {
    return tick > 0 && (tick / this.#context.member.step) % this.#split.balanceEvery === 0;
  }

  #announce(time: number, most: number): void {
    const { owned, lanes } = this.#split;
    const marks = AXES.slice(0, lanes).map((_, axis) => marksOf(this.#coordinates(axis), most));
    this.#channel.announce({ part: this.#context.member.part.index, count: owned.table.size, marks }, time);
  }

  /** Every part has the same censuses, and so finds the same borders. */
  #rebalance(time: number): void {
    const { part, runsAhead } = this.#context.member;
    const censuses = this.#channel.censusesAt(time);
    const wide = runsAhead ? 2 * this.#split.sight : Infinity;
    if (censuses.length > 0) this.#borders = balance(censuses, part.count, this.#borders, wide, SLACK);
  }

  #sendStrips(time: number, move: boolean, width = this.#reach().sight): void {
    const borders = this.#borders ?? { axis: 0, cuts: [] };
    this.#split.cutStripsFor(this.#reach().sight);
    this.#period = this.#periodOn(borders.axis);
    this.#strips.send(borders, this.#coordinates(borders.axis), this.#period, width, time, move);
  }

  async #widen(width?: number): Promise<void> {
    const time = at(this.#context.clock.tick, Phase.resubscribe);
    this.#sendStrips(time, false, width);
    await this.#context.session.advance(time);
    this.#strips.add(this.#channel.packets.splice(0));
  }

  /** How many more steps no other part's agent can come within sight of this slab, and the master will keep quiet. */
  #freeSteps(now: number): number {
    const { member, plan, clock, declared, live, connection } = this.#context;
    const { tick } = clock;
    const { currentStep = Infinity, allowedStep = -1 } = connection!.watcher.values;
    const censuses = this.#channel.censusesAt(now);
    const isCalm =
      live.changed.length === 0 && declared.interactions.every(({ arrivals }) => arrivals.received.length === 0);
    // The agents that it gave away a step ago are in no census but its own. They are among its guests.
    if (this.#strips.guests.size > 0) return 0;
    if (!isCalm || tick <= currentStep * plan.step || censuses.length < member.part.count) return 0;

    const { axis } = this.#borders!;
    const period = this.#periodOn(axis);
    const slab = slabOf(this.#borders!, member.part.index, period);
    const others = censuses.filter(({ part, count }) => part !== member.part.index && count > 0);
    const gap = Math.min(...others.map(({ marks }) => gapTo(slab, marks[axis][0], marks[axis].at(-1)!, period)));
    const stride = ((this.#reach().speed ?? Infinity) * member.step) / plan.ticksPerSecond;
    const { balanceEvery, owned } = this.#split;
    return Math.min(
      Math.floor((0.999 * (gap - 1.001 * this.#split.sight)) / stride) || 0,
      Math.floor((allowedStep * plan.step - tick) / member.step),
      balanceEvery - 1 - ((tick / member.step) % balanceEvery),
      owned.isWanted ? Math.floor(MOST_UNREAD_UPDATES / Math.max(1, owned.table.size)) : Infinity,
    );
  }

  #checkSpeeds(): void {
    if (!this.#before) return;
    const { owned, position, lanes } = this.#split;
    const { member, plan } = this.#context;
    const { objects, positions: before } = this.#before;
    const positions = owned.table.numbers(position);
    const periods = AXES.map((_, axis) => this.#periodOn(axis));
    const { speed = Infinity } = this.#reach();
    const dt = member.step / plan.ticksPerSecond;
    objects.forEach((object, row) => {
      if (!owned.table.holds(object)) return;
      let square = 0;
      for (let axis = 0; axis < lanes; axis++)
        square += shortest(positions[object.$row * lanes + axis] - before[row * lanes + axis], periods[axis]) ** 2;
      if (square <= (1.0001 * speed * dt) ** 2) return;
      const moved = Number((Math.sqrt(square) / dt).toPrecision(4));
      throw new UserError(
        `${owned.table.name} ${object.id} moved at a speed of ${moved}, and the declared top speed is ${speed}. ` +
          "Raise that, or use split.mode=lockstep.",
      );
    });
  }
}
