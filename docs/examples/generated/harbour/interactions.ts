// interactions.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: harbour.xml

import { type ClassInfo, HlaInteraction, hla } from "fusim/runtime";

export class Hail extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Hail",
    members: [...HlaInteraction.fom.members, { name: "text", property: "text", codec: hla.unicodeString }],
  };

  declare readonly text: string;
}

export class Horn extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Horn",
    members: HlaInteraction.fom.members,
  };
}
