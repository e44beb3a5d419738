/** The process of one peer of the floor. An object is an 8-byte handle and four big-endian doubles. */
import { Dealer } from "zeromq";
import type { FloorJob } from "./floor.js";

const OBJECT_BYTES = 40;

async function work({ address, peer, objects, steps }: FloorJob): Promise<void> {
  const socket = new Dealer({ routingId: `peer${peer}`, linger: 0 });
  socket.connect(address);
  const count = peer === 0 ? objects : 0;
  let began = 0;
  let sum = 0;
  for (let step = 0; step <= steps; step++) {
    const sent = Buffer.allocUnsafe(8 + count * OBJECT_BYTES);
    const out = new DataView(sent.buffer, sent.byteOffset + 8);
    for (let i = 0; i < count; i++) {
      for (let k = -1; k < 4; k++) out.setFloat64(i * OBJECT_BYTES + 8 * (k + 1), k < 0 ? i : step + i + k);
    }
    await socket.send(sent);
    const [received] = await socket.receive();
    const view = new DataView(received.buffer, received.byteOffset + 8, received.length - 8);
    for (let start = 0; start < view.byteLength; start += OBJECT_BYTES) {
      for (let k = 1; k <= 4; k++) sum += view.getFloat64(start + 8 * k);
    }
    if (step === 0) began = performance.now();
  }
  socket.close();
  process.send!(Number.isNaN(sum) ? NaN : (1000 * steps) / (performance.now() - began), () => process.disconnect());
}

process.on("disconnect", () => process.exit());
process.once("message", (job: FloorJob) => void work(job));
