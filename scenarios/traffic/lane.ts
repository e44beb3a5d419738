/** In metres: a car, the gap that it leaves when it stands, and how far a junction reaches at least. */
export const CAR_LENGTH = 4.5;
export const STANDING_GAP = 2;
export const JUNCTION_REACH = 6;
/** On a shorter lane, no car can stand clear of both junctions. */
export const SHORTEST_LANE = 2 * JUNCTION_REACH + CAR_LENGTH + STANDING_GAP;
/** From the middle of a two-way road to the middle of a lane. */
const LANE_OFFSET = 1.75;

export interface Place {
  readonly x: number;
  readonly y: number;
}

/** What driving needs of a `Road` object. */
export interface RoadPlan {
  readonly id: string;
  readonly course: readonly Place[];
  readonly start: number;
  readonly end: number;
  readonly forwardLimit: number;
  readonly backwardLimit: number;
  readonly rank: number;
}

/** One direction of a road. */
export class Lane {
  /** How far along it each corner of its course is. */
  readonly marks: number[] = [0];
  readonly length: number;
  /** How much of it belongs to the junction at its start, and to that at its end. */
  lead = JUNCTION_REACH;
  tail = JUNCTION_REACH;
  opposite?: Lane;
  /** The lanes that leave the junction at its end, and those that come to it, this one included. */
  exits: readonly Lane[] = [];
  rivals: readonly Lane[] = [];

  constructor(
    readonly index: number,
    readonly road: RoadPlan,
    readonly isForward: boolean,
    readonly course: readonly Place[] = isForward ? road.course : [...road.course].reverse(),
    readonly limit: number = isForward ? road.forwardLimit : road.backwardLimit,
  ) {
    for (let at = 1; at < course.length; at++)
      this.marks.push(
        this.marks[at - 1] + Math.hypot(course[at].x - course[at - 1].x, course[at].y - course[at - 1].y),
      );
    this.length = this.marks.at(-1)!;
  }

  /** How many cars can stand on it. */
  get capacity(): number {
    return Math.max(0, Math.floor((this.stopLine - this.lead) / (CAR_LENGTH + STANDING_GAP)));
  }

  /** How far its middle is from the road's. */
  get offset(): number {
    return this.opposite ? LANE_OFFSET : 0;
  }

  /** Where the front of a car waits for the junction. */
  get stopLine(): number {
    return this.length - this.tail;
  }

  /** Where the front of a car is when its trip starts or ends here. */
  get kerb(): number {
    return (this.lead + this.stopLine + CAR_LENGTH) / 2;
  }

  /** The corner that begins the stretch `at` metres along, and the share of that stretch that lies before. */
  stretchAt(at: number): [corner: number, share: number] {
    const { marks } = this;
    let low = 0;
    for (let high = marks.length - 2; low < high;) {
      const middle = (low + high + 1) >> 1;
      if (marks[middle] <= at) low = middle;
      else high = middle - 1;
    }
    return [low, (at - marks[low]) / (marks[low + 1] - marks[low] || 1)];
  }

  /** A point of the road's middle line. */
  middleAt(at: number): Place {
    const [corner, share] = this.stretchAt(at);
    return between(this.course[corner], this.course[corner + 1], share);
  }

  /** The angle into the next lane, from 0 for straight on to π for a U-turn. */
  turnInto({ course: [b, c] }: Lane): number {
    const a = this.course[this.course.length - 2];
    const [inX, inY, outX, outY] = [b.x - a.x, b.y - a.y, c.x - b.x, c.y - b.y];
    return Math.abs(Math.atan2(inX * outY - inY * outX, inX * outX + inY * outY));
  }
}

export function between(a: Place, b: Place, share: number): Place {
  return { x: a.x + share * (b.x - a.x), y: a.y + share * (b.y - a.y) };
}
