// codecs.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: foraging.xml

import { type PackedCodec, hla } from "fusim/runtime";
import type { Place } from "./types.js";

export const MetresCodec = hla.alias("Metres", hla.float64BE);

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

export const RadiansCodec = hla.alias("Radians", hla.float64BE);
