import { createHash } from "node:crypto";
import { getOrInsert } from "../../../system/get-or-insert.js";
import { isPrimitive, type MessageField, type MessageType } from "./definition.js";
import type { MessageLibrary } from "./library.js";

/** What two ROS 1 nodes exchange to agree on a type: its full definition, and a checksum of it. */
export function wireType(library: MessageLibrary, name: string): { text: string; md5sum: string } {
  const sums = new Map<string, string>();
  const sumOf = (name: string): string =>
    getOrInsert(sums, name, () => {
      const text = textOf(library.get(name), (field) => (isPrimitive(field.type) ? written(field) : sumOf(field.type)));
      return createHash("md5").update(text).digest("hex");
    });
  const [own, ...parts] = library.withParts(name);
  const sections = parts.map((part) => `${"=".repeat(80)}\nMSG: ${part.name}\n${textOf(part, written)}`);
  return { text: [textOf(own, written), ...sections].join("\n"), md5sum: sumOf(own.name) };
}

function textOf({ constants, fields }: MessageType, typeOf: (field: MessageField) => string): string {
  return [
    ...constants.map(({ type, name, value }) => `${type} ${name}=${value}`),
    ...fields.map((field) => `${typeOf(field)} ${field.name}`),
  ].join("\n");
}

function written({ type, array }: MessageField): string {
  return array ? `${type}[${array.length ?? ""}]` : type;
}
