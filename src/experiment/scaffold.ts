import { dirname, join } from "node:path";
import { packageRoot } from "../system/installation.js";
import { escapeXml } from "../formats/xml/write.js";
import { MEMBER_KEYS } from "../federate/run/plan.js";
import { classInfo } from "../federate/store/dynamic-classes.js";
import { ownClasses } from "../builtins/own-classes.js";
import { findScenario, projectRoot, scenariosOf } from "../launcher/paths.js";
import type { Prepared } from "../launcher/prepare/prepare.js";
import { leafName } from "../omt/lookup.js";
import { checkName, type Scaffolded } from "../project/scaffold.js";
import { missingSchemas, withSchema } from "../project/schemas.js";
import { render, writeNew } from "../project/templates.js";
import type { NumberParameter } from "../settings/parameters.js";
import { splitKey } from "../settings/section.js";
import { EXPERIMENTS_FOLDER } from "./file/find.js";
import { RUN_COLUMNS, SERIES_COLUMNS } from "./folder-format.js";
import { nameFrom } from "../launcher/model/files.js";
import { prepareScenario } from "./prepare-scenario.js";

const MOST_STEPS = 200;
const MOST_MEASURES = 8;
const PLAIN_NAME = /^\p{L}[\p{L}\d_]*$/u;

/** Writes a small experiment that fits the scenario: it varies one of its numbers, and measures its classes. */
export async function newExperiment(name: string, scenario?: string): Promise<Scaffolded> {
  checkName(name);
  const prepared = await prepareScenario(findScenario(scenario));
  const { config } = prepared;
  const root = projectRoot() ?? process.cwd();
  const file = join(root, EXPERIMENTS_FOLDER, `${name}.xml`);
  const path = prepared.plan.scenario.file;
  // A path into the installed package would hold on this machine only.
  const [bundled] = (root !== packageRoot && [...scenariosOf(packageRoot)].find(([, each]) => each === path)) || [];
  const measures = measuresFor(prepared);
  const steps = Math.min(config.run.steps, MOST_STEPS);
  const text = render("experiment.xml", {
    name,
    scenario: escapeXml(bundled ?? nameFrom(dirname(file), path)),
    steps,
    seconds: Number((steps * config.run.step).toPrecision(12)),
    vary: variedIn(prepared),
    measures,
    example: measures[0],
  });
  const files = new Map([[file, withSchema(text, file, root)], ...missingSchemas(root)]);
  writeNew(files);
  return { written: [...files.keys()], next: `fusim sweep ${name}` };
}

/** A number that the scenario spells out, and best one that may change during a run: such a one is a true parameter. */
function variedIn({ plan, config }: Prepared): { key: string; values: string } | undefined {
  const numbers = plan.parameters.filter(({ key, value }) => {
    const [path, name] = splitKey(key);
    const isOwn = path !== "" && !/^(checkpoint|connection)$/.test(path) && !MEMBER_KEYS.some((each) => each === name);
    return isOwn && typeof value === "number" && value > 0 && config.settings.textOf(key) !== undefined;
  });
  const chosen = numbers.find(({ parameter }) => !parameter.fixed) ?? numbers.find(({ key }) => key.endsWith(".count"));
  if (!chosen) return undefined;
  const { range: [least, most] = [0, Infinity], integer, unit } = chosen.parameter as NumberParameter;
  const values = [0.5, 1, 2]
    .map((factor) => factor * Number(chosen.value))
    .map((value) => Math.min(most, Math.max(least, integer ? Math.ceil(value) : value)));
  return {
    key: chosen.key,
    values: escapeXml([...new Set(values)].map((each) => `${each} ${unit ?? ""}`.trim()).join(", ")),
  };
}

function measuresFor({ model }: Prepared): { name: string; value: string }[] {
  const { objects } = ownClasses(model);
  const isUnique = (name: string): boolean =>
    objects.filter((each) => leafName(each.name).toLowerCase() === leafName(name).toLowerCase()).length === 1;
  const measures = objects
    .filter(
      ({ name }) => !objects.some(({ parent }) => parent === name) && isUnique(name) && PLAIN_NAME.test(leafName(name)),
    )
    .flatMap(({ name }) => {
      const kind = leafName(name);
      const numbers = classInfo(model, model.objectClasses, name).members.filter(
        ({ name, codec }) =>
          typeof codec.initial() === "number" && PLAIN_NAME.test(name) && !/^(heading|pitch|z)$/.test(name),
      );
      const means = numbers.map(({ name }) => ({ kind, name, value: `mean(${kind}.${name})` }));
      return kind.endsWith("Statistics") ? means : [...means, { kind, name: "count", value: `count(${kind})` }];
    })
    .slice(0, MOST_MEASURES);
  // A name labels an axis of the figures, so it has its class only where it needs that.
  const names = [...RUN_COLUMNS, ...SERIES_COLUMNS, ...measures.map(({ name }) => name.toLowerCase())];
  const named = measures.map(({ kind, name, value }) => {
    const isTaken = names.filter((each) => each === name.toLowerCase()).length > 1;
    return { name: isTaken ? `${name}Of${kind}` : name, value };
  });
  return named.length > 0 ? named : [{ name: "seconds", value: "time" }];
}
