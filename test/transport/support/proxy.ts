import { once } from "node:events";
import { connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";

/** A TCP link to `address` that a test can break. */
export async function proxy(address, { bytesPerSecond = Infinity } = {}) {
  const sockets = new Set();
  const link = {
    address: "",
    connections: 0,
    bytes: 0,
    /** "up", "down" (connections are reset) or "silent" (bytes vanish). */
    state: "up",
    /** Resets the connection in the middle of the chunk that passes this count of bytes. */
    cutAt: Infinity,
    cut() {
      for (const socket of sockets) socket.destroy();
    },
    set(state) {
      if (state === "down" || link.state === "silent") link.cut();
      link.state = state;
    },
    onCut() {},
  };

  function forward(from, to) {
    sockets.add(from.setNoDelay());
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      if (link.state !== "silent") to.end();
    });
    from.on("data", (chunk) => {
      if (link.state !== "up") return;
      const room = link.cutAt - link.bytes;
      link.bytes += chunk.length;
      to.write(chunk.subarray(0, room));
      if (room < chunk.length) {
        link.cutAt = Infinity;
        link.cut();
        link.onCut();
      } else if (bytesPerSecond < Infinity) {
        from.pause();
        void sleep((1000 * chunk.length) / bytesPerSecond).then(() => from.resume());
      }
    });
  }

  const server = createServer((near) => {
    if (link.state === "down") return near.destroy();
    link.connections++;
    const far = connect(Number(address.split(":").at(-1)), "127.0.0.1");
    forward(near, far);
    forward(far, near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  link.address = `127.0.0.1:${server.address().port}`;
  onTestFinished(() => {
    link.cut();
    server.close();
  });
  return link;
}
