import { basename } from "node:path";
import { unescape } from "node:querystring";
import { inflateRawSync } from "node:zlib";
import type { BinaryWriter } from "@bufbuild/protobuf/wire";
import type { Source } from "../../../diagnostics/diagnostic.js";
import { decodeSource } from "../../../formats/source.js";
import { checkRoom } from "../../../rti/shared/limits.js";
import { megabytes } from "../../../transport/limits.js";
import { limits } from "../limits.js";
import { begin, bufferOf, type ProtobufFields, putText } from "./protobuf.js";
import { FedproException } from "./exceptions.js";

const [FILE, ZIP, URL] = [1, 2, 3];
const END_OF_DIRECTORY = Buffer.from("PK\x05\x06", "latin1");
const [STORED, DEFLATED] = [0, 8];

export type ModuleFinder = (fileName: string) => Source | undefined;

/** The last part of a URL or of a path, which is all that the RTI goes by. */
function fileNamesIn(designator: string): string[] {
  const path = /^[a-z]{2,}:/i.test(designator) ? designator.replace(/[?#].*/s, "") : designator;
  const name = path.split(/[/\\]/).at(-1)!;
  return [name, unescape(name)];
}

function named(designator: string, find: ModuleFinder | undefined): Source[] {
  const names = fileNamesIn(designator);
  for (const name of names) {
    const module = find?.(name);
    if (module) return [module];
  }
  if (/^HLAstandardMIM(-20\d\d)?(\.xml)?$/.test(names[0])) return [];
  const why = find
    ? "the RTI has no module of that file name, and fetches no URL."
    : "fusim fetches no URL. A client sends one when it finds no such file, or the file is inside a jar. " +
      "fusim rti --foms DIR looks such names up in a folder.";
  throw new FedproException("CouldNotOpenFOM", `${designator.slice(0, 1024)}: ${why}`);
}

/** The texts of a call's `FomModule` messages. */
export function readModules(modules: readonly ProtobufFields[], find?: ModuleFinder): Source[] {
  checkRoom(modules.length - 1, "modules");
  let room: number = limits.unzippedBytes;
  return modules.flatMap((module, index) => {
    if (module.choice === URL) {
      const found = named(module.text(URL), find);
      room -= found[0]?.text.length ?? 0;
      if (room >= 0) return found;
      throw new FedproException("ErrorReadingFOM", `The FOM modules are over ${megabytes(limits.unzippedBytes)}.`);
    }
    try {
      const file = module.message(FILE);
      const [name, bytes] = module.choice === ZIP ? unzip(module.bytes(ZIP), room) : [file.text(1), file.bytes(2)];
      room -= bytes.length;
      return decodeSource(name || `module ${index + 1}`, bytes);
    } catch (error) {
      throw new FedproException(
        "ErrorReadingFOM",
        `FOM module ${index + 1} cannot be read: ${explain(error as Error)}.`,
      );
    }
  });
}

/** Fills a `FomModule` message. */
export function putModule(out: BinaryWriter, { file, text }: Source): BinaryWriter {
  putText(begin(out, FILE), 1, basename(file));
  // The text was decoded, and goes as UTF-8 whatever its file had.
  putText(out, 2, text.replace(/^(<\?xml[^>]*encoding\s*=\s*["'])[^"']*/, "$1UTF-8"));
  return out.join();
}

function explain({ code, message }: NodeJS.ErrnoException): string {
  if (code === "ERR_BUFFER_TOO_LARGE") return `the modules are over ${megabytes(limits.unzippedBytes)} when unzipped`;
  return code === undefined ? message : "its zip is damaged";
}

/** The one file of a zip. Zip libraries believe the stated size, and inflate all of a file that lies about it. */
function unzip(bytes: Uint8Array, room: number): [name: string, content: Uint8Array] {
  const zip = bufferOf(bytes);
  const end = zip.lastIndexOf(END_OF_DIRECTORY);
  if (end < 0) throw new Error("it is no zip");
  const count = zip.readUInt16LE(end + 10);
  if (count !== 1) throw new Error(`its zip has ${count} files, and must have one`);

  const entry = zip.readUInt32LE(end + 16);
  const method = zip.readUInt16LE(entry + 10);
  const name = zip.toString("utf8", entry + 46, entry + 46 + zip.readUInt16LE(entry + 28));
  const local = zip.readUInt32LE(entry + 42);
  const start = local + 30 + zip.readUInt16LE(local + 26) + zip.readUInt16LE(local + 28);
  const data = zip.subarray(start, start + zip.readUInt32LE(entry + 20));
  if (method !== STORED && method !== DEFLATED) throw new Error("its zip is neither stored nor deflated");
  const content = method === STORED ? data : inflateRawSync(data, { maxOutputLength: Math.max(1, room) });
  if (content.length !== zip.readUInt32LE(entry + 24)) throw new Error("its zip is damaged");
  return [name, content];
}
