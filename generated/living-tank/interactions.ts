// interactions.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

import { type ClassInfo, HlaInteraction, hla } from "fusim/runtime";
import { CountCodec, EnergyCodec, PositionCodec } from "./codecs.js";
import type { Count, Energy, Position } from "./types.js";

/** Puts fish into the tank. */
export class AddFish extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.AddFish",
    members: [
      ...HlaInteraction.fom.members,
      { name: "count", property: "count", codec: CountCodec },
      { name: "species", property: "species", codec: hla.unicodeString },
      { name: "behaviour", property: "behaviour", codec: hla.unicodeString },
      { name: "position", property: "position", codec: PositionCodec },
    ],
  };

  /** How many. Default: 1. Units: fish. */
  declare readonly count: Count;
  /** Default: the first. */
  declare readonly species: string;
  /** Default: the species' own. */
  declare readonly behaviour: string;
  /** Default: each at a random place. */
  declare readonly position: Position;
}

/** The fish that sends this has been born. */
export class Birth extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Birth",
    members: [...HlaInteraction.fom.members, { name: "parent", property: "parent", codec: hla.unicodeString }],
  };

  /** Its parent's id. */
  declare readonly parent: string;
}

/** The predator that sends this has caught a fish. */
export class Catch extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Catch",
    members: [...HlaInteraction.fom.members, { name: "fish", property: "fish", codec: hla.unicodeString }],
  };

  /** Its id. */
  declare readonly fish: string;
}

/** Gives fish another behaviour. */
export class ChangeBehaviour extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.ChangeBehaviour",
    members: [
      ...HlaInteraction.fom.members,
      { name: "fish", property: "fish", codec: hla.unicodeString },
      { name: "behaviour", property: "behaviour", codec: hla.unicodeString },
    ],
  };

  /** Ids or species, with commas between. */
  declare readonly fish: string;
  /** The name of a species or an alternative. */
  declare readonly behaviour: string;
}

/** The fish that sends this is gone. */
export class Death extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Death",
    members: [...HlaInteraction.fom.members, { name: "cause", property: "cause", codec: hla.unicodeString }],
  };

  /** eaten, starved, aged or removed. */
  declare readonly cause: string;
}

/** A fish has eaten from the patch that sends this. */
export class Meal extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Meal",
    members: [
      ...HlaInteraction.fom.members,
      { name: "fish", property: "fish", codec: hla.unicodeString },
      { name: "amount", property: "amount", codec: EnergyCodec },
    ],
  };

  /** Its id. */
  declare readonly fish: string;
  /** How much. Units: energy units. */
  declare readonly amount: Energy;
}

/** Takes fish out of the tank. */
export class RemoveFish extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.RemoveFish",
    members: [...HlaInteraction.fom.members, { name: "fish", property: "fish", codec: hla.unicodeString }],
  };

  /** Ids or species, with commas between. */
  declare readonly fish: string;
}
