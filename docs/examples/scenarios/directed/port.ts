import { ShoreFederate } from "../../generated/harbour/shore.js";

export default class Port extends ShoreFederate {
  step(): void {
    if (this.time === 0) this.Hail.send({ text: "Berth 4 is yours" }, { to: this.Boat.find("Bea") });
    if (this.time === 1) this.Hail.send({ text: "Wait outside" }, { to: this.Boat.find("Ada") });
  }
}
