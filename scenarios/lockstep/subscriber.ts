import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { SubscriberFederate } from "../../generated/lockstep/index.js";
import { ATTRIBUTES, WORKLOAD } from "./workload.js";

export default class Subscriber extends SubscriberFederate {
  state = { sum: 0, began: 0 };
  private readonly workload = this.settings("workload", WORKLOAD);

  step(): void {
    if (this.time === 0) this.state.began = performance.now();
    let sum = 0;
    if (this.workload.api === "bulk") {
      for (const attribute of ATTRIBUTES) {
        const values = this.Sample.read(attribute);
        for (let i = 0; i < values.length; i++) sum += values[i];
      }
    } else {
      for (const sample of this.Sample.all) sum += sample.x + sample.y + sample.heading + sample.speed;
    }
    this.state.sum += sum;
  }

  finish(): void {
    const { sum, began } = this.state;
    const stepsPerSecond = (1000 * this.time) / (performance.now() - began);
    writeFileSync(join(this.out, `subscriber-${this.part.index + 1}.json`), JSON.stringify({ stepsPerSecond, sum }));
  }
}
