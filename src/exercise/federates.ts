import { FederateTable, type FederateRow, type MomValues } from "../ui/viewer/federate-table.js";

/** The federates of an exercise, which has no master to set the pace. */
export class ExerciseFederates extends FederateTable {
  regulates(name: string): boolean {
    return this.federates.some((each) => each.HLAfederateName === name && each.HLAtimeRegulating === true);
  }

  /** While a constrained federate waits for a grant: the regulating one at work whose messages may come earliest. */
  override get bottleneck(): FederateRow | undefined {
    const isAdvancing = (each: MomValues): boolean => each.HLAtimeManagerState === "TimeAdvancing";
    if (!this.federates.some((each) => each.HLAtimeConstrained === true && isAdvancing(each))) return undefined;
    const boundOf = (each: MomValues): number =>
      (this.secondsIn(each.HLAlogicalTime) ?? 0) + (this.secondsIn(each.HLAlookahead) ?? 0);
    const [slowest] = this.federates
      .filter((each) => each.HLAtimeRegulating === true && !isAdvancing(each))
      .sort((a, b) => boundOf(a) - boundOf(b));
    return this.rows.find(({ name }) => name === slowest?.HLAfederateName);
  }
}
