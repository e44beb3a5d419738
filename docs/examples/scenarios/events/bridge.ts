import { ShoreFederate } from "../../generated/harbour/shore.js";

/** Event-driven: wakes for messages and for its own events, which may fall between the ferry's steps. */
export default class Bridge extends ShoreFederate {
  static readonly timing = "events";

  step(): void {
    if (this.Horn.received.length > 0) {
      console.log(`${this.time} s: the bridge hears a horn`);
      this.schedule(2.5, "open");
      this.schedule(6.25, "shut");
    }
    for (const event of this.due) console.log(`${this.time} s: the bridge is ${event}`);
  }
}
