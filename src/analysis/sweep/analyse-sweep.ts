import { UserError } from "../../diagnostics/diagnostic.js";
import type { ResolvedOptions } from "../options.js";
import { labelOf, percent, pValue, rounded, sentences, whole } from "../report.js";
import type { AnalysisReport, ReportSection } from "../report.js";
import { RESIDUAL } from "../stats/anova.js";
import { CORRECTIONS } from "../stats/correction.js";
import { EXACT_BELOW } from "../stats/two-samples.js";
import { designOf, MAX_LEVELS, settingOf, type Design } from "./design.js";
import { failuresIn, failuresSection, type FailureRow } from "./failures.js";
import { chosenFigure, isDrawable, measureFigures } from "./figures.js";
import { groupingsOf } from "./groups.js";
import { deathsSection, seriesSection } from "./over-time.js";
import type { RunMeasure, SweepData } from "./runs.js";
import { bestOf, SEARCH_METHOD, searchSection, type SearchBest } from "./search.js";
import { sensitivityMethods, sensitivitySections } from "./sensitivity-report.js";
import { sensitivitiesOf, sensitivityNotes, type MeasureSensitivity, type SensitivityRow } from "./sensitivity.js";
import { BLOCK, statisticsOf, type Statistics, type StatisticsRows } from "./statistics.js";
import { anovaTable, comparisonTables, meanTables, regressionTable } from "./tables.js";

export interface SweepResults extends StatisticsRows {
  readonly kind: "experiment";
  readonly name: string;
  readonly runs: number;
  readonly failed: number;
  readonly settings: number;
  readonly confidence: number;
  readonly correction: string;
  readonly notes: readonly string[];
  readonly failures: readonly FailureRow[];
  readonly sensitivity: readonly SensitivityRow[];
  readonly best?: SearchBest;
}

export interface SweepAnalysis<Results = SweepResults> {
  readonly results: Results;
  readonly report: AnalysisReport;
  /** With these, the scripts work the statistics out again. */
  readonly design: Design;
  readonly statistics: readonly Statistics[];
  readonly sensitivities: readonly MeasureSensitivity[];
}

export function analyseSweep(sweep: SweepData, options: ResolvedOptions): SweepAnalysis {
  const { confidence, correction } = options;
  const design = designOf(sweep, options);
  const { chosen, measures, isTestable } = design;
  if (!isTestable && design.chosenPairs.length > 0)
    throw new UserError("--compare: the settings of a search or a Morris design cannot be tested.", 2);
  const sensitivities = sensitivitiesOf(sweep, chosen, measures, confidence);
  const statistics = isTestable ? measures.map((measure) => statisticsOf(design, measure)) : [];
  const [runs, failed] = [chosen.length, chosen.filter(({ ok }) => !ok).length];
  const settings = chosen === design.runs ? design.settings : new Set(chosen.map(settingOf)).size;
  const results: SweepResults = {
    kind: "experiment",
    name: sweep.record.name,
    runs,
    failed,
    settings,
    confidence,
    correction,
    notes: [...notesOf(design), ...sensitivityNotes(sensitivities)],
    means: statistics.flatMap(({ means }) => means),
    failures: groupingsOf(design).flatMap(failuresIn),
    comparisons: statistics.flatMap(({ comparisons }) => comparisons),
    anova: statistics.flatMap(({ anova }) => anova),
    regression: statistics.flatMap(({ regression }) => regression),
    fits: statistics.flatMap(({ fits }) => fits),
    sensitivity: sensitivities.flatMap(({ rows }) => rows),
    best: bestOf(sweep, confidence),
  };
  const report: AnalysisReport = {
    title: results.name,
    facts: [
      [whole(runs), runs === 1 ? "run" : "runs"],
      [whole(settings), settings === 1 ? "setting" : "settings"],
      [whole(failed), "failed"],
    ],
    notes: results.notes,
    sections: options.figure
      ? measures.map((measure) => chosenSection(design, measure))
      : [
          ...searchSection(sweep, results.best, confidence),
          ...sensitivitySections(sensitivities, confidence),
          ...statistics.map((each) => measureSection(design, each)),
          ...seriesSection(design),
          ...(options.measure?.length ? [] : deathsSection(design)),
          ...(failed > 0 ? [failuresSection(design, failed)] : []),
        ],
    methods: [
      ...(sweep.record.search ? [SEARCH_METHOD] : []),
      ...sensitivityMethods(sensitivities),
      ...(isTestable ? methodsOf(design) : []),
    ],
  };
  return { results, report, design, statistics, sensitivities };
}

function chosenSection(design: Design, measure: RunMeasure): ReportSection {
  return { title: labelOf(measure), lines: [], figures: [chosenFigure(design, measure)], tables: [] };
}

