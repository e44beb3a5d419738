import { checkLength, type Lengths } from "./checks.js";
import type { Codec } from "./codec.js";
import { DecodeError, EncodeError, expected } from "./errors.js";
import { uint16BE, uint8 } from "./numbers.js";
import type { Reader } from "./reader.js";
import type { Writer } from "./writer.js";

const NOT_ASCII = /[^\0-\x7f]/;

function character(name: string, unit: Codec<number>, what: string, max: number): Codec<string> {
  return {
    name,
    boundary: unit.boundary,
    write(writer, value) {
      if (typeof value !== "string" || value.length !== 1 || value.charCodeAt(0) > max) throw expected(what, value);
      unit.write(writer, value.charCodeAt(0));
    },
    read: (reader) => String.fromCharCode(unit.read(reader)),
    initial: () => "\0",
  };
}

export const asciiChar = character("HLAASCIIchar", uint8, "one ASCII character", 0x7f);
export const unicodeChar = character("HLAunicodeChar", uint16BE, "one character up to U+FFFF", 0xffff);

function writeAscii(writer: Writer, value: string): void {
  if (NOT_ASCII.test(value)) throw expected("ASCII text", value);
  const at = writer.reserve(value.length);
  for (let i = 0; i < value.length; i++) writer.bytes[at + i] = value.charCodeAt(i);
}

function readAscii(reader: Reader, length: number): string {
  return Buffer.from(reader.bytes.buffer, reader.bytes.byteOffset + reader.take(length), length).toString("latin1");
}

const FORMS = {
  ascii: {
    boundary: 4,
    write(writer: Writer, value: string): void {
      writer.count(value.length);
      writeAscii(writer, value);
    },
    read: (reader: Reader): string => readAscii(reader, reader.count()),
  },
  unicode: {
    boundary: 4,
    write(writer: Writer, value: string): void {
      writer.count(value.length);
      const at = writer.reserve(value.length * 2);
      for (let i = 0; i < value.length; i++) writer.view.setUint16(at + i * 2, value.charCodeAt(i));
    },
    read(reader: Reader): string {
      const at = reader.take(reader.count() * 2);
      return Buffer.from(reader.bytes.subarray(at, reader.offset)).swap16().toString("utf16le");
    },
  },
  nullTerminated: {
    boundary: 1,
    write(writer: Writer, value: string): void {
      if (value.includes("\0")) throw expected("text with no zero character", value);
      writeAscii(writer, value);
      writer.reserve(1);
    },
    read(reader: Reader): string {
      const length = reader.bytes.subarray(reader.offset, reader.offset + reader.remaining).indexOf(0);
      if (length < 0) throw new DecodeError("the data ends before the zero byte that ends the text");
      const value = readAscii(reader, length);
      reader.take(1);
      return value;
    },
  },
};

export type TextForm = keyof typeof FORMS;

/** An array of characters, as a string. */
export function text(name: string, form: TextForm, lengths: Lengths = {}): Codec<string> {
  const { boundary, write, read } = FORMS[form];
  return {
    name,
    boundary,
    write(writer, value) {
      if (typeof value !== "string") throw expected("a string", value);
      checkLength(value.length, lengths, "character", EncodeError);
      write(writer, value);
    },
    read(reader) {
      const value = read(reader);
      checkLength(value.length, lengths, "character", DecodeError);
      return value;
    },
    initial: () => " ".repeat(lengths.min ?? 0),
  };
}

export const asciiString = text("HLAASCIIstring", "ascii");
export const unicodeString = text("HLAunicodeString", "unicode");
