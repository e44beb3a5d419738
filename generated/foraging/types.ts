// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: foraging.xml

/** FOM: Metres, HLAfloat64BE in m. */
export type Metres = number;

/** FOM: Place, HLAfixedRecord. */
export interface Place {
  /** Units: m. */
  readonly x: Metres;
  /** Units: m. */
  readonly y: Metres;
}

/** FOM: Radians, HLAfloat64BE in rad. */
export type Radians = number;
