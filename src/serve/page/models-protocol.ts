/** The messages of the page's Models section. */

/** A run in the visualizer. */
export interface ViewerView {
  readonly id: string;
  readonly title: string;
  readonly status: "starting" | "open" | "stopped" | "failed";
  /** The command that has started it. */
  readonly command: string;
  /** The command that repeats its last run, with all that the viewers have changed in it. */
  readonly repeat?: string;
  /** The id of the study that it is a run of. */
  readonly study?: string;
  /** Why it has failed, or why the server has stopped it. */
  readonly problem?: string;
}

export interface ModelsOverview {
  /** The oldest comes first. */
  readonly viewers: readonly ViewerView[];
}

export interface ModelOffer {
  readonly name: string;
  readonly title?: string;
  readonly description: string;
  readonly isBundled: boolean;
}

export interface ModelCalls {
  models(request: object): readonly ModelOffer[];
  /** `set` has what differs from the scenario, as `--set` takes it. */
  presentSettings(request: { viewer: string }): { scenario: string; set: Readonly<Record<string, string>> };
  reopenViewer(request: { viewer: string }): void;
  runModel(request: { scenario: string }): { viewer: string };
  stopViewer(request: { viewer: string }): void;
}
