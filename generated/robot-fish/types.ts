// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, robot-fish.xml

/** FOM: Centimetres, HLAfloat64BE in cm. */
export type Centimetres = number;

/** FOM: CentimetresPerSecond, HLAfloat64BE in cm/s. */
export type CentimetresPerSecond = number;

/**
 * From 0 to 1.
 *
 * FOM: Fraction, HLAfloat64BE.
 */
export type Fraction = number;

/**
 * A point in the tank, seen from above.
 *
 * FOM: Position, HLAfixedRecord.
 */
export interface Position {
  /** Units: cm. */
  readonly x: Centimetres;
  /** Units: cm. */
  readonly y: Centimetres;
}

/** FOM: Radians, HLAfloat64BE in rad. */
export type Radians = number;

/** FOM: WheelSpeeds, HLAfixedRecord. */
export interface WheelSpeeds {
  /** Units: cm/s. */
  readonly left: CentimetresPerSecond;
  /** Units: cm/s. */
  readonly right: CentimetresPerSecond;
}
