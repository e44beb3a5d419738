import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import type { Duplex } from "node:stream";
import { WebSocketServer, type WebSocket } from "ws";
import { listenAt } from "../../diagnostics/listen-error.js";
import { isIpv6, isLoopback, parseAddress, type Address } from "../../transport/zeromq/address.js";
import { admit, givenTokens, persistentTokens, type PageTokens } from "./access.js";
import type { Asset } from "./bundle.js";

export const MAX_SOCKETS = 200;
export const MAX_MESSAGE_BYTES = 64 * 1024;
const SOCKET_PATH = "/socket";
/** Node's own five minutes are too few for a large upload. */
const REQUEST_MILLISECONDS = 3_600_000;
const PING_MILLISECONDS = 30_000;
/** How long a socket gets to take its last messages when the server closes. */
const CLOSE_MILLISECONDS = 1000;

const HEADERS = {
  "content-security-policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-store",
};

export interface SiteOptions {
  /** HOST:PORT, HOST or PORT. Default: a free port on loopback. */
  readonly listen?: string;
  /** Default: a new one. */
  readonly token?: string;
  /** These open the page too, so that each visitor can have a link of their own. */
  readonly moreTokens?: readonly string[];
  /** Makes the files, when the first is asked for. */
  readonly assets: () => Promise<ReadonlyMap<string, Asset>>;
  /** Gets each admitted request first, with the usual headers set. Returns whether it will answer it. */
  readonly handle?: (path: string, request: IncomingMessage, response: ServerResponse) => boolean;
  /** Gets each admitted request for a WebSocket first. Returns whether it takes the connection. */
  readonly upgrade?: (path: string, request: IncomingMessage, socket: Duplex, head: Buffer) => boolean;
  /** Gets each WebSocket that a page opens at its relative address `socket`, and the token that let it in. */
  readonly connected: (socket: WebSocket, token: string) => void;
}

export interface Site {
  /** The page's address, with its token. */
  readonly url: string;
  close(): Promise<void>;
}

/** Serves one page and its WebSockets to those whom `admit` lets in. */
export async function serve({ listen = "0", assets, connected, ...options }: SiteOptions): Promise<Site> {
  const address = parseAddress(/^\s*:?\d+\s*$/.test(listen) ? `127.0.0.1:${listen.replace(/\D/g, "")}` : listen);
  const lasts = options.token === undefined && address.port > 0 && isLoopback(address);
  const tokens = lasts ? persistentTokens(address.port) : givenTokens(options.token, options.moreTokens);
  let files: ReturnType<typeof assets> | undefined;

  const server = createServer({ requestTimeout: REQUEST_MILLISECONDS }, (request, response) => {
    const admission = admit(request, tokens);
    if ("refusal" in admission) return reply(response, admission.status, admission.refusal);
    // Relative links need the slash after the token.
    if (admission.path === "")
      return void response.writeHead(308, { ...HEADERS, location: `${admission.token}/` }).end();
    if (options.handle?.(admission.path, request, response.setHeaders(new Map(Object.entries(HEADERS))))) return;
    (files ??= assets()).then(
      (all) => sendFile(request, response, all.get(admission.path)),
      (error: Error) => reply(response, 500, `The page could not be built: ${error.message}`),
    );
  });
  await listenAt(server, "the page", address);
  const sockets = socketServer(tokens);
  const taken = new Set<Duplex>();
  server.on("upgrade", (request, socket, head) => {
    const admission = admit(request, tokens);
    if ("path" in admission && options.upgrade?.(admission.path, request, socket, head))
      taken.add(socket.on("close", () => taken.delete(socket)));
    else
      sockets.handleUpgrade(request, socket, head, (opened) => {
        // ws closes a socket that breaks the protocol, and nothing else is to be done about it.
        dropWhenSilent(opened.on("error", () => {}));
        connected(opened, (admission as { token: string }).token);
      });
  });

  const { port } = server.address() as AddressInfo;
  return {
    url: `http://${nameOf(address)}:${port}/${tokens.token}/`,
    close: async () => {
      const closed = [server, sockets].map((each) => new Promise((resolve) => each.close(resolve)));
      server.closeAllConnections();
      for (const socket of taken) socket.destroy();
      for (const socket of sockets.clients) socket.close(1001);
      const timer = setTimeout(() => sockets.clients.forEach((socket) => socket.terminate()), CLOSE_MILLISECONDS);
      await Promise.all(closed);
      clearTimeout(timer);
    },
  };
}

function socketServer(tokens: PageTokens): WebSocketServer {
  const sockets: WebSocketServer = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    verifyClient: ({ req }, decide) => {
      const admission = admit(req, tokens);
      if ("refusal" in admission) decide(false, admission.status, admission.refusal);
      else if (admission.path !== SOCKET_PATH) decide(false, 404);
      else decide(sockets.clients.size < MAX_SOCKETS, 503, `There are ${MAX_SOCKETS} viewers already.`);
    },
  });
  return sockets;
}

/** A suspended laptop does not close its socket, which would count towards `MAX_SOCKETS` for ever. */
function dropWhenSilent(socket: WebSocket): void {
  let heard = true;
  const timer = setInterval(() => {
    if (heard) socket.ping();
    else socket.terminate();
    heard = false;
  }, PING_MILLISECONDS);
  socket.on("pong", () => (heard = true)).on("close", () => clearInterval(timer));
}

function sendFile({ method }: IncomingMessage, response: ServerResponse, file: Asset | undefined): void {
  if (!file) reply(response, 404, "There is no such page.");
  else if (method !== "GET" && method !== "HEAD") reply(response.setHeader("allow", "GET, HEAD"), 405, "Use GET.");
  else response.writeHead(200, { ...HEADERS, "content-type": file.type }).end(file.body);
}

export function reply(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { ...HEADERS, "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}

function nameOf(address: Address): string {
  if (address.host === "0.0.0.0" || address.host === "::") return hostname();
  return isIpv6(address) ? `[${address.host}]` : address.host;
}
