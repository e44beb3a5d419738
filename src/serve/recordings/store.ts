import { existsSync, mkdirSync, mkdtempSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { removeFolders } from "../../system/folders.js";
import { freeName } from "../../system/free-name.js";
import { explainDiskError } from "../../diagnostics/disk-error.js";
import { moveFile, writeStored } from "../../formats/stored-files.js";
import { version } from "../../launcher/paths.js";
import { lockFolder } from "../../launcher/run-folder/lock.js";
import type { RecordingEntry } from "../page/recordings/protocol.js";
import type { LabServices } from "../section.js";
import {
  FILES_FOLDER,
  readStoredRecording,
  RECORDING_FILE,
  RECORDING_FORMAT,
  UploadedRecording,
  type StoredRecording,
} from "./recording.js";
import { FIRST_CHOICES } from "./settings.js";
import { receiveUpload } from "./upload.js";

/** Starts the name of a folder that is being uploaded or removed. */
const UNFINISHED = ".unfinished-";
const MAX_RECORDINGS = 1000;
const MAX_ID = 40;

/** All recordings, each in a folder of `out`. That is made for the first, and locked against a second server. */
export class RecordingStore {
  readonly #recordings = new Map<string, UploadedRecording>();
  readonly #out: string;
  readonly #services: LabServices;
  #unlock?: () => void;

  constructor(out: string, services: LabServices) {
    this.#out = out;
    this.#services = services;
    try {
      if (existsSync(out)) this.#open();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      services.say(`${error.message} The recordings are left out.`);
    }
  }

  #open(): void {
    const out = this.#out;
    mkdirSync(out, { recursive: true });
    this.#unlock = lockFolder(out);
    for (const name of readdirSync(out)) {
      const folder = join(out, name);
      try {
        if (name.startsWith(UNFINISHED)) removeFolders(folder);
        else if (existsSync(join(folder, RECORDING_FILE))) this.#add(folder, readStoredRecording(folder));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.#services.say(`${error.message} That recording is left out.`);
      }
    }
  }

  get entries(): RecordingEntry[] {
    return [...this.#recordings.values()].map(({ entry }) => entry).sort((a, b) => b.added.localeCompare(a.added));
  }

  /** The files of the fitted scenarios, by their names. */
  get scenarios(): Map<string, string> {
    return new Map([...this.#recordings.values()].flatMap(({ scenarios }) => scenarios));
  }

  /** Goes on with the fits that were running when the last server ended. */
  resumeFits(): void {
    for (const recording of this.#recordings.values()) recording.resumeFit();
  }

  find(id: string): UploadedRecording {
    const found = this.#recordings.get(id);
    if (!found) throw new UserError("There is no such recording. Perhaps it has been removed.");
    return found;
  }

  /** The recording's folder gets its name only when it is whole. */
  async upload(request: IncomingMessage): Promise<UploadedRecording> {
    if (this.#recordings.size >= MAX_RECORDINGS)
      throw new UserError(`There are ${MAX_RECORDINGS} recordings already. Remove one first.`);
    if (!this.#unlock) this.#open();
    const draft = mkdtempSync(join(this.#out, UNFINISHED));
    try {
      const upload = await receiveUpload(request, join(draft, FILES_FOLDER));
      const stored: StoredRecording = {
        format: RECORDING_FORMAT,
        fusim: version(),
        ...upload,
        name: this.#freeName(upload.name),
        added: new Date().toISOString(),
        choices: FIRST_CHOICES,
      };
      writeStored(join(draft, RECORDING_FILE), stored);
      const folder = this.#freeFolder(upload.name);
      moveFile(draft, folder);
      return this.#add(folder, stored);
    } catch (error) {
      await rm(draft, { recursive: true, force: true });
      throw explainDiskError(error as Error);
    }
  }

  async remove(id: string): Promise<void> {
    const recording = this.find(id);
    this.#recordings.delete(id);
    this.#services.changed();
    await recording.close();
    const bin = mkdtempSync(join(this.#out, UNFINISHED));
    moveFile(recording.folder, join(bin, id));
    await rm(bin, { recursive: true, force: true });
  }

  async close(): Promise<void> {
    await Promise.all([...this.#recordings.values()].map((each) => each.close()));
    this.#unlock?.();
  }

  #add(folder: string, stored: StoredRecording): UploadedRecording {
    const recording = new UploadedRecording(folder, stored, this.#services);
    this.#recordings.set(recording.id, recording);
    this.#services.changed();
    return recording;
  }

  /** Many trackers give every file the same name. */
  #freeName(wanted: string): string {
    const taken = new Set(this.entries.map(({ name }) => name));
    return freeName(
      wanted,
      (number) => `${wanted} (${number})`,
      (name) => taken.has(name),
    );
  }

  #freeFolder(name: string): string {
    const plain = name
      .replace(/\.\w+$/, "")
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase();
    const words = (plain.match(/[a-z\d]+/g) ?? ["recording"]).join("-").slice(0, MAX_ID);
    // Windows keeps these names for devices.
    const stem = join(this.#out, words.replace(/^(con|prn|aux|nul|com\d|lpt\d)$/, "$1-1"));
    return freeName(stem, (number) => `${stem}-${number}`, existsSync);
  }
}
