import { connect as connectTcp, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { connect as connectTls } from "node:tls";
import { reasonOf } from "../../../rti/exceptions.js";
import { withinTime } from "../../../system/time-limit.js";
import { Gate } from "../../../transport/gate.js";
import type { Address } from "../../../transport/zeromq/address.js";
import { limits } from "../limits.js";
import { BadFrame, controlFrame, type FedproFrame, FrameReader, FrameType } from "../sessions/frames.js";
import { hangUp, isAfter, nextNumber, NONE, PROTOCOL_VERSION, ResumeStatus, wordOf } from "../sessions/frames.js";
import { FrameSender } from "../sessions/replay-buffer.js";

/** A `CallbackResponse` that says `callbackSucceeded`. */
const SUCCEEDED = Uint8Array.of(0x0a, 0);
const HEARTBEAT_MILLISECONDS = 15_000;
const RETRY_MILLISECONDS = 200;
const TERMINATE_MILLISECONDS = 2000;
const REFUSALS: Record<number, string> = { 1: "it has another version of the protocol", 2: "it is out of resources" };

export interface ClientSessionOptions {
  readonly address: Address;
  /** With TLS, `ca` replaces the system's certificate authorities. */
  readonly tls?: { readonly ca?: string };
  /** In milliseconds: how long to wait for the RTI to come up, and for a dropped connection to come back. */
  readonly connectTimeout?: number;
  readonly resumeWithin?: number;
}

/** An answer that trying again would not change. */
class Refusal extends Error {}

/** The client's side of a session: calls and callbacks arrive once and in order, over any number of connections. */
export class ClientSession {
  onCallback: (request: Buffer) => void = () => {};
  onLost: (reason: string) => void = () => {};
  /** Opens whenever the last open call has been answered. */
  readonly idle = new Gate();
  /** The size of the calls that have no answer yet. */
  openBytes = 0;
  /** Why the session is over, once it is. */
  ended: string | undefined;
  readonly #options: ClientSessionOptions;
  readonly #frames = new FrameSender((bytes) => this.#socket?.write(bytes));
  readonly #open = new Map<number, { answer: (response: Buffer) => void; bytes: number }>();
  readonly #over = new Gate();
  /** Resolves when the session ends. */
  readonly over = this.#over.wait();
  #socket: Socket | undefined;
  #acknowledged = 0;
  #heardAt = 0;
  #isTerminating = false;
  #heartbeats: NodeJS.Timeout | undefined;

  constructor(options: ClientSessionOptions) {
    this.#options = options;
  }

  get hasOpenCalls(): boolean {
    return this.#open.size > 0;
  }

  async start(): Promise<void> {
    const request = controlFrame(this.#frames.header(FrameType.newSession, 0), PROTOCOL_VERSION);
    await this.#connect(request, this.#options.connectTimeout ?? 10_000, (frame) => {
      if (frame.type !== FrameType.sessionStatus) throw new BadFrame(`It answered with a frame of type ${frame.type}.`);
      const status = wordOf(frame, 0);
      if (status !== 0) throw new Refusal(REFUSALS[status] ?? `it refuses a session, with status ${status}`);
      this.#frames.session = frame.session;
      return [];
    });
    if (this.ended === undefined) this.#heartbeats = setInterval(() => this.#beat(), HEARTBEAT_MILLISECONDS).unref();
  }

  /** `answer` is not called if the session ends first. */
  call(request: Uint8Array, answer: (response: Buffer) => void): void {
    if (this.ended !== undefined) return;
    this.#frames.send(FrameType.call, undefined, request);
    this.#open.set(this.#frames.lastSent, { answer, bytes: request.length });
    this.openBytes += request.length;
  }

  flush(): void {
    this.#frames.seal();
  }

  async terminate(): Promise<void> {
    this.#isTerminating = true;
    this.#socket?.write(this.#frames.control(FrameType.terminate));
    if (this.#socket) await withinTime(TERMINATE_MILLISECONDS, this.over);
    this.end("The session was ended.");
  }

  end(reason: string): void {
    if (this.ended !== undefined) return;
    this.ended = reason;
    clearInterval(this.#heartbeats);
    if (this.#socket) hangUp(this.#socket.unref());
    this.#socket = undefined;
    this.#open.clear();
    this.openBytes = 0;
    this.idle.open();
    this.#over.open();
    this.onLost(reason);
  }

  /** Tries until the RTI answers `request`. `accept` checks that answer, and gives the frames to send again. */
  async #connect(request: Buffer, patience: number, accept: (frame: FedproFrame) => Buffer[]): Promise<void> {
    const deadline = performance.now() + patience;
    while (this.ended === undefined) {
      try {
        return await this.#attempt(request, accept);
      } catch (error) {
        if (error instanceof Refusal || error instanceof BadFrame || performance.now() >= deadline) throw error;
        const { code } = error as NodeJS.ErrnoException;
        if (this.#frames.session === 0n && code !== "ECONNREFUSED") throw error;
      }
      await sleep(RETRY_MILLISECONDS);
    }
  }

  #attempt(request: Buffer, accept: (frame: FedproFrame) => Buffer[]): Promise<void> {
    const { address, tls } = this.#options;
    const socket = tls ? connectTls({ ...address, ...tls }) : connectTcp(address);
    const reader = new FrameReader();
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => socket.destroy(new Error("it does not answer")), limits.setUpMilliseconds);
      const greet = (): void => {
        const frame = reader.next(limits.unauthenticatedFrameBytes);
        if (!frame) return;
        clearTimeout(timer);
        for (const bytes of accept(frame)) socket.write(bytes);
        if (this.ended === undefined) this.#socket = socket;
        else socket.destroy();
        resolve();
      };
      socket.setNoDelay(true).on("error", reject);
      socket.once(tls ? "secureConnect" : "connect", () => socket.write(request));
      socket.on("close", () => {
        clearTimeout(timer);
        reject(new Error("it closed the connection"));
        if (this.#socket === socket) this.#resume();
      });
      socket.on("data", (chunk: Buffer) => {
        if (this.ended !== undefined) return void socket.destroy();
        this.#heardAt = performance.now();
        reader.add(chunk);
        try {
          if (this.#socket !== socket) greet();
          for (let frame; this.#socket === socket && (frame = reader.next(limits.frameBytes));) this.#take(frame);
        } catch (error) {
          if (this.#socket === socket) this.end(`The RTI broke the protocol. ${reasonOf(error)}`);
          else socket.destroy(error as Error);
        }
      });
    });
  }

  #resume(): void {
    this.#socket = undefined;
    if (this.#isTerminating) return this.end("The session was ended.");
    const header = this.#frames.header(FrameType.resume, NONE);
    const request = controlFrame(header, header.lastReceived, nextNumber(this.#acknowledged));
    this.#connect(request, this.#options.resumeWithin ?? 30_000, (frame) => {
      const status = frame.type === FrameType.resumeStatus ? wordOf(frame, 0) : undefined;
      if (status === ResumeStatus.unknownSession) throw new Refusal("the RTI no longer knows it");
      const missed = status === ResumeStatus.ok && this.#frames.after(wordOf(frame, 1));
      if (!missed) throw new Refusal("frames that were lost are no longer kept");
      return missed;
    }).catch((error) => this.end(`The connection dropped, and the session did not resume: ${reasonOf(error)}.`));
  }

  #take(frame: FedproFrame): void {
    const { type, number, lastReceived } = frame;
    const frames = this.#frames;
    if (frame.session !== frames.session) throw new BadFrame("A frame has another session's id.");
    if (lastReceived < NONE && isAfter(lastReceived, this.#acknowledged))
      frames.acknowledge((this.#acknowledged = lastReceived));
    if (type === FrameType.heartbeatResponse) return;
    if (type === FrameType.terminated) return this.end("The RTI ended the session.");
    if (type !== FrameType.callResponse && type !== FrameType.callback)
      throw new BadFrame(`An RTI cannot send a frame of type ${type} now.`);
    if (number >= NONE) throw new BadFrame("A frame has no sequence number.");
    if (!isAfter(number, frames.lastReceived)) return;
    frames.lastReceived = number;
    if (type === FrameType.callback) {
      if (!this.#isTerminating) frames.send(FrameType.callbackResponse, number, SUCCEEDED);
      return this.onCallback(frame.payload);
    }
    const call = this.#open.get(wordOf(frame, 0));
    if (!call) throw new BadFrame("A response answers no open call.");
    this.#open.delete(wordOf(frame, 0));
    this.openBytes -= call.bytes;
    call.answer(frame.payload.subarray(4));
    if (this.#open.size === 0) this.idle.open();
  }

  #beat(): void {
    if (performance.now() - this.#heardAt > limits.silenceMilliseconds) this.#socket?.destroy();
    else this.#socket?.write(this.#frames.control(FrameType.heartbeat));
  }
}