function measureSection(design: Design, statistics: Statistics): ReportSection {
  const { measure, overall, comparisons } = statistics;
  const [title, lines] = [labelOf(measure), findingsOf(design, statistics)];
  if (!(overall.variance > 0)) return { title, lines, figures: [], tables: [] };
  const tables = [
    ...meanTables(design, statistics),
    ...anovaTable(statistics),
    ...regressionTable(design, statistics),
    ...comparisonTables(design, measure, comparisons),
  ];
  return { title, lines, figures: measureFigures(design, statistics), tables };
}

function notesOf(design: Design): string[] {
  const { sweep, factors, sampled, observations, isTestable } = design;
  const [{ where = [] }, planned] = [design.options, sweep.record.runs ?? 0];
  const continuous = factors.filter(({ binned }) => binned).map(({ name }) => name);
  const isUnreplicated = !sampled && observations.length > 0 && design.runs.length === design.settings;
  return sentences(
    ...sweep.notes,
    sweep.runs.length < planned &&
      `The sweep is not finished: it has ${whole(sweep.runs.length)} of ${whole(planned)} runs. Groups may differ in their other parameters, which the ANOVA and the regression allow for and the means do not.`,
    where.length > 0 && `Only runs with ${where.join(" and ")} are used.`,
    ...design.notes,
    isTestable &&
      sampled &&
      `Taken as continuous, and grouped into ranges: ${continuous.join(", ")}. Each setting counts once, with the mean of its runs.`,
    isTestable &&
      isUnreplicated &&
      "Each setting has one run, so chance cannot be told from the parameters' joint effect. More replicates give firmer tests.",
    sweep.record.measures.length === 0 && "The experiment records no measure at the end of a run.",
    ...factors
      .filter((factor) => !isDrawable(factor))
      .map(({ name }) => `${name} has over ${MAX_LEVELS} values, too many to draw or compare. means.csv has them all.`),
  );
}

/** The main results in words. */
function findingsOf(design: Design, { overall, anova, means, ranked: [first] }: Statistics): string[] {
  const [{ observations, sampled }, { noun }] = [design, design.sweep];
  const unit = sampled ? "settings" : `${noun}s`;
  if (overall.n === 0) return [`No ${noun} has a value.`];
  const missing = observations.length - overall.n;
  const gaps = missing > 0 ? ` It has no value in ${whole(missing)} of ${whole(observations.length)} ${unit}.` : "";
  if (!(overall.variance > 0))
    return [`Its only value is ${rounded(overall.mean)}, so there is nothing to test.${gaps}`];

  const lines = [
    `The mean is ${rounded(overall.mean)} and the SD ${rounded(overall.sd)}, over ${whole(overall.n)} ${unit}.${gaps}`,
  ];
  const levels = means.filter(({ by, n }) => by === first?.name && n > 0).sort((a, b) => a.mean - b.mean);
  if (levels.length > 1) {
    const [low, high] = [levels[0], levels.at(-1)!].map(
      ({ mean, group }) => `${rounded(mean)} at ${group}${first.unit ? ` ${first.unit}` : ""}`,
    );
    lines.push(`Among the values of ${first.name}, the lowest mean is ${low}, and the highest ${high}.`);
  }
  const [top] = anova
    .filter(({ term, df }) => term !== RESIDUAL && term !== BLOCK && df > 0)
    .sort((a, b) => b.sumOfSquares - a.sumOfSquares);
  if (top) {
    const p = top.adjustedP >= 0 ? ` (p ${pValue(top.adjustedP).replace(/^\d/, "= $&").replace("<", "< ")})` : "";
    lines.push(`${top.term} accounts for ${percent(top.etaSquared)} of the variance${p}.`);
  }
  if (anova.at(-1)?.sumOfSquares === 0) lines.push("The parameters explain it exactly, so the ANOVA has no F or p.");
  return lines;
}

function methodsOf({ paired, sweep, options: { confidence, correction } }: Design): string[] {
  return sentences(
    `Intervals are Student's, at ${percent(confidence)}, and are not corrected for multiple tests. Tests are two-sided. Failed runs and missing values are left out.`,
    correction === "none"
      ? "No p-value is corrected for multiple tests."
      : `p-values are corrected by ${CORRECTIONS[correction]}, over each measure's tests of one kind. The CSV files also have them uncorrected.`,
    "The ANOVA uses type II sums of squares, with the interactions that it lists. Higher ones count as residual. η² is a term's share of the total sum of squares.",
    "The regression is ordinary least squares, with a slope for each number and text compared with its first level.",
    `Mann-Whitney's p is exact, with ties too, where both groups are below ${EXACT_BELOW}. Otherwise it is normal, with corrections for ties and continuity.`,
    paired &&
      `${sweep.noun === "run" ? "Replicates share their seeds across settings" : "Each subject is a replicate"}. A paired test has one difference for each replicate, and the ANOVA takes them as blocks if there are up to 200. The other tests ignore the pairing.`,
  );
}
