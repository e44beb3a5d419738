import { ShoreFederate } from "../../generated/harbour/shore.js";

export default class Lookout extends ShoreFederate {
  start(): void {
    this.Boat.watch({ X: [15, 35] });
  }

  step(): void {
    const [boat] = this.Boat.all;
    console.log(`${this.time} s: ${boat ? `a boat at ${boat.x} m` : "nothing"}`);
  }
}
