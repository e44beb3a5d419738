import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { csv } from "../analysis/export/csv.js";
import { reportFiles } from "../analysis/export/files.js";
import { writeAnalysis } from "../analysis/export/folder.js";
import { html } from "../analysis/export/html.js";
import { plainText } from "../analysis/export/text.js";
import { withPictures } from "../analysis/plot/pictures.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { transposed } from "../experiment/designs/matrix.js";
import type { Executor, ModelPackage, Protocol } from "../experiment/job/job.js";
import { SCENARIO_FILE } from "../launcher/paths.js";
import { formatValue } from "../settings/parameters.js";
import { checkRuns, measureCheck } from "./check.js";
import { FIT_FILE, FIT_FORMAT, FitFolder, POSTERIOR_FILE } from "./folder.js";
import { approximatePosterior, generationsFor, type FitPosterior } from "./generations.js";
import { FitModel } from "./model.js";
import { estimateOf, valueAt } from "./parameters.js";
import { planFit, trackedBy, type FitPlan } from "./plan.js";
import { fitReport } from "./report.js";
import type { FitRequest } from "./request.js";
import { likenessOf, missesOf, notesOn, type FitResult } from "./result.js";
import { doRuns, orderOf, summaryIn } from "./runs.js";

export interface FitProgress {
  readonly generation: number;
  readonly generations: number;
  readonly runs: number;
  readonly done: number;
  readonly failed: number;
  readonly seconds: number;
  readonly secondsLeft?: number;
}

