// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: mind-storm.xml, physics.xml

/** FOM: BodyAngle, HLAfloat64BE in rad. */
export type BodyAngle = number;

/** FOM: BodyCoefficient, HLAfloat64BE. */
export type BodyCoefficient = number;

/** FOM: BodyImpulse, HLAfixedRecord. */
export interface BodyImpulse {
  /** Units: kg cm/s. */
  readonly x: BodyMomentum;
  /** Units: kg cm/s. */
  readonly y: BodyMomentum;
}

/** FOM: BodyLength, HLAfloat64BE in cm. */
export type BodyLength = number;

/** FOM: BodyMass, HLAfloat64BE in kg. */
export type BodyMass = number;

/** FOM: BodyMomentum, HLAfloat64BE in kg cm/s. */
export type BodyMomentum = number;

/** FOM: BodyPosition, HLAfixedRecord. */
export interface BodyPosition {
  /** Units: cm. */
  readonly x: BodyLength;
  /** Units: cm. */
  readonly y: BodyLength;
}

/** FOM: BodySpeed, HLAfloat64BE in cm/s. */
export type BodySpeed = number;

/** FOM: BodySpin, HLAfloat64BE in rad/s. */
export type BodySpin = number;

/** FOM: BodyVelocity, HLAfixedRecord. */
export interface BodyVelocity {
  /** Units: cm/s. */
  readonly x: BodySpeed;
  /** Units: cm/s. */
  readonly y: BodySpeed;
}
