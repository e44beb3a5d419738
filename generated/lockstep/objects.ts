// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: lockstep.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";

/** Four numbers. At step s, attribute k of object i is s + i + k. */
export class Sample extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Sample",
    members: [
      ...HlaObject.fom.members,
      { name: "x", property: "x", codec: hla.float64BE },
      { name: "y", property: "y", codec: hla.float64BE },
      { name: "heading", property: "heading", codec: hla.float64BE },
      { name: "speed", property: "speed", codec: hla.float64BE },
    ],
  };

  /** Attribute 0. */
  get x(): number {
    return this.$columns[0].get(this.$row) as number;
  }

  set x(value: number) {
    this.$columns[0].set(this.$row, value);
  }

  /** Attribute 1. */
  get y(): number {
    return this.$columns[1].get(this.$row) as number;
  }

  set y(value: number) {
    this.$columns[1].set(this.$row, value);
  }

  /** Attribute 2. */
  get heading(): number {
    return this.$columns[2].get(this.$row) as number;
  }

  set heading(value: number) {
    this.$columns[2].set(this.$row, value);
  }

  /** Attribute 3. */
  get speed(): number {
    return this.$columns[3].get(this.$row) as number;
  }

  set speed(value: number) {
    this.$columns[3].set(this.$row, value);
  }
}
