import type { Signature } from "../../../rti/messages.js";
import { federateCallbacks } from "../../../rti/table/callbacks.js";
import { groupBy } from "../../../system/group-by.js";
import { callbackTable } from "./callback-table.js";
import type { Arguments, Dialect } from "./codecs.js";
import { ProtobufFields } from "./protobuf.js";
import { type MessageLayout, parseRows, writeMessage } from "./rows.js";

const { batch: _, ...travel } = federateCallbacks.reflectBatch.args;
const { reflectBatch: _batch, objectInstancesTransferred: _forTeams, ...tabled } = federateCallbacks;

/** The callbacks that an ambassador makes for a federate that takes one instance at a time. */
export const signatures: Readonly<Record<string, Signature>> = {
  ...tabled,
  reflectAttributeValues: { args: { object: "handle", values: "values", ...travel } },
  connectionLost: { args: { reason: "text" } },
};

export const callbackRows = parseRows(callbackTable, signatures);
const forms = groupBy(callbackRows.values(), ({ name }) => name);

/** Makes a `CallbackRequest`. Of two forms, the longer is for when its first further argument is there. */
export function encodeCallback(name: string, args: Arguments, dialect: Dialect): Uint8Array {
  const [short, long] = forms.get(name)!;
  const { number, fields } = long && args[long.fields[short.fields.length].name] !== undefined ? long : short;
  return writeMessage(number, fields, args, dialect);
}

/** A callback whose arguments are still to be read. */
export interface RemoteCallback extends MessageLayout {
  readonly message: ProtobufFields;
}

/** Reads a `CallbackRequest`. One of a later version of the protocol gives nothing. */
export function decodeCallback(bytes: Uint8Array): RemoteCallback | undefined {
  const request = new ProtobufFields(bytes);
  const row = callbackRows.get(request.choice ?? 0);
  return row && { ...row, message: request.message(row.number) };
}
