import { SkipperFederate } from "../../generated/harbour/skipper.js";

/** The first pilot takes the boat to 20 m and the second from there. The boat's private state goes with it. */
export default class Pilot extends SkipperFederate {
  start(): void {
    if (this.part.index === 0) this.Boat.create({ x: 0 });
  }

  step(): void {
    for (const boat of this.Boat.owned) {
      boat.x += 10;
      boat.state.legs = Number(boat.state.legs ?? 0) + 1;
      console.log(`${this.name} sails leg ${boat.state.legs}, to ${boat.x} m`);
      if (boat.x === 20) this.Boat.handOver(boat, "pilot.2");
    }
  }
}
