import { groupBy } from "../../system/group-by.js";
import type { Batch } from "../batch.js";
import type { CallbackArguments } from "../services.js";
import { pickRows } from "../shared/batches.js";
import { ownedBy } from "../shared/holdings.js";
import type { Federation } from "./federation.js";
import type { Instance, JoinedFederate, QueuedMessage, Subscription } from "./state.js";
import { isTeamOwned } from "./teams.js";

export interface InteractionValues {
  readonly handle: number;
  readonly values: ReadonlyMap<number, Uint8Array>;
}

/** `reached` has the subscription regions that a message overlaps, and is absent for the default region. */
function isReached(subscription: Subscription | undefined, reached: readonly number[] | undefined): boolean {
  if (!subscription) return false;
  return subscription.everywhere || !reached || reached.some((region) => subscription.regions.has(region));
}

/** An interaction as the closest class that the member subscribes to, if there is one. */
export function subscribedInteraction(
  { catalogue: { interactions } }: Federation,
  member: JoinedFederate,
  { handle, values }: InteractionValues,
  reached: readonly number[] | undefined,
): InteractionValues | undefined {
  const seenAs = interactions
    .get(handle)
    .lineage.find((ancestor) => isReached(member.interactionSubscriptions.get(ancestor), reached));
  if (seenAs === undefined) return undefined;
  const { members } = interactions.get(seenAs);
  return {
    handle: seenAs,
    values: seenAs === handle ? values : new Map([...values].filter(([key]) => members.has(key))),
  };
}

export function subscribesToDirected(
  federation: Federation,
  member: JoinedFederate,
  handle: number,
  target: Instance,
): boolean {
  // The target's owner may change before delivery, so the whole team receives it.
  const isTeams = isTeamOwned(federation, target, member);
  const knownAs = isTeams ? target.objectClass : target.knownAs[member.slot];
  if (!knownAs) return false;
  return federation.catalogue.objects.get(knownAs).lineage.some((objectClass) => {
    const universally = member.directedSubscriptions.get(objectClass)?.get(handle);
    if (universally !== false) return universally;
    return isTeams || ownedBy(target.holdings, member.handle).length > 0;
  });
}

/** Whether the member's messages are queued whatever it subscribes to, and matched when they are delivered. */
export function matchesLate(federation: Federation, { clock }: JoinedFederate): boolean {
  return clock.constrained === "on" && federation.isOn("delaySubscriptionEvaluation");
}

/** The parts of an unmatched message that the member subscribes to now. */
export function subscribedParts(federation: Federation, member: JoinedFederate, whole: QueuedMessage): QueuedMessage[] {
  const { unmatched, ...queued } = whole;
  const { state, matcher } = federation;
  const { name, args } = queued.message;
  const { regions } = unmatched!;
  const reached = regions?.flatMap((ranges) => matcher.subscribedNear(ranges));
  const part = (seenAs: number, ...first: unknown[]): QueuedMessage => {
    const conveyed = member.switches.has("conveyRegionDesignatorSets") ? regions : undefined;
    return { ...queued, seenAs, message: { name, args: [...first, ...args.slice(first.length, -1), conveyed] } };
  };

  if (name === "receiveDirectedInteraction") {
    const target = state.instances.get(args[1] as number);
    return target && subscribesToDirected(federation, member, queued.seenAs, target) ? [queued] : [];
  }
  if (name === "receiveInteraction") {
    const [handle, values] = args as CallbackArguments<"receiveInteraction">;
    const seen = subscribedInteraction(federation, member, { handle, values }, reached);
    return seen ? [part(seen.handle, seen.handle, seen.values)] : [];
  }
  const { objects, columns } = args[0] as Batch;
  const rowsByClass = groupBy(objects.keys(), (row) => state.instances.get(objects[row])?.knownAs[member.slot] ?? 0);
  return [...rowsByClass].flatMap(([knownAs, rows]) => {
    const subscriptions = member.subscriptions.get(knownAs);
    const wanted = columns.filter(({ attribute }) => isReached(subscriptions?.get(attribute), reached));
    return wanted.length > 0 ? [part(knownAs, pickRows({ objects, columns: wanted }, rows))] : [];
  });
}
