import { Onlooker } from "../onlooker/onlooker.js";
import { ownClasses } from "../own-classes.js";
import { EventLog } from "./watch/event-log.js";
import { FederateTable, MOM_ATTRIBUTES } from "./watch/federate-table.js";
import { Playhead } from "./watch/playhead.js";
import { Rate } from "./watch/rate.js";
import { Trends } from "./watch/trends.js";

/** The dashboard's federate. It keeps what the screen needs besides the objects themselves. */
export class Controller extends Onlooker {
  readonly log = new EventLog();
  readonly trends = new Trends(this);
  readonly federates = new FederateTable(
    this,
    this.objects(this.objectClass("HLAmanager.HLAfederate"), { subscribe: MOM_ATTRIBUTES }),
  );
  /** Where a recording stands, if the run plays one. */
  readonly playhead = Playhead.of(this);
  /** Steps per second, as measured. */
  readonly pace = new Rate();

  readonly #settings = this.interactions(this.interactionClass("FusimSetting"), { subscribe: true });
  readonly #interactions = ownClasses(this.fom).interactions.map(({ name }) =>
    this.interactions(this.interactionClass(name), { subscribe: true }),
  );

  get stepSeconds(): number {
    return this.plan.step / this.plan.ticksPerSecond;
  }

  /** The time that all federates have reached. Some of the values that the dashboard has are a step ahead of it. */
  get seconds(): number {
    return (this.run.currentStep * this.plan.step) / this.plan.ticksPerSecond;
  }

  frame(): void {
    const { log, seconds } = this;
    this.pace.note(this.run.currentStep);
    this.trends.sample();
    for (const text of this.federates.update()) log.add({ seconds, source: "RTI", text });
    for (const { source, text } of this.notices) log.add({ seconds, source, text });
    for (const { time, key, value } of this.#settings.received) {
      log.add({ seconds: time, source: "master", text: `${key} is now ${value}.` });
      this.playhead?.hear(key as string, value as string, time);
    }
    log.addInteractions(this.#interactions);
  }
}
