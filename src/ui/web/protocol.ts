/** What the visualizer and its page say to each other. Both sides import this file, so it needs nothing of Node. */
import { unlessThrown } from "../../system/unless-thrown.js";

const VERSION = 1;
const HEAD_BYTES = 8;

/** The state that a page shows. An update carries the topics that have changed since that page's last. */
export interface PageTopics {
  scene: Scene;
  run: RunState;
  /** The settings' values, by key. A fixed one has the value that a restart gives it. */
  settings: Record<string, SettingValue>;
  picture: PictureHead;
  /** For each class that is drawn as lines, where they run. Lines that stand still are sent once. */
  courses: Polylines[];
  /** The colours of those lines. */
  tints: LineColours[];
  charts: TimeSeries[];
  panels: PanelState[];
  /** The latest lines of the run. */
  log: { source: string; text: string }[];
  /** The object that this page has asked for, by that request's ticket. It has no values while it is absent. */
  inspected: { ticket: number; id: string; key: number; values?: InspectedValue[] };
  /** The answer to this page's latest request, if it has one. */
  answer: { text: string; failed: boolean };
  /** How the run has ended. */
  outcome: { text: string; failed: boolean };
  /** The scenario that was saved last, and how to run it. */
  saved: { file: string; command: string };
}

export interface InspectedValue {
  name: string;
  text: string;
  unit: string;
}

export type SettingValue = number | boolean | string;
export type Vector3 = [x: number, y: number, z: number];
export type MarkerShape = "arrow" | "fish" | "circle" | "square";

export type Corners = readonly { readonly x: number; readonly y: number }[];

/** What stands still in a picture. */
export interface Backdrop {
  /** The corners of the world's wall, where that is not its box. */
  readonly outline?: Corners;
  readonly barriers: readonly Corners[];
  /** Round things, such as obstacles. */
  readonly scenery: readonly { readonly x: number; readonly y: number; readonly radius: number }[];
  readonly unit: string;
  /** An attribution to show with the picture, such as a map's. */
  readonly credit: string;
}

/** What stays the same all through a run. */
export interface Scene extends Backdrop {
  /** A page reloads when this changes. */
  session: string;
  name: string;
  stepSeconds: number;
  /** Whether the picture's bounds are the world's walls, and not just as far as anything has been seen. */
  walled: boolean;
  /** `action` is the interaction that a `click` request sends for one of its objects. */
  layers: { name: string; shape: MarkerShape; size: number; colouredBy?: string; jumps?: boolean; action?: string }[];
  fields: { name: string; colour: string }[];
  /** In a request, their numbers go on from those of the layers. */
  lines: { name: string; colouredBy?: string; action?: string; isNetwork?: boolean }[];
  /** The names of the tools that act on a place. */
  tools: string[];
  charts: { title: string; unit: string; colour: string }[];
  settings: SettingForm[];
  mayRestart: boolean;
}

export interface SettingForm {
  key: string;
  /** Its heading. */
  group: string;
  /** The value at the start. */
  value: SettingValue;
  description?: string;
  unit?: string;
  /** null stands for no bound. */
  range?: readonly [number | null, number | null];
  integer?: boolean;
  choices?: readonly string[];
  fixed?: boolean;
  advanced?: boolean;
  /** It is a position in a recording, in seconds. */
  isSeek: boolean;
}

export interface RunState {
  status: "Waiting" | "Running" | "Paused" | "Finished" | "Failed" | "Unreachable";
  step: number;
  /** null for somebody else's exercise, which has no steps and cannot be steered. */
  finalStep: number | null;
  /** Steps per second: the wanted number, or 0 for as fast as possible, and the measured one. */
  frameRate: number;
  realRate: number;
  /** Where each recording is, in seconds, by the key of its seek setting. */
  playheads: Record<string, number>;
}

export interface PictureHead {
  time: number;
  /** The time in the recording, if the run plays one. */
  played?: number;
  /** The time of the latest seek or loop. No object has moved from before it to where it is now. */
  jumpedAt?: number;
  bounds: { least: Vector3; most: Vector3 };
  layers: LayerHead[];
  /** After the layers' columns, the update has a byte for each pixel of each of these, padded to four. */
  fields: HeatHead[];
}

/** The size of a field's image, and the values at the ends of its scale. */
export interface HeatHead {
  columns: number;
  rows: number;
  least: number;
  most: number;
}

export interface LayerHead {
  count: number;
  /** The columns that the update's numbers hold for this layer, in order. */
  columns: (keyof LayerColumns)[];
  palette: string[];
  /** What the colours mean. */
  legend: { text: string; colour: string }[];
  /** Whether the palette is a scale, from the legend's first entry to its last. */
  isScale?: boolean;
}

/** One number per object in each. `key` stays with an object, `colour` is a place in the palette, angles are radians. */
export type LayerColumns = Record<"key" | "x" | "y", Float32Array> &
  Partial<Record<"z" | "heading" | "pitch" | "size" | "colour", Float32Array>>;

