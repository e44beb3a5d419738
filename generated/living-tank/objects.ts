// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";
import {
  CelsiusCodec,
  CentimetresCodec,
  CentimetresPerSecondCodec,
  EnergyCodec,
  FractionCodec,
  PositionCodec,
  RadiansCodec,
  SecondsCodec,
  SlopeCodec,
  VelocityCodec,
} from "./codecs.js";
import type {
  Celsius,
  Centimetres,
  CentimetresPerSecond,
  Energy,
  Fraction,
  Position,
  Radians,
  Seconds,
  Slope,
  Velocity,
} from "./types.js";

/** Anything that swims in the tank. */
export class Animal extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Animal",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "heading", property: "heading", codec: RadiansCodec },
      { name: "speed", property: "speed", codec: CentimetresPerSecondCodec },
      { name: "z", property: "z", codec: CentimetresCodec },
      { name: "pitch", property: "pitch", codec: RadiansCodec },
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

  /** Its height above the floor. 0 in a flat tank. Units: cm. */
  get z(): Centimetres {
    return this.$columns[3].get(this.$row) as Centimetres;
  }

  set z(value: Centimetres) {
    this.$columns[3].set(this.$row, value);
  }

  /** How far it faces up from the level. Units: rad. */
  get pitch(): Radians {
    return this.$columns[4].get(this.$row) as Radians;
  }

  set pitch(value: Radians) {
    this.$columns[4].set(this.$row, value);
  }
}

/** A member of the school. */
export class Fish extends Animal {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Animal.Fish",
    members: [
      ...Animal.fom.members,
      { name: "species", property: "species", codec: hla.unicodeString },
      { name: "behaviour", property: "behaviour", codec: hla.unicodeString },
      { name: "energy", property: "energy", codec: EnergyCodec },
      { name: "age", property: "age", codec: SecondsCodec },
    ],
  };

  /** One of the scenario's species. */
  get species(): string {
    return this.$columns[5].get(this.$row) as string;
  }

  set species(value: string) {
    this.$columns[5].set(this.$row, value);
  }

  /** The species or alternative whose behaviour it follows. */
  get behaviour(): string {
    return this.$columns[6].get(this.$row) as string;
  }

  set behaviour(value: string) {
    this.$columns[6].set(this.$row, value);
  }

  /** What it has eaten and not yet spent. Units: energy units. */
  get energy(): Energy {
    return this.$columns[7].get(this.$row) as Energy;
  }

  set energy(value: Energy) {
    this.$columns[7].set(this.$row, value);
  }

  /** The time since it was born or put in. Units: s. */
  get age(): Seconds {
    return this.$columns[8].get(this.$row) as Seconds;
  }

  set age(value: Seconds) {
    this.$columns[8].set(this.$row, value);
  }
}

/** Hunts the fish. */
export class Predator extends Animal {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Animal.Predator",
    members: Animal.fom.members,
  };
}

/** The flow at one place, at every depth. An animal drifts with the nearest. */
export class Current extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Current",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "velocity", property: "velocity", codec: VelocityCodec },
    ],
  };

  /** Where it is measured. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }

  /** How the water moves. */
  get velocity(): Velocity {
    return this.$columns[1].get(this.$row) as Velocity;
  }

  set velocity(value: Velocity) {
    this.$columns[1].set(this.$row, value);
  }
}

/** A patch that fish graze, and that grows back. */
export class Food extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Food",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "z", property: "z", codec: CentimetresCodec },
      { name: "amount", property: "amount", codec: EnergyCodec },
      { name: "diameter", property: "diameter", codec: CentimetresCodec },
    ],
  };

  /** Its centre. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }

  /** The height of its centre. Units: cm. */
  get z(): Centimetres {
    return this.$columns[1].get(this.$row) as Centimetres;
  }

  set z(value: Centimetres) {
    this.$columns[1].set(this.$row, value);
  }

  /** What is left to eat. Units: energy units. */
  get amount(): Energy {
    return this.$columns[2].get(this.$row) as Energy;
  }

  set amount(value: Energy) {
    this.$columns[2].set(this.$row, value);
  }

  /** The width that it seems to have, for the picture. Units: cm. */
  get diameter(): Centimetres {
    return this.$columns[3].get(this.$row) as Centimetres;
  }

  set diameter(value: Centimetres) {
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

/** The temperature at one place, at every depth. A fish reckons its own from the nearest. */
export class Temperature extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Temperature",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "degrees", property: "degrees", codec: CelsiusCodec },
      { name: "slope", property: "slope", codec: SlopeCodec },
    ],
  };

  /** Where it is measured. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }

  /** The temperature there. Units: °C. */
  get degrees(): Celsius {
    return this.$columns[1].get(this.$row) as Celsius;
  }

  set degrees(value: Celsius) {
    this.$columns[1].set(this.$row, value);
  }

  /** How it rises along x and y. */
  get slope(): Slope {
    return this.$columns[2].get(this.$row) as Slope;
  }

  set slope(value: Slope) {
    this.$columns[2].set(this.$row, value);
  }
}
