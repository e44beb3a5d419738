// codecs.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: go-team.xml

import { type PackedCodec, hla } from "fusim/runtime";
import type { GoPosition } from "./types.js";

export const GoCountCodec = hla.alias("GoCount", hla.int32BE);

export const GoNumberCodec = hla.alias("GoNumber", hla.float64BE);

export const GoPositionCodec: PackedCodec<GoPosition> = {
  name: "GoPosition",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", GoNumberCodec, value.x);
    writer.field("y", GoNumberCodec, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", GoNumberCodec), y: reader.field("y", GoNumberCodec) };
  },
  initial() {
    return { x: GoNumberCodec.initial(), y: GoNumberCodec.initial() };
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

export const GoStrokeCodec = hla.variableArray("GoStroke", GoPositionCodec);
