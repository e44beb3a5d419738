import { existsSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import { type Source } from "../diagnostics/diagnostic.js";
import { Packer } from "../experiment/job/package.js";
import { ModelFiles, nameFrom } from "../launcher/model/files.js";
import { filesAt, SCENARIO_FILE } from "../launcher/paths.js";
import { readConfig } from "../launcher/prepare/config.js";
import type { Prepared } from "../launcher/prepare/prepare.js";
import { refreshCode } from "../launcher/prepare/refresh-code.js";
import { readScenario } from "../launcher/prepare/scenario-source.js";
import { withValue, withValueAt } from "../settings/edits.js";
import { parseScenario } from "../settings/scenario.js";
import { sameName, type Entry, type Section } from "../settings/section.js";
import { packageRoot } from "../system/installation.js";

const CODE_FOLDER = "code";

type Keys = Readonly<Record<string, string>>;

/** A scenario, compiled once for all the runs of a fit. */
export class FitModel {
  readonly packer: Packer;
  readonly #source: Source;
  readonly #folder: string;

  constructor(file: string) {
    this.#source = readScenario(file);
    this.#folder = dirname(resolve(file));
    this.packer = new Packer(new ModelFiles(resolve(file)));
  }

  /** Checks it with these keys, as `fusim run` would. */
  async prepare(set: Keys): Promise<Prepared> {
    await refreshCode(readConfig(this.#source));
    return this.packer.add(this.#source, { set, replace: [] }, false);
  }

  /**
   * The scenario with these keys, as files for `folder`. The user's comments and layout stay, and so does their code.
   * Bundled code is copied, so that the folder outlasts this installation and can be sent to other machines.
   */
  filesFor(folder: string, set: Keys, { plan }: Prepared): Map<string, string> {
    const { code, scenarioFile } = this.packer.files;
    const used = [...code.keys()].filter((path) => isBundled(path) && path !== scenarioFile);
    // A compiler leaves out the generated files that hold only types.
    const copied = new Set(
      used.flatMap((path) => (isBundled(path, ["generated"]) ? filesAt(join(dirname(path), "*.ts")) : path)),
    );
    const copyOf = (path: string): string => `${CODE_FOLDER}/${nameFrom(packageRoot, path)}`;
    let source = Object.entries(set).reduce((edited, [key, text]) => withValue(edited, key, text), this.#source);
    const dataFiles = plan.parameters.flatMap(({ parameter, value }) =>
      "file" in parameter && parameter.file ? String(value) : [],
    );
    const entries = entriesIn(parseScenario(source).root).filter(({ text, place }) => text && place);
    const moved = (text: string, isPath: boolean): string => {
      const path = resolve(this.#folder, text.replaceAll("\\", "/"));
      if (!isPath || isAbsolute(text) || filesAt(path).length === 0) return text;
      return copied.has(path) ? copyOf(path) : isBundled(path) ? path : nameFrom(folder, path);
    };
    for (const { name, text, place } of entries.sort((a, b) => b.place!.offset - a.place!.offset)) {
      const isFile = (word: string): boolean => /[./]/.test(word) && existsSync(resolve(this.#folder, word));
      const isPath =
        /^(file|som)$/i.test(name) || dataFiles.includes(text) || (/\.[a-z]\w*$/i.test(text) && isFile(text));
      const now = sameName(name, "command")
        ? text.replace(/[^\s"']+/g, (word) => moved(word, isFile(word)))
        : moved(text, isPath);
      if (now !== text) source = withValueAt(source, place!, now);
    }
    const copies = [...copied].map((path) => [copyOf(path), readFileSync(path, "utf8")] as const);
    return new Map([[SCENARIO_FILE, source.text], ...copies]);
  }
}

const entriesIn = ({ entries, children }: Section): Entry[] => [...entries, ...children.flatMap(entriesIn)];

const isBundled = (path: string, folders = ["scenarios", "foms", "generated"]): boolean =>
  folders.some((name) => path.startsWith(join(packageRoot, name) + sep));
