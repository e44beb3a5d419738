import fc from "fast-check";
import { unaliased } from "../../src/encoding/shape.js";

const DEEPEST = 8;
const ascii = fc.integer({ min: 1, max: 127 }).map((code) => String.fromCharCode(code));
const unicode = fc.integer({ min: 0, max: 0xffff }).map((code) => String.fromCharCode(code));

function builtin({ codec, boundary, value }) {
  if (codec.startsWith("float")) return boundary === 4 ? fc.float() : fc.double();
  if (value === "boolean") return fc.boolean();
  if (value === "Uint8Array") return fc.uint8Array();
  if (value === "string") {
    const unit = codec.startsWith("ascii") ? ascii : unicode;
    return codec.endsWith("Char") ? unit : fc.string({ unit });
  }
  const span = 2n ** BigInt(boundary * 8);
  const min = codec.startsWith("int") ? -span / 2n : 0n;
  return fc.bigInt({ min, max: min + span - 1n }).map((whole) => (value === "bigint" ? whole : Number(whole)));
}

const exactly = (length, element) => fc.array(element, { minLength: length, maxLength: length });
const fields = (entries) =>
  fc.tuple(...entries.map(([key, value]) => value.map((part) => [key, part]))).map(Object.fromEntries);

function record(shape, inner) {
  const rule = shape.fields.find(({ length }) => length)?.length;
  return fc.nat(3).chain((given) =>
    fields(
      shape.fields.map(({ key, shape, length }) => {
        if (length) return [key, exactly(length.rule === "count" ? given : (given + 1) ** 2, inner(length.element))];
        return [key, key === rule?.from ? fc.constant(given) : inner(shape)];
      }),
    ),
  );
}

function variant({ discriminant, cases, bare, initial }, inner, shallow) {
  const choices = [...cases.map(({ tags }) => tags), bare].filter((tags) => tags.length > 0);
  const tag = shallow ? fc.constant(initial) : fc.constantFrom(...choices).chain((tags) => fc.constantFrom(...tags));
  return tag.chain((chosen) =>
    fields([
      [discriminant.key, fc.constant(chosen)],
      ...cases.filter(({ tags }) => tags.includes(chosen)).map(({ key, shape }) => [key, inner(shape)]),
    ]),
  );
}

/** Random values of a data type. */
export function valuesOf(declared, depth = 0) {
  const shape = unaliased(declared);
  const inner = (part) => valuesOf(part, depth + 1);
  const { min = 0, max = Infinity } = shape.lengths ?? {};
  const lengths = { minLength: min, maxLength: Math.min(max, min + 3) };
  switch (shape.kind) {
    case "builtin":
      return builtin(shape);
    case "text":
      return fc.string({ unit: shape.form === "unicode" ? unicode : ascii, ...lengths });
    case "enumeration": {
      // Where two enumerators share a value, only the first can come back.
      const firstNames = new Map(shape.enumerators.toReversed().map(([name, code]) => [code, name]));
      return fc.constantFrom(...firstNames.values());
    }
    case "array": {
      const weightless = shape.form === "lengthless" && shape.element.fields?.length === 0;
      return min === 0 && (depth > DEEPEST || weightless) ? fc.constant([]) : fc.array(inner(shape.element), lengths);
    }
    case "padding":
      return fc.constant([]);
    case "record":
      return record(shape, inner);
    case "variant":
      return variant(shape, inner, depth > DEEPEST);
    case "custom":
      return fc.uint8Array({ minLength: shape.size ?? 0, maxLength: shape.size ?? 8 });
  }
}

export const toHex = (bytes) => Buffer.from(bytes).toString("hex");
export const fromHex = (hex) => Buffer.from(hex.replaceAll(" ", ""), "hex");
