import type { Settings } from "../../settings/settings.js";
import { getOrInsert } from "../../system/get-or-insert.js";

/** A version of a code file that came during the run. */
export interface Swap {
  readonly code: string;
  /** Whether it has decided for some agent without failing. */
  tried: boolean;
}

export interface SavedLiveChanges {
  readonly liveSettings: Map<string, string>;
  readonly swaps: Map<string, Swap[]>;
}

/** The settings and code files that a user has changed during the run. */
export class LiveChanges {
  readonly #settings: Settings;
  readonly #values = new Map<string, string>();
  readonly #swaps = new Map<string, Swap[]>();
  #changed: readonly string[] = [];

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** The keys of the settings that were changed for this step. */
  get changed(): readonly string[] {
    return this.#changed;
  }

  get swappableFiles(): string[] {
    return [...this.#swaps.keys()];
  }

  /** A setting's present text. */
  textOf(key: string): string | undefined {
    return this.#values.get(key) ?? this.#settings.textOf(key);
  }

  /** The versions of a file that have been swapped in, oldest first. The list grows as more come. */
  swapsOf(file: string): Swap[] {
    return getOrInsert(this.#swaps, file, () => []);
  }

  change(key: string, value: string): void {
    this.#settings.update(key, value);
    this.#values.set(key, value);
    this.#changed = [...this.#changed, key];
  }

  beginStep(): void {
    if (this.#changed.length > 0) this.#changed = [];
  }

  save(): SavedLiveChanges {
    return { liveSettings: this.#values, swaps: this.#swaps };
  }

  load({ liveSettings, swaps }: SavedLiveChanges): void {
    for (const [key, value] of liveSettings) this.change(key, value);
    for (const [file, versions] of swaps) this.#swaps.get(file)?.push(...versions);
  }
}
