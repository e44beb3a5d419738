import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

export const root = join(import.meta.dirname, "..", "..");

/** A path in the folder of outside test data, which lies beside the repository. */
export const shared = (...parts) => join(root, "..", "shared", ...parts);

/** For `describe.skipIf(lacksShared("..."))`. Says aloud what is skipped. */
export function lacksShared(what) {
  if (existsSync(shared())) return false;
  console.warn(`Skipping ${what}: there is no ../shared folder.`);
  return true;
}

/** For `describe.skipIf`. A missing program skips aloud for a user, and fails in CI. */
export function lacksProgram(program, ...args) {
  if (spawnSync(program, args, { stdio: "ignore" }).status === 0) return false;
  const problem = `"${[program, ...args].join(" ")}" does not work here`;
  if (process.env.CI) throw new Error(`${problem}, and CI needs it.`);
  console.warn(`Skipping tests: ${problem}.`);
  return true;
}

/** A new folder that holds `files` (path to content) and goes away when the current test ends. */
export function folder(files = {}) {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "fusim-test-")));
  // The children of a program that has just been killed may still write their last files.
  onTestFinished(() => rm(path, { recursive: true, force: true, maxRetries: 10 }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}
