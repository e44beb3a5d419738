import type { DataType, RecordField, ObjectModel, RecordType, VariantType } from "../omt/model.js";
import { arrayShape } from "./array-shapes.js";
import { aliasShape, basicShape, enumerationShape, STANDARD_SHAPES } from "./leaf-shapes.js";
import { MAX_LANES } from "./limits.js";
import { RecursiveShapes } from "./recursion.js";
import {
  type Case,
  type FieldPart,
  largestBoundary,
  type Packing,
  type ShapePart,
  partsOf,
  type RecordShape,
  type TypeShape,
  type Tag,
  unaliased,
  type VariantShape,
} from "./shape.js";

/** The RPR fields whose length only the semantics text gives. */
const LENGTH_RULES = new Map<string, Omit<NonNullable<FieldPart["length"]>, "element">>([
  ["SphericalHarmonicAntennaStruct.Coefficients", { from: "Order", rule: "harmonic" }],
  ["SilentEntityStruct.EntityAppearance", { from: "NumberOfAppearanceRecords", rule: "count" }],
]);

const VARIANT_ENCODINGS = new Map([
  ["HLAvariantRecord", { sized: false, boundary: 1, alternativeBoundary: 1 }],
  ["HLAextendableVariantRecord", { sized: true, boundary: 8, alternativeBoundary: 8 }],
  ["RPRextendedVariantRecord", { sized: true, boundary: 4, alternativeBoundary: 1 }],
]);

const cache = new WeakMap<readonly DataType[], Shapes>();

export function shapesOf({ dataTypes }: Pick<ObjectModel, "dataTypes">): Shapes {
  let shapes = cache.get(dataTypes);
  if (!shapes) cache.set(dataTypes, (shapes = new Shapes(dataTypes)));
  return shapes;
}

/** Works out the shapes of a model's data types, each when it is first asked for. */
export class Shapes {
  readonly #types: ReadonlyMap<string, DataType>;
  readonly #shapes = new Map<string, TypeShape>(STANDARD_SHAPES);
  /** The types that are being resolved, outermost first. */
  readonly #open: string[] = [];
  readonly #recursive = new RecursiveShapes();

  constructor(dataTypes: readonly DataType[]) {
    this.#types = new Map(dataTypes.map((type) => [type.name, type]));
  }

  of(name: string): TypeShape {
    const shape = this.#resolve(name);
    this.#recursive.settle();
    return shape;
  }

  #resolve(name: string): TypeShape {
    const known = this.#shapes.get(name);
    if (known && this.#open.includes(name)) this.#recursive.add(known);
    if (known) return known;

    const type = this.#types.get(name);
    if (!type || this.#isOwnElement(name)) return this.#keep({ kind: "custom", name, boundary: 1 });

    // Records and variants are known from their start, so a loop of types ends when it comes round to one.
    this.#open.push(name);
    const built = this.#build(type);
    this.#open.pop();
    const shape = this.#shapes.get(name) ?? this.#keep(built);
    this.#noteRecursion(shape);
    return shape;
  }

  /** An array that holds nothing but arrays, without end. */
  #isOwnElement(name: string): boolean {
    const elements = new Set<string>();
    let type = this.#types.get(name);
    for (; type?.kind === "array" && !elements.has(type.element); type = this.#types.get(type.element)) {
      elements.add(type.element);
    }
    return elements.has(name);
  }

  #noteRecursion(shape: TypeShape): void {
    if (shape.kind === "array" && shape.element.kind === "array" && shape.element.inner) {
      this.#noteRecursion(shape.element);
    }
    if (partsOf(shape).some((part) => this.#recursive.has(part))) this.#recursive.add(shape);
  }

  #keep<S extends TypeShape>(shape: S): S {
    this.#shapes.set(shape.name, shape);
    return shape;
  }

