import { Vector, type Random } from "fusim";

export interface Obstacle {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
}

const PLACING_ATTEMPTS = 10_000;

/** A rectangle of water with its lower left corner at the origin, and round obstacles in it. */
export class Tank {
  constructor(
    private readonly size: { readonly width: number; readonly height: number },
    private readonly obstacles: readonly Obstacle[],
  ) {}

  randomPlace(random: Random): Vector {
    for (let attempt = 0; attempt < PLACING_ATTEMPTS; attempt++) {
      const place = new Vector(random.uniform(0, this.size.width), random.uniform(0, this.size.height));
      if (this.isOpen(place, place)) return place;
    }
    throw new Error("The obstacles leave no room for the fish.");
  }

  /** The way out from the walls and obstacles that are within `margin` and that the fish heads for, if there are any. */
  repulsion(position: Vector, heading: Vector, margin: number): Vector | undefined {
    const { width, height } = this.size;
    const x = inwards(position.x, heading.x, width, margin);
    const y = inwards(position.y, heading.y, height, margin);
    let push = x !== 0 || y !== 0 ? new Vector(x, y) : undefined;
    for (const obstacle of this.obstacles) {
      const offset = position.minus(obstacle);
      if (offset.length < obstacle.radius + margin && offset.dot(heading) < 0)
        push = offset.unit().plus(push ?? Vector.zero);
    }
    return push;
  }

  /** Where a move ends. A fish slides along a wall and stops before an obstacle, however fast it is. */
  move(from: Vector, step: Vector): Vector {
    const { width, height } = this.size;
    const to = new Vector(clamp(from.x + step.x, width), clamp(from.y + step.y, height));
    return this.isOpen(from, to) ? to : from;
  }

  private isOpen(from: Vector, to: Vector): boolean {
    return this.obstacles.every((obstacle) => {
      const way = to.minus(from);
      const share = clamp(Vector.from(obstacle).minus(from).dot(way) / (way.dot(way) || 1), 1);
      return from.plus(way.times(share)).minus(obstacle).length >= obstacle.radius;
    });
  }
}

function inwards(place: number, heading: number, size: number, margin: number): number {
  if (place < margin && heading < 0) return 1;
  return place > size - margin && heading > 0 ? -1 : 0;
}

function clamp(value: number, most: number): number {
  return Math.max(0, Math.min(most, value));
}
