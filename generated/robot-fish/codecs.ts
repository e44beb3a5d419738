// codecs.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, robot-fish.xml

import { type PackedCodec, hla } from "fusim/runtime";
import type { Position, WheelSpeeds } from "./types.js";

export const CentimetresCodec = hla.alias("Centimetres", hla.float64BE);

export const CentimetresPerSecondCodec = hla.alias("CentimetresPerSecond", hla.float64BE);

export const FractionCodec = hla.alias("Fraction", hla.float64BE);

export const PositionCodec: PackedCodec<Position> = {
  name: "Position",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", CentimetresCodec, value.x);
    writer.field("y", CentimetresCodec, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", CentimetresCodec), y: reader.field("y", CentimetresCodec) };
  },
  initial() {
    return { x: CentimetresCodec.initial(), y: CentimetresCodec.initial() };
  },
  packed: {
    array: Float64Array,
    lanes: 2,
    littleEndian: false,
    load(array, at) {
      return { x: array[at], y: array[at + 1] };
    },
    store(array, at, value) {
      hla.checkRecord(value);
      array[at] = hla.asFloat64(value.x, "x");
      array[at + 1] = hla.asFloat64(value.y, "y");
    },
  },
};

export const RadiansCodec = hla.alias("Radians", hla.float64BE);

export const WheelSpeedsCodec: PackedCodec<WheelSpeeds> = {
  name: "WheelSpeeds",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("left", CentimetresPerSecondCodec, value.left);
    writer.field("right", CentimetresPerSecondCodec, value.right);
  },
  read(reader) {
    reader.align(8);
    return {
      left: reader.field("left", CentimetresPerSecondCodec),
      right: reader.field("right", CentimetresPerSecondCodec),
    };
  },
  initial() {
    return { left: CentimetresPerSecondCodec.initial(), right: CentimetresPerSecondCodec.initial() };
  },
  packed: {
    array: Float64Array,
    lanes: 2,
    littleEndian: false,
    load(array, at) {
      return { left: array[at], right: array[at + 1] };
    },
    store(array, at, value) {
      hla.checkRecord(value);
      array[at] = hla.asFloat64(value.left, "left");
      array[at + 1] = hla.asFloat64(value.right, "right");
    },
  },
};
