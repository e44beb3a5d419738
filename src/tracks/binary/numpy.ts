/// <reference lib="es2024.arraybuffer" />
import { statSync } from "node:fs";
import { MessageChannel } from "node:worker_threads";
import { unzipSync } from "fflate";
import { parse } from "npyjs";
import { readAt } from "../../system/read-at.js";
import { idtrackerFacts, positiveNumber, sideFacts } from "../idtracker.js";
import { cellTable, type TableCell, type TrackTable } from "../table.js";
import { trajectoriesTable, unreadable, wholeOf, type StoredArray } from "./arrays.js";
import { unpickle, type PickledObject } from "./pickle.js";

const MAX_UNPACKED_BYTES = 2 ** 31;
const HEADER_BYTES = 4096;
/** The arrays of TRex that the reader has a use for: its columns, and its single values. */
const TREX_COLUMNS = /^([XY](#\w+)?|frame|time|missing|ANGLE)\.npy$/;
const TREX_VALUES = ["id.npy", "frame_rate.npy", "cm_per_pixel.npy", "video_size.npy"];
const TYPES = new Map<string, { new (buffer: ArrayBuffer): ArrayLike<number | bigint>; BYTES_PER_ELEMENT: number }>(
  Object.entries({ f8: Float64Array, f4: Float32Array, i8: BigInt64Array, i4: Int32Array, i2: Int16Array }),
);

/** Gives a copy of some bytes. */
type ByteSource = (from: number, to: number) => ArrayBuffer;

const fromMemory =
  (bytes: Uint8Array): ByteSource =>
  (from, to) =>
    new Uint8Array(bytes.subarray(from, to)).buffer;

function readInto(buffer: ArrayBuffer, path: string, offset: number): ArrayBuffer {
  if (readAt(path, offset, new Uint8Array(buffer, 0, buffer.byteLength))) return buffer;
  throw new Error("it is cut off");
}

const fromFile =
  (path: string, offset: number): ByteSource =>
  (from, to) =>
    readInto(new ArrayBuffer(to - from), path, offset + from);

/** Lends all of a file's bytes, and gives their memory back without waiting for the garbage collector. */
function withBytes<T>(path: string, use: (bytes: Uint8Array) => T): T {
  const { size } = statSync(path);
  const buffer = readInto(new ArrayBuffer(size, { maxByteLength: size }), path, 0);
  try {
    return use(new Uint8Array(buffer, 0, size));
  } finally {
    buffer.resize(0);
  }
}

function storedArray(shape: readonly number[], type: string, isFortran: boolean, source: ByteSource): StoredArray {
  const Type = TYPES.get(type);
  if (!Type) throw new Error(`its numbers are of the type ${type}`);
  const read = (from: number, to: number): ArrayLike<number> => {
    const values = new Type(source(from * Type.BYTES_PER_ELEMENT, to * Type.BYTES_PER_ELEMENT));
    return type === "i8" ? Array.from(values, Number) : (values as ArrayLike<number>);
  };
  const [frames, second = 1, third = 1] = shape;
  const width = second * third;
  return {
    shape,
    slice(from, to) {
      if (!isFortran) return read(from * width, to * width);
      const values = new Float64Array((to - from) * width);
      for (let cell = 0; cell < width; cell++) {
        const start = frames * (Math.floor(cell / third) + second * (cell % third));
        const column = read(start + from, start + to);
        for (let row = 0; row < column.length; row++) values[row * width + cell] = column[row];
      }
      return values;
    },
  };
}

/** NumPy pickles an array as a state of version, shape, type, order and bytes, or else as a call with them. */
function pickledArray(path: string, value: unknown): StoredArray | undefined {
  const { state, args = [] } = (value ?? {}) as Partial<PickledObject>;
  const [, shape, type, order, data] = Array.isArray(state) ? state : [0, args[2], args[1], args[3] === "F", args[0]];
  const bytes = bytesOf(data);
  if (!Array.isArray(shape) || !bytes) return undefined;
  return storedArray(shape, typeOf(type), order, bytes === data ? fromFile(path, bytes.byteOffset) : fromMemory(bytes));
}

/** Before its third protocol, a pickle has bytes as a call with their text in Latin-1. */
function bytesOf(value: unknown): Uint8Array | undefined {
  const [text] = (value as PickledObject | undefined)?.args ?? [];
  return value instanceof Uint8Array ? value : typeof text === "string" ? Buffer.from(text, "latin1") : undefined;
}

const typeOf = ({ args: [code], state }: PickledObject): string =>
  (state as unknown[])[1] === ">" ? `>${code}` : `${code}`;

/** A number of NumPy's own is a call with its type and its bytes. */
function plain(value: unknown): unknown {
  const [type, data] = (value as PickledObject | undefined)?.args ?? [];
  const bytes = bytesOf(data);
  return bytes ? storedArray([1], typeOf(type as PickledObject), false, fromMemory(bytes)).slice(0, 1)[0] : value;
}

/** idtracker.ai's array, or its dictionary, pickled alone or as the one object of an array. Rows are read from the file. */
export function numpyTable(path: string): TrackTable {
  const [{ size }, source] = [statSync(path), fromFile(path, 0)];
  const head = Buffer.from(source(0, Math.min(size, HEADER_BYTES)));
  const start = head[0] === 0x80 ? 0 : head.indexOf("\n", 10) + 1;
  if (start > 0 && !head.toString("latin1", 0, start).includes("'|O'")) {
    const { shape, dtype, fortranOrder } = parse(source(0, start));
    return trajectoriesTable(path, storedArray(shape, dtype, fortranOrder, fromFile(path, start)), sideFacts(path));
  }
  return withBytes(path, (bytes) => pickledTable(path, unpickle(bytes.subarray(start)), start > 0));
}

function pickledTable(path: string, pickled: unknown, isInArray: boolean): TrackTable {
  const content = isInArray ? ((pickled as PickledObject).state as unknown[][] | undefined)?.[4]?.[0] : pickled;
  const entries = content instanceof Map ? content : new Map([["trajectories", content]]);
  const array = pickledArray(path, entries.get("trajectories"));
  if (!array) throw unreadable(path, `this pickle has no array "trajectories", as idtracker.ai writes it`);
  const points = entries.get("setup_points");
  const drawn = points instanceof Map ? points.get("border") : undefined;
  const border = Array.isArray(drawn) ? drawn.flat().map(plain).map(Number) : wholeOf(pickledArray(path, drawn));
  const facts = idtrackerFacts(path, (name) => plain(entries.get(name)), border);
  return trajectoriesTable(path, array, facts);
}

/** The members of a zip archive that `wanted` takes. */
export function unzipped(path: string, wanted: (name: string) => boolean): Record<string, Uint8Array> {
  let size = 0;
  return withBytes(path, (bytes) =>
    unzipSync(bytes, {
      filter({ name, originalSize }) {
        size += originalSize;
        if (size > MAX_UNPACKED_BYTES) throw unreadable(path, "unpacked, the file is over the limit of 2 GiB");
        return wanted(name);
      },
    }),
  );
}

/** Buffers that are sent through a closed port are freed at once. Node 20 has no `ArrayBuffer.transfer` for that. */
function free(arrays: readonly Uint8Array[]): void {
  const { port1 } = new MessageChannel();
  port1.close();
  const buffers = arrays.map(({ buffer }) => buffer as ArrayBuffer);
  port1.postMessage(null, buffers);
}

const valuesOf = (npy: Uint8Array): ArrayLike<unknown> => parse(npy.buffer as ArrayBuffer).data as unknown as unknown[];

/** TRex's archive of one animal has an array for each column of its table. */
export function trexTable(path: string): TrackTable {
  const single = unzipped(path, (name) => TREX_VALUES.includes(name));
  const [id, rate, scale] = TREX_VALUES.map((name) => (single[name] ? Number(valuesOf(single[name])[0]) : undefined));
  function* rows(): Generator<TableCell[]> {
    const members = unzipped(path, (name) => TREX_COLUMNS.test(name));
    try {
      if (!members["X.npy"] && !members["X#wcentroid.npy"])
        throw unreadable(path, "this archive is neither a workbook nor TRex's arrays of an animal's X and Y");
      const columns = Object.values(members).map(valuesOf);
      if (columns.some(({ length }) => length !== columns[0].length))
        throw unreadable(path, "its arrays differ in length");
      yield Object.keys(members).map((name) => name.slice(0, -".npy".length));
      for (let row = 0; row < columns[0].length; row++) yield columns.map((column) => Number(column[row]));
    } finally {
      free(Object.values(members));
    }
  }
  // TRex has multiplied by its scale already, which is 1 if nobody set it.
  const unit = scale === undefined ? undefined : scale === 1 ? "px" : "cm";
  const labels = id === undefined ? undefined : [`${id}`];
  const pixels = single["video_size.npy"] ? valuesOf(single["video_size.npy"]) : [];
  const [right, top] = Array.from(pixels, (side) => Number(side) * scale!);
  const tank = right > 0 && top > 0 ? { left: 0, right, bottom: 0, top } : undefined;
  const notes = tank && [
    "The tank is taken to fill the video. If it is smaller, give analyse and film the real --tank.",
  ];
  return cellTable(path, rows, { tracker: "TRex", rate: positiveNumber(rate), unit, labels, tank, notes });
}
