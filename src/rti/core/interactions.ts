import { sizeOfValues } from "../shared/batches.js";
import { checkOrder, checkTransportation } from "../shared/catalogue.js";
import { checkParameters, checkPublishedDirected, publishedInteraction } from "../shared/publications.js";
import { RECEIVE, TIMESTAMP } from "../vocabulary.js";
import { count } from "./delivery.js";
import type { Federation, Handlers } from "./federation.js";
import { handleMomInteraction } from "./mom/requests.js";
import { isStamped, type RoutedInteraction, Sending, type SendStamp } from "./sending.js";
import type { JoinedFederate } from "./state.js";
import { matchesLate, subscribesToDirected } from "./subscriptions.js";

export function sendInteraction(
  federation: Federation,
  sender: JoinedFederate,
  { handle, values, regions }: Pick<RoutedInteraction, "handle" | "values" | "regions">,
  [tag, time, retraction]: SendStamp,
): void {
  const entry = federation.catalogue.interactions.get(handle);
  const { order: preferred, transportation } = publishedInteraction(sender, entry);
  checkParameters(entry, values);
  const order = isStamped(sender, time, retraction) ? preferred : RECEIVE;
  const sending = new Sending(federation, sender, tag, time).check(order === TIMESTAMP, retraction);
  count(sender.counts.interactionsSent, transportation, handle, 1);
  sending.routeInteraction({ handle, values, order, transportation, regions });
  handleMomInteraction(federation, sender, { handle, values });
}

export const interactionHandlers = {
  sendInteraction: (federation, sender, handle, values, ...stamp) =>
    sendInteraction(federation, sender, { handle, values }, stamp),

  sendDirectedInteraction(federation, sender, handle, object, values, tag, time, retraction) {
    // The call may have crossed the removal of its target.
    if (sender.counts.removed > 0 && !federation.state.instances.get(object)?.knownAs[sender.slot]) return;
    const instance = federation.known(sender, object);
    const entry = federation.catalogue.interactions.get(handle);
    checkPublishedDirected(sender, entry, federation.knownClass(sender, instance));
    checkParameters(entry, values);
    const { transportation } = entry;
    const order = isStamped(sender, time, retraction) ? entry.order : RECEIVE;
    const sending = new Sending(federation, sender, tag, time).check(order === TIMESTAMP, retraction);
    count(sender.counts.interactionsSent, transportation, handle, 1);
    count((sender.counts.directedSent ??= []), transportation, handle, 1);
    for (const receiver of federation.members) {
      const unmatched = matchesLate(federation, receiver) ? { regions: undefined } : undefined;
      if (receiver === sender || !(unmatched || subscribesToDirected(federation, receiver, handle, instance))) continue;
      const contents = { args: [handle, object, values], bytes: sizeOfValues(values), order, transportation };
      sending.send(receiver, { name: "receiveDirectedInteraction", seenAs: handle, unmatched, ...contents });
    }
  },

  changeInteractionOrderType({ catalogue }, member, handle, order) {
    checkOrder(order);
    publishedInteraction(member, catalogue.interactions.get(handle)).order = order;
  },
  requestInteractionTransportationTypeChange(federation, member, handle, transportation) {
    checkTransportation(transportation);
    publishedInteraction(member, federation.catalogue.interactions.get(handle)).transportation = transportation;
    federation.tell(member, "confirmInteractionTransportationTypeChange", handle, transportation);
  },
  queryInteractionTransportationType(federation, member, federate, handle) {
    const { transportation } =
      federation.requireMember(federate).interactions.plain.get(handle) ??
      federation.catalogue.interactions.get(handle);
    federation.tell(member, "reportInteractionTransportationType", federate, handle, transportation);
  },
} satisfies Partial<Handlers>;
