import { hearSwaps } from "../behaviours/mind.js";
import { REPEAT_TAG } from "../sets/owned-objects.js";
import type { Context } from "./context.js";
import { ControlClass, RUN_CLASS, SETTING_CLASS, type RunValues, type Setting } from "./control.js";
import { UNTIMED, type UpdateBatch } from "./inbox.js";
import { at, Phase } from "./timeline.js";
import { isEarlyAnswer, LAST_VALUES_TAG, VALUE_REQUEST_TAG, wantsCurrentValues } from "./value-requests.js";

/** Puts what the RTI sends into the inbox. Resolves once it has subscribed to live settings and swapped code. */
export function receiveIntoInbox(context: Context): Promise<unknown> {
  const { inbox, rti, session, settings, declared } = context;
  const setting = context.connection!.isGuest ? undefined : new ControlClass<Setting>(rti, SETTING_CLASS);
  // These change all the time, and would pile up in the inbox of an event-driven federate that waits.
  const progress = setting && new ControlClass<RunValues>(rti, RUN_CLASS).handlesOf("currentStep", "allowedStep");
  const receiveInteraction = (
    interactionClass: number,
    values: ReadonlyMap<number, Uint8Array>,
    tag: Uint8Array,
    time = UNTIMED,
    target?: number,
  ): void => {
    if (interactionClass === setting?.handle) {
      const { key, value } = setting.decode(values) as Setting;
      if (settings.isDeclared(key)) inbox.receive({ kind: "setting", time, key, value });
    }
    if (!declared.interactions.some(({ handle, subscribes }) => subscribes && handle === interactionClass)) return;
    const className = rti.getInteractionClassName(interactionClass);
    inbox.receive({ kind: "interaction", time, className, values, sender: senderOf(tag), target });
  };
  // They wait for the run's end, so that no older update which is still on its way comes after them.
  const lastValues: UpdateBatch[] = [];
  const showLastValues = (): void => {
    const { status, finalStep } = context.connection!.watcher.values;
    if (status !== "Finished") return;
    const time = at(finalStep! * context.plan.step, Phase.read);
    for (const batch of lastValues.splice(0)) inbox.receive({ kind: "update", time, batch, repeat: false });
  };
  session.listen({
    discoverObjectInstance: (object, objectClass, name) =>
      declared.views.discover(object, rti.getObjectClassName(objectClass), name),
    reflectBatch: (batch, tag, time = UNTIMED) => {
      if (tag.length > 0 && isEarlyAnswer(tag)) {
        if (LAST_VALUES_TAG.equals(tag)) return void (context.member.viewer && lastValues.push(batch));
        if (!wantsCurrentValues(context)) return;
      }
      if (lastValues.length > 0) showLastValues();
      if (progress?.includes(batch.columns[0]?.attribute) && declared.views.of(RUN_CLASS).length === 0) return;
      inbox.receive({ kind: "update", time, batch, repeat: tag.length > 0 && REPEAT_TAG.equals(tag) });
    },
    removeObjectInstance: (object, _tag, time = UNTIMED) => {
      // What is removed as the master resigns, the run's own object first, stays in the model's last view.
      if (!session.failure) inbox.receive({ kind: "remove", time, object });
    },
    receiveInteraction: (handle, values, tag, time) => receiveInteraction(handle, values, tag, time),
    receiveDirectedInteraction: (handle, target, values, tag, time) =>
      receiveInteraction(handle, values, tag, time, target),
    attributesInScope: (object) => inbox.receive({ kind: "enter", time: UNTIMED, object }),
    attributesOutOfScope: (object) => inbox.receive({ kind: "leave", time: UNTIMED, object }),
    provideAttributeValueUpdate: (_object, attributes, tag) => {
      if (!VALUE_REQUEST_TAG.equals(tag)) inbox.receive({ kind: "provide", time: UNTIMED, attributes });
    },
    timeAdvanceGrant: () => inbox.admit(),
  });
  return Promise.all(setting ? [setting.subscribe(), hearSwaps(context)] : []);
}

/** An external federate's tag may be any bytes. */
function senderOf(tag: Uint8Array): string {
  const text = Buffer.from(tag).toString();
  return text.includes("\0") || text.includes("\ufffd") ? `0x${Buffer.from(tag).toString("hex")}` : text;
}
