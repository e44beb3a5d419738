// interactions.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: foraging.xml

import { type ClassInfo, HlaInteraction, hla } from "fusim/runtime";

/** The forager that sends this asks for so much of an item. */
export class Eat extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Eat",
    members: [
      ...HlaInteraction.fom.members,
      { name: "food", property: "food", codec: hla.unicodeString },
      { name: "amount", property: "amount", codec: hla.float64BE },
    ],
  };

  declare readonly food: string;
  declare readonly amount: number;
}

/** What a forager has got of the item that sends this. */
export class Meal extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Meal",
    members: [
      ...HlaInteraction.fom.members,
      { name: "forager", property: "forager", codec: hla.unicodeString },
      { name: "amount", property: "amount", codec: hla.float64BE },
    ],
  };

  declare readonly forager: string;
  declare readonly amount: number;
}
