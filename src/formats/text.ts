/** Bytes to text. The libraries load on first use, since most federates read no file. */
import { createRequire } from "node:module";
import type * as Sniffer from "encoding-sniffer/sniffer";
import type * as Iconv from "iconv-lite";
import type * as Jschardet from "jschardet";

let libraries: { iconv: typeof Iconv; jschardet: typeof Jschardet; sniffer: typeof Sniffer } | undefined;
const load = (): NonNullable<typeof libraries> =>
  (libraries ??= {
    iconv: createRequire(import.meta.url)("iconv-lite") as typeof Iconv,
    jschardet: createRequire(import.meta.url)("jschardet") as typeof Jschardet,
    sniffer: createRequire(import.meta.url)("encoding-sniffer/sniffer") as typeof Sniffer,
  });

/**
 * jschardet chooses among UTF-8, Windows-1252 (which holds Latin-1) and what an XML file declares: with more to choose
 * from, it misreads short files. It gives null for UTF-16, whose byte order iconv-lite tells better. The empty lines
 * keep it from taking a header such as "BMI" for the signature of a bitmap.
 */
export function encodingOf(bytes: Buffer): string {
  const includeEncodings = ["ascii", "utf-8", "cp1252", load().sniffer.getEncoding(bytes)];
  const sample = Buffer.concat([Buffer.from("\n\n"), bytes]);
  return (
    load().jschardet.chardet.detect(sample, { includeEncodings, maxBytes: sample.length + 1 }).encoding ?? "utf-16"
  );
}

export function decodeText(bytes: Buffer): string {
  return load().iconv.decode(bytes, encodingOf(bytes));
}

/** Text in the encoding of `original`, or undefined if that cannot hold it. */
export function encodeLike(original: Buffer, text: string): Buffer | undefined {
  const encoding = encodingOf(original).replace("ascii", "utf-8");
  const addBOM = load().iconv.decode(original, encoding, { stripBOM: false }).startsWith("\ufeff");
  const bytes = load().iconv.encode(text, encoding, { addBOM });
  return decodeText(bytes) === text ? bytes : undefined;
}
