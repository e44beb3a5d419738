// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: robots.xml

/** FOM: Count, HLAinteger32BE. */
export type Count = number;

/** FOM: Metres, HLAfloat64BE in m. */
export type Metres = number;

/** FOM: MetresPerSecond, HLAfloat64BE in m/s. */
export type MetresPerSecond = number;

/** FOM: Place, HLAfixedRecord. */
export interface Place {
  /** Units: m. */
  readonly x: Metres;
  /** Units: m. */
  readonly y: Metres;
}

/** FOM: PlanarPose, HLAfixedRecord. */
export interface PlanarPose {
  /** Units: m. */
  readonly x: Metres;
  /** Units: m. */
  readonly y: Metres;
  /** Units: rad. */
  readonly heading: Radians;
}

/** FOM: PlanarTwist, HLAfixedRecord. */
export interface PlanarTwist {
  /** Units: m/s. */
  readonly linear: MetresPerSecond;
  /** Units: rad/s. */
  readonly angular: RadiansPerSecond;
}

/** FOM: Radians, HLAfloat64BE in rad. */
export type Radians = number;

/** FOM: RadiansPerSecond, HLAfloat64BE in rad/s. */
export type RadiansPerSecond = number;

/** FOM: Ranges, Metres[0..] as HLAvariableArray. */
export type Ranges = readonly Metres[];

/** FOM: Seconds, HLAfloat64BE in s. */
export type Seconds = number;
