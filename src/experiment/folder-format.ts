/** What an experiment leaves in its folder. docs/experiments.md describes it. */

export const RESULTS_FORMAT = 1;

export const RECORD_FILE = "experiment.json";
/** `RUN_COLUMNS`, then each parameter and each measure. One row per run that has ended, in run order. */
export const RESULTS_FILE = "results.csv";
/** `run,time`, then `series`. */
export const SERIES_FILE = "series.csv";
/** `run,time,class,id`, then `events`. One row per agent that died. */
export const EVENTS_FILE = "events.csv";
/** `run,error` for each failed run. */
export const FAILURES_FILE = "failures.csv";
export const TABLE_FILES = [RESULTS_FILE, SERIES_FILE, EVENTS_FILE, FAILURES_FILE];

/** With `logs`, it has a run's folder for each run. */
export const LOGS_FOLDER = "runs";
/** In the stored model's folder: the experiment's own file and its tables, stored as a model is. */
export const DESIGN_FOLDER = "experiment";

/** Runs, settings and replicates count from 1. */
export const RUN_COLUMNS = ["run", "setting", "replicate", "seed", "status"] as const;
export const SERIES_COLUMNS = ["run", "time"] as const;
export const EVENT_COLUMNS = ["run", "time", "class", "id"] as const;

/** A run that quit early is ok. A failed run has empty measures, and so has a mean of no agents. NaN is `NaN`. */
export type RunStatus = "ok" | "failed";

/** Cells hold bare numbers in `unit`. Text that a spreadsheet would run as a formula has a `'` in front. */
export interface ResultColumn {
  readonly name: string;
  readonly unit?: string;
}

export const namesOf = (columns: readonly ResultColumn[] = []): string[] => columns.map(({ name }) => name);

export interface ParameterColumn extends ResultColumn {
  /** Its values are names, so that 1.1 and 1.10 are two. */
  readonly text?: boolean;
  /** Its values are spread over a log scale. */
  readonly log?: boolean;
}

/** Tells which runs are the points of a `<sobol>` or `<morris>`. Its points follow each other, sample by sample. */
export interface SensitivityDesign {
  readonly kind: "sobol" | "morris";
  /** Or paths. */
  readonly samples: number;
  readonly parameters: readonly string[];
  readonly paired: boolean;
  /** How many settings lie between one of its rows and the next. */
  readonly stride: number;
  /** Each point has the next row, but for those that are an earlier one again. Both count from 0. */
  readonly repeats: readonly (readonly [point: number, row: number])[];
  /** For each of Morris's moves, the parameter's place in `parameters`, and the share of its range that it moves by. */
  readonly moved?: readonly number[];
  readonly steps?: readonly number[];
}

export interface SearchGoal {
  readonly aim: "maximize" | "minimize";
  readonly measure: string;
  /** This run and all after it have the setting that was chosen. */
  readonly confirmedFrom: number;
}

/** The content of `RECORD_FILE`. */
export interface ExperimentRecord {
  readonly format: number;
  readonly name: string;
  /** Whether replicate k has the same seed in every setting. */
  readonly paired: boolean;
  readonly parameters: readonly ParameterColumn[];
  readonly measures: readonly ResultColumn[];
  readonly series?: readonly ResultColumn[];
  readonly events?: readonly ResultColumn[];
  /** Of the measures, by name. */
  readonly expressions?: Readonly<Record<string, string>>;
  readonly design?: SensitivityDesign;
  readonly search?: SearchGoal;
  readonly fusim?: string;
  /** The experiment's file, as seen from the folder. */
  readonly file?: string;
  readonly seed?: number;
  /** What the whole experiment has. The folder may hold fewer runs. */
  readonly settings?: number;
  readonly replicates?: number;
  readonly runs?: number;
  /** A hash for each thing that the results depend on. Results are mixed only where these agree. */
  readonly fingerprints?: Readonly<Record<string, string>>;
  /** The tables as they were left, and the size that the journal had then. */
  readonly written?: { readonly journal: number; readonly tables: Readonly<Record<string, TableHashes | undefined>> };
  /** What whoever reads the results must know. */
  readonly warnings?: readonly string[];
}

/** Of a table's text without the columns that the user has added, and with them. */
export interface TableHashes {
  readonly own: string;
  readonly whole: string;
}
