import { UserError } from "../diagnostics/diagnostic.js";
import type { Member } from "../federate/run/plan.js";
import { unpackSnapshot } from "../rti/core/snapshot.js";
import { snapshotFolder } from "../transport/snapshot-folder.js";

/**
 * The federates that were in the run when its checkpoint was made, or nothing if it has none. Those that had left are
 * not started again, and a late one that had come is waited for.
 */
export function membersToResume(
  members: readonly Member[],
  folder: string,
  federation: string,
  label: string,
): Member[] | undefined {
  const bytes = snapshotFolder(folder).read(federation, label);
  if (!bytes) return undefined;
  let saved: string[];
  try {
    saved = unpackSnapshot(bytes).state.members.map(({ name }) => name);
  } catch (error) {
    throw new UserError(`The checkpoint in ${folder} cannot be used: ${(error as Error).message}.`);
  }
  return members.flatMap((member) =>
    saved.includes(member.name) ? [{ ...member, late: false }] : member.late ? [member] : [],
  );
}
