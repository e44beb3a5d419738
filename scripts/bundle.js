// Builds dist/ from src/. Node spends about a millisecond on each module that it loads, and every federate's process
// pays that, so the hundreds of source files become a few chunks.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { rolldown } from "rolldown";
import { parseSync } from "rolldown/utils";
import loadWabt from "wabt";
import { buildPackages, buildPage, licences, vendorName } from "./bundle-once.js";
import { cachedModule, writeCodeCache } from "./code-cache.js";

const root = resolve(import.meta.dirname, "..");
const source = (path) => join(root, "src", path);
const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const files = readdirSync(source("."), { recursive: true })
  .map((path) => path.replaceAll(sep, "/"))
  .sort();

/** The package's exports, the command line, and whatever starts as a process or thread. Each becomes dist/NAME.js. */
const entries = [
  ...Object.values(manifest.exports).flatMap((path) => (path.endsWith(".js") ? `${basename(path, ".js")}.ts` : [])),
  "cli/cli.ts",
  "../scripts/internals.ts",
  ...files.filter((path) => /-(process|thread)\.ts$/.test(path) && basename(path) !== "in-process.ts"),
];

/** oclif's table of commands, so that it need not search for them. */
const COMMANDS = "\0commands";
const commandTable = {
  name: "command-table",
  resolveId: (id) => (id === COMMANDS ? id : null),
  load(id) {
    if (id !== COMMANDS) return null;
    const paths = files.filter((path) => /^cli\/commands\/.*\.ts$/.test(path));
    const idOf = (path) => path.replace(/^cli\/commands\/|(\/index)?\.ts$/g, "").replaceAll("/", ":");
    return [
      ...paths.map((path, index) => `import command${index} from ${JSON.stringify(source(path))};`),
      `export default { ${paths.map((path, index) => `"${idOf(path)}": command${index}`).join(", ")} };`,
    ].join("\n");
  },
};

/** A test for the modules whose paths below src/ match. */
const sources = (pattern) => (id) => pattern.test(relative(source("."), id).replaceAll(sep, "/"));
const COMMAND_FILES = sources(/^cli\/(commands\/|.*(command|flags)\.ts$)/);
/** What both the reading of a scenario and a federate's process need. */
const SHARED_WITH_FEDERATES =
  /^(settings\/settings|formats\/(stored-files|csv\/text-file|xml\/(parse|write))|transport\/keys|federate\/run\/data-files|launcher\/prepare\/built-in|system\/(sleep|folders))\.ts$/;
/** What a run loads. In this order, each chunk takes what is left of its modules and of all that they import. */
const chunks = [
  { name: "oclif", test: /node_modules[\\/]@oclif[\\/]/ },
  { name: "commands", test: COMMAND_FILES, includeDependenciesRecursively: false },
  { name: "common", test: (id) => COMMAND_FILES(id) || sources(/^system\/(heap-growth|closed-pipes)\.ts$/)(id) },
  { name: "files", test: sources(SHARED_WITH_FEDERATES) },
  { name: "scenario", test: sources(/^launcher\/(prepare\/choose|processes\/(key-files|pool))\.ts$/) },
  { name: "federate", test: sources(/^(federate\/(run\/runner|federate|measure)|launcher\/prepare\/load)\.ts$/) },
  { name: "logger", test: sources(/^builtins\/logger\/logger\.ts$/) },
  { name: "statistics", test: sources(/^builtins\/statistics\/statistics\.ts$/) },
  { name: "zeromq", test: sources(/^transport\/zeromq-(client|server)\.ts$/) },
  { name: "api", test: sources(/^(index|runtime)\.ts$/) },
  { name: "launcher", test: sources(/^launcher\/(run|terminal\/summary)\.ts$/) },
];

const installed = Object.keys(manifest.dependencies);
const isIn = (packages, id) => packages.some((name) => id === name || id.startsWith(`${name}/`));

/** Packages that would slow each build, by name or scope. They are built apart, into dist/vendor. */
const LARGE = `@bufbuild @dimforge @foxglove @stdlib bullmq fflate h5wasm handlebars ink ioredis nodemailer react
  read-excel-file serialport ts-morph ws`.split(/\s+/);
