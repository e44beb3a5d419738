import type { Source } from "../../diagnostics/diagnostic.js";
import { type FederateAmbassador, RtiAmbassador } from "../../ambassador/index.js";
import type { CallReporter } from "../../ambassador/call-reporter.js";
import { refuse } from "../../rti/exceptions.js";
import type { Link } from "../../rti/messages.js";
import { services } from "../../rti/services.js";
import { standardName } from "../../rti/shared/call-reports.js";
import type { Catalogue } from "../../rti/shared/catalogue.js";
import type { TimeState } from "../../rti/shared/clock.js";
import type { JoinResult, AttributeRegions } from "../../rti/vocabulary.js";
import { Defaults } from "./defaults.js";
import { signatures } from "./mapping/callbacks.js";
import type { Arguments } from "./mapping/codecs.js";

/** Takes a Federate Protocol federate's calls. Calls and callbacks go by name, with their arguments by name. */
export interface CallTarget {
  /** Whether the federate's times are HLAinteger64Time. */
  readonly wholeTime: boolean;
  call(name: string, args: Arguments): unknown;
  close(reason: string): void;
}

export type CallbackHandler = (name: string, args: Arguments) => void;

interface ProxyPeer {
  readonly host: string;
  readonly is2010: boolean;
}

/** The ambassador makes these handles itself. */
const MADE: Record<string, string> = {
  registerObjectInstance: "object",
  registerObjectInstanceWithRegions: "object",
  createRegion: "region",
};

const argumentNames = new Map(
  Object.entries(services).map(([name, { args }]) => [name, Object.keys(args).filter((each) => each !== MADE[name])]),
);

const LARGEST_INT32_PRIME = 2 ** 31 - 1;

type Method = (...args: unknown[]) => unknown;
type Adapter = (proxy: ProxyAmbassador, args: never) => unknown;

function unsupported(service: string): never {
  return refuse("RTIinternalError", `fusim does not have the service ${service}.`);
}

/** The calls whose shape differs from a service's. */
const adapters: Record<string, Adapter | undefined> = {
  absentSwitch: (proxy) => proxy.model && false,
  setAbsentSwitch: (proxy, { on, service }: { on: boolean; service: string }) =>
    proxy.model && on && unsupported(service),

  createWithMim: (proxy, { mim, modules, ...rest }: { mim: Source[]; modules: Source[] }) =>
    proxy.invoke("createFederationExecution", { ...rest, modules: [...mim, ...modules] }),
  federateSaveComplete: (proxy) => proxy.federateSaveComplete(proxy.defaults.save()),
  changeDefault: (proxy, change: Parameters<Defaults["change"]>[0]) => proxy.defaults.change(change),
  normalizeObjectClassHandle: (proxy, { objectClass }: { objectClass: number }) =>
    proxy.getObjectClassName(objectClass) && objectClass,
  normalizeInteractionClassHandle: (proxy, { interactionClass }: { interactionClass: number }) =>
    proxy.getInteractionClassName(interactionClass) && interactionClass,
  normalizeObjectInstanceHandle: (proxy, { object }: { object: number }) =>
    proxy.getObjectInstanceName(object) && object % LARGEST_INT32_PRIME,
  queryAttributeOwnership: (proxy, { object, attributes }: { object: number; attributes: number[] }) =>
    Promise.all([...new Set(attributes)].map((attribute) => proxy.queryAttributeOwnership(object, attribute))),
  setRangeBounds: (proxy, { range, ...rest }: { range: Arguments }) =>
    proxy.invoke("setRangeBounds", { ...rest, ...range }),
  getAvailableDimensionsForObjectClass: (proxy, { objectClass }: { objectClass: number }) =>
    proxy.dimensionsOf(objectClass),
};

function nameInApi(name: string, args: Arguments, is2010: boolean): string {
  if (name === "changeDefault") return `changeDefaultAttribute${args.order ? "Order" : "Transportation"}Type`;
  if (name === "absentSwitch") return "getSendServiceReportsToFileSwitch";
  if (name === "setAbsentSwitch") return args.service as string;
  if (name === "createWithMim") return "createFederationExecution";
  if (is2010 && name === "setSwitch") return standardName(name, args).replace("set", args.on ? "enable" : "disable");
  return name;
}

/** An ambassador that acts for a Federate Protocol federate. */
export class ProxyAmbassador extends RtiAmbassador implements CallTarget {
  defaults: Defaults = new Defaults(this);
  /** Why the RTI refused the registration that is under way. */
  #registration: { failure?: Parameters<typeof refuse> } | undefined;
  readonly #peer: ProxyPeer;
  /** The defaults of the save that is being restored. */
  #savedDefaults: Uint8Array | undefined;

