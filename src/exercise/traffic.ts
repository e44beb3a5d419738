import { LogFile } from "../builtins/logger/log-file.js";
import { readNumber, readHex } from "../builtins/player/logs/values.js";
import { cell } from "../encoding/csv-cell.js";
import { isKindOf, type ClassInfo } from "../federate/store/classes.js";
import { classInfo } from "../federate/store/dynamic-classes.js";
import { checkWidth, isBlank, RowError, shown } from "../formats/csv/cells.js";
import { findHeader } from "../formats/csv/header.js";
import { OrderedRows, type RowSurvey } from "../formats/csv/ordered-rows.js";
import { withoutGuard } from "../formats/csv/spreadsheet.js";
import { TextFile } from "../formats/csv/text-file.js";
import { textCell } from "../formats/csv/write.js";
import type { ObjectModel } from "../omt/model.js";
import { fromBigInt } from "../rti/shared/logical-time.js";

const KINDS = ["register", "update", "remove", "interaction"] as const;
const HEADERS = ["time", "id", "event", "class", "sender", "arrived", "timestamp", "order", "tag", "values"];

/** One thing that a federate did, as the RTI told it. */
export interface TrafficEvent {
  readonly kind: (typeof KINDS)[number];
  /** When it arrived, in seconds since the start. */
  readonly at: number;
  /** Its time in the logs: the timestamp in seconds, or else `at`. */
  readonly time: number;
  /** The logical time that it was sent with. */
  readonly timestamp?: number;
  /** Whether it was sent in timestamp order. */
  readonly isOrdered: boolean;
  readonly className: string;
  /** The object's name, or the target's of a directed interaction, or empty. */
  readonly id: string;
  readonly sender: string;
  readonly tag: Uint8Array;
  /** The encoded attributes or parameters, by name. */
  readonly values: ReadonlyMap<string, Uint8Array>;
}

/** An object class or an interaction class, by its qualified name. */
export function infoOf(model: ObjectModel, className: string): ClassInfo {
  return classInfo(
    model,
    isKindOf(className, "HLAobjectRoot") ? model.objectClasses : model.interactionClasses,
    className,
  );
}

/** Keeps every event with its bytes, in the order of arrival. */
export class TrafficFile extends LogFile {
  constructor(path: string) {
    super(path);
    this.text(HEADERS.join()).endRow();
    this.flush();
  }

  add({ kind, at, time, timestamp, isOrdered, className, id, sender, tag, values }: TrafficEvent): void {
    const pairs = [...values].map(([name, bytes]) => `${encodeURIComponent(name)}=${cell(bytes)}`).join(" ");
    const order = isOrdered ? "TimeStamp" : "Receive";
    const who = [id, kind, className, sender].map((text) => text && textCell(text));
    this.text([time, ...who, at, timestamp, order, cell(tag), pairs.replace(/^-/, "%2D")].join()).endRow();
  }
}

/** Reads the whole file once, so that a broken row is found before anything plays. */
export function readTraffic<Survey extends RowSurvey<TrafficEvent>>(
  path: string,
  hasWholeTime: boolean,
  newSurvey: () => Survey,
): OrderedRows<TrafficEvent, Survey> {
  const file = new TextFile(path);
  const header = findHeader(file, [",", ";", "\t"], ({ cells }) => cells.join().toLowerCase() === HEADERS.join());
  if (!header) throw file.error(1, `the header must be ${HEADERS.join()}`);
  const read = (cells: string[]): TrafficEvent | undefined => {
    if (cells.every(isBlank)) return undefined;
    checkWidth(cells, HEADERS.length);
    const [time, id, event, className, sender, arrived, stamp, order, tag, values] = cells.map(withoutGuard);
    const kind = KINDS.find((each) => each === event);
    if (!kind) throw new RowError(`the event is ${shown(event)}, and must be one of ${KINDS.join(", ")}`);
    const at = readNumber(arrived, "arrived");
    if (!(at >= 0 && at < Infinity)) throw new RowError(`arrived is ${shown(arrived)}, and must be 0 or more`);
    const isLong = hasWholeTime && /^\d{16,}$/.test(stamp);
    const timestamp = isLong ? fromBigInt(BigInt(stamp)) : stamp ? readNumber(stamp, "timestamp") : undefined;
    return {
      kind,
      at,
      time: readNumber(time, "time"),
      timestamp,
      isOrdered: order === "TimeStamp" && timestamp !== undefined,
      className,
      id,
      sender,
      tag: readHex(tag, "tag"),
      values: new Map(values.split(" ").filter(Boolean).map(pairIn)),
    };
  };
  const source = { file, separator: header.separator, firstLine: header.line + 1, endsRows: true, read };
  return new OrderedRows(source, newSurvey);
}

function pairIn(text: string): [string, Uint8Array] {
  const [name, bytes = "none"] = text.split("=");
  try {
    return [decodeURIComponent(name), readHex(bytes, name)];
  } catch (error) {
    throw error instanceof URIError ? new RowError(`${shown(name)} is no name of a value`) : error;
  }
}
