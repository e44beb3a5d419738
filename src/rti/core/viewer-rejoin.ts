import { reasonOf } from "../exceptions.js";
import { isViewer } from "../viewers.js";
import { type HandleNames, NO_TAG, RECEIVE, RELIABLE, RTI } from "../vocabulary.js";
import { changeInteractionSubscription } from "./declarations.js";
import { type Federation, message, type RtiClient } from "./federation.js";
import { adviseClasses, review } from "./interest.js";
import { join, leave } from "./membership.js";
import { tellReporting } from "./mom/reports.js";
import type { JoinedFederate } from "./state.js";

/** Tells each viewer that all it knew is gone. Once the snapshot is in place, the result joins them to that. */
export function detachViewers(federation: Federation): () => void {
  const { names } = federation.catalogue;
  const viewers = federation.members.filter(isViewer).map((viewer) => {
    const client = federation.clients[viewer.slot];
    for (const callback of viewer.held) client.send(callback);
    for (const { handle, knownAs } of federation.state.instances.values()) {
      if (!knownAs[viewer.slot]) continue;
      client.send(
        message("removeObjectInstance", handle, NO_TAG, undefined, RECEIVE, RECEIVE, RELIABLE, RTI, undefined),
      );
    }
    client.become(undefined);
    return { viewer, client };
  });
  return () => {
    for (const { viewer, client } of viewers) {
      try {
        rejoin(federation, viewer, client, names);
      } catch (error) {
        client.send(message("federateResigned", `It cannot watch the restored federation. ${reasonOf(error)}`));
        if (client.joined) leave(federation, client.joined.member, "NO_ACTION");
      }
    }
  };
}

function rejoin(federation: Federation, viewer: JoinedFederate, client: RtiClient, names: HandleNames): void {
  const { name, type, modules, clock, subscriptions, interactionSubscriptions } = viewer;
  const all = [interactionSubscriptions, ...subscriptions.values()].flatMap((each) => [...each.values()]);
  const isTimed = clock.regulating !== "off" || clock.constrained !== "off";
  if (isTimed || viewer.publications.size > 0 || all.some(({ regions }) => regions.size > 0)) {
    throw new Error("It manages time, publishes objects or subscribes with regions.");
  }
  join(federation, client, { name, type, host: client.host, modules }, "viewerRejoined");
  for (const [kind, now] of Object.entries(federation.catalogue.names)) {
    const before = names[kind as keyof HandleNames];
    if (now.some((name, at) => at < before.length && name !== before[at])) throw new Error("The FOM's handles differ.");
  }
  const { member } = client.joined!;
  Object.assign(member, { interactions: viewer.interactions, directedSubscriptions: viewer.directedSubscriptions });
  for (const [handle, { passive }] of interactionSubscriptions) {
    changeInteractionSubscription(federation, member, handle, { on: true, passive });
  }
  // All are in place before the first discovery, which fixes the class that an instance is known as.
  for (const [objectClass, attributes] of subscriptions) {
    federation.catalogue.objects.get(objectClass).checkMembers(attributes.keys());
    member.subscriptions.set(objectClass, attributes);
  }
  for (const each of viewer.switches) member.switches.add(each);
  tellReporting(federation, member);
  federation.replanAll();
  review(federation, federation.state.instances.values(), [member]);
  adviseClasses(federation);
}
