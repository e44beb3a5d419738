import { UserError } from "../diagnostics/diagnostic.js";
import { withGuess } from "../diagnostics/suggest.js";
import type { ObjectModel } from "../omt/model.js";
import type { Codec } from "./codec.js";
import { dynamicCodecs } from "./dynamic.js";
import { fromJson, toJson } from "./json.js";
import { decode, encode } from "./values.js";

function codecNamed(model: ObjectModel, typeName: string): Codec<unknown> {
  const names = model.dataTypes.map(({ name }) => name);
  if (names.includes(typeName)) return { ...dynamicCodecs(model)(typeName), name: typeName };
  throw new UserError(withGuess(`There is no data type "${typeName}".`, typeName, names));
}

/** The bytes, in hex, of a value that is given as JSON text. */
export function jsonToHex(model: ObjectModel, typeName: string, text: string): string {
  const codec = codecNamed(model, typeName);
  let json;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const hint = `Text and enumerators need double quotes, as in --value '"Red"'.`;
    throw new UserError(`--value is not JSON: ${(error as Error).message}\n${hint}`, 2);
  }
  return Buffer.from(encode(codec, fromJson(model, typeName, json))).toString("hex");
}

/** The value, as JSON text, of bytes that are given in hex. Spaces, colons, commas and `0x` may stand between bytes. */
export function hexToJson(model: ObjectModel, typeName: string, text: string): string {
  const codec = codecNamed(model, typeName);
  const runs = text.split(/[\s:,]+/).map((run) => run.replace(/^0x/i, ""));
  const faulty = runs.find((run) => run.length % 2 !== 0 || /[^\da-f]/i.test(run));
  if (faulty) throw new UserError(`--hex needs two hex digits for each byte, and has "${faulty.slice(0, 60)}".`, 2);
  return JSON.stringify(toJson(decode(codec, Buffer.from(runs.join(""), "hex"))));
}
