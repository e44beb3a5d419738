// The parts of dist/ that seldom change: large packages and the web pages. Each is built only when its inputs differ.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve } from "node:path";
import { cachedCommonJs } from "./code-cache.js";

const root = resolve(import.meta.dirname, "..");
const read = (path) => readFileSync(join(root, path), "utf8");
const esbuild = (options) =>
  createRequire(import.meta.url)("esbuild").build({
    absWorkingDir: root,
    bundle: true,
    metafile: true,
    tsconfigRaw: {},
    logLevel: "error",
    ...options,
  });

/** The folder of the package that a file belongs to, if it does. */
export const packageFolder = (path) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0];

/** Fills dist/FOLDER, unless it was built from the same files and `key`. Returns the files, as `build` does. */
async function buildIfChanged(folder, key, build) {
  const outdir = join("dist", folder);
  const record = join(outdir, ".inputs.json");
  const hashOf = (files) =>
    createHash("sha256")
      .update(JSON.stringify([key, files.map((path) => existsSync(join(root, path)) && read(path))]))
      .digest("hex");
  const last = existsSync(join(root, record)) && JSON.parse(read(record));
  if (last && last.hash === hashOf(last.files)) return last.files;

  rmSync(join(root, outdir), { recursive: true, force: true });
  const inputs = [relative(root, import.meta.filename), ...(await build(outdir))];
  // A package's manifest, which holds its version, stands for all its files.
  const files = [
    ...new Set(inputs.map((path) => (packageFolder(path) ? `${packageFolder(path)}/package.json` : path))),
  ];
  writeFileSync(join(root, record), JSON.stringify({ hash: hashOf(files), files }));
  return files;
}

/**
 * Builds each src/NAME/page into dist/pages/NAME: its main.ts, and its body.html inside the shared document. A comment
 * `<!-- include FILE -->` there stands for that file.
 */
export async function buildPage(name) {
  const [frame, body] = ["src/ui/web/page/index.html", `src/${name}/page/body.html`];
  return buildIfChanged(`pages/${name}`, name, async (outdir) => {
    const { metafile } = await esbuild({
      entryPoints: [`src/${name}/page/main.ts`],
      outdir,
      format: "esm",
      splitting: true,
      chunkNames: "[name]-[hash]",
      minify: true,
      target: "es2022",
    });
    const parts = [];
    const withIncludes = (path) => {
      parts.push(path);
      return read(path).replace(/<!-- include (\S+) -->/g, (_, part) => withIncludes(join(dirname(path), part)));
    };
    const html = read(frame).replace("<body>", () => `<body>${withIncludes(body)}`);
    writeFileSync(join(root, outdir, "index.html"), html);
    return [frame, ...parts, ...Object.keys(metafile.inputs)];
  });
}

