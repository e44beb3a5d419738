import type { Identified } from "../federate/object-set.js";
import type { Context } from "../federate/run/context.js";
import type { HlaObject } from "../federate/store/classes.js";

export function handleOf(object: Identified): number {
  return (object as HlaObject).$handle;
}

/** Whether an object exists at this moment. `all` shows the loss of its federate only at the next step. */
export function isThere({ rti }: Context, handle: number): boolean {
  try {
    rti.getObjectInstanceName(handle);
    return true;
  } catch {
    return false;
  }
}
