// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: couzin-2005.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";
import { CoordinatesCodec } from "./codecs.js";
import type { Coordinates } from "./types.js";

/** A member of the school. */
export class Fish extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Fish",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: CoordinatesCodec },
      { name: "heading", property: "heading", codec: CoordinatesCodec },
      { name: "informed", property: "informed", codec: hla.boolean },
    ],
  };

  /** Where it is. */
  get position(): Coordinates {
    return this.$columns[0].get(this.$row) as Coordinates;
  }

  set position(value: Coordinates) {
    this.$columns[0].set(this.$row, value);
  }

  /** The unit vector of the way it swims. */
  get heading(): Coordinates {
    return this.$columns[1].get(this.$row) as Coordinates;
  }

  set heading(value: Coordinates) {
    this.$columns[1].set(this.$row, value);
  }

  /** Whether it knows the goal. No other fish can tell. */
  get informed(): boolean {
    return this.$columns[2].get(this.$row) as boolean;
  }

  set informed(value: boolean) {
    this.$columns[2].set(this.$row, value);
  }
}

/** How well the school keeps to the goal. */
export class Progress extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Progress",
    members: [...HlaObject.fom.members, { name: "score", property: "score", codec: hla.float64BE }],
  };

  /** The cosine between the goal direction and the movement of the school's centre since the last score. */
  get score(): number {
    return this.$columns[0].get(this.$row) as number;
  }

  set score(value: number) {
    this.$columns[0].set(this.$row, value);
  }
}
