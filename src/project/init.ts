import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { unlessUserError, UserError } from "../diagnostics/diagnostic.js";
import { filesIn } from "../launcher/model/files.js";
import { packageRoot } from "../system/installation.js";
import { didYouMean } from "../diagnostics/suggest.js";
import { readConfig } from "../launcher/prepare/config.js";
import { MODEL_FILE, SCENARIO_FILE, scenariosOf, version } from "../launcher/paths.js";
import { refreshCode } from "../launcher/prepare/refresh-code.js";
import { linkFusim } from "./link.js";
import { missingSchemas, withSchema } from "./schemas.js";
import { render, writeNew } from "./templates.js";
import { readScenario } from "../launcher/prepare/scenario-source.js";

/** The example that is a model with nothing in it yet. */
const EMPTY_EXAMPLE = "empty";

/** Makes a project from a bundled example. Files that the folder has already are never replaced. */
export async function initProject(folder: string, example: string): Promise<void> {
  const examples = scenariosOf(packageRoot);
  const scenario = examples.get(example);
  if (!scenario && example !== EMPTY_EXAMPLE) {
    const names = [...examples.keys(), EMPTY_EXAMPLE];
    const advice = didYouMean(example, names) ?? `The examples are: ${names.join(", ")}.`;
    throw new UserError(`There is no example "${example}". ${advice}`, 2);
  }

  const root = resolve(folder);
  const configs = [...(scenario ? withUsedExamples(scenario, new Set(examples.values())) : [])].map((file) =>
    readConfig(readScenario(file)),
  );
  const copied = configs.flatMap(({ folder, foms }) => [
    ...filesIn(folder, true).map((name) => join(folder, name)),
    ...foms,
  ]);
  const files = new Map<string, string | Uint8Array>(
    copied.map((path) => {
      const copy = join(root, relative(packageRoot, path));
      return [copy, path.endsWith(".xml") ? withSchema(readFileSync(path, "utf8"), copy, root) : readFileSync(path)];
    }),
  );

  if (!scenario) files.set(join(root, "scenarios", "model", MODEL_FILE), render("project/model.ts", {}));

  const words = basename(root)
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const values = {
    name: words?.join("-") ?? "simulation",
    example: scenario ? example : "model",
    version: version(),
    // Until fusim is installed in the project, an editor finds its types in the copy that made the project.
    types: JSON.stringify(join(packageRoot, "dist").replaceAll(sep, "/")).slice(1, -1),
  };
  for (const name of ["package.json", "tsconfig.json", "node.d.ts", "README.md", ".gitignore"]) {
    if (!existsSync(join(root, name)))
      files.set(join(root, name), render(`project/${name.replace(/^\./, "")}`, values));
  }
  writeNew(new Map([...files, ...missingSchemas(root)]));
  // Only the project's own Node scripts need the link, and some disks cannot hold one.
  unlessUserError(() => linkFusim(root));
  for (const { source } of configs)
    await refreshCode(readConfig(readScenario(join(root, relative(packageRoot, source.file)))));
}

/** A scenario's file, and those of the examples whose code it names. */
function withUsedExamples(scenario: string, examples: ReadonlySet<string>): Set<string> {
  const found = new Set([scenario]);
  for (const file of found) {
    for (const { path } of readConfig(readScenario(file)).code.values()) {
      const lender = join(dirname(path), SCENARIO_FILE);
      if (examples.has(lender)) found.add(lender);
    }
  }
  return found;
}
