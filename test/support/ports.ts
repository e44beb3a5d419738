import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/** Systems hand out higher ports by themselves, so another program could get one of those at any moment. */
const RANGE = [20_000, 32_768];

/** A free loopback port, for a program that cannot choose its own or that comes back on the same one. */
export async function freePort() {
  for (;;) {
    const port = randomInt(...RANGE);
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
    } catch (error) {
      if (error.code === "EADDRINUSE") continue;
      throw error;
    }
    await new Promise((closed) => server.close(closed));
    return port;
  }
}
