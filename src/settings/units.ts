import { UserError } from "../diagnostics/diagnostic.js";

/** A unit, as arithmetic needs it. */
export interface UnitMeasure {
  /** The power of each base quantity. */
  readonly powers: Readonly<Record<string, number>>;
  /** In their base units. */
  readonly size: number;
  /** The size of the unit in which it counts each base quantity: `km/h` has 1000 for length and 3600 for time. */
  readonly scales: Readonly<Record<string, number>>;
}

const SIZES: Record<string, Record<string, number>> = {
  length: {
    ...{ um: 1e-6, µm: 1e-6, mm: 1e-3, cm: 0.01, dm: 0.1, m: 1, km: 1000 },
    ...{ in: 0.0254, inch: 0.0254, inches: 0.0254, ft: 0.3048, feet: 0.3048, mi: 1609.344 },
  },
  time: { us: 1e-6, µs: 1e-6, ms: 1e-3, s: 1, sec: 1, min: 60, h: 3600, d: 86400, day: 86400, days: 86400 },
  angle: { rad: 1, deg: Math.PI / 180, degrees: Math.PI / 180, "°": Math.PI / 180 },
  mass: { mg: 1e-6, g: 1e-3, kg: 1 },
  "length/time": { mph: 0.44704, kn: 1852 / 3600 },
  data: { bit: 1, kbit: 1e3, mbit: 1e6, gbit: 1e9, byte: 8, bytes: 8, kbyte: 8e3, mbyte: 8e6 },
  "data/time": { bps: 1, kbps: 1e3, mbps: 1e6, gbps: 1e9 },
  "/time": { hz: 1, khz: 1000 },
  "": { "": 1, "1": 1, "%": 0.01 },
};

const UNITS = new Map<string, UnitMeasure>(
  Object.entries(SIZES).flatMap(([quantity, sizes]) => {
    const [over, under] = quantity.split("/");
    const powers = { ...(over && { [over]: 1 }), ...(under && { [under]: -1 }) };
    return Object.entries(sizes).map(([name, size]) => {
      const scales = { ...(over && { [over]: size }), ...(under && { [under]: over ? 1 : 1 / size }) };
      return [name, { powers, size, scales }] as const;
    });
  }),
);

/** Reads `cm`, `km/h` or `m/s^2`. A word that is not in the table, such as `eggs`, is a quantity of its own. */
export function measureOf(unit: string): UnitMeasure {
  const factors = unit
    .replace(/\s/g, "")
    .split("/")
    .map((factor): UnitMeasure => {
      const [, name, power = "1"] = /^(.*?)(?:(?<=\D)\^?([23²³]))?$/.exec(factor)!;
      // Letter case does not count, except where it tells mega from milli.
      const key = /^M(?:[msg]|[AJNVW]|Pa)$/.test(name) ? name : name.toLowerCase();
      const base = UNITS.get(key) ?? { powers: { [`"${key}"`]: 1 }, size: 1, scales: {} };
      return new Array<UnitMeasure>(Number(power.normalize("NFKC"))).fill(base).reduce((a, b) => product(a, b, 1));
    });
  return factors.reduce((a, b) => product(a, b, -1));
}

/** The unit of a product, or with `sign` -1 of a quotient. */
export function product(a: UnitMeasure, b: UnitMeasure, sign: 1 | -1): UnitMeasure {
  const powers = { ...a.powers };
  for (const [name, power] of Object.entries(b.powers)) powers[name] = (powers[name] ?? 0) + sign * power;
  return { powers, size: sign > 0 ? a.size * b.size : a.size / b.size, scales: { ...b.scales, ...a.scales } };
}

/** Whether one unit converts to the other. */
export function sameQuantity({ powers: a }: UnitMeasure, { powers: b }: UnitMeasure): boolean {
  return Object.keys({ ...a, ...b }).every((name) => (a[name] ?? 0) === (b[name] ?? 0));
}

/** Converts a written number. Rounding takes off the error of the conversion, so that 0.3 m is exactly 30 cm. */
export function converted(value: number, from: UnitMeasure, to: UnitMeasure): number {
  return from.size === to.size ? value : Number(((value * from.size) / to.size).toPrecision(15));
}

export function squareRoot({ powers, size, scales }: UnitMeasure): UnitMeasure {
  const halves = Object.entries(powers).map(([name, power]) => [name, power / 2]);
  return { powers: Object.fromEntries(halves), size: Math.sqrt(size), scales };
}

/** The same quantity, counted as `other` counts: beside `cm/s`, `min` becomes `s`, `m^2` becomes `cm^2`, and `%` goes. */
export function countedAs(measure: UnitMeasure, other: UnitMeasure): UnitMeasure {
  const scales = { ...measure.scales, ...other.scales };
  const size = Object.entries(measure.powers).reduce((all, [name, power]) => all * raised(scales[name] ?? 1, power), 1);
  // A difference in the last bits is no other unit.
  return { ...measure, scales, size: Math.abs(size / measure.size - 1) < 1e-12 ? measure.size : size };
}

/** For whole powers and those that roots make. `**` would differ between versions of Node. */
function raised(base: number, power: number): number {
  if (power < 0) return 1 / raised(base, -power);
  if (power >= 1) return base * raised(base, power - 1);
  return power === 0 ? 1 : raised(Math.sqrt(base), 2 * power);
}

const NUMBER = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(.*)$/is;

/** The number that a text such as `0.3 m` or `1/30 s` means in `unit`. A bare number is in that unit already. */
export function parseQuantity(text: string, unit = ""): number {
  const match = NUMBER.exec(text.trim().replace("−", "-"));
  if (!match) throw new UserError(`"${text}" is not a number`);
  if (/^[,.' ]\d/.test(match[2])) {
    throw new UserError(`"${text}" is ambiguous: write a decimal point, and no separator between thousands`);
  }
  const [, divisor = "1", rest] = /^(?:\s*\/\s*(\d+(?:\.\d+)?))?(.*)$/s.exec(match[2])!;
  const value = Number(match[1]) / Number(divisor);
  if (!Number.isFinite(value)) throw new UserError(`"${text}" is too large`);
  if (rest.trim() === "") return value;

  const [from, to] = [measureOf(rest), measureOf(unit)];
  if (!sameQuantity(from, to)) {
    throw new UserError(
      unit ? `"${rest.trim()}" cannot be converted to ${unit}` : `"${text}" has a unit, and this is a plain number`,
    );
  }
  return converted(value, from, to);
}

/** The megabytes of memory that `500 MB` or `4 GB` means, or NaN. */
export function parseMegabytes(text: string): number {
  const [, amount, prefix] = /^(\d+(?:\.\d+)?)\s*([MG])i?B$/i.exec(text) ?? [];
  return Math.round(Number(amount) * (/G/i.test(prefix) ? 1024 : 1));
}
