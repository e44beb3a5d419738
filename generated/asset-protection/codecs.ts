// codecs.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// Source: asset-protection.xml

import { type PackedCodec, hla } from "fusim/runtime";
import type { Goal, Position } from "./types.js";

export const GoalCodec = hla.enumeration<Goal>("Goal", hla.int32BE, [
  ["PATROL", 0],
  ["ATTACK", 1],
  ["DEFEND", 2],
  ["HEAL", 3],
]);

export const PositionCodec: PackedCodec<Position> = {
  name: "Position",
  boundary: 8,
  write(writer, value) {
    writer.record(value, 8);
    writer.field("x", hla.float64BE, value.x);
    writer.field("y", hla.float64BE, value.y);
  },
  read(reader) {
    reader.align(8);
    return { x: reader.field("x", hla.float64BE), y: reader.field("y", hla.float64BE) };
  },
  initial() {
    return { x: hla.float64BE.initial(), y: hla.float64BE.initial() };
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
