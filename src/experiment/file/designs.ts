import type { Element } from "../../settings/element.js";
import { listAxis, MAX_LISTED, type AxisRow, type Interval, type SweepAxis } from "../axes.js";
import { morrisPaths, sobolPoints } from "../designs/sensitivity.js";
import type { SensitivityDesign } from "../folder-format.js";
import {
  domainOf,
  readParts,
  valueAt,
  type Varied,
  type VaryContext,
  type WrittenFactor,
  type WrittenSide,
} from "./vary.js";

export const DESIGNS = ["sobol", "morris", "search"];
const MAX_PARAMETERS = 200;
const MAX_VALUES = 20_000_000;
const SAMPLES = { integer: true, range: [2, MAX_LISTED] } as const;

export const isDesign = (element: Element): boolean => DESIGNS.some((name) => element.is(name));

/** What a design varies, and over what. */
export function readDomains(element: Element, context: VaryContext): { factors: WrittenFactor[]; domains: Domains } {
  const parts = readParts(element, context);
  parts[MAX_PARAMETERS]?.factor.element.fail(`<${element.xml.name}> can vary at most ${MAX_PARAMETERS} parameters`);
  return { factors: parts.map(({ factor }) => factor), domains: parts.map(varyingDomain) };
}

/** Reads a `<sobol>` or `<morris>`. */
export function readDesign(element: Element, context: VaryContext): WrittenSide {
  const { factors, domains } = readDomains(element, context);
  const { rows, ...design } = (element.is("sobol") ? readSobol : readMorris)(element, domains, context.seed);
  const axis = listAxis(rows);
  const repeats: [number, number][] = [];
  for (const [point, values] of rows.entries()) {
    const row = axis.indexOf(values);
    if (row < point - repeats.length) repeats.push([point, row]);
  }
  return { factors, axis, design: { ...design, parameters: factors.map(({ name }) => name), repeats } };
}

/** For the experiment's record. */
export function designIn(sides: readonly WrittenSide[], paired: boolean): SensitivityDesign | undefined {
  const at = sides.findIndex(({ design }) => design);
  const stride = sides.slice(at + 1).reduce((product, { axis }) => product * axis.length, 1);
  return at < 0 ? undefined : { ...sides[at].design!, paired, stride };
}

function varyingDomain(part: Varied): Interval | SweepAxis {
  const domain = domainOf(part);
  if (valueAt(domain, 0) === valueAt(domain, 1))
    part.factor.element.fail("this has only one value. Use <set> for that");
  return domain;
}

type Points = Pick<SensitivityDesign, "kind" | "samples" | "moved" | "steps"> & { rows: AxisRow[] };
type Domains = readonly (Interval | SweepAxis)[];

/** The values at a point of the unit cube. */
export const rowAt = (domains: Domains, point: readonly number[]): AxisRow =>
  point.map((share, at) => valueAt(domains[at], share));

function checkSize(element: Element, attribute: string, settings: number, parameters: number): void {
  const most = Math.min(MAX_LISTED, Math.floor(MAX_VALUES / parameters));
  if (settings > most) element.fail(`that makes ${settings} settings, and the limit is ${most}`, attribute);
}

function readSobol(element: Element, domains: Domains, seed: number): Points {
  const { samples } = element.read({ samples: SAMPLES }, "samples");
  checkSize(element, "samples", samples * (domains.length + 2), domains.length);
  const points = sobolPoints(samples, domains.length, seed);
  return { kind: "sobol", samples, rows: points.map((point) => rowAt(domains, point)) };
}

function readMorris(element: Element, domains: Domains, seed: number): Points {
  const LEVELS = { default: 4, integer: true, range: [2, 1000] } as const;
  const { paths, levels } = element.read({ paths: SAMPLES, levels: LEVELS }, "paths");
  if (levels % 2) element.fail("write an even number, so that every level is as likely", "levels");
  checkSize(element, "paths", paths * (domains.length + 1), domains.length);
  // A level of a list is its nearest value, which lies at a share of its own.
  const onList = (share: number, at: number): number => {
    const domain = domains[at];
    return "row" in domain ? Math.round(share * (domain.length - 1)) / (domain.length - 1) : share;
  };
  const all = morrisPaths(paths, domains.length, levels, seed).map(({ points, moved }) => ({
    points: points.map((point) => point.map(onList)),
    moved,
  }));
  return {
    kind: "morris",
    samples: paths,
    rows: all.flatMap(({ points }) => points.map((point) => rowAt(domains, point))),
    moved: all.flatMap(({ moved }) => moved),
    steps: all.flatMap(({ points, moved }) => moved.map((at, move) => points[move + 1][at] - points[move][at])),
  };
}
