import { SkipperFederate } from "../../generated/harbour/skipper.js";

/** The first pilot takes the boat to 20 m and the second from there. The boat's private state goes with it. */
export default class Pilot extends SkipperFederate {
  readonly boats = this.Boat.withState({ legs: 0 });

  start(): void {
    if (this.part.index === 0) this.boats.create({ x: 0 });
  }

  step(): void {
    for (const boat of this.boats.owned) {
      boat.x += 10;
      boat.state.legs++;
      console.log(`${this.name} sails leg ${boat.state.legs}, to ${boat.x} m`);
      if (boat.x === 20) this.boats.handOver(boat, "pilot.2");
    }
  }
}
