// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: couzin-2002.xml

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
}

/** The order and spacing of the school. */
export class SwarmStatistics extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.SwarmStatistics",
    members: [
      ...HlaObject.fom.members,
      { name: "meanDistance", property: "meanDistance", codec: hla.float64BE },
      { name: "nearestNeighbourDistance", property: "nearestNeighbourDistance", codec: hla.float64BE },
      { name: "polarization", property: "polarization", codec: hla.float64BE },
      { name: "milling", property: "milling", codec: hla.float64BE },
    ],
  };

  /** Over all pairs. */
  get meanDistance(): number {
    return this.$columns[0].get(this.$row) as number;
  }

  set meanDistance(value: number) {
    this.$columns[0].set(this.$row, value);
  }

  /** The mean over all fish. */
  get nearestNeighbourDistance(): number {
    return this.$columns[1].get(this.$row) as number;
  }

  set nearestNeighbourDistance(value: number) {
    this.$columns[1].set(this.$row, value);
  }

  /** The length of the mean heading. */
  get polarization(): number {
    return this.$columns[2].get(this.$row) as number;
  }

  set polarization(value: number) {
    this.$columns[2].set(this.$row, value);
  }

  /** The length of the mean angular momentum about the centre, from unit vectors. */
  get milling(): number {
    return this.$columns[3].get(this.$row) as number;
  }

  set milling(value: number) {
    this.$columns[3].set(this.$row, value);
  }
}