const vendored = { esm: new Set(), cjs: new Set() };
const REQUIRED = /(?<=createRequire\(import\.meta\.url\)\(")[^".][^"]*/g;
const vendor = {
  name: "vendor",
  resolveId: {
    filter: { id: /^[@a-z]/ },
    handler(id) {
      if (!isIn(LARGE, id)) return null;
      vendored.esm.add(id);
      return { id: `#vendor/esm/${vendorName(id)}.js`, external: true };
    },
  },
  // A package that the source loads on first use, with `createRequire`, is built apart too.
  transform: {
    filter: { code: "createRequire(" },
    handler: (code) =>
      code.replace(REQUIRED, (id) => {
        if (isBuiltin(id) || isIn(installed, id)) return id;
        vendored.cjs.add(id);
        return `#vendor/cjs/${vendorName(id)}.cjs`;
      }),
  },
};

/** oclif loads these at every start, for plugins, settings files and a search for commands. fusim has none of those. */
const EMPTY = "\0empty";
const withoutOclifExtras = {
  name: "without-oclif-extras",
  resolveId: {
    filter: { id: /^(lilconfig|minimatch|semver|tinyglobby)$/ },
    handler: (_, importer) => (importer.includes("@oclif") ? EMPTY : null),
  },
  load: { filter: { id: new RegExp(`^${EMPTY}$`) }, handler: () => "module.exports = {};" },
  // The first comparison by locale takes 10 ms, and fusim's commands have plain names.
  transform: {
    filter: { id: /@oclif.core.lib.config.plugin\.js$/ },
    handler: (code) => code.replace("a.id.localeCompare(b.id)", "(a.id < b.id ? -1 : 1)"),
  },
};

const bundle = await rolldown({
  cwd: root,
  input: { commands: COMMANDS, ...Object.fromEntries(entries.map((path) => [basename(path, ".ts"), source(path)])) },
  platform: "node",
  // Development dependencies that the source imports are copied in.
  external: (id) => isIn(installed, id) || id === "typescript",
  plugins: [commandTable, withoutOclifExtras, vendor],
  preserveEntrySignatures: "allow-extension",
});
const { output } = await bundle.generate({
  chunkFileNames: "chunks/[name].js",
  keepNames: true,
  comments: false,
  codeSplitting: { groups: chunks.map((chunk, index) => ({ ...chunk, priority: chunks.length - index })) },
});

function importsOf(name, path = []) {
  // Chunks that import each other could run a module before one that it needs.
  if (path.includes(name)) throw new Error(`These chunks import each other: ${[...path, name].join(", ")}`);
  const { imports = [] } = output.find(({ fileName }) => fileName === name) ?? {};
  return imports.flatMap((next) => [next, ...importsOf(next, [...path, name])]);
}
for (const { name } of chunks) importsOf(`chunks/${name}.js`);
if (importsOf("federate-process.js").includes("chunks/oclif.js"))
  throw new Error("Every federate would load oclif: only commands, *command.ts and *flags.ts may import it.");
for (const name of ["logger", "statistics", "api"])
  if (importsOf(`chunks/${name}.js`).includes("chunks/scenario.js"))
    console.warn(`The chunk "${name}" loads the reading of scenarios. Add what they share to SHARED_WITH_FEDERATES.`);

const pages = files.flatMap((path) => /^(.*)\/page\/body\.html$/.exec(path)?.[1] ?? []);
const inputs = await Promise.all([
  ...output.map((chunk) => chunk.moduleIds ?? []),
  ...pages.map(buildPage),
  ...Object.entries(vendored).map(([format, ids]) => buildPackages(format, [...ids].sort(), installed)),
]);

const dist = join(root, "dist");
const built = new Map(
  output.flatMap(({ fileName, code }) =>
    chunks.some(({ name }) => fileName === `chunks/${name}.js`)
      ? cachedModule(join(dist, fileName), code, parseSync(fileName, code).module)
      : [[join(dist, fileName), code]],
  ),
);
/** Files of packages that the source reads as bytes, from dist/assets. */
const assets = ["@resvg/resvg-wasm/index_bg.wasm", "@expo-google-fonts/arimo/400Regular/Arimo_400Regular.ttf"].map(
  (path) => join(root, "node_modules", path),
);
for (const path of assets) built.set(join(dist, "assets", basename(path)), readFileSync(path));
built.set(join(dist, "licences.txt"), licences([...inputs.flat(), ...assets]));
for (const path of files.filter((each) => each.endsWith(".wat"))) {
  const text = readFileSync(source(path), "utf8").replace(/^ *;; repeat (\d+)$([^]*?)^ *;; end$/gm, (_, times, lines) =>
    Array.from({ length: times }, (_, index) => lines.replaceAll("#", index)).join(""),
  );
  const module = (await loadWabt()).parseWat(path, text, { simd: true, threads: true });
  module.validate({ threads: true });
  built.set(join(dist, `${basename(path, ".wat")}.wasm`), module.toBinary({}).buffer);
}
for (const [path, content] of built) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}
for (const path of readdirSync(dist, { recursive: true }))
  if (/^(?!pages|vendor).*\.(js|cache)$/.test(path) && !built.has(join(dist, path.replace(/\.[^.]+\.cache$/, ""))))
    rmSync(join(dist, path));
writeCodeCache(root);
