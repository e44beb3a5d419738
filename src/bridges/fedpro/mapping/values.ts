import { type ExceptionName, refuse } from "../../../rti/exceptions.js";
import { fromBigInt, toBigInt } from "../../../rti/shared/logical-time.js";
import { type Range, RECEIVE, resignActions, RTI, serviceGroups, TIMESTAMP } from "../../../rti/vocabulary.js";
import { type FieldCodec, listOf, type MessageCodec, messageOf, optional, recordOf } from "./codecs.js";
import { UnknownHandle } from "./handles.js";
import { putModule, readModules } from "./modules.js";
import { begin, bufferOf, handleIn, putBytes, putDouble, putNumber, putText } from "./protobuf.js";

const text: FieldCodec<string> = { read: (message, field) => message.text(field), write: putText };
const bytes: FieldCodec<Uint8Array> = { read: (message, field) => message.bytes(field), write: putBytes };
const count: FieldCodec<number> = { read: (message, field) => message.number(field), write: putNumber };
/** The core refuses an unknown one. */
const order: FieldCodec<number> = {
  read: (message, field) => message.number(field) + 1,
  write: (out, field, value) => putNumber(out, field, value - 1),
};
const range = recordOf({ lower: count, upper: count });

/** A client may write the bytes that its RTI gave, in place of a number. */
function handle(argument: string): MessageCodec<number | Uint8Array> {
  return messageOf<number | Uint8Array>(
    (message, { dialect, args }) => {
      const coding = dialect.handlesFor(argument, args);
      const number = coding.numberOf(message.bytes(1));
      if (number === undefined) throw new UnknownHandle(coding, message.bytes(1));
      return number;
    },
    (out, value, { dialect, args }) =>
      putBytes(out, 1, typeof value === "number" ? dialect.handlesFor(argument, args).bytesOf(value) : value),
  );
}

function handles(argument: string): FieldCodec<Iterable<number | Uint8Array>> {
  const { read, write } = listOf(handle(argument));
  return { read, write: (out, field, list, context) => write(out, field, new Set(list), context) };
}

const [federate, dimension, attributes] = [handle("federate"), handle("dimension"), handles("attributes")];

/** A message in receive order has none. */
const retraction: FieldCodec = {
  ...handle("retraction"),
  read: (message, field, { dialect, args }) =>
    dialect.handlesFor("retraction", args).numberOf(handleIn(message, field)),
};

const values = messageOf<ReadonlyMap<number, Uint8Array>>(
  (message, { dialect, args }) => {
    const coding = dialect.handlesFor("values", args);
    const known = new Map<number, Uint8Array>();
    // The federation's class may have members that a client's modules lack.
    message.each(1, (pair) => {
      const member = coding.numberOf(handleIn(pair, 1));
      if (member !== undefined) known.set(member, pair.bytes(2));
    });
    return known;
  },
  (out, given, { dialect, args }) => {
    const coding = dialect.handlesFor("values", args);
    for (const [member, value] of given) {
      putBytes(begin(begin(out, 1), 1), 1, coding.bytesOf(member));
      putBytes(out.join(), 2, value);
      out.join();
    }
  },
);

const eight = Buffer.alloc(8);

/** The final time stands for the core's `Infinity`. */
function timeOf(exception: ExceptionName): FieldCodec<number> {
  return messageOf(
    (message, { dialect }) => {
      const data = bufferOf(message.bytes(1));
      if (data.length !== 8) refuse(exception, `A time or an interval has 8 bytes, not ${data.length}.`);
      if (dialect.wholeTime) return fromBigInt(data.readBigInt64BE());
      return data.readDoubleBE() === Number.MAX_VALUE ? Infinity : data.readDoubleBE();
    },
    (out, value, { dialect }) => {
      if (dialect.wholeTime) eight.writeBigInt64BE(toBigInt(value));
      else eight.writeDoubleBE(Math.min(value, Number.MAX_VALUE));
      putBytes(out, 1, eight);
    },
  );
}

/** The names are in the order of their numbers. */
function enumOf(names: readonly string[], exception: ExceptionName = "RTIinternalError"): FieldCodec<string> {
  return {
    read: (message, field) =>
      names[message.number(field)] ?? refuse(exception, `${message.number(field)} is not below ${names.length}.`),
    write: (out, field, name) => putNumber(out, field, names.indexOf(name)),
  };
}

const words = (names: string): string[] => names.split(/\s+/);

const SAVE_STATUSES = words(`NO_SAVE_IN_PROGRESS FEDERATE_INSTRUCTED_TO_SAVE FEDERATE_SAVING
  FEDERATE_WAITING_FOR_FEDERATION_TO_SAVE`);
