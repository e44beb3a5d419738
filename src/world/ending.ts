import type { Context } from "../federate/run/context.js";
import { ControlClass, REQUEST_CLASS } from "../federate/run/control.js";

/**
 * Makes the state of this tick the run's last. Nobody can read that state while the world is in mid-step, so it
 * waits here until the master has announced the end.
 */
export async function endRunNow({ rti, session, watcher, tick, plan }: Context): Promise<void> {
  const step = Math.ceil(tick / plan.step);
  const request = new ControlClass<{ step: number }>(rti, `${REQUEST_CLASS}.FusimEndAt`);
  await rti.publishInteractionClass(request.handle);
  rti.sendInteraction(request.handle, request.encode({ step }));
  await session!.until(() => watcher!.values.finalStep! <= step);
}
