/** The messages of the page's Studies section. */

export const PAGE_ROWS = 25;

/** Each with the page's word for it. */
export const STATUSES = {
  running: "Running",
  paused: "Paused",
  finished: "Finished",
  cancelled: "Cancelled",
  failed: "Stopped",
};

export interface ColumnLabel {
  readonly name: string;
  /** In words, with its unit. */
  readonly label: string;
}

/** A parameter and its values, both as people read them. */
export interface VariedValues {
  readonly name: string;
  readonly values: string;
}

export interface ExperimentView {
  /** The name of its folder. */
  readonly id: string;
  readonly name: string;
  readonly folder: string;
  readonly submitted: string;
  readonly status: keyof typeof STATUSES;
  readonly priority: number;
  readonly runs: number;
  readonly done: number;
  readonly failed: number;
  readonly timeLeft?: string;
  /** Why it has stopped, or else why its first failed run has failed. */
  readonly problem?: string;
  readonly varied: readonly VariedValues[];
  readonly fixed: readonly VariedValues[];
  /** What runs it again, and what analyses it. */
  readonly command: string;
  readonly analysisCommand: string;
}

/** The worker processes of one machine. */
export interface WorkerView {
  readonly host: string;
  readonly state: string;
  readonly processes: number;
  readonly runs: readonly string[];
  readonly reason?: string;
}

export interface StudiesOverview {
  /** The newest comes first. */
  readonly experiments: readonly ExperimentView[];
  readonly workers: readonly WorkerView[];
}

export interface ParameterOffer {
  readonly key: string;
  readonly label: string;
  readonly value: string;
  readonly unit?: string;
  readonly description?: string;
  /** JSON has null for an infinite end. */
  readonly range?: readonly [number | null, number | null];
  readonly integer?: boolean;
  /** Anything but a number has these. */
  readonly choices?: readonly string[];
}

export interface MeasureOffer {
  readonly name: string;
  readonly unit?: string;
  readonly of: string;
  readonly label: string;
  readonly value: string;
}

export interface ScenarioOffer {
  readonly steps: number;
  readonly step: number;
  readonly parameters: readonly ParameterOffer[];
  readonly measures: readonly MeasureOffer[];
}

/** Every value is text, as it was typed. A list that has one value sets its key for all runs, as `value` does. */
export type FormParameter =
  | { readonly key: string; readonly value: string }
  | { readonly key: string; readonly values: string }
  | {
      readonly key: string;
      readonly from: string;
      readonly to: string;
      readonly points: string;
      readonly scale: string;
    };

export interface Form {
  readonly scenario: string;
  readonly name: string;
  readonly steps: string;
  readonly replicates: string;
  readonly seed: string;
  readonly paired: boolean;
  readonly quit: string;
  /** `sobol`, `morris`, or empty for every combination. */
  readonly design: string;
  readonly samples: string;
  readonly parameters: readonly FormParameter[];
  readonly measures: readonly { readonly name: string; readonly value: string }[];
}

export type ExperimentDraft = { readonly file: string } | { readonly form: Form };

export interface Checked {
  readonly runs: number;
  readonly settings: number;
  readonly replicates: number;
  readonly varied: readonly VariedValues[];
  readonly fixed: readonly VariedValues[];
  readonly measures: readonly string[];
  /** The experiment's file. */
  readonly text: string;
}

/** From trial runs. */
export interface StudyEstimate {
  readonly expected?: {
    readonly seconds: number;
    readonly time: string;
    readonly bytes: number;
    readonly workers: number;
    readonly atLeast?: boolean;
  };
  readonly isLarge: boolean;
  readonly warning?: string;
}

export interface StudyParameter extends ColumnLabel {
  /** Those that runs have so far. A continuous parameter has none. */
  readonly values: readonly { readonly value: string; readonly label: string }[];
  readonly isTestable: boolean;
}

export interface ChosenLevel {
  readonly name: string;
  readonly value: string;
}

/** One of the report's tables. The first `labels` columns are text. */
export interface ShownTable {
  readonly title: string;
  readonly note?: string;
  readonly head: readonly string[];
  readonly labels: number;
  readonly rows: readonly (readonly string[])[];
}

export const PLOT_KINDS = ["means", "runs", "heat", "sensitivity"] as const;
export type PlotKind = (typeof PLOT_KINDS)[number];

type OfMeasure = { id: string; measure: string; where: readonly ChosenLevel[] };

export interface TablePage {
  readonly columns: readonly ColumnLabel[];
  readonly total: number;
  readonly from: number;
  readonly rows: readonly (readonly string[])[];
}

export const ACTIONS = ["pause", "resume", "cancel", "retry"] as const;
export type ExperimentAction = (typeof ACTIONS)[number];

/** What the page may ask, and what it gets. */
export interface StudyCalls {
  catalogue(request: object): { scenarios: readonly string[]; files: readonly string[] };
  scenario(request: { scenario: string }): ScenarioOffer;
  check(request: ExperimentDraft): Checked;
  estimate(request: ExperimentDraft): StudyEstimate;
  /** `ticket` makes it idempotent: a repeated one starts no second experiment. */
  submit(request: ExperimentDraft & { ticket: string }): { id: string };
  steer(request: { id: string; action: ExperimentAction }): void;
  prioritise(request: { id: string; priority: number }): void;
  rename(request: { id: string; name: string }): void;
  /** Deletes its folder. */
  remove(request: { id: string }): void;
  /** Opens one of its rows in the visualizer. */
  watchRun(request: { id: string; run: number }): { viewer: string };
  outline(request: { id: string }): {
    parameters: readonly StudyParameter[];
    measures: readonly ColumnLabel[];
    hasSensitivity: boolean;
  };
  table(request: { id: string; from: number; sort: string; descending: boolean }): TablePage;
  /** `name` is for its file. */
  plot(request: OfMeasure & { kind: PlotKind; x: string; second: string }): {
    svg: string;
    caption: string;
    tables: readonly ShownTable[];
    name: string;
    command: string;
  };
  /** With no `group`, each setting is compared with `versus`. */
  compare(request: OfMeasure & { group: readonly ChosenLevel[]; versus: readonly ChosenLevel[] }): {
    tables: readonly ShownTable[];
    command: string;
  };
  files(request: { id: string }): readonly { path: string; bytes: number }[];
}

/** Asks the server, and returns a function that shows the answer. `again` repeats the request. */
export type ResultsTab = (view: ExperimentView, again: () => void) => Promise<() => void>;
