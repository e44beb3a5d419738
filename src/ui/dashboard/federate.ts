import { tickOf } from "../../federate/run/timeline.js";
import { Viewer } from "../viewer/viewer.js";
import { ownClasses } from "../../builtins/own-classes.js";
import { EventLog } from "./event-log.js";
import { FederateTable } from "../viewer/federate-table.js";
import { Trends } from "./trends.js";

/** The dashboard's federate. It keeps what the screen needs besides the objects themselves. */
export class DashboardFederate extends Viewer {
  readonly log = new EventLog();
  readonly trends = new Trends(this);
  readonly federates =
    this.options.federates ??
    new FederateTable(this.rti, (time) => Math.max(0, tickOf(time)) / this.plan.ticksPerSecond);
  override readonly callbacks = this.options.federates
    ? undefined
    : { ...this.federates.callbacks, reflectBatch: this.federates.reflectBatch };

  readonly #interactions = ownClasses(this.fom).interactions.map(({ name }) =>
    this.interactions(this.interactionClass(name), { subscribe: true }),
  );

  /** The time that all federates have reached. Some of the values that the dashboard has are a step ahead of it. */
  get seconds(): number {
    return (this.run.currentStep * this.plan.step) / this.plan.ticksPerSecond;
  }

  override async start(): Promise<void> {
    if (!this.options.federates) await this.federates.subscribe();
  }

  frame(): void {
    const { log, seconds } = this;

    this.trends.sample(this.run.currentStep);
    for (const text of this.federates.update(this.run.status)) log.add({ seconds, source: "RTI", text });
    for (const { source, text } of this.notices) log.add({ seconds, source, text });
    for (const { time, key, value } of this.settingChanges)
      log.add({ seconds: time, source: "master", text: `${key} is now ${value}.` });
    log.addInteractions(this.#interactions);
  }
}
