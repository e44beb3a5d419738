import { serialize } from "node:v8";
import { UserError } from "../../diagnostics/diagnostic.js";

/** The bytes of a value that holds models' `state`, for a checkpoint or a hand-over. */
export function pack(value: unknown): Buffer {
  try {
    return serialize(value);
  } catch (error) {
    if (!/could not be cloned/.test((error as Error).message)) throw error;
    throw new UserError(
      "A state holds a function or a model's object, and can hold only plain data. For an object, keep its id.",
    );
  }
}
