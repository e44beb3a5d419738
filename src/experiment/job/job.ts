/** What passes between a coordinator and whoever does its runs. All but `Executor` is plain JSON. */
import type { SummaryRule } from "../../tracks/measures/summary.js";
import type { MeasuredTank } from "../../tracks/tank.js";
import type { MeasureThresholds } from "../../tracks/measures/thresholds.js";
import type { RunStatus } from "../folder-format.js";
import type { MeasureText } from "../../builtins/measures/formulas.js";
import type { UnseenKeys } from "../../builtins/measures/state-keys.js";

export const JOB_FORMAT = 1;

/** Some runs, and all that they need besides fusim. */
export interface Job {
  readonly model: ModelPackage;
  readonly runs: readonly RunOrder[];
}

export interface ModelPackage {
  readonly format: number;
  readonly fusim: string;
  /** A hash of all the rest, so that a package need be sent and unpacked only once. */
  readonly id: string;
  /** The scenario's place among `files`. */
  readonly scenario: string;
  /** By their paths below the folder that holds them all, with `/` between the parts. */
  readonly files: Readonly<Record<string, { readonly base64: string; readonly executable: boolean }>>;
  /** The places among `files` of the data files and folders that are named by an absolute path, by that text. */
  readonly absolute?: Readonly<Record<string, string>>;
  /** Compiled scripts, by the text that names them in the scenario. */
  readonly code: Readonly<Record<string, string>>;
  readonly protocol: Protocol;
  readonly limits: Limits;
}

/** What the experiment file says about every run. */
export interface Protocol {
  readonly set: Readonly<Record<string, string>>;
  /** Whether the scenario's loggers take part. */
  readonly logs: boolean;
  readonly quit?: string;
  readonly measures: readonly MeasureText[];
  readonly series?: { readonly every: number; readonly measures: readonly MeasureText[] };
  readonly deaths: readonly { readonly of: string; readonly measures: readonly MeasureText[] }[];
  readonly events: readonly EventRule[];
  readonly tracks?: TrackProtocol;
}

/** How a fit's runs measure their animals. Times are in seconds. */
export interface TrackProtocol {
  readonly class: string;
  readonly interval: number;
  readonly warmUp: number;
  /** With it, the blocks of this length that the recording holds back are left out here too. */
  readonly block?: number;
  readonly thresholds: MeasureThresholds;
  readonly rules: readonly SummaryRule[];
  readonly keepTracks?: boolean;
}

/** One animal's places from the frame `start` on. */
export interface SimulatedTrack {
  readonly id: string;
  readonly start: number;
  readonly x: number[];
  readonly y: number[];
  readonly z?: number[];
}

/** It has the tank and the animals only with `keepTracks`. */
export interface MeasuredTracks {
  readonly summary: readonly number[];
  readonly tank?: MeasuredTank;
  readonly animals?: readonly SimulatedTrack[];
}

/** Times are as the file has them. */
export interface EventRule {
  readonly at: string;
  readonly from: string;
  readonly to: string;
  readonly every: string;
  /** Per second, or 0. */
  readonly rate: number;
  readonly command:
    | { readonly set: string; readonly value: string }
    | { readonly send: string; readonly parameters: Readonly<Record<string, unknown>> };
}

/** Times are in seconds of wall-clock time, with 0 for never. */
export interface Limits {
  readonly time: number;
  readonly stall: number;
  readonly megabytes: number;
  readonly retries: number;
  readonly checkpoint: number;
}

/** How one setting differs from the scenario. */
export interface Changes {
  readonly set: Readonly<Record<string, string>>;
  readonly replace: readonly { readonly path: string; readonly xml: string }[];
}

export interface RunOrder extends Changes {
  readonly run: number;
  /** Names the run for good, and is safe as a folder's name. */
  readonly label: string;
  readonly seed: number;
}

/** The values are rows of CSV, without the run's own columns. */
export interface RunOutcome {
  readonly run: number;
  readonly status: RunStatus;
  readonly measures?: string;
  readonly series?: readonly string[];
  readonly events?: readonly string[];
  readonly error?: string;
  readonly unseen?: UnseenKeys;
  readonly tracks?: MeasuredTracks;
}

export interface JobOptions {
  /** Hears each run's outcome. Hearing one twice does no harm. */
  readonly onOutcome: (outcome: RunOutcome) => void;
  /** Drops what is not done yet. The job's promise then resolves. */
  readonly signal?: AbortSignal;
  /** Asked whenever it matters, since it can change. Higher goes first. */
  readonly priority?: () => number;
  /**
   * Each run has the folder of its label in here. It goes on from the checkpoint that it finds there. The folder is
   * removed when the run has ended, unless it holds logs. Without `folder`, runs save no checkpoints.
   */
  readonly folder?: string;
  /** The run's folder holds a new checkpoint. */
  readonly onCheckpoint?: (order: RunOrder) => void;
}

/** The worker processes of one machine. */
export interface WorkerStatus {
  readonly host: string;
  /** It is `away` while its conditions fail or it leaves, and `lost` while it cannot be reached. */
  readonly state: "starting" | "idle" | "busy" | "away" | "lost";
  /** How many runs it can do at once. */
  readonly processes: number;
  /** The labels of the runs that it is doing. */
  readonly runs: readonly string[];
  /** Why it is away or lost. */
  readonly reason?: string;
}

/** Whatever does jobs: the local pool, or a queue. Several sweeps may share one. */
export interface Executor {
  /** How many jobs it can do at once, as far as it knows now. At least 1. */
  readonly capacity: number;
  /** Resolves once each run has had its outcome. Rejects only if no run can be done, which ends the sweep. */
  run(job: Job, options: JobOptions): Promise<void>;
  /** Who works for it, as of the last second or so. */
  workers?(): readonly WorkerStatus[];
  close(): Promise<void>;
}
