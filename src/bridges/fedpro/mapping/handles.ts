import { madeHandle, makerOf } from "../../../rti/vocabulary.js";
import { bufferOf } from "./protobuf.js";

/** Turns the handles of one kind into the protocol's bytes, and back. */
export interface HandleCoding {
  bytesOf(handle: number): Uint8Array;
  numberOf(bytes: Uint8Array): number | undefined;
}

/** A message names a handle that has no number yet. */
export class UnknownHandle extends Error {
  constructor(
    readonly coding: HandleCoding,
    readonly bytes: Uint8Array,
  ) {
    super("it names a handle that the RTI has not given");
  }
}

/** A handle that no federate has been given, so that the RTI raises the exception of its kind. */
const NO_HANDLE = Number.MAX_SAFE_INTEGER;

/** An `HLAhandle`: a length, and that many bytes. So a handle that a client decodes from a MOM value equals its own. */
const twelve = Buffer.from([0, 0, 0, 8, ...Buffer.alloc(8)]);
const isTwelve = (bytes: Uint8Array): boolean => bytes.length === 12 && bufferOf(bytes).readUInt32BE() === 8;

function withWords(high: number, low: number): Uint8Array {
  twelve.writeUInt32BE(high >>> 0, 4);
  twelve.writeUInt32BE(low >>> 0, 8);
  return twelve;
}

const plain: HandleCoding = {
  bytesOf: (handle) => withWords(makerOf(handle), handle),
  /** A handle may come without its length. Transportations have four bytes. */
  numberOf(bytes) {
    const start = isTwelve(bytes) ? 4 : 0;
    if (bytes.length - start !== 8 && bytes.length !== 4) return NO_HANDLE;
    let handle = 0;
    for (let at = start; at < bytes.length; at++) handle = handle * 256 + bytes[at];
    return Math.min(handle, NO_HANDLE);
  },
};

const transportations: HandleCoding = { bytesOf: (handle) => Uint8Array.of(0, 0, 0, handle), numberOf: plain.numberOf };

/** Clients tell retraction handles apart by their bytes 4 to 7, so each sender counts from a different offset. */
const retractionStart = (federate: number): number => Math.imul(federate, 0x9e3779b1);

const retractions: HandleCoding = {
  bytesOf: (handle) => withWords((handle >>> 0) + retractionStart(makerOf(handle)), makerOf(handle)),
  numberOf(bytes) {
    if (!isTwelve(bytes)) return NO_HANDLE;
    const [serial, federate] = [4, 8].map((at) => bufferOf(bytes).readUInt32BE(at));
    return Math.min(madeHandle(federate, (serial - retractionStart(federate)) >>> 0), NO_HANDLE);
  },
};

/** How fusim's RTI writes the handles of an argument. The bytes last only until the next handle is written. */
export function servedHandles(argument: string): HandleCoding {
  return argument === "transportation" ? transportations : argument === "retraction" ? retractions : plain;
}
