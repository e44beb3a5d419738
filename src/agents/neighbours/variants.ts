/** A variant of search.wat is a number: these flags, and above them five bits for the parts of each zone. */
export const THREE_DIMENSIONS = 1;
export const PERIODIC = 2;
export const LIMITED_VIEW = 4;
/** It lists the bodies, and does not add them up. */
export const LISTS = 8;
/** Goes with the parts of a zone. */
export const INNER_EDGE = 16;
export const MAX_ZONES = 8;

const FLAGS_MARK = 0x5eedf1a9;
const PARTS_MARK = 0x5eedf000;

export function withZone(variant: number, zone: number, parts: number): number {
  for (; zone > 0; zone--) parts *= 32;
  return variant + 16 * parts;
}

export type SearchFunctions = Record<"place" | "search" | "chunk", (...args: number[]) => number>;
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: SearchFunctions };
};

/** A model has a few, but one that picks its zones by chance could go on making new ones. */
const MAX_KEPT = 256;

/** Compiles search.wat for each kind of search that is asked for, which about halves its inner loop. */
export class SearchVariants {
  readonly #code: Uint8Array;
  readonly #memory: object;
  readonly #compiled = new Map<number, SearchFunctions>();

  constructor(code: Uint8Array, memory: object) {
    this.#code = code;
    this.#memory = memory;
  }

  get(variant: number): SearchFunctions {
    return this.#compiled.get(variant) ?? this.#compile(variant);
  }

  #compile(variant: number): SearchFunctions {
    const code = Buffer.from(this.#code);
    replaceConstant(code, FLAGS_MARK, variant % 16);
    for (let zone = 0; zone < MAX_ZONES; zone++)
      replaceConstant(code, PARTS_MARK + zone, Math.floor(variant / withZone(0, zone, 1)) % 32);
    const { exports } = new WebAssembly.Instance(new WebAssembly.Module(code), { host: { memory: this.#memory } });
    if (this.#compiled.size === MAX_KEPT) this.#compiled.clear();
    this.#compiled.set(variant, exports);
    return exports;
  }
}

function replaceConstant(code: Buffer, mark: number, value: number): void {
  const [before, after] = [constant(mark), constant(value)];
  for (let at = 0; (at = code.indexOf(before, at)) >= 0;) code.set(after, at);
}

/** The instruction `i32.const`, with its number in five bytes of LEB128. */
function constant(value: number): Uint8Array {
  return Uint8Array.of(0x41, value | 128, (value >> 7) | 128, (value >> 14) | 128, (value >> 21) | 128, value >> 28);
}
