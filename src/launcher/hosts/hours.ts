import { UserError } from "../../diagnostics/diagnostic.js";

const DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const DAY = 24 * 60;
const WEEK = 7 * DAY;
const SPAN = /^(?:([a-z]{3,})(?:\s*-\s*([a-z]{3,}))?)?\s*(?:(\d\d?)(?::(\d\d))?\s*-\s*(\d\d?)(?::(\d\d))?)?$/;

/** Stretches of the week, in minutes from Monday 00:00. */
export type Hours = readonly { readonly from: number; readonly length: number }[];

/** Reads `18:00-08:00` or `Mon-Fri 19-7, Sat-Sun`. Hours that pass midnight belong to the day on which they begin. */
export function parseHours(text: string): Hours {
  return text.split(/[,;]/).flatMap((span) => {
    const refuse = (): never => {
      throw new UserError(`"${span.trim()}" is not like "18:00-08:00", "Sat-Sun" or "Mon-Fri 19:00-07:00"`);
    };
    const dayOf = (name: string): number => {
      const day = DAYS.findIndex((each) => each.startsWith(name));
      return day < 0 ? refuse() : day;
    };
    const minuteOf = (hour: string, minute = "0"): number => {
      const total = 60 * Number(hour) + Number(minute);
      return total > DAY || Number(minute) > 59 ? refuse() : total;
    };
    const words = span.trim().toLowerCase().replaceAll("–", "-");
    const [, firstDay, lastDay = firstDay, ...clock] = (words && SPAN.exec(words)) || refuse();
    const [first, last] = firstDay ? [dayOf(firstDay), dayOf(lastDay)] : [0, 6];
    const [from, to] = clock[0] ? [minuteOf(clock[0], clock[1]), minuteOf(clock[2], clock[3])] : [0, DAY];
    const length = to > from ? to - from : to + DAY - from;
    return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, day) => ({
      from: (first + day) * DAY + from,
      length,
    }));
  });
}

/** By this machine's clock and time zone. */
export function isWithin(hours: Hours, time: Date): boolean {
  const minute = ((time.getDay() + 6) % 7) * DAY + 60 * time.getHours() + time.getMinutes();
  return hours.some(({ from, length }) => (minute - from + 2 * WEEK) % WEEK < length);
}
