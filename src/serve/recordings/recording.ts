import { basename, join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { readStored, writeStored } from "../../formats/stored-files.js";
import { hashOf } from "../../launcher/model/files.js";
import { version } from "../../launcher/paths.js";
import { removeFolders } from "../../system/folders.js";
import { inTurns } from "../../system/in-turns.js";
import { shortPath } from "../../system/short-path.js";
import { tankText } from "../page/recordings/geometry.js";
import type {
  RecordingChoices,
  RecordingEntry,
  RecordingFacts,
  RecordingProblem,
  RecordingView,
} from "../page/recordings/protocol.js";
import type { LabServices } from "../section.js";
import { RecordingFit, savedFromFits, type StoredFit } from "./fitting.js";
import { forPage, problemOf } from "./messages.js";
import { RecordingProducts } from "./outputs.js";
import { readingOf } from "./settings.js";
import type { ReceivedUpload } from "./upload.js";
import { FolderWork } from "./folder-processes.js";

export const RECORDING_FORMAT = 1;
export const RECORDING_FILE = "recording.json";
export const FILES_FOLDER = "files";
/** What is made again whenever it is needed. */
const RESULTS_FOLDER = "results";
const TRACKS_FILE = "tracks.json";
/** A recording is held in memory whole, so only one is read at a time. */
const inTurn = inTurns();

export interface StoredRecording extends ReceivedUpload {
  readonly format: number;
  readonly fusim: string;
  readonly added: string;
  readonly choices: RecordingChoices;
  readonly fit?: StoredFit;
}

export function readStoredRecording(folder: string): StoredRecording {
  const path = join(folder, RECORDING_FILE);
  const stored = readStored<StoredRecording>(path, RECORDING_FORMAT);
  const { name, source, added, choices, fit } = stored;
  const isWhole =
    [name, source, added].every((text) => typeof text === "string") &&
    choices?.fields &&
    (!fit || (typeof fit.key === "string" && fit.fields && fit.choices?.fields));
  if (!isWhole) throw new UserError(`${path} is damaged.`);
  return stored as StoredRecording;
}

interface RecordingRead {
  readonly work: FolderWork;
  readonly done: Promise<void>;
  facts?: RecordingFacts;
  problem?: RecordingProblem;
}

/** An uploaded recording. Whatever was made with other choices than its present ones is dropped at once. */
export class UploadedRecording {
  readonly id: string;
  readonly path: string;
  readonly files: string;
  #stored: StoredRecording;
  #read?: RecordingRead;
  #products?: RecordingProducts;
  #fit?: RecordingFit;
  #discarding = Promise.resolve();
  #revision = 0;
  #folders = 0;
  #isClosed = false;
  readonly #services: LabServices;

  constructor(
    readonly folder: string,
    stored: StoredRecording,
    services: LabServices,
  ) {
    this.id = basename(folder);
    this.files = shortPath(join(folder, FILES_FOLDER));
    this.path = join(this.files, stored.source);
    this.#stored = stored;
    this.#services = services;
    this.#fit = stored.fit && new RecordingFit(stored.fit, this, services);
    removeFolders(join(folder, RESULTS_FOLDER));
  }

  get choices(): RecordingChoices {
    return this.#stored.choices;
  }

  get key(): string {
    return this.#keyOf(this.choices.fields, this.choices.tank);
  }

  get tracksKey(): string {
    return this.#keyOf(readingOf(this.choices));
  }

  get entry(): RecordingEntry {
    const { name, added, bytes, fit } = this.#stored;
    return { id: this.id, name, added, bytes, isFitting: fit?.status === "running", revision: this.#revision };
  }

  get view(): RecordingView {
    const { choices, key, tracksKey } = this;
    const { facts, problem } = this.#read ?? {};
    const [products, fit] = [this.#products?.views, this.#fit?.view(this.#isFitOutdated)];
    return { ...this.entry, choices, key, tracksKey, facts, problem, products, fit };
  }

  get tracksFile(): string | undefined {
    return this.#read?.facts && join(this.#read.work.folder, TRACKS_FILE);
  }

  get products(): RecordingProducts | undefined {
    return this.#products;
  }

  /** Its fit, if that is done and has the present choices. */
  get fitted(): RecordingFit | undefined {
    return this.#fit?.stored.status === "done" && !this.#isFitOutdated ? this.#fit : undefined;
  }

  /** The fitted scenario, and those that the user has saved from any of its fits, which no setting withdraws. */
  get scenarios(): [name: string, file: string][] {
    const fitted = this.fitted?.scenario;
    return fitted ? [[fitted.name, fitted.file], ...savedFromFits(this)] : savedFromFits(this);
  }

  get #isFitOutdated(): boolean {
    return this.#fit !== undefined && this.#basisOf(this.#fit.stored.choices) !== this.#basisOf(this.choices);
  }

  /** Reads it, and then describes it, unless that has been done. */
  open(): void {
    if (this.#isClosed) return;
    const { facts } = (this.#read ??= this.#startReading());
    if (!facts || this.#products) return;
    const { id, key, path, files, choices } = this;
    const chosen = { id, key, path, files, choices, tank: choices.tank && tankText(choices.tank, facts.placement) };
    this.#products = new RecordingProducts(this.#newWork(), chosen, () => this.changed());
    void this.#products.make("report");
  }

  choose(choices: RecordingChoices): void {
    const { key, tracksKey } = this;
    this.#save({ choices });
    if (key !== this.key) {
      this.#discard(this.#products?.work);
      this.#products = undefined;
    }
    if (tracksKey !== this.tracksKey) {
      this.#discard(this.#read?.work);
      this.#read = undefined;
    }
    if (this.#isFitOutdated) this.#fit!.cancel();
    this.changed();
  }

  async fit(fields: Readonly<Record<string, string>>): Promise<void> {
    // The tank's place depends on how the file is read.
    let read;
    do {
      this.open();
      await (read = this.#read)?.done;
    } while (read !== this.#read);
    if (this.#isClosed || !read?.facts) throw new UserError("The recording cannot be read, so it cannot be fitted.");
    if (this.entry.isFitting) return;
    const { choices } = this;
    const key = hashOf(JSON.stringify([this.#basisOf(choices), fields, version()]));
    const tank = choices.tank && tankText(choices.tank, read.facts.placement);
    const stored: StoredFit = { key, choices, tank, fields, status: "running" };
    this.#save({ fit: stored });
    const before = this.#fit?.stop();
    (this.#fit = new RecordingFit(stored, this, this.#services)).start(before);
    this.changed();
  }

  resumeFit(): void {
    if (this.entry.isFitting) this.#fit!.start();
  }

  cancelFit(): void {
    this.#fit?.cancel();
  }

  restoreFitChoices(): void {
    if (this.#fit) this.choose(this.#fit.stored.choices);
  }

  changed(fit?: StoredFit): void {
    if (fit) this.#save({ fit });
    this.#revision++;
    this.#services.changed();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([
      this.#discarding,
      this.#fit?.stop(),
      this.#read?.work.discard(),
      this.#products?.work.discard(),
    ]);
  }

  #startReading(): RecordingRead {
    const work = this.#newWork();
    const [texts, out] = [readingOf(this.choices), join(work.folder, TRACKS_FILE)];
    const done = inTurn(() => work.runTask("inspectRecording", [this.path, texts, out]))
      .then((facts) => {
        read.facts = { ...facts, notes: facts.notes.map((note) => forPage(note, this.files)) };
        if (read === this.#read) this.open();
      })
      .catch((error: Error) => void (read.problem = problemOf(error.message, this.files)))
      .then(() => this.changed());
    const read: RecordingRead = { work, done };
    return read;
  }

  #save(changes: Partial<StoredRecording>): void {
    const stored = { ...this.#stored, ...changes, fusim: version() };
    writeStored(join(this.folder, RECORDING_FILE), stored);
    this.#stored = stored;
  }

  #discard(work?: FolderWork): void {
    this.#discarding = Promise.all([this.#discarding, work?.discard()]).then(() => {});
  }

  #newWork(): FolderWork {
    return new FolderWork(join(this.folder, RESULTS_FOLDER, String(++this.#folders)), this.#services.commands);
  }

  #basisOf(choices: RecordingChoices): string {
    return this.#keyOf(readingOf(choices), choices.tank);
  }

  /** A recording that is added after one of the same name was removed has other keys. */
  #keyOf(...parts: unknown[]): string {
    return hashOf(JSON.stringify([this.#stored.added, ...parts]));
  }
}
