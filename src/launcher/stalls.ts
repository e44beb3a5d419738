import type { Plan } from "../federate/run/plan.js";
import { tickOf } from "../federate/run/timeline.js";
import type { FederateStatus } from "../rti/rti.js";

/** Says in the model's time who waits for whom. `accounts` is the core's version, for waits that are not about time. */
export function explainStalls(federates: readonly FederateStatus[], accounts: string[], plan: Plan): string[] {
  const busy = federates.filter(({ regulating, advancing }) => regulating && !advancing);
  const lines = busy.flatMap(({ name, time }) => {
    const waiting = federates.filter(({ blockedBy }) => blockedBy.includes(name)).map((each) => each.name);
    if (waiting.length === 0) return [];
    const where = tickOf(time) < 0 ? "its start" : `its step at ${tickOf(time) / plan.ticksPerSecond} s`;
    return [
      `The run stands still: ${waiting.join(", ")} ${waiting.length > 1 ? "wait" : "waits"} for ${name}, which has not finished ${where}.`,
    ];
  });
  return lines.length > 0 ? lines : accounts;
}
