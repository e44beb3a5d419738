import { groupBy } from "../system/group-by.js";
import type { Figure } from "./plot/figure.js";
import { readableName, type AnalysisReport, type ReportSection, type ReportTable } from "./report.js";
import type { Design } from "./sweep/design.js";

/** Puts words in the place of a design's column names, as the axes have them. Files stay named after the columns. */
export class ColumnWords {
  readonly #names?: RegExp;

  constructor({ parameters, measures, series }: Design) {
    const columns = new Set([...parameters, ...measures, ...series].map(({ name }) => name));
    // Two columns that would read alike keep their names.
    const names = [...groupBy([...columns], readableName)]
      .flatMap(([words, [name, other]]) => (other === undefined && words !== name ? [name] : []))
      .sort((a, b) => b.length - a.length)
      .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    // So does a part of a longer name, of a formula or of a flag.
    if (names.length > 0)
      this.#names = new RegExp(`(?<![\\p{L}\\d_.(/"]|--\\w+ )(${names.join("|")})(?!\\.?[\\p{L}\\d_]|=)`, "gu");
  }

  readonly text = (text: string): string => (this.#names ? text.replace(this.#names, readableName) : text);

  readonly table = (table: ReportTable): ReportTable => ({
    ...table,
    fileTitle: table.title,
    title: this.text(table.title),
    note: table.note && this.text(table.note),
    head: table.head.map(this.text),
    rows: table.isVerbatim
      ? table.rows
      : table.rows.map((row) => row.map((cell, at) => (at < table.labels ? this.text(cell) : cell))),
  });

  readonly figure = (figure: Figure): Figure => ({
    ...figure,
    fileTitle: figure.title,
    title: this.text(figure.title),
    caption: figure.caption && this.text(figure.caption),
    ...(figure.kind === "chart" && {
      series: figure.series.map((each) => ({ ...each, name: each.name && this.text(each.name) })),
    }),
  });

  readonly section = ({ title, lines, figures, tables }: ReportSection): ReportSection => ({
    title: this.text(title),
    lines: lines.map(this.text),
    figures: figures.map(this.figure),
    tables: tables.map(this.table),
  });

  report(report: AnalysisReport): AnalysisReport {
    return { ...report, notes: report.notes.map(this.text), sections: report.sections.map(this.section) };
  }
}
