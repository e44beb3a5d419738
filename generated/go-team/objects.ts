// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: go-team.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";
import { GoCountCodec, GoNumberCodec, GoPositionCodec, GoStrokeCodec } from "./codecs.js";
import type { GoCount, GoNumber, GoPosition, GoStroke } from "./types.js";

/** Its lines, as one stroke in the host's picture, where the boards lie side by side. */
export class Board extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Board",
    members: [...HlaObject.fom.members, { name: "stroke", property: "stroke", codec: GoStrokeCodec }],
  };

  get stroke(): GoStroke {
    return this.$columns[0].get(this.$row) as GoStroke;
  }

  set stroke(value: GoStroke) {
    this.$columns[0].set(this.$row, value);
  }
}

export class Game extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Game",
    members: [
      ...HlaObject.fom.members,
      { name: "phase", property: "phase", codec: hla.unicodeString },
      { name: "result", property: "result", codec: hla.unicodeString },
      { name: "stones", property: "stones", codec: GoCountCodec },
      { name: "captured", property: "captured", codec: GoCountCodec },
    ],
  };

  /** waiting, playing or over. */
  get phase(): string {
    return this.$columns[0].get(this.$row) as string;
  }

  set phase(value: string) {
    this.$columns[0].set(this.$row, value);
  }

  /** Who has won. */
  get result(): string {
    return this.$columns[1].get(this.$row) as string;
  }

  set result(value: string) {
    this.$columns[1].set(this.$row, value);
  }

  /** On all boards. */
  get stones(): GoCount {
    return this.$columns[2].get(this.$row) as GoCount;
  }

  set stones(value: GoCount) {
    this.$columns[2].set(this.$row, value);
  }

  /** Since the start. */
  get captured(): GoCount {
    return this.$columns[3].get(this.$row) as GoCount;
  }

  set captured(value: GoCount) {
    this.$columns[3].set(this.$row, value);
  }
}

export class Player extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Player",
    members: [
      ...HlaObject.fom.members,
      { name: "team", property: "team", codec: hla.unicodeString },
      { name: "seated", property: "seated", codec: hla.boolean },
      { name: "passed", property: "passed", codec: hla.boolean },
    ],
  };

  get team(): string {
    return this.$columns[0].get(this.$row) as string;
  }

  set team(value: string) {
    this.$columns[0].set(this.$row, value);
  }

  /** Whether a person plays, and not a bot. */
  get seated(): boolean {
    return this.$columns[1].get(this.$row) as boolean;
  }

  set seated(value: boolean) {
    this.$columns[1].set(this.$row, value);
  }

  get passed(): boolean {
    return this.$columns[2].get(this.$row) as boolean;
  }

  set passed(value: boolean) {
    this.$columns[2].set(this.$row, value);
  }
}

/** Its id is its board and point, such as 1:D4. */
export class Stone extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Stone",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: GoPositionCodec },
      { name: "team", property: "team", codec: hla.unicodeString },
      { name: "player", property: "player", codec: hla.unicodeString },
      { name: "colour", property: "colour", codec: hla.unicodeString },
    ],
  };

  /** In the host's picture. */
  get position(): GoPosition {
    return this.$columns[0].get(this.$row) as GoPosition;
  }

  set position(value: GoPosition) {
    this.$columns[0].set(this.$row, value);
  }

  get team(): string {
    return this.$columns[1].get(this.$row) as string;
  }

  set team(value: string) {
    this.$columns[1].set(this.$row, value);
  }

  get player(): string {
    return this.$columns[2].get(this.$row) as string;
  }

  set player(value: string) {
    this.$columns[2].set(this.$row, value);
  }

  get colour(): string {
    return this.$columns[3].get(this.$row) as string;
  }

  set colour(value: string) {
    this.$columns[3].set(this.$row, value);
  }
}

export class Team extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Team",
    members: [
      ...HlaObject.fom.members,
      { name: "stock", property: "stock", codec: GoCountCodec },
      { name: "side", property: "side", codec: hla.unicodeString },
      { name: "score", property: "score", codec: GoNumberCodec },
    ],
  };

  /** The stones that it has left for all boards. */
  get stock(): GoCount {
    return this.$columns[0].get(this.$row) as GoCount;
  }

  set stock(value: GoCount) {
    this.$columns[0].set(this.$row, value);
  }

  /** The teams of its alliance with + between, or its own name. */
  get side(): string {
    return this.$columns[1].get(this.$row) as string;
  }

  set side(value: string) {
    this.$columns[1].set(this.$row, value);
  }

  /** Its area, if the game ended now. */
  get score(): GoNumber {
    return this.$columns[2].get(this.$row) as GoNumber;
  }

  set score(value: GoNumber) {
    this.$columns[2].set(this.$row, value);
  }
}
