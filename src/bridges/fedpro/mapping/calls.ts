import { type ExceptionName, reasonOf, refuse, RtiException } from "../../../rti/exceptions.js";
import { services } from "../../../rti/services.js";
import { groupBy } from "../../../system/group-by.js";
import { callTable } from "./call-table.js";
import type { Arguments, Dialect } from "./codecs.js";
import { exceptionName, FedproException, ownExceptionName } from "./exceptions.js";
import { ProtobufFields } from "./protobuf.js";
import { fieldOf, type MessageLayout, parseRows, readArguments, writeMessage } from "./rows.js";

export const callRows = parseRows(callTable, services);

/** A `CallResponse` has an exception in this field, and a call's result in the one after the call's own number. */
const EXCEPTION = 1;
const EXCEPTION_FIELDS = [fieldOf("name", "text"), fieldOf("details", "text")];

const lengthOf = ({ fields, given }: MessageLayout): number => fields.length + given.length;
/** By service, the messages that a client sends, with the longest first. */
const forms = groupBy(
  [...callRows.values()]
    .filter(({ fields }) => fields.every(({ type }) => type !== "module"))
    .sort((a, b) => lengthOf(b) - lengthOf(a)),
  ({ name }) => name,
);

/** The longest message that these arguments fill. */
export function formOf(service: string, args: Arguments): MessageLayout {
  const fits = ({ fields, given }: MessageLayout): boolean =>
    given.every(([name, value]) => args[name] === value) &&
    fields.every(({ name, codec }) => args[name] !== undefined || name === "tag" || codec.writesUndefined);
  const form = forms.get(service)?.find(fits);
  if (form) return form;
  refuse("RTIinternalError", `The Federate Protocol has no service ${service}${args.name ? ` for ${args.name}` : ""}.`);
}

export interface DecodedCall {
  readonly row: MessageLayout;
  /** Reads the arguments. It waits until the caller is known to be allowed, since it may unzip. */
  read(dialect: Dialect): Arguments;
}

/** Reads a `CallRequest`. */
export function decodeCall(bytes: Uint8Array): DecodedCall {
  const request = decoding("The call", () => new ProtobufFields(bytes));
  const number = request.choice ?? 0;
  const row =
    callRows.get(number) ?? refuse("RTIinternalError", `The Federate Protocol has no call with the number ${number}.`);
  return {
    row,
    read: (dialect) => decoding(`The call of ${row.name}`, () => readArguments(request.message(number), row, dialect)),
  };
}

function decoding<T>(what: string, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    if (error instanceof RtiException || error instanceof FedproException) throw error;
    return refuse("RTIinternalError", `${what} cannot be decoded: ${reasonOf(error)}.`);
  }
}

export function encodeResult({ number, result }: MessageLayout, value: unknown, dialect: Dialect): Uint8Array {
  return writeMessage(number + 1, result ? [result] : [], result ? { [result.name]: value } : {}, dialect);
}

export function encodeException(error: unknown, dialect: Dialect & { readonly is2010: boolean }): Uint8Array {
  const exception = { name: exceptionName(error, dialect.is2010), details: reasonOf(error) };
  return writeMessage(EXCEPTION, EXCEPTION_FIELDS, exception, dialect);
}

/** Reads a `CallResponse`. */
export function decodeResponse({ number, name }: MessageLayout, bytes: Uint8Array): ProtobufFields | RtiException {
  const response = new ProtobufFields(bytes);
  if (response.choice === number + 1) return response.message(number + 1);
  if (response.choice !== EXCEPTION) throw new Error(`It answered ${name} with the response of another call.`);
  const exception = response.message(EXCEPTION);
  const own = ownExceptionName(exception.text(1)) as ExceptionName;
  return new RtiException(own, exception.text(2) || `${name} failed with ${own}.`);
}
