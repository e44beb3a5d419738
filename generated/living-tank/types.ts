// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

/** FOM: Celsius, HLAfloat64BE in °C. */
export type Celsius = number;

/** FOM: CelsiusPerCentimetre, HLAfloat64BE in °C/cm. */
export type CelsiusPerCentimetre = number;

/** FOM: Centimetres, HLAfloat64BE in cm. */
export type Centimetres = number;

/** FOM: CentimetresPerSecond, HLAfloat64BE in cm/s. */
export type CentimetresPerSecond = number;

/** FOM: Count, HLAinteger32BE in fish. */
export type Count = number;

/** FOM: Energy, HLAfloat64BE in energy units. */
export type Energy = number;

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

/** FOM: Seconds, HLAfloat64BE in s. */
export type Seconds = number;

/** FOM: Slope, HLAfixedRecord. */
export interface Slope {
  /** Units: °C/cm. */
  readonly x: CelsiusPerCentimetre;
  /** Units: °C/cm. */
  readonly y: CelsiusPerCentimetre;
}

/** FOM: Velocity, HLAfixedRecord. */
export interface Velocity {
  /** Units: cm/s. */
  readonly x: CentimetresPerSecond;
  /** Units: cm/s. */
  readonly y: CentimetresPerSecond;
}
