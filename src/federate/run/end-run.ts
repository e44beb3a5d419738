import type { FederateServices } from "../services.js";
import { ControlClass, REQUEST_CLASS } from "./control.js";

/**
 * Makes the state that a federate is writing, which is that of `tick`, the run's last. Nobody can read it while the
 * federate is in mid-step, so it waits here until the master has announced the end.
 */
export async function endRunNow({ rti, connection, plan }: FederateServices, tick: number): Promise<void> {
  const step = Math.ceil(tick / plan.step);
  const request = new ControlClass<{ step: number }>(rti, `${REQUEST_CLASS}.FusimEndAt`);
  // Without this it would hear nothing in mid-step. It may be on already.
  await rti.enableAsynchronousDelivery().catch(() => {});
  await request.publish();
  request.send({ step });
  await connection!.session.until(() => connection!.watcher.values.finalStep! <= step);
}
