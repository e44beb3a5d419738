// objects.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: traffic.xml

import { type ClassInfo, HlaObject, hla } from "fusim/runtime";
import {
  CountCodec,
  CourseCodec,
  MetresCodec,
  MetresPerSecondCodec,
  OrdinalCodec,
  PositionCodec,
  RadiansCodec,
  SecondsCodec,
} from "./codecs.js";
import type { Count, Course, Metres, MetresPerSecond, Ordinal, Position, Radians, Seconds } from "./types.js";

/** A car, on the road or parked beside it. */
export class Car extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Car",
    members: [
      ...HlaObject.fom.members,
      { name: "position", property: "position", codec: PositionCodec },
      { name: "heading", property: "heading", codec: RadiansCodec },
      { name: "speed", property: "speed", codec: MetresPerSecondCodec },
      { name: "road", property: "road", codec: hla.unicodeString },
      { name: "along", property: "along", codec: MetresCodec },
      { name: "parked", property: "parked", codec: hla.boolean },
      { name: "informed", property: "informed", codec: hla.boolean },
    ],
  };

  /** Where its middle is. */
  get position(): Position {
    return this.$columns[0].get(this.$row) as Position;
  }

  set position(value: Position) {
    this.$columns[0].set(this.$row, value);
  }

  /** The way it faces, anticlockwise from east. Units: rad. */
  get heading(): Radians {
    return this.$columns[1].get(this.$row) as Radians;
  }

  set heading(value: Radians) {
    this.$columns[1].set(this.$row, value);
  }

  /** How fast it goes. Units: m/s. */
  get speed(): MetresPerSecond {
    return this.$columns[2].get(this.$row) as MetresPerSecond;
  }

  set speed(value: MetresPerSecond) {
    this.$columns[2].set(this.$row, value);
  }

  /** The id of the road that its front is on. */
  get road(): string {
    return this.$columns[3].get(this.$row) as string;
  }

  set road(value: string) {
    this.$columns[3].set(this.$row, value);
  }

  /** How far its front is along that road. Negative, from the end, when it drives towards the start. Units: m. */
  get along(): Metres {
    return this.$columns[4].get(this.$row) as Metres;
  }

  set along(value: Metres) {
    this.$columns[4].set(this.$row, value);
  }

  /** It is off the road, and in nobody's way. */
  get parked(): boolean {
    return this.$columns[5].get(this.$row) as boolean;
  }

  set parked(value: boolean) {
    this.$columns[5].set(this.$row, value);
  }

  /** It sends and hears reports. */
  get informed(): boolean {
    return this.$columns[6].get(this.$row) as boolean;
  }

  set informed(value: boolean) {
    this.$columns[6].set(this.$row, value);
  }
}

/** A stretch of street between two junctions. Its id is that of its way on the map, a dash and a number. */
export class Road extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.Road",
    members: [
      ...HlaObject.fom.members,
      { name: "street", property: "street", codec: hla.unicodeString },
      { name: "course", property: "course", codec: CourseCodec },
      { name: "start", property: "start", codec: OrdinalCodec },
      { name: "end", property: "end", codec: OrdinalCodec },
      { name: "forwardLimit", property: "forwardLimit", codec: MetresPerSecondCodec },
      { name: "backwardLimit", property: "backwardLimit", codec: MetresPerSecondCodec },
      { name: "rank", property: "rank", codec: OrdinalCodec },
      { name: "width", property: "width", codec: MetresCodec },
      { name: "blocked", property: "blocked", codec: hla.boolean },
    ],
  };

  /** Its name, if it has one. */
  get street(): string {
    return this.$columns[0].get(this.$row) as string;
  }

  set street(value: string) {
    this.$columns[0].set(this.$row, value);
  }

  /** Its middle line, from its start to its end. */
  get course(): Course {
    return this.$columns[1].get(this.$row) as Course;
  }

  set course(value: Course) {
    this.$columns[1].set(this.$row, value);
  }

  /** The number of the junction where it starts. */
  get start(): Ordinal {
    return this.$columns[2].get(this.$row) as Ordinal;
  }

  set start(value: Ordinal) {
    this.$columns[2].set(this.$row, value);
  }

  /** The number of the junction where it ends. */
  get end(): Ordinal {
    return this.$columns[3].get(this.$row) as Ordinal;
  }

  set end(value: Ordinal) {
    this.$columns[3].set(this.$row, value);
  }

  /** The speed limit from its start to its end. Units: m/s. */
  get forwardLimit(): MetresPerSecond {
    return this.$columns[4].get(this.$row) as MetresPerSecond;
  }

  set forwardLimit(value: MetresPerSecond) {
    this.$columns[4].set(this.$row, value);
  }

  /** The speed limit the other way, or 0 on a one-way street. Units: m/s. */
  get backwardLimit(): MetresPerSecond {
    return this.$columns[5].get(this.$row) as MetresPerSecond;
  }

  set backwardLimit(value: MetresPerSecond) {
    this.$columns[5].set(this.$row, value);
  }

  /** Cars give way to those on a road of a higher rank. */
  get rank(): Ordinal {
    return this.$columns[6].get(this.$row) as Ordinal;
  }

  set rank(value: Ordinal) {
    this.$columns[6].set(this.$row, value);
  }

  /** How wide it is drawn. Units: m. */
  get width(): Metres {
    return this.$columns[7].get(this.$row) as Metres;
  }

  set width(value: Metres) {
    this.$columns[7].set(this.$row, value);
  }

  /** No car may enter it. */
  get blocked(): boolean {
    return this.$columns[8].get(this.$row) as boolean;
  }

  set blocked(value: boolean) {
    this.$columns[8].set(this.$row, value);
  }
}

/** Measures of all cars at one time. */
export class TrafficStatistics extends HlaObject {
  static override readonly fom: ClassInfo = {
    name: "HLAobjectRoot.TrafficStatistics",
    members: [
      ...HlaObject.fom.members,
      { name: "driving", property: "driving", codec: CountCodec },
      { name: "meanSpeed", property: "meanSpeed", codec: MetresPerSecondCodec },
      { name: "informedTripTime", property: "informedTripTime", codec: SecondsCodec },
      { name: "uninformedTripTime", property: "uninformedTripTime", codec: SecondsCodec },
    ],
  };

  /** How many are on the road. */
  get driving(): Count {
    return this.$columns[0].get(this.$row) as Count;
  }

  set driving(value: Count) {
    this.$columns[0].set(this.$row, value);
  }

  /** Their mean speed. Units: m/s. */
  get meanSpeed(): MetresPerSecond {
    return this.$columns[1].get(this.$row) as MetresPerSecond;
  }

  set meanSpeed(value: MetresPerSecond) {
    this.$columns[1].set(this.$row, value);
  }

  /** The mean duration of the trips that informed cars have completed, or NaN. Units: s. */
  get informedTripTime(): Seconds {
    return this.$columns[2].get(this.$row) as Seconds;
  }

  set informedTripTime(value: Seconds) {
    this.$columns[2].set(this.$row, value);
  }

  /** The same for the other cars. Units: s. */
  get uninformedTripTime(): Seconds {
    return this.$columns[3].get(this.$row) as Seconds;
  }

  set uninformedTripTime(value: Seconds) {
    this.$columns[3].set(this.$row, value);
  }
}
