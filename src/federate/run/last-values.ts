import type { Context } from "./context.js";
import { at, Phase, tickOf } from "./timeline.js";
import { isWatched, LAST_VALUES_TAG } from "./value-requests.js";

/**
 * A viewer's updates can be dropped, or come after the news of the run's end. So a federate that is watched sends all
 * its values once more, reliably, while the master still waits for it.
 */
export class LastValues {
  #isFollowing = false;
  #areSent = false;
  readonly #context: Context;
  readonly #takesExtraGrants: boolean;

  constructor(context: Context, takesExtraGrants: boolean) {
    this.#context = context;
    this.#takesExtraGrants = takesExtraGrants;
  }

  /**
   * The time to ask for in place of `wanted`. The master does not wait for a federate that has asked for a step's read
   * phase, so this stops one phase short at each step where the run may end: the final one, and where a stop would be.
   */
  limit(wanted: number): number {
    const { plan, declared, connection, type } = this.#context;
    if (declared.owned.length === 0 || !isWatched(this.#context)) return wanted;
    const { session, watcher } = connection!;
    const { finalStep, allowedStep = 0 } = watcher.values;
    const nextStep = Math.ceil((tickOf(session.time - Phase.lastDerived) + 1) / plan.step);
    if (this.#takesExtraGrants && nextStep <= finalStep!) {
      if (!this.#isFollowing) watcher.followAllowedStep!().catch((error: Error) => session.fail(error));
      this.#isFollowing = true;
      const step = Math.min(finalStep!, Math.max(allowedStep, nextStep));
      return Math.min(wanted, at(step * plan.step, Phase.lastDerived));
    }
    // Without those stops, an event-driven federate asks for the end whenever it is idle, and may still be woken.
    const mayStepAgain = type.timing === "events" && !this.#takesExtraGrants;
    if (!mayStepAgain && wanted >= at(finalStep! * plan.step, Phase.read)) this.send();
    return wanted;
  }

  send(): void {
    const { declared, connection } = this.#context;
    if (this.#areSent || !isWatched(this.#context) || connection!.session.saving) return;
    this.#areSent = true;
    for (const objects of declared.owned) objects.sendCurrentValues(LAST_VALUES_TAG);
  }
}
