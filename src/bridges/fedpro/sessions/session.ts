import type { Socket } from "node:net";
import { megabytes } from "../../../transport/limits.js";
import { limits } from "../limits.js";
import { BadFrame, type FedproFrame, type FrameReader, FrameType } from "./frames.js";
import { hangUp, isAfter, nextNumber, NONE, ResumeStatus, SessionStatus, wordOf } from "./frames.js";
import { FrameSender } from "./replay-buffer.js";

/** What a waiting call costs beside its bytes. */
const CALL_BYTES = 256;

/** What a session carries calls to. */
export interface Application {
  /** The federate, as a sentence starts with it. */
  readonly who: string;
  /** Until this holds, frames must be small, and the session must be short. */
  readonly trusted: boolean;
  /** Answers a call. It gets one at a time, and never rejects. */
  call(request: Buffer): Uint8Array | Promise<Uint8Array>;
  /** The last callback for a session that this side ends. */
  farewell(reason: string): Uint8Array | undefined;
  /** `inGoodOrder` is true if either side ended the session on purpose. */
  ended(reason: string, inGoodOrder: boolean): void;
}

export interface FedproSessionOptions {
  /** In milliseconds. With 0, silence never drops a connection. */
  readonly silence: number;
  readonly resumeWithin: number;
  readonly log: (line: string) => void;
  /** The port is for one program of this user's: it takes one session at a time, and no other user. */
  readonly isPrivate?: boolean;
}

/** A socket with the bytes that have come and are not yet handled. */
export interface FedproConnection {
  readonly socket: Socket;
  readonly reader: FrameReader;
}

