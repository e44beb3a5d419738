import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { compile } from "../launcher/compile.js";
import { projectRoot } from "../launcher/paths.js";

/** Runs test files with Node's own test runner, so that a project needs nothing installed. True if all pass. */
export async function runTests(paths: readonly string[]): Promise<boolean> {
  const root = projectRoot();
  const files = (paths.length > 0 || !root ? paths : [join(root, "scenarios")]).flatMap(testsIn);
  if (files.length === 0) throw new UserError('There are no *.test.ts files. "fusim new federate NAME" writes one.');

  const folder = mkdtempSync(join(tmpdir(), "fusim-tests-"));
  try {
    const compiled: string[] = [];
    for (const [index, file] of files.entries()) {
      compiled.push(join(folder, `${index + 1}-${basename(file)}.mjs`));
      writeFileSync(compiled[index], await compile(file));
    }
    const flags = ["--enable-source-maps", "--test", "--test-reporter=spec"];
    const [code] = await once(spawn(process.execPath, [...flags, ...compiled], { stdio: "inherit" }), "exit");
    return code === 0;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function testsIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [resolve(path)];
  const names = readdirSync(path, { recursive: true, encoding: "utf8" });
  return names
    .filter((name) => /\.test\.[cm]?[jt]s$/.test(name) && !name.includes("node_modules"))
    .sort()
    .map((name) => resolve(path, name));
}
