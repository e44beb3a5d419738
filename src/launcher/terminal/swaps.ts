import { statSync, watch, type FSWatcher } from "node:fs";
import { dirname, join } from "node:path";
import { DiagnosticError, UserError } from "../../diagnostics/diagnostic.js";
import { importCode, portable } from "../../federate/code/evaluate.js";
import { isBehaviour, NO_BEHAVIOUR } from "../../federate/behaviours/engine.js";
import { describeFailure } from "../../federate/run/failure.js";
import type { Master } from "../../builtins/master/master.js";
import type { Parameters } from "../../settings/parameters.js";
import { splitKey } from "../../settings/section.js";
import { Settings } from "../../settings/settings.js";
import { isPluginKind, missingExport, PLUGIN_KINDS } from "../../world/plugins.js";
import { compileFile, type Prepared } from "../prepare/prepare.js";

/** Editors save in several steps. This long after the last, the file is whole. */
const SETTLE_MILLISECONDS = 100;
const MAX_CODE_LENGTH = 8 * 2 ** 20;
const SOURCE_FILE = /\.([cm]?[jt]s|json|py|[ch](pp|xx)?|cc)$/i;

/** Swaps each behaviour into the run when one of its files is saved after `since`. Returns what ends that. */
export function watchBehaviours(prepared: Prepared, master: Master, since: number): () => void {
  const watchers = [...prepared.behaviours.keys()].map((file) => new BehaviourWatcher(prepared, master, file, since));
  return () => watchers.forEach((watcher) => watcher.close());
}

class BehaviourWatcher {
  readonly #folders = new Map<string, FSWatcher>();
  readonly #original: string;
  #files: readonly string[] = [];
  /** The code of the latest swap, and what was wrong with the latest save if that led to none. */
  #swapped?: string;
  #problem?: string;
  #timer?: NodeJS.Timeout;
  #work = Promise.resolve();
  #closed = false;
  readonly #prepared: Prepared;
  readonly #master: Master;
  readonly #file: string;

  constructor(prepared: Prepared, master: Master, file: string, since: number) {
    this.#prepared = prepared;
    this.#master = master;
    this.#file = file;
    const { code, files } = prepared.behaviours.get(file)!;
    this.#original = portable(code);
    this.#watch(files);
    const savedAt = (each: string): number => statSync(each, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (files.some((each) => savedAt(each) > since && savedAt(each) <= Date.now())) this.#saved();
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#folders.values()) watcher.close();
  }

  /** Folders are watched, because many editors replace a file instead of writing to it. */
  #watch(files: readonly string[]): void {
    this.#files = files;
    for (const folder of files.map(dirname)) {
      if (this.#folders.has(folder) || this.#closed) continue;
      const failed = ({ message }: Error): void => this.#master.say(`Saves in ${folder} go unnoticed: ${message}`);
      try {
        const watcher = watch(folder, (_event, name) => {
          // The fix for a broken version may lie in a file that no working version imported.
          if (!name || this.#files.includes(join(folder, name)) || (this.#problem && SOURCE_FILE.test(name)))
            this.#saved();
        });
        this.#folders.set(folder, watcher.on("error", failed).unref());
      } catch (error) {
        failed(error as Error);
      }
    }
  }

  #saved(): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => (this.#work = this.#work.then(() => this.#swap())), SETTLE_MILLISECONDS);
  }

  async #swap(): Promise<void> {
    const [file, master] = [this.#file, this.#master];
    try {
      const compiled = await compileFile(this.#prepared.config.code.get(file)!.path);
      const code = portable(compiled.code);
      this.#watch(compiled.files);
      await this.#check(code);
      if (this.#closed || (code === this.#swapped && !this.#problem)) return;
      [this.#swapped, this.#problem] = [code, undefined];
      master.swap(file, code, this.#original);
      master.say(`The new ${file} takes over at the next step.`);
    } catch (error) {
      const problem = describeFailure(error);
      if (!this.#closed && problem !== this.#problem) master.say(`The old ${file} stays.\n${problem}`);
      this.#problem = problem;
    }
  }

  async #check(code: string): Promise<void> {
    const [file] = [this.#file];
    const { config, plan } = this.#prepared;
    if (code.length > MAX_CODE_LENGTH) throw new UserError(`A swap can hold ${MAX_CODE_LENGTH / 2 ** 20} MiB of code.`);
    const plugin = await importCode(code, file, "launcher");
    const [element] = config.code.get(file)!.key.toLowerCase().split(".");
    const sort = config.settings.count("rules") > 0 ? PLUGIN_KINDS.get(element) : undefined;
    if (!(sort ? isPluginKind(plugin, sort) : isBehaviour(plugin)))
      throw new UserError(`${file} ${sort ? missingExport(sort) : NO_BEHAVIOUR}.`);
    const { parameters = {} } = plugin as { parameters?: Parameters };
    const settings = new Settings(config.root);
    for (const { key, value } of plan.parameters) {
      const [path, name] = splitKey(key);
      if (name === "file" && value === file) settings.section(path, parameters);
    }
    if (settings.badValues.length > 0) throw new DiagnosticError(settings.badValues);
  }
}
