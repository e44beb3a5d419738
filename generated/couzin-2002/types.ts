// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: couzin-2002.xml

/** FOM: Coordinates, HLAfixedRecord. */
export interface Coordinates {
  readonly x: number;
  readonly y: number;
  readonly z: number;
}
