import { ShoreFederate } from "../../generated/harbour/shore.js";

/** Free-running: looks by the wall clock, and holds nobody back. */
export default class Radar extends ShoreFederate {
  static readonly timing = "free";
  #echo?: number;

  step(): void {
    this.#echo = this.Boat.all[0]?.x ?? this.#echo;
  }

  finish(): void {
    console.log(`the radar last saw the ferry at ${this.#echo} m`);
  }
}
