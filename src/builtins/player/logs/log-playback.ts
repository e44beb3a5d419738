import { toJson } from "../../../encoding/index.js";
import { isKindOf } from "../../../federate/store/classes.js";
import type { OrderedRows } from "../../../formats/csv/ordered-rows.js";
import { placesOnSpiral } from "../../../model/network-picture.js";
import { publish, SAME_TIME } from "../playback.js";
import type { Playback, PlaybackTime, PlayedInteractions, PlayedObjects } from "../playback.js";
import { LoggedEnds } from "./ends.js";
import { NETWORK, type Log, type LogRow, type LogRows } from "./log.js";

/** A log with the set that publishes its class. A log with neither set is read but not published. */
export interface LogChannel {
  readonly log: Log;
  readonly objects?: PlayedObjects;
  readonly interactions?: PlayedInteractions;
}

export const UNLOGGED_NETWORK =
  "The run has no log of its network, so the nodes lie on a spiral, without edges. To keep it, add FusimNetwork to logger.classes.";

interface OpenLog extends LogChannel {
  readonly ordered: LogRows;
  readonly ends: LoggedEnds;
  cursor?: LogCursor;
  firstMeasured?: number;
}

/** Whether a log is the statistics federate's, whose ids name the classes that it measured. */
export const isStatisticsLog = ({ isObject, properties }: Log): boolean =>
  isObject && properties.includes("polarization");

function firstMeasuredIn(statistics: LogRows): number {
  for (const rows of statistics.groups(0))
    if (rows.some(({ values }) => !Number.isNaN(values.polarization))) return rows[0].at;
  return Infinity;
}

/** Publishes a run's logs as they were: an object keeps its values until it ends or its class has rows again. */
export class LogPlayback implements Playback {
  readonly duration: number;
  readonly notes: readonly string[];
  readonly #openLogs: readonly OpenLog[];
  readonly #prefix: string;
  readonly #measures?: LogRows;
  #measured?: LogCursor;

