import { RtiException } from "../../../rti/exceptions.js";
import { getOrInsert } from "../../../system/get-or-insert.js";
import { Gate } from "../../../transport/gate.js";
import type { Arguments } from "../mapping/codecs.js";
import { handleIn, type ProtobufFields } from "../mapping/protobuf.js";
import type { RemoteRti } from "./remote-rti.js";

const FEWEST_TO_SWEEP = 64;

/** A message in timestamp order. A batch is several to the RTI. */
interface Retractable {
  readonly time: number;
  readonly remote: Uint8Array[];
  /** The instances that it deleted, which a retraction would bring back. */
  readonly deleted: number[];
}

/** What the ambassador makes handles for at once, and a standard RTI only in its answer. */
export class OwnHandles {
  #pending = 0;
  readonly #given = new Gate();
  /** The names that were reserved here, without the federate asking, by instance. */
  readonly #names = new Map<number, string>();
  readonly #sent = new Map<number, Retractable>();
  #sweepAt = FEWEST_TO_SWEEP;
  readonly #rti: RemoteRti;

  constructor(rti: RemoteRti) {
    this.#rti = rti;
  }

  /** Resolves when the RTI has given the handles that were asked for, if any were. */
  given(): Promise<void> | undefined {
    return this.#pending > 0 ? this.#given.wait() : undefined;
  }

  /** Registers an instance or creates a region. */
  make(service: string, args: Arguments, failed: (error: RtiException) => void): void {
    const { handles } = this.#rti;
    this.#rti.call(service, args, (response) => {
      if (response instanceof RtiException) failed(response);
      else if (args.region !== undefined) handles.regions.set(args.region as number, handleIn(response, 1));
      else handles.know(args.object as number, handleIn(response, 1), args.objectClass as number);
      if (--this.#pending === 0) this.#given.open();
    });
    this.#pending++;
  }

  /** Whether a name was refused shows at the registration: this federate may hold it already. */
  async reserve(objects: readonly number[], names: readonly string[]): Promise<void> {
    objects.forEach((object, index) => this.#names.set(object, names[index]));
    const open = new Set(names);
    if (open.size === 0) return;
    await new Promise<void>((resolve) => {
      const settle = (name: string): boolean => {
        const wasOpen = open.delete(name);
        if (open.size === 0) resolve();
        return wasOpen;
      };
      this.#rti.intercept = ({ name, message }) =>
        name.startsWith("objectInstanceNameReservation") && settle(message.text(1));
      for (const name of open)
        this.#rti.call(
          "reserveObjectInstanceName",
          { name },
          (answer) => answer instanceof RtiException && settle(name),
        );
    });
    this.#rti.intercept = undefined;
  }

  /** Follows a deletion that has just been sent. */
  deleted({ object, retraction, time }: Arguments): void {
    const name = this.#names.get(object as number);
    if (this.#names.delete(object as number)) this.#rti.call("releaseObjectInstanceName", { name });
    if (retraction === undefined) this.#rti.handles.forget(object as number);
    else this.#retractable(retraction as number, time as number).deleted.push(object as number);
  }

  /** Notes the retraction handle in the RTI's answer to a message. */
  sent({ retraction, time }: Arguments, response: ProtobufFields): void {
    const result = response.message(1);
    if (result.number(1))
      this.#retractable(retraction as number, time as number).remote.push(new Uint8Array(handleIn(result, 2)));
  }

  /** The RTI's handles for a message that is being retracted. */
  retracted(retraction: number): readonly Uint8Array[] {
    const remote = this.#sent.get(retraction)?.remote ?? [];
    this.#sent.delete(retraction);
    return remote;
  }

  /** Now and then drops the messages that time has passed. */
  granted(now: number): void {
    if (this.#sent.size < this.#sweepAt) return;
    for (const [retraction, { time, deleted }] of this.#sent) {
      if (time > now) continue;
      this.#sent.delete(retraction);
      for (const object of deleted) this.#rti.handles.forget(object);
    }
    this.#sweepAt = FEWEST_TO_SWEEP + 2 * this.#sent.size;
  }

  #retractable(retraction: number, time: number): Retractable {
    return getOrInsert(this.#sent, retraction, () => ({ time, remote: [], deleted: [] }));
  }
}
