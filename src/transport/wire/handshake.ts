import type { Signature } from "../../rti/messages.js";
import { callbacks, services } from "../../rti/services.js";
import { control, firstOf, type Frame, FrameType, secondOf } from "./frames.js";

/** Raise it with any change to the frames. A change to the service tables shows in their hash. */
export const PROTOCOL_VERSION = 2;

/** Tells two builds apart whose tables differ (FNV-1a). */
export const TABLES_HASH = ((): number => {
  const tables = [services, callbacks] as Readonly<Record<string, Signature>>[];
  const text = JSON.stringify(tables.map((table) => Object.entries(table).map(([name, { args }]) => [name, args])));
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
})();

/** A session's id is its DEALER's routing id: 128 random bits in hex. */
export const SESSION_ID_LENGTH = 32;

export const greeting = (challenge?: Buffer): Frame =>
  control(FrameType.greeting, PROTOCOL_VERSION, TABLES_HASH, challenge);
export const hello = (proof?: Buffer): Frame => control(FrameType.hello, PROTOCOL_VERSION, TABLES_HASH, proof);
export const farewell = (reason: string): Frame => control(FrameType.farewell, 0, 0, Buffer.from(reason));

/** Why the sender of this greeting or hello cannot talk to us, if it cannot. */
export function mismatch(frame: Frame, them: string, us: string): string | undefined {
  const advice = "Use the same release of fusim for both.";
  if (firstOf(frame) !== PROTOCOL_VERSION) {
    return `${them} speaks protocol version ${firstOf(frame)}, and ${us} version ${PROTOCOL_VERSION}. ${advice}`;
  }
  return secondOf(frame) === TABLES_HASH ? undefined : `${them} and ${us} have different services. ${advice}`;
}

export const SESSION_GONE = "The RTI has no session for this federate: it was away for too long, or the RTI restarted.";
