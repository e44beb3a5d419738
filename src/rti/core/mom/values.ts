import { type Codec, dynamicCodecs } from "../../../encoding/index.js";
import { HLA4_MEMBERS, HLA4_RETYPED, HLA4_TYPES } from "../../../omt/mim/hla4.js";
import { RESIGN_ACTION_NAMES } from "../../../omt/mim/types.js";
import type { Catalogue, CatalogueEntry } from "../../shared/catalogue.js";
import type { TimeState } from "../../shared/clock.js";
import { fromBigInt, toBigInt } from "../../shared/logical-time.js";
import { type ResignAction, resignActions } from "../../vocabulary.js";

export const FEDERATE_INTERACTIONS = "HLAinteractionRoot.HLAmanager.HLAfederate";
export const FEDERATION_INTERACTIONS = "HLAinteractionRoot.HLAmanager.HLAfederation";
export const SERVICE_REPORT = `${FEDERATE_INTERACTIONS}.HLAreport.HLAreportServiceInvocation`;

export function codecOf({ model }: Catalogue, { name, dataType }: CatalogueEntry, isHla4 = false): Codec<unknown> {
  const ofHla4 = HLA4_MEMBERS[name] ?? (isHla4 ? HLA4_RETYPED[name] : undefined);
  return ofHla4 ? dynamicCodecs({ dataTypes: HLA4_TYPES })(ofHla4) : dynamicCodecs(model)(dataType);
}

// The MOM and the services list the resign actions in the same order, under other names.
const MOM_ACTIONS = RESIGN_ACTION_NAMES.split(/\s+/);
const ACTIONS = Object.keys(resignActions) as ResignAction[];

export const resignActionFrom = (value: unknown): ResignAction => ACTIONS[MOM_ACTIONS.indexOf(value as string)];
export const resignActionName = (action: ResignAction): string => MOM_ACTIONS[ACTIONS.indexOf(action)];

/** The contents of an `HLAhandle`: the number as eight big-endian bytes. */
export function handleBytes(handle: number): Uint8Array {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64BE(BigInt(handle));
  return bytes;
}

export function handleFrom(bytes: unknown): number {
  return (bytes as number[]).reduce((handle, byte) => handle * 256 + byte, 0);
}

/** The contents of an `HLAlogicalTime` or an `HLAtimeInterval`. They are empty where there is no time. */
export function timeBytes({ whole }: Pick<TimeState, "whole">, time: number | undefined): Uint8Array {
  if (time === undefined) return new Uint8Array(0);
  const bytes = Buffer.alloc(8);
  if (whole) bytes.writeBigInt64BE(toBigInt(time));
  else bytes.writeDoubleBE(time);
  return bytes;
}

export function timeFrom({ whole }: Pick<TimeState, "whole">, contents: Uint8Array): number {
  const bytes = Buffer.from(contents);
  if (whole) return fromBigInt(bytes.readBigInt64BE());
  return bytes.readDoubleBE() === Number.MAX_VALUE ? Infinity : bytes.readDoubleBE();
}

/** An `HLAcount` or an `HLAmsec`, which stop at the largest 32-bit integer. */
export function countOf(count: number): number {
  return Math.min(Math.round(count), 2 ** 31 - 1);
}
