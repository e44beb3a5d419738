import { UserError } from "../../diagnostics/diagnostic.js";
import { valuesOfRow } from "../../rti/shared/batches.js";
import { ControlClass, REPORT_CLASS, RUN_CLASS, type FederateReport, type RunValues, type Status } from "./control.js";
import { PLAN_FORMAT, type Plan } from "./plan.js";
import type { Session } from "./session.js";

/** The master has ended the run before this federate was done. */
export class RunEnded extends UserError {
  constructor(readonly failed: boolean) {
    super(failed ? "The run has failed. Its master tells why." : "The run is over.");
  }
}

/** A federate's connection to the master: it gets the plan, hears how the run goes, and reports. */
export class RunWatcher {
  readonly values: Partial<RunValues> = {};
  /** The handle of the run's object. */
  instance = -1;
  /** Called when the run's values have come anew. */
  onChange?: () => void;
  readonly #run: ControlClass<RunValues>;
  readonly #report: ControlClass<FederateReport>;
  readonly #attributes: number[];
  readonly #session: Session;
  readonly #name: string;

  constructor(session: Session, name: string) {
    this.#session = session;
    this.#name = name;
    const { rti } = session;
    this.#run = new ControlClass(rti, RUN_CLASS);
    this.#report = new ControlClass(rti, REPORT_CLASS);
    this.#attributes = this.#run.handlesOf("plan", "status", "finalStep", "liveSettings");
    session.listen({
      discoverObjectInstance: (object, objectClass) => {
        if (objectClass !== this.#run.handle) return;
        rti.requestAttributeValueUpdate(object, this.#attributes).catch((error: Error) => session.fail(error));
      },
      reflectBatch: (batch) => {
        if (!batch.columns.some(({ attribute }) => this.#attributes.includes(attribute))) return;
        [this.instance] = batch.objects;
        Object.assign(this.values, this.#run.decode(valuesOfRow(batch, 0)));
        this.onChange?.();
        if (this.values.status === "Failed") session.fail(new RunEnded(true));
      },
      removeObjectInstance: (object) => {
        if (object === this.instance) session.fail(new RunEnded(this.values.status !== "Finished"));
      },
    });
  }

  async plan(): Promise<Plan> {
    const { rti } = this.#session;
    await Promise.all([this.#report.publish(), rti.subscribeObjectClassAttributes(this.#run.handle, this.#attributes)]);
    await this.#session.until(() => this.values.plan !== undefined);
    const plan = JSON.parse(this.values.plan!) as Plan;
    if (plan.format !== PLAN_FORMAT)
      throw new UserError("The master runs another version of fusim than this federate.");
    return plan;
  }

  /** From now on, hears how far the master lets the run go. */
  followAllowedStep(): Promise<void> {
    const attributes = this.#run.handlesOf("currentStep", "allowedStep");
    this.#attributes.push(...attributes);
    return this.#session.rti.subscribeObjectClassAttributes(this.#run.handle, attributes);
  }

  report(status: Status, detail = ""): void {
    this.#report.send({ federate: this.#name, status, detail });
  }
}