const RESTORE_STATUSES = words(`NO_RESTORE_IN_PROGRESS FEDERATE_RESTORE_REQUEST_PENDING
  FEDERATE_WAITING_FOR_RESTORE_TO_BEGIN FEDERATE_PREPARED_TO_RESTORE FEDERATE_RESTORING
  FEDERATE_WAITING_FOR_FEDERATION_TO_RESTORE`);
const POINT_FAILURES = words("SYNCHRONIZATION_POINT_LABEL_NOT_UNIQUE SYNCHRONIZATION_SET_MEMBER_NOT_JOINED");
const SAVE_FAILURES = words(`RTI_UNABLE_TO_SAVE FEDERATE_REPORTED_FAILURE_DURING_SAVE FEDERATE_RESIGNED_DURING_SAVE
  RTI_DETECTED_FAILURE_DURING_SAVE SAVE_TIME_CANNOT_BE_HONORED SAVE_ABORTED`);
const RESTORE_FAILURES = words(`RTI_UNABLE_TO_RESTORE FEDERATE_REPORTED_FAILURE_DURING_RESTORE
  FEDERATE_RESIGNED_DURING_RESTORE RTI_DETECTED_FAILURE_DURING_RESTORE RESTORE_ABORTED`);

const rangeOfDimension = messageOf<Range>(
  (message, context) =>
    ({ dimension: dimension.read(message, 1, context), ...range.read(message, 2, context) }) as Range,
  (out, value, context) => {
    dimension.write(out, 1, value.dimension, context);
    range.write(out, 2, { ...value }, context);
  },
);
const regions = listOf(listOf(rangeOfDimension));

/** A client has no number for the handle that a federate will have after a restore. */
const restoredAs: FieldCodec = { ...federate, read: () => undefined };

const CODECS: Record<string, FieldCodec> = {
  text,
  textOrNone: { ...text, read: (message, field) => message.text(field) || undefined },
  texts: {
    read: (message, field) => message.texts(field),
    write: (out, field, texts: readonly string[]) => texts.forEach((each) => putText(out, field, each)),
  },
  bytes,
  flag: {
    read: (message, field) => message.number(field) !== 0,
    write: (out, field, on) => putNumber(out, field, Number(on)),
  },
  not: {
    read: (message, field) => message.number(field) === 0,
    write: (out, field, value) => putNumber(out, field, Number(!value)),
    writesUndefined: true,
  },
  count,
  double: { read: (message, field) => message.double(field), write: putDouble },
  producer: {
    read: federate.read,
    write: (out, field, value: number, context) =>
      context.dialect.conveysProducer && value !== RTI && federate.write(out, field, value, context),
  },
  setOfOne: {
    read: attributes.read,
    write: (out, field, one: number, context) => attributes.write(out, field, [one], context),
  },
  transportation: handle("transportation"),
  retraction,
  retractionIfAny: optional(retraction),
  values,
  time: timeOf("InvalidLogicalTime"),
  timeIfAny: optional(timeOf("InvalidLogicalTime")),
  lookahead: timeOf("InvalidLookahead"),
  order,
  messageOrder: { ...order, read: (message, field) => (message.number(field) === 0 ? RECEIVE : TIMESTAMP) },
  range,
  conveyedRegions: {
    ...regions,
    read: (message, field, context) =>
      message.bytes(field).length > 0 ? regions.read(message, field, context) : undefined,
  },
  associations: listOf(recordOf({ attributes, regions: handles("regions") })),
  credentials: recordOf({ type: text, data: bytes }),
  configuration: recordOf({ name: text, address: text, settings: text }),
  connection: recordOf({ configurationUsed: count, addressUsed: count }),
  admission: recordOf({ federate, timeImplementation: text }),
  module: messageOf(
    (message, { dialect }) => readModules([message], dialect.findModule),
    (out, [module]) => putModule(out, module),
  ),
  modules: messageOf(
    (message, { dialect }) =>
      readModules(
        message.each(1, (module) => module),
        dialect.findModule,
      ),
    (out, modules) => modules.forEach((module) => putModule(begin(out, 1), module).join()),
  ),
  executions: listOf(recordOf({ name: text, timeImplementation: text })),
  members: listOf(recordOf({ name: text, type: text })),
  saveStatuses: listOf(recordOf({ federate, status: enumOf(SAVE_STATUSES) })),
  restoreStatuses: listOf(recordOf({ federate, restoredAs, status: enumOf(RESTORE_STATUSES) })),
  resignAction: enumOf(Object.keys(resignActions), "InvalidResignAction"),
  serviceGroup: enumOf(serviceGroups, "InvalidServiceGroup"),
  pointFailure: enumOf(POINT_FAILURES),
  saveFailure: enumOf(SAVE_FAILURES),
  restoreFailure: enumOf(RESTORE_FAILURES),
};

/** The codec of a type. That of a handle depends on the argument's name. */
export function codecOf(type: string, argument: string): FieldCodec {
  if (type === "handle") return handle(argument);
  return type === "handles" ? handles(argument) : CODECS[type];
}
