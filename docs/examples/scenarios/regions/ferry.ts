import { SkipperFederate } from "../../generated/harbour/skipper.js";

export default class Ferry extends SkipperFederate {
  start(): void {
    this.Boat.place(this.Boat.create({ x: 0 }), { X: 0 });
  }

  step(dt: number): void {
    for (const boat of this.Boat.owned) {
      boat.x += 10 * dt;
      this.Boat.place(boat, { X: boat.x });
    }
  }
}
