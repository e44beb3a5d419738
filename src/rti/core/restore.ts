import { reasonOf, refuse } from "../exceptions.js";
import { isViewer } from "../viewers.js";
import { checkName } from "../shared/limits.js";
import type { RestoreStatus } from "../vocabulary.js";
import { type Federation, type Handlers, RtiClient } from "./federation.js";
import { leave } from "./membership.js";
import { tellReporting } from "./mom/reports.js";
import { announceAdded, addTeammate } from "./team-growth.js";
import { checkIdle, failRestore } from "./save.js";
import { type Restore, unpackSnapshot } from "./snapshot.js";
import type { JoinedFederate } from "./state.js";
import { detachViewers } from "./viewer-rejoin.js";

/** Pairs joined members with saved ones of the same type: first by name, then in the order of their names. */
function matchMembers(joined: readonly JoinedFederate[], saved: readonly JoinedFederate[]): Restore["roles"] {
  const byName = (a: JoinedFederate, b: JoinedFederate): number => (a.name < b.name ? -1 : 1);
  const free = new Set(saved.toSorted(byName));
  const roles = new Map<JoinedFederate, JoinedFederate>();
  for (const sameName of [true, false]) {
    for (const member of joined.toSorted(byName)) {
      if (roles.has(member)) continue;
      const role = [...free].find(({ name, type }) => type === member.type && (!sameName || name === member.name));
      if (role && free.delete(role)) roles.set(member, role);
    }
  }
  if (roles.size === joined.length && free.size === 0) return roles;
  const list = (members: readonly JoinedFederate[]): string =>
    members.map(({ name, type }) => `${name} (${type})`).join(", ");
  throw new Error(`it was saved by ${list(saved)}, but the federates now joined are ${list(joined)}`);
}

function load({ host, name, savingMembers: members }: Federation, label: string): Restore {
  const bytes = host.snapshots?.read(name, label);
  if (!bytes) throw new Error("there is no such save");
  const snapshot = unpackSnapshot(bytes);
  const unsaved = members.filter(({ type }) => !snapshot.state.members.some((saved) => saved.type === type));
  const addedMembers = unsaved.flatMap((member) => addTeammate(snapshot, member) ?? []);
  const saved = snapshot.state.members.filter((member) => !isViewer(member));
  return { label, snapshot, roles: matchMembers(members, saved), addedMembers, complete: new Set() };
}

function finish(federation: Federation, { snapshot, roles, addedMembers }: Restore): void {
  const rejoinViewers = detachViewers(federation);
  const clients: RtiClient[] = [];
  for (const [member, role] of roles) {
    clients[role.slot] = federation.clients[member.slot];
    clients[role.slot].become({ federation, member: role });
  }
  // The snapshot's viewers are no longer connected, so they leave at once.
  const absent = snapshot.state.members.filter(isViewer);
  for (const { slot } of absent) clients[slot] = new RtiClient(-1, []);
  federation.clients = clients;
  federation.adopt(snapshot.state);
  federation.restore = federation.nextSave = undefined;
  federation.tellSavers("federationRestored");
  federation.releaseHeld();
  announceAdded(federation, addedMembers);
  for (const member of absent) leave(federation, member, member.automaticResign);
  for (const member of roles.values()) tellReporting(federation, member);
  rejoinViewers();
}

function statusOf({ restore }: Federation, member: JoinedFederate): RestoreStatus {
  if (!restore || isViewer(member)) return "NO_RESTORE_IN_PROGRESS";
  return restore.complete.has(member) ? "FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE" : "FEDERATE_RESTORING";
}

function checkRestoring(federation: Federation, member: JoinedFederate): Restore {
  const stale = federation.clients[member.slot].unacknowledgedFailures > 0;
  if (!stale && statusOf(federation, member) === "FEDERATE_RESTORING") return federation.restore!;
  return refuse("RestoreNotRequested", "This federate is not restoring. The restore may have failed already.");
}

export const restoreHandlers = {
  requestFederationRestore(federation, member, label) {
    checkIdle(federation);
    checkName(label, "A save's label");
    try {
      federation.restore = load(federation, label);
    } catch (error) {
      const detail = `"${label}" cannot be restored: ${reasonOf(error)}.`;
      return federation.tell(member, "requestFederationRestoreFailed", label, detail);
    }
    const { snapshot, roles } = federation.restore;
    federation.tell(member, "requestFederationRestoreSucceeded", label);
    federation.tellSavers("federationRestoreBegun");
    for (const [joined, { handle, name }] of roles) {
      const { state, mirror } = snapshot.federates.get(handle)!;
      federation.tell(joined, "restoreMirror", mirror, snapshot.state.fdd, handle);
      federation.tell(joined, "initiateFederateRestore", label, name, handle, state);
    }
  },
  federateRestoreComplete(federation, member) {
    const restore = checkRestoring(federation, member);
    if (restore.complete.add(member).size === restore.roles.size) finish(federation, restore);
  },
  federateRestoreNotComplete(federation, member) {
    checkRestoring(federation, member);
    failRestore(federation, "FEDERATE_REPORTED_FAILURE_DURING_RESTORE", `"${member.name}" could not restore.`);
  },
  abortFederationRestore(federation, member) {
    if (!federation.restore) refuse("RestoreNotInProgress", "No restore is under way.");
    failRestore(federation, "RESTORE_ABORTED", `"${member.name}" aborted the restore.`);
  },
  queryFederationRestoreStatus(federation, member) {
    const statuses = federation.members.map((other) => ({
      federate: other.handle,
      restoredAs: federation.restore?.roles.get(other)?.handle,
      status: statusOf(federation, other),
    }));
    federation.tell(member, "federationRestoreStatusResponse", statuses);
  },
} satisfies Partial<Handlers>;
