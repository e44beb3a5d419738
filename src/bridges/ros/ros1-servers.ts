import { once } from "node:events";
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer, type AddressInfo, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import type { RosNode } from "@foxglove/ros1";
import { isFromOtherUser, isOtherUsersPort } from "../../system/port-owners.js";
import { withinTime } from "../../system/time-limit.js";
import { MAX_BACKLOG_BYTES, type LinkReports } from "./link.js";

type HttpServer = ConstructorParameters<typeof RosNode>[0]["httpServer"];

const MAX_CALL_BYTES = 2 ** 20;
const FLUSH_MILLISECONDS = 2000;

type ConnectionGuard = (socket: Socket) => void;

/** Disconnects other users, unless the master is another user's: that ROS system is shared on purpose. */
export function ownUserOnly(master: string, reports: Pick<LinkReports, "warn">): ConnectionGuard {
  return (socket) => {
    if (!isFromOtherUser(socket) || isOtherUsersPort(Number(new URL(master).port))) return;
    socket.destroy();
    const advice = "To let others in, set host to this machine's network address.";
    reports.warn("user", `a node of another user was refused. ${advice}`);
  };
}

/** The node's XML-RPC port. The library's own listens on every interface, and takes calls of any size. */
export class CallServer implements HttpServer {
  handler: HttpServer["handler"] = () => Promise.resolve({ statusCode: 404 });
  readonly #server = createHttpServer((request, response) => {
    this.#answer(request, response).catch(() => response.destroy());
  });
  readonly #host: string;

  constructor(host: string, guard: ConnectionGuard) {
    this.#host = host;
    this.#server.prependListener("connection", guard);
  }

  url(): string {
    return `http://${this.#host}:${this.port()}/`;
  }

  port(): number {
    return (this.#server.address() as AddressInfo).port;
  }

  async listen(): Promise<void> {
    await once(this.#server.listen(0, this.#host), "listening");
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // Only browsers send an origin, and web pages must not call this port.
    if (request.headers.origin) return void response.writeHead(403).end();
    if (!(Number(request.headers["content-length"]) <= MAX_CALL_BYTES)) return void response.writeHead(413).end();
    const answer = await this.handler({ body: await text(request), socket: request.socket });
    response.writeHead(answer.statusCode, answer.headers).end(answer.body);
  }
}

/** The node's TCPROS port, with the subscribers that have connected to it. */
export class TopicServer {
  readonly #sockets = new Set<Socket>();
  readonly server = createServer((socket) => {
    this.#sockets.add(socket);
    socket.on("close", () => this.#sockets.delete(socket)).on("error", () => {});
  });

  async listen(host: string, guard: ConnectionGuard): Promise<void> {
    await once(this.server.prependListener("connection", guard).listen(0, host), "listening");
  }

  /** Cuts off the subscribers that have stopped reading. Returns whether there were any. */
  dropStalled(): boolean {
    const stalled = [...this.#sockets].filter((socket) => socket.writableLength > MAX_BACKLOG_BYTES);
    for (const socket of stalled) socket.destroy();
    return stalled.length > 0;
  }

  /** Lets the last messages leave. */
  async flush(): Promise<void> {
    const ends = [...this.#sockets].map((socket) => new Promise<void>((resolve) => socket.end(resolve)));
    await withinTime(FLUSH_MILLISECONDS, Promise.all(ends));
  }
}
