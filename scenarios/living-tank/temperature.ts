import { readArena } from "fusim";
import { TemperatureFederate } from "../../generated/living-tank/index.js";
import { SAMPLES, samplesOf } from "./water.js";

const DEGREES = { range: [-2, 50], unit: "°C" } as const;

/** An even gradient from the tank's left side to its right. */
export default class Temperature extends TemperatureFederate {
  private readonly tank = readArena();
  private readonly parameters = this.settings({
    left: { ...DEGREES, default: 16 },
    right: { ...DEGREES, default: 26 },
    samples: SAMPLES,
  });

  start(): void {
    for (const { id, position } of samplesOf(this.tank, this.parameters.samples, this.part))
      this.Temperature.create({ position }, { id });
    this.warm();
  }

  step(): void {
    if (this.changedSettings.length > 0) this.warm();
  }

  private warm(): void {
    const { left, right } = this.parameters;
    const rise = (right - left) / this.tank.size.x;
    for (const sample of this.Temperature.owned) {
      sample.degrees = left + rise * (sample.position.x - this.tank.origin.x);
      sample.slope = { x: rise, y: 0 };
    }
  }
}
