import { once } from "node:events";
import { createServer } from "node:net";

/** A loopback port that was free a moment ago, for a program that cannot choose its own. */
export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}
