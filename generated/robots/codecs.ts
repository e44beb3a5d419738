// codecs.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: robots.xml

import { type PackedCodec, hla } from "fusim/runtime";
import type { Place, PlanarPose, PlanarTwist } from "./types.js";

export const CountCodec = hla.alias("Count", hla.int32BE);

export const MetresCodec = hla.alias("Metres", hla.float64BE);

export const MetresPerSecondCodec = hla.alias("MetresPerSecond", hla.float64BE);

export const PlaceCodec: PackedCodec<Place> = {
  name: "Place",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", MetresCodec, value.x);
    writer.field("y", MetresCodec, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", MetresCodec), y: reader.field("y", MetresCodec) };
  },
  initial() {
    return { x: MetresCodec.initial(), y: MetresCodec.initial() };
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

export const PlanarPoseCodec: PackedCodec<PlanarPose> = {
  name: "PlanarPose",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", MetresCodec, value.x);
    writer.field("y", MetresCodec, value.y);
    writer.field("heading", RadiansCodec, value.heading);
  },
  read(reader) {
    reader.align(8);
    return {
      x: reader.field("x", MetresCodec),
      y: reader.field("y", MetresCodec),
      heading: reader.field("heading", RadiansCodec),
    };
  },
  initial() {
    return { x: MetresCodec.initial(), y: MetresCodec.initial(), heading: RadiansCodec.initial() };
  },
  packed: {
    array: Float64Array,
    lanes: 3,
    littleEndian: false,
    load(array, at) {
      return { x: array[at], y: array[at + 1], heading: array[at + 2] };
    },
    store(array, at, value) {
      hla.checkRecord(value);
      array[at] = hla.asFloat64(value.x, "x");
      array[at + 1] = hla.asFloat64(value.y, "y");
      array[at + 2] = hla.asFloat64(value.heading, "heading");
    },
  },
};

export const PlanarTwistCodec: PackedCodec<PlanarTwist> = {
  name: "PlanarTwist",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("linear", MetresPerSecondCodec, value.linear);
    writer.field("angular", RadiansPerSecondCodec, value.angular);
  },
  read(reader) {
    reader.align(8);
    return {
      linear: reader.field("linear", MetresPerSecondCodec),
      angular: reader.field("angular", RadiansPerSecondCodec),
    };
  },
  initial() {
    return { linear: MetresPerSecondCodec.initial(), angular: RadiansPerSecondCodec.initial() };
  },
  packed: {
    array: Float64Array,
    lanes: 2,
    littleEndian: false,
    load(array, at) {
      return { linear: array[at], angular: array[at + 1] };
    },
    store(array, at, value) {
      hla.checkRecord(value);
      array[at] = hla.asFloat64(value.linear, "linear");
      array[at + 1] = hla.asFloat64(value.angular, "angular");
    },
  },
};

export const RadiansCodec = hla.alias("Radians", hla.float64BE);

export const RadiansPerSecondCodec = hla.alias("RadiansPerSecond", hla.float64BE);

export const RangesCodec = hla.variableArray("Ranges", MetresCodec);

export const SecondsCodec = hla.alias("Seconds", hla.float64BE);
