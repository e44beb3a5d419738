import { join } from "node:path";
import { endsFileOf } from "../builtins/ends.js";
import { openLog, type LogFile } from "../builtins/logger/log-file.js";
import { cellsOf, fileStemsOf, headersOf } from "../builtins/logger/logger.js";
import { isOwnClass } from "../builtins/own-classes.js";
import { cell } from "../encoding/csv-cell.js";
import type { ClassInfo } from "../federate/store/classes.js";
import { layoutOf, type MemberLayout } from "../federate/store/flat-columns.js";
import { textCell } from "../formats/csv/write.js";
import type { ObjectModel } from "../omt/model.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { decodeIfAble } from "../ui/viewer/values.js";
import { EntityMap, hasSpatial, MAP_CLASS } from "./entity-map.js";
import { shortId } from "./listener.js";
import { infoOf, type TrafficEvent } from "./traffic.js";

export const MAP_ROWS_PER_SECOND = 10;
/** When timestamps leap, the map is filled in for this many seconds only. */
const MAX_MAP_GAP = 600;

interface ClassLog {
  readonly stem: string;
  readonly info: ClassInfo;
  readonly layout: readonly MemberLayout[];
  /** The cells of each object's attributes. */
  readonly cells: Map<string, string[]>;
  /** The objects that have changed at `time`. They wait, since an update may come in several parts. */
  readonly changed: Set<string>;
  time: number;
}

/** The logger's files for an exercise: a row for each interaction, and for each object when that is updated. */
export class ExerciseLogs {
  readonly files = new Map<string, LogFile>();
  readonly #logs = new Map<string, ClassLog>();
  readonly #stems: ReadonlyMap<string, string>;
  readonly #model: ObjectModel;
  readonly #folder: string;
  readonly #map?: EntityMap;
  #nextSample?: number;

  /** The model is the recording's, with the map's class. */
  constructor(model: ObjectModel, folder: string) {
    [this.#model, this.#folder] = [model, folder];
    const names = [...model.objectClasses, ...model.interactionClasses].filter(isOwnClass).map(({ name }) => name);
    this.#stems = new Map(fileStemsOf(names).map((stem, index) => [names[index], stem]));
    if (hasSpatial(model)) this.#map = new EntityMap();
  }

  add(event: TrafficEvent): void {
    const { kind, className, time } = event;
    const id = shortId(className, event.id);
    if (kind === "register" || !this.#stems.has(className)) return;
    const log = this.#logOf(className);
    if (kind === "remove") {
      // One row further, so that its last update shows.
      if (this.#nextSample !== undefined) this.#sampleMap(this.#map!.now(event.at) + 1 / MAP_ROWS_PER_SECOND);
      if (this.#map?.remove(id)) this.#end(this.#logOf(MAP_CLASS), id, Math.max(time, this.#logOf(MAP_CLASS).time));
      this.#writeChanged(log);
      return log.cells.delete(id) ? this.#end(log, id, time) : undefined;
    }
    if (time !== log.time) this.#writeChanged(log);
    log.time = time;
    const isUpdate = kind === "update";
    const cells = (isUpdate && log.cells.get(id)) || log.layout.map(({ paths }) => ",".repeat(paths.length));
    const decoded: Record<string, unknown> = {};
    log.info.members.forEach(({ name, property, codec }, index) => {
      const [bytes, layout] = [event.values.get(name), log.layout[index]];
      if (!bytes) return;
      decoded[property] = decodeIfAble(codec, bytes);
      const isKept = decoded[property] === undefined;
      cells[index] = isKept ? `,${cell(bytes)}${",".repeat(layout.paths.length - 1)}` : cellsOf(decoded, layout);
    });
    if (!isUpdate) return this.#row(log, event.sender, cells);
    log.cells.set(id, cells);
    log.changed.add(id);
    if (decoded.Spatial && this.#map) {
      this.#map.reach(event);
      this.#sampleMap(this.#map.now(event.at));
    }
    this.#map?.update({ ...event, id }, decoded);
  }

  /** Writes all that waits. With `isLast`, the map gets a row at or after its latest time. */
  flush(clock: number, isLast = false): void {
    for (const log of this.#logs.values()) this.#writeChanged(log);
    if (this.#map && this.#nextSample !== undefined)
      this.#sampleMap(this.#map.now(clock) + (isLast ? 1 / MAP_ROWS_PER_SECOND : 0));
    for (const file of this.files.values()) file.flush();
  }

  /** Writes the map's rows that lie before a time. */
  #sampleMap(seconds: number): void {
    if (!this.#map) return;
    const end = Math.ceil(seconds * MAP_ROWS_PER_SECOND - 1e-6);
    const first = this.#nextSample ?? end;
    const log = this.#logOf(MAP_CLASS);
    for (let sample = first; sample < Math.min(end, first + MAX_MAP_GAP * MAP_ROWS_PER_SECOND); sample++) {
      log.time = sample / MAP_ROWS_PER_SECOND;
      for (const [id, values] of this.#map.at(log.time)) {
        const cells = log.layout.map((member) => cellsOf(values, member));
        this.#row(log, id, cells);
      }
    }
    this.#nextSample = Math.max(first, end);
  }

  #writeChanged(log: ClassLog): void {
    for (const id of log.changed) this.#row(log, id, log.cells.get(id)!);
    log.changed.clear();
  }

  #row({ stem, layout, time }: ClassLog, id: string, cells: readonly string[]): void {
    this.#file(`${stem}.csv`, () => headersOf(layout))
      .text(`${time},${textCell(id)}${cells.join("")}`)
      .endRow();
  }

  #end({ stem }: ClassLog, id: string, time: number): void {
    this.#file(endsFileOf(`${stem}.csv`), () => ["id", "class"])
      .text(`${time},${textCell(id)},${textCell(stem)}`)
      .endRow();
  }

  /** A class gets its file with its first row, since an exercise uses few of a large FOM's. */
  #file(name: string, headers: () => string[]): LogFile {
    return getOrInsert(this.files, name, () => openLog(join(this.#folder, name), headers()));
  }

  #logOf(className: string): ClassLog {
    return getOrInsert(this.#logs, className, () => {
      const info = infoOf(this.#model, className);
      const [stem, layout] = [this.#stems.get(className)!, layoutOf(this.#model, info)];
      return { stem, info, layout, cells: new Map(), changed: new Set(), time: 0 };
    });
  }
}
