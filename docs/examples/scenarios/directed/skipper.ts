import { SkipperFederate } from "../../generated/harbour/skipper.js";

export default class Skipper extends SkipperFederate {
  start(): void {
    this.Boat.create({ x: 0 }, { id: ["Ada", "Bea"][this.part.index] });
  }

  step(): void {
    for (const boat of this.Boat.owned)
      for (const { text } of this.Hail.receivedBy(boat)) console.log(`${this.name} on ${boat.id} hears "${text}"`);
  }
}
