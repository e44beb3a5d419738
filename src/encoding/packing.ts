import type { NumberArray, PackedCodec } from "./codec.js";
import { type Step, within } from "./errors.js";

/** Stores one part of a packed value. An error in it gets `step` in its path. */
export function storeField<T>(step: Step, codec: PackedCodec<T>, array: NumberArray, at: number, value: T): void {
  try {
    codec.packed.store(array, at, value);
  } catch (error) {
    throw within(step, error);
  }
}
