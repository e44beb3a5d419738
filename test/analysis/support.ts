import { execFileSync } from "node:child_process";
import { stringify } from "csv-stringify/sync";
import { expect } from "vitest";
import { folder } from "../support/files.js";

/** Repeatable draws: `even` from 0 to 1, and `normal`. */
export function draws(seed) {
  const even = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  return { even, normal: () => Math.sqrt(-2 * Math.log(even())) * Math.cos(2 * Math.PI * even()) };
}

export const grid = (...axes) => axes.reduce((rows, axis) => rows.flatMap((row) => axis.map((v) => [...row, v])), [[]]);

const column = (each) => (typeof each === "string" ? { name: each } : each);

/** The files of a sweep. `outcome` gives a run's measures, "failed", or nothing for a run that has not been made. */
export function sweepFiles({ parameters, measures, settings, replicates, outcome, ...record }) {
  const [varied, recorded] = [parameters.map(column), measures.map(column)];
  const rows = [["run", "setting", "replicate", "seed", "status", ...[...varied, ...recorded].map(({ name }) => name)]];
  for (let replicate = 1, run = 1; replicate <= replicates; replicate++) {
    for (const [index, values] of settings.entries()) {
      const result = outcome(values, replicate, run);
      const [status, cells] = result === "failed" ? [result, recorded.map(() => "")] : ["ok", result];
      if (result) rows.push([run, index + 1, replicate, 1000 + run, status, ...values, ...cells]);
      run++;
    }
  }
  const runs = settings.length * replicates;
  const whole = { format: 1, name: "trial", paired: false, parameters: varied, measures: recorded, runs, ...record };
  return { "experiment.json": JSON.stringify(whole), "results.csv": stringify(rows) };
}

export const sweepFolder = (sweep, more = {}) => folder({ ...sweepFiles(sweep), ...more });

/** Unbalanced in every way: uneven levels, failed runs, missing values and an unfinished last replicate. */
export function unbalanced(more = {}) {
  const { even, normal } = draws(7);
  const luck = Array.from({ length: 9 }, normal);
  return {
    parameters: [{ name: "speed", unit: "cm/s" }, "rule", "count"],
    measures: ["order", "eaten"],
    settings: grid([2.5, 4, 9], ["zones", "vicsek"], [10, 20]),
    replicates: 8,
    outcome([speed, rule, count], replicate, run) {
      if (run > 91) return undefined;
      if (even() < (rule === "zones" ? 0.2 : 0.03)) return "failed";
      const order = 0.1 * speed * (rule === "zones" ? 2 : 1) + count / 40 + luck[replicate] + 0.4 * normal();
      return [order, even() < 0.1 ? "" : Math.floor(speed / 4 + 4 * even())];
    },
    ...more,
  };
}

/** Runs R in a folder, and returns the numbers of each `say(key, ...)`. */
export function askR(cwd, code) {
  const say = 'say <- function(key, ...) cat(key, "\\t", sprintf("%.17g", as.numeric(c(...))), "\\n")';
  const input = `${say}\nall <- read.csv("results.csv"); d <- all[all$status == "ok", ]\n${code}\n`;
  const lines = execFileSync("Rscript", ["-"], { cwd, input, encoding: "utf8" }).trim().split("\n");
  return Object.fromEntries(
    lines.map((line) => line.split("\t")).map(([key, numbers]) => [key.trim(), numbers.trim().split(" ").map(Number)]),
  );
}

/** Equal to `digits` significant digits, however small the numbers are. */
export function expectSame(actual, expected, what, digits = 8) {
  expect(actual.length, what).toBe(expected.length);
  actual.forEach((value, at) =>
    expect(Math.abs(value - expected[at]), `${what} [${at}]: ${value}, not ${expected[at]}`).toBeLessThanOrEqual(
      10 ** -digits * Math.abs(expected[at]),
    ),
  );
}
