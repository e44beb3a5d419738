import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Dealer } from "zeromq";
import { Hub } from "../../../src/transport/hub.js";
import { connectInProcess } from "../../../src/transport/in-process.js";
import { passwordFor, proofOf } from "../../../src/transport/user-secret.js";
import { bodyOf, FrameType } from "../../../src/transport/wire/frames.js";
import { hello } from "../../../src/transport/wire/handshake.js";
import { connect } from "../../../src/transport/zeromq-client.js";
import { listen } from "../../../src/transport/zeromq-server.js";
import { launch } from "../../support/cli.js";
import { Ear, Relay } from "./relay.js";

/** A relay behind a hub and a listening socket, for the current test. */
export async function serve(options = {}) {
  const core = new Relay();
  const hub = new Hub(core);
  const lines = [];
  const log = (line) => {
    lines.push(line);
    core.changed();
  };
  onTestFinished(() => hub.close());
  const server = await listen(hub, { log, direct: true, ...options });
  return {
    core,
    hub,
    server,
    lines,
    address: server.address,
    logs: (pattern) => core.until(() => lines.some((line) => pattern.test(line))),
    local: () => new Ear(connectInProcess(hub)),
    remote: (options) => remote(server.address, options),
    near: () => remote(server.address, { directPort: server.directPort }),
  };
}

export async function remote(address, options = {}) {
  const ear = new Ear(await connect(address, { connectTimeout: 60_000, ...options }));
  onTestFinished(() => void ear.link.close());
  return ear;
}

const start = (script, ...args) =>
  launch(process.execPath, [join(import.meta.dirname, script), ...args], { stdio: "pipe" });

export async function rtiProcess(options = {}) {
  const rti = start("rti-process.js", JSON.stringify(options));
  return { ...rti, address: (await rti.prints(/listening on (\S+) /))[1] };
}

export async function federateProcess(address, options = {}, ...mode) {
  const federate = start("federate-process.js", address, JSON.stringify(options), ...mode);
  await federate.prints(/connected/);
  return { ...federate, heard: async () => JSON.parse((await federate.prints(/heard (.*)\n/))[1]) };
}

/** A bare DEALER, for sending what the real link never would. It has read the RTI's greeting. */
export async function bareSocket(address, options = {}) {
  const routingId = randomBytes(16).toString("hex");
  const dealer = new Dealer({ routingId, linger: 0, sendHighWaterMark: 0, ...options });
  onTestFinished(() => dealer.close());
  dealer.connect(address);
  const next = async (type) => {
    for await (const frame of dealer) if (frame[0][0] === type) return frame;
  };
  const challenge = bodyOf(await next(FrameType.greeting));
  return {
    challenge,
    send: (frame) => dealer.send(frame),
    next,
    farewell: async () => (await next(FrameType.farewell))[0].subarray(13).toString(),
    async open() {
      await dealer.send(hello(proofOf(passwordFor(challenge) ?? "", routingId)));
      return next(FrameType.welcome);
    },
  };
}
