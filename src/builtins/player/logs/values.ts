import { encode, EncodeError, fromJson } from "../../../encoding/index.js";
import { unaliased, type ShapePart, type TypeShape } from "../../../encoding/shape.js";
import { shapesOf } from "../../../encoding/shapes.js";
import type { ObjectModel } from "../../../omt/model.js";
import { RowError, shown } from "../../../formats/csv/cells.js";
import { withoutGuard } from "../../../formats/csv/spreadsheet.js";
import { partOf, type MemberLayout } from "../../../federate/store/flat-columns.js";

type Reader<T = unknown> = (cells: readonly string[]) => T;
type Path = MemberLayout["paths"][number];

/**
 * The reverse of the logger's flattening. `columnOf` gives the place in a row of the column that has this header.
 * With `mayLack`, a value whose cells are empty, or hold only bytes that did not decode, is its type's initial one.
 */
export function valuesReader(
  model: ObjectModel,
  layouts: readonly MemberLayout[],
  columnOf: (header: string) => number,
  mayLack = false,
): Reader<Record<string, unknown>> {
  const members = layouts.map((layout) => {
    const { name, property, codec } = layout;
    const readWhole = memberReader(model, layout, columnOf);
    const [first, ...others] = layout.headers.map(columnOf);
    const part = partOf(codec.initial(), layout.paths[0]);
    const isKept = (cell: string): boolean => /^0x/.test(cell) && !(part instanceof Uint8Array);
    const lacks: Reader<boolean> = (cells) =>
      (!cells[first] || isKept(cells[first])) && others.every((at) => !cells[at]);
    const read: Reader = mayLack ? (cells) => (lacks(cells) ? codec.initial() : readWhole(cells)) : readWhole;
    // Any number fits a double. For the rest, encoding is the check.
    const isSafe = layout.bulk && codec.packed?.array === Float64Array;
    return { name, property, read, check: isSafe ? undefined : (value: unknown) => encode(codec, value) };
  });

  return (cells) => {
    const values: Record<string, unknown> = {};
    for (const { name, property, read, check } of members) {
      try {
        values[property] = read(cells);
        check?.(values[property]);
      } catch (error) {
        if (!(error instanceof EncodeError || error instanceof SyntaxError)) throw error;
        throw new RowError(`${name} cannot take this value: ${error.message}`);
      }
    }
    return values;
  };
}

function memberReader(model: ObjectModel, layout: MemberLayout, columnOf: (header: string) => number): Reader {
  const leaves = new Map(layout.paths.map((path, index) => [JSON.stringify(path), layout.headers[index]]));
  const hasColumns = (path: Path): boolean =>
    layout.paths.some((each) => path.every((step, depth) => each[depth] === step));

  const readerAt = (given: TypeShape | undefined, path: Path): Reader => {
    const shape = given && unaliased(given);
    const header = leaves.get(JSON.stringify(path));
    if (header !== undefined) {
      const [column, read] = [columnOf(header), cellReader(model, shape, header)];
      return (cells) => read(cells[column]);
    }
    const partReader = ({ key, shape: part }: ShapePart): Reader => readerAt(part, [...path, key.replace(/\$+$/, "")]);
    if (shape?.kind === "record") {
      const fields = shape.fields.map((field) => [field.key, partReader(field)] as const);
      return (cells) => Object.fromEntries(fields.map(([key, read]) => [key, read(cells)]));
    }
    if (shape?.kind === "variant") {
      const readTag = partReader(shape.discriminant);
      const cases = shape.cases.map((each) => ({ ...each, read: partReader(each) }));
      return (cells) => {
        const tag = readTag(cells);
        const chosen = cases.find(({ tags }) => tags.includes(tag as string));
        return { [shape.discriminant.key]: tag, ...(chosen && { [chosen.key]: chosen.read(cells) }) };
      };
    }
    if (shape?.kind !== "array")
      throw new RowError(`a log does not hold all of ${layout.property}, so it cannot be played`);
    const elements: Reader[] = [];
    while (hasColumns([...path, elements.length])) elements.push(readerAt(shape.element, [...path, elements.length]));
    return (cells) => elements.map((read) => read(cells));
  };
  return readerAt(layout.dataType === undefined ? undefined : shapesOf(model).of(layout.dataType), []);
}

function cellReader(
  model: ObjectModel,
  shape: ReturnType<typeof unaliased> | undefined,
  header: string,
): (cell: string) => unknown {
  const refuse = (cell: string, kind: string): never => {
    throw new RowError(`${header} is ${shown(cell)}, which is not ${kind}`);
  };
  const bytes = (cell: string): Uint8Array => Uint8Array.from(readHex(cell, header));
  const json = (cell: string): unknown => fromJson(model, shape!.name, JSON.parse(cell));

  switch (shape?.kind === "builtin" ? shape.value : shape?.kind) {
    case "number":
      return (cell) => readNumber(cell, header);
    case "bigint":
      return (cell) => (/^-?\d+$/.test(cell) ? BigInt(cell) : refuse(cell, "a whole number"));
    case "boolean":
      return (cell) => (/^(true|false)$/i.test(cell) ? cell.length === 4 : refuse(cell, "true or false"));
    case "string":
    case "text":
      return withoutGuard;
    case "enumeration": {
      const { enumerators } = shape as Extract<TypeShape, { kind: "enumeration" }>;
      const names = new Set(enumerators.map(([name]) => name));
      // An extendable variant's discriminant may be a number that has no name.
      const toCode = typeof enumerators[0][1] === "bigint" ? BigInt : Number;
      return (cell) => (!names.has(withoutGuard(cell)) && /^-?\d+$/.test(cell) ? toCode(cell) : withoutGuard(cell));
    }
    case undefined:
    case "Uint8Array":
      return bytes;
    case "custom":
      return (cell) => (cell === "" || cell.startsWith("0x") ? bytes(cell) : json(cell));
    default:
      return (cell) => (cell === "" ? undefined : json(cell));
  }
}

/** A spreadsheet may have saved the log again with decimal commas. */
export function readNumber(cell: string, header: string): number {
  const value = Number(cell.includes(",") ? cell.replace(",", ".") : cell);
  if (Number.isNaN(value) ? cell === "NaN" : cell.trim() !== "") return value;
  throw new RowError(`${header} is ${shown(cell)}, which is not a number`);
}

export function readHex(cell: string, header: string): Uint8Array {
  if (/^(0x[\da-f]*)?$/i.test(cell) && cell.length % 2 === 0) return Buffer.from(cell.slice(2), "hex");
  throw new RowError(`${header} is ${shown(cell)}, which is not bytes such as 0x00ff`);
}
