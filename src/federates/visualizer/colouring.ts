import type { LayerHead } from "../../web/protocol.js";
import { GREY, PALETTE, type Look } from "../onlooker/layers.js";
import { textOf } from "./inspection.js";

/** From blue through green to orange, without the darkest and lightest tones, so that both themes show all of it. */
const RAMP = Array.from({ length: 24 }, (_, index) => `hsl(${255 - 10 * index}, 68%, 52%)`);
const MAX_CATEGORIES = 64;
const MAX_LEGEND_LENGTH = 40;

type Coloured = Pick<LayerHead, "palette" | "legend"> & { readonly places: Float32Array };

/** Turns an attribute's values into colours: a ramp for measures, and a colour each for names and a few whole numbers. */
export class Colouring {
  readonly #categories = new Map<string, number>();
  readonly #wholeNumbers = new Set<number>();
  #isMeasure = false;
  #least = Infinity;
  #most = -Infinity;

  readonly #given: ReadonlyMap<string, string>;

  constructor(given: Look["colours"]) {
    this.#given = new Map(given.map(([value, colour]) => [value.toLowerCase(), colour]));
  }

  colour(values: readonly unknown[]): Coloured {
    for (const value of values) if (typeof value === "number" && Number.isFinite(value)) this.#meet(value);
    return this.#isMeasure && this.#given.size === 0 ? this.#byMeasure(values as number[]) : this.#byCategory(values);
  }

  #meet(value: number): void {
    this.#least = Math.min(this.#least, value);
    this.#most = Math.max(this.#most, value);
    this.#isMeasure ||= !Number.isInteger(value) || this.#wholeNumbers.add(value).size > PALETTE.length;
  }

  #byMeasure(values: readonly number[]): Coloured {
    const [least, span, last] = [this.#least, this.#most - this.#least, RAMP.length - 1];
    const legend = (span > 0 ? [0, 0.5, 1] : [0]).map((share) => ({
      text: String(Number((least + share * span).toPrecision(3))),
      colour: RAMP[Math.round(share * last)],
    }));
    const placeOf = (value: number): number =>
      Math.min(last, Math.max(0, Math.round((last * (value - least)) / span) || 0));
    return { palette: RAMP, legend, places: Float32Array.from(values, placeOf) };
  }

  #byCategory(values: readonly unknown[]): Coloured {
    const categories = this.#categories;
    const places = Float32Array.from(values, (value) => {
      const text = textOf(value);
      if (!categories.has(text) && categories.size < MAX_CATEGORIES) categories.set(text, categories.size);
      return categories.get(text) ?? MAX_CATEGORIES;
    });
    const isColour = (text: string): boolean => /^#[\da-f]{6}$/i.test(text);
    const entries = [...categories].map(([text, place]) => ({
      text,
      colour: this.#given.get(text.toLowerCase()) ?? (isColour(text) ? text : PALETTE[place % PALETTE.length]),
    }));
    const named = entries.length > PALETTE.length ? [] : entries.filter(({ text }) => !isColour(text));
    return {
      palette: [...entries.map(({ colour }) => colour), GREY],
      legend: named.map(({ text, colour }) => ({
        text: text.slice(0, MAX_LEGEND_LENGTH),
        colour,
      })),
      places,
    };
  }
}
