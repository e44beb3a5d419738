// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: robots.xml

import { type ClassInfo, HlaObject } from "fusim/runtime";
import {
  CountCodec,
  MetresCodec,
  PlaceCodec,
  PlanarPoseCodec,
  PlanarTwistCodec,
  RadiansCodec,
  RangesCodec,
  SecondsCodec,
} from "./codecs.js";
import type { Count, Metres, Place, PlanarPose, PlanarTwist, Radians, Ranges, Seconds } from "./types.js";

/** Where the robot of the same id last heard that the other one was. */
export class Belief extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Belief",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PlaceCodec },
      { name: "gap", property: "gap", codec: MetresCodec },
    ],
  };

  /** The reported position. */
  get position(): Place {
    return this.$columns[0].get(this.$row) as Place;
  }

  set position(value: Place) {
    this.$columns[0].set(this.$row, value);
  }

  /** The true distance between the two. Units: m. */
  get gap(): Metres {
    return this.$columns[1].get(this.$row) as Metres;
  }

  set gap(value: Metres) {
    this.$columns[1].set(this.$row, value);
  }
}

/** How far the exchange of positions has come. */
export class Conversation extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Conversation",
    members: [
      ...HlaObject.fom.members,
      { name: "rounds", property: "rounds", codec: CountCodec },
      { name: "duration", property: "duration", codec: SecondsCodec },
    ],
  };

  /** How many reports have been answered and waited out. */
  get rounds(): Count {
    return this.$columns[0].get(this.$row) as Count;
  }

  set rounds(value: Count) {
    this.$columns[0].set(this.$row, value);
  }

  /** When the last of those rounds ended. Units: s. */
  get duration(): Seconds {
    return this.$columns[1].get(this.$row) as Seconds;
  }

  set duration(value: Seconds) {
    this.$columns[1].set(this.$row, value);
  }
}

/** A round robot on two wheels. The ids are robot_0, robot_1 and so on. */
export class Robot extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Robot",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PlaceCodec },
      { name: "heading", property: "heading", codec: RadiansCodec },
      { name: "odometry", property: "odometry", codec: PlanarPoseCodec },
      { name: "twist", property: "twist", codec: PlanarTwistCodec },
      { name: "ranges", property: "ranges", codec: RangesCodec },
      { name: "angleMin", property: "angleMin", codec: RadiansCodec },
      { name: "angleMax", property: "angleMax", codec: RadiansCodec },
      { name: "angleIncrement", property: "angleIncrement", codec: RadiansCodec },
      { name: "rangeMax", property: "rangeMax", codec: MetresCodec },
    ],
  };

  /** Where it truly is. */
  get position(): Place {
    return this.$columns[0].get(this.$row) as Place;
  }

  set position(value: Place) {
    this.$columns[0].set(this.$row, value);
  }

  /** Where it truly faces, from the x axis. Units: rad. */
  get heading(): Radians {
    return this.$columns[1].get(this.$row) as Radians;
  }

  set heading(value: Radians) {
    this.$columns[1].set(this.$row, value);
  }

  /** Where its wheels say that it is, in the frame in which it started. */
  get odometry(): PlanarPose {
    return this.$columns[2].get(this.$row) as PlanarPose;
  }

  set odometry(value: PlanarPose) {
    this.$columns[2].set(this.$row, value);
  }

  /** How fast it moved on the way here. */
  get twist(): PlanarTwist {
    return this.$columns[3].get(this.$row) as PlanarTwist;
  }

  set twist(value: PlanarTwist) {
    this.$columns[3].set(this.$row, value);
  }

  /** What each beam of the laser measures, from right to left. A beam that meets nothing gives rangeMax. */
  get ranges(): Ranges {
    return this.$columns[4].get(this.$row) as Ranges;
  }

  set ranges(value: Ranges) {
    this.$columns[4].set(this.$row, value);
  }

  /** The angle of the first beam, from the heading. Units: rad. */
  get angleMin(): Radians {
    return this.$columns[5].get(this.$row) as Radians;
  }

  set angleMin(value: Radians) {
    this.$columns[5].set(this.$row, value);
  }

  /** The angle of the last beam. Units: rad. */
  get angleMax(): Radians {
    return this.$columns[6].get(this.$row) as Radians;
  }

  set angleMax(value: Radians) {
    this.$columns[6].set(this.$row, value);
  }

  /** The angle between two beams. Units: rad. */
  get angleIncrement(): Radians {
    return this.$columns[7].get(this.$row) as Radians;
  }

  set angleIncrement(value: Radians) {
    this.$columns[7].set(this.$row, value);
  }

  /** How far the laser sees. Units: m. */
  get rangeMax(): Metres {
    return this.$columns[8].get(this.$row) as Metres;
  }

  set rangeMax(value: Metres) {
    this.$columns[8].set(this.$row, value);
  }
}
