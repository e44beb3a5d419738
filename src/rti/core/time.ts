import {
  advances,
  type AdvanceService,
  clockServices,
  grantAdvance,
  grantRegulation,
  higher,
  isBelow,
  type AdvanceRequest,
  requestAdvance,
} from "../shared/clock.js";
import { earlier, later, plus } from "../shared/logical-time.js";
import { retractable } from "../shared/retractions.js";
import { RECEIVE } from "../vocabulary.js";
import { Bounds, candidate, galtOf, litsOf, permits } from "./bounds.js";
import { deliverInbox, deliverUpTo, dropUnwanted, earliest } from "./delivery.js";
import type { Federation, Handlers } from "./federation.js";
import { checkUndelete, undelete } from "./objects.js";
import { beginSaveIfDue, waitsForSave } from "./save.js";
import type { JoinedFederate } from "./state.js";

function advance(federation: Federation, member: JoinedFederate, service: AdvanceService, time: number): void {
  const request = requestAdvance(member.clock, service, time);
  deliverInbox(federation, member);
  const { blocker } = federation;
  const blocked =
    blocker &&
    blocker !== member &&
    member.clock.constrained === "on" &&
    service !== "flushQueueRequest" &&
    !permits(blocker.clock.bound, candidate(member, request), request.open);
  if (!blocked) federation.recheckGrants();
}

/** The time at which the request can be granted now, if it can. */
function grantable(member: JoinedFederate, request: AdvanceRequest, bounds: Bounds): number | undefined {
  if (member.clock.constrained !== "on") return request.time;
  const time = candidate(member, request);
  const galt = bounds.galt(member);
  if (request.service === "flushQueueRequest") return later(member.clock.time, earlier(time, galt.time));
  return permits(galt, time, request.open) ? time : undefined;
}

function grant(federation: Federation, member: JoinedFederate, request: AdvanceRequest, time: number): void {
  deliverUpTo(federation, member, request.service === "flushQueueRequest" ? Infinity : time);
  member.horizon = higher(member.horizon, { time, strict: !request.open });
  member.counts.grants++;
  grantAdvance(member.clock, time);
  federation.tell(member, "timeAdvanceGrant", time);
}

function grantIfDue(federation: Federation, member: JoinedFederate, bounds: Bounds): boolean {
  const request = member.clock.request!;
  const time = grantable(member, request, bounds);
  if (time === undefined) return false;
  if (member.clock.constrained === "on") {
    const { nextSave, state } = federation;
    if (nextSave && waitsForSave(request, time, nextSave)) return false;
    // A FOM that does not name the switch gets the grant, as in the editions that lack it.
    const needsRegulator = state.switches?.nonRegulatedGrant === "false" && request.service !== "flushQueueRequest";
    if (needsRegulator && time > member.clock.time && !bounds.isRegulated(member)) return false;
  }
  grant(federation, member, request, time);
  return true;
}

/** A message that a member turns out not to subscribe to must not end its wait for the next message. */
function dropIfUnwanted(federation: Federation, member: JoinedFederate, bounds: Bounds): boolean {
  const { request } = member.clock;
  const time = earliest(member);
  if (!request?.wakes || time >= request.time || !permits(bounds.galt(member), time, request.open)) return false;
  return dropUnwanted(federation, member);
}

