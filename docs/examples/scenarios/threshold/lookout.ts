import { ShoreFederate } from "../../generated/harbour/shore.js";

export default class Lookout extends ShoreFederate {
  step(): void {
    if (this.Boat.changed) console.log(`${this.time} s: the ferry is at ${this.Boat.all[0].x} m`);
  }
}
