import { readFileSync, statSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { type Source, UserError } from "../diagnostics/diagnostic.js";
import { unlessThrown } from "../system/unless-thrown.js";
import { decodeText } from "./text.js";

export const MAX_SOURCE_BYTES = 64 * 2 ** 20;

const READ_PROBLEMS: Record<string, string> = {
  ENOENT: "there is no such file",
  ENOTDIR: "there is no such file",
  EACCES: "you have no permission to read this file",
};

/** A null, or half of a surrogate pair. */
const NOT_TEXT = /[\0\p{Cs}]/u;
const SPREADSHEET = /\.(xls[xmb]?|ods|numbers)$/i;

/** Files that people take for XML, by a pattern in their first bytes. */
const OTHER_FORMATS = [
  [/^BZh\d1AY&SY/, "this is packed with bzip2. Unpack it, or pack it with gzip"],
  [/^PK[^]{2}\W/, "this is a zip archive. Unpack it, or pack the file with gzip"],
  [/^\xfd7zXZ/, "this is packed with xz. Unpack it, or pack it with gzip"],
  [/^\0[^]{5}OSMHeader/, 'this is a PBF file. Turn it into XML, as with "osmium cat map.pbf -o map.osm"'],
] as const;

/** A file that gives no text at all. */
export class UnreadableFile extends UserError {
  constructor(
    readonly file: string,
    readonly problem: string,
  ) {
    super(`${file}: error: ${problem}`);
  }
}

/** Reads a text file in whatever encoding its editor saved it. */
export function readSource(path: string): Source {
  return decodeSource(path, readBytes(path));
}

function readBytes(path: string): Buffer {
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new UnreadableFile(path, "this is a folder, not a file");
    if (!stats.isFile()) throw new UnreadableFile(path, "this is not a regular file");
    checkSize(path, stats.size);
    return readFileSync(path);
  } catch (error) {
    if (error instanceof UserError) throw error;
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new UnreadableFile(path, READ_PROBLEMS[code] ?? message);
  }
}

/** Refuses bytes that are no text. */
export function decodeSource(file: string, bytes: Uint8Array): Source {
  checkSize(file, bytes.length);
  const text = unlessThrown(() => decodeText(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)));
  if (text !== undefined && !NOT_TEXT.test(text)) return { file, text };
  const problem = SPREADSHEET.test(file)
    ? "this is a spreadsheet's own format. Open it there, and save it as CSV"
    : "this is not a text file in UTF-8, UTF-16 or Latin-1";
  throw new UnreadableFile(file, problem);
}

function checkSize(file: string, bytes: number): void {
  if (bytes > MAX_SOURCE_BYTES)
    throw new UnreadableFile(file, `the file is over the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MiB`);
}

/** Reads a text file that may be gzipped, whatever its name. The limit of size holds for the unpacked text too. */
export function readPackedSource(path: string): Source {
  const bytes = readBytes(path);
  const head = bytes.toString("latin1", 0, 16);
  const other = OTHER_FORMATS.find(([pattern]) => pattern.test(head));
  if (other) throw new UnreadableFile(path, other[1]);
  return decodeSource(path, bytes[0] === 0x1f && bytes[1] === 0x8b ? unpack(path, bytes) : bytes);
}

function unpack(path: string, bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_SOURCE_BYTES });
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const tooLarge = `unpacked, the file is over the limit of ${MAX_SOURCE_BYTES / 2 ** 20} MiB`;
    throw new UnreadableFile(path, code === "ERR_BUFFER_TOO_LARGE" ? tooLarge : `the gzip data is damaged: ${message}`);
  }
}
