// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: asset-protection.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";
import { GoalCodec, PositionCodec } from "./codecs.js";
import type { Goal, Position } from "./types.js";

/** What the intruders come for. It stands still. */
export class Asset extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Asset",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "health", property: "health", codec: hla.float64BE },
    ],
  };

  /** Where it is, in m. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }

  /** It falls at 0. */
  get health(): number {
    return this.$columns[1].get(this.$row) as number;
  }

  set health(value: number) {
    this.$columns[1].set(this.$row, value);
  }
}

/** A guard. */
export class Defender extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Defender",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "heading", property: "heading", codec: hla.float64BE },
      { name: "health", property: "health", codec: hla.float64BE },
      { name: "goal", property: "goal", codec: GoalCodec },
    ],
  };

  /** Where it is, in m. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }

  /** Where it last drove, in radians. */
  get heading(): number {
    return this.$columns[1].get(this.$row) as number;
  }

  set heading(value: number) {
    this.$columns[1].set(this.$row, value);
  }

  /** At 0 it is carried to a hospital. */
  get health(): number {
    return this.$columns[2].get(this.$row) as number;
  }

  set health(value: number) {
    this.$columns[2].set(this.$row, value);
  }

  /** What it has chosen to do. */
  get goal(): Goal {
    return this.$columns[3].get(this.$row) as Goal;
  }

  set goal(value: Goal) {
    this.$columns[3].set(this.$row, value);
  }
}

/** It heals defenders, and cannot be destroyed. */
export class Hospital extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Hospital",
    members: [...HlaObject.fom.members, { name: "position", property: "position", codec: PositionCodec }],
  };

  /** Where it is, in m. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }
}

/** It drives to an asset, and shoots. */
export class Intruder extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Intruder",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "heading", property: "heading", codec: hla.float64BE },
      { name: "health", property: "health", codec: hla.float64BE },
    ],
  };

  /** Where it is, in m. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }

  /** Where it last drove, in radians. */
  get heading(): number {
    return this.$columns[1].get(this.$row) as number;
  }

  set heading(value: number) {
    this.$columns[1].set(this.$row, value);
  }

  /** It falls at 0. */
  get health(): number {
    return this.$columns[2].get(this.$row) as number;
  }

  set health(value: number) {
    this.$columns[2].set(this.$row, value);
  }
}

/** How the defence stands. */
export class Score extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Score",
    members: [
      ...HlaObject.fom.members,
      { name: "assetHealth", property: "assetHealth", codec: hla.float64BE },
      { name: "intruders", property: "intruders", codec: hla.int32BE },
      { name: "survived", property: "survived", codec: hla.float64BE },
    ],
  };

  /** The sum over the assets. */
  get assetHealth(): number {
    return this.$columns[0].get(this.$row) as number;
  }

  set assetHealth(value: number) {
    this.$columns[0].set(this.$row, value);
  }

  /** How many are on the field. */
  get intruders(): number {
    return this.$columns[1].get(this.$row) as number;
  }

  set intruders(value: number) {
    this.$columns[1].set(this.$row, value);
  }

  /** The last time at which an asset stood, in s. */
  get survived(): number {
    return this.$columns[2].get(this.$row) as number;
  }

  set survived(value: number) {
    this.$columns[2].set(this.$row, value);
  }
}
