import { UserError } from "../diagnostics/diagnostic.js";
import { loadSwap } from "../federate/code/copy.js";
import type { Swap } from "../federate/run/live-changes.js";
import type { FederateServices } from "../federate/services.js";
import { parseValue, type Parameters, type Values } from "../settings/parameters.js";
import { sameName, sectionAt } from "../settings/section.js";
import { refuseUndeclared } from "../settings/settings.js";
import { groupBy } from "../system/group-by.js";
import type { RuleModule, Sensor } from "./vocabulary.js";

/** A kind of plug-in: the function that defines one, and the method that it must have. */
export interface PluginKind {
  readonly maker: string;
  readonly method: string;
}
export const RULE_MODULE: PluginKind = { maker: "ruleModule", method: "apply" };
export const SENSOR: PluginKind = { maker: "sensor", method: "sense" };
/** By the element of the scenario that holds them. */
export const PLUGIN_KINDS: ReadonlyMap<string, PluginKind> = new Map(
  Object.entries({ rules: RULE_MODULE, sensors: SENSOR }),
);

export function isPluginKind(plugin: unknown, { method }: PluginKind): plugin is RuleModule | Sensor {
  return typeof plugin === "object" && typeof (plugin as Record<string, unknown> | null)?.[method] === "function";
}

export function missingExport({ maker, method }: PluginKind): string {
  return `must have "export default ${maker}({ ${method}(...) { ... } })"`;
}

/** The names of the elements inside the one at `path`, each once. */
export function namesIn({ plan }: FederateServices, path: string): string[] {
  const elements = groupBy(sectionAt(plan.settings, path)?.children ?? [], ({ name }) => name.toLowerCase());
  return [...elements.values()].map(([first]) => first.name);
}

/** The rule module or sensor that one element of the scenario names, with the versions that were saved since. */
export class Plugin<T extends RuleModule | Sensor> {
  /** Empty for a built-in one. */
  readonly file: string;
  readonly #values: Values<Parameters>;
  readonly #swaps: readonly Swap[] = [];
  readonly #versions = new Map<number, T>();
  readonly #services: FederateServices;
  readonly #kind: PluginKind;

  /** `taken` are the keys that the element has for other uses. `builtIn` serves where it names no file. */
  constructor(
    services: FederateServices,
    readonly path: string,
    kind: PluginKind,
    taken: readonly string[],
    builtIn?: T,
  ) {
    this.#services = services;
    this.#kind = kind;
    const { settings, plugins, live } = services;
    const { file } = settings.section(path, { file: { default: "", fixed: true } });
    const plugin = file ? plugins.get(file) : builtIn;
    const parameters = (isPluginKind(plugin, kind) && plugin.parameters) || {};
    const clash = Object.keys(parameters).find((name) => ["file", ...taken].some((key) => sameName(key, name)));
    if (!isPluginKind(plugin, kind))
      settings.reject(`${path}.file`, file ? `${file} ${missingExport(kind)}` : "it must name a .ts or .js file");
    else if (clash) settings.reject(`${path}.file`, `${file} needs another name for its parameter "${clash}"`);
    this.file = file;
    this.#values = clash ? {} : settings.section(path, parameters);
    this.#versions.set(0, plugin as T);
    if (file) this.#swaps = live.swapsOf(file);
  }

  /** How many times its file has been saved during the run. */
  get version(): number {
    return this.#swaps.length;
  }

  async load(version = this.version): Promise<T> {
    if (!this.#versions.has(version)) {
      const plugin = await loadSwap(this.#services.live, this.file, this.#swaps[version - 1].code);
      if (!isPluginKind(plugin, this.#kind)) throw new UserError(`${this.file} ${missingExport(this.#kind)}.`);
      this.#versions.set(version, plugin as T);
    }
    return this.#versions.get(version)!;
  }

  /** The present values of a version's parameters. The first version declared the settings, so others read afresh. */
  valuesFor(plugin: T): Values<Parameters> {
    if (plugin === this.#versions.get(0)) return this.#values;
    const entries = Object.entries(plugin.parameters ?? {}).map(([name, parameter]) => {
      const text = this.#services.live.textOf(`${this.path}.${name}`);
      if (text === undefined && parameter.default === undefined)
        throw new UserError(`${this.path}.${name} needs a value.`);
      // A slider keeps the range that it had at the start.
      const unbounded = { ...parameter, range: undefined };
      return [name, text === undefined ? parameter.default : parseValue(text, unbounded)];
    });
    return refuseUndeclared(this.path, Object.fromEntries(entries)) as Values<Parameters>;
  }
}
