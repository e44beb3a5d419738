import { basename, extname, join, resolve } from "node:path";
import { packageRoot } from "../diagnostics/installation.js";

export interface Asset {
  readonly type: string;
  readonly body: Uint8Array;
}

/** The pages ship as source. */
const SOURCES = join(packageRoot, "src", "web");
const TYPES: Readonly<Record<string, string>> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
};

/**
 * Builds a folder that has an index.html and a main.ts: one of src/web, or any other by its absolute path.
 * Returns its files by the paths to serve them at.
 */
export async function bundlePage(folder: string): Promise<Map<string, Asset>> {
  const { build } = await import("esbuild");
  const { outputFiles } = await build({
    absWorkingDir: resolve(SOURCES, folder),
    entryPoints: ["index.html", "main.ts"],
    loader: { ".html": "copy" },
    outdir: "page",
    write: false,
    bundle: true,
    splitting: true,
    chunkNames: "[name]-[hash]",
    minify: true,
    format: "esm",
    target: "es2022",
    tsconfigRaw: {},
    logLevel: "silent",
  });
  return new Map(
    outputFiles.map(({ path, contents }) => [
      `/${basename(path).replace("index.html", "")}`,
      { type: TYPES[extname(path)], body: contents },
    ]),
  );
}
