import { ControlClass, NOTICE_CLASS, RUN_CLASS, RUN_INSTANCE } from "../../federate/run/control.js";
import type { RunNotice, RunValues } from "../../federate/run/control.js";
import type { Plan } from "../../federate/run/plan.js";
import type { Session } from "../../federate/run/session.js";

/** Notices that are kept for a viewer who comes later, or while a save forbids sending. */
const KEPT_NOTICES = 200;
const MAX_NOTICE_LENGTH = 4000;

/** Publishes the attributes of the run's object, and notices for viewers. */
export class StatusPublisher {
  readonly values: RunValues;
  #run?: ControlClass<RunValues>;
  #notice?: ControlClass<RunNotice>;
  #instance: number | undefined;
  #unsent: Partial<RunValues> = {};
  #notices: RunNotice[] = [];
  #hasSubscribers = false;
  readonly #session: Session;
  readonly #haveViewersJoined: () => boolean;

  /** Notices wait for every front end that the run starts with, since each is sent once. */
  constructor(session: Session, plan: Plan, frameRate: number, haveViewersJoined: () => boolean) {
    const steps = { finalStep: plan.steps, currentStep: 0, allowedStep: 0 };
    this.values = { plan: JSON.stringify(plan), status: "Waiting", ...steps, frameRate, liveSettings: "{}" };
    this.#session = session;
    this.#haveViewersJoined = haveViewersJoined;
  }

  async open(): Promise<void> {
    const { rti } = this.#session;
    const run = (this.#run = new ControlClass(rti, RUN_CLASS));
    const notice = (this.#notice = new ControlClass(rti, NOTICE_CLASS));
    this.#session.listen({
      provideAttributeValueUpdate: () => this.#send(this.values),
      turnInteractionsOn: (interactionClass) => this.#setSubscribed(interactionClass, true),
      turnInteractionsOff: (interactionClass) => this.#setSubscribed(interactionClass, false),
      federationSaved: () => this.#send(),
      federationNotSaved: () => this.#send(),
      federationRestored: () => {
        this.#instance = rti.getObjectInstanceHandle(RUN_INSTANCE);
        this.#send(this.values);
      },
    });
    // The FOM may have turned the switch on.
    await rti.enableInteractionRelevanceAdvisorySwitch().catch(() => {});
    await Promise.all([
      rti.publishObjectClassAttributes(run.handle, run.handlesOf(...(Object.keys(this.values) as (keyof RunValues)[]))),
      rti.publishInteractionClass(notice.handle),
    ]);
    this.#instance = rti.registerNamedObjectInstance(run.handle, RUN_INSTANCE);
  }

  /** Sends those of the values that have changed. */
  publish(values: Partial<RunValues>): void {
    const changed = Object.entries(values).filter(([name, value]) => this.values[name as keyof RunValues] !== value);
    Object.assign(this.values, values);
    this.#send(Object.fromEntries(changed));
  }

  notice(source: string, text: string): void {
    if (this.#notices.push({ source, text: text.slice(0, MAX_NOTICE_LENGTH) }) > KEPT_NOTICES) this.#notices.shift();
    this.#send();
  }

  /** Sends nothing more, or nothing until a restore has ended. */
  close(): void {
    this.#instance = undefined;
  }

  #setSubscribed(interactionClass: number, hasSubscribers: boolean): void {
    if (interactionClass === this.#notice!.handle) this.#hasSubscribers = hasSubscribers;
    this.#send();
  }

  #send(values: Partial<RunValues> = {}): void {
    const { rti, saving, lost } = this.#session;
    Object.assign(this.#unsent, values);
    if (this.#instance === undefined || saving || lost) return;
    if (Object.keys(this.#unsent).length > 0)
      rti.updateAttributeValues(this.#instance, this.#run!.encode(this.#unsent));
    this.#unsent = {};
    if (!this.#hasSubscribers || this.#notices.length === 0 || !this.#haveViewersJoined()) return;
    for (const notice of this.#notices.splice(0))
      rti.sendInteraction(this.#notice!.handle, this.#notice!.encode(notice));
  }
}
