import { unlessUserError, UserError } from "../../../diagnostics/diagnostic.js";
import { didYouMean } from "../../../diagnostics/suggest.js";
import type { ClassInfo } from "../../../federate/store/classes.js";
import { classInfo } from "../../../federate/store/dynamic-classes.js";
import { leafName, withoutRoot } from "../../../omt/lookup.js";
import { formatValue, parseValue, type TextParameter } from "../../../settings/parameters.js";
import { sameName } from "../../../settings/section.js";
import { MAX_WAITING } from "../../viewer/viewer.js";
import { ownClasses } from "../../../builtins/own-classes.js";
import type { Dashboard } from "../dashboard.js";
import { parameterPaths, parseParameters } from "./interaction-text.js";
import type { Completions } from "./prompt.js";

interface Command {
  readonly name: string;
  readonly arguments?: string;
  readonly help: string;
  /** `text` is all that follows the command's name. */
  run(dashboard: Dashboard, text: string): void;
  /** What may follow the `words` after the command's name. */
  offers?(dashboard: Dashboard, words: readonly string[]): readonly string[];
}

export const COMMANDS: readonly Command[] = [
  { name: "set", arguments: "KEY VALUE", help: "Change a setting", run: set, offers: settingWords },
  {
    name: "send",
    arguments: "CLASS [KEY=VALUE]",
    help: "Send an interaction",
    run: send,
    offers: (dashboard, [name, ...given]) =>
      name === undefined
        ? shortNames(ownClasses(dashboard.viewer.fom).interactions)
        : parameterPaths(interactionNamed(dashboard, name))
            .map((path) => `${path}=`)
            .filter((start) => !given.some((word) => word.startsWith(start))),
  },
  {
    name: "inspect",
    arguments: "CLASS [ID]",
    help: "Show an object",
    run: (dashboard, text) => {
      dashboard.inspector.inspect(...firstWord(text));
      dashboard.page = "Objects";
    },
    offers: ({ viewer, inspector }, words) => {
      if (words.length === 0) return shortNames(ownClasses(viewer.fom).objects);
      return words.length === 1 ? inspector.named(words[0]).all.map(({ id }) => id) : [];
    },
  },
  { name: "start", help: "Start or resume", run: ({ controls }) => (controls.paused = false) },
  { name: "pause", help: "Pause", run: ({ controls }) => (controls.paused = true) },
  {
    name: "step",
    arguments: "[COUNT]",
    help: "Take steps, then pause",
    run: ({ controls }, text) => {
      const count = parseValue(text || "1", { integer: true, range: [1, MAX_WAITING] }) as number;
      for (let step = 0; step < count; step++) controls.step();
    },
  },
  {
    name: "fps",
    arguments: "RATE",
    help: "Steps/s, max or real",
    run: ({ controls, viewer }, text) => {
      const rate = text === "max" ? 0 : text === "real" ? 1 / viewer.stepSeconds : undefined;
      controls.frameRate = rate ?? (parseValue(text, { range: [0, Infinity] }) as number);
    },
    offers: (_, words) => (words.length === 0 ? ["max", "real"] : []),
  },
  { name: "seek", arguments: "TIME", help: "To 90 or 1:30, by +10", run: seek },
  {
    name: "save",
    arguments: "[FILE]",
    help: "Save a tuned scenario",
    run: (dashboard, text) => dashboard.saveScenario(text.replace(/^"(.*)"$/, "$1") || undefined),
  },
  { name: "checkpoint", help: "Save a checkpoint", run: (dashboard) => dashboard.saveCheckpoint() },
  { name: "stop", help: "End the run", run: ({ viewer }) => viewer.request("FusimStop") },
  { name: "help", help: "Show this page", run: (dashboard) => (dashboard.showsHelp = true) },
  { name: "quit", help: "As the key q", run: (dashboard) => dashboard.quit(false) },
];

export function usageOf(command: Command): string {
  return command.arguments ? `${command.name} ${command.arguments}` : command.name;
}

