// interactions.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: mind-storm.xml, physics.xml

import { type ClassInfo, HlaInteraction, hla } from "fusim/runtime";
import {
  BodyAngleCodec,
  BodyCoefficientCodec,
  BodyImpulseCodec,
  BodyLengthCodec,
  BodyMassCodec,
  BodyPositionCodec,
  BodySpeedCodec,
} from "./codecs.js";
import type {
  BodyAngle,
  BodyCoefficient,
  BodyImpulse,
  BodyLength,
  BodyMass,
  BodyPosition,
  BodySpeed,
} from "./types.js";

/** Makes a body, or replaces the one that has this id. */
export class AddBody extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.AddBody",
    members: [
      ...HlaInteraction.fom.members,
      { name: "body", property: "body", codec: hla.unicodeString },
      { name: "position", property: "position", codec: BodyPositionCodec },
      { name: "heading", property: "heading", codec: BodyAngleCodec },
      { name: "length", property: "length", codec: BodyLengthCodec },
      { name: "width", property: "width", codec: BodyLengthCodec },
      { name: "mass", property: "mass", codec: BodyMassCodec },
      { name: "friction", property: "friction", codec: BodyCoefficientCodec },
      { name: "bounce", property: "bounce", codec: BodyCoefficientCodec },
      { name: "grip", property: "grip", codec: BodyCoefficientCodec },
    ],
  };

  /** The body's id. */
  declare readonly body: string;
  declare readonly position: BodyPosition;
  /** Units: rad. */
  declare readonly heading: BodyAngle;
  /** Units: cm. */
  declare readonly length: BodyLength;
  /** 0 makes a disc. Units: cm. */
  declare readonly width: BodyLength;
  /** 0 makes a body that never moves. Units: kg. */
  declare readonly mass: BodyMass;
  /** Against other bodies and the walls. */
  declare readonly friction: BodyCoefficient;
  /** The restitution, from 0 to 1. */
  declare readonly bounce: BodyCoefficient;
  /** The friction between the floor and the body, or its wheels. */
  declare readonly grip: BodyCoefficient;
}

/** Two bodies have come to touch in the last step. */
export class Collision extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Collision",
    members: [
      ...HlaInteraction.fom.members,
      { name: "body", property: "body", codec: hla.unicodeString },
      { name: "other", property: "other", codec: hla.unicodeString },
    ],
  };

  /** The body's id. */
  declare readonly body: string;
  /** The other's id, or nothing for a wall. */
  declare readonly other: string;
}

/** Puts a body on two driven wheels, which keep these speeds until the next order. */
export class DriveWheels extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.DriveWheels",
    members: [
      ...HlaInteraction.fom.members,
      { name: "body", property: "body", codec: hla.unicodeString },
      { name: "left", property: "left", codec: BodySpeedCodec },
      { name: "right", property: "right", codec: BodySpeedCodec },
      { name: "axle", property: "axle", codec: BodyLengthCodec },
    ],
  };

  /** The body's id. */
  declare readonly body: string;
  /** Of the rim, forwards. Units: cm/s. */
  declare readonly left: BodySpeed;
  /** Units: cm/s. */
  declare readonly right: BodySpeed;
  /** The distance between the wheels. Units: cm. */
  declare readonly axle: BodyLength;
}

/** An impulse through the centre. */
export class PushBody extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.PushBody",
    members: [
      ...HlaInteraction.fom.members,
      { name: "body", property: "body", codec: hla.unicodeString },
      { name: "impulse", property: "impulse", codec: BodyImpulseCodec },
    ],
  };

  /** The body's id. */
  declare readonly body: string;
  declare readonly impulse: BodyImpulse;
}

export class RemoveBody extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.RemoveBody",
    members: [...HlaInteraction.fom.members, { name: "body", property: "body", codec: hla.unicodeString }],
  };

  /** The body's id. */
  declare readonly body: string;
}
