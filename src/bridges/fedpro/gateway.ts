import { createHash, timingSafeEqual } from "node:crypto";
import { encode, hla } from "../../encoding/index.js";
import { refuse } from "../../rti/exceptions.js";
import type { Link } from "../../rti/messages.js";
import { earlier, later } from "../../rti/shared/logical-time.js";
import type { Address } from "../../transport/zeromq/address.js";
import { limits } from "./limits.js";
import { encodeCallback } from "./mapping/callbacks.js";
import { type DecodedCall, decodeCall, encodeException, encodeResult } from "./mapping/calls.js";
import type { Arguments, Dialect } from "./mapping/codecs.js";
import { FedproException } from "./mapping/exceptions.js";
import { servedHandles } from "./mapping/handles.js";
import { RunMessages } from "./run-messages.js";
import type { Application, FedproSession } from "./sessions/session.js";
import { type CallTarget, type CallbackHandler, ProxyAmbassador } from "./proxy-ambassador.js";
import { changesTimeState, UndeliveredCallbacks } from "./pending-time-callbacks.js";

const API_2010 = /^\s*API\.version\s*=\s*IEEE 1516-2010\s*$/m;
const NOT_IN_2010 = /^(reportFederationExecution(Members|DoesNotExist)|receiveDirectedInteraction)$/;

interface ConnectArguments {
  readonly configuration?: { readonly address: string; readonly settings: string };
  readonly credentials?: { readonly type: string; readonly data: Uint8Array };
}

export interface GatewayOptions extends Pick<Dialect, "findModule"> {
  /** Makes a link to the RTI, which should hold back this federate's senders while `isFull`. */
  readonly link: (isFull: () => boolean) => Promise<Link>;
  readonly password?: string;
  readonly log: (line: string) => void;
  /** Puts something between the federate and the RTI. `tell` makes a callback to the federate. */
  readonly adapt?: (proxy: ProxyAmbassador, tell: CallbackHandler) => CallTarget & { hear: CallbackHandler };
}

/** Serves one session: lets it connect, and turns its messages into calls and the RTI's callbacks into messages. */
export class Gateway implements Application, Dialect {
  is2010 = false;
  trusted: boolean;
  #connected: { proxy: ProxyAmbassador; target: CallTarget; link: Link } | undefined;
  /** Callbacks that wait for the answer to the call that caused them. */
  #callbacks: { name: string; time: unknown; message: Uint8Array }[] = [];
  readonly #undelivered: UndeliveredCallbacks;
  readonly findModule: Dialect["findModule"];
  readonly handlesFor = servedHandles;
  #wrongPasswords = 0;
  #ended = false;
  /** During a flush, the time that could be granted if no more messages came. */
  #optimisticTime: number | undefined;
  readonly #session: FedproSession;
  readonly #peer: Address;
  readonly #options: GatewayOptions;

  constructor(session: FedproSession, peer: Address, options: GatewayOptions) {
    this.#session = session;
    this.#peer = peer;
    this.#options = options;
    this.#undelivered = new UndeliveredCallbacks(session);
    this.findModule = options.findModule;
    this.trusted = options.password === undefined;
  }

  get who(): string {
    const name = this.#connected?.proxy.name;
    return name === undefined ? `The federate at ${this.#peer.host}:${this.#peer.port}` : `Federate "${name}"`;
  }

  get wholeTime(): boolean {
    return this.#connected?.target.wholeTime ?? false;
  }

  /** A producer makes the 2010 adapters call other overloads, which a federate has only if it asks for producers. */
  get conveysProducer(): boolean {
    return !this.is2010 || this.#connected!.proxy.model.switches.conveyProducingFederate === "true";
  }

  async call(request: Buffer): Promise<Uint8Array> {
    this.#sendCallbacks();
    try {
      const call = decodeCall(request);
      const link = this.#connected?.link;
      if (link?.congested) await link.drained();
      const result = await this.#perform(call);
      const trial = this.#callbacks.findLast(({ name }) => this.#undelivered.isWorthTrying(name));
      if (trial) {
        this.#sendCallbacks();
        await this.#undelivered.tryOn(trial.name);
      }
      return encodeResult(call.row, result, this);
    } catch (error) {
      return encodeException(error, this);
    }
  }

  farewell(reason: string): Uint8Array | undefined {
    this.#sendCallbacks();
    return this.#connected && encodeCallback("connectionLost", { reason }, this);
  }

  ended(reason: string, inGoodOrder: boolean): void {
    if (!inGoodOrder) this.#options.log(`${this.who} is gone. ${reason}`);
    this.#ended = true;
    this.#connected?.target.close(reason);
    this.#connected = undefined;
  }

