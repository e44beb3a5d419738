// codecs.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: mind-storm.xml, physics.xml

import { type PackedCodec, hla } from "fusim/runtime";
import type { BodyImpulse, BodyPosition, BodyVelocity } from "./types.js";

export const BodyAngleCodec = hla.alias("BodyAngle", hla.float64BE);

export const BodyCoefficientCodec = hla.alias("BodyCoefficient", hla.float64BE);

export const BodyImpulseCodec: PackedCodec<BodyImpulse> = {
  name: "BodyImpulse",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", BodyMomentumCodec, value.x);
    writer.field("y", BodyMomentumCodec, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", BodyMomentumCodec), y: reader.field("y", BodyMomentumCodec) };
  },
  initial() {
    return { x: BodyMomentumCodec.initial(), y: BodyMomentumCodec.initial() };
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

export const BodyLengthCodec = hla.alias("BodyLength", hla.float64BE);

export const BodyMassCodec = hla.alias("BodyMass", hla.float64BE);

export const BodyMomentumCodec = hla.alias("BodyMomentum", hla.float64BE);

export const BodyPositionCodec: PackedCodec<BodyPosition> = {
  name: "BodyPosition",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", BodyLengthCodec, value.x);
    writer.field("y", BodyLengthCodec, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", BodyLengthCodec), y: reader.field("y", BodyLengthCodec) };
  },
  initial() {
    return { x: BodyLengthCodec.initial(), y: BodyLengthCodec.initial() };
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

export const BodySpeedCodec = hla.alias("BodySpeed", hla.float64BE);

export const BodySpinCodec = hla.alias("BodySpin", hla.float64BE);

export const BodyVelocityCodec: PackedCodec<BodyVelocity> = {
  name: "BodyVelocity",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", BodySpeedCodec, value.x);
    writer.field("y", BodySpeedCodec, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", BodySpeedCodec), y: reader.field("y", BodySpeedCodec) };
  },
  initial() {
    return { x: BodySpeedCodec.initial(), y: BodySpeedCodec.initial() };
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
