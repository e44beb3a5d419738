import { UserError } from "../../diagnostics/diagnostic.js";
import { measureOf, sameQuantity } from "../../settings/units.js";
import { rescale } from "../../tracks/load.js";
import type { OpenSource } from "./sources.js";

const PIXELS = "px";

function unitNamed(text = ""): string | undefined {
  const unit = text.trim().toLowerCase();
  return /^pix(el)?s?$/.test(unit) ? PIXELS : unit || undefined;
}

const isLength = (unit?: string): unit is string => !!unit && sameQuantity(measureOf(unit), measureOf("m"));

/** Brings recordings to the first one's unit of length. Pixels beside cm, or an unknown unit beside another, are refused. */
export class CommonUnit {
  readonly notes: string[] = [];
  #first?: { name: string; unit?: string; simulated: boolean };

  /** Unless `isNeeded`, units that differ are left as they are. */
  constructor(
    readonly assumed: string | undefined,
    readonly isNeeded: boolean,
  ) {}

  get unit(): string | undefined {
    return this.#first?.unit;
  }

  /** It changes the source's positions in place. */
  convert(name: string, source: OpenSource): OpenSource {
    const unit = unitNamed(source.unit ?? this.assumed);
    if (unit && !source.unit) this.notes.push(`${name} records no unit, and is taken to be in ${unit}.`);
    const first = (this.#first ??= { name, unit, simulated: source.simulated });
    // Files of one camera share their unknown unit, but a model does not.
    if (unit === first.unit && (unit || source.simulated === first.simulated)) return source;
    if (isLength(unit) && isLength(first.unit)) {
      this.notes.push(`${name} is converted from ${unit} to ${first.unit}.`);
      const factor = measureOf(unit).size / measureOf(first.unit).size;
      return { ...source, tank: rescale({ ...source.recording, tank: source.tank }, factor) };
    }
    if (!this.isNeeded) return source;
    throw new UserError(
      [
        "Units cannot be mixed, and these are not known to have the same unit of length:",
        ...[first, { name, unit }].map((each) => `  ${each.name}: ${each.unit ?? "no known unit"}`),
        "Give a tracker's file its --scale, the cm per unit of the file. If the unknown units are right as they are,",
        "name them with --unit. --measure polarization,milling needs no unit.",
      ].join("\n"),
    );
  }
}
