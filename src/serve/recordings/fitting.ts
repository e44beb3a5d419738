import { setMaxListeners } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { unlessUserError } from "../../diagnostics/diagnostic.js";
import { formatDuration } from "../../experiment/show-progress.js";
import { FIT_FILE, FIT_FORMAT } from "../../fit/folder.js";
import type { FitResult } from "../../fit/result.js";
import { readStored } from "../../formats/stored-files.js";
import { SCENARIO_FILE } from "../../launcher/paths.js";
import { shortPath } from "../../system/short-path.js";
import type { Subprocess } from "../../system/subprocess.js";
import { recordingOptions } from "../../tracks/settings.js";
import { commandLine } from "../commands.js";
import type { RecordingChoices, RecordingFitView } from "../page/recordings/protocol.js";
import type { LabServices } from "../section.js";
import { forPage, problemOf } from "./messages.js";
import type { FitNews, JobReply } from "./recording-process.js";
import { fitOptionsOf, flagsOf, isRaw, readingOf } from "./settings.js";
import { FolderWork } from "./folder-processes.js";

const FITS_FOLDER = "fits";

export interface StoredFit {
  /** Stands for all that the fit depends on, and names its folder. */
  readonly key: string;
  readonly choices: RecordingChoices;
  readonly tank?: string;
  readonly fields: Readonly<Record<string, string>>;
  readonly status: RecordingFitView["status"];
  readonly error?: string;
}

export interface FittedRecording {
  readonly id: string;
  readonly folder: string;
  readonly path: string;
  readonly files: string;
  /** Hears of progress too. */
  changed(stored?: StoredFit): void;
}

/** The visualizer saves a tuned scenario beside the fitted one. */
export function savedFromFits({ id, folder }: FittedRecording): [name: string, file: string][] {
  const namesIn = (path: string): string[] => (existsSync(path) ? readdirSync(path).sort() : []);
  return namesIn(join(folder, FITS_FOLDER)).flatMap((key) => {
    const fit = join(folder, FITS_FOLDER, key, `${id}-fit`);
    return namesIn(fit).flatMap((name): [string, string][] => {
      const tuned = /-(tuned(?:-\d+)?)\.xml$/.exec(name)?.[1];
      return tuned ? [[`fitted to ${id} (${key.slice(0, 6)}), ${tuned}`, join(fit, name)]] : [];
    });
  });
}

/** One fit of a recording, and a run of the fitted model. A fit that was stopped goes on from its journal. */
export class RecordingFit {
  #work?: FolderWork;
  #ended?: Promise<void>;
  #progress?: RecordingFitView["progress"];
  readonly #recording: FittedRecording;
  readonly #services: LabServices;
  readonly #home: string;

  constructor(
    public stored: StoredFit,
    recording: FittedRecording,
    services: LabServices,
  ) {
    this.#recording = recording;
    this.#services = services;
    this.#home = join(recording.folder, FITS_FOLDER, stored.key);
  }

  /** What `fusim fit` leaves. */
  get folder(): string {
    return join(this.#home, `${this.#recording.id}-fit`);
  }

  get scenario(): { name: string; file: string } {
    return { name: `fitted to ${this.#recording.id}`, file: join(this.folder, SCENARIO_FILE) };
  }

  get tracksFile(): string {
    return join(this.#home, "tracks.json");
  }

  view(isOutdated: boolean): RecordingFitView {
    const { key, status, fields, choices, tank, error } = this.stored;
    const { id, path, files } = this.#recording;
    if (isOutdated) return { key, status, fields, isOutdated };
    const [reading, out] = [readingOf(choices), `${id}-fit-${key.slice(0, 6)}`];
    const command = ["fit", path, ...flagsOf({ ...reading, raw: isRaw(reading) ? "true" : "", tank, ...fields, out })];
    const view = { key, status, fields, isOutdated, command: commandLine(command), progress: this.#progress };
    if (status !== "done") return { ...view, problem: error === undefined ? undefined : problemOf(error, files) };
    const fit = unlessUserError(() => readStored<FitResult>(join(this.folder, FIT_FILE), FIT_FORMAT));
    if (!fit?.parameters)
      return { ...view, status: "failed", problem: { message: "The fit's files are gone. Fit again.", fields: [] } };
    const result = {
      estimates: Object.entries(fit.parameters).map(([name, estimate]) => ({ key: name, ...estimate })),
      distance: fit.distance!,
      realDistance: fit.realDistance,
      notes: fit.notes!.map((note) => forPage(note, files)),
      scenario: this.scenario.name,
      runCommand: commandLine(this.#runCommand(`${out}-run`)),
    };
    return { ...view, result };
  }

  /** It waits for `before`, which may write to the same folder. */
  start(before?: Promise<void>): void {
    const work = (this.#work = new FolderWork(this.#home, this.#services.commands));
    const end = (status: StoredFit["status"], error?: Error): void => {
      if (!work.signal.aborted) this.#set(status, error?.message);
    };
    this.#ended = this.#fit(work, before)
      .then(
        () => end("done"),
        (error: Error) => end("failed", error),
      )
      .catch((error: Error) => this.#services.say(error.message));
  }

  /** It stays `running`, so that the next server goes on with it. */
  async stop(): Promise<void> {
    await Promise.all([this.#work?.stop(), this.#ended]);
  }

  cancel(): void {
    if (this.stored.status !== "running") return;
    void this.stop();
    this.#set("cancelled");
  }

  async #fit(work: FolderWork, before?: Promise<void>): Promise<void> {
    await before;
    const { choices, tank, fields } = this.stored;
    const reading = readingOf(choices);
    const request = {
      ...fitOptionsOf(fields),
      recordings: [this.#recording.path],
      reading: recordingOptions(reading),
      raw: isRaw(reading),
      tank,
      out: this.folder,
    };
    const jobs = new AbortController();
    setMaxListeners(0, jobs.signal);
    const hear = (news: FitNews, child: Subprocess): void => this.#hear(news, child, jobs.signal);
    await work.runTask("fit", [request, this.#services.executor.capacity], hear).finally(() => jobs.abort());
    const run = join(this.#home, "run");
    await rm(run, { recursive: true, force: true });
    await work.runCommand(this.#runCommand(run));
    await work.runTask("writeRunTracks", [run, this.tracksFile]);
    await rm(run, { recursive: true, force: true });
  }

  #hear(news: FitNews, child: Subprocess, signal: AbortSignal): void {
    if ("progress" in news) {
      const { done, runs, secondsLeft } = news.progress;
      this.#progress = { done, runs, timeLeft: secondsLeft === undefined ? undefined : formatDuration(secondsLeft) };
      return this.#recording.changed();
    }
    const [{ number, job }, { executor }] = [news, this.#services];
    const reply = (message: JobReply): void => child.send(message);
    const end = (error?: Error): void => reply({ number, capacity: executor.capacity, error: error?.message });
    executor.run(job, { signal, onOutcome: (outcome) => reply({ number, outcome }) }).then(() => end(), end);
  }

  #runCommand(out: string): string[] {
    return ["run", shortPath(this.scenario.file), "--headless", "--in-process", "--out", out];
  }

  #set(status: StoredFit["status"], error?: string): void {
    this.#recording.changed((this.stored = { ...this.stored, status, error }));
  }
}
