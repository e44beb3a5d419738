/** What the page and the server tell each other about recordings. */

export const MAX_UPLOAD_BYTES = 2e9;
const MAX_UPLOAD_FILES = 1000;
export const MAX_CORNERS = 100;
export const TOO_LARGE = `A recording can have ${MAX_UPLOAD_BYTES / 1e9} GB, in ${MAX_UPLOAD_FILES} files.`;
/** What idtracker.ai writes beside its tracks. */
export const SIDE_FILE = /(^|\/)(attributes|session)\.json$/;

/** An upload's body is this as a line of JSON, and then the files' bytes, one after the other. */
export interface UploadList {
  readonly name: string;
  readonly files: readonly { readonly path: string; readonly bytes: number }[];
}

export const bytesOf = ({ files }: UploadList): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

export const isTooLarge = (list: UploadList): boolean =>
  list.files.length > MAX_UPLOAD_FILES || bytesOf(list) > MAX_UPLOAD_BYTES;

export interface TrackPoint {
  readonly x: number;
  readonly y: number;
}

/** A rectangle has two opposite corners, and a circle its centre and a point on its wall. */
export interface DrawnTank {
  readonly shape: "rectangle" | "circle" | "polygon";
  readonly points: readonly TrackPoint[];
}

/** The tank and the mark are in the file's own coordinates, so they stay on the tracks when the scale changes. */
export interface RecordingChoices {
  /** By the names in `RECORDING_FIELDS`. A switch that is on is "true". */
  readonly fields: Readonly<Record<string, string>>;
  readonly tank?: DrawnTank;
  /** The two ends of the length that gave the scale. */
  readonly mark?: readonly TrackPoint[];
}

/** The file's (x, y) is measured at `factor` times (x, y), or times (x, top - y) if there is a `top`. */
export interface FilePlacement {
  readonly factor: number;
  readonly top?: number;
}

/** Positions to draw. They are counted from `origin`, and `x[i]` is at `times[start + i]`, or null in a gap. */
export interface PlayedTracks {
  readonly times: readonly number[];
  /** It has every so many frames of the recording. */
  readonly every: number;
  readonly origin: TrackPoint;
  readonly size: TrackPoint;
  readonly animals: readonly {
    readonly id: string;
    readonly start: number;
    readonly x: readonly (number | null)[];
    readonly y: readonly (number | null)[];
  }[];
  /** The wall, where the file or the model gives one. It is not counted from `origin`. */
  readonly wall?: readonly TrackPoint[];
}

export interface RecordingFacts {
  readonly animals: number;
  readonly frames: number;
  readonly seconds: number;
  readonly rate: number;
  readonly rateAssumed: boolean;
  /** Of the file, and after the scale. */
  readonly fileUnit?: string;
  readonly unit?: string;
  readonly placement: FilePlacement;
  readonly notes: readonly string[];
  /** Before cleaning. The table has the first animals only. */
  readonly quality: {
    readonly summary: string;
    readonly animals: readonly { id: string; seen: number; gaps: number; jumps: number; swaps: number }[];
  };
  readonly cleaning?: string;
}

/** `fields` are those that the message names. */
export interface RecordingProblem {
  readonly message: string;
  readonly fields: readonly string[];
}

/** The report, the report with its figures as PDF and PNG, and the cleaned tracks. */
export const PRODUCTS = ["report", "figures", "tracks"] as const;
export type RecordingProduct = (typeof PRODUCTS)[number];

export interface ProductView {
  readonly status: "none" | "working" | "done" | "failed";
  readonly command: string;
  readonly problem?: RecordingProblem;
  readonly files?: readonly string[];
}

export interface FitEstimateView {
  readonly key: string;
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
  readonly unit?: string;
  readonly settled: boolean;
  readonly atEdge: "low" | "high" | false;
}

export interface RecordingFitView {
  /** Part of the address of its files. */
  readonly key: string;
  readonly status: "running" | "cancelled" | "failed" | "done";
  /** It was made with other settings. It then has no more than its status. */
  readonly isOutdated: boolean;
  readonly fields: Readonly<Record<string, string>>;
  readonly command?: string;
  readonly progress?: { readonly done: number; readonly runs: number; readonly timeLeft?: string };
  readonly problem?: RecordingProblem;
  readonly result?: {
    readonly estimates: readonly FitEstimateView[];
    readonly distance: number;
    readonly realDistance?: number;
    readonly notes: readonly string[];
    /** Its name in the list of scenarios. */
    readonly scenario: string;
    readonly runCommand: string;
  };
}

export interface RecordingEntry {
  readonly id: string;
  readonly name: string;
  readonly added: string;
  readonly bytes: number;
  readonly isFitting: boolean;
  /** Rises whenever its view changes. */
  readonly revision: number;
}

export interface RecordingView extends RecordingEntry {
  readonly choices: RecordingChoices;
  /** Stands for the choices. It is part of each result's address, which is refused once they have changed. */
  readonly key: string;
  /** The same, for those that the positions depend on. */
  readonly tracksKey: string;
  /** It has neither while the files are being read. */
  readonly facts?: RecordingFacts;
  readonly problem?: RecordingProblem;
  readonly products?: Readonly<Record<RecordingProduct, ProductView>>;
  readonly fit?: RecordingFitView;
}

export interface RecordingsOverview {
  /** The newest comes first. */
  readonly recordings: readonly RecordingEntry[];
}

export interface RecordingCalls {
  /** Also starts to read and describe it. */
  recording(request: { id: string }): RecordingView;
  /** An empty field, tank or mark is cleared. What is not named stays. */
  changeRecording(request: {
    id: string;
    fields?: Record<string, string>;
    tank?: Partial<DrawnTank>;
    mark?: readonly TrackPoint[];
  }): void;
  /** Resolves when the product can be downloaded. */
  prepareRecording(request: { id: string; key: string; product: RecordingProduct }): void;
  fitRecording(request: { id: string; fields: Record<string, string> }): void;
  cancelFit(request: { id: string }): void;
  /** Goes back to the choices that the fit was made with. */
  restoreFitChoices(request: { id: string }): void;
  removeRecording(request: { id: string }): void;
}
