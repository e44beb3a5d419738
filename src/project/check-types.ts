import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { formatDiagnostic } from "../diagnostics/diagnostic.js";
import { counted } from "../diagnostics/print.js";
import { readSource } from "../formats/source.js";
import { replaceFile } from "../formats/stored-files.js";
import { projectRoot } from "../launcher/paths.js";
import { ensureFolder } from "../system/folders.js";
import { builtFile, packageRoot } from "../system/installation.js";
import { shortPath } from "../system/short-path.js";
import { hashOf, hashOfFile } from "../launcher/model/files.js";
import { unlessThrown } from "../system/unless-thrown.js";
import type { TypeMistake } from "./type-errors.js";

const SHOWN_ERRORS = 10;

/** What a check found. Its paths start from the first file's folder, so it serves for a copy too. */
interface Finding {
  readonly hashes: Readonly<Record<string, string>>;
  readonly errors: readonly TypeMistake[];
}

/** Shows the type errors in these files and in those that they import. The compiler is loaded only after an edit. */
export async function checkTypes(paths: readonly string[], say: (line: string) => void): Promise<void> {
  const files = paths.filter((path) => /\.[cm]?ts$/.test(path) && existsSync(path)).sort();
  const declarations = statSync(join(packageRoot, "dist", "index.d.ts"), { throwIfNoEntry: false });
  if (process.env.FUSIM_CHECK_TYPES === "false" || !declarations || files.every(isBundled)) return;

  const folder = dirname(files[0]);
  const tsconfig = tsconfigAbove(folder);
  const hashesOf = (all: readonly string[]): Finding["hashes"] =>
    Object.fromEntries(all.map((path) => [relative(folder, path), hashOfFile(path)]));
  const key = [packageRoot, declarations.mtimeMs, tsconfig && hashOfFile(tsconfig), hashesOf(files)];
  const caches = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
  const cache = join(caches, "fusim", "types", hashOf(JSON.stringify(key)));
  let finding = unlessThrown(() => readFinding(cache, folder));
  if (!finding) {
    const { errors, files: read } = (await import("./type-errors.js")).typeErrorsOf(files, tsconfig);
    finding = {
      hashes: hashesOf(read),
      errors: errors.map((each) => ({ ...each, file: relative(folder, each.file) })),
    };
    // A missing module may come without any of these files changing.
    if (!errors.some(({ message }) => message.startsWith("Cannot find module"))) writeFinding(cache, finding);
  }

  const { errors } = finding;
  if (errors.length === 0) return;
  const shown = errors.slice(0, SHOWN_ERRORS).map(({ file, offset, length, message }) => {
    const place = { source: readSource(shortPath(resolve(folder, file))), offset, length };
    return { severity: "warning", message, place } as const;
  });
  for (const each of shown) say(`${formatDiagnostic(each)}\n`);
  say(`The code has ${counted(errors.length, "type error")}, so it may not do what was meant. It runs all the same.\n`);
}

/** Whether it is one of fusim's own files, or an unchanged copy in a project. */
function isBundled(path: string): boolean {
  const own = join(packageRoot, relative(projectRoot(dirname(path)) ?? packageRoot, path));
  if (!/^(scenarios|generated)\b/.test(relative(packageRoot, own)) || !existsSync(own)) return false;
  if (own !== path) return hashOfFile(own) === hashOfFile(path);
  // In a clone they are edited in place.
  return (
    !existsSync(join(packageRoot, "tsconfig.json")) || statSync(path).mtimeMs <= statSync(builtFile("index")).mtimeMs
  );
}

function tsconfigAbove(folder: string): string | undefined {
  const path = join(folder, "tsconfig.json");
  return existsSync(path) ? path : dirname(folder) === folder ? undefined : tsconfigAbove(dirname(folder));
}

/** Nothing if one of its files has changed. */
function readFinding(cache: string, folder: string): Finding | undefined {
  const finding = JSON.parse(readFileSync(cache, "utf8")) as Finding;
  const isFresh = Object.entries(finding.hashes).every(([name, hash]) => hashOfFile(join(folder, name)) === hash);
  return isFresh ? finding : undefined;
}

/** With a home that cannot be written, each check takes its full time. */
function writeFinding(cache: string, finding: Finding): void {
  unlessThrown(() => {
    ensureFolder(dirname(cache));
    replaceFile(cache, JSON.stringify(finding), { flush: false });
  });
}
