// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: foraging.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";
import { PlaceCodec, RadiansCodec } from "./codecs.js";
import type { Place, Radians } from "./types.js";

/** An item of food. It goes when it is eaten up. */
export class Food extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Food",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PlaceCodec },
      { name: "amount", property: "amount", codec: hla.float64BE },
    ],
  };

  /** Where it lies. */
  get position(): Place {
    return this.$columns[0].get(this.$row) as Place;
  }

  set position(value: Place) {
    this.$columns[0].set(this.$row, value);
  }

  /** The energy that is left in it. */
  get amount(): number {
    return this.$columns[1].get(this.$row) as number;
  }

  set amount(value: number) {
    this.$columns[1].set(this.$row, value);
  }
}

/** An agent that lives as long as it has energy. */
export class Forager extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Forager",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PlaceCodec },
      { name: "heading", property: "heading", codec: RadiansCodec },
      { name: "energy", property: "energy", codec: hla.float64BE },
    ],
  };

  /** Where it is, measured from the world's lower left corner. */
  get position(): Place {
    return this.$columns[0].get(this.$row) as Place;
  }

  set position(value: Place) {
    this.$columns[0].set(this.$row, value);
  }

  /** The way it faces, anticlockwise from the x axis. Units: rad. */
  get heading(): Radians {
    return this.$columns[1].get(this.$row) as Radians;
  }

  set heading(value: Radians) {
    this.$columns[1].set(this.$row, value);
  }

  /** What it has left. */
  get energy(): number {
    return this.$columns[2].get(this.$row) as number;
  }

  set energy(value: number) {
    this.$columns[2].set(this.$row, value);
  }
}
