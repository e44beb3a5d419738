import { SkipperFederate } from "../../generated/harbour/skipper.js";

export default class Ferry extends SkipperFederate {
  start(): void {
    this.Boat.threshold("x", 25);
    this.Boat.create({ x: 0 });
  }

  step(dt: number): void {
    for (const boat of this.Boat.owned) boat.x += 10 * dt;
  }
}
