// interactions.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: go-team.xml

import { type ClassInfo, HlaInteraction, hla } from "fusim/runtime";
import { GoCountCodec } from "./codecs.js";
import type { GoCount } from "./types.js";

export class Alliance extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Alliance",
    members: [
      ...HlaInteraction.fom.members,
      { name: "team", property: "team", codec: hla.unicodeString },
      { name: "change", property: "change", codec: hla.unicodeString },
      { name: "side", property: "side", codec: hla.unicodeString },
    ],
  };

  declare readonly team: string;
  /** joins or leaves. */
  declare readonly change: string;
  /** The alliance, with that team in it. */
  declare readonly side: string;
}

export class Chat extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Chat",
    members: [
      ...HlaInteraction.fom.members,
      { name: "player", property: "player", codec: hla.unicodeString },
      { name: "text", property: "text", codec: hla.unicodeString },
    ],
  };

  declare readonly player: string;
  declare readonly text: string;
}

/** What a person does on their page. It is a live command, so the run keeps it. */
export class GoCommand extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.GoCommand",
    members: [
      ...HlaInteraction.fom.members,
      { name: "player", property: "player", codec: hla.unicodeString },
      { name: "action", property: "action", codec: hla.unicodeString },
      { name: "detail", property: "detail", codec: hla.unicodeString },
    ],
  };

  declare readonly player: string;
  /** sit, stand, place, pass, offer, withdraw, leave or say. */
  declare readonly action: string;
  /** The point, the other team or the text. */
  declare readonly detail: string;
}

export class Move extends HlaInteraction {
  static override readonly fom: ClassInfo = {
    name: "HLAinteractionRoot.Move",
    members: [
      ...HlaInteraction.fom.members,
      { name: "player", property: "player", codec: hla.unicodeString },
      { name: "point", property: "point", codec: hla.unicodeString },
      { name: "outcome", property: "outcome", codec: hla.unicodeString },
      { name: "captured", property: "captured", codec: GoCountCodec },
    ],
  };

  declare readonly player: string;
  /** Such as 1:D4. A pass has none. */
  declare readonly point: string;
  /** placed, passed, or why it was refused: taken, suicide, ko, cooling, stock or nowhere. */
  declare readonly outcome: string;
  declare readonly captured: GoCount;
}
