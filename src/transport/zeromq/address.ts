import { isIPv4 } from "node:net";
import { UserError } from "../../diagnostics/diagnostic.js";

/** A host, without brackets, and a port. Port 0 stands for any free one. */
export interface Address {
  readonly host: string;
  readonly port: number;
}

const FORM = /^(?:tcp:\/\/)?(?:\[([\da-f:.]+(?:%[\w.-]+)?)\]|(\*|\w[\w.-]*))(?::(\d{1,5}|\*))?$/i;

/** Reads HOST, HOST:PORT or tcp://HOST:PORT. */
export function parseAddress(text: string): Address {
  const [, ipv6, name, digits = "*"] = FORM.exec(text.trim()) ?? [];
  const host = ipv6 ?? name;
  const port = digits === "*" ? 0 : Number(digits);
  if (host === undefined || /^\d+$/.test(host) || port > 65535) {
    throw new UserError(`"${text}" is no address. Write HOST:PORT, such as 127.0.0.1:15160 or [::1]:15160.`, 2);
  }
  if (host === "*") return { host: "0.0.0.0", port };
  return { host: host.toLowerCase() === "localhost" ? "127.0.0.1" : host, port };
}

export const isIpv6 = ({ host }: Address): boolean => host.includes(":");

/** Only addresses count: a name could come to mean another machine. */
export const isLoopback = ({ host }: Address): boolean => host === "::1" || (isIPv4(host) && host.startsWith("127."));

/** Whether a URL's host is this machine: a loopback address, or "localhost". */
export const isLocalHost = (name: string): boolean =>
  name.toLowerCase() === "localhost" || isLoopback({ host: name.replace(/^\[(.*)\]$/, "$1"), port: 0 });

export function endpointOf(address: Address): string {
  return `tcp://${isIpv6(address) ? `[${address.host}]` : address.host}:${address.port || "*"}`;
}
