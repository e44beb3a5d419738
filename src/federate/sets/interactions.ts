import { UserError } from "../../diagnostics/diagnostic.js";
import { unknownName } from "../../diagnostics/unknown-names.js";
import { encode, decode } from "../../encoding/index.js";
import { findClass, leafName } from "../../omt/lookup.js";
import { REQUEST_CLASS } from "../run/control.js";
import { UNTIMED, type InteractionMessage } from "../run/inbox.js";
import type { Outgoing } from "../run/outbox.js";
import { at, Phase, tickOf } from "../run/timeline.js";
import { allowFields, HlaObject, isKindOf, type InteractionClass, type ObjectClass } from "../store/classes.js";
import { labelled } from "../store/columns.js";
import type { Untyped } from "../store/dynamic-classes.js";
import { holdsNaN } from "../store/nan-report.js";
import { Arrivals } from "./arrivals.js";
import type { OwnedObjects } from "./owned-objects.js";
import { overlap, Regions, Watch, type Area, type Extent } from "./regions.js";
import type { SetContext } from "./set-context.js";

export interface SendDetails {
  readonly sender: string;
  readonly delay: number;
  readonly target?: Outgoing["target"];
  readonly area?: Area;
}

/** The federate's other classes. The lists grow while it is made. */
interface OtherClasses {
  readonly owned: readonly OwnedObjects[];
  readonly interactions: readonly Interactions[];
}

interface SavedInteractions {
  readonly retractable: Map<number, { time: number; retraction?: number; looped?: boolean }>;
  readonly watch: Watch["current"];
  readonly sendingRegion?: number;
  readonly heard?: Arrivals["heard"];
}

/** These ask something of the RTI or the master, which must hear them at once, even while time stands still. */
const REQUESTS = ["HLAinteractionRoot.HLAmanager", REQUEST_CLASS];

/** Both sides of an interaction class in one federate. */
export class Interactions {
  readonly name: string;
  readonly watch = new Watch();
  readonly arrivals: Arrivals;
  handle = -1;
  /** Whether it hears those that are directed at other federates' objects. */
  protected readonly universal: boolean = false;

  readonly #isRequest: boolean;
  /** `Bite.fish` for each parameter, for messages. */
  readonly #labels: readonly string[];
  #parameters: number[] = [];
  #retractable: SavedInteractions["retractable"] = new Map();
  /** The tickets that were retracted in the step that sent them. */
  readonly #unsent = new Set<number>();
  #sweepAt = 0;
  #sendingRegion?: number;
  #regions?: Regions;
  readonly #context: SetContext;
  readonly #others: OtherClasses;

  constructor(
    context: SetContext,
    others: OtherClasses,
    readonly type: InteractionClass,
    readonly publishes: boolean,
    readonly subscribes: boolean,
  ) {
    this.#context = context;
    this.#others = others;
    this.name = leafName(type.fom.name);
    const properties = type.fom.members.map(({ property }) => property);
    this.#labels = properties.map((property) => `${this.name}.${property}`);
    allowFields(type.prototype as object, properties);
    this.arrivals = new Arrivals(others.owned);
    this.#isRequest = REQUESTS.some((root) => isKindOf(type.fom.name, root));
  }

