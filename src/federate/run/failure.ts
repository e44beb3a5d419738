import { isAbsolute, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { UserError } from "../../diagnostics/diagnostic.js";

const OWN_CODE = fileURLToPath(new URL("../..", import.meta.url));
const SHOWN_FRAMES = 3;

/** What went wrong in a federate: the message, and the innermost places in the model's own files. */
export function describeFailure(error: unknown): string {
  if (!(error instanceof Error)) return `It threw ${String(error)}`;
  const places = [...(error.stack ?? "").matchAll(/^\s+at (?:.*? \()?(?:async )?(.+?):(\d+):(\d+)\)?$/gm)]
    .map(([, file, line, column]) => ({ file: file.startsWith("file:") ? fileURLToPath(file) : file, line, column }))
    .filter(({ file }) => isAbsolute(file) && !file.startsWith(OWN_CODE) && !/[\\/]generated[\\/]/.test(file))
    .slice(0, SHOWN_FRAMES)
    .map(({ file, line, column }) => `\n  at ${shortPath(file)}:${line}:${column}`);
  const isPlain = error instanceof UserError || error.name === "Error";
  return `${isPlain ? "" : `${error.name}: `}${error.message}${places.join("")}`;
}

/** A path as the user would type it: relative if it lies below the working folder. */
export function shortPath(path: string): string {
  const below = relative(process.cwd(), path);
  return below.startsWith("..") || isAbsolute(below) ? path : below || ".";
}
