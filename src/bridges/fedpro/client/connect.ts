import { UserError } from "../../../diagnostics/diagnostic.js";
import { encode, hla } from "../../../encoding/index.js";
import { reasonOf } from "../../../rti/exceptions.js";
import type { Link } from "../../../rti/messages.js";
import { isLoopback, parseAddress } from "../../../transport/zeromq/address.js";
import { PORTS } from "../access.js";
import { limits } from "../limits.js";
import { BadFrame } from "../sessions/frames.js";
import { FedproLink } from "./link.js";
import { RemoteRti } from "./remote-rti.js";
import { ClientSession, type ClientSessionOptions } from "./session.js";

export interface FedproClientOptions extends Pick<ClientSessionOptions, "connectTimeout" | "resumeWithin"> {
  /** In PEM: the RTI's certificate, or that of its authority. Default: the system's authorities. */
  readonly ca?: string;
  readonly password?: string;
  /** Lets the password go to another machine without TLS. */
  readonly insecure?: boolean;
}

function adviceFor(error: unknown, hasTls: boolean): string {
  const { code = "" } = error as NodeJS.ErrnoException;
  if (code === "ECONNREFUSED") return "nothing listens there.";
  if (/SELF_SIGNED|UNABLE_TO/.test(code)) return `${reasonOf(error)}. Give its certificate with --rti-cert.`;
  if (code === "ERR_TLS_CERT_ALTNAME_INVALID" || code.includes("CERT_") || code === "ENOTFOUND") return reasonOf(error);
  const why = error instanceof BadFrame || code.startsWith("ERR_SSL") ? "it speaks another protocol" : reasonOf(error);
  const other = hasTls ? "Without TLS, write fedpro://" : "With TLS, write fedpros://";
  return `${why}. ${other}HOST:PORT, and for fusim's own protocol HOST:PORT.`;
}

/** Opens a link to the RTI at fedpro://HOST:PORT or, with TLS, fedpros://HOST:PORT. */
export async function connectFedpro(url: string, options: FedproClientOptions = {}): Promise<Link> {
  const { ca, password, insecure, ...timeouts } = options;
  const [, secure, place = url] = /^\s*fedpro(s?):\/\/(.*?)\/?\s*$/is.exec(url) ?? [];
  const tls = secure || ca !== undefined ? { ca } : undefined;
  const { host, port } = parseAddress(place);
  // A certificate may be for the name "localhost".
  const address = {
    host: tls && /^localhost\b/i.test(place) ? place.split(":")[0] : host,
    port: port || PORTS[tls ? "tls" : "tcp"],
  };
  if (password !== undefined && !tls && !isLoopback(address) && !insecure) {
    throw new UserError(
      `The password would go to ${host} unencrypted. Write fedpros://, or on a network that you trust add --rti-insecure.`,
      2,
    );
  }

  const session = new ClientSession({ address, tls, ...timeouts });
  await session.start().catch((error: unknown) => {
    throw new UserError(`Cannot connect to the RTI at ${url}: ${adviceFor(error, tls !== undefined)}`);
  });
  const rti = new RemoteRti(session);
  const credentials =
    password === undefined ? undefined : { type: "HLAplainTextPassword", data: encode(hla.unicodeString, password) };
  const timer = setTimeout(() => session.end("It does not answer."), limits.setUpMilliseconds);
  try {
    await Promise.race([rti.ask("connect", { credentials }), session.over]);
    if (session.ended !== undefined) throw new Error(session.ended);
  } catch (error) {
    await session.terminate();
    const advice =
      password === undefined && (error as Error).name === "Unauthorized" ? " Use --rti-password FILE." : "";
    throw new UserError(`The RTI at ${url} refused the connection: ${reasonOf(error)}${advice}`);
  } finally {
    clearTimeout(timer);
  }
  return new FedproLink(rti);
}
