import { BinaryWriter } from "@bufbuild/protobuf/wire";
import type { Signature } from "../../../rti/messages.js";
import type { Arguments, Dialect, FieldCodec } from "./codecs.js";
import { begin, type ProtobufFields } from "./protobuf.js";
import { codecOf } from "./values.js";

interface Field {
  readonly name: string;
  readonly type: string;
  readonly codec: FieldCodec;
}

/** One message of the protocol, as the tables of calls and callbacks write it. */
export interface MessageLayout {
  readonly name: string;
  /** Its field in `CallRequest` or `CallbackRequest`. */
  readonly number: number;
  /** In the order of their field numbers, from 1. */
  readonly fields: readonly Field[];
  /** Arguments that the message implies. */
  readonly given: readonly (readonly [name: string, value: unknown])[];
  readonly result: Field | undefined;
}

/** Arguments whose name says more about their encoding than the service table's kind. */
const TYPE_BY_NAME: Record<string, string> = {
  time: "time",
  lookahead: "lookahead",
  order: "order",
  sentOrder: "messageOrder",
  receivedOrder: "messageOrder",
  retraction: "retraction",
  producer: "producer",
  action: "resignAction",
};

export const fieldOf = (name: string, type: string): Field => ({ name, type, codec: codecOf(type, name) });

/**
 * Reads rows such as `service(field, field: type, argument = "constant"): result`. A field without a type takes it
 * from the argument of that name in the service table.
 */
export function parseRows(
  table: Readonly<Record<number, string>>,
  signatures: Readonly<Record<string, Signature | undefined>>,
): ReadonlyMap<number, MessageLayout> {
  const rows = Object.entries(table).map(([number, text]): MessageLayout => {
    const [, name, list, result] = /^(\w+)\((.*)\)(?:: (\w+))?$/.exec(text)!;
    const parts = (list ? list.split(", ") : []).map((part) => part.split(/(: | = )/));
    const typeOf = (field: string): string =>
      TYPE_BY_NAME[field] ??
      signatures[name]?.args[field]?.replace("?", "") ??
      (/name$/i.test(field) ? "text" : "handle");
    return {
      name,
      number: Number(number),
      fields: parts.flatMap(([field, sign, type]) => (sign === " = " ? [] : fieldOf(field, type ?? typeOf(field)))),
      given: parts.filter(([, sign]) => sign === " = ").map(([argument, , value]) => [argument, JSON.parse(value)]),
      // The only handles that a client reads as a result are attributes.
      result: result === undefined ? undefined : fieldOf("attributes", result),
    };
  });
  return new Map(rows.map((row) => [row.number, row]));
}

export function readArguments(message: ProtobufFields, { fields, given }: MessageLayout, dialect: Dialect): Arguments {
  const args: Arguments = Object.fromEntries(given);
  const context = { dialect, args };
  fields.forEach(({ name, codec }, index) => (args[name] = codec.read(message, index + 1, context)));
  return args;
}

let out = new BinaryWriter();

/** Makes a request or a response, with this message as its one field. */
export function writeMessage(number: number, fields: readonly Field[], args: Arguments, dialect: Dialect): Uint8Array {
  const context = { dialect, args };
  try {
    begin(out, number);
    fields.forEach(({ name, codec }, index) => {
      if (args[name] !== undefined || codec.writesUndefined) codec.write(out, index + 1, args[name], context);
    });
    return out.join().finish();
  } catch (error) {
    out = new BinaryWriter();
    throw error;
  }
}
