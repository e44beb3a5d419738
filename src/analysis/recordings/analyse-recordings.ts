import type { ResolvedOptions } from "../options.js";
import { whole, type AnalysisReport } from "../report.js";
import { measureMethods, measureSection, neighbourSection, recordingsSection } from "./sections.js";
import { recordingTables, summarize, type RecordingInput, type RecordingTables } from "./summary.js";

export interface RecordingResults extends RecordingTables {
  readonly kind: "runs";
  readonly name: string;
  readonly notes: readonly string[];
}

export interface RecordingAnalysis {
  readonly results: RecordingResults;
  readonly report: AnalysisReport;
}

/** Describes recordings and runs, side by side. */
export function analyseRecordings(inputs: readonly RecordingInput[], options: ResolvedOptions): RecordingAnalysis {
  const { where = [] } = options;
  const all = summarize(inputs, options, where);
  const tables = recordingTables(all);
  const notes = [...all.notes, ...(where.length > 0 ? [`Only frames with ${where.join(" and ")} are used.`] : [])];
  if (inputs.length > 1 && tables.runs.every(({ animals, replayed }) => animals === 1 && replayed))
    notes.push("Each file counts as a recording of its own. If these animals swam in one group, add --together.");

  const name = inputs.length > 3 ? `${inputs.length} runs` : inputs.map((input) => input.name).join(" and ");
  const recorded = tables.runs.filter(({ replayed }) => replayed).length;
  const facts = [
    [whole(recorded), "recorded"],
    [whole(inputs.length - recorded), "simulated"],
  ] as const;
  const measured = all.measures.map((measure) => measureSection(all, measure));
  const sections = options.measure?.length ? measured : [recordingsSection(all), ...measured, ...neighbourSection(all)];
  const methods = [
    ...measureMethods(all),
    "Successive frames are not independent, so there are no intervals or tests. For those, analyse a table of trials, or run replicates with fusim sweep.",
  ];
  return {
    results: { kind: "runs", name, notes, ...tables },
    report: { title: name, facts, notes, sections, methods },
  };
}
