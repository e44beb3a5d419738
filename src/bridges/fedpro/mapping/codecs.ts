/** The shapes that the protocol's fields have. Each is read and written by one codec, for server and client alike. */
import type { BinaryWriter } from "@bufbuild/protobuf/wire";
import type { HandleCoding } from "./handles.js";
import type { ModuleFinder } from "./modules.js";
import { begin, type ProtobufFields, putNumber } from "./protobuf.js";

/** A service's arguments, by their names in the service table. */
export type Arguments = Record<string, unknown>;

/** What the encodings depend on. `Gateway` is the server's, and `RemoteRti` the client's. */
export interface Dialect {
  /** Whether the federation has HLAinteger64Time. */
  readonly wholeTime: boolean;
  /** Whether callbacks name the producing federate. */
  readonly conveysProducer?: boolean;
  /** Gives the FOM module that a federate has only named, if the RTI has one of that file name. */
  readonly findModule?: ModuleFinder;
  /** The arguments before this one tell which class a member belongs to. */
  handlesFor(argument: string, args: Arguments): HandleCoding;
}

/** The call or callback that a field is part of. */
export interface FieldContext {
  readonly dialect: Dialect;
  readonly args: Arguments;
}

export interface FieldCodec<T = unknown> {
  read(message: ProtobufFields, field: number, context: FieldContext): T;
  write(out: BinaryWriter, field: number, value: T, context: FieldContext): void;
  /** Whether it is written also when there is no value. */
  readonly writesUndefined?: boolean;
}

/** A field that is a message. `parse` reads that message itself. */
export interface MessageCodec<T> extends FieldCodec<T> {
  parse(message: ProtobufFields, context: FieldContext): T;
}

export function messageOf<T>(
  parse: MessageCodec<T>["parse"],
  fill: (out: BinaryWriter, value: T, context: FieldContext) => void,
): MessageCodec<T> {
  return {
    parse,
    read: (message, field, context) => parse(message.message(field), context),
    write(out, field, value, context) {
      fill(begin(out, field), value, context);
      out.join();
    },
  };
}

/** A message with one repeated field. */
export function listOf<T>(item: MessageCodec<T>): MessageCodec<Iterable<T>> {
  return messageOf<Iterable<T>>(
    (message, context) => message.each(1, (each) => item.parse(each, context)),
    (out, values, context) => {
      for (const value of values) item.write(out, 1, value, context);
    },
  );
}

/** A message whose fields are these properties, in order. */
export function recordOf(parts: Record<string, FieldCodec>): MessageCodec<Arguments> {
  const entries = Object.entries(parts);
  return messageOf(
    (message, context) =>
      Object.fromEntries(entries.map(([key, part], index) => [key, part.read(message, index + 1, context)])),
    (out, value, context) =>
      entries.forEach(
        ([key, part], index) => value[key] !== undefined && part.write(out, index + 1, value[key], context),
      ),
  );
}

/** A flag, and the value if there is one. */
export function optional<T>(inner: FieldCodec<T>): FieldCodec<T | undefined> {
  const codec = messageOf<T | undefined>(
    (message, context) => (message.number(1) ? inner.read(message, 2, context) : undefined),
    (out, value, context) => {
      putNumber(out, 1, Number(value !== undefined));
      if (value !== undefined) inner.write(out, 2, value, context);
    },
  );
  return { ...codec, writesUndefined: true };
}
