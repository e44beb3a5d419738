// interactions.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: robots.xml

import { type ClassInfo, HlaInteraction } from "fusim/runtime";
import { CountCodec, MetresPerSecondCodec, PlaceCodec, RadiansCodec, RadiansPerSecondCodec } from "./codecs.js";
import type { Count, MetresPerSecond, Place, Radians, RadiansPerSecond } from "./types.js";

/** The robot that sends this says where it is. */
export class PositionReport extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.PositionReport",
    members: [
      ...HlaInteraction.fom.members,
      { name: "round", property: "round", codec: CountCodec },
      { name: "position", property: "position", codec: PlaceCodec },
      { name: "heading", property: "heading", codec: RadiansCodec },
    ],
  };

  /** An answer repeats the number of the report. */
  declare readonly round: Count;
  /** Where it is. */
  declare readonly position: Place;
  /** Where it faces. Units: rad. */
  declare readonly heading: Radians;
}

/** Drives the robot that it is directed at. */
export class VelocityCommand extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.VelocityCommand",
    members: [
      ...HlaInteraction.fom.members,
      { name: "linear", property: "linear", codec: MetresPerSecondCodec },
      { name: "angular", property: "angular", codec: RadiansPerSecondCodec },
    ],
  };

  /** Forwards. Units: m/s. */
  declare readonly linear: MetresPerSecond;
  /** To the left. Units: rad/s. */
  declare readonly angular: RadiansPerSecond;
}
