import { isRecord } from "../../formats/json.js";
import type { BesideResults } from "../compare-with-recordings.js";
import type { RecordingAnalysis } from "../recordings/analyse-recordings.js";
import type { TrialResults } from "../recordings/analyse-trials.js";
import { draw } from "../plot/draw.js";
import { uniqueNamer, type AnalysisReport } from "../report.js";
import type { SweepAnalysis, SweepResults } from "../sweep/analyse-sweep.js";
import { figureCsv, recordsCsv } from "./csv.js";
import { gnuplotScript } from "./gnuplot.js";
import { latexDocument, latexTable } from "./latex.js";
import { rFigures, rSensitivity, rStatistics } from "./r.js";
import { scilabFigures, scilabStatistics } from "./scilab.js";
import { plainText } from "./text.js";

export type Analysed = SweepAnalysis<SweepResults | BesideResults | TrialResults> | RecordingAnalysis;

/** Every export but the page, as paths and contents. Each list of records among the results is a CSV file. */
export function* exportsOf(analysed: Analysed): Generator<[string, string]> {
  const { results, report } = analysed;
  for (const [name, rows] of Object.entries({ ...results, ...("recordings" in results && results.recordings) }))
    if (Array.isArray(rows) && isRecord(rows[0]))
      yield [`${name === "runs" ? "recordings" : name}.csv`, recordsCsv(rows)];
  yield* reportFiles(report);
  if (!("design" in analysed)) return;
  const { design, statistics, sensitivities } = analysed;
  yield* rSensitivity(sensitivities, design.options.confidence);
  const tested = statistics.filter(({ overall }) => overall.variance > 0);
  if (tested.length > 0) yield* [...rStatistics(design, tested), ...scilabStatistics(design, tested)];
}

/** The report as text, its tables for LaTeX, and its figures with their numbers and scripts. */
export function* reportFiles(report: AnalysisReport): Generator<[string, string]> {
  yield ["report.txt", plainText(report)];
  const [tableName, figureName] = [uniqueNamer("-"), uniqueNamer("-")];
  const tables = report.sections.flatMap((section) => section.tables);
  const paths = tables.map(({ title, fileTitle = title }) => `tables/${tableName(fileTitle.toLowerCase())}.tex`);
  for (const [at, table] of tables.entries()) yield [paths[at], latexTable(table)];
  if (tables.length > 0) yield ["tables.tex", latexDocument(paths)];

  const figures = new Map(
    report.sections
      .flatMap((section) => section.figures)
      .map((figure) => [figureName((figure.fileTitle ?? figure.title).toLowerCase()), figure]),
  );
  for (const [name, figure] of figures) {
    yield [`figures/${name}.svg`, draw(figure)];
    yield [`figures/${name}.csv`, figureCsv(figure)];
  }
  if (figures.size > 0) {
    yield ["figures.R", rFigures(figures)];
    yield ["figures.gp", gnuplotScript(figures)];
    yield ["figures.sce", scilabFigures(figures)];
  }
}
