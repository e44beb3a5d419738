import { existsSync, readdirSync, readFileSync, statSync, watch } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect } from "vitest";
import { fusim } from "./cli.js";
import { folder, root } from "./files.js";

/** A run's CSV files, by name. */
export function logsOf(out) {
  const names = readdirSync(out).filter((name) => name.endsWith(".csv"));
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(out, name), "utf8")]));
}

/** The rows of a log. The parser refuses a row that is not whole. */
export const rowsOf = (text) => parse(text, { columns: true, cast: true });

export const recordOf = (out) => JSON.parse(readFileSync(join(out, "run.json"), "utf8"));

/** Runs `fusim run --headless` to a good end, and returns its logs. */
export async function runLogs(...args) {
  const out = folder();
  const result = await fusim(["run", ...args, "--headless", "--out", out], { cwd: out });
  expect(result, result.stderr).toMatchObject({ code: 0 });
  return logsOf(out);
}

export const sets = (settings) => Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]);

/** The fish scenario with more federates, given as their code by name. Returns the path of its file. */
export function fishWith(federates, attributes = "") {
  const fish = join(root, "scenarios", "fish");
  const lines = Object.keys(federates).map((name) => `<federate name="${name}" file="${name}.ts" ${attributes}/>`);
  const text = readFileSync(join(fish, "scenario.xml"), "utf8")
    .replace(/ som="[^"]*"/g, "")
    .replace(/file="([^"]*)"/g, (_, file) => `file="${join(fish, file)}"`)
    .replace("</scenario>", `${lines.join("\n")}</scenario>`);
  const files = Object.entries(federates).map(([name, code]) => [
    `${name}.ts`,
    `import { Federate } from "fusim";\n${code}`,
  ]);
  return join(folder({ "scenario.xml": text, ...Object.fromEntries(files) }), "scenario.xml");
}

/** Resolves once `holds` is true, trying it whenever something in the folder changes. */
export function whenChanged(path, holds) {
  return new Promise((resolve) => {
    const check = () => holds() && resolve(watcher.close());
    const watcher = watch(path, check);
    check();
  });
}

/** Resolves once a file in an existing folder has so many bytes. */
export const whenGrown = (path, name, bytes) =>
  whenChanged(path, () => existsSync(join(path, name)) && statSync(join(path, name)).size >= bytes);
