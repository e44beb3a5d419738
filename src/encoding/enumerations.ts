import type { Codec } from "./codec.js";
import { DecodeError, expected } from "./errors.js";
import { int32BE } from "./numbers.js";

const LISTED_NAMES = 8;

/** `HLAboolean`. */
export const boolean: Codec<boolean> = {
  name: "HLAboolean",
  boundary: 4,
  write(writer, value) {
    if (typeof value !== "boolean") throw expected("true or false", value);
    int32BE.write(writer, value ? 1 : 0);
  },
  read(reader) {
    const code = int32BE.read(reader);
    if (code !== 0 && code !== 1) throw new DecodeError(`a boolean is 0 or 1, not ${code}`);
    return code === 1;
  },
  initial: () => false,
};

export interface EnumerationCodec<Name extends string, Code> extends Codec<Name> {
  /** Also passes, as a number, a value that has no enumerator. An extendable variant's discriminant needs that. */
  readonly open: Codec<Name | Code>;
}

/** Where a name or a value is repeated, the first pair that has it counts. */
export function enumeration<Name extends string, Code extends number | bigint = number>(
  name: string,
  representation: Codec<Code>,
  // With `Name` for `string`, the compiler gives up on a list of over a thousand pairs.
  enumerators: readonly (readonly [string, Code])[],
): EnumerationCodec<Name, Code> {
  const reversed = enumerators.toReversed();
  const codes = new Map<unknown, Code>(reversed);
  const names = new Map<unknown, Name>(reversed.map(([enumerator, code]) => [code, enumerator as Name]));

  const codeOf = (value: unknown): Code => {
    const code = codes.get(value);
    if (code !== undefined) return code;
    const some = [...new Set(enumerators.map(([enumerator]) => enumerator))].slice(0, LISTED_NAMES);
    throw expected(`an enumerator of ${name} (${some.join(", ")}${codes.size > some.length ? ", ..." : ""})`, value);
  };
  const common = { name, boundary: representation.boundary, initial: (): Name => enumerators[0][0] as Name };
  return {
    ...common,
    write: (writer, value) => representation.write(writer, codeOf(value)),
    read(reader) {
      const code = representation.read(reader);
      const value = names.get(code);
      if (value === undefined) throw new DecodeError(`${name} has no enumerator with the value ${code}`);
      return value;
    },
    open: {
      ...common,
      write(writer, value) {
        const unnamed = typeof value === typeof enumerators[0][1] && !names.has(value);
        representation.write(writer, unnamed ? (value as Code) : codeOf(value));
      },
      read(reader) {
        const code = representation.read(reader);
        return names.get(code) ?? code;
      },
    },
  };
}
