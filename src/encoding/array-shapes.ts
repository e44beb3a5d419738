import { MAX_COUNT } from "../omt/read/cardinality.js";
import type { ArrayType } from "../omt/model.js";
import type { Lengths } from "./checks.js";
import { MAX_LANES } from "./limits.js";
import { type ArrayShape, type TypeShape, unaliased } from "./shape.js";
import type { TextForm } from "./text.js";

const PADDINGS = new Map([
  ["RPRpaddingTo32Array", 4],
  ["RPRpaddingTo64Array", 8],
]);

/** An array with several dimensions is an array of arrays, the first dimension outermost. */
export function arrayShape(type: ArrayType, element: TypeShape): TypeShape {
  const { name, encoding } = type;
  const to = PADDINGS.get(encoding);
  if (to) return { kind: "padding", name, boundary: 1, to };

  const dimensions = type.cardinality.map(lengthsOf);
  let shape = element;
  for (let i = dimensions.length - 1; i >= 0; i--) {
    const lengths = dimensions[i];
    const form = formOf(encoding, lengths, i > 0);
    const text = dimensions.length === 1 ? textFormOf(encoding, form, element) : undefined;
    if (text) return { kind: "text", name, boundary: text === "nullTerminated" ? 1 : 4, form: text, lengths };
    if (!form) return { kind: "custom", name, boundary: Math.max(4, element.boundary) };

    const boundary = Math.max(form === "variable" ? 4 : 1, shape.boundary);
    const lanes = form === "fixed" ? (shape.packing?.lanes ?? 0) * (lengths.min ?? 0) : 0;
    const packing = shape.packing && lanes > 0 && lanes <= MAX_LANES ? { ...shape.packing, lanes } : undefined;
    shape = { kind: "array", name, boundary, packing, form, element: shape, lengths, inner: i > 0 };
  }
  return shape;
}

function lengthsOf({ min, max }: ArrayType["cardinality"][number]): Lengths {
  return { ...(min > 0 && { min }), ...(max !== undefined && max < MAX_COUNT && { max }) };
}

function formOf(encoding: string, { min = 0, max }: Lengths, inner: boolean): ArrayShape["form"] | undefined {
  if (encoding === "HLAvariableArray") return "variable";
  if (encoding === "HLAfixedArray") return min === max ? "fixed" : "variable";
  if (encoding === "RPRlengthlessArray") return min === max ? "fixed" : inner ? undefined : "lengthless";
  return undefined;
}

function textFormOf(encoding: string, form: ArrayShape["form"] | undefined, element: TypeShape): TextForm | undefined {
  const shape = unaliased(element);
  const codec = shape.kind === "builtin" ? shape.codec : undefined;
  if (encoding === "RPRnullTerminatedArray" && (codec === "asciiChar" || codec === "uint8")) return "nullTerminated";
  if (form !== "variable") return undefined;
  return codec === "asciiChar" ? "ascii" : codec === "unicodeChar" ? "unicode" : undefined;
}
