import { PublisherFederate } from "../../generated/lockstep/index.js";
import { ATTRIBUTES, WORKLOAD } from "./workload.js";

export default class Publisher extends PublisherFederate {
  private readonly workload = this.settings("workload", WORKLOAD);

  start(): void {
    for (let id = 0; id < this.workload.objects; id++) this.Sample.create({}, { id });
    this.write(1);
  }

  step(): void {
    this.write(this.time + 2);
  }

  private write(step: number): void {
    if (this.workload.api === "bulk") {
      for (let k = 0; k < ATTRIBUTES.length; k++) {
        const values = this.Sample.write(ATTRIBUTES[k]);
        for (let i = 0; i < values.length; i++) values[i] = step + i + k;
      }
      return;
    }
    let value = step;
    for (const sample of this.Sample.owned) {
      sample.x = value;
      sample.y = value + 1;
      sample.heading = value + 2;
      sample.speed = value + 3;
      value++;
    }
  }
}
