import { once } from "node:events";
import { Router } from "zeromq";
import { startScript } from "../system/subprocess.js";

/** The first byte of the publisher's routing id. */
const PUBLISHER = "0".charCodeAt(0);

/** One peer's part in the floor. Peer 0 publishes. */
export interface FloorJob {
  readonly address: string;
  readonly peer: number;
  readonly objects: number;
  readonly steps: number;
}

type Workload = Record<"federates" | "objects" | "steps", number>;

/**
 * The lock-step workload on bare ZeroMQ sockets with no HLA: each step, every peer sends one message to a relay and
 * gets one back. It is the baseline that runs on any machine. Returns steps per second.
 */
export async function measureFloor({ federates, objects, steps }: Workload): Promise<number> {
  const relay = new Router({ mandatory: true, linger: 0 });
  await relay.bind("tcp://127.0.0.1:*");
  const reports = Array.from({ length: federates }, (_, peer) => {
    const child = startScript("floor-process");
    child.send({ address: relay.lastEndpoint!, peer, objects, steps } satisfies FloorJob);
    return once(child.process, "message");
  });

  const nothing = Buffer.alloc(8);
  // Round 0 only waits for all peers.
  for (let round = 0; round <= steps; round++) {
    const senders: Buffer[] = [];
    let values: Buffer = nothing;
    for (let heard = 0; heard < federates; heard++) {
      const [sender, message] = await relay.receive();
      senders.push(sender);
      if (sender[0] === PUBLISHER) values = message;
    }
    for (const sender of senders) await relay.send([sender, sender[0] === PUBLISHER ? nothing : values]);
  }
  const [, [stepsPerSecond]] = await Promise.all(reports);
  relay.close();
  return stepsPerSecond as number;
}
