import { readArena, Vector } from "fusim";
import { CurrentFederate } from "../../generated/living-tank/index.js";
import { radians } from "./swim.js";
import { SAMPLES, samplesOf } from "./water.js";

/** A steady stream, and an eddy round the tank's centre. */
export default class Current extends CurrentFederate {
  private readonly tank = readArena();
  private readonly parameters = this.settings({
    speed: { default: 0, range: [0, 100], unit: "cm/s", description: "The stream's speed." },
    direction: { default: 0, range: [-360, 360], unit: "deg", description: "Where it flows, anticlockwise from x." },
    swirl: { default: 2, range: [-360, 360], unit: "deg/s", description: "How fast the water turns anticlockwise." },
    samples: SAMPLES,
  });

  start(): void {
    for (const { id, position } of samplesOf(this.tank, this.parameters.samples, this.part))
      this.Current.create({ position }, { id });
    this.measure();
  }

  step(): void {
    if (this.changedSettings.length > 0) this.measure();
  }

  private measure(): void {
    const { speed, direction, swirl } = this.parameters;
    const stream = Vector.fromAngle(radians(direction)).times(speed);
    const centre = this.tank.size.times(0.5).plus(this.tank.origin);
    for (const sample of this.Current.owned) {
      const { x, y } = Vector.from(sample.position).minus(centre).times(radians(swirl));
      sample.velocity = { x: stream.x - y, y: stream.y + x };
    }
  }
}