  async declare(): Promise<void> {
    const { rti, model } = this.#context;
    const { name, members } = this.type.fom;
    this.handle = rti.getInteractionClassHandle(name);
    this.#parameters = members.map((member) => rti.getParameterHandle(this.handle, member.name));
    const targets = model.objectClasses.filter(({ directedInteractions }) => directedInteractions?.includes(name));
    const targetClasses = targets.map((target) => rti.getObjectClassHandle(target.name));
    if (this.subscribes) {
      await rti.subscribeInteractionClass(this.handle);
      for (const target of targetClasses)
        await rti.subscribeObjectClassDirectedInteractions(target, [this.handle], this.universal);
    }
    if (!this.publishes) return;
    await rti.publishInteractionClass(this.handle);
    for (const target of targetClasses) await rti.publishObjectClassDirectedInteractions(target, [this.handle]);
    // Only a message in timestamp order wakes an event-driven federate, and can be retracted.
    if (!this.#isRequest) await rti.changeInteractionOrderType(this.handle, rti.getOrderType("TimeStamp"));
  }

  /** Queues an interaction for the end of the step, and returns its ticket. */
  queue(parameters: Readonly<Record<string, unknown>>, { sender, delay, target, area }: SendDetails): number {
    const { clock, outbox, nan } = this.#context;
    const { name: className, members } = this.type.fom;
    const values = new Map<number, Uint8Array>();
    for (const [property, value] of Object.entries(parameters)) {
      const index = this.#indexOf(property);
      if (value === undefined) continue;
      const bytes = labelled(this.#labels[index], () => encode(members[index].codec, value));
      values.set(this.#parameters[index], bytes);
      if (nan.isOn && holdsNaN(value)) nan.report(this.#labels[index], sender);
    }
    const ticket = outbox.newTicket();
    const untimed = clock.stamp === undefined || this.#isRequest;
    const time = untimed ? UNTIMED : Math.max(clock.stamp!, at(clock.tick + clock.ticks(delay), Phase.state));
    if (!untimed && time > clock.stamp!) this.#retractable.set(ticket, { time });
    const extent = area && this.#regionsOfClass().extentOf(area);
    outbox.waiting.push({ kind: "interaction", time, className, values, sender, target, extent, ticket, via: this });
    return ticket;
  }

  allowNaN(property: string): void {
    this.#context.nan.allow(this.#labels[this.#indexOf(property)]);
  }

  /** Takes back a delayed interaction. Returns false if it is too late for that. */
  retract(ticket: number): boolean {
    const sent = this.#retractable.get(ticket);
    if (!sent || sent.time <= this.#context.clock.stamp!) return false;
    this.#retractable.delete(ticket);
    if (sent.retraction === undefined) this.#unsent.add(ticket);
    else this.#context.rti.retract(sent.retraction);
    if (sent.looped) this.#context.inbox.withdraw(ticket);
    return true;
  }

  /** Sends one that was queued. Returns a promise if a region must be moved first. */
  send(outgoing: Outgoing): Promise<void> | undefined {
    if (this.#unsent.delete(outgoing.ticket!)) return undefined;
    this.#forgetPast();
    return outgoing.extent ? this.#sendInRegion(outgoing, outgoing.extent) : void this.#sendOne(outgoing);
  }

  watchArea(area: Area): void {
    this.watch.ask(this.#regionsOfClass().extentOf(area));
  }

  async resubscribe(): Promise<void> {
    const region = this.watch.wanted && (await this.watch.apply(this.#regionsOfClass()));
    if (region === undefined) return;
    await this.#context.rti.subscribeInteractionClassWithRegions(this.handle, [region]);
    await this.#context.rti.unsubscribeInteractionClass(this.handle);
  }

  receive({ className, values, time, sender, target, reach }: InteractionMessage): void {
    if (!this.subscribes || !isKindOf(className, this.type.fom.name)) return;
    const { clock, plan } = this.#context;
    const interaction = new this.type(time === UNTIMED ? clock.time : tickOf(time) / plan.ticksPerSecond, sender);
    const { members } = this.type.fom;
    for (let index = 0; index < members.length; index++) {
      const { property, codec } = members[index];
      const bytes = values.get(this.#parameters[index]);
      const value = bytes ? labelled(this.#labels[index], () => decode(codec, bytes)) : codec.initial();
      (interaction as Untyped<typeof interaction>)[property] = value;
    }
    // Several agents may read the same one.
    this.arrivals.add({ interaction: Object.freeze(interaction), target, reach });
  }

  save(): SavedInteractions {
    const { heard } = this.arrivals;
    return { retractable: this.#retractable, watch: this.watch.current, sendingRegion: this.#sendingRegion, heard };
  }

  load(saved: SavedInteractions): void {
    ({ retractable: this.#retractable, watch: this.watch.current, sendingRegion: this.#sendingRegion } = saved);
    this.arrivals.heard = saved.heard ?? new Map();
  }

  #indexOf(property: string): number {
    const { members } = this.type.fom;
    const index = members.findIndex((member) => member.property === property);
    if (index >= 0) return index;
    const names = members.map((member) => member.property);
    throw unknownName(`The FOM gives ${this.name} no parameter "${property}".`, property, names);
  }

  #regionsOfClass(): Regions {
    const { dimensions } = findClass(this.#context.model.interactionClasses, this.type.fom.name);
    return (this.#regions ??= new Regions(this.#context, this.name, [dimensions]));
  }

  /** Sweeps only when the map has doubled, so that a federate with many future interactions pays little per step. */
  #forgetPast(): void {
    if (this.#retractable.size < this.#sweepAt) return;
    for (const [ticket, { time }] of this.#retractable)
      if (time <= this.#context.clock.stamp!) this.#retractable.delete(ticket);
    this.#sweepAt = 1 + 2 * this.#retractable.size;
  }

  async #sendInRegion(outgoing: Outgoing, extent: Extent): Promise<void> {
    this.#sendingRegion = await this.#regionsOfClass().shape(this.#sendingRegion, extent);
    this.#sendOne(outgoing);
  }

  #sendTo({ target, values }: Outgoing, tag: Buffer, time?: number): number | undefined {
    try {
      return this.#context.rti.sendDirectedInteraction(this.handle, target!.$handle, values, tag, time);
    } catch (error) {
      if ((error as Error).name !== "ObjectInstanceNotKnown" || !(target instanceof HlaObject)) throw error;
      const className = leafName((target.constructor as ObjectClass).fom.name);
      throw new UserError(`${this.name} cannot be sent to the ${className} "${target.id}", which has been deleted.`);
    }
  }

  #sendOne(outgoing: Outgoing): void {
    const { time: stamp, className, values, sender, ticket, target: object, extent } = outgoing;
    const { rti, inbox } = this.#context;
    const { interactions, owned } = this.#others;
    const tag = Buffer.from(sender);
    const time = stamp === UNTIMED ? undefined : stamp;
    const target = object?.$handle;
    const mine = target === undefined || owned.some((objects) => objects.find(object!.id)?.$handle === target);
    let retraction: number | undefined;
    if (target !== undefined) retraction = this.#sendTo(outgoing, tag, time);
    else if (extent)
      retraction = rti.sendInteractionWithRegions(this.handle, values, [this.#sendingRegion!], tag, time);
    else retraction = rti.sendInteraction(this.handle, values, tag, time);

    const retractable = this.#retractable.get(ticket!);
    if (retractable) retractable.retraction = retraction;
    // HLA never returns a message to its sender, but an agent must hear another whichever federate that one lives in.
    const heard = interactions.some(({ subscribes, type }) => subscribes && isKindOf(className, type.fom.name));
    const watched = !extent || !this.watch.current || overlap(extent, this.watch.current.extent);
    if (!mine || !heard || !watched) return;
    const looped = inbox.post({ kind: "interaction", time: stamp, className, values, sender, target, ticket });
    if (retractable) retractable.looped = looped;
  }
}