export interface FitOptions {
  /** It is not closed at the end. */
  readonly executor: Executor;
  /** Makes the fit throw. The same request then goes on. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: FitProgress) => void;
  readonly say?: (line: string) => void;
}

/** Fits a model, and writes its scenario and the report into `request.out`. `summary` is the report as text. */
export async function fitModel(request: FitRequest, options: FitOptions): Promise<FitResult & { summary: string }> {
  const plan = await planFit(request, options.say ?? (() => {}));
  const { model, parameters, protocol, limits, real, targets } = plan;
  const { seed = 1, runs = 250 + 125 * parameters.length } = request;
  const other = request.compare === undefined ? undefined : await packOther(request, plan);
  const out = resolve(request.out);
  const folder = new FitFolder(out, {
    "the recording or the targets": [real?.summary, targets],
    "the parameters or their ranges": parameters,
    "the number of runs": runs,
    "the seed": seed,
    "what is set or measured": protocol,
    "the model's files": model.packer.fingerprints,
  });
  try {
    const { posterior, failures } = await runGenerations(plan, { runs, seed }, folder, options);
    const columns = transposed(posterior.draws);
    const estimates = Object.fromEntries(
      parameters.map((each, at) => [each.key, estimateOf(each, posterior.centre[at], columns[at], posterior.isRough)]),
    );
    const values = valuesAt(plan, posterior.centre);
    options.say?.("Running the fitted model, and writing the report.");
    const outcomes = await checkRuns(model.packer.pack(keepingTracks(protocol), limits), values, seed, options);
    const others = other ? [await checkRuns(other, {}, seed, options)] : [];
    const models = real ? [outcomes, ...others].map((each) => measureCheck(each, real)) : [];
    const result: FitResult = {
      format: FIT_FORMAT,
      parameters: estimates,
      ...(real ? likenessOf(models, real, request) : missesOf(outcomes, plan, posterior)),
      set: plan.set,
      runs,
      failed: failures.length,
      generations: generationsFor(runs, parameters.length),
      seed,
      notes: notesOn(estimates, posterior, plan, failures),
    };

    const draws = columns.map((places, at) => places.map((place) => valueAt(parameters[at], place)));
    const report = fitReport(result, plan, { draws, isRough: posterior.isRough }, models);
    const fitted = Object.fromEntries(parameters.map(({ key, unit }) => [key, formatValue(values[key], { unit })]));
    const files = new Map([
      ...model.filesFor(out, { ...plan.set, ...fitted }, plan.prepared),
      [FIT_FILE, `${JSON.stringify(result, undefined, 2)}\n`],
      [POSTERIOR_FILE, csv([parameters.map(({ key }) => key), ...transposed(draws)])],
      ["report.html", html(report)],
      ...reportFiles(report),
    ]);
    writeAnalysis(out, await withPictures(files, request.formats), "fit");
    return { ...result, summary: plainText(report) };
  } finally {
    folder.close();
  }
}

const valuesAt = ({ parameters }: FitPlan, place: readonly number[]): Record<string, number> =>
  Object.fromEntries(parameters.map((each, at) => [each.key, valueAt(each, place[at])]));

const keepingTracks = (protocol: Protocol): Protocol => ({
  ...protocol,
  tracks: protocol.tracks && { ...protocol.tracks, keepTracks: true },
});

async function packOther(
  { compare, class: className }: FitRequest,
  { real, protocol, limits }: FitPlan,
): Promise<ModelPackage> {
  if (!real) throw new UserError("--compare needs a recording, since targets have no held-back part.", 2);
  if (!existsSync(join(compare!, FIT_FILE))) throw new UserError(`${compare} holds no finished fit to compare with.`);
  const model = new FitModel(join(compare!, SCENARIO_FILE));
  const tracked = trackedBy({ ...protocol, set: {} }, await model.prepare({}), real, className);
  return model.packer.pack(keepingTracks(tracked), limits);
}

async function runGenerations(
  plan: FitPlan,
  { runs, seed }: { runs: number; seed: number },
  folder: FitFolder,
  options: FitOptions,
): Promise<{ posterior: FitPosterior; failures: string[] }> {
  const { parameters, real, targets } = plan;
  const model = plan.model.packer.pack(plan.protocol, plan.limits);
  const generations = generationsFor(runs, parameters.length);
  const failures: string[] = [];
  let [done, ran, began] = [0, 0, 0];

  const simulate = async (places: number[][], generation: number): Promise<(readonly number[] | undefined)[]> => {
    const first = done + 1;
    const values = places.map((place) => valuesAt(plan, place));
    const summaries: (readonly number[] | undefined)[] = values.map((each, at) => folder.summaryOf(first + at, each));
    const orders = values.flatMap((each, at) => (summaries[at] ? [] : orderOf(seed, first + at, each)));
    const errors: string[] = [];
    done += places.length - orders.length;
    await doRuns(model, orders, options, (outcome) => {
      const [at, summary] = [outcome.run - first, summaryIn(outcome)];
      if (outcome.status === "ok" && summary.every(Number.isFinite)) {
        summaries[at] = summary.map((value) => (real ? Number(value.toFixed(7)) : value));
        folder.add(outcome.run, values[at], summaries[at]);
      } else {
        const setting = Object.entries(values[at]).map((pair) => pair.join("="));
        errors[at] = `With ${setting.join(", ")}: ${outcome.error ?? "a measure was empty or NaN."}`;
      }
      const failed = errors.filter(Boolean);
      // A model that never works should say so at once.
      if (failed.length > 0.8 * places.length || (failed.length >= 20 && !summaries.some(Boolean)))
        throw new UserError(`${failed.length} of ${places.length} runs failed, so the fit has stopped. ${failed[0]}`);
      // The first run's time is mostly that of starting the workers.
      began ||= performance.now();
      const seconds = (performance.now() - began) / 1000;
      const secondsLeft = ran++ > 0 ? (seconds / (ran - 1)) * (runs - done - 1) : undefined;
      const counts = { runs, done: ++done, failed: failures.length + failed.length };
      options.onProgress?.({ generation: generation + 1, generations, ...counts, seconds, secondsLeft });
    });
    failures.push(...errors.filter(Boolean));
    return summaries;
  };
  const observed = real?.summary ?? targets.map(({ value }) => value);
  const tolerances = observed.map((_, at) => targets[at]?.tolerance ?? 0);
  const problem = { size: parameters.length, runs, seed, observed, tolerances, isScaled: Boolean(real), simulate };
  return { posterior: await approximatePosterior(problem), failures };
}
