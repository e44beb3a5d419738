// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: asset-protection.xml

/** FOM: Goal, an enumeration of HLAinteger32BE. */
export type Goal = "PATROL" | "ATTACK" | "DEFEND" | "HEAL";

/** FOM: Position, HLAfixedRecord. */
export interface Position {
  readonly x: number;
  readonly y: number;
}
