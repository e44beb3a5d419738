import { deserialize } from "node:v8";
import type { Batch } from "../../rti/batch.js";
import type { Context } from "../run/context.js";
import { ControlClass } from "../run/control.js";
import { pack } from "../run/pack.js";
import { Regions } from "../sets/regions.js";
import type { SavedObjects } from "../store/table.js";
import type { Census } from "./borders.js";

const BORDER_CLASS = "HLAinteractionRoot.FusimBorder";
const CENSUS_CLASS = "HLAinteractionRoot.FusimCensus";

/** What one part tells another of their border. */
export interface Packet {
  readonly to: number;
  /** The agents that the receiver may sense. */
  readonly near?: Batch & { readonly names: readonly string[] };
  /** Those that are the receiver's from now on. */
  readonly arrivals?: SavedObjects;
  /** How far their random streams have come, if they arrive at the time at which they left. */
  readonly draws?: readonly number[];
}

type Stamped<T> = T & { readonly time: number };

interface Envelope {
  federate: string;
  contents: Uint8Array;
}

/** Carries timestamped packets and censuses between the parts of one federate. Each subscribes to its own region. */
export class BorderChannel {
  packets: Stamped<Packet>[] = [];
  /** The part's own are among them. */
  censuses: Stamped<Census>[] = [];

  readonly #border: ControlClass<Envelope>;
  readonly #census: ControlClass<Envelope>;
  #regions: number[] = [];
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
    this.#border = this.#listenTo<Packet>(BORDER_CLASS, (packet) => {
      if (packet.to === context.member.part.index) this.packets.push(packet);
    });
    this.#census = this.#listenTo<Census>(CENSUS_CLASS, (census) => this.censuses.push(census));
  }

  declare(): Promise<unknown> {
    return Promise.all([this.#border.publish(), this.#census.publish(), this.#census.subscribe()]);
  }

  /** Makes a region for each of so many parts, and subscribes to its own. */
  async connect(parts: number): Promise<void> {
    const { rti, member } = this.#context;
    const regions = new Regions(this.#context, "FusimBorder", [["FusimPart"]]);
    const shapes = Array.from({ length: parts }, (_, part) => regions.shape(undefined, [[part, part + 1]]));
    this.#regions = await Promise.all(shapes);
    await rti.subscribeInteractionClassWithRegions(this.#border.handle, [this.#regions[member.part.index]]);
  }

  send(packet: Packet, time: number): void {
    const { rti, member } = this.#context;
    const values = this.#border.encode({ federate: member.section, contents: pack(packet) });
    rti.sendInteractionWithRegions(this.#border.handle, values, [this.#regions[packet.to]], undefined, time);
  }

  announce(census: Census, time: number): void {
    this.#census.send({ federate: this.#context.member.section, contents: pack(census) }, time);
    this.censuses.push({ ...census, time });
  }

  /** The censuses of one time. Earlier ones are dropped. */
  censusesAt(time: number): Census[] {
    this.censuses = this.censuses.filter((census) => census.time >= time);
    return this.censuses.filter((census) => census.time === time);
  }

  #listenTo<T>(className: string, hear: (message: Stamped<T>) => void): ControlClass<Envelope> {
    const { session, rti, member } = this.#context;
    const type = new ControlClass<Envelope>(rti, className);
    session.listenTo(type, ({ federate, contents }, time) => {
      if (federate === member.section && time !== undefined) hear({ ...deserialize(Buffer.from(contents!)), time });
    });
    return type;
  }
}
