import { fstatSync } from "node:fs";
import { open, readdir, stat, type FileHandle } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { sum } from "d3-array";
import { Zip, ZipDeflate } from "fflate";
import { UserError } from "../diagnostics/diagnostic.js";
import { reply } from "../ui/web/server.js";

/** A zip file without its 64-bit extension holds no more. */
const MAX_ZIP_FILES = 65_000;
const MAX_ZIP_BYTES = 4e9;
/** Working files of a running sweep or of the server, which are not offered. */
const WORKING = /^\.|\.tmp$|^(run\.lock|journal\.index|submission\.json|unfinished)$/;
/** What `fusim analyse` has left there may be of fewer runs. */
const ANALYSIS_FOLDER = "analysis";
const REPORT = /(^|\/)report\.(html|txt)$/;
const REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'; sandbox";

export interface Listed {
  readonly path: string;
  readonly bytes: number;
}

/** One kind of HTTP request. `answer` gets the groups of `address`, decoded. */
export interface HttpRoute {
  readonly method: "GET" | "POST";
  readonly address: RegExp;
  answer(response: ServerResponse, ...parts: string[]): Promise<void>;
}

/** Puts the text of a report into the page's words. */
type Reword = (text: string) => string;

/** Returns whether one of the routes will answer. */
export function answerRequest(routes: readonly HttpRoute[], path: string, response: ServerResponse): boolean {
  const route = routes.find(({ address }) => address.test(path));
  if (!route) return false;
  const { method, address } = route;
  const answer = async (): Promise<void> => {
    if (response.req.method !== method) return reply(response.setHeader("allow", method), 405, `Use ${method}.`);
    const [, ...parts] = address.exec(path)!;
    await route.answer(response, ...parts.map((part = "") => decodeURIComponent(part)));
  };
  answer().catch((error: Error) => {
    // A download that has begun is cut off, so that nobody takes it for whole.
    if (response.headersSent) response.destroy();
    else reply(response, error instanceof UserError || error instanceof URIError ? 404 : 500, error.message);
  });
  return true;
}

/** The files of a folder, down to `depth` folders below it. Links are left out, since they may lead anywhere. */
export async function filesIn(folder: string, depth: number, below = ""): Promise<Listed[]> {
  const found: Listed[] = [];
  const entries = (await unlessGone(readdir(join(folder, below), { withFileTypes: true }))) ?? [];
  for (const entry of entries.filter(({ name }) => !WORKING.test(name))) {
    const path = below + entry.name;
    const stats = entry.isFile() && (await unlessGone(stat(join(folder, path))));
    if (stats) found.push({ path, bytes: stats.size });
    else if (entry.isDirectory() && depth > 0)
      for (const each of await filesIn(folder, depth - 1, `${path}/`)) found.push(each);
    if (found.length > MAX_ZIP_FILES) break;
  }
  return found;
}

/** A sweep that is going on removes checkpoints, and the folders of runs that start again. */
function unlessGone<T>(work: Promise<T>): Promise<T | undefined> {
  return work.catch((error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? undefined : Promise.reject(error)));
}

/** `path` is from the page, so it must be in the folder's list. */
export async function sendFile(response: ServerResponse, folder: string, path: string, reword?: Reword): Promise<void> {
  if (!(await filesIn(folder, 0)).some((each) => each.path === path)) throw new UserError("There is no such file.");
  const content = contentOf(await open(join(folder, path)), path, reword);
  await pipeline(content, asDownload(response, basename(path), "application/octet-stream"));
}

/** The report has no script, and is shown where none could run. Without `theme` it is a download. */
export function sendReport(response: ServerResponse, html: string, theme?: string): void {
  if (theme === undefined) return void asDownload(response, "report.html", "text/html").end(html);
  response.writeHead(200, { "content-type": "text/html; charset=utf-8", "content-security-policy": REPORT_POLICY });
  response.end(theme ? html.replace("<html", `<html data-theme="${theme}"`) : html);
}

/** The files of `copy` take the place of the folder's own, and of its analysis. */
export async function sendZip(response: ServerResponse, folder: string, copy?: string, reword?: Reword): Promise<void> {
  const files = new Map<string, { root: string; bytes: number }>();
  for (const { path, bytes } of await filesIn(folder, Infinity))
    if (!copy || !path.startsWith(`${ANALYSIS_FOLDER}/`)) files.set(path, { root: folder, bytes });
  if (copy) for (const { path, bytes } of await filesIn(copy, Infinity)) files.set(path, { root: copy, bytes });
  if (files.size > MAX_ZIP_FILES || sum(files.values(), ({ bytes }) => bytes) > MAX_ZIP_BYTES)
    throw new UserError(`A zip file holds up to 4 GB in ${MAX_ZIP_FILES} files. Download the tables one by one.`);
  await pipeline(zipped(folder, files, reword), asDownload(response, `${basename(folder)}.zip`, "application/zip"));
}

function asDownload(response: ServerResponse, name: string, type: string): ServerResponse {
  const encoded = encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16)}`);
  return response.writeHead(200, {
    "content-type": type,
    "content-disposition": `attachment; filename*=UTF-8''${encoded}`,
  });
}

/** A file as long as it was when it was opened, so that a table that grows ends with a whole row. */
async function* contentOf(file: FileHandle, path: string, reword?: Reword): AsyncGenerator<Buffer> {
  try {
    if (reword && REPORT.test(path)) return yield Buffer.from(reword(await file.readFile("utf8")));
    // This process writes the tables, and is not in the middle of a row while it asks.
    const { size } = fstatSync(file.fd);
    if (size > 0) yield* file.createReadStream({ end: size - 1, autoClose: false });
  } finally {
    await file.close();
  }
}

async function* zipped(
  folder: string,
  files: Map<string, { root: string }>,
  reword?: Reword,
): AsyncGenerator<Uint8Array> {
  const ready: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    ready.push(bytes);
  });
  for (const [path, { root }] of files) {
    const file = await unlessGone(open(join(root, path)));
    if (!file) continue;
    const entry = new ZipDeflate(`${basename(folder)}/${path}`, { level: 3 });
    zip.add(entry);
    for await (const chunk of contentOf(file, path, reword)) {
      entry.push(chunk);
      yield* ready.splice(0);
    }
    entry.push(new Uint8Array(), true);
  }
  zip.end();
  yield* ready;
}