/** What the packages try to load and do without. */
const OPTIONAL = ["react-devtools-core", "bufferutil", "utf-8-validate", "supports-color", "source-map-support"];
const OTHER_QUEUE_BACKENDS = ["pg", "redis", "@valkey/valkey-glide", "bullmq-otel"];
const COMMONJS_GLOBALS = `import { createRequire as __createRequire } from "node:module";
const require = __createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

/** Every command reads text, and few need the large tables of the two packages for it. They go into files of their own. */
const lazyTextTables = {
  name: "lazy-text-tables",
  setup(builder) {
    builder.onLoad({ filter: /iconv-lite.encodings.tables.*json$/ }, ({ path }) => ({
      contents: readFileSync(path),
      loader: "copy",
    }));
    let models;
    builder.onResolve({ filter: /^models\.json$/ }, ({ path }) => ({ path, namespace: "models" }));
    builder.onLoad({ filter: /./, namespace: "models" }, () => ({ contents: models, loader: "copy" }));
    builder.onLoad({ filter: /jschardet.build.index\.cjs$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8")
        .replace(/^var data = (".*");$([^]*?)Buffer\.from\(data,/m, (_, data, between) => {
          models = data;
          return `${between}Buffer.from(require("models.json"),`;
        })
        // It would load the models in order to guess each text's language, which fusim does not ask for.
        .replace(/^ *results = \w+\.fillLanguages\(.*$/m, ""),
    }));
  },
};

/** pdfkit's table of Unicode properties is a file beside a module, except in the form for browsers. */
const inlineUnicode = {
  name: "inline-unicode",
  setup: (builder) =>
    builder.onResolve({ filter: /^#binary-trie$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, "binaryTrie.browser.js"),
    })),
};

const IN_EVERY_RUN = ["acorn", "encoding-sniffer/sniffer", "fast-xml-parser", "iconv-lite", "jschardet"];

export const vendorName = (id) => id.replace("@", "").replaceAll("/", "-");

/** Builds each of `ids` into dist/vendor/FORMAT, where the format is "esm" or "cjs". `installed` stay outside. */
export async function buildPackages(format, ids, installed) {
  const isEsm = format === "esm";
  // `export *` passes on nothing from CommonJS, so each entry names what Node finds.
  const entries = {
    name: "entries",
    setup(builder) {
      builder.onResolve({ filter: /./ }, ({ path, kind }) =>
        isEsm && kind === "entry-point" ? { path, namespace: "entry" } : undefined,
      );
      builder.onLoad({ filter: /./, namespace: "entry" }, async ({ path }) => {
        const names = Object.keys(await import(path)).filter((name) => /^(?!__esModule)[\w$]+$/.test(name));
        return { contents: `export { ${names.join(", ")} } from "${path}";`, resolveDir: root };
      });
    },
  };
  const { resolve: find } = createRequire(import.meta.url);
  return buildIfChanged(`vendor/${format}`, [ids, installed], async (outdir) => {
    const { metafile } = await esbuild({
      entryPoints: Object.fromEntries(ids.map((id) => [vendorName(id), isEsm ? id : find(id)])),
      outdir,
      format,
      outExtension: { ".js": isEsm ? ".js" : ".cjs" },
      splitting: isEsm,
      banner: { js: isEsm ? COMMONJS_GLOBALS : "" },
      platform: "node",
      target: "node20",
      // encoding-sniffer takes only the encodings' names from it, which this form has without the tables.
      alias: { "@exodus/bytes/encoding.js": "@exodus/bytes/encoding-lite.js" },
      external: [...installed, ...OPTIONAL, ...OTHER_QUEUE_BACKENDS],
      define: { "process.env.NODE_ENV": '"production"' },
      // Names stay, since some packages tell their errors apart by the name of the class.
      minifyWhitespace: true,
      minifySyntax: true,
      plugins: [entries, lazyTextTables, inlineUnicode],
    });
    // The compiler is the largest of them, and does not go by its own names. Short ones keep the package within its size.
    const compiler = join(outdir, "ts-morph.js");
    if (ids.includes("ts-morph"))
      await esbuild({
        entryPoints: [compiler],
        outfile: compiler,
        allowOverwrite: true,
        bundle: false,
        minify: true,
        format,
        target: "node20",
      });
    for (const id of ids.filter((each) => IN_EVERY_RUN.includes(each))) {
      const path = join(root, outdir, `${vendorName(id)}.cjs`);
      for (const file of cachedCommonJs(path, readFileSync(path, "utf8"))) writeFileSync(...file);
    }
    return ["scripts/code-cache.js", ...Object.keys(metafile.inputs).filter(packageFolder)];
  });
}

/** The notices of the packages that these files belong to. */
export function licences(files) {
  const folders = new Set(files.flatMap((path) => packageFolder(resolve(root, path)) ?? []));
  const notices = new Map();
  for (const folder of [...folders].sort()) {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const names = readdirSync(folder).filter((each) => /^(licen[cs]e|notice|copying)/i.test(each));
    const text = names.map((each) => readFileSync(join(folder, each), "utf8")).join("\n");
    notices.set(text, `${notices.get(text) ?? ""}${name} ${version} (${license})\n`);
  }
  return [...notices].map(([text, packages]) => `${packages}\n${text}`).join("\n\n");
}
