import { describeBound } from "../shared/clock.js";
import { limits } from "../shared/limits.js";
import { Bounds, candidate, permits } from "./bounds.js";
import type { Federation, RtiClient } from "./federation.js";
import { isReadyToSave } from "./save.js";
import type { JoinedFederate, CountsByTransportation } from "./state.js";

/** Something that is being waited for. */
export interface Wait {
  /** Changes whenever the wait makes progress. */
  readonly key: string;
  explain(): string;
}

export interface FederateStatus {
  readonly name: string;
  readonly time: number;
  readonly regulating: boolean;
  readonly advancing: boolean;
  /** The names of the federates that keep it from its grant. */
  readonly blockedBy: string[];
  readonly reflectionsReceived: number;
}

export const total = (tally: CountsByTransportation): number => tally.flat().reduce((sum, count) => sum + count, 0);

function blocks(other: JoinedFederate, member: JoinedFederate, bounds: Bounds): boolean {
  const { request, constrained, time } = member.clock;
  if (other === member || other.clock.regulating !== "on") return false;
  if (constrained === "pending") return !permits(bounds.of(other), time, true);
  if (!request || constrained === "off") return false;
  return !permits(bounds.of(other), candidate(member, request), request.open);
}

const names = (members: readonly JoinedFederate[]): string => members.map(({ name }) => `"${name}"`).join(", ");

function explainBlocker(other: JoinedFederate, bounds: Bounds): string {
  const { time, lookahead, request } = other.clock;
  const doing = request
    ? `is itself waiting for time ${request.time}`
    : `is at time ${time} and has not asked to advance`;
  return `"${other.name}" ${doing}, so with lookahead ${lookahead} it may still send ${describeBound(bounds.of(other))}`;
}

function explainTime({ members, nextSave }: Federation, member: JoinedFederate, bounds: Bounds): string {
  const { request, time } = member.clock;
  const wish = request ? `in ${request.service}(${request.time})` : "to become time-constrained";
  const blockers = members.filter((other) => blocks(other, member, bounds));
  // Those that have not asked to advance are the cause. The others only pass the wait on.
  const causes = blockers.filter(({ clock }) => !clock.request);
  const reasons = (causes.length > 0 ? causes : blockers).map((other) => explainBlocker(other, bounds));
  if (reasons.length === 0 && nextSave) {
    const late = members.filter((other) => !isReadyToSave(other, nextSave, bounds));
    reasons.push(`the save "${nextSave.label}" comes first, and waits for ${names(late)} to advance`);
  }
  return `"${member.name}" waits at time ${time} ${wish}: ${reasons.join("; ")}.`;
}

export function waitsOf(federation: Federation): Wait[] {
  const { members, save, restore, state } = federation;
  const waits: Wait[] = [];
  const waitFor = (what: string, late: readonly JoinedFederate[], to: string): void => {
    const explain = (): string => `${what} waits for ${names(late)} to ${to}.`;
    waits.push({ key: `${what} ${late.length}`, explain });
  };
  if (save) {
    const late = federation.savingMembers.filter(({ handle }) => !save.federates.has(handle));
    waitFor(`The save "${save.label}"`, late, "call federateSaveComplete");
  } else if (restore) {
    const late = federation.savingMembers.filter((member) => !restore.complete.has(member));
    waitFor(`The restore of "${restore.label}"`, late, "call federateRestoreComplete");
  } else {
    const bounds = new Bounds(members);
    for (const member of members) {
      if (!member.clock.request && member.clock.constrained !== "pending") continue;
      const key = `time ${member.handle} ${member.counts.grants} ${bounds.galt(member).time}`;
      waits.push({ key, explain: () => explainTime(federation, member, bounds) });
    }
  }
  for (const [label, { federates, waitingFor }] of state.points) {
    if (waitingFor.size === federates.size) continue;
    const late = members.filter(({ handle }) => waitingFor.has(handle));
    waitFor(`The synchronization point "${label}"`, late, "achieve it");
  }
  return waits;
}

export function statusOf({ members }: Federation): FederateStatus[] {
  const bounds = new Bounds(members);
  return members.map((member) => ({
    name: member.name,
    time: member.clock.time,
    regulating: member.clock.regulating === "on",
    advancing: member.clock.request !== undefined,
    blockedBy: members.filter((other) => blocks(other, member, bounds)).map((other) => other.name),
    reflectionsReceived: total(member.counts.reflectionsReceived),
  }));
}

function hasFilled({ filled }: RtiClient): boolean {
  for (const receiver of filled) if (receiver.queuedBytes <= limits.congestedBytes) filled.delete(receiver);
  return filled.size > 0;
}

/** Whether holding this client back would relieve a full queue, and cannot make anyone wait for ever. */
export function congests(client: RtiClient): boolean {
  if (client.filled.size === 0 || !client.joined || !hasFilled(client)) return false;
  const { federation, member: sender } = client.joined;
  const { members, clients, state, save, restore, nextSave } = federation;
  if (save || restore) return false;
  for (const { waitingFor, federates } of state.points.values()) {
    if (waitingFor.has(sender.handle) && waitingFor.size < federates.size) return false;
  }
  const bounds = new Bounds(members);
  const holdsUpSave = nextSave !== undefined && !isReadyToSave(sender, nextSave, bounds);
  for (const receiver of client.filled) {
    if (receiver.clock.request && (holdsUpSave || blocks(sender, receiver, bounds))) return false;
  }
  // Two federates that fill each other's queues within one step must both get their requests through.
  return [...client.filled].some(({ clock, slot }) => clock.request || !hasFilled(clients[slot]));
}
