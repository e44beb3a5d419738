import type { Case, VariantShape } from "../encoding/shape.js";
import type { GeneratedFile } from "./file.js";
import { around, block, call, type Code, indented } from "./layout.js";
import { property, returnObject, statement } from "./record-codec.js";
import { access, literal } from "./syntax.js";

/** The methods of a variant's codec. */
export function variantMembers(file: GeneratedFile, variant: VariantShape): Code[] {
  const { discriminant, cases, initial } = variant;
  const chosen = cases.filter(({ tags }) => tags.includes(initial));
  const initials = chosen.map((choice) => property(choice, `${file.codecOf(choice.shape)}.initial()`));
  return [
    block("write(writer, value)", writes(file, variant)),
    block("read(reader)", reads(file, variant)),
    block("initial()", [returnObject([property(discriminant, literal(initial)), ...initials])]),
  ];
}

function writes(file: GeneratedFile, variant: VariantShape): Code[] {
  const { boundary, discriminant, sized, alternativeBoundary } = variant;
  const tag = access("value", discriminant.key);
  const write = (choice: Case): Code => around("return ", transfer(file, "writer", variant, choice), ";");
  return [
    `writer.record(value, ${boundary});`,
    statement(call("writer.field", literal(discriminant.key), tagCodec(file, variant), tag)),
    ...(sized ? [] : [`writer.align(${alternativeBoundary});`]),
    ...branches(variant, tag, write, sized ? [`writer.sizedNothing(${alternativeBoundary});`] : []),
  ];
}

function reads(file: GeneratedFile, variant: VariantShape): Code[] {
  const { boundary, discriminant, sized, alternativeBoundary } = variant;
  const tag = property(discriminant, "tag");
  const read = (choice: Case): Code => returnObject([tag, property(choice, transfer(file, "reader", variant, choice))]);
  const skip = sized ? [`reader.skipSized(${alternativeBoundary});`] : [];
  return [
    `reader.align(${boundary});`,
    around("const tag = ", call("reader.field", literal(discriminant.key), tagCodec(file, variant)), ";"),
    ...(sized ? [] : [`reader.align(${alternativeBoundary});`]),
    ...branches(variant, "tag", read, [...skip, returnObject([tag])]),
  ];
}

function tagCodec(file: GeneratedFile, { discriminant, open }: VariantShape): string {
  return file.codecOf(discriminant.shape) + (open ? ".open" : "");
}

/** The call that reads or writes one alternative. */
function transfer(file: GeneratedFile, side: "reader" | "writer", variant: VariantShape, { key, shape }: Case): Code {
  const part = [literal(key), file.codecOf(shape)];
  const value = side === "writer" ? [access("value", key)] : [];
  if (!variant.sized) return call(`${side}.field`, ...part, ...value);
  return call(`${side}.sized`, ...part, literal(variant.alternativeBoundary), ...value);
}

function branches(variant: VariantShape, tag: string, body: (choice: Case) => Code, otherwise: Code[]): Code[] {
  if (variant.cases.length === 0) return otherwise;
  const clauses = variant.cases.flatMap((choice) =>
    choice.tags.map((value, i) =>
      indented(`case ${literal(value)}:`, i === choice.tags.length - 1 ? [body(choice)] : []),
    ),
  );
  if (otherwise.length > 0 && (variant.open || variant.bare.length > 0)) clauses.push(indented("default:", otherwise));
  return [block(`switch (${tag})`, clauses)];
}
