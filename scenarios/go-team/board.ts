/** The rules of Go on one board, for any number of teams. A point is `y * size + x`. */

export interface Position {
  readonly size: number;
  /** The team whose stone is on each point. */
  readonly teams: readonly (string | undefined)[];
  /** Allied teams have the same side. Their stones share liberties. */
  readonly sideOf: (team: string) => string;
}

export interface Group {
  readonly points: readonly number[];
  /** The points that touch it and are not part of it. */
  readonly border: ReadonlySet<number>;
}

export type Outcome =
  | { readonly refused: "taken" | "suicide" | "ko" }
  | { readonly refused?: undefined; readonly after: Position; readonly captured: readonly number[] };

export function neighbours(size: number, point: number): number[] {
  const x = point % size;
  const around = [x > 0 ? point - 1 : -1, x < size - 1 ? point + 1 : -1, point - size, point + size];
  return around.filter((each) => each >= 0 && each < size * size);
}

export function sideAt({ teams, sideOf }: Position, point: number): string | undefined {
  const team = teams[point];
  return team === undefined ? undefined : sideOf(team);
}

/** The stones of one side that are joined to a point, or the empty region that it lies in. */
export function groupAt(position: Position, start: number): Group {
  const side = sideAt(position, start);
  const points = new Set([start]);
  const border = new Set<number>();
  for (const point of points) {
    for (const next of neighbours(position.size, point)) {
      if (sideAt(position, next) === side) points.add(next);
      else border.add(next);
    }
  }
  return { points: [...points], border };
}

export function libertiesOf({ teams }: Position, { border }: Group): number {
  return [...border].filter((point) => teams[point] === undefined).length;
}

/** The stones that have no liberty, among the groups on these points. */
export function deadAmong(position: Position, points: Iterable<number>): number[] {
  const stones = [...points].filter((point) => position.teams[point] !== undefined);
  return groupsAt(position, stones).flatMap((group) => (libertiesOf(position, group) === 0 ? group.points : []));
}

/** Equal for two positions that differ at most in which ally has a stone. */
export function keyOf(position: Position): string {
  return position.teams.map((_, point) => sideAt(position, point) ?? "").join();
}

/** Tries a move. `before` is the key of the position before the board's last move, which simple ko forbids. */
export function play(position: Position, point: number, team: string, before?: string): Outcome {
  if (position.teams[point] !== undefined) return { refused: "taken" };
  const teams = position.teams.slice();
  teams[point] = team;
  const after = { ...position, teams };
  const others = neighbours(position.size, point).filter((next) => sideAt(after, next) !== position.sideOf(team));
  const captured = deadAmong(after, others);
  for (const each of captured) teams[each] = undefined;
  if (libertiesOf(after, groupAt(after, point)) === 0) return { refused: "suicide" };
  return captured.length === 1 && keyOf(after) === before ? { refused: "ko" } : { after, captured };
}

/** Each team's stones, and the empty regions that only its side touches. Allies that touch one share it evenly. */
export function areas(position: Position): Map<string, number> {
  const { teams, sideOf } = position;
  const scores = new Map<string, number>();
  const add = (team: string, area: number): unknown => scores.set(team, (scores.get(team) ?? 0) + area);
  for (const team of teams) if (team !== undefined) add(team, 1);
  const empty = [...teams.keys()].filter((point) => teams[point] === undefined);
  for (const { points, border } of groupsAt(position, empty)) {
    const owners = [...new Set([...border].map((point) => teams[point]!))];
    if (new Set(owners.map(sideOf)).size === 1) for (const team of owners) add(team, points.length / owners.length);
  }
  return scores;
}

function groupsAt(position: Position, points: readonly number[]): Group[] {
  const groups: Group[] = [];
  const found = new Set<number>();
  for (const point of points) {
    if (found.has(point)) continue;
    groups.push(groupAt(position, point));
    for (const each of groups.at(-1)!.points) found.add(each);
  }
  return groups;
}
