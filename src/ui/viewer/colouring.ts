import { inspect } from "node:util";
import type { LayerHead } from "../web/protocol.js";
import { finiteRange } from "./finite-range.js";
import { GREY, PALETTE, type LayerStyle } from "./layers.js";
import type { ObjectValues } from "./objects.js";

/** From blue through green to orange, without the darkest and lightest tones, so that both themes show all of it. */
const RAMP = Array.from({ length: 24 }, (_, index) => colourOfHue(255 - 10 * index));
/** Any further colours that the values spell out are grey. */
const MAX_COLOURS = 256;
const MAX_LEGEND_LENGTH = 40;

/** `places` has each object's place in the palette, unless all have the first. */
export type ObjectColours = Pick<LayerHead, "palette" | "legend" | "isScale"> & { readonly places?: Float32Array };

const isColour = (text: string): boolean => /^#[\da-f]{6}$/i.test(text);
const inOrder = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Colours objects by an attribute: a ramp for measures, and a colour each for names and a few whole numbers.
 * The result does not depend on the order of the values, so viewers and runs agree.
 */
export class Colouring {
  readonly #given: ReadonlyMap<string, string>;
  /** The values that it has met, up to one more than can have a colour each. */
  readonly #names = new Set<string>();
  /** Each colour keeps its place, since a page's trails remember that. */
  readonly #places = new Map([[GREY, 0]]);
  readonly #wholeNumbers = new Set<number>();
  #isContinuous = false;
  #seen = [Infinity, -Infinity];
  readonly #style: LayerStyle;

  constructor(style: LayerStyle) {
    this.#style = style;
    this.#given = new Map(style.colours.map(([value, colour]) => [value.toLowerCase(), colour]));
  }

  coloursOf(objects: readonly ObjectValues[]): ObjectColours {
    const { colour, range } = this.#style;
    if (colour.startsWith("#")) return { palette: [colour], legend: [] };
    const values = objects.map((object) => object[colour]);
    if (range) return this.#byRamp(values as number[], range);
    const numbers = values.filter(Number.isFinite) as number[];
    this.#seen = finiteRange(numbers, this.#seen);
    this.#isContinuous ||= numbers.some(
      (value) => !Number.isInteger(value) || this.#wholeNumbers.add(value).size > PALETTE.length,
    );
    const isMeasure = this.#isContinuous && this.#given.size === 0;
    return isMeasure ? this.#byRamp(values as number[], this.#seen) : this.#byCategory(values);
  }

  #byRamp(values: readonly number[], [least, most]: readonly number[]): ObjectColours {
    const [span, last] = [most - least, RAMP.length - 1];
    const legend = (span > 0 ? [0, 0.5, 1] : [0]).map((share) => ({
      text: String(Number((least + share * span).toPrecision(3))),
      colour: RAMP[Math.round(share * last)],
    }));
    const placeOf = (value: number): number =>
      Math.min(last, Math.max(0, Math.round((last * (value - least)) / span) || 0));
    return { palette: RAMP, legend, isScale: span > 0, places: Float32Array.from(values, placeOf) };
  }

  #byCategory(values: readonly unknown[]): ObjectColours {
    const texts = values.map((value) => (typeof value === "object" ? inspect(value) : String(value)));
    const present = [...new Set(texts)];
    for (const text of present) if (!isColour(text) && this.#names.size <= PALETTE.length) this.#names.add(text);
    const few = this.#names.size <= PALETTE.length ? this.#assignColours() : new Map<string, string>();
    const colourOf = (text: string): string =>
      few.get(text) ?? this.#given.get(text.toLowerCase()) ?? (isColour(text) ? text : choicesOf(text)[0]);
    const places = new Map(present.map((text) => [text, this.#placeOf(colourOf(text))]));
    return {
      palette: [...this.#places.keys()],
      legend: [...few].map(([text, colour]) => ({ text: text.slice(0, MAX_LEGEND_LENGTH), colour })),
      places: Float32Array.from(texts, (text) => places.get(text)!),
    };
  }

  /** Where two names would have one colour, the later in the alphabet takes one that no other wants. */
  #assignColours(): Map<string, string> {
    const names = [...this.#names].sort(inOrder);
    const taken = new Set(this.#given.values());
    const wanted = new Set(names.map((text) => choicesOf(text)[0]));
    return new Map(
      names.map((text) => {
        const [own, ...others] = choicesOf(text);
        const free = taken.has(own) ? others.find((each) => !taken.has(each) && !wanted.has(each)) : own;
        const colour = this.#given.get(text.toLowerCase()) ?? free ?? own;
        taken.add(colour);
        return [text, colour];
      }),
    );
  }

  #placeOf(colour: string): number {
    if (!this.#places.has(colour) && this.#places.size < MAX_COLOURS) this.#places.set(colour, this.#places.size);
    return this.#places.get(colour) ?? 0;
  }
}

/** The palette, from the colour that a name or a whole number picks. */
function choicesOf(text: string): string[] {
  const hash = (): number => [...text].reduce((sum, letter) => (31 * sum + letter.charCodeAt(0)) % 65_521, 0);
  const first = (/^\d{1,15}$/.test(text) ? Number(text) : hash()) % PALETTE.length;
  return [...PALETTE.slice(first), ...PALETTE.slice(0, first)];
}

/** `hsl(hue, 68%, 52%)` as `#rrggbb`, which a terminal needs. */
function colourOfHue(hue: number): string {
  const parts = [0, 8, 4].map((turn) => {
    const sector = (turn + hue / 30) % 12;
    return Math.round(255 * (0.52 - 0.68 * 0.48 * Math.max(-1, Math.min(sector - 3, 9 - sector, 1))));
  });
  return `#${Buffer.from(parts).toString("hex")}`;
}
