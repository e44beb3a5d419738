// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: harbour.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";

export class Boat extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Boat",
    members: [...HlaObject.fom.members, { name: "x", property: "x", codec: hla.float64BE }],
  };

  /** Metres along the canal. */
  get x(): number {
    return this.$columns[0].get(this.$row) as number;
  }

  set x(value: number) {
    this.$columns[0].set(this.$row, value);
  }
}