  #build(type: DataType): TypeShape {
    switch (type.kind) {
      case "basic":
        return basicShape(type);
      case "simple":
        return aliasShape(type.name, this.#resolve(type.representation));
      case "enumerated":
        return enumerationShape(type, this.#resolve(type.representation));
      case "array":
        return arrayShape(type, this.#resolve(type.element));
      case "record":
        return type.encoding === "HLAfixedRecord" ? this.#record(type) : this.#custom(type.name, type.fields);
      case "variant":
        return this.#variant(type);
    }
  }

  #custom(name: string, parts: readonly { readonly dataType?: string }[]): TypeShape {
    const shape = this.#keep<TypeShape>({ kind: "custom", name, boundary: 1 });
    shape.boundary = largestBoundary(parts.flatMap(({ dataType }) => (dataType ? [this.#resolve(dataType)] : [])));
    return shape;
  }

  #part({ name, dataType, semantics }: RecordField, taken: Set<string>): ShapePart {
    let key = name;
    while (taken.has(key)) key += "$";
    taken.add(key);
    return { key, shape: this.#resolve(dataType), semantics };
  }

  #record(type: RecordType): TypeShape {
    const record = this.#keep<RecordShape>({ kind: "record", name: type.name, boundary: 1, fields: [] });
    const taken = new Set<string>();
    const fields: FieldPart[] = [];
    for (const field of type.fields) {
      const part = this.#part(field, taken);
      fields.push({ ...part, length: lengthRule(type.name, part, fields) });
    }
    record.fields = fields;
    record.boundary = largestBoundary(partsOf(record));
    record.packing = packingOf(partsOf(record));
    return record;
  }

  #variant(type: VariantType): TypeShape {
    const { name } = type;
    const encoding = VARIANT_ENCODINGS.get(type.encoding);
    const discriminant = this.#part(type.discriminant, new Set());
    const unclaimed = tagsOf(discriminant.shape);
    const [first] = unclaimed.values();
    if (!encoding || first === undefined) return this.#custom(name, [type.discriminant, ...type.alternatives]);

    const open = encoding.sized && typeof first === "string";
    const fresh = { kind: "variant", name, ...encoding, open, discriminant, initial: first } as const;
    const variant = this.#keep<VariantShape>({ ...fresh, cases: [], bare: [] });
    const cases: Case[] = [];
    const bare: Tag[] = [];
    const alternatives: TypeShape[] = [];
    for (const { enumerators, dataType, ...described } of type.alternatives) {
      const tags = enumerators.map((enumerator) => unclaimed.get(enumerator)!);
      for (const enumerator of enumerators) unclaimed.delete(enumerator);
      const part = dataType && this.#part({ ...described, dataType }, new Set([discriminant.key]));
      if (part) alternatives.push(part.shape);
      if (part && tags.length > 0) cases.push({ ...part, tags });
      else for (const tag of tags) bare.push(tag);
    }
    variant.cases = cases;
    variant.bare = [...bare, ...unclaimed.values()];
    variant.alternativeBoundary = Math.max(encoding.alternativeBoundary, largestBoundary(alternatives));
    variant.boundary = Math.max(encoding.boundary, discriminant.shape.boundary, variant.alternativeBoundary);
    return variant;
  }
}

function packingOf(parts: readonly TypeShape[]): Packing | undefined {
  const first = parts[0]?.packing;
  if (!first) return undefined;
  let lanes = 0;
  for (const { packing } of parts) {
    if (packing?.array !== first.array || packing.littleEndian !== first.littleEndian) return undefined;
    lanes += packing.lanes;
  }
  return lanes <= MAX_LANES ? { ...first, lanes } : undefined;
}

function lengthRule(record: string, { key, shape }: ShapePart, earlier: readonly ShapePart[]): FieldPart["length"] {
  const rule = LENGTH_RULES.get(`${record}.${key}`);
  if (!rule || shape.kind !== "array" || shape.form !== "lengthless") return undefined;
  const source = earlier.find((field) => field.key === rule.from);
  const number = source && unaliased(source.shape);
  return number?.kind === "builtin" && number.value === "number" ? { ...rule, element: shape.element } : undefined;
}

/** The values that a discriminant can have, by enumerator. */
function tagsOf(discriminant: TypeShape): Map<string, Tag> {
  const shape = unaliased(discriminant);
  if (shape.kind === "enumeration") return new Map(shape.enumerators.map(([name]) => [name, name]));
  const boolean = shape.kind === "builtin" && shape.codec === "boolean";
  return new Map(boolean ? Object.entries({ HLAfalse: false, HLAtrue: true }) : []);
}
