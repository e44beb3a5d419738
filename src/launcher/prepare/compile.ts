import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { BuildFailure, Message, Plugin, build as Build } from "esbuild";
import { DiagnosticError, type Diagnostic } from "../../diagnostics/diagnostic.js";
import { didYouMean } from "../../diagnostics/suggest.js";
import { readSource } from "../../formats/source.js";
import { builtFile } from "../../system/installation.js";
import { shortPath } from "../../system/short-path.js";
import { wrapModule } from "./wrap-module.js";

// `import` would first scan this CommonJS package for its exports.
const { build } = createRequire(import.meta.url)("esbuild") as { build: typeof Build };

const ENTRY_POINTS = new Map([
  ["fusim", "index"],
  ["fusim/runtime", "runtime"],
  ["fusim/testing", "testing"],
  ["fusim/world", "world"],
]);

/** Packages stay outside the bundle, by absolute address. "fusim" is always the copy that is running. */
const externalPackages: Plugin = {
  name: "external-packages",
  setup(builder) {
    builder.onResolve({ filter: /^[^./]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (kind === "entry-point" || pluginData || isBuiltin(path)) return undefined;
      const own = ENTRY_POINTS.get(path);
      if (own) return { path: pathToFileURL(builtFile(own)).href, external: true };
      const found = await builder.resolve(path, { kind, resolveDir, pluginData: true });
      if (found.errors.length > 0) return { errors: [{ text: `the package "${path}" is not installed` }] };
      const isPackage = /[\\/]node_modules[\\/]/.test(found.path) && /\.[cm]?js$/.test(found.path);
      return isPackage ? { path: pathToFileURL(found.path).href, external: true } : { path: found.path };
    });
  },
};

/** The latest version of each file, since tests compile one model many times. */
const wrapped = new Map<string, { plain: string; text: string }>();

export interface Compiled {
  /** The text of one JavaScript module. */
  readonly code: string;
  /** The absolute paths of the files that it was made from. */
  readonly files: readonly string[];
}

/** Turns a user's TypeScript or JavaScript file, with the local files that it imports, into one module's text. */
export async function compile(file: string): Promise<string> {
  return (await bundle(file, false)).code;
}

/** A model's file becomes a module that `evaluateCode` can run afresh for each federate of each run. */
export async function bundle(file: string, isModel = true): Promise<Compiled> {
  const result = await build({
    entryPoints: [file],
    outfile: `${file}.mjs`,
    absWorkingDir: dirname(file),
    bundle: true,
    write: false,
    metafile: true,
    platform: "node",
    format: "esm",
    target: `node${process.versions.node}`,
    // `**` becomes `Math.pow`, which `wrapModule` replaces.
    supported: { "exponent-operator": !isModel },
    mainFields: ["main"],
    conditions: [],
    sourcemap: "inline",
    sourcesContent: false,
    sourceRoot: `${pathToFileURL(dirname(file)).href}/`,
    define: {
      "import.meta.url": JSON.stringify(pathToFileURL(file).href),
      "import.meta.filename": JSON.stringify(file),
      "import.meta.dirname": JSON.stringify(dirname(file)),
    },
    tsconfigRaw: { compilerOptions: { useDefineForClassFields: true } },
    plugins: [externalPackages],
    logLevel: "silent",
  }).catch((error: BuildFailure) => {
    throw error.errors
      ? new DiagnosticError(error.errors.map((message) => toDiagnostic(message, dirname(file))))
      : error;
  });
  const [{ text: plain }] = result.outputFiles;
  const files = Object.keys(result.metafile.inputs).map((input) => resolve(dirname(file), input));
  await checkImports(plain, files);
  if (isModel && wrapped.get(file)?.plain !== plain) wrapped.set(file, { plain, text: wrapModule(plain) });
  const text = isModel ? wrapped.get(file)!.text : plain;
  // Each version of a file has its own name in stack traces, so that each is traced by its own source map.
  const version = createHash("sha256").update(text).digest("hex").slice(0, 8);
  return { code: `${text}//# sourceURL=${pathToFileURL(file).href}.${version}.mjs\n`, files };
}

/** esbuild leaves fusim outside the bundle, so it does not see the import of a name that fusim lacks. */
async function checkImports(code: string, files: readonly string[]): Promise<void> {
  for (const [, list, url] of code.matchAll(/^import \{([^}]*)\} from "(file:[^"]*)";$/gm)) {
    const [entry] = [...ENTRY_POINTS].find(([, own]) => pathToFileURL(builtFile(own)).href === url) ?? [];
    if (!entry) continue;
    const exported = Object.keys((await import(url)) as object);
    const name = list
      .split(",")
      .map((each) => each.trim().split(" ")[0])
      .find((each) => !exported.includes(each));
    if (!name) continue;
    const pattern = new RegExp(`\\b${name.replaceAll("$", "\\$")}\\b(?=[^{}]*\\}\\s*from\\s*["']${entry}["'])`);
    const source = files.map((path) => readSource(shortPath(path))).find(({ text }) => pattern.test(text));
    const place = source && { source, offset: source.text.search(pattern), length: name.length };
    const message = `"${entry}" exports no "${name}"`;
    throw new DiagnosticError([{ severity: "error", message, place, hint: didYouMean(name, exported) }]);
  }
}

function toDiagnostic({ text, location }: Message, folder: string): Diagnostic {
  const hint = /^Could not resolve ".*generated\//.test(text)
    ? 'Name the SOM in the scenario, and run "fusim gen".'
    : undefined;
  if (!location) return { severity: "error", message: text, hint };
  const path = resolve(folder, location.file);
  const source = { file: shortPath(path), text: readFileSync(path, "utf8") };
  const lineStart = source.text.split("\n", location.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
  const column = Buffer.from(location.lineText).subarray(0, location.column).toString().length;
  return {
    severity: "error",
    message: text,
    hint,
    place: { source, offset: lineStart + column, length: location.length },
  };
}
