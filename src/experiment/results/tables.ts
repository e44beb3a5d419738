import { join } from "node:path";
import { cell } from "../../encoding/csv-cell.js";
import { textCell } from "../../formats/csv/write.js";
import {
  EVENT_COLUMNS,
  EVENTS_FILE,
  FAILURES_FILE,
  namesOf,
  RESULTS_FILE,
  RUN_COLUMNS,
  SERIES_COLUMNS,
  SERIES_FILE,
  type ExperimentRecord,
  type TableHashes,
} from "../folder-format.js";
import type { RunSpace } from "../space.js";
import { runOfResult, type RunFinder } from "./additions.js";
import type { JournalEntry } from "./journal.js";
import { ResultTable } from "./table.js";

/** The CSV files of a folder. They are a view of its journal, and must be given the runs in order. */
export class Tables {
  readonly #record: ExperimentRecord;
  readonly #space: RunSpace;
  /** The results come last, so that a run that shows there has its other rows already. */
  readonly #tables = new Map<string, ResultTable>();

  constructor(
    folder: string,
    record: ExperimentRecord,
    space: RunSpace,
    before: Readonly<Record<string, TableHashes | undefined>>,
    warn: (line: string) => void,
  ) {
    [this.#record, this.#space] = [record, space];
    const { parameters, measures, series, events } = record;
    const open = (file: string, keys: readonly string[], more: readonly string[], runOf: RunFinder): ResultTable => {
      const plan = { path: join(folder, file), columns: [...keys, ...more], keyLength: keys.length, runOf, warn };
      return new ResultTable({ ...plan, isOptional: file === FAILURES_FILE, before: before[file] });
    };
    // Only the results tell what a run's number meant. Those that have kept theirs are left out, to save memory.
    const renumbered = new Map<number, number | undefined>();
    const results = open(
      RESULTS_FILE,
      ["run"],
      [...RUN_COLUMNS.slice(1), ...namesOf([...parameters, ...measures])],
      (table, cells) => {
        const [old, run] = [table.number(cells, table.column("run")), runOfResult(space, table, cells)];
        if (run !== old) renumbered.set(old, run);
        return run;
      },
    );
    const runOf: RunFinder = (table, cells) => {
      const old = table.number(cells, table.column("run"));
      return renumbered.has(old) ? renumbered.get(old) : old;
    };
    if (series) this.#tables.set(SERIES_FILE, open(SERIES_FILE, SERIES_COLUMNS, namesOf(series), runOf));
    if (events) this.#tables.set(EVENTS_FILE, open(EVENTS_FILE, EVENT_COLUMNS, namesOf(events), runOf));
    this.#tables.set(FAILURES_FILE, open(FAILURES_FILE, ["run"], ["error"], runOf)).set(RESULTS_FILE, results);
  }

  /** Whether someone else has saved one of them meanwhile. */
  get isStale(): boolean {
    return [...this.#tables.values()].some(({ isStale }) => isStale);
  }

  add(run: number, entry: JournalEntry): void {
    const [space, record, tables] = [this.#space, this.#record, this.#tables];
    const { values, replicate, status, measures = ",".repeat(Math.max(0, record.measures.length - 1)) } = entry;
    const row: (string | number)[] = [run, space.settingOf(run), replicate, space.seedOf(entry), status];
    for (const { name } of record.parameters) row.push(cell(values[name]));
    tables.get(RESULTS_FILE)!.add((record.measures.length > 0 ? [...row, measures] : row).join());
    for (const each of entry.series ?? []) tables.get(SERIES_FILE)?.add(`${run},${each}`);
    for (const each of entry.events ?? []) tables.get(EVENTS_FILE)?.add(`${run},${each}`);
    if (status !== "ok") tables.get(FAILURES_FILE)!.add(`${run},${textCell(entry.error ?? "")}`);
  }

  flush(): void {
    for (const table of this.#tables.values()) table.flush();
  }

  /** Returns what the next `Tables` of the folder needs to tell the user's edits. */
  close(): Record<string, TableHashes | undefined> {
    for (const table of this.#tables.values()) table.close();
    return Object.fromEntries([...this.#tables].map(([name, { hashes }]) => [name, hashes]));
  }
}
