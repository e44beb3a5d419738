// types.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: go-team.xml

/** FOM: GoCount, HLAinteger32BE. */
export type GoCount = number;

/** FOM: GoNumber, HLAfloat64BE. */
export type GoNumber = number;

/** FOM: GoPosition, HLAfixedRecord. */
export interface GoPosition {
  readonly x: GoNumber;
  readonly y: GoNumber;
}

/** FOM: GoStroke, GoPosition[0..] as HLAvariableArray. */
export type GoStroke = readonly GoPosition[];