export interface Polylines {
  keys: number[];
  /** For each line x, y, x, y, ... */
  corners: (readonly number[])[];
  widths: number[];
}

/** `places` has each line's place in the palette, unless all have the first. */
export type LineColours = Pick<LayerHead, "palette" | "legend" | "isScale"> & { places?: number[] };

/** A number over time. null is a gap. */
export type TimeSeries = [times: number[], values: (number | null)[]];

export interface PanelState {
  title: string;
  federate: string;
  widgets: WidgetState[];
}

export type WidgetState = { id: string; caption: string } & WidgetContent;

export type WidgetContent =
  | { kind: "button" }
  | { kind: "label"; text: string }
  | { kind: "slider"; value: number; range: readonly [number, number]; step?: number }
  | { kind: "chart"; history: TimeSeries }
  | { kind: "canvas"; width: number; height: number; clickable: boolean; marks: Mark[] };

export type Mark =
  | [shape: "circle", colour: string | null, x: number, y: number, radius: number]
  | [shape: "rectangle", colour: string | null, x: number, y: number, width: number, height: number]
  | [shape: "line", colour: string | null, x: number, y: number, toX: number, toY: number]
  | [shape: "text", colour: string | null, x: number, y: number, text: string];

/**
 * What a page may send, as JSON text: each kind with the types of its fields. `ready` asks for one more update, and
 * `ping` for an empty one. `values` is a JSON object of settings' texts, which are set first.
 */
const REQUESTS = {
  ready: {},
  ping: {},
  inspect: { layer: "number", key: "number", id: "string", ticket: "number" },
  click: { layer: "number", key: "number" },
  tool: { tool: "number", x: "number", y: "number" },
  resume: {},
  pause: {},
  step: {},
  stop: {},
  checkpoint: {},
  pace: { frameRate: "number" },
  set: { key: "string", value: "string" },
  save: { values: "string" },
  restart: { values: "string" },
  widget: { widget: "string", value: "number", x: "number", y: "number" },
} as const;

type Fields<T> = { [Name in keyof T]: T[Name] extends "number" ? number : string };
export type PageRequest = {
  [Type in keyof typeof REQUESTS]: { type: Type } & Fields<(typeof REQUESTS)[Type]>;
}[keyof typeof REQUESTS];

/** Returns nothing for a text that is no request. */
export function parseRequest(text: string): PageRequest | undefined {
  const request = unlessThrown(() => JSON.parse(text) as Record<string, unknown> | null);
  const kind = Object.entries(REQUESTS).find(([type]) => type === request?.type);
  const fits = ([name, type]: [string, unknown]): boolean =>
    type === "number" ? Number.isFinite(request![name]) : typeof request![name] === type;
  return kind && Object.entries(kind[1]).every(fits) ? (request as PageRequest) : undefined;
}

/** An update is the version, the length of its JSON, that JSON padded to four bytes, and the picture's columns. */
export function encodeUpdate(json: string, columns: readonly ArrayBufferView[]): Uint8Array {
  const text = new TextEncoder().encode(json);
  let at = numbersAt(text.length);
  const bytes = new Uint8Array(columns.reduce((sum, { byteLength }) => sum + padded(byteLength), at));
  new Uint32Array(bytes.buffer, 0, 2).set([VERSION, text.length]);
  bytes.set(text, HEAD_BYTES);
  for (const column of columns) {
    bytes.set(new Uint8Array(column.buffer, column.byteOffset, column.byteLength), at);
    at += padded(column.byteLength);
  }
  return bytes;
}

export type Update = Partial<PageTopics> & { columns: LayerColumns[]; levels?: Uint8Array[] };

/** Returns nothing for an update of another version. */
export function decodeUpdate(buffer: ArrayBuffer): Update | undefined {
  const [version, length] = new Uint32Array(buffer, 0, 2);
  if (version !== VERSION) return undefined;
  const topics = JSON.parse(
    new TextDecoder().decode(new Uint8Array(buffer, HEAD_BYTES, length)),
  ) as Partial<PageTopics>;
  const numbers = new Float32Array(buffer, numbersAt(length));
  let at = 0;
  const columns = (topics.picture?.layers ?? []).map(
    ({ count, columns }) =>
      Object.fromEntries(columns.map((name) => [name, numbers.subarray(at, (at += count))])) as LayerColumns,
  );
  let byte = numbers.byteOffset + 4 * at;
  const levels = topics.picture?.fields.map(({ columns, rows }) => {
    const start = byte;
    byte += padded(columns * rows);
    return new Uint8Array(buffer, start, columns * rows);
  });
  return { ...topics, columns, ...(levels?.length && { levels }) };
}

function numbersAt(textLength: number): number {
  return HEAD_BYTES + padded(textLength);
}

const padded = (bytes: number): number => 4 * Math.ceil(bytes / 4);
