import { dirname } from "node:path";
import { arenaFrom } from "../agents/arena-settings.js";
import type { Arena } from "../agents/arena.js";
import { Vector } from "../agents/vector.js";
import { UserError } from "../diagnostics/diagnostic.js";
import type { Parameters, Values } from "../settings/parameters.js";
import { shown } from "../formats/csv/cells.js";
import { readTable } from "../settings/declared-table.js";
import { readId } from "../formats/csv/header.js";
import { TextFile } from "../formats/csv/text-file.js";
import { pathFrom } from "./run/data-files.js";
import { federateServices } from "./services.js";

const MAX_ID_LENGTH = 100;
const FULL_TURN = 6.3;

/** Declares the scenario's `<tank>`, or a like element at `path`. Call it in a field initializer of a federate. */
export function readArena(path = "tank"): Arena {
  return arenaFrom(federateServices().settings, path);
}

/** One row of a starting population. */
export interface Founder<P extends Parameters> {
  readonly id: string;
  readonly position: Vector;
  /** In radians, if the file has it. */
  readonly heading?: number;
  /** The further columns that the model has asked for. */
  readonly values: Values<P>;
}

/**
 * Declares `<population file="..."/>`, and reads that CSV file if the scenario names one. Call it in a field
 * initializer of a federate, so that a mistake in the file stops the run before it starts.
 */
export function readPopulation<const P extends Parameters>(arena: Arena, columns?: P): Founder<P>[] | undefined {
  const { settings, plan } = federateServices();
  const { file } = settings.section("population", {
    file: { default: "", fixed: true, description: "A CSV file with a row for each agent at the start." },
  });
  if (!file.trim()) return undefined;
  try {
    const path = pathFrom(dirname(plan.scenario.file), file);
    return foundersIn(new TextFile(path), arena, columns);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    settings.reject("population.file", error.message.replace(": error: ", ": "));
    return [];
  }
}

function foundersIn<P extends Parameters>(file: TextFile, arena: Arena, columns?: P): Founder<P>[] {
  const own = {
    id: { default: "" },
    x: { unit: "cm" },
    y: { unit: "cm" },
    z: { unit: "cm", default: arena.size.z / 2 },
    heading: { unit: "rad", default: NaN, range: [-FULL_TURN, FULL_TURN] },
  } as const;
  const lines = new Map<string, number>();
  return readTable(file, { ...columns, ...own }).map(({ line, values }, index) => {
    const { id: given, x, y, z, heading } = values as Values<typeof own>;
    const id = readId(given) || String(index);
    if (id.length > MAX_ID_LENGTH) throw file.error(line, `an id has at most ${MAX_ID_LENGTH} characters`);
    if (lines.has(id)) throw file.error(line, `the id ${shown(id)} is on line ${lines.get(id)} too`);
    lines.set(id, line);

    const position = new Vector(x, y, arena.dimensions === 3 ? z : 0);
    if (!arena.contains(position)) {
      const place = [x, y, z].slice(0, arena.dimensions).join(", ");
      throw file.error(line, `the place (${place}) cm is outside the tank, or in an obstacle`);
    }
    return { id, position, heading: Number.isNaN(heading) ? undefined : heading, values: values as Values<P> };
  });
}
