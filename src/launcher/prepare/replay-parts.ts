import type { Section } from "../../settings/section.js";

export type PlayerValues = Readonly<Record<string, string>>;

export interface Replay {
  /** Trackers' files, folders of them, a run's folder, or some of its logs. */
  readonly paths: readonly string[];
  /** The player's settings for a tracker's file, as a scenario would write them. */
  readonly player: PlayerValues;
  /** In place of the FOM files that a run names. */
  readonly foms?: readonly string[];
  /** The run does not end with the recording, but pauses there, so that a viewer can go back. */
  readonly openEnded?: boolean;
  readonly overrides: PlayerValues;
}

/** What differs between the scenarios that play tracks and logs. */
export interface ScenarioParts {
  readonly foms: readonly string[];
  readonly step: number;
  readonly steps: number;
  readonly seed?: string;
  readonly player: PlayerValues;
  readonly recordings: readonly string[];
  /** The view, and the federates other than the player. */
  readonly others: readonly Section[];
}

export function element(
  name: string,
  values: Readonly<Record<string, string | number | undefined>>,
  children: Section[] = [],
): Section {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return { name, entries: given.map(([key, value]) => ({ name: key, text: String(value) })), children };
}
