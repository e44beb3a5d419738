// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: traffic.xml

/** FOM: Count, HLAinteger32BE. */
export type Count = number;

/**
 * East and north of the middle of the map.
 *
 * FOM: Position, HLAfixedRecord.
 */
export interface Position {
  /** Units: m. */
  readonly x: Metres;
  /** Units: m. */
  readonly y: Metres;
}

/** FOM: Course, Position[0..] as HLAvariableArray. */
export type Course = readonly Position[];

/** FOM: Metres, HLAfloat64BE in m. */
export type Metres = number;

/** FOM: MetresPerSecond, HLAfloat64BE in m/s. */
export type MetresPerSecond = number;

/** FOM: Ordinal, HLAinteger32BE. */
export type Ordinal = number;

/** FOM: Radians, HLAfloat64BE in rad. */
export type Radians = number;

/** FOM: Seconds, HLAfloat64BE in s. */
export type Seconds = number;
