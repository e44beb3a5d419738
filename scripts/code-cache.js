// A fifth of a short run would go into parsing fusim, once in each process. V8 can load compiled code instead, but
// Node 20 offers that only for scripts. So each file that a run loads becomes a script, and a small module that runs it.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";

/** The files that stand for the one at `path`: the script, and what `moduleOf` makes of an expression for its value. */
function withScript(path, script, folder, moduleOf) {
  // V8 tells two sources apart only by their length, so the name has the hash.
  const name = `${basename(path).replace(/\.c?js$/, "")}.${createHash("sha256").update(script).digest("hex").slice(0, 8)}.js`;
  // Compiled code keeps its name for stack traces, so that is no path. `cache` is for code-cache-writer.cjs.
  // V8 takes the code of any build of its version, and crashes on another build's, so the binary's size is in the name.
  const value = `(() => {
  const [fs, path, v8, vm] = ["fs", "path", "v8", "vm"].map((name) => process.getBuiltinModule(name));
  const file = path.join(${folder}, "${name}");
  const build = [process.platform, process.arch, fs.statSync(process.execPath).size, v8.cachedDataVersionTag()];
  const cache = file + "." + build.join("-") + ".cache";
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  return new vm.Script(fs.readFileSync(file, "utf8"), { filename: "fusim:${name}", cachedData, cache }).runInThisContext();
})()`;
  return [
    [join(path, "..", name), script],
    [path, moduleOf(value)],
  ];
}

export function cachedCommonJs(path, code) {
  const script = `(function (exports, require, module) {${code}\n})`;
  return withScript(path, script, "__dirname", (value) => `${value}(exports, require, module);\n`);
}

/** `syntax` is what rolldown's parser says of the module's imports and exports. */
export function cachedModule(path, code, { staticImports, staticExports, dynamicImports, importMetas }) {
  const imported = staticImports.flatMap(({ entries }) => entries.map(({ localName }) => localName.value));
  const exported = staticExports.flatMap(({ entries }) => entries);
  // An importer gets the value once, and would miss a later one.
  const changing = exported.find(
    ({ localName }) => code.includes(`\nlet ${localName.name} `) || code.includes(`\nlet ${localName.name};`),
  );
  if (changing)
    throw new Error(`${basename(path)} exports the variable ${changing.localName.name}. Export a function.`);
  const edits = [
    ...[...staticImports, ...staticExports].map(({ start, end }) => [start, end, ""]),
    ...dynamicImports.map(({ start }) => [start, start, "$"]),
    ...importMetas.map(({ start, end }) => [start, end, "$meta"]),
  ].sort((a, b) => b[0] - a[0]);
  const body = edits.reduce((text, [start, end, edit]) => text.slice(0, start) + edit + text.slice(end), code);
  const returned = exported.map(({ localName }) => localName.name);
  const script = `(function ($meta, $import, ${imported}) {"use strict";${body}\nreturn [${returned}];\n})`;
  const moduleOf = (value) => `${staticImports.map(({ start, end }) => code.slice(start, end)).join("\n")}
const [${exported.map((_, index) => `$${index}`)}] = ${value}(import.meta, (id) => import(id), ${imported});
export { ${exported.map(({ exportName }, index) => `$${index} as ${exportName.name}`)} };\n`;
  return withScript(path, script, "import.meta.dirname", moduleOf);
}

/**
 * Has a short run write the code that V8 compiles in it. Compiling all would cost each process more to load than it
 * saves. The code fits only this build of Node and this kind of processor, and any other compiles the scripts as usual.
 */
export function writeCodeCache(root) {
  const cwd = mkdtempSync(join(tmpdir(), "fusim-build-"));
  const NODE_OPTIONS = `--require ${JSON.stringify(join(root, "scripts", "code-cache-writer.cjs"))}`;
  const env = { ...process.env, NODE_OPTIONS, HOME: cwd, USERPROFILE: cwd };
  const args = [join(root, "bin", "run.js"), "run", "fish", "--headless", "--steps", "1"];
  spawnSync(process.execPath, args, { cwd, env, stdio: "ignore", timeout: 60_000 });
  rmSync(cwd, { recursive: true, force: true });
}
