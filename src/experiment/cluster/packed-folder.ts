/** A run's folder as one text, to send to another machine. */
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { promisify } from "node:util";
import { deserialize, serialize } from "node:v8";
import { gunzipSync, gzip, gzipSync } from "node:zlib";
import { UserError } from "../../diagnostics/diagnostic.js";
import { ownFilesOf } from "../../launcher/run-folder/run-folder.js";
import { CHECKPOINT_FOLDER } from "../../launcher/run-folder/record.js";
import { removeFolders } from "../../system/folders.js";
import { writeFile, moveFile } from "../../formats/stored-files.js";

const MAX_PACKED_BYTES = 256 * 2 ** 20;
const NOT_PACKED = /^run\.lock$|\.tmp$/;
const COMPRESSION = { level: 1 };
const EXACT_COPY = { recursive: true, force: false, preserveTimestamps: true, verbatimSymlinks: true };

export function packFolder(folder: string): string {
  return gzipSync(readFolder(folder), COMPRESSION).toString("base64");
}

/** Reads the folder now, or throws. Compression takes seconds for a large one, in which a worker must not seem dead. */
export function packInBackground(folder: string): Promise<string> {
  return promisify(gzip)(readFolder(folder), COMPRESSION).then((bytes) => bytes.toString("base64"));
}

function readFolder(folder: string): Buffer {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  // The run goes on meanwhile. Logs that are read after the checkpoint are at least as long as it says.
  const isCheckpoint = (name: string): number => Number(name.startsWith(CHECKPOINT_FOLDER + sep));
  names.sort((a, b) => isCheckpoint(b) - isCheckpoint(a));
  const files: [string, Buffer][] = [];
  let bytes = 0;
  for (const name of names.filter((each) => !NOT_PACKED.test(each))) {
    const found = statSync(join(folder, name), { throwIfNoEntry: false });
    if (!found?.isFile()) continue;
    if ((bytes += found.size) > MAX_PACKED_BYTES)
      throw new UserError(`The run's files are over the ${MAX_PACKED_BYTES / 2 ** 20} MiB that can travel.`);
    files.push([name.replaceAll(sep, "/"), readFileSync(join(folder, name))]);
  }
  return serialize(files);
}

/** Replaces the folder, and keeps the user's files in it. Whenever this is cut short, the folder is the old one, the new one or absent. */
export function unpackFolder(parcel: string, folder: string): void {
  const bytes = gunzipSync(Buffer.from(parcel, "base64"), { maxOutputLength: 2 * MAX_PACKED_BYTES });
  const [fresh, old] = [resolve(`${folder}.new.tmp`), `${folder}.old.tmp`];
  removeFolders(fresh, old);
  mkdirSync(fresh, { recursive: true });
  for (const [name, content] of deserialize(bytes) as [string, Buffer][]) {
    const path = resolve(fresh, name);
    if (!path.startsWith(fresh + sep)) throw new UserError(`A run has a file outside its folder: ${name}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFile(path, content);
  }
  if (existsSync(folder)) {
    const own = ownFilesOf(folder);
    for (const name of readdirSync(folder).filter((each) => !own.includes(each)))
      cpSync(join(folder, name), join(fresh, name), EXACT_COPY);
    moveFile(folder, old);
  }
  moveFile(fresh, folder);
  removeFolders(old);
}
