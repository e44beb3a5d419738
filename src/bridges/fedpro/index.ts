import { type Address, isIpv6 } from "../../transport/zeromq/address.js";
import { Gateway, type GatewayOptions } from "./gateway.js";
import { limits } from "./limits.js";
import { FedproListener, type ListenerOptions } from "./sessions/listener.js";

/** Where the Federate Protocol is served, and to whom. access.ts makes one from the command line. */
export interface FedproAccess extends Pick<ListenerOptions, "tls">, Pick<GatewayOptions, "password"> {
  readonly address: Address;
}

export interface FedproOptions extends FedproAccess, GatewayOptions, Pick<ListenerOptions, "isPrivate"> {
  /** In milliseconds. Heartbeats are the client's, so only 0, or a time above our least, changes anything. */
  readonly heartbeatTimeout?: number;
  readonly resumeWithin?: number;
}

export interface FedproServer extends Address {
  /** As HOST:PORT. */
  readonly address: string;
  /** Stops listening. Federates that have not left within `grace` milliseconds are told the reason, and are lost. */
  close(reason?: string, grace?: number): Promise<void>;
}

/** Serves an RTI to federates that speak the Federate Protocol of IEEE 1516.1-2025. */
export async function serveFedpro(options: FedproOptions): Promise<FedproServer> {
  const { address, log, isPrivate, heartbeatTimeout = 1, resumeWithin = 30_000 } = options;
  const silence = heartbeatTimeout && Math.min(Math.max(heartbeatTimeout, limits.silenceMilliseconds), 2 ** 31 - 1);
  const timed = { ...options, silence, resumeWithin };
  const listener = new FedproListener((session, peer) => new Gateway(session, peer, options), timed);
  const port = await listener.listen(address);
  if (!isPrivate && options.password === undefined)
    log(
      `Port ${port} takes clients with no password, so anyone who can reach it can join, other users of this machine too.`,
    );
  const { host } = address;
  return {
    host,
    port,
    address: `${isIpv6(address) ? `[${host}]` : host}:${port}`,
    close: (reason = "The RTI has shut down.", grace) => listener.close(reason, grace),
  };
}
