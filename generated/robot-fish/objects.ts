// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, robot-fish.xml

import { type ClassInfo, HlaObject } from "fusim/runtime";
import {
  CentimetresCodec,
  CentimetresPerSecondCodec,
  FractionCodec,
  PositionCodec,
  RadiansCodec,
  WheelSpeedsCodec,
} from "./codecs.js";
import type { Centimetres, CentimetresPerSecond, Fraction, Position, Radians, WheelSpeeds } from "./types.js";

/** Anything that swims in the tank. */
export class Animal extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Animal",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "heading", property: "heading", codec: RadiansCodec },
      { name: "speed", property: "speed", codec: CentimetresPerSecondCodec },
    ],
  };

  /** Where it is, measured from the tank's lower left corner. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }

  /** The way it faces, anticlockwise from the x axis. Units: rad. */
  get heading(): Radians {
    return this.$columns[1].get(this.$row) as Radians;
  }

  set heading(value: Radians) {
    this.$columns[1].set(this.$row, value);
  }

  /** How fast it swims. Units: cm/s. */
  get speed(): CentimetresPerSecond {
    return this.$columns[2].get(this.$row) as CentimetresPerSecond;
  }

  set speed(value: CentimetresPerSecond) {
    this.$columns[2].set(this.$row, value);
  }
}

/** A member of the school. */
export class Fish extends Animal {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Animal.Fish",
    members: Animal.fom.members,
  };
}

/** A replica on two wheels, which the school takes for a fish. */
export class RobotFish extends Fish {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Animal.Fish.RobotFish",
    members: [...Fish.fom.members, { name: "wheels", property: "wheels", codec: WheelSpeedsCodec }],
  };

  /** How fast the wheels were driven on the way here. */
  get wheels(): WheelSpeeds {
    return this.$columns[3].get(this.$row) as WheelSpeeds;
  }

  set wheels(value: WheelSpeeds) {
    this.$columns[3].set(this.$row, value);
  }
}

/** Measures of the whole school at one time. */
export class SwarmStatistics extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.SwarmStatistics",
    members: [
      ...HlaObject.fom.members,
      { name: "meanDistance", property: "meanDistance", codec: CentimetresCodec },
      { name: "nearestNeighbourDistance", property: "nearestNeighbourDistance", codec: CentimetresCodec },
      { name: "polarization", property: "polarization", codec: FractionCodec },
      { name: "milling", property: "milling", codec: FractionCodec },
    ],
  };

  /** The mean distance over all pairs of fish. Units: cm. */
  get meanDistance(): Centimetres {
    return this.$columns[0].get(this.$row) as Centimetres;
  }

  set meanDistance(value: Centimetres) {
    this.$columns[0].set(this.$row, value);
  }

  /** The mean distance from a fish to its nearest neighbour. Units: cm. */
  get nearestNeighbourDistance(): Centimetres {
    return this.$columns[1].get(this.$row) as Centimetres;
  }

  set nearestNeighbourDistance(value: Centimetres) {
    this.$columns[1].set(this.$row, value);
  }

  /** 1 when all fish face the same way, and near 0 when they face every way. */
  get polarization(): Fraction {
    return this.$columns[2].get(this.$row) as Fraction;
  }

  set polarization(value: Fraction) {
    this.$columns[2].set(this.$row, value);
  }

  /** 1 when the fish circle their centre, and near 0 when they do not. */
  get milling(): Fraction {
    return this.$columns[3].get(this.$row) as Fraction;
  }

  set milling(value: Fraction) {
    this.$columns[3].set(this.$row, value);
  }
}
