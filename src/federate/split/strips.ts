import { wrap } from "../../agents/vector.js";
import type { Context } from "../run/context.js";
import { tickOf } from "../run/timeline.js";
import type { KnownObjects } from "../sets/known-objects.js";
import type { OwnedObjects } from "../sets/owned-objects.js";
import { toRows } from "../store/table.js";
import { gapTo, ownerOf, slabOf, type Borders } from "./borders.js";
import type { BorderChannel, Packet } from "./border-channel.js";

/** Keeps rounding from deciding whether an agent at the very edge of another's sight is sent. */
const MARGIN = 1 + 1e-6;
/** The most agents in one packet, which keeps a frame far below its limit. */
const PACKET_SIZE = 50_000;

/** The traffic over a part's borders: copies of the agents that others may sense, and the agents that cross. */
export class Strips {
  /** The agents in this part's `all` that another part owns. */
  guests = new Set<number>();
  /** Those that it gave away with the state that is on its way. */
  given: number[] = [];
  readonly #views: readonly KnownObjects[];
  readonly #context: Context;
  readonly #owned: OwnedObjects;
  readonly #channel: BorderChannel;
  /** The parts' names, by index. */
  readonly #names: readonly string[];

  constructor(context: Context, owned: OwnedObjects, channel: BorderChannel, names: readonly string[]) {
    this.#context = context;
    this.#owned = owned;
    this.#channel = channel;
    this.#names = names;
    this.#views = context.declared.views.of(owned.table.type.fom.name);
  }

  /** Sends each other part the agents within `sight` of its slab. If they `move`, those in it become that part's. */
  send(borders: Borders, coordinates: Float64Array, period: number, sight: number, time: number, move: boolean): void {
    const own = this.#context.member.part.index;
    const slabs = Array.from({ length: borders.cuts.length + 1 }, (_, part) => slabOf(borders, part, period));
    const reach = sight * MARGIN;
    const [from, to] = slabs[own] ?? [Infinity, -Infinity];
    const inner = [from === -Infinity ? from : from + reach, to === Infinity ? to : to - reach];
    const near = slabs.map((): number[] => []);
    const crossing = slabs.map((): number[] => []);
    for (let row = 0; row < coordinates.length; row++) {
      const at = coordinates[row];
      if (at > inner[0] && at < inner[1]) continue;
      const owner = ownerOf(borders, at);
      if (move && owner !== own) crossing[owner].push(row);
      for (let part = 0; part < slabs.length; part++) {
        if (part !== own && (part === owner || gapTo(slabs[part], at, at, period) <= reach)) near[part].push(row);
      }
    }

    const attributes = this.#views.flatMap((view) => view.attributes);
    near.forEach((group, part) => {
      if (attributes.length === 0) return;
      for (const some of chunks(group))
        this.#channel.send({ to: part, near: this.#owned.copyOf(some, attributes) }, time);
    });
    crossing.forEach((group, part) => {
      for (const some of chunks(group)) this.#give(some, part, time);
    });
  }

  /** Takes in the packets of a new state. The guests that none of them mentions have gone out of sight. */
  renew(packets: readonly Packet[]): void {
    const before = this.guests;
    this.guests = new Set(this.given);
    this.given = [];
    this.add(packets);
    for (const { arrivals } of packets) for (const handle of arrivals?.handles ?? []) before.delete(handle);
    for (const handle of before) if (!this.guests.has(handle)) for (const view of this.#views) view.remove(handle);
  }

  add(packets: readonly Packet[]): void {
    for (const { near } of packets) {
      near?.objects.forEach((handle, index) => {
        this.guests.add(handle);
        for (const view of this.#views) view.discover(handle, near.names[index]);
      });
      if (near) for (const view of this.#views) view.reflect(near, false);
    }
    for (const { arrivals, draws } of packets) {
      if (!arrivals) continue;
      for (const handle of arrivals.handles) this.guests.delete(handle);
      this.#owned.instances.order(arrivals.handles)?.catch((error: Error) => this.#context.session.fail(error));
      const { first } = this.#owned.adopt(arrivals);
      draws?.forEach((progress, index) => this.#owned.table.streams.skipTo(first + index, progress));
    }
  }

  #give(rows: readonly number[], part: number, time: number): void {
    const { rti, clock } = this.#context;
    const { table } = this.#owned;
    const arrivals = table.save(toRows(rows));
    const draws = tickOf(time) === clock.tick ? rows.map((row) => table.streams.progress(row)) : undefined;
    for (const row of rows) this.#owned.drop(table.objectAt(row));
    for (const handle of arrivals.handles) this.given.push(handle);
    rti.transferObjectInstances(arrivals.handles, rti.getFederateHandle(this.#names[part]));
    this.#channel.send({ to: part, arrivals, draws }, time);
  }
}

/** One coordinate of each of some positions, within the period if there is one. */
export function coordinatesOf(positions: ArrayLike<number>, lanes: number, axis: number, period: number): Float64Array {
  const coordinates = new Float64Array(positions.length / lanes);
  for (let row = 0; row < coordinates.length; row++)
    coordinates[row] = period ? wrap(positions[row * lanes + axis], period) : positions[row * lanes + axis];
  return coordinates;
}

function* chunks<T>(items: readonly T[]): Generator<T[]> {
  for (let at = 0; at < items.length; at += PACKET_SIZE) yield items.slice(at, at + PACKET_SIZE);
}
