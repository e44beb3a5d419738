// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: mind-storm.xml, physics.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";
import {
  BodyAngleCodec,
  BodyLengthCodec,
  BodyPositionCodec,
  BodySpeedCodec,
  BodySpinCodec,
  BodyVelocityCodec,
} from "./codecs.js";
import type { BodyAngle, BodyLength, BodyPosition, BodySpeed, BodySpin, BodyVelocity } from "./types.js";

/** How far apart the two robots are. */
export class Drift extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Drift",
    members: [
      ...HlaObject.fom.members,
      { name: "distance", property: "distance", codec: BodyLengthCodec },
      { name: "angle", property: "angle", codec: BodyAngleCodec },
    ],
  };

  /** Between their centres. Units: cm. */
  get distance(): BodyLength {
    return this.$columns[0].get(this.$row) as BodyLength;
  }

  set distance(value: BodyLength) {
    this.$columns[0].set(this.$row, value);
  }

  /** Between their headings, from 0 to pi. Units: rad. */
  get angle(): BodyAngle {
    return this.$columns[1].get(this.$row) as BodyAngle;
  }

  set angle(value: BodyAngle) {
    this.$columns[1].set(this.$row, value);
  }
}

/** A disc or a box. */
export class RigidBody extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.RigidBody",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: BodyPositionCodec },
      { name: "heading", property: "heading", codec: BodyAngleCodec },
      { name: "velocity", property: "velocity", codec: BodyVelocityCodec },
      { name: "spin", property: "spin", codec: BodySpinCodec },
      { name: "length", property: "length", codec: BodyLengthCodec },
      { name: "width", property: "width", codec: BodyLengthCodec },
    ],
  };

  /** Its centre. */
  get position(): BodyPosition {
    return this.$columns[0].get(this.$row) as BodyPosition;
  }

  set position(value: BodyPosition) {
    this.$columns[0].set(this.$row, value);
  }

  /** Anticlockwise from the x axis. Units: rad. */
  get heading(): BodyAngle {
    return this.$columns[1].get(this.$row) as BodyAngle;
  }

  set heading(value: BodyAngle) {
    this.$columns[1].set(this.$row, value);
  }

  get velocity(): BodyVelocity {
    return this.$columns[2].get(this.$row) as BodyVelocity;
  }

  set velocity(value: BodyVelocity) {
    this.$columns[2].set(this.$row, value);
  }

  /** Anticlockwise. Units: rad/s. */
  get spin(): BodySpin {
    return this.$columns[3].get(this.$row) as BodySpin;
  }

  set spin(value: BodySpin) {
    this.$columns[3].set(this.$row, value);
  }

  /** Along its heading. A disc's diameter. Units: cm. */
  get length(): BodyLength {
    return this.$columns[4].get(this.$row) as BodyLength;
  }

  set length(value: BodyLength) {
    this.$columns[4].set(this.$row, value);
  }

  /** 0 for a disc. Units: cm. */
  get width(): BodyLength {
    return this.$columns[5].get(this.$row) as BodyLength;
  }

  set width(value: BodyLength) {
    this.$columns[5].set(this.$row, value);
  }
}

/** A robot, as its driver reports it. */
export class Robot extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Robot",
    members: [
      ...HlaObject.fom.members,
      { name: "name", property: "name", codec: hla.unicodeString },
      { name: "position", property: "position", codec: BodyPositionCodec },
      { name: "heading", property: "heading", codec: BodyAngleCodec },
      { name: "left", property: "left", codec: BodySpeedCodec },
      { name: "right", property: "right", codec: BodySpeedCodec },
    ],
  };

  get name(): string {
    return this.$columns[0].get(this.$row) as string;
  }

  set name(value: string) {
    this.$columns[0].set(this.$row, value);
  }

  get position(): BodyPosition {
    return this.$columns[1].get(this.$row) as BodyPosition;
  }

  set position(value: BodyPosition) {
    this.$columns[1].set(this.$row, value);
  }

  /** Units: rad. */
  get heading(): BodyAngle {
    return this.$columns[2].get(this.$row) as BodyAngle;
  }

  set heading(value: BodyAngle) {
    this.$columns[2].set(this.$row, value);
  }

  /** The speed that the left wheel is told to take from now on. Units: cm/s. */
  get left(): BodySpeed {
    return this.$columns[3].get(this.$row) as BodySpeed;
  }

  set left(value: BodySpeed) {
    this.$columns[3].set(this.$row, value);
  }

  /** Units: cm/s. */
  get right(): BodySpeed {
    return this.$columns[4].get(this.$row) as BodySpeed;
  }

  set right(value: BodySpeed) {
    this.$columns[4].set(this.$row, value);
  }
}
