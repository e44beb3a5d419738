import type { ArgumentKind, ArgumentKinds } from "../../rti/messages.js";
import { fromBigInt } from "../../rti/shared/logical-time.js";
import { type Input, type Output, readBatch, writeBatch } from "./batches.js";
import { WireError } from "./bytes.js";

export interface KindCodec<T = unknown> {
  write(output: Output, value: T): void;
  read(input: Input): T;
}

function listOf<T>(item: KindCodec<T>): KindCodec<readonly T[]> {
  return {
    write(output, values) {
      output.writer.whole(values.length);
      for (const value of values) item.write(output, value);
    },
    read(input) {
      const values: T[] = [];
      for (let left = input.reader.count(); left > 0; left--) values.push(item.read(input));
      return values;
    },
  };
}

function optional(codec: KindCodec): KindCodec {
  return {
    write(output, value) {
      output.writer.whole(value === undefined ? 0 : 1);
      if (value !== undefined) codec.write(output, value);
    },
    read: (input) => (input.reader.whole() === 0 ? undefined : codec.read(input)),
  };
}

function writeValues({ writer }: Output, values: ArgumentKinds["values"]): void {
  writer.whole(values.size);
  for (const [handle, value] of values) {
    writer.whole(handle);
    writer.bytes(value);
  }
}

function readValues({ reader }: Input): ArgumentKinds["values"] {
  const values = new Map<number, Uint8Array>();
  for (let left = reader.count(); left > 0; left--) values.set(reader.whole(), reader.bytes());
  return values;
}

/** A logical time that no number holds is written as its digits and an "n". */
const LARGE_TIME = /^-?\d{1,19}n$/;

const json: KindCodec = {
  write: ({ writer }, value) => writer.text(typeof value === "bigint" ? `${value}n` : (JSON.stringify(value) ?? "")),
  read({ reader }) {
    const text = reader.text();
    if (LARGE_TIME.test(text)) return fromBigInt(BigInt(text.slice(0, -1)));
    try {
      return text === "" ? undefined : JSON.parse(text);
    } catch {
      throw new WireError("an argument is not valid JSON");
    }
  },
};

const number: KindCodec<number> = {
  write(output, value) {
    if (typeof value !== "bigint" && !Number.isNaN(value)) return output.writer.number(value);
    output.writer.number(NaN);
    json.write(output, value);
  },
  read({ reader }) {
    const value = reader.number();
    if (!Number.isNaN(value)) return value;
    const text = reader.text();
    return LARGE_TIME.test(text) ? fromBigInt(BigInt(text.slice(0, -1))) : NaN;
  },
};

const handle: KindCodec<number> = { write: (to, value) => to.writer.whole(value), read: (from) => from.reader.whole() };
const text: KindCodec<string> = { write: (to, value) => to.writer.text(value), read: (from) => from.reader.text() };

const codecs: { [K in keyof ArgumentKinds]: KindCodec<ArgumentKinds[K]> } = {
  flag: { write: (to, value) => to.writer.whole(value ? 1 : 0), read: (from) => from.reader.whole() !== 0 },
  number,
  handle,
  handles: listOf(handle),
  text,
  texts: listOf(text),
  bytes: { write: (to, value) => to.writer.bytes(value), read: (from) => from.reader.bytes() },
  values: { write: writeValues, read: readValues },
  batch: { write: writeBatch, read: readBatch },
  json,
};

export function codecOf(kind: ArgumentKind): KindCodec {
  const codec: KindCodec = codecs[kind.replace("?", "") as keyof ArgumentKinds];
  return kind.endsWith("?") ? optional(codec) : codec;
}
