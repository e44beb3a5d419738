import { counted } from "../diagnostics/print.js";
import { expected, type Step } from "./errors.js";
import { MAX_ELEMENTS } from "./limits.js";

/** Returns the value if it is a number of one kind. Throws an `EncodeError` at `step` if not. */
export type NumberCheck = (value: number, step?: Step) => number;

export function asFloat64(value: number, step?: Step): number {
  if (typeof value !== "number") throw expected("a number", value, step);
  return value;
}

export function asFloat32(value: number, step?: Step): number {
  if (!Number.isFinite(Math.fround(asFloat64(value, step))) && Number.isFinite(value)) {
    throw expected("a number that fits a 32-bit float", value, step);
  }
  return value;
}

function wholeNumber(min: number, max: number): NumberCheck {
  return (value, step) => {
    if (Number.isInteger(value) && value >= min && value <= max) return value;
    throw expected(`a whole number from ${min} to ${max}`, value, step);
  };
}

export const asInt8 = wholeNumber(-0x80, 0x7f);
export const asUint8 = wholeNumber(0, 0xff);
export const asInt16 = wholeNumber(-0x8000, 0x7fff);
export const asUint16 = wholeNumber(0, 0xffff);
export const asInt32 = wholeNumber(-0x8000_0000, 0x7fff_ffff);
export const asUint32 = wholeNumber(0, 0xffff_ffff);

export function checkRecord(value: unknown): void {
  if (typeof value !== "object" || value === null) throw expected("an object", value);
}

/** The lengths that an array or a string may have. */
export interface Lengths {
  readonly min?: number;
  readonly max?: number;
}

type Fault = new (reason: string) => Error;

/** Throws an `EncodeError` or a `DecodeError`, as `Fault` says, unless the length is one of `lengths`. */
export function checkLength(length: number, { min = 0, max = Infinity }: Lengths, noun: string, Fault: Fault): void {
  if (length >= min && length <= max) return;
  const bound = min === max ? "" : length < min ? "at least " : "at most ";
  throw new Fault(`expected ${bound}${counted(length < min ? min : max, noun)}, got ${length}`);
}

/** As `checkLength`, for an array. It returns the count. */
export function checkCount(count: number, lengths: Lengths, Fault: Fault): number {
  if (count > MAX_ELEMENTS) throw new Fault(`${count} elements are over the limit of ${MAX_ELEMENTS}`);
  checkLength(count, lengths, "element", Fault);
  return count;
}
