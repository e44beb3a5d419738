import { SkipperFederate } from "../../generated/harbour/skipper.js";

/** Stepped: sails up to the bridge, and sounds its horn there. */
export default class Ferry extends SkipperFederate {
  start(): void {
    this.Boat.create({ x: 0 });
  }

  step(dt: number): void {
    const [boat] = this.Boat.owned;
    if (boat.x === 30) return;
    boat.x += 10 * dt;
    if (boat.x === 30) this.Horn.send();
  }
}
