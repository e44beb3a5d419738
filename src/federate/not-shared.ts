import { UserError } from "../diagnostics/diagnostic.js";

/** The error for a federate that uses a class in the direction that its SOM leaves out. */
export function notShared(verb: "publish" | "subscribe to", className: string): UserError {
  return new UserError(`This federate's SOM does not ${verb} ${className}. Make its sharing there PublishSubscribe.`);
}
