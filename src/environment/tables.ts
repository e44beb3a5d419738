import { UserError } from "../diagnostics/diagnostic.js";
import { withGuess } from "../diagnostics/suggest.js";
import { encode, EncodeError, fromJson } from "../encoding/index.js";
import { toJson } from "../encoding/json.js";
import type { ClassInfo } from "../federate/store/classes.js";
import { layoutOf, partOf, type MemberLayout } from "../federate/store/flat-columns.js";
import { leafName } from "../omt/lookup.js";
import type { ObjectModel } from "../omt/model.js";
import type { AnyObjects } from "../ui/viewer/objects.js";
import type { ColumnTable, MemberValues } from "./run-api.js";

/** The columns whose type in the FOM holds only whole numbers. */
export const wholeColumns = new WeakSet<object>();

/** Turns the objects or interactions of one class into a log's columns, and a program's values into its members'. */
export class ClassColumns {
  readonly #layout: MemberLayout[];
  readonly #model: ObjectModel;
  readonly #info: ClassInfo;

  constructor(model: ObjectModel, info: ClassInfo) {
    this.#model = model;
    this.#info = info;
    this.#layout = layoutOf(model, info);
  }

  /** With `objects`, whose `all` the rows are, numbers are read in bulk. */
  of(rows: readonly MemberValues[], objects?: AnyObjects): ColumnTable {
    const columns = this.#layout.flatMap(({ property, codec, headers, paths, bulk }) => {
      const numbers = bulk ? objects?.read(property) : undefined;
      const values = numbers ? [] : rows.map((row) => row[property]);
      return paths.map((path, lane) => {
        const parts = values.map((value) => partOf(value, path));
        const isNumber =
          typeof (parts.find((part) => part !== undefined) ?? partOf(codec.initial(), path)) === "number";
        if (!isNumber) return [headers[lane], parts.map((part) => part ?? null)];
        const column = new Float64Array(rows.length);
        for (let row = 0; row < column.length; row++)
          column[row] = numbers ? numbers[row * paths.length + lane] : ((parts[row] as number | undefined) ?? NaN);
        if (bulk && !/^Float/.test((codec.packed!.array as Float64ArrayConstructor).name)) wholeColumns.add(column);
        return [headers[lane], column];
      });
    });
    return Object.fromEntries(columns) as ColumnTable;
  }

  /** Checked values by their names in code. A field that is left out keeps its value in `present`. */
  valuesFrom(given: MemberValues, present?: MemberValues): Record<string, unknown> {
    const { name: className, members } = this.#info;
    const json = new Map<number, { value: unknown }>();
    for (const [key, value] of Object.entries(given)) {
      const flat = this.#layout.findIndex(({ headers }) => headers.includes(key));
      const index = flat >= 0 ? flat : members.findIndex(({ name }) => name === key);
      if (index < 0) {
        const names = [...members.map(({ name }) => name), ...this.#layout.flatMap(({ headers }) => headers)];
        throw new UserError(withGuess(`${leafName(className)} has no value "${key}".`, key, names));
      }
      const { property, headers, paths } = this.#layout[index];
      const holder = json.get(index) ?? { value: toJson(present?.[property] ?? members[index].codec.initial()) };
      json.set(index, holder);
      const path = ["value", ...(flat >= 0 ? paths[headers.indexOf(key)] : [])];
      const parent = partOf(holder, path.slice(0, -1)) as Record<string | number, unknown> | undefined;
      if (!parent) throw new UserError(`${leafName(className)}.${key} is not there now, so give all of ${property}.`);
      const [before, after] = [parent[path.at(-1)!], toJson(value)];
      const isPartial = flat < 0 && members[index].codec.packed && typeof after === "object" && !Array.isArray(after);
      parent[path.at(-1)!] = isPartial && typeof before === "object" ? { ...before, ...after } : after;
    }
    const values = [...json].map(([index, holder]) => {
      const { name, property, codec, dataType } = this.#layout[index];
      try {
        const value = fromJson(this.#model, dataType, holder.value);
        encode(codec, value);
        return [property, value];
      } catch (error) {
        throw error instanceof EncodeError ? new UserError(`${leafName(className)}.${name}: ${error.message}`) : error;
      }
    });
    return Object.fromEntries(values) as Record<string, unknown>;
  }
}
