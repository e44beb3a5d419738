import { type ExceptionName, refuse } from "../exceptions.js";
import { isDefaultName } from "../vocabulary.js";

/** What one RTI accepts. Past these it refuses the call. */
export const limits = {
  /** Characters in the name of a federation, federate or instance, in a federate type and in a label. */
  nameLength: 1024,
  federations: 10_000,
  /** The rest count per federation. */
  federates: 4096,
  modules: 1000,
  instances: 10_000_000,
  reservedNames: 10_000_000,
  regions: 5_000_000,
  synchronizationPoints: 100_000,
  /** Bytes queued for one receiver at which its senders are held back. */
  congestedBytes: 32 * 2 ** 20,
  /** Bytes queued for one receiver at which senders that cannot be held back are refused. */
  queuedBytes: 2 ** 30,
} as const;

export function checkRoom(count: number, limit: keyof typeof limits): void {
  if (count >= limits[limit]) refuse("RTIinternalError", `The RTI's limit on ${limit}, ${limits[limit]}, is reached.`);
}

export function checkName(name: string, what: string, exception: ExceptionName = "RTIinternalError"): void {
  if (name.length > 0 && name.length <= limits.nameLength) return;
  refuse(exception, `${what} needs 1 to ${limits.nameLength} characters, not ${name.length}.`);
}

export function checkInstanceName(name: string): void {
  checkName(name, "An instance's name", "IllegalName");
  if (isDefaultName(name)) refuse("IllegalName", `"${name}" starts with "HLA", which is kept for the RTI's names.`);
}
