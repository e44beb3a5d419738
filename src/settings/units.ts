import { UserError } from "../diagnostics/diagnostic.js";

/** What a unit measures, and its size in that quantity's base unit. */
interface Unit {
  readonly quantity: string;
  readonly size: number;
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

const UNITS = new Map<string, Unit>(
  Object.entries(SIZES).flatMap(([quantity, sizes]) =>
    Object.entries(sizes).map(([name, size]) => [name, { quantity, size }] as const),
  ),
);

/** Reads `cm`, `km/h` or `m/s^2`. A word that is not in the table, such as `eggs`, is a quantity of its own. */
function parseUnit(text: string): Unit {
  const factors = text
    .replace(/\s/g, "")
    .split("/")
    .map((factor): Unit => {
      const [, name, power] = /^(.*?)(?:(?<=\D)\^?([23²³]))?$/.exec(factor)!;
      // Letter case does not count, except where it tells mega from milli.
      const key = /^M(?:[msg]|[AJNVW]|Pa)$/.test(name) ? name : name.toLowerCase();
      const unit = UNITS.get(key) ?? { quantity: `"${key}"`, size: 1 };
      const exponent = power ? Number(power.normalize("NFKC")) : 1;
      return {
        quantity: exponent > 1 ? `${unit.quantity}^${exponent}` : unit.quantity,
        size: new Array<number>(exponent).fill(unit.size).reduce((a, b) => a * b),
      };
    });
  return factors.reduce((a, b) => ({ quantity: `${a.quantity}/${b.quantity}`, size: a.size / b.size }));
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

  const from = parseUnit(rest);
  const to = parseUnit(unit);
  if (from.quantity !== to.quantity) {
    throw new UserError(
      unit ? `"${rest.trim()}" cannot be converted to ${unit}` : `"${text}" has a unit, and this is a plain number`,
    );
  }
  if (from.size === to.size) return value;
  // Rounding takes off the error of the conversion, so that 0.3 m is exactly 30 cm.
  return Number(((value * from.size) / to.size).toPrecision(15));
}

/** A unit as arithmetic needs it: the power of each base quantity, and its size in their base units. */
export interface Measure {
  readonly powers: Readonly<Record<string, number>>;
  readonly size: number;
}

export function measureOf(unit: string): Measure {
  const { quantity, size } = parseUnit(unit);
  const powers: Record<string, number> = {};
  for (const [index, factor] of quantity.split("/").entries()) {
    const [name, power = 1] = factor.split("^");
    if (name) powers[name] = (powers[name] ?? 0) + (index === 0 ? 1 : -1) * Number(power);
  }
  return { powers, size };
}

/** The megabytes of memory that `500 MB` or `4 GB` means, or NaN. */
export function parseMegabytes(text: string): number {
  const [, amount, prefix] = /^(\d+(?:\.\d+)?)\s*([MG])i?B$/i.exec(text) ?? [];
  return Math.round(Number(amount) * (/G/i.test(prefix) ? 1024 : 1));
}
