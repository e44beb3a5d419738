import { oneLine, type ReportTable } from "../report.js";

/** A longer table would not fit on a page. */
const PAGE_ROWS = 40;

const WORDS: Readonly<Record<string, string>> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "$<$",
  ">": "$>$",
  "|": "$|$",
  "×": "$\\times$",
  η: "$\\eta$",
  "²": "$^2$",
  "–": "--",
  // After the \\ that ends a row, these would be taken as its options.
  "[": "{[}",
  "]": "{]}",
  "*": "{*}",
};

const escape = (text: string): string =>
  oneLine(text).replace(/[\\~^<>|×η²–[\]*#$%&_{}]/g, (character) => WORDS[character] ?? `\\${character}`);

/** A table to `\input`. Only a long one needs a package. */
export function latexTable({ title, note, head, labels, rows }: ReportTable): string {
  const columns = head.map((_, at) => (at < labels ? "l" : "r")).join("");
  const cell = (text: string, at: number): string =>
    at < labels ? escape(text) : escape(text).replace(/(?<![-e])-(?=\d)/g, "$$-$$");
  const line = (cells: readonly string[]): string => `${cells.map(cell).join(" & ")} \\\\`;
  const caption = `\\caption{${escape(note ? `${title}. ${note}` : title)}}`;
  const top = `\\hline\n${line(head)}\n\\hline`;
  const body = [...rows.map(line), "\\hline"].join("\n");
  const within = (environment: string, argument: string, ...lines: string[]): string =>
    [`\\begin{${environment}}${argument}`, ...lines, `\\end{${environment}}`].join("\n");
  if (rows.length <= PAGE_ROWS)
    return `${within("table", "[htbp]", "\\centering", caption, within("tabular", `{${columns}}`, top, body))}\n`;
  const long = within("longtable", `{${columns}}`, `${caption} \\\\`, top, "\\endfirsthead", top, "\\endhead", body);
  return `% Needs \\usepackage{longtable}.\n${long}\n`;
}

/** A document of all the tables. */
export function latexDocument(paths: readonly string[]): string {
  const inputs = paths.map((path, at) => `\\input{${path}}${at % 6 === 5 ? "\\clearpage" : ""}`);
  const packages = ["\\usepackage[margin=2cm]{geometry}", "\\usepackage{longtable}"];
  return ["\\documentclass{article}", ...packages, "\\begin{document}", ...inputs, "\\end{document}", ""].join("\n");
}
