import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UserError, type Source } from "../diagnostics/diagnostic.js";
import { shortPath } from "../diagnostics/short-path.js";
import { readSource } from "../diagnostics/source.js";
import { readCommands } from "./command-log.js";
import { readOutline, type Outline } from "./outline.js";
import { findScenario, projectRoot } from "./paths.js";
import { isRunFolder, readRecord, type RunRecord } from "./run-folder.js";
import type { RunOptions } from "./run.js";

type Overrides = Readonly<Record<string, string>>;

/** These say how far a run goes and how it is looked after. They do not change what it computes. */
const RESUMABLE_KEY =
  /^(steps|paused|checkpoint\.\w+|connection\.\w+|split\.mode|[\w-]+\.(external|onLoss|federates))$/i;

/** Finds the scenario that a command line means, and says which that is. */
export function chooseOutline(
  given: string | undefined,
  overrides: Overrides,
  { resume, out }: { readonly resume?: string; readonly out?: string },
  say: (line: string) => void,
): { outline: Outline } & Partial<RunOptions> {
  if (resume !== undefined) {
    if (out !== undefined && resolve(out) !== resolve(resume))
      throw new UserError("A resumed run goes on in its own folder, so leave out --out.", 2);
    const outline = outlineToResume(resume, overrides, given && findScenario(given));
    say(`Resuming ${resume} with the code beside ${outline.source.file}`);
    return { outline, resume: true, out: resume };
  }
  if (given !== undefined && isRunFolder(given)) {
    const { scenario, steps } = readRecord(given);
    const all = {
      ...scenario.overrides,
      paused: "false",
      ...(steps !== undefined && { steps: String(steps) }),
      ...overrides,
    };
    const source = sourceOf(given, scenario);
    say(`Repeating ${given} with the code beside ${source.file}`);
    return { outline: readOutline(source, all), commands: readCommands(given) };
  }
  const file = findScenario(given);
  const outline = readOutline(readSource(shortPath(file)), overrides);
  const isBundled = given === undefined && projectRoot() === undefined && file !== resolve("scenario.xml");
  say(isBundled ? `Running the bundled scenario "${outline.run.name}"` : `Running ${shortPath(file)}`);
  return { outline };
}

/** The scenario as the run read it, whatever has happened to the file since. `movedTo` is where that file is now. */
function outlineToResume(folder: string, overrides: Overrides, movedTo?: string): Outline {
  const { scenario, steps = 0 } = readRecord(folder);
  const changed = Object.keys(overrides).find(
    (key) => !RESUMABLE_KEY.test(key) && overrides[key] !== (scenario.overrides[key] ?? scenario.settings?.[key]),
  );
  if (changed)
    throw new UserError(
      `A resumed run keeps its settings, so "${changed}" cannot change. Start a new run for that.`,
      2,
    );
  const outline = readOutline(sourceOf(folder, scenario, movedTo), { ...scenario.overrides, ...overrides });
  if (outline.run.steps < steps)
    throw new UserError(`That run has taken ${steps} steps, and resuming cannot shorten it.`, 2);
  return outline;
}

function sourceOf(
  folder: string,
  { file, relativeFile = file, text }: RunRecord["scenario"],
  movedTo?: string,
): Source {
  const near = resolve(folder, relativeFile);
  return { file: shortPath(movedTo || (existsSync(near) ? near : file)), text };
}
