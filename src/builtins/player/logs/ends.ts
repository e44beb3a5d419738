import { bisector } from "d3-array";
import { existsSync } from "node:fs";
import { SAME_TIME } from "../playback.js";
import { endsFileOf } from "../../ends.js";
import { TextFile } from "../../../formats/csv/text-file.js";
import { logHeader, orderedRowsOf, type Log, type LogRow } from "./log.js";

/** When the objects of a log ended. A log has no such file if none did, or if it is from version 0.1. */
export class LoggedEnds {
  readonly #rows: readonly LogRow[] = [];

  constructor(log: Log) {
    const path = endsFileOf(log.path);
    if (!existsSync(path)) return;
    const file = new TextFile(path);
    const header = logHeader(file);
    if (!header) throw file.error(1, 'the header must start with "time" and "id"');
    this.#rows = [...orderedRowsOf(file, header, () => ({})).groups(0)].flat();
  }

  get last(): number {
    return this.#rows.at(-1)?.at ?? 0;
  }

  /** The ends after the time `from`, up to and including `to`. */
  between(from: number, to: number): readonly LogRow[] {
    return this.#rows.slice(this.#countUpTo(from), this.#countUpTo(to));
  }

  #countUpTo(seconds: number): number {
    return bisector((row: LogRow) => row.at).right(this.#rows, seconds + SAME_TIME);
  }
}
