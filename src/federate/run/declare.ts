import type { FederateAmbassador } from "../../ambassador/index.js";
import { valuesOfRow } from "../../rti/shared/batches.js";
import type { ResignAction } from "../../rti/vocabulary.js";
import type { KnownObjects } from "../sets/known-objects.js";
import type { Context } from "./context.js";
import { receiveIntoInbox } from "./receiver.js";
import { answerValueRequests } from "./value-requests.js";

/**
 * Listens to the RTI, and tells it what the federate publishes and subscribes to. `ownPoints` are the synchronization
 * points that a guest waits at.
 */
export function declareFederate(
  context: Context,
  callbacks: FederateAmbassador | undefined,
  onLoss: ResignAction,
  ownPoints?: readonly string[],
): Promise<unknown> {
  const { session, declared, member } = context;
  // Objects that are there already keep the class as which they are discovered, so subclasses come first.
  const depth = ({ table }: KnownObjects): number => table.type.fom.name.split(".").length;
  const known = member.viewer || member.late ? declared.known.toSorted((a, b) => depth(b) - depth(a)) : declared.known;
  answerValueRequests(context);
  const receiving = receiveIntoInbox(context);
  if (callbacks) shareCallbacks(callbacks, context);
  if (!callbacks?.announceSynchronizationPoint) session.passOthersPoints(ownPoints);
  return Promise.all([
    receiving,
    session.rti.setAutomaticResignDirective(onLoss),
    ...[...declared.owned, ...known, ...declared.interactions].map((each) => each.declare()),
  ]);
}

/** Lets a model hear the callbacks too, with one `reflectAttributeValues` per instance as the standard has it. */
function shareCallbacks(callbacks: FederateAmbassador, { session }: Context): void {
  session.listen(callbacks);
  if (callbacks.reflectBatch || !callbacks.reflectAttributeValues) return;
  session.listen({
    reflectBatch: (batch, ...rest) =>
      batch.objects.forEach((object, row) =>
        callbacks.reflectAttributeValues!(object, valuesOfRow(batch, row), ...rest),
      ),
  });
}