  async #perform(call: DecodedCall): Promise<unknown> {
    const { name } = call.row;
    if (name === "connect") return this.#connect(call.read(this));
    if (name === "disconnect") return this.#disconnect();
    const { proxy, target } = this.#connected ?? refuse("NotConnected", "Connect first.");
    const args = call.read(this);
    const perform = (): unknown => {
      const answer = target.call(name, args);
      if (name === "flushQueueRequest") this.#optimisticTime = args.time as number;
      return answer;
    };
    const check = async (): Promise<unknown> => (await this.#undelivered.check(name)) ?? perform();
    const mustCheck = proxy.clock && this.#undelivered.concerns(name);
    const result = await proxy.watch(name, args, mustCheck ? check : perform);
    if (name === "resignFederationExecution") [this.#callbacks, this.#optimisticTime] = [[], undefined];
    if (name !== "joinFederationExecution") return result;
    this.#undelivered.reset(0);
    return { federate: result, timeImplementation: this.wholeTime ? "HLAinteger64Time" : "HLAfloat64Time" };
  }

  async #connect({ configuration, credentials }: ConnectArguments): Promise<object> {
    if (this.#connected) throw new FedproException("AlreadyConnected", "This federate is connected already.");
    this.is2010 = API_2010.test(configuration?.settings ?? "");
    this.#checkPassword(credentials);
    const link = await this.#options.link(() => this.#session.full);
    if (this.#ended) return link.close().then(() => ({}));

    const tell: CallbackHandler = (name, args) => void (messages.passes(name, args) && this.#tell(name, args));
    const proxy = new ProxyAmbassador(
      link,
      { host: this.#peer.host, is2010: this.is2010 },
      (name, args) => (adapter?.hear ?? tell).call(adapter, name, args),
      (exception, message) =>
        exception === "RTIinternalError" ? this.#session.end(message) : this.#options.log(`${this.who}: ${message}`),
    );
    const messages = new RunMessages(proxy);
    const adapter = this.#options.adapt?.(proxy, tell);
    this.#connected = { proxy, target: adapter ?? proxy, link };
    return { addressUsed: Number(Boolean(configuration?.address)) };
  }

  async #disconnect(): Promise<void> {
    await this.#connected?.proxy.disconnect();
    this.#connected?.target.close("It has disconnected.");
    this.#connected = undefined;
  }

  #checkPassword(credentials: ConnectArguments["credentials"]): void {
    const { password, log } = this.#options;
    if (password === undefined) return;
    const data = credentials?.type === "HLAplainTextPassword" ? credentials.data : undefined;
    if (data && timingSafeEqual(digest(data), digest(encode(hla.unicodeString, password))))
      return void (this.trusted = true);

    const hint = this.is2010 ? ", and the 2010 API cannot pass one" : " as HLAplainTextPassword";
    const why = data ? "The password is wrong." : `This RTI needs a password${hint}.`;
    log(`${this.who} was refused. ${why}`);
    if (++this.#wrongPasswords > limits.wrongPasswords) this.#session.end("It gave too many wrong passwords.");
    throw new FedproException("Unauthorized", why);
  }

  #tell(name: string, args: Arguments): void {
    if (name === "connectionLost") return this.#session.end(args.reason as string);
    if (this.#optimisticTime !== undefined) {
      if (name === "timeAdvanceGrant") {
        args = { ...args, optimisticTime: later(this.#optimisticTime, args.time as number) };
        name = this.is2010 ? name : "flushQueueGrant";
        this.#optimisticTime = undefined;
      } else if (args.retraction !== undefined && args.time !== undefined) {
        this.#optimisticTime = earlier(this.#optimisticTime, args.time as number);
      }
    }
    // It is the only way in which the 2010 API can hear that its federate is out.
    if (this.is2010 && name === "federateResigned") name = "connectionLost";
    if (this.is2010 && NOT_IN_2010.test(name)) return;
    this.#connected?.proxy.reporter.callback(name, args);
    if (name === "federationRestored") void this.#readTime();
    const callback = { name, time: args.time, message: encodeCallback(name, args, this) };
    if (this.#callbacks.push(callback) === 1) afterMicrotasks(() => this.#sendCallbacks());
  }

  async #readTime(): Promise<void> {
    this.#undelivered.reset((await this.#connected!.target.call("queryLogicalTime", {})) as number);
  }

  #sendCallbacks(): void {
    if (this.#callbacks.length === 0) return;
    for (const { name, time, message } of this.#callbacks.splice(0)) {
      const number = this.#session.callback(message);
      if (changesTimeState(name)) this.#undelivered.sent(name, number, time as number);
    }
  }
}

/** Runs once the promises that are settling have done so, which is when a call has been answered. */
function afterMicrotasks(work: () => void): void {
  queueMicrotask(() => process.nextTick(work));
}

const digest = (bytes: Uint8Array): Buffer => createHash("sha256").update(bytes).digest();