/** Carries out a command line, or throws a `UserError`. */
export function runCommand(dashboard: Dashboard, line: string): void {
  const [name, text] = firstWord(line);
  const command = commandNamed(name);
  if (!command) {
    const names = COMMANDS.map((each) => each.name);
    throw new UserError(`There is no command "${name}". ${didYouMean(name, names) ?? "Press ? for help."}`);
  }
  const isMissing = !text && /^[A-Z]/.test(command.arguments ?? "");
  if (isMissing || (text && !command.arguments)) throw new UserError(`Write: ${usageOf(command)}`);
  command.run(dashboard, text);
}

/** The words that start as the last one does or, if there are none, those that contain it. */
export function complete(dashboard: Dashboard, before: string): Completions {
  const start = before.lastIndexOf(" ") + 1;
  const typed = before.slice(start).toLowerCase();
  const [name, ...words] = before.slice(0, start).split(" ").filter(Boolean);
  const command = name === undefined ? undefined : commandNamed(name);
  const names = name === undefined ? COMMANDS.map((each) => each.name) : [];
  const offered = unlessUserError(() => command?.offers?.(dashboard, words)) ?? names;
  const starting = offered.filter((word) => word.toLowerCase().startsWith(typed));
  return {
    start,
    words: starting.length > 0 ? starting : offered.filter((word) => word.toLowerCase().includes(typed)),
    hint: command && `${usageOf(command)}: ${command.help}`,
  };
}

function commandNamed(name: string): Command | undefined {
  return COMMANDS.find((each) => sameName(each.name, name === "q" ? "quit" : name));
}

function firstWord(text: string): [word: string, rest: string] {
  const [word] = text.split(/[ =]/, 1);
  return [word, text.slice(word.length).trim()];
}

function set(dashboard: Dashboard, text: string): void {
  const [key, rest] = firstWord(text);
  if (!rest) throw new UserError(`Give a value: set ${key} VALUE`);
  const change = dashboard.controls.set(key, rest.replace(/^=\s*/, "").replace(/^"(.*)"$/, "$1"));
  dashboard.tell(`${change.set} is ${change.value} from the next step on.`);
}

function settingWords({ controls }: Dashboard, words: readonly string[]): readonly string[] {
  if (words.length === 0) return controls.settings.map(({ key }) => key);
  const setting = controls.settings.find(({ key }) => sameName(key, words[0]));
  if (!setting || words.length > 1) return [];
  const { value, parameter } = setting;
  if (typeof value === "boolean") return ["true", "false"];
  return (parameter as TextParameter).choices ?? [formatValue(value, parameter)];
}

function send(dashboard: Dashboard, text: string): void {
  const [name, rest] = firstWord(text);
  const type = interactionNamed(dashboard, name);
  dashboard.viewer.send(type.name, parseParameters(type, rest));
  dashboard.tell(`${leafName(type.name)} goes out with the next step.`);
}

function interactionNamed({ viewer: { fom } }: Dashboard, name: string): ClassInfo {
  const own = ownClasses(fom).interactions;
  const type = classInfo(fom, fom.interactionClasses, name);
  if (!own.some((each) => each.name === type.name)) throw new UserError(`${name} is no part of the model.`);
  return type;
}

function seek({ controls }: Dashboard, text: string): void {
  const [, sign, time] = /^([+-]?)(.*)$/.exec(text)!;
  const seconds = time
    .split(":")
    .reduce((sum, part) => 60 * sum + (parseValue(part, { unit: "s", range: [0, Infinity] }) as number), 0);
  if (sign) controls.seekBy(sign === "+" ? seconds : -seconds);
  else controls.seek(seconds);
}

/** Each class by its own name, or with its parents where two share that. */
function shortNames(classes: readonly { readonly name: string }[]): string[] {
  const leaves = classes.map(({ name }) => leafName(name));
  const isUnique = (leaf: string): boolean => leaves.indexOf(leaf) === leaves.lastIndexOf(leaf);
  return classes.map(({ name }, index) => (isUnique(leaves[index]) ? leaves[index] : withoutRoot(name)));
}
