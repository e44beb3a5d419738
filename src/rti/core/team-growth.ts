import { ownedBy } from "../shared/holdings.js";
import { withNewOwner } from "../shared/publications.js";
import { newRetractions } from "../shared/retractions.js";
import type { Federation } from "./federation.js";
import { know } from "./instances.js";
import { review } from "./interest.js";
import { registerManagementInstance } from "./mom/objects.js";
import type { FederationSnapshot } from "./snapshot.js";
import type { JoinedFederate, Retractable } from "./state.js";
import { areTeammates } from "./teams.js";

/**
 * Lets a team restore with more members than it saved. A new one goes into the snapshot as a copy of a saved teammate,
 * with its time, declarations, waiting messages and state, but owning nothing and with no regions.
 */
export function addTeammate(snapshot: FederationSnapshot, joined: JoinedFederate): JoinedFederate | undefined {
  const { state, federates } = snapshot;
  const model = state.members.find((saved) => areTeammates(saved, joined));
  if (!model) return undefined;
  const handle = ++state.lastFederate;
  const member: JoinedFederate = {
    ...structuredClone({ ...model, queue: [], inbox: [], modules: [], retractions: newRetractions<Retractable>() }),
    handle,
    name: joined.name,
    type: joined.type,
    slot: Math.max(...state.members.map(({ slot }) => slot)) + 1,
    publications: withNewOwner(model, handle),
    queue: [...model.queue],
    inbox: [...model.inbox],
  };
  if ([...member.subscriptions.values()].some((each) => [...each.values()].some(({ regions }) => regions.size > 0)))
    throw new Error(`${model.name} watches an area, so its team cannot grow`);
  for (const [interaction, { regions }] of member.interactionSubscriptions)
    if (regions.size > 0) member.interactionSubscriptions.delete(interaction);

  for (const instance of state.instances.values()) {
    const knownAs = instance.knownAs[model.slot];
    if (knownAs && ownedBy(instance.holdings, model.handle).length === 0) know(instance, member, knownAs);
  }
  state.members.push(member);
  federates.set(handle, federates.get(model.handle)!);
  return member;
}

/** Once the restore is done, the added members become known as if they had just joined. */
export function announceAdded(federation: Federation, added: readonly JoinedFederate[]): void {
  for (const member of added) {
    federation.tellAll("federateJoined", member.handle, member.name);
    registerManagementInstance(federation, member);
  }
  if (added.length > 0) review(federation, federation.state.instances.values(), [...added]);
}
