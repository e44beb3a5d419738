// codecs.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: fish.xml, living-tank.xml

import { type PackedCodec, hla } from "fusim/runtime";
import type { Position, Slope, Velocity } from "./types.js";

export const CelsiusCodec = hla.alias("Celsius", hla.float64BE);

export const CelsiusPerCentimetreCodec = hla.alias("CelsiusPerCentimetre", hla.float64BE);

export const CentimetresCodec = hla.alias("Centimetres", hla.float64BE);

export const CentimetresPerSecondCodec = hla.alias("CentimetresPerSecond", hla.float64BE);

export const CountCodec = hla.alias("Count", hla.int32BE);

export const EnergyCodec = hla.alias("Energy", hla.float64BE);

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

export const SecondsCodec = hla.alias("Seconds", hla.float64BE);

export const SlopeCodec: PackedCodec<Slope> = {
  name: "Slope",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", CelsiusPerCentimetreCodec, value.x);
    writer.field("y", CelsiusPerCentimetreCodec, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", CelsiusPerCentimetreCodec), y: reader.field("y", CelsiusPerCentimetreCodec) };
  },
  initial() {
    return { x: CelsiusPerCentimetreCodec.initial(), y: CelsiusPerCentimetreCodec.initial() };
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

export const VelocityCodec: PackedCodec<Velocity> = {
  name: "Velocity",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", CentimetresPerSecondCodec, value.x);
    writer.field("y", CentimetresPerSecondCodec, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", CentimetresPerSecondCodec), y: reader.field("y", CentimetresPerSecondCodec) };
  },
  initial() {
    return { x: CentimetresPerSecondCodec.initial(), y: CentimetresPerSecondCodec.initial() };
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
