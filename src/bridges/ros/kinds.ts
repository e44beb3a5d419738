import { unaliased, type TypeShape } from "../../encoding/shape.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import { INTEGERS, isPrimitive } from "./msg/definition.js";
import type { MessageLibrary } from "./msg/library.js";

/** What a value looks like, on either side of the bridge. Conversions are worked out between two of these. */
export type ValueKind =
  | { readonly is: "number"; readonly integer?: readonly [bits: number, signed: boolean] }
  | { readonly is: "boolean" | "text" | "opaque" }
  | { readonly is: "enumeration"; readonly enumerators: readonly (readonly [string, number | bigint])[] }
  | ListKind
  | RecordKind;

export interface ListKind {
  readonly is: "list";
  readonly element: ValueKind;
  readonly length?: number;
  /** Its values are `Uint8Array`s. */
  readonly bytes?: boolean;
}

export interface RecordKind {
  readonly is: "record";
  /** Filled on first use, because a FOM's type may contain itself. */
  readonly fields: ReadonlyMap<string, ValueKind>;
  /** The ROS type that it stands for. */
  readonly ros?: string;
}

export type RecordValue = Record<string, unknown>;

export const NUMBER: ValueKind = { is: "number" };
export const TEXT: ValueKind = { is: "text" };
export const QUATERNION = "geometry_msgs/Quaternion";
export const HEADER = "std_msgs/Header";
const BYTE: ValueKind = { is: "number", integer: [8, false] };

export const isTime = (kind: ValueKind): boolean =>
  kind.is === "record" && (kind.ros === "time" || kind.ros === "duration");

/** Gives the kinds of a library's types. ROS 2's `byte` has no sign. */
export function rosKinds(library: MessageLibrary, version: 1 | 2): (type: string) => ValueKind {
  const kinds = new Map<string, ValueKind>();
  const kindOf = (type: string): ValueKind => getOrInsert(kinds, type, () => build(type));
  const build = (type: string): ValueKind => {
    if (type === "time" || type === "duration") {
      const part: ValueKind = { is: "number", integer: [32, type === "duration"] };
      return { is: "record", ros: type, fields: new Map(Object.entries({ sec: part, nsec: part })) };
    }
    if (type === "bool" || type === "string") return type === "bool" ? { is: "boolean" } : TEXT;
    if (type === "byte" && version === 2) return BYTE;
    if (isPrimitive(type)) return { is: "number", integer: INTEGERS.get(type) };
    const { name: ros, fields } = library.get(type);
    const parts = fields.map(({ name, type, array }): [string, ValueKind] => {
      const bytes = type === "uint8" || type === "char";
      return [name, array ? { is: "list", element: kindOf(type), length: array.length, bytes } : kindOf(type)];
    });
    return { is: "record", ros, fields: new Map(parts) };
  };
  return kindOf;
}

/** The kind of a FOM's data type. */
export function kindOfShape(declared: TypeShape | undefined): ValueKind {
  const shape = declared && unaliased(declared);
  if (!shape || (shape.kind === "builtin" && shape.value === "Uint8Array"))
    return { is: "list", element: BYTE, bytes: true };
  switch (shape.kind) {
    case "builtin": {
      if (shape.value === "string" || shape.value === "boolean")
        return shape.value === "string" ? TEXT : { is: "boolean" };
      const [, unsigned, bits] = /^(u?)int(\d+)/.exec(shape.codec) ?? [];
      return bits ? { is: "number", integer: [Number(bits), !unsigned] } : NUMBER;
    }
    case "text":
      return TEXT;
    case "enumeration":
      return { is: "enumeration", enumerators: shape.enumerators };
    case "array":
      return {
        is: "list",
        element: kindOfShape(shape.element),
        length: shape.form === "fixed" ? shape.lengths.min : undefined,
      };
    case "record": {
      let fields: Map<string, ValueKind> | undefined;
      return {
        is: "record",
        get fields() {
          return (fields ??= new Map(shape.fields.map((field) => [field.key, kindOfShape(field.shape)])));
        },
      };
    }
    default:
      return { is: "opaque" };
  }
}

/** The value that stands where nothing is mapped: zero, empty, or no rotation. */
export function emptyValue(kind: ValueKind): unknown {
  switch (kind.is) {
    case "number":
      return kind.integer?.[0] === 64 ? 0n : 0;
    case "boolean":
      return false;
    case "text":
      return "";
    case "enumeration":
      return kind.enumerators[0][0];
    case "list":
      if (kind.bytes) return new Uint8Array(kind.length ?? 0);
      return Array.from({ length: kind.length ?? 0 }, () => emptyValue(kind.element));
    case "record":
      if (kind.ros === QUATERNION) return quaternionOf(0);
      return Object.fromEntries([...kind.fields].map(([name, field]) => [name, emptyValue(field)]));
    case "opaque":
      return undefined;
  }
}

export function quaternionOf(yaw: number): RecordValue {
  return { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) };
}

export function yawOf({ x, y, z, w }: Record<string, number>): number {
  return Math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
}

export function secondsOf(time: unknown): number {
  const { sec, nsec } = time as ReturnType<typeof timeOf>;
  return sec + nsec / 1e9;
}

export function timeOf(seconds: number): { sec: number; nsec: number } {
  const sec = Math.floor(seconds);
  const nsec = Math.round((seconds - sec) * 1e9);
  return nsec === 1e9 ? { sec: sec + 1, nsec: 0 } : { sec, nsec };
}
