import type { Column, PackedColumn, Rows } from "../store/columns.js";
import { toRows } from "../store/table.js";

/** Some rows, and the columns in which all of them have been written. */
export interface Change {
  readonly rows: Rows;
  readonly columns: readonly Column[];
}

/** Groups the written cells so that each row is in one group. When all rows were written alike, that is one group. */
export function changesOf(columns: readonly Column[], count: number): Change[] {
  const full = columns.filter((column) => column.dirtyCount === count);
  const partial = columns.filter((column) => column.dirtyCount > 0 && column.dirtyCount < count);
  if (count === 0 || full.length + partial.length === 0) return [];
  if (partial.length === 0) return [{ rows: { count, first: 0, list: undefined }, columns: full }];

  let groups = [{ rows: Array.from({ length: count }, (_, row) => row), columns: full }];
  for (const column of partial) {
    groups = groups
      .flatMap(({ rows, columns }) => [
        { rows: rows.filter((row) => column.dirty[row]), columns: [...columns, column] },
        { rows: rows.filter((row) => !column.dirty[row]), columns },
      ])
      .filter(({ rows }) => rows.length > 0);
  }
  return groups
    .filter(({ columns }) => columns.length > 0)
    .map(({ rows, columns }) => ({ rows: toRows(rows), columns }));
}

/** Holds back the values of an attribute that have moved by no more than `amount` since they were last sent. */
export class Threshold {
  constructor(
    readonly column: PackedColumn,
    /** The values that the subscribers have. */
    readonly sent: PackedColumn,
    public amount: number,
  ) {}

  /** A row that is marked in `sent` goes out whatever its value. */
  filter(count: number): void {
    const { column, sent } = this;
    const { lanes, values, dirty } = column;
    for (let row = 0; row < count; row++) {
      if (!dirty[row]) continue;
      let square = 0;
      for (let at = row * lanes; at < (row + 1) * lanes; at++) square += (values[at] - sent.values[at]) ** 2;
      if (Math.sqrt(square) <= this.amount && !sent.dirty[row]) {
        dirty[row] = 0;
        column.dirtyCount--;
      } else for (let at = row * lanes; at < (row + 1) * lanes; at++) sent.values[at] = values[at];
    }
    sent.clean();
  }
}
