import fc from "fast-check";
import { columnOf } from "../../../src/rti/batch.js";

const handle = fc.oneof(fc.nat(300), fc.maxSafeNat());
const text = fc.string({ unit: "grapheme" });
const bytes = fc.oneof(
  { weight: 20, arbitrary: fc.uint8Array() },
  { weight: 1, arbitrary: fc.integer({ min: 2000, max: 70_000 }).map((size) => new Uint8Array(size).fill(size)) },
);

const batch = fc
  .oneof(fc.array(handle, { minLength: 1 }), fc.constantFrom([1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 3, 4, 5, 6, 7, 9]))
  .chain((objects) => {
    const each = { minLength: objects.length, maxLength: objects.length };
    const values = fc.oneof(fc.array(bytes, each), fc.array(fc.uint8Array({ minLength: 3, maxLength: 3 }), each));
    const column = fc.tuple(handle, values).map(([attribute, values]) => {
      const column = columnOf(attribute, values);
      return { ...column, bytes: new Uint8Array(column.bytes) };
    });
    return fc.array(column, { maxLength: 3 }).map((columns) => ({ objects: Float64Array.from(objects), columns }));
  });

const kinds = {
  flag: fc.boolean(),
  number: fc.double(),
  handle,
  handles: fc.array(handle),
  text,
  texts: fc.array(text),
  bytes,
  values: fc.array(fc.tuple(handle, bytes)).map((entries) => new Map(entries)),
  batch,
  json: fc.jsonValue({ maxDepth: 2 }).map((value) => JSON.parse(JSON.stringify(value))),
};

const argument = (kind) => (kind.endsWith("?") ? fc.option(kinds[kind.slice(0, -1)], { nil: undefined }) : kinds[kind]);

/** Any message of a table, with those that carry batches well represented. */
export function messageOf(table) {
  return fc.oneof(
    ...Object.entries(table).map(([name, { args }]) => ({
      weight: Object.values(args).includes("batch") ? 30 : 1,
      arbitrary: fc.tuple(...Object.values(args).map(argument)).map((args) => ({ name, args })),
    })),
  );
}
