import { mkdir, open } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import { dirname, extname, join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { parseJsonOr } from "../../formats/json.js";
import {
  bytesOf,
  isTooLarge,
  MAX_UPLOAD_BYTES,
  SIDE_FILE,
  TOO_LARGE,
  type UploadList,
} from "../page/recordings/protocol.js";

const MAX_LIST_BYTES = 2 ** 20;
const MAX_NAME = 200;
const MAX_FILE_NAME_BYTES = 150;
/** As deep as idtracker.ai's `trajectories/trajectories_csv/trajectories.csv`. */
const MAX_DEPTH = 3;
const MALFORMED = "The upload is malformed.";

export class UploadTooLarge extends UserError {
  constructor() {
    super(`This is too large. ${TOO_LARGE}`);
  }
}

export interface ReceivedUpload {
  readonly name: string;
  /** The file or folder that the commands are given, below the folder that it was written to. */
  readonly source: string;
  readonly bytes: number;
}

/** A name that any system can store, and that is neither hidden nor a path. */
function fileName(name: string): string {
  const plain = name
    .replace(/[\p{Cc}\p{Cs}\p{Cf}<>:"/\\|?*]|^[.~ ]|[. ]$/gu, "_")
    .replace(/^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i, "_");
  const ending = extname(plain).length <= 10 ? extname(plain) : "";
  const letters = [...plain.slice(0, plain.length - ending.length)].slice(0, MAX_FILE_NAME_BYTES);
  while (Buffer.byteLength(letters.join("") + ending) > MAX_FILE_NAME_BYTES) letters.pop();
  return letters.join("") + ending || "_";
}

function readList(line: string): UploadList {
  const { name, files } = (parseJsonOr(line, null) ?? {}) as Partial<UploadList>;
  const isFile = (file: UploadList["files"][0] | null): boolean =>
    typeof file?.path === "string" && Number.isSafeInteger(file.bytes) && file.bytes >= 0;
  if (typeof name !== "string" || !Array.isArray(files) || files.length === 0 || !files.every(isFile))
    throw new UserError(MALFORMED);
  if (isTooLarge({ name, files })) throw new UploadTooLarge();
  return { name, files };
}

/** Where each file is kept. One file lies alone, and several in a folder of the recording's name. */
function placesOf({ name, files }: UploadList): { source: string; paths: string[] } {
  let paths = files.map(({ path }) => path.split("/").slice(-MAX_DEPTH).map(fileName).join("/"));
  // With a run.json or an experiment.json, the commands would take the folder for one of fusim's own.
  const other = paths.find((path) => /\.(json|xml)($|\/)/i.test(path) && !SIDE_FILE.test(path));
  if (other) throw new UserError(`${other} is not a tracker's file. Export the tracks as a table, such as CSV.`);
  if (paths.every((path) => SIDE_FILE.test(path)))
    throw new UserError(`${paths[0]} has no tracks. Add it together with the tracks, or add their folder.`);
  if (paths.length === 1) return { source: paths[0].split("/").at(-1)!, paths: [paths[0].split("/").at(-1)!] };
  // idtracker.ai's session counts only in its usual place.
  if (paths.includes("session.json") && !paths.some((path) => path.includes("/")))
    paths = paths.map((path) => (path === "session.json" ? path : `trajectories/${path}`));
  const folded = paths.map((path) => path.normalize().toLowerCase());
  const twice = paths.find((_, at) =>
    folded.some((each, other) => other !== at && `${each}/`.startsWith(`${folded[at]}/`)),
  );
  if (twice) throw new UserError(`Two of the files would both be named ${twice}. Rename one.`);
  const source = fileName(name).replace(/\.(json|xml)$/i, "_$1");
  return { source, paths: paths.map((path) => `${source}/${path}`) };
}

/** Writes an upload's files into `folder` as they come. If it throws, the caller removes the folder. */
export async function receiveUpload(request: IncomingMessage, folder: string): Promise<ReceivedUpload> {
  if (Number(request.headers["content-length"]) > MAX_UPLOAD_BYTES + MAX_LIST_BYTES) throw new UploadTooLarge();
  // The connection must outlast a refusal, which is sent on it.
  const chunks = request.iterator({ destroyOnReturn: false }) as AsyncIterator<Buffer, undefined>;
  return writeFiles(chunks, folder).finally(() => chunks.return?.());
}

async function writeFiles(chunks: AsyncIterator<Buffer, undefined>, folder: string): Promise<ReceivedUpload> {
  const next = async (): Promise<Buffer> => {
    const { value } = await chunks.next().catch(() => ({ value: undefined }));
    if (!value) throw new UserError("The upload was cut off. Add the file again.");
    return value;
  };

  let rest = await next();
  while (!rest.includes("\n") && rest.length <= MAX_LIST_BYTES) rest = Buffer.concat([rest, await next()]);
  const end = rest.indexOf("\n");
  const list = readList(rest.toString("utf8", 0, Math.max(0, end)));
  const { source, paths } = placesOf(list);
  rest = rest.subarray(end + 1);
  for (const [at, path] of paths.entries()) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    const file = await open(join(folder, path), "wx");
    try {
      for (let left = list.files[at].bytes; left > 0;) {
        if (rest.length === 0) rest = await next();
        const { bytesWritten } = await file.write(rest.subarray(0, left));
        left -= bytesWritten;
        rest = rest.subarray(bytesWritten);
      }
      await file.sync();
    } finally {
      await file.close();
    }
  }
  if (rest.length > 0 || !(await chunks.next()).done) throw new UserError(MALFORMED);
  const name = [...list.name.replace(/[\p{Cc}\p{Cs}]/gu, " ")].slice(0, MAX_NAME).join("").trim();
  return { name: name || source, source, bytes: bytesOf(list) };
}
