import { mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isOwnClass } from "../builtins/own-classes.js";
import type { Source } from "../diagnostics/diagnostic.js";
import { readSource } from "../formats/source.js";
import { writeXml, type XmlTree } from "../formats/xml/write.js";
import { readConfig } from "../launcher/prepare/config.js";
import { prepare, type Prepared } from "../launcher/prepare/prepare.js";
import type { RunRecord } from "../launcher/run-folder/record.js";
import { buildModel } from "../omt/index.js";
import type { ObjectModel } from "../omt/model.js";
import { writeModel } from "../omt/write.js";
import type { TimeImplementation } from "../rti/vocabulary.js";
import { packageRoot } from "../system/installation.js";
import { hasSpatial } from "./entity-map.js";
import { MAP_ROWS_PER_SECOND } from "./logs.js";

export const RECORDING_FORMAT = 1;
export const FOM_FOLDER = "fom";
export const SCENARIO_FILE = "scenario.xml";
export const MAP_MODULE = "map.xml";
const STEP_SECONDS = 0.04;
const FORCE_COLOURS = "Friendly=blue Opposing=red Neutral=green Other=yellow";

/** What a recording's run.json holds. */
export interface RecordingRecord extends RunRecord {
  readonly recording?: { readonly format: number; readonly federation: string; readonly time: TimeImplementation };
}

/** Writes an exercise's FOM into a folder, with a scenario that has no federates and says how to draw it. */
export function describeExercise(
  folder: string,
  name: string,
  model: ObjectModel,
  given: readonly Source[] = [],
): Promise<Prepared> {
  // Other federates may have brought modules too.
  const isWhole = given.length > 0 && membersIn(buildModel(given).model) === membersIn(model);
  const modules = isWhole ? given : [{ file: "federation.xml", text: writeModel(model) }];
  mkdirSync(join(folder, FOM_FOLDER), { recursive: true });
  const files = modules.map(({ file, text }, index) => {
    const path = `${FOM_FOLDER}/${String(index + 1).padStart(3, "0")}-${basename(file).replaceAll("*", "_")}`;
    writeFileSync(join(folder, path), text.replace(/^(<\?xml[^>]*encoding=.)[\w-]+/, "$1UTF-8"));
    return path;
  });
  const element = (name: string, attributes: Record<string, string>, children: XmlTree[] = []): XmlTree => ({
    name,
    attributes,
    children,
  });
  const isMapped = hasSpatial(model);
  if (isMapped) writeFileSync(join(folder, MAP_MODULE), readSource(join(packageRoot, "foms", "exercise.xml")).text);
  const draw = element("draw", { class: "MapEntity", shape: "arrow", colour: "force", colours: FORCE_COLOURS });
  const step = `${isMapped ? 1 / MAP_ROWS_PER_SECOND : STEP_SECONDS} s`;
  const text = writeXml(
    element("scenario", { version: "1", name, step }, [
      ...files.map((file) => element("fom", { file })),
      ...(isMapped ? [element("fom", { file: MAP_MODULE }), element("view", { unit: "m" }, [draw])] : []),
    ]),
  );
  const file = join(folder, SCENARIO_FILE);
  writeFileSync(file, text);
  return prepare(readConfig({ file, text }));
}

function membersIn({ objectClasses, interactionClasses }: ObjectModel): number {
  const classes = [...objectClasses, ...interactionClasses].filter(isOwnClass);
  return classes.reduce((count, { members }) => count + 1 + members.length, 0);
}
