// interactions.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: traffic.xml

import { type ClassInfo, HlaInteraction, hla } from "fusim/runtime";
import { CountCodec, MetresCodec, SecondsCodec } from "./codecs.js";
import type { Count, Metres, Seconds } from "./types.js";

/** The car that sends this has found a road blocked, or open again. */
export class RoadReport extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.RoadReport",
    members: [
      ...HlaInteraction.fom.members,
      { name: "road", property: "road", codec: hla.unicodeString },
      { name: "blocked", property: "blocked", codec: hla.boolean },
    ],
  };

  /** Its id. */
  declare readonly road: string;
  /** How the car found it. */
  declare readonly blocked: boolean;
}

/** Blocks a road, or opens it if it is blocked. */
export class ToggleRoad extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.ToggleRoad",
    members: [...HlaInteraction.fom.members, { name: "road", property: "road", codec: hla.unicodeString }],
  };

  /** Its id. */
  declare readonly road: string;
}

/** The car that sends this has ended a trip. */
export class Trip extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Trip",
    members: [
      ...HlaInteraction.fom.members,
      { name: "duration", property: "duration", codec: SecondsCodec },
      { name: "distance", property: "distance", codec: MetresCodec },
      { name: "informed", property: "informed", codec: hla.boolean },
      { name: "arrived", property: "arrived", codec: hla.boolean },
      { name: "barriers", property: "barriers", codec: CountCodec },
      { name: "pullOvers", property: "pullOvers", codec: CountCodec },
    ],
  };

  /** From when it first drove off. Units: s. */
  declare readonly duration: Seconds;
  /** How far it drove. Units: m. */
  declare readonly distance: Metres;
  /** It sends and hears reports. */
  declare readonly informed: boolean;
  /** False if it parked at a barrier, with no way round. */
  declare readonly arrived: boolean;
  /** How many blocked roads it came to without knowing. */
  declare readonly barriers: Count;
  /** How often it left the road to undo a gridlock. */
  declare readonly pullOvers: Count;
}
