import { AXES, type Bodies } from "./bodies.js";

/** A tile is 128 bands wide, so that a byte tells apart all the bands in it and in its margins. */
const TILE_BITS = 7;
/** The least bodies per tile. It is more once the lists that are being written no longer fit the processor's cache. */
const bodiesPerTile = (tiles: number): number => (tiles <= 256 ? 24 : 64);
/** A tile's width in radii, give or take a factor of √2. It must be over 2, so that a margin is under half a tile. */
const TILE_RADII = 3;

/**
 * Cuts space into tiles, for each of which search.wat lists the bodies in it or within a margin of it. A search then
 * reads one list, which is in index order already. The tiles repeat along each axis, so space needs no bounds.
 */
export class Tiles {
  /** By axis. A body's band is `(coordinate - origin) * scale`, and the bands' tiles repeat after `counts`. */
  readonly origin = [0.5, 0, 0];
  readonly scale = [0.5, 0, 0];
  readonly counts = [1, 1, 1];
  count = 1;
  /** The greatest radius that a search may have. */
  radius = Infinity;

  readonly #bodies: Bodies;
  readonly #extents = [0.5, 0, 0];

  constructor(bodies: Bodies) {
    this.#bodies = bodies;
  }

  /** Chooses tiles for searches of this radius. */
  plan(radius: number): void {
    const { count, period } = this.#bodies;
    const { counts } = this;
    const extents = this.#extents;
    const width = TILE_RADII * radius;
    for (let axis = 0; axis < 3; axis++) {
      this.#measure(axis);
      counts[axis] = 1;
    }
    // The axes are halved in turn, until the tiles are narrow or nearly empty.
    this.count = 1;
    for (let axis = 0, left = 3; left > 0 && 2 * this.count * bodiesPerTile(2 * this.count) <= count; left--) {
      const side = extents[axis] / counts[axis];
      if (side > Math.SQRT2 * width && side < Infinity) {
        counts[axis] *= 2;
        this.count *= 2;
        left = 4;
      }
      axis = (axis + 1) % 3;
    }
    for (let axis = 0; axis < 3; axis++) {
      let bands = Math.max(2, counts[axis]) << TILE_BITS;
      // A few far-away bodies must not put all the others into one tile.
      if (counts[axis] > 1 && period[axis] === Infinity && extents[axis] > 8 * width * counts[axis])
        bands = Math.min(2 ** 30, (extents[axis] / (8 * width)) * 2 ** TILE_BITS);
      const scale = bands / extents[axis];
      this.scale[axis] = scale < Infinity ? scale : 0;
    }
    this.radius = this.count > 1 ? radius : Infinity;
  }

  /** How many bands a radius reaches along an axis. With 128, it is all. */
  reach(radius: number, axis: number): number {
    return Math.min(128, radius * this.scale[axis] + 1.0001) | 0;
  }

  /** Sets an axis's origin, and as its extent the period or else how far the bodies at finite places spread. */
  #measure(axis: number): void {
    const { values, stride, dimensions, period } = this.#bodies;
    this.origin[axis] = 0;
    this.#extents[axis] = period[axis] < Infinity ? period[axis] : 0;
    if (axis >= dimensions || period[axis] < Infinity) return;
    let least = Infinity;
    let most = -Infinity;
    for (let at = AXES[axis]; at < values.length; at += stride) {
      const value = values[at];
      if (value < least && value > -Infinity) least = value;
      if (value > most && value < Infinity) most = value;
    }
    if (!(most > least)) return;
    this.origin[axis] = least;
    this.#extents[axis] = most - least;
  }
}