  constructor(channels: readonly LogChannel[], prefix: string, measures?: LogRows) {
    this.#prefix = prefix;
    this.#measures = measures;
    this.#openLogs = channels.map((channel) => ({
      ...channel,
      ordered: channel.log.open(),
      ends: new LoggedEnds(channel.log),
    }));
    this.duration = Math.max(
      measures?.survey.last ?? 0,
      ...this.#openLogs.map(({ ordered, ends }) => Math.max(ordered.survey.last, ends.last)),
    );
    this.notes = this.#openLogs.flatMap(({ ordered }) => ordered.warnings);
  }

  /** Places for the agents on nodes, and no edges. Undefined if the network has a log of its own. */
  unloggedNetwork(): LogRow["values"] | undefined {
    if (this.#openLogs.some(({ log }) => log.definition.name === NETWORK)) return undefined;
    const nodes = Math.max(0, ...this.#openLogs.map(({ ordered }) => ordered.survey.nodes));
    return { places: placesOnSpiral(nodes), edges: new Int32Array() };
  }

  /** A logged measure at the time that was last shown. */
  measure(name: string): number | null {
    return (this.#measured?.present.at(-1)?.values[name] ?? null) as number | null;
  }

  seek(seconds: number): void {
    this.#measured = this.#measures && new LogCursor(this.#measures, seconds);
    for (const open of this.#openLogs) {
      const isSparse = open.log.isRecorded && open.log.isObject;
      open.cursor = isSparse ? new RecordedCursor(open.ordered, open.ends) : new LogCursor(open.ordered, seconds);
    }
  }

  show(moment: PlaybackTime, memory: Map<string, unknown>): void {
    for (const open of this.#advanceObjects(moment.seconds))
      if (open.objects) this.#showObjects(open, moment.seconds, memory);
    this.#measured?.advance(moment.seconds);
    this.#sendInteractions(moment);
  }

  /** The objects of each class at a time, without publishing them. After `seek`, times must not fall. */
  objectsAt(seconds: number): Map<string, readonly LogRow[]> {
    return new Map(
      this.#advanceObjects(seconds).map((open) => [open.log.definition.name, this.#liveRows(open, seconds)]),
    );
  }

  clear(): void {
    this.#measured = undefined;
    for (const { objects } of this.#openLogs) if (objects) publish(objects, new Map());
  }

  #advanceObjects(seconds: number): OpenLog[] {
    const objectLogs = this.#openLogs.filter(({ log }) => log.isObject);
    for (const { cursor } of objectLogs) cursor!.advance(seconds);
    return objectLogs;
  }

  #showObjects(open: OpenLog, seconds: number, memory: Map<string, unknown>): void {
    const { name } = open.log.definition;
    const [first] = this.#liveRows(open, seconds);
    const sampled = first ? (open.ends.between(first.at, seconds).at(-1) ?? first).at : -1;
    const time = open.cursor instanceof RecordedCursor ? open.cursor.changes : sampled;
    if (memory.get(name) === time) return;
    memory.set(name, time);
    const states = new Map<string, LogRow["values"]>();
    for (const { id, values } of this.#withoutSubclassRows(open, (each) => this.#liveRows(each, seconds))) {
      // The log of a superclass can hold objects of several classes that share an id.
      let unique = this.#prefix + id;
      for (let copy = 2; states.has(unique); copy++) unique = `${this.#prefix}${id}~${copy}`;
      states.set(unique, values);
    }
    publish(open.objects!, states);
  }

  #liveRows({ log, cursor, ends }: OpenLog, seconds: number): readonly LogRow[] {
    const rows = cursor!.present;
    if (log.isRecorded) return rows;
    if (ends.last > 0) {
      const ended = new Set(ends.between(rows[0]?.at ?? seconds, seconds).map(({ id }) => id));
      return ended.size > 0 ? rows.filter(({ id }) => !ended.has(id)) : rows;
    }
    // Version 0.1 logged no ends. When the last object of a class is gone, its statistics lose their value.
    // Those of a lone object never had one.
    const saysEmpty = ({ at, id, values }: LogRow): boolean =>
      Number.isNaN(values.polarization) && at > rows[0]?.at && `.${log.definition.name}`.endsWith(`.${id}`);
    const isEmpty = (each: OpenLog): boolean =>
      isStatisticsLog(each.log) &&
      each.cursor!.present.some(saysEmpty) &&
      (each.firstMeasured ??= firstMeasuredIn(each.ordered)) < seconds;
    return this.#openLogs.some(isEmpty) ? [] : rows;
  }

  /** Sends all of the coming step's interactions now, each with the delay that gives it its own time. */
  #sendInteractions({ seconds, lead, step }: PlaybackTime): void {
    const openLogs = this.#openLogs.filter(({ interactions }) => interactions);
    const due = new Map(openLogs.map((open) => [open, open.cursor!.advance(seconds + step - 2 * SAME_TIME, seconds)]));
    for (const open of openLogs) {
      for (const { at, id, values } of this.#withoutSubclassRows(open, (each) => due.get(each)!)) {
        open.interactions!.send(values, { from: { id: this.#prefix + id }, delay: Math.max(0, lead + at - seconds) });
      }
    }
  }

  /** A class's log repeats the rows of its subclasses. Where those play too, this leaves the repeats out. */
  #withoutSubclassRows(open: OpenLog, rowsOf: (open: OpenLog) => readonly LogRow[]): readonly LogRow[] {
    const { definition, properties, isObject } = open.log;
    const isBelow = (each: OpenLog): boolean =>
      each !== open &&
      (each.objects ?? each.interactions) !== undefined &&
      isKindOf(each.log.definition.name, definition.name);
    const below = this.#openLogs.filter(isBelow);
    if (below.length === 0 || open.log.isRecorded) return rowsOf(open);

    const keyOf = ({ at, id, values }: LogRow): string =>
      JSON.stringify([isObject || at, id, toJson(properties.map((name) => values[name]))]);
    const repeats = new Map<string, number>();
    for (const key of below.flatMap((each) => this.#withoutSubclassRows(each, rowsOf)).map(keyOf))
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
    return rowsOf(open).filter((row) => {
      const key = keyOf(row);
      const left = repeats.get(key) ?? 0;
      repeats.set(key, left - 1);
      return left <= 0;
    });
  }
}

/** Moves forward through one log. Each group is the rows of one time. */
class LogCursor {
  /** The last group that it has passed. */
  present: readonly LogRow[] = [];
  readonly #groups: Generator<LogRow[], undefined>;
  #next?: LogRow[];

  constructor(ordered: OrderedRows<LogRow>, seconds: number) {
    this.#groups = ordered.groups(seconds);
    this.#next = this.#groups.next().value;
  }

  /** Passes the groups up to and including this time, and returns those from `since` on. */
  advance(seconds: number, since = Infinity): LogRow[] {
    const passed: LogRow[][] = [];
    for (let rows; (rows = this.take(seconds)); this.present = rows)
      if (rows[0].at >= since - SAME_TIME) passed.push(rows);
    return passed.flat();
  }

  /** The next group, unless that lies after this time. */
  protected take(seconds: number): LogRow[] | undefined {
    const rows = this.#next;
    if (!rows || rows[0].at > seconds + SAME_TIME) return undefined;
    this.#next = this.#groups.next().value;
    return rows;
  }
}

/** Moves forward through a recorded log of objects, and keeps the latest row of each that has not ended. */
class RecordedCursor extends LogCursor {
  /** How many rows and ends it has passed. */
  changes = 0;
  readonly #latest = new Map<string, LogRow>();
  readonly #ends: LoggedEnds;
  #seconds = -1;

  constructor(ordered: OrderedRows<LogRow>, ends: LoggedEnds) {
    super(ordered, 0);
    this.#ends = ends;
  }

  override advance(seconds: number): LogRow[] {
    const before = this.changes;
    for (let rows; (rows = this.take(seconds)); this.changes++) for (const row of rows) this.#latest.set(row.id, row);
    for (const { id, at } of this.#ends.between(this.#seconds, seconds)) {
      if (this.#latest.has(id) && this.#latest.get(id)!.at <= at) this.#latest.delete(id);
      this.changes++;
    }
    this.#seconds = seconds;
    if (this.changes > before) this.present = [...this.#latest.values()];
    return [];
  }
}
