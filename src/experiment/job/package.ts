import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { UserError, type Source } from "../../diagnostics/diagnostic.js";
import { portable } from "../../federate/code/evaluate.js";
import {
  commonFolder,
  hashOf,
  MAX_MODEL_BYTES,
  type ModelFiles,
  nameFrom,
  overLimit,
  pathInside,
} from "../../launcher/model/files.js";
import { writeCodeFile } from "../../launcher/model/store.js";
import { SCRIPT_FILE } from "../../launcher/prepare/config.js";
import { version } from "../../launcher/paths.js";
import { compileFile, prepare, type Prepared } from "../../launcher/prepare/prepare.js";
import { type Changes, JOB_FORMAT, type Limits, type ModelPackage, type Protocol } from "./job.js";
import { configWith, unattended } from "./variant.js";

/** Compiles a scenario's code once, over all the settings that it is shown, and packs it for workers. */
export class Packer {
  readonly #code = new Map<string, string>();
  readonly #absolute = new Map<string, string>();
  readonly #relocate?: (value: string) => string;

  /** `relocate` is that of a restored model. */
  constructor(
    readonly files: ModelFiles,
    relocate?: (value: string) => string,
  ) {
    this.#relocate = relocate;
  }

  /** For `configWith`. Workers are to read their own copy of what an absolute path names, so it notes those. */
  readonly relocate = (value: string): string => {
    if (!isAbsolute(value)) return value;
    const path = existsSync(value) ? value : (this.#relocate?.(value) ?? value);
    this.#absolute.set(value, resolve(path));
    return path;
  };

  /** Checks one setting, as `fusim run` would. */
  async add(scenario: Source, changes: Changes, logs: boolean): Promise<Prepared> {
    const set = { ...changes.set, ...unattended(configWith(scenario, changes, this.relocate), logs) };
    const config = configWith(scenario, { ...changes, set }, this.relocate);
    for (const [text, { path }] of config.code) {
      if (this.#code.has(text) || !existsSync(path)) continue;
      const { code, files } = await compileFile(path);
      this.#code.set(text, code);
      for (const file of files) this.files.addCode(file);
    }
    const prepared = await prepare(config, undefined, this.#code);
    const absent = prepared.plan.members.find(({ external, late }) => external && !late);
    if (absent) throw new UserError(`"${absent.name}" is external, and in a sweep or a fit nobody would start it.`);
    this.files.add(prepared);
    return prepared;
  }

  /** A hash of each file, by its path from the scenario's folder. A data folder is marked by a `/` at the end. */
  get fingerprints(): Record<string, string> {
    const { code, data, dataFiles, scenarioFile, original } = this.files;
    const nameOf = (path: string): string => nameFrom(dirname(original(scenarioFile)), original(path));
    const folders = [...data].flatMap(([path, hash]) => (typeof hash === "string" ? [] : [[`${nameOf(path)}/`, ""]]));
    const hashes = [...[...code].map(([path, { bytes }]) => [path, hashOf(bytes)]), ...dataFiles];
    return Object.fromEntries([...hashes.map(([path, hash]) => [nameOf(path), hash]), ...folders]);
  }

  pack(protocol: Protocol, limits: Limits): ModelPackage {
    const { code, dataFiles, scenarioFile } = this.files;
    // On Windows, a file on another drive can only be named by its absolute path, and stays where it is.
    const paths = [...code.keys(), ...dataFiles.map(([path]) => path)].filter(
      (path) => !isAbsolute(relative(scenarioFile, path)),
    );
    const root = commonFolder(dirname(scenarioFile), paths);
    let total = 0;
    const files = paths.map((path) => {
      const { size, mode } = statSync(path);
      if ((total += size) > MAX_MODEL_BYTES) throw overLimit(path);
      const bytes = code.get(path)?.bytes ?? readFileSync(path);
      return [nameFrom(root, path), { base64: bytes.toString("base64"), executable: (mode & 0o100) !== 0 }];
    });
    // Programs in other languages are described afresh where they are to run.
    const scripts = [...this.#code].filter(([text]) => SCRIPT_FILE.test(text.trim()));
    const absolute = [...this.#absolute].filter(
      ([, path]) => this.files.data.has(path) && !isAbsolute(relative(root, path)),
    );
    const content = {
      format: JOB_FORMAT,
      fusim: version(),
      scenario: nameFrom(root, scenarioFile),
      files: Object.fromEntries(files),
      absolute: absolute[0] && Object.fromEntries(absolute.map(([text, path]) => [text, nameFrom(root, path)])),
      code: Object.fromEntries(scripts.map(([text, code]) => [text, portable(code)])),
      protocol,
      limits,
    };
    return { id: hashOf(JSON.stringify(content)), ...content };
  }
}

/** Writes a package's files below `folder`, and returns the path of its scenario. */
export function unpack({ format, fusim, files, scenario }: ModelPackage, folder: string): string {
  if (format !== JOB_FORMAT || fusim !== version())
    throw new UserError(`The job is from fusim ${fusim}, and this is fusim ${version()}. Install the same on both.`);
  for (const [name, { base64, executable }] of Object.entries(files))
    writeCodeFile(pathInside(folder, name), { bytes: Buffer.from(base64, "base64"), executable }, 0o700);
  return pathInside(folder, scenario);
}
