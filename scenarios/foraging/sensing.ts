import { Crowd, Vector, type Neighbour, type Neighbours, type Zone } from "fusim";

/** The items of one step. `places` holds x and y of each, in id order. */
export class Items {
  private crowd?: Crowd;

  constructor(private readonly places: ArrayLike<number>) {}

  /** `last` is the index found before. Foragers mostly stand on their item, and while all do, no crowd is made. */
  nearest(position: Vector, range: number, last = 0): Sensed {
    const { places } = this;
    if (places[2 * last] === position.x && places[2 * last + 1] === position.y) return new Sensed(last, Vector.zero, 0);
    if (!this.crowd) (this.crowd = new Crowd()).update(places);
    const item = this.crowd.from(position).within(range).nearest();
    return item ? new Sensed(item.index, item.offset, item.distance) : Sensed.nothing;
  }
}

/** What a forager senses of one kind: the nearest item in its range, or nothing. */
export class Sensed implements Neighbours, Zone {
  static readonly nothing = new Sensed(-1, Vector.zero, Infinity);

  constructor(
    /** The item's place in `all`. */
    readonly index: number,
    readonly offset: Vector,
    readonly distance: number,
  ) {}

  get count(): number {
    return this.index < 0 ? 0 : 1;
  }

  within(radius: number): Zone {
    return this.distance <= radius ? this : Sensed.nothing;
  }

  between(inner: number, outer: number): Zone {
    return this.distance > inner ? this.within(outer) : Sensed.nothing;
  }

  towards(): Vector {
    return this.offset.unit();
  }

  away(): Vector {
    return this.towards().times(-1);
  }

  heading(own = Vector.zero): Vector {
    return own.unit();
  }

  sum(of: "offset" | "direction" | "heading"): Vector {
    return of === "offset" ? this.offset : of === "direction" ? this.towards() : Vector.zero;
  }

  nearest(): Neighbour | undefined;
  nearest(count: number): Neighbour[];
  nearest(count?: number): Neighbour | Neighbour[] | undefined {
    return count === undefined ? [...this][0] : [...this].slice(0, count);
  }

  *[Symbol.iterator](): Iterator<Neighbour> {
    const { index, offset, distance } = this;
    if (index >= 0) yield { index, offset, distance, heading: Vector.zero };
  }
}
