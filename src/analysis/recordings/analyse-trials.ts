import { UserError } from "../../diagnostics/diagnostic.js";
import { RESULTS_FORMAT } from "../../experiment/folder-format.js";
import { TRACK_MEASURES, unitOfMeasure } from "../../tracks/measures/names.js";
import { findAllNamed, parseCondition, timesAndOthers, type ResolvedOptions } from "../options.js";
import type { Figure } from "../plot/figure.js";
import { labelOf, whole } from "../report.js";
import { analyseSweep, type SweepAnalysis, type SweepResults } from "../sweep/analyse-sweep.js";
import type { Run, RunValue, SweepData } from "../sweep/runs.js";
import { measureMethods, neighbourSection, pooledDistribution, recordingsSection } from "./sections.js";
import { freeMeasureName, recordingTables, summarize, type RecordingTables } from "./summary.js";
import type { TrialTable } from "./trial-table.js";

export interface TrialResults
  extends RecordingTables, Omit<SweepResults, "kind" | "runs" | "failed" | "failures" | "sensitivity" | "best"> {
  readonly kind: "trials";
  /** Each trial's name, treatments and the mean of each measure. */
  readonly trials: readonly Record<string, RunValue>[];
}

const SHARES = { swimming: "share of time in bouts", split: "share of time split up" };

/** Compares treatments with an experiment's tests. Each trial counts once, with its mean of each measure. */
export function analyseTrials(name: string, table: TrialTable, options: ResolvedOptions): SweepAnalysis<TrialResults> {
  const { where = [] } = options;
  const [times, others] = timesAndOthers(options);
  const factors = table.factors.map((name, index) => {
    const isNumber = table.trials.every(({ levels }) => Number.isFinite(Number(levels[index])));
    const valueOf = (levels: readonly string[]): RunValue => (isNumber ? Number(levels[index]) : levels[index]);
    return { name, valueOf };
  });
  const conditions = others.map((text) => parseCondition("where", text, factors));
  const trials = table.trials.filter(({ levels }) =>
    conditions.every(({ subject, holds }) => holds(subject.valueOf(levels))),
  );
  if (trials.length === 0) throw new UserError("--where leaves no trials.", 2);
  const treatment = factors.filter((factor) => /^treatment$/i.test(factor.name));
  const by = options.by?.length ? findAllNamed("by", options.by, factors) : treatment.length > 0 ? treatment : factors;

  const inputs = trials.map(({ name, path, reading, levels }) => {
    return { name, paths: [path], reading, group: by.map(({ valueOf }) => valueOf(levels)).join(", ") };
  });
  const all = summarize(inputs, options, times);
  const shares = options.measure?.length ? [] : (["swimming", "split"] as const);
  const titled = [
    ...all.measures.map((name) => ({ name, unit: unitOfMeasure(name, all.unit), title: TRACK_MEASURES[name].title })),
    ...shares.map((name) => ({ name, unit: undefined, title: SHARES[name] })),
  ];
  const measures = titled.map(({ name, unit }) => ({ name: freeMeasureName(name, factors), unit }));
  const subjects = trials.map(({ subject }, at) => subject || at);
  const distinct = [...new Set(subjects)];
  const runs = all.recordings.map(({ summary, row }, at): Run => ({
    source: 0,
    run: at + 1,
    replicate: distinct.indexOf(subjects[at]) + 1,
    ok: true,
    parameters: by.map(({ valueOf }) => valueOf(trials[at].levels)),
    measures: [...summary.map(({ mean }) => mean), ...shares.map((share) => row[share])],
  }));
  const parameters = by.map((factor) => ({ name: factor.name }));
  const record = { format: RESULTS_FORMAT, name, paired: distinct.length < trials.length, parameters, measures };
  const filtered = where.length > 0 ? [`Only what has ${where.join(" and ")} is used.`] : [];
  const sweep: SweepData = {
    noun: "trial",
    folders: [],
    designs: [],
    record,
    runs,
    notes: [...all.notes, ...filtered],
  };
  const names = options.by?.length ? by.map((factor) => factor.name) : [];
  const done = analyseSweep(sweep, { ...options, where: [], measure: [], by: names });

  const words = new Map(titled.map(({ title, unit }, at) => [labelOf(measures[at]), labelOf({ name: title, unit })]));
  const worded = (figure: Figure): Figure =>
    figure.kind === "chart" ? { ...figure, yLabel: words.get(figure.yLabel) ?? figure.yLabel } : figure;
  const tested = done.report.sections.map((section, at) => {
    const spread = all.measures[at] && pooledDistribution(all, all.measures[at]);
    return { ...section, figures: [...section.figures.map(worded), ...(spread?.series.length ? [spread] : [])] };
  });
  const rows = runs.map((run, at) => ({
    trial: trials[at].name,
    ...Object.fromEntries(factors.map((factor) => [factor.name, factor.valueOf(trials[at].levels)])),
    ...Object.fromEntries(measures.map((measure, index) => [measure.name, run.measures[index]])),
  }));
  const { runs: _, failed, failures, sensitivity, best, ...tests } = done.results;
  return {
    ...done,
    results: { ...tests, kind: "trials", trials: rows, ...recordingTables(all) },
    report: {
      ...done.report,
      facts: [
        [whole(trials.length), "trials"],
        [whole(tests.settings), tests.settings === 1 ? "treatment" : "treatments"],
      ],
      sections: options.measure?.length ? tested : [...tested, recordingsSection(all), ...neighbourSection(all)],
      methods: [
        "Each trial counts once, with its mean over its animals and frames.",
        ...done.report.methods,
        ...measureMethods(all),
      ],
    },
  };
}
