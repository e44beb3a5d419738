import { RowError, shown } from "../../formats/csv/cells.js";
import type { HeaderColumn } from "../../formats/csv/header.js";
import type { CellNumber } from "./layout.js";
import type { TableCell } from "../table.js";
import { perSecond } from "../units.js";

const DAY = 86_400;
const TIME_NAME = /^(?:(?:trial|recording|elapsed|position)?(?:timestamp|time|t)|elapsed|millisecsbyfps)(?:in)?(.*)$/;

/** The unit that a name such as `time_min` or `hours` holds: empty if it has none, and undefined if it is no time's. */
function unitInName({ key }: HeaderColumn): string | undefined {
  const unit = TIME_NAME.exec(key)?.[1];
  if (unit === "" || (unit && key.length > 2 && perSecond(unit))) return unit;
  return /^(ms|secs?|(milli)?seconds|minutes|hours)$/.test(key) ? key : undefined;
}

/** Beside a frame, a time stamp is the computer's clock and not the video's. */
export function findTimeColumn(columns: readonly HeaderColumn[], besideFrame: boolean): HeaderColumn | undefined {
  const isStamp = ({ key }: HeaderColumn): boolean => /timestamp|^datetime$/.test(key);
  const times = columns.filter((column) => unitInName(column) !== undefined && !isStamp(column));
  return times.find(({ key }) => key === "time") ?? times[0] ?? (besideFrame ? undefined : columns.find(isStamp));
}

/** Reads seconds, another unit that the header names, `h:mm:ss` or an ISO date. Beside a frame, a time may be bad. */
export function timeReader(
  column: HeaderColumn,
  number: CellNumber,
  required: boolean,
): (cell: TableCell, animal?: string) => number {
  const { title, unit = unitInName(column) } = column;
  const divisor = unit ? perSecond(unit) : undefined;
  const pastMidnight = dayCounter();
  const parse = (cell: TableCell, animal?: string): number => {
    if (typeof cell === "number" || !cell.includes(":")) {
      if (unit && !divisor) throw new RowError(`${title} is in ${shown(unit)}, which is no known unit of time`);
      const value = number(cell, title);
      // Unix time in seconds stays below 1e11 for three thousand years.
      return value / (divisor ?? (value > 1e17 ? 1e9 : value > 1e14 ? 1e6 : value > 1e11 ? 1e3 : 1));
    }
    const text = cell.trim().replace(",", ".");
    if (/^\d+(:\d\d){1,2}(\.\d+)?$/.test(text)) {
      const seconds = text.split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
      return pastMidnight(/^h+:m+$/.test(unit ?? "") ? 60 * seconds : seconds, animal);
    }
    const [, hours, rest, half] = /^(\d\d?)((?::\d\d){1,2}(?:\.\d+)?)\s*([ap])\.?m\.?$/i.exec(text) ?? [];
    if (half)
      return parse(
        `${(Number(hours) % 12) + (/p/i.test(half) ? 12 : 0)}${rest}${rest.length === 3 ? ":00" : ""}`,
        animal,
      );
    if (!/^\d{4}-\d\d-\d\d/.test(text)) return NaN;
    return Date.parse(/(z|[+-]\d\d:?\d\d)$/i.test(text) ? text : `${text}Z`) / 1000;
  };
  return (cell, animal) => {
    let seconds = NaN;
    try {
      seconds = parse(cell, animal);
    } catch (error) {
      if (required || !(error instanceof RowError)) throw error;
    }
    if (required && Number.isNaN(seconds)) throw new RowError(`${title} is ${shown(`${cell}`)}, which is not a time`);
    return seconds;
  };
}

/** Adds a day where a clock goes from evening to morning. A file that lists one animal after another also goes back. */
export function dayCounter(): (seconds: number, animal?: string) => number {
  const seen = new Set<string | undefined>();
  const crosses = (evening: number, morning: number): boolean =>
    evening >= 0.75 * DAY && evening <= DAY && morning < 0.25 * DAY;
  let [first, last, days] = [NaN, NaN, 0];
  return (seconds, animal) => {
    if (seen.size === 0) first = seconds;
    if (!seen.has(animal) && Math.abs(seconds - first) < 60) days = 0;
    else if (crosses(last, seconds)) days++;
    else if (days > 0 && crosses(seconds, last)) days--;
    seen.add(animal);
    last = seconds;
    return seconds + days * DAY;
  };
}
