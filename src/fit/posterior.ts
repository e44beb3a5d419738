import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Random } from "../agents/random.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { RowError } from "../formats/csv/cells.js";
import { CsvTable } from "../formats/csv/csv-table.js";
import { readStored } from "../formats/stored-files.js";
import { SCENARIO_FILE } from "../launcher/paths.js";
import { FIT_FILE, FIT_FORMAT, POSTERIOR_FILE } from "./folder.js";
import type { FitResult } from "./result.js";

type Draw = Record<string, number>;

export function readPosterior(folder: string): { scenario: string; draws: Draw[]; draw(seed: number): Draw } {
  if (!existsSync(join(folder, FIT_FILE)))
    throw new UserError(`${folder} holds no finished fit: it has no ${FIT_FILE}.`);
  const keys = Object.keys(readStored<FitResult>(join(folder, FIT_FILE), FIT_FORMAT).parameters ?? {});
  const known = keys.map((key) => key.toLowerCase());
  const table = new CsvTable(join(folder, POSTERIOR_FILE), known);
  const columns = keys.map((key) => table.column(key));
  const draws: Draw[] = [];
  table.forEach((cells) => {
    const values = columns.map((column) => table.number(cells, column));
    const missing = values.findIndex((value) => !Number.isFinite(value));
    if (missing >= 0) throw new RowError(`${keys[missing]} has no value`);
    draws.push(Object.fromEntries(keys.map((key, at) => [key, values[at]])));
  });
  if (draws.length === 0) throw new UserError(`${table.file.name} has no rows.`);
  return {
    scenario: resolve(folder, SCENARIO_FILE),
    draws,
    draw(seed) {
      if (!Number.isSafeInteger(seed) || seed < 0) throw new UserError("draw needs a seed: a whole number from 0 up.");
      return draws[new Random(seed, "draw from a fit").integer(0, draws.length - 1)];
    },
  };
}
