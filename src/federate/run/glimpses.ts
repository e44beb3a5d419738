import type { Context } from "./context.js";
import type { Session } from "./session.js";

/** The tag of an onlooker's request for values, and of the answer. */
export const GLIMPSE_TAG = Buffer.from("fusim:glimpse");

/**
 * Answers onlookers at once and without a timestamp, so that one who comes to a paused run has something to show.
 * Models must not see these answers: their values are those of the next step.
 */
export function answerGlimpses({ owned }: Context, session: Session): void {
  const asked = new Set<number>();
  const answer = (): void => {
    for (const objects of owned)
      if (objects.attributes.some((attribute) => asked.has(attribute))) objects.glimpse(GLIMPSE_TAG);
    asked.clear();
  };
  session.listen({
    provideAttributeValueUpdate: (_object, attributes, tag) => {
      if (!GLIMPSE_TAG.equals(tag)) return;
      // The RTI asks for each instance in turn, and one answer serves them all.
      if (asked.size === 0) setImmediate(() => session.whenIdle(answer));
      for (const attribute of attributes) asked.add(attribute);
    },
  });
}

/** A late federate takes them too, as it arrives: an idle event-driven owner would not answer it in any other way. */
export function wantsGlimpses({ member, counters }: Context): boolean {
  return member.onlooker === true || (member.late && counters.steps < 2);
}
