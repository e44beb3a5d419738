import { membersOf } from "../../omt/lookup.js";
import type { ObjectTable } from "../store/table.js";
import type { SetContext } from "./set-context.js";

/**
 * A part of a class's routing space, by the names of its FOM dimensions: a point, or a range from the first number up
 * to the second. A dimension that is left out is covered whole.
 */
export type Area = Readonly<Record<string, number | readonly [number, number]>>;

/** An area as HLA has it: whole bounds for every dimension, the upper one excluded. */
export type Extent = readonly (readonly [number, number])[];

export function sameExtent(a: Extent | undefined, b: Extent): boolean {
  return a?.every(([lower, upper], index) => lower === b[index][0] && upper === b[index][1]) ?? false;
}

export function overlap(a: Extent, b: Extent): boolean {
  return a.every(([lower, upper], index) => lower < b[index][1] && b[index][0] < upper);
}

/** Turns a model's areas into the HLA regions of one class. */
export class Regions {
  readonly #dimensions: readonly { name: string; size: number }[];
  readonly #context: SetContext;
  readonly #className: string;

  /** `available` lists the dimensions of each attribute in use, or those of the interaction class. */
  constructor(context: SetContext, className: string, available: readonly (readonly string[])[]) {
    this.#context = context;
    this.#className = className;
    this.#dimensions = context.model.dimensions
      .filter(({ name }) => available.every((names) => names.includes(name)))
      .map(({ name, upperBound }) => ({ name, size: upperBound ?? Number.MAX_SAFE_INTEGER }));
  }

  extentOf(area: Area): Extent {
    const stray = Object.keys(area).find((name) => !this.#dimensions.some((dimension) => dimension.name === name));
    if (stray !== undefined || this.#dimensions.length === 0) {
      const names = this.#dimensions.map(({ name }) => name).join(", ") || "none";
      throw new RangeError(
        `${this.#className} has no dimension "${stray ?? ""}" in the FOM. Its dimensions: ${names}.`,
      );
    }
    return this.#dimensions.map(({ name, size }) => {
      const given = area[name] ?? [0, size];
      const [from, to] = typeof given === "number" ? [given, given] : given;
      if (!(from <= to)) throw new RangeError(`The range of ${name} runs from ${from} to ${to}.`);
      const lower = Math.max(0, Math.min(size - 1, Math.floor(from)));
      return [lower, Math.max(lower + 1, Math.min(size, Math.ceil(to)))];
    });
  }

  /** Gives a region this extent, and creates it if there is none yet. */
  async shape(region: number | undefined, extent: Extent): Promise<number> {
    const { rti } = this.#context;
    const handles = this.#dimensions.map(({ name }) => rti.getDimensionHandle(name));
    const shaped = region ?? rti.createRegion(handles);
    extent.forEach(([lower, upper], index) => rti.setRangeBounds(shaped, handles[index], lower, upper));
    await rti.commitRegionModifications([shaped]);
    return shaped;
  }
}

/** The regions over the dimensions that all of a table's attributes have. */
export function regionsOf(context: SetContext, table: ObjectTable): Regions {
  const { name, members } = table.type.fom;
  const used = members.filter(({ property }) => table.byProperty.has(property)).map((member) => member.name);
  const definitions = membersOf(context.model.objectClasses, name).filter((member) => used.includes(member.name));
  const available = definitions.map(({ dimensions }) => dimensions);
  return new Regions(context, table.name, available);
}

/** The area that a subscription is limited to. A change waits until the runner reaches a moment when nobody sends. */
export class Watch {
  wanted: Extent | undefined;
  current: { readonly extent: Extent; readonly region: number } | undefined;

  ask(extent: Extent): void {
    this.wanted = sameExtent(this.current?.extent, extent) ? undefined : extent;
  }

  /** Applies the change. Returns the region if it is new, so that the caller subscribes with it. */
  async apply(regions: Regions): Promise<number | undefined> {
    const { current, wanted: extent } = this;
    if (!extent) return undefined;
    this.wanted = undefined;
    this.current = { extent, region: await regions.shape(current?.region, extent) };
    return current ? undefined : this.current.region;
  }
}