/** Makes every grant that is possible. Only a flush's grant changes a bound, so one pass is enough for the rest. */
export function grantAllDue(federation: Federation): void {
  if (!federation.needsGrantCheck || federation.save || federation.restore) return;
  federation.needsGrantCheck = false;
  // With only viewers, nobody would ever complete the save.
  if (federation.nextSave && federation.savingMembers.length === 0) federation.nextSave = undefined;
  const { members, nextSave } = federation;
  let bounds = new Bounds(members);
  if (federation.isOn("delaySubscriptionEvaluation")) {
    while (members.some((member) => dropIfUnwanted(federation, member, bounds))) bounds = new Bounds(members);
  }
  if (nextSave && beginSaveIfDue(federation, nextSave, bounds)) return;

  // A flush is granted at GALT itself, and with no lookahead that can lower the least bound. So flushes go first.
  for (const member of members) {
    if (member.clock.request?.service !== "flushQueueRequest") continue;
    if (grantIfDue(federation, member, bounds)) bounds = new Bounds(members);
  }
  for (const member of members) {
    const { clock } = member;
    if (clock.request) grantIfDue(federation, member, bounds);
    else if (clock.constrained === "pending" && permits(bounds.galt(member), clock.time, true)) {
      clock.constrained = "on";
      member.horizon = { time: clock.time, strict: false };
      federation.tell(member, "timeConstrainedEnabled", clock.time);
    }
  }
  federation.blocker = findBlocker(federation);
}

/** With a known blocker, the requests of a step cost one pass in all, and not one each. */
function findBlocker({ members, nextSave }: Federation): JoinedFederate | undefined {
  let blocker: JoinedFederate | undefined;
  for (const member of members) {
    const { clock } = member;
    if (clock.constrained === "pending") return undefined;
    if (clock.regulating !== "on" || clock.request) continue;
    if (!blocker || !isBelow(blocker.clock.bound, clock.bound)) blocker = member;
  }
  if (!blocker || (nextSave && blocker.clock.constrained !== "on")) return undefined;
  for (const member of members) {
    const { request } = member.clock;
    if (request && permits(blocker.clock.bound, candidate(member, request), request.open)) return undefined;
  }
  return blocker;
}

const advanceHandlers = Object.keys(advances).map((service) => [
  service,
  (federation: Federation, member: JoinedFederate, time: number) =>
    advance(federation, member, service as AdvanceService, time),
]);

export const timeHandlers = {
  ...(Object.fromEntries(advanceHandlers) as Pick<Handlers, AdvanceService>),

  enableTimeRegulation(federation, member, lookahead) {
    const { clock } = member;
    clockServices.enableTimeRegulation(clock, lookahead);
    const own = { time: plus(clock, clock.time, lookahead), strict: false };
    const horizon = federation.members
      .filter((other) => other !== member && other.clock.constrained === "on" && other.clock.time < Infinity)
      .reduce((highest, other) => higher(highest, other.horizon), own);
    const time = horizon === own ? clock.time : horizon.time;
    if (time > clock.time) {
      while (earliest(member) < time) deliverUpTo(federation, member, earliest(member));
      member.horizon = higher(member.horizon, { time, strict: false });
    }
    const strictly = horizon.strict && lookahead === 0;
    grantRegulation(clock, time, strictly);
    federation.tell(member, "timeRegulationEnabled", time, strictly);
  },
  disableTimeRegulation: (_, { clock }) => clockServices.disableTimeRegulation(clock),
  enableTimeConstrained: (_, { clock }) => clockServices.enableTimeConstrained(clock),
  disableTimeConstrained(federation, member) {
    clockServices.disableTimeConstrained(member.clock);
    deliverInbox(federation, member);
    deliverUpTo(federation, member, Infinity, RECEIVE);
  },
  enableAsynchronousDelivery(federation, member) {
    clockServices.enableAsynchronousDelivery(member.clock);
    deliverInbox(federation, member);
  },
  disableAsynchronousDelivery: (_, { clock }) => clockServices.disableAsynchronousDelivery(clock),
  modifyLookahead: (_, { clock }, lookahead) => clockServices.modifyLookahead(clock, lookahead),
  queryGALT: galtOf,
  queryLITS: litsOf,

  retract(federation, member, handle) {
    const sent = retractable(member, member.handle, handle);
    if (sent.deleted) checkUndelete(federation, member, sent.deleted.instance);
    member.retractions.sent.delete(handle);
    sent.retracted = true;
    for (const receiver of federation.members) {
      if (sent.deliveredTo.has(receiver.handle)) federation.tell(receiver, "requestRetraction", handle);
    }
    undelete(federation, member, sent);
    federation.recheckGrants();
  },
} satisfies Partial<Handlers>;
