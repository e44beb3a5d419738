import { type InterfaceDeclarationStructure, StructureKind } from "ts-morph";
import {
  type ShapePart,
  type RecordShape,
  type TypeShape,
  type Tag,
  unaliased,
  type VariantShape,
} from "../encoding/shape.js";
import type { DataType } from "../omt/model.js";
import type { GeneratedFile } from "./file.js";
import { INDENT, WIDTH } from "./layout.js";
import type { CodePlan, TypePlan } from "./plan.js";
import { docs, literal, typeKey } from "./syntax.js";

/** types.ts: the TypeScript type of each data type. */
export function addTypes(file: GeneratedFile): void {
  for (const planned of file.plan.types.values()) {
    const { shape, identifier: name, definition } = planned;
    const common = { name, isExported: true, docs: docs(0, definition.semantics, origin(planned)) };
    if (shape.kind === "record" && shape.fields.length > 0) {
      file.add({ kind: StructureKind.Interface, ...common, properties: fieldsOf(file, shape) });
    } else {
      const type = union(membersOf(file, shape), `export type ${name} = ;`.length);
      file.add({ kind: StructureKind.TypeAlias, ...common, type });
    }
  }
}

/** A sentence for the doc comment of anything that has this shape. */
function unitsOf(plan: CodePlan, shape: TypeShape | undefined): string | undefined {
  if (shape?.kind !== "alias") return undefined;
  const definition = plan.types.get(shape.name)?.definition;
  const units = definition?.kind === "simple" ? definition.units : undefined;
  return units && !/^N\/?A$/.test(units) ? `Units: ${units}.` : unitsOf(plan, shape.target);
}

/** The semantics of a field or a member, with its units. */
export function describe(plan: CodePlan, depth: number, semantics: string | undefined, shape?: TypeShape): string[] {
  const units = unitsOf(plan, shape);
  const [text] = docs(depth, semantics);
  return docs(depth, [text && units ? text.replace(/\.?$/, ".") : text, units].join(" "));
}

function origin({ definition, shape }: TypePlan): string {
  const custom = shape.kind === "custom" ? " Raw bytes until a codec is registered for it." : "";
  return `FOM: ${definition.name}, ${summary(definition)}.${custom}`;
}

function summary(type: DataType): string {
  switch (type.kind) {
    case "basic":
      return `${type.bits} bits, ${type.endian.toLowerCase()}-endian`;
    case "simple":
      return type.units && type.units !== "NA" ? `${type.representation} in ${type.units}` : type.representation;
    case "enumerated":
      return `an enumeration of ${type.representation}`;
    case "array": {
      const ranges = type.cardinality.map(({ min, max }) => (min === max ? `[${min}]` : `[${min}..${max ?? ""}]`));
      return `${type.element}${ranges.join("")} as ${type.encoding}`;
    }
    default:
      return type.encoding;
  }
}

function fieldsOf(file: GeneratedFile, { fields }: RecordShape): InterfaceDeclarationStructure["properties"] {
  return fields.map(({ key, shape, semantics }) => ({
    name: typeKey(key),
    type: file.typeOf(shape),
    isReadonly: true,
    hasQuestionToken: shape.kind === "padding",
    docs: describe(file.plan, 1, semantics, shape),
  }));
}

/** The members of the union that a type alias stands for. Most have one. */
function membersOf(file: GeneratedFile, shape: TypeShape): string[] {
  switch (shape.kind) {
    case "alias":
      return [file.typeOf(shape.target)];
    case "text":
      return ["string"];
    case "enumeration":
      return [...new Set(shape.enumerators.map(([name]) => literal(name)))];
    case "array":
      return [`readonly ${file.typeOf(shape.element)}[]`];
    case "padding":
      return ["readonly number[]", "undefined"];
    case "variant":
      return alternativesOf(file, shape);
    case "custom":
      return [`${file.runtime("Custom", "type")}<${literal(shape.name)}>`];
    default:
      return ["Record<string, never>"];
  }
}

/** ts-morph indents the lines after the first. `used` is how much of the first line is taken. */
function union(members: readonly string[], used: number): string {
  const line = members.join(" | ");
  if (!line.includes("\n") && used + line.length <= WIDTH) return line;
  if (!line.includes("\n") && INDENT.length + line.length < WIDTH) return `\n${line}`;
  return members.map((member) => `\n| ${member.replaceAll("\n", `\n${INDENT}`)}`).join("");
}

function alternativesOf(file: GeneratedFile, variant: VariantShape): string[] {
  const { discriminant, cases, bare, open } = variant;
  const members = cases.map((choice) => alternative(file, discriminant, choice.tags.map(literal), choice));
  const rest = bareTags(file, variant, bare);
  const enumeration = unaliased(discriminant.shape);
  if (open && enumeration.kind === "enumeration") rest.push(enumeration.representation.value);
  return rest.length > 0 ? [...members, alternative(file, discriminant, rest)] : members;
}

/** A long enumeration with few alternatives reads better by what it leaves out. */
function bareTags(file: GeneratedFile, { discriminant, cases }: VariantShape, bare: readonly Tag[]): string[] {
  const others = cases.flatMap(({ tags }) => tags.map(literal));
  const excluded = `Exclude<${file.typeOf(discriminant.shape)}, ${others.join(" | ") || "never"}>`;
  return bare.length > others.length + 1 && excluded.length < WIDTH / 2 ? [excluded] : bare.map(literal);
}

function alternative(file: GeneratedFile, discriminant: ShapePart, tags: string[], chosen?: ShapePart): string {
  const head = `readonly ${typeKey(discriminant.key)}:`;
  const field = chosen ? [`readonly ${typeKey(chosen.key)}: ${file.typeOf(chosen.shape)}`] : [];
  const comment = describe(file.plan, 3, chosen?.semantics, chosen?.shape).flatMap((text) =>
    text.includes("\n") ? ["/**", ...text.trim().replace(/^/gm, " * ").split("\n"), " */"] : [`/** ${text} */`],
  );
  const line = `{ ${[`${head} ${tags.join(" | ")}`, ...field].join("; ")} }`;
  if (comment.length === 0 && `${INDENT}| ${line};`.length <= WIDTH) return line;

  const tagType = union(tags, `${INDENT.repeat(3)}${head} ;`.length).replaceAll("\n", `\n${INDENT}`);
  const lines = [...`${head}${tagType.startsWith("\n") ? "" : " "}${tagType};`.split("\n"), ...comment];
  return ["{", ...[...lines, ...field.map((text) => `${text};`)].map((text) => INDENT + text), "}"].join("\n");
}
