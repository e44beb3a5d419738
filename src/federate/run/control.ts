import { decode, encode } from "../../encoding/index.js";
import type { Codec } from "../../encoding/codec.js";
import type { RtiAmbassador } from "../../ambassador/index.js";
import { classInfo } from "../store/dynamic-classes.js";

/** The names of foms/control.xml that the master and the other federates both use. */
export const RUN_CLASS = "HLAobjectRoot.FusimRun";
export const RUN_INSTANCE = "fusim.run";
export const REPORT_CLASS = "HLAinteractionRoot.FusimReport";
export const SETTING_CLASS = "HLAinteractionRoot.FusimSetting";
export const NOTICE_CLASS = "HLAinteractionRoot.FusimNotice";
export const REQUEST_CLASS = "HLAinteractionRoot.FusimRequest";
export const START_POINT = "fusim.start";

/** In `liveSettings`, this before a key gives the latest change of it that has taken effect, as `STEP TEXT`. */
export const APPLIED_PREFIX = "@";

export type Status = "Waiting" | "Running" | "Paused" | "Finished" | "Failed";

export interface RunValues {
  plan: string;
  status: Status;
  finalStep: number;
  currentStep: number;
  allowedStep: number;
  frameRate: number;
  liveSettings: string;
}

export interface Setting {
  key: string;
  value: string;
}

export interface RunNotice {
  source: string;
  text: string;
}

export interface FederateReport {
  federate: string;
  status: Status;
  detail: string;
}

/** One class of the FOM with its handles, for the few messages that run a run. */
export class ControlClass<T extends object> {
  readonly handle: number;
  readonly #rti: RtiAmbassador;
  readonly #members: readonly { handle: number; name: keyof T; codec: Codec<unknown> }[];

  constructor(rti: RtiAmbassador, qualifiedName: string) {
    const { model } = (this.#rti = rti);
    const isObject = qualifiedName.startsWith("HLAobjectRoot");
    const { members } = classInfo(model, isObject ? model.objectClasses : model.interactionClasses, qualifiedName);
    this.handle = isObject ? rti.getObjectClassHandle(qualifiedName) : rti.getInteractionClassHandle(qualifiedName);
    this.#members = members.map(({ name, codec }) => ({
      handle: isObject ? rti.getAttributeHandle(this.handle, name) : rti.getParameterHandle(this.handle, name),
      name: name as keyof T,
      codec,
    }));
  }

  /** These three are for a class of interactions. */
  publish(): Promise<void> {
    return this.#rti.publishInteractionClass(this.handle);
  }

  subscribe(): Promise<void> {
    return this.#rti.subscribeInteractionClass(this.handle);
  }

  send(values: T, time?: number): void {
    this.#rti.sendInteraction(this.handle, this.encode(values), undefined, time);
  }

  handlesOf(...names: (keyof T)[]): number[] {
    return this.#members.filter(({ name }) => names.includes(name)).map(({ handle }) => handle);
  }

  encode(values: Partial<T>): Map<number, Uint8Array> {
    const given = this.#members.filter(({ name }) => values[name] !== undefined);
    return new Map(given.map(({ handle, name, codec }) => [handle, encode(codec, values[name])]));
  }

  decode(values: ReadonlyMap<number, Uint8Array>): Partial<T> {
    const given = this.#members.filter(({ handle }) => values.has(handle));
    const entries = given.map(({ handle, name, codec }) => [name, decode(codec, values.get(handle)!)]);
    return Object.fromEntries(entries) as Partial<T>;
  }
}