/** Numbers, keeps and replays frames, so that calls and callbacks arrive once and in order over any connections. */
export class FedproSession {
  readonly #application: Application;
  readonly #frames = new FrameSender((bytes) => this.#write(bytes));
  readonly #inbox = new Set<FedproFrame>();
  #inboxBytes = 0;
  #connection: FedproConnection | undefined;
  /** Bytes that were sent while there was no connection. */
  #parked = 0;
  /** The last frame of any type. */
  #lastSeen = NONE;
  #lastAnswered = NONE;
  #onFrame: (() => unknown) | undefined;
  #working = false;
  #ended = false;
  #timer: NodeJS.Timeout | undefined;
  readonly #setUp = setTimeout(() => {
    if (!this.#application.trusted) this.end("It gave no password in time.");
  }, limits.setUpMilliseconds).unref();
  readonly #options: FedproSessionOptions;
  readonly #onEnd: () => void;

  constructor(
    id: bigint,
    open: (session: FedproSession) => Application,
    options: FedproSessionOptions,
    onEnd: () => void,
  ) {
    this.#frames.session = id;
    this.#options = options;
    this.#onEnd = onEnd;
    this.#application = open(this);
  }

  /** Whether those who send to this session should wait. */
  get full(): boolean {
    return this.#backlog >= limits.fullBytes;
  }

  get #backlog(): number {
    return this.#connection?.socket.writableLength ?? this.#parked;
  }

  start(connection: FedproConnection): void {
    connection.socket.write(this.#frames.control(FrameType.sessionStatus, SessionStatus.ok));
    this.#attach(connection);
  }

  resume(connection: FedproConnection, request: FedproFrame): void {
    const [received, oldestKept] = [wordOf(request, 0), wordOf(request, 1)];
    // The old connection may be dead without this side knowing.
    this.#detach()?.destroy();
    const missed = this.#frames.after(received);
    const hasGap = this.#lastSeen !== NONE && isAfter(oldestKept, nextNumber(this.#lastSeen));
    const status = missed && !hasGap ? ResumeStatus.ok : ResumeStatus.historyTooShort;
    connection.socket.write(this.#frames.control(FrameType.resumeStatus, status, this.#frames.lastReceived));
    if (status !== ResumeStatus.ok) {
      hangUp(connection.socket);
      return this.end("It came back, but frames that were lost are no longer kept.");
    }
    for (const bytes of missed!) connection.socket.write(bytes);
    this.#note("has resumed its session.");
    this.#attach(connection);
  }

  /** Sends a callback, and gives its number. */
  callback(message: Uint8Array): number {
    if (!this.#ended) this.#frames.send(FrameType.callback, undefined, message);
    return this.#frames.lastSent;
  }

  /** Whether the client has acknowledged that callback, or a later one. */
  hasAnswered(callback: number): boolean {
    return !isAfter(callback, this.#lastAnswered);
  }

  /** Whether the client soon acknowledges that callback, or makes another call although one is open. */
  reacts(callback: number): Promise<boolean> {
    const calls = this.#inbox.size;
    const hasReacted = (): boolean => this.hasAnswered(callback) || this.#inbox.size > calls;
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        this.#onFrame = undefined;
        resolve(hasReacted());
      };
      // What came while the event loop was blocked is read first.
      const timer = setTimeout(() => setImmediate(finish), limits.reactionMilliseconds);
      this.#onFrame = () => hasReacted() && finish();
      this.#onFrame();
    });
  }

  /** Ends the session from this side, and tells the other why. */
  end(reason: string, inGoodOrder = false): void {
    if (this.#ended) return;
    const farewell = this.#application.farewell(reason);
    if (farewell) this.callback(farewell);
    this.#finish(reason, inGoodOrder);
  }

  #finish(reason: string, inGoodOrder = false, last?: Buffer): void {
    if (this.#ended) return;
    this.#ended = true;
    this.#frames.seal();
    if (last) this.#write(last);
    const socket = this.#detach();
    if (socket) hangUp(socket);
    clearTimeout(this.#setUp);
    this.#inbox.clear();
    this.#onEnd();
    this.#application.ended(reason, inGoodOrder);
  }

  #attach(connection: FedproConnection): void {
    const { socket, reader } = connection;
    const { silence } = this.#options;
    this.#connection = connection;
    this.#parked = 0;
    clearTimeout(this.#timer);
    const silent = (): void => void (socket.isPaused() ? this.#timer?.refresh() : socket.destroy());
    this.#timer = silence > 0 ? setTimeout(silent, silence).unref() : undefined;
    socket.on("data", (chunk: Buffer) => {
      if (this.#connection !== connection) return;
      this.#timer?.refresh();
      reader.add(chunk);
      this.#read();
    });
    socket.on("drain", () => void this.#work());
    socket.on("close", () => this.#connection === connection && this.#dropped());
    this.#read();
    void this.#work();
  }

  #detach(): Socket | undefined {
    const socket = this.#connection?.socket;
    this.#parked = this.#backlog;
    this.#connection = undefined;
    clearTimeout(this.#timer);
    return socket;
  }

  #dropped(): void {
    const { resumeWithin } = this.#options;
    this.#detach();
    if (!this.#application.trusted || resumeWithin === 0) return this.#finish("Its connection dropped.");
    const within = `within ${resumeWithin / 1000} s`;
    this.#note(`has lost its connection, and may resume ${within}.`);
    const giveUp = (): void => this.#finish(`Its connection dropped, and it did not resume ${within}.`);
    this.#timer = setTimeout(giveUp, Math.min(resumeWithin, 2 ** 31 - 1));
  }

  #read(): void {
    try {
      for (let connection; (connection = this.#connection);) {
        const { trusted } = this.#application;
        // A call that is under way may be the one with the password.
        const mustWait = this.#inboxBytes >= limits.inboxBytes || (!trusted && this.#inbox.size > 0);
        if (mustWait) return void connection.socket.pause();
        const frame = connection.reader.next(trusted ? limits.frameBytes : limits.unauthenticatedFrameBytes);
        if (!frame) return void connection.socket.resume();
        this.#take(frame);
        this.#onFrame?.();
      }
    } catch (error) {
      this.end(error instanceof BadFrame ? error.message : `The RTI failed on a frame: ${(error as Error).stack}`);
    }
  }

  #take(frame: FedproFrame): void {
    const { type, number } = frame;
    const frames = this.#frames;
    if (frame.session !== frames.session) throw new BadFrame("A frame has another session's id.");
    if (number >= NONE) throw new BadFrame("A frame has no sequence number.");
    // MAK's client sends the callback's number in place of its own, and no payload.
    if (type === FrameType.callbackResponse && frame.payload.length === 0) return this.#answered(number);
    if (frame.lastReceived < NONE) frames.acknowledge(frame.lastReceived);
    if (isAfter(number, this.#lastSeen)) this.#lastSeen = number;

    if (type === FrameType.heartbeat) {
      // With this much unread, a heartbeat response would only add to the backlog.
      return this.full ? undefined : this.#write(frames.control(FrameType.heartbeatResponse, number));
    }
    if (type === FrameType.call || type === FrameType.callbackResponse) {
      if (!isAfter(number, frames.lastReceived)) return;
      frames.lastReceived = number;
      if (type === FrameType.callbackResponse) return this.#answered(wordOf(frame, 0));
    } else if (type !== FrameType.terminate) throw new BadFrame(`A federate cannot send a frame of type ${type} now.`);
    this.#inbox.add(frame);
    this.#inboxBytes += CALL_BYTES + frame.payload.length;
    void this.#work();
  }

  #answered(callback: number): void {
    if (isAfter(callback, this.#lastAnswered)) this.#lastAnswered = callback;
  }

  /** Answers the calls in turn. A federate that reads no answers gets no more. */
  async #work(): Promise<void> {
    if (this.#working) return;
    this.#working = true;
    for (const frame of this.#inbox) {
      if (this.full) break;
      if (frame.type === FrameType.terminate) {
        this.#finish("It ended its session without resigning.", true, this.#frames.control(FrameType.terminated));
        break;
      }
      const response = await this.#application.call(frame.payload);
      if (!this.#ended) this.#frames.send(FrameType.callResponse, frame.number, response);
      this.#inbox.delete(frame);
      this.#inboxBytes -= CALL_BYTES + frame.payload.length;
      if (this.#connection?.socket.isPaused()) this.#read();
    }
    this.#working = false;
  }

  /** A private port's connection drops when its program dies, and whoever started that reports it. */
  #note(what: string): void {
    if (!this.#options.isPrivate) this.#options.log(`${this.#application.who} ${what}`);
  }

  #write(bytes: Buffer): void {
    if (this.#connection) this.#connection.socket.write(bytes);
    else this.#parked += bytes.length;
    this.#frames.trim(limits.historyBytes + this.#backlog);
    if (this.#backlog > limits.backlogBytes) this.#finish(`It left ${megabytes(limits.backlogBytes)} unread.`);
  }
}
