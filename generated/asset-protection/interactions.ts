// interactions.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: asset-protection.xml

import { type ClassInfo, HlaInteraction, hla } from "fusim/runtime";

/** Something has lost all of its health. */
export class Casualty extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Casualty",
    members: [
      ...HlaInteraction.fom.members,
      { name: "victim", property: "victim", codec: hla.unicodeString },
      { name: "kind", property: "kind", codec: hla.unicodeString },
    ],
  };

  declare readonly victim: string;
  declare readonly kind: string;
}
