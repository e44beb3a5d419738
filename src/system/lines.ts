import type { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";

export interface LineOptions {
  /** A line of more characters is dropped as it comes, so that noise cannot fill the memory. */
  readonly limit: number;
  /** Hears of each such line, as soon as it is over the limit. */
  readonly tooLong?: () => void;
  /** The characters that end a line. Default: a line feed. */
  readonly end?: string | RegExp;
  readonly encoding?: BufferEncoding;
}

/** Calls `hear` with each whole line of a stream that is not empty. Node's own readline has no limit. */
export function readLines(
  stream: Readable,
  { limit, tooLong, end = "\n", encoding = "utf8" }: LineOptions,
  hear: (line: string) => void,
): void {
  const decoder = new StringDecoder(encoding);
  let line: string | undefined = "";
  stream.on("data", (chunk: Buffer) => {
    for (const [index, piece] of decoder.write(chunk).split(end).entries()) {
      if (index > 0) {
        if (line) hear(line);
        line = "";
      }
      if (line === undefined || (line += piece).length <= limit) continue;
      line = undefined;
      tooLong?.();
    }
  });
}
