/** Finds the runs of a Sobol or Morris design again, and works out its indices for each measure. */
import type { SensitivityDesign } from "../../experiment/folder-format.js";
import { groupBy } from "../../system/group-by.js";
import { Moments } from "../../system/moments.js";
import { sentences, whole } from "../report.js";
import { meanOf } from "../stats/describe.js";
import { morrisIndices, sobolIndices } from "../stats/sensitivity.js";
import type { DesignValue, MorrisIndices, SobolIndices } from "../stats/sensitivity.js";
import { valuesOf, type Run, type RunMeasure, type SweepData } from "./runs.js";

/** `n` counts the samples or paths that were used. `group` names the values of what is varied outside the design. */
export type SensitivityRow = { measure: string; parameter: string; n: number; group?: string } & (
  SobolIndices | MorrisIndices
);

/** One measure, over the design's runs at one setting of all else. */
export interface MeasureSensitivity {
  readonly design: SensitivityDesign;
  readonly measure: RunMeasure;
  readonly group?: string;
  /** The samples or paths that have all their values, by their place in the design. */
  readonly samples: ReadonlyMap<number, readonly DesignValue[]>;
  /** The variance among one setting's runs, as a share of that among all. NaN if it cannot be told. */
  readonly chance: number;
  readonly rows: readonly SensitivityRow[];
}

export const sampleNoun = ({ kind }: SensitivityDesign): string => (kind === "sobol" ? "sample" : "path");

const pointsPerSample = ({ kind, parameters }: SensitivityDesign): number =>
  parameters.length + (kind === "sobol" ? 2 : 1);

/** For each sample, the rows of its points among the design's distinct ones. */
function samplesOf(design: SensitivityDesign): number[][] {
  const repeats = new Map(design.repeats);
  const length = pointsPerSample(design);
  let next = 0;
  return Array.from({ length: design.samples }, (_, sample) =>
    Array.from({ length }, (_, point) => repeats.get(sample * length + point) ?? next++),
  );
}

const rowOf = (design: SensitivityDesign, { run }: Run): number =>
  Math.floor((run - 1) / design.stride) % (design.samples * pointsPerSample(design) - design.repeats.length);

/** The points of one sample resemble each other, so the usual tests get only Sobol's points A and B. */
export function independentRuns({ designs }: SweepData, runs: readonly Run[]): readonly Run[] {
  const rows = designs.map((design) =>
    design?.kind === "sobol" ? new Set(samplesOf(design).flatMap((sample) => sample.slice(0, 2))) : undefined,
  );
  if (!rows.some(Boolean)) return runs;
  const kept = runs.filter((run) => rows[run.source]?.has(rowOf(designs[run.source]!, run)) ?? true);
  return kept.length > 0 ? kept : runs;
}

export function sensitivitiesOf(
  { record, designs }: SweepData,
  runs: readonly Run[],
  measures: readonly RunMeasure[],
  confidence: number,
): MeasureSensitivity[] {
  const groupOf = ({ source, parameters }: Run): string =>
    record.parameters
      .flatMap(({ name }, at) => (designs[source]!.parameters.includes(name) ? [] : `${name} = ${parameters[at]}`))
      .join(", ");
  const designed = runs.filter(
    ({ source }) => designs[source]?.kind === designs.find(Boolean)?.kind && designs[source],
  );
  return [...groupBy(designed, groupOf)].flatMap(([name, own]) => {
    const design = designs[own[0].source]!;
    const [layout, byRow] = [samplesOf(design), [...groupBy(own, (run) => rowOf(design, run))]];
    const group = name ? { group: name } : {};
    return measures.map((measure) => {
      const momentsOf = (some: readonly Run[]): Moments => Moments.of(valuesOf(some, measure));
      const moments = byRow.map(([row, some]) => [row, momentsOf(some)] as const).filter(([, { n }]) => n > 0);
      // Runs that share their seeds share their noise too, and it then drops out of the differences by itself.
      const noiseOf = ({ variance, n }: Moments): number => (design.paired ? 0 : variance / n || 0);
      const values = new Map(moments.map(([row, each]) => [row, { mean: each.mean, noise: noiseOf(each) }]));
      const samples = new Map(
        [...layout.entries()]
          .filter(([, rows]) => rows.every((row) => values.has(row)))
          .map(([sample, rows]) => [sample, rows.map((row) => values.get(row)!)]),
      );
      const indicesOf = (at: number): SobolIndices | MorrisIndices =>
        design.kind === "sobol"
          ? sobolIndices([...samples.values()], at, confidence)
          : morrisIndices(effectsOf(design, samples, at), confidence);
      const rows = design.parameters.map((parameter, at) => ({
        measure: measure.name,
        parameter,
        ...indicesOf(at),
        n: samples.size,
        ...group,
      }));
      const chance = meanOf(moments.map(([, { variance }]) => variance)) / momentsOf(own).variance;
      return { design, measure, ...group, samples, chance, rows };
    });
  });
}

/** What the measure would change by over the parameter's whole range, at the slope of its move in each path. */
function effectsOf(design: SensitivityDesign, paths: MeasureSensitivity["samples"], parameter: number): number[] {
  const { moved = [], steps = [], parameters } = design;
  return [...paths].map(([path, values]) => {
    const move = moved.indexOf(parameter, path * parameters.length);
    const point = move % parameters.length;
    return (values[point + 1].mean - values[point].mean) / steps[move];
  });
}

export function sensitivityNotes(all: readonly MeasureSensitivity[]): string[] {
  const notes = all.flatMap(({ design, measure, samples, chance }) => {
    const isNoiseUnknown = Number.isNaN(chance) && [...samples.values()].some(([a, b]) => a.mean !== b.mean);
    return [
      samples.size < design.samples &&
        `${measure.name} has all its values in ${whole(samples.size)} of ${whole(design.samples)} ${sampleNoun(design)}s, and the indices use only those. If the gaps depend on the parameters, the indices are biased.`,
      isNoiseUnknown &&
        !design.paired &&
        `With one run for each setting, a model's noise counts towards every parameter's ${design.kind === "sobol" ? "total index" : "mu*"}. With two or more replicates the report measures it.`,
      design.kind === "sobol" &&
        "The means and tests use only the two independent settings of each sample. The indices use all.",
    ];
  });
  return [...new Set(sentences(...notes))];
}
