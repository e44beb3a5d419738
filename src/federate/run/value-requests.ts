import type { Context } from "./context.js";

/** The tag of a viewer's request for values, and of the answer. */
export const VALUE_REQUEST_TAG = Buffer.from("fusim:glimpse");
/** The tag of a guest's answer, which is for foreign federates too. */
const GUEST_ANSWER_TAG = Buffer.from("fusim:answer");

/** The tag of the values that a federate ends the run with. */
export const LAST_VALUES_TAG = Buffer.from("fusim:last");

const watched = new WeakSet<Context>();

/** Whether the run starts with a viewer, or one has asked this federate for values. */
export const isWatched = (context: Context): boolean => watched.has(context);

export const isEarlyAnswer = (tag: Uint8Array): boolean =>
  VALUE_REQUEST_TAG.equals(tag) || GUEST_ANSWER_TAG.equals(tag) || LAST_VALUES_TAG.equals(tag);

/**
 * Answers viewers at once and without a timestamp, so that one who comes to a paused run has something to show.
 * Models must not see these answers: their values are those of the next step.
 * A guest answers everyone so, since a foreign federate may hold time back until it has the values.
 */
export function answerValueRequests(context: Context): void {
  const { declared, connection, session } = context;
  if (context.plan.members.some(({ viewer }) => viewer)) watched.add(context);
  const asked = new Set<number>();
  const answerTag = connection!.isGuest ? GUEST_ANSWER_TAG : VALUE_REQUEST_TAG;
  const answer = (): void => {
    for (const objects of declared.owned)
      if (objects.attributes.some((attribute) => asked.has(attribute))) objects.sendCurrentValues(answerTag);
    asked.clear();
  };
  const ask = (attributes: readonly number[]): void => {
    // The RTI asks for each instance in turn, and one answer serves them all.
    if (asked.size === 0) setImmediate(() => session.whenIdle(answer));
    for (const attribute of attributes) asked.add(attribute);
  };
  const noteSubscribers = (isWanted: boolean) => (objectClass: number) => {
    // The RTI cannot pass on a new subscriber's request for instances that it has not been told of.
    for (const objects of declared.owned)
      if (objects.objectClass === objectClass && objects.setWanted(isWanted)) ask(objects.attributes);
  };
  session.listen({
    startRegistrationForObjectClass: noteSubscribers(true),
    stopRegistrationForObjectClass: noteSubscribers(false),
    provideAttributeValueUpdate: (_object, attributes, tag) => {
      if (!connection!.isGuest && VALUE_REQUEST_TAG.equals(tag)) watched.add(context);
      if (connection!.isGuest || VALUE_REQUEST_TAG.equals(tag)) ask(attributes);
    },
  });
}

/** A late federate takes them too, as it arrives: an idle event-driven owner would not answer it in any other way. */
export function wantsCurrentValues({ member, clock }: Context): boolean {
  return member.viewer === true || (member.late && clock.steps < 2);
}
