// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: flocking.xml

import { type ClassInfo, HlaObject } from "fusim/runtime";
import { CoordinatesCodec } from "./codecs.js";
import type { Coordinates } from "./types.js";

/** A member of the flock. */
export class Bird extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Bird",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: CoordinatesCodec },
      { name: "velocity", property: "velocity", codec: CoordinatesCodec },
    ],
  };

  /** Where it is. */
  get position(): Coordinates {
    return this.$columns[0].get(this.$row) as Coordinates;
  }

  set position(value: Coordinates) {
    this.$columns[0].set(this.$row, value);
  }

  /** How far it flies in a step. */
  get velocity(): Coordinates {
    return this.$columns[1].get(this.$row) as Coordinates;
  }

  set velocity(value: Coordinates) {
    this.$columns[1].set(this.$row, value);
  }
}
