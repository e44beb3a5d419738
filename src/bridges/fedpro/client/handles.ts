import { type ExceptionName, refuse } from "../../../rti/exceptions.js";
import { madeHandle, RELIABLE, RTI } from "../../../rti/vocabulary.js";
import type { Arguments } from "../mapping/codecs.js";
import type { HandleCoding } from "../mapping/handles.js";
import { bufferOf } from "../mapping/protobuf.js";

/** How many retraction handles of other federates are remembered, at least. */
const RETRACTIONS_KEPT = 2 ** 16;

const keyOf = (bytes: Uint8Array): string => bufferOf(bytes).toString("latin1");

/** Pairs the ambassador's numbers with the RTI's handles of one kind, which are opaque bytes. */
export class HandleTable implements HandleCoding {
  readonly #remote = new Map<number, Uint8Array>();
  readonly #local = new Map<string, number>();

  constructor(
    /** It is raised for a number that the RTI has no handle for. */
    readonly exception: ExceptionName,
    /** The number for bytes that are not in the table. */
    readonly otherwise?: (remote: Uint8Array) => number | undefined,
  ) {}

  get size(): number {
    return this.#local.size;
  }

  set(local: number, remote: Uint8Array): number {
    this.#remote.set(local, new Uint8Array(remote));
    this.#local.set(keyOf(remote), local);
    return local;
  }

  bytesOf(local: number): Uint8Array {
    return this.#remote.get(local) ?? refuse(this.exception, `The RTI knows nothing by the handle ${local}.`);
  }

  numberOf(remote: Uint8Array): number | undefined {
    return this.#local.get(keyOf(remote)) ?? this.otherwise?.(remote);
  }

  delete(local: number): void {
    const remote = this.#remote.get(local);
    if (remote && this.numberOf(remote) === local) this.#local.delete(keyOf(remote));
    this.#remote.delete(local);
  }

  entries(): [local: number, remote: Uint8Array][] {
    return [...this.#remote];
  }
}

const NO_ATTRIBUTES = new HandleTable("AttributeNotDefined");
const NO_PARAMETERS = new HandleTable("InteractionParameterNotDefined");

/** All handles of one membership of a federation. */
export class RemoteHandles {
  readonly federates = new HandleTable("InvalidFederateHandle", (remote) => (remote.some(Boolean) ? undefined : RTI));
  readonly objectClasses = new HandleTable("ObjectClassNotDefined");
  readonly interactionClasses = new HandleTable("InteractionClassNotDefined");
  readonly dimensions = new HandleTable("InvalidDimensionHandle");
  readonly transportations = new HandleTable("InvalidTransportationType", () => RELIABLE);
  readonly regions = new HandleTable("InvalidRegion");
  readonly objects = new HandleTable("ObjectInstanceNotKnown");
  /** By class, since an RTI may give the members of different classes the same handle. */
  readonly attributes = new Map<number, HandleTable>();
  readonly parameters = new Map<number, HandleTable>();
  readonly classOf = new Map<number, number>();
  #serial = 0;
  #retractions = [0, 1].map(() => new HandleTable("InvalidMessageRetractionHandle"));
  /** Those of other federates get a number when they are first seen. */
  readonly #retractionCoding: HandleCoding = {
    bytesOf: (local) => this.#retractions[0].bytesOf(local),
    numberOf: (remote) => {
      if (remote.length === 0) return undefined;
      const [recent, older] = this.#retractions;
      if (recent.size >= RETRACTIONS_KEPT) this.#retractions = [new HandleTable(recent.exception), recent];
      return recent.numberOf(remote) ?? older.numberOf(remote) ?? recent.set(this.newHandle(), remote);
    },
  };

  readonly #byArgument: Readonly<Record<string, HandleCoding | undefined>> = {
    object: this.objects,
    objectClass: this.objectClasses,
    interactionClass: this.interactionClasses,
    interactionClasses: this.interactionClasses,
    region: this.regions,
    regions: this.regions,
    dimension: this.dimensions,
    dimensions: this.dimensions,
    transportation: this.transportations,
    retraction: this.#retractionCoding,
  };

  /** The ambassador makes handles under its federate's number, and never under 0. */
  newHandle(): number {
    return madeHandle(0, ++this.#serial);
  }

  /** The table for the handles of an argument. */
  of(argument: string, { objectClass, object, interactionClass }: Arguments): HandleCoding {
    const isMember = argument === "values" || argument === "attributes" || argument === "attribute";
    if (!isMember) return this.#byArgument[argument] ?? this.federates;
    if (interactionClass !== undefined) return this.parameters.get(interactionClass as number) ?? NO_PARAMETERS;
    return this.attributes.get((objectClass ?? this.classOf.get(object as number)) as number) ?? NO_ATTRIBUTES;
  }

  /** An instance that the federate knows from now on. */
  know(object: number, remote: Uint8Array, objectClass: number): void {
    this.classOf.set(this.objects.set(object, remote), objectClass);
  }

  forget(object: number): void {
    this.objects.delete(object);
    this.classOf.delete(object);
  }
}
