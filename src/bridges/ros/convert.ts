import { withErrorPrefix, UserError } from "../../diagnostics/diagnostic.js";
import { emptyValue, isTime, QUATERNION, quaternionOf, secondsOf, timeOf, yawOf } from "./kinds.js";
import type { RecordValue, ValueKind, ListKind, RecordKind } from "./kinds.js";

/** Turns a value of one kind into another. `base` supplies the fields that the source lacks, and is not changed. */
export type Converter = (value: unknown, base?: unknown) => unknown;

/** `frame_id` and `frameId` are the same name, and so are `id` and the `id$` that code calls it by. */
const looseName = (name: string): string => name.replace(/[_$]/g, "").toLowerCase();

/** The field of a record that a name means. */
export function fieldNamed(kind: RecordKind, name: string): string | undefined {
  return kind.fields.has(name) ? name : [...kind.fields.keys()].find((each) => looseName(each) === looseName(name));
}

/** Works out a conversion, or throws a `UserError` if there is none. Numbers pass through `scale` on their way. */
export function converter(from: ValueKind, to: ValueKind, scale?: (value: number) => number): Converter {
  if (from.is === "record" && to.is === "record") return recordConverter(from, to, scale);
  if (from.is === "list" && to.is === "list") return listConverter(from, to, scale);
  if (!scale && to.is === "text" && (from.is === "text" || from.is === "enumeration")) return (value) => value;
  if (!scale && to.is === "text" && from.is === "number") return (value) => String(value);
  if (!scale && from.is === "text" && to.is === "enumeration")
    return (value) =>
      to.enumerators.find(([name]) => name === value)?.[0] ?? mismatchError(`"${value}" is no enumerator`);

  const [read, write] = [numberReader(from), numberWriter(to)];
  if (!read || !write) throw new UserError(`${describe(from)} cannot become ${describe(to)}`);
  return scale ? (value) => write(scale(Number(read(value)))) : (value) => write(read(value));
}

function recordConverter(from: RecordKind, to: RecordKind, scale?: (value: number) => number): Converter {
  const parts = [...to.fields].flatMap(([name, kind]) => {
    const source = fieldNamed(from, name);
    if (source === undefined) return [];
    const convert = withErrorPrefix(`in ${name}, `, () => converter(from.fields.get(source)!, kind, scale));
    return [{ name, source, convert }];
  });
  if (parts.length === 0 && from.fields.size > 0 && to.fields.size > 0)
    throw new UserError(`${describe(from)} and ${describe(to)} have no field in common`);
  const empty = emptyValue(to);
  return (value, base = empty) => {
    const result = { ...(base as RecordValue) };
    for (const { name, source, convert } of parts) {
      const part = (value as RecordValue)[source];
      if (part !== undefined) result[name] = convert(part, result[name]);
    }
    return result;
  };
}

function listConverter(from: ListKind, to: ListKind, scale?: (value: number) => number): Converter {
  if (from.length !== undefined && to.length !== undefined && from.length !== to.length)
    throw new UserError(`${describe(from)} cannot become ${describe(to)}`);
  const convert = converter(from.element, to.element, scale);
  return (value) => {
    const list = value as ArrayLike<unknown>;
    if (list.length !== (to.length ?? list.length))
      mismatchError(`a list has ${list.length} elements, not ${to.length}`);
    if (from.bytes && to.bytes && !scale) return Uint8Array.from(list as Uint8Array);
    const elements = Array.from(list, (element) => convert(element));
    return to.bytes ? Uint8Array.from(elements as number[]) : elements;
  };
}

/** As numbers, a time is seconds, a quaternion is its turn about z, and an enumerator is its code. */
function numberReader(kind: ValueKind): ((value: unknown) => number | bigint) | undefined {
  if (kind.is === "number") return (value) => value as number | bigint;
  if (kind.is === "boolean") return Number;
  if (kind.is === "enumeration") return (value) => kind.enumerators.find(([name]) => name === value)![1];
  if (isTime(kind)) return secondsOf;
  if (kind.is === "record" && kind.ros === QUATERNION) return (value) => yawOf(value as Record<string, number>);
  return undefined;
}

function numberWriter(kind: ValueKind): ((value: number | bigint) => unknown) | undefined {
  if (kind.is === "number") return kind.integer ? integerWriter(...kind.integer) : Number;
  if (kind.is === "boolean") return (value) => Number(value) !== 0;
  if (kind.is === "enumeration")
    return (value) =>
      kind.enumerators.find(([, code]) => Number(code) === Number(value))?.[0] ??
      mismatchError(`${value} is no enumerator`);
  if (isTime(kind)) return (value) => timeOf(Number(value));
  if (kind.is === "record" && kind.ros === QUATERNION) return (value) => quaternionOf(Number(value));
  return undefined;
}

function integerWriter(bits: number, signed: boolean): (value: number | bigint) => number | bigint {
  const [least, beyond] = signed ? [-(2 ** (bits - 1)), 2 ** (bits - 1)] : [0, 2 ** bits];
  return (value) => {
    const whole = typeof value === "bigint" ? value : Math.round(value);
    if (!(whole >= least && whole < beyond))
      mismatchError(`${value} does not fit ${signed ? "an int" : "a uint"}${bits}`);
    return bits === 64 ? BigInt(whole) : Number(whole);
  };
}

function mismatchError(cause: string): never {
  throw new UserError(cause);
}

function describe(kind: ValueKind): string {
  if (kind.is === "record") return kind.ros ?? `a record of ${[...kind.fields.keys()].join(", ")}`;
  if (kind.is === "list") return kind.length === undefined ? "a list" : `a list of ${kind.length}`;
  return {
    number: "a number",
    boolean: "a boolean",
    text: "text",
    enumeration: "an enumerator",
    opaque: "a variant or custom type",
  }[kind.is];
}