  /** `failed` is called for a call that was answered, and that the RTI then refused. */
  constructor(
    link: Link,
    peer: ProxyPeer,
    hear: CallbackHandler,
    failed: (exception: string, message: string) => void,
  ) {
    const callbacks: Record<string, Method> = {};
    super(link, callbacks as FederateAmbassador);
    this.#peer = peer;
    // One call of the federate's may be several here, so the gateway says what to report.
    this.session.onReporting = undefined;
    for (const [name, { args }] of Object.entries(signatures)) {
      const names = Object.keys(args);
      callbacks[name] = (...values) => {
        const named: Arguments = {};
        for (let index = 0; index < names.length; index++) named[names[index]] = values[index];
        if (name === "initiateFederateRestore") this.#savedDefaults = named.state as Uint8Array | undefined;
        if (name === "federationRestored") this.defaults = new Defaults(this, this.#savedDefaults);
        if (!this.defaults.exist || !this.defaults.absorbs(name, named)) hear(name, named);
      };
    }
    Object.assign(callbacks, {
      serviceFailed: (service: string, ...failure: Parameters<typeof refuse>) => {
        if (this.#registration && service.startsWith("register")) this.#registration.failure = failure;
        else failed(failure[0], `${service} failed with ${failure.join(": ")}`);
      },
      callbackFailed: (error: Error, name: string) => failed("RTIinternalError", `${name} failed: ${error.stack}`),
    });
  }

  /** Its time state, while it is joined. */
  get clock(): Readonly<TimeState> | undefined {
    return this.session.mirror?.state.clock;
  }

  get wholeTime(): boolean {
    return this.clock?.whole ?? false;
  }

  get isTimed(): boolean {
    const { clock } = this;
    return clock?.regulating !== "off" || clock.constrained !== "off";
  }

  get reporter(): CallReporter {
    return this.session.reporter;
  }

  get classes(): Catalogue {
    return this.session.joined().catalogue;
  }

  /** Its name, while it is joined. */
  get name(): string | undefined {
    const state = this.session.mirror?.state;
    return state?.federates.get(state.federate);
  }

  /** The federate's host is where its connection came from, and not this machine. */
  override async joinFederationExecution(
    ...[name, type, federation, modules]: Parameters<RtiAmbassador["joinFederationExecution"]>
  ): Promise<number> {
    const { host, is2010 } = this.#peer;
    const admission = await this.session.ask("joinFederationExecution", [
      name,
      type,
      federation,
      modules,
      host,
      !is2010,
    ]);
    this.defaults = new Defaults(this);
    return (admission as JoinResult).federate;
  }

  call(name: string, args: Arguments): unknown {
    const adapter = adapters[name];
    if (adapter) return adapter(this, args as never);
    if (args.pairs) return this.#eachPair(name, args);
    const result = args.reservedName === undefined ? this.invoke(name, args) : this.#registerNamed(name, args);
    if (!this.defaults.exist || MADE[name] !== "object") return result;
    return Promise.resolve(result).then((object) => this.defaults.apply(object as number).then(() => object));
  }

  /** Makes a call of the federate's, and reports it to the MOM by the name that the federate's API has for it. */
  watch(name: string, args: Arguments, call: () => unknown): unknown {
    const { reporter } = this.session;
    if (!reporter.calls && !reporter.exceptions) return call();
    return reporter.watch(nameInApi(name, args, this.#peer.is2010), args, call);
  }

  /** Calls the method of that name. The look-ups are not in the service table, and take their arguments in order. */
  invoke(name: string, args: Arguments): unknown {
    const values = argumentNames.get(name)?.map((each) => args[each]) ?? Object.values(args);
    return (this as unknown as Record<string, Method>)[name](...values);
  }

  /** HLA 4 gives dimensions to a class, and HLA Evolved to each attribute. */
  dimensionsOf(objectClass: number): Set<number> {
    const { members, dimensions } = this.classes.objects.get(objectClass, "InvalidObjectClassHandle");
    return new Set([...dimensions, ...[...members.values()].flatMap((member) => member.dimensions)]);
  }

  /** Leaves the RTI. If it is still joined, it is lost. */
  close(reason: string): void {
    this.flush();
    this.session.close(reason);
    void this.session.link.close(reason);
  }

  async #eachPair(name: string, args: Arguments): Promise<void> {
    this.session.active();
    for (const pair of args.pairs as AttributeRegions[]) await this.invoke(name, { ...args, ...pair });
  }

  /** Only the RTI knows whether a name is in use, and registrations have no answer, so a query follows. */
  async #registerNamed(name: string, args: Arguments): Promise<unknown> {
    const object = this.invoke(name, args);
    const registration = (this.#registration = {} as { failure?: Parameters<typeof refuse> });
    await this.getSwitch("autoProvide").finally(() => (this.#registration = undefined));
    return registration.failure ? refuse(...registration.failure) : object;
  }
}
