import { once } from "node:events";
import { createServer } from "node:net";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Router } from "zeromq";
import { UserError } from "../../src/diagnostics/diagnostic.js";
import { MAX_FRAME_BYTES, WINDOW_FRAMES } from "../../src/transport/limits.js";
import { CALLS, Encoder } from "../../src/transport/wire/codec.js";
import { control, FrameType, setHeader } from "../../src/transport/wire/frames.js";
import { hello, PROTOCOL_VERSION, TABLES_HASH } from "../../src/transport/wire/handshake.js";
import { connect } from "../../src/transport/zeromq-client.js";
import { listen } from "../../src/transport/zeromq-server.js";
import { reportPeers } from "../../src/transport/zeromq/sockets.js";
import { note, upTo } from "./support/relay.js";
import { bareSocket, remote, serve } from "./support/setup.js";

vi.mock("../../src/transport/limits.js", async (original) => ({ ...(await original()), MAX_SESSIONS: 8 }));

function numbered(number, calls) {
  const [frame] = new Encoder(CALLS, "reliable").encode(calls);
  setHeader(frame, FrameType.messages, number, 0);
  return frame;
}

async function tcpServer(onConnection) {
  const server = createServer((socket) => onConnection(socket.on("error", () => {}).resume()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { server, address: `127.0.0.1:${server.address().port}` };
}

describe("a bad frame costs only its sender", () => {
  const megabyte = Buffer.alloc(2 ** 20);
  test.each([
    ["too short", [Buffer.from("hi")], /shorter than a header/],
    ["of no known type", control(99), /type, 99, is unknown/],
    ["cut off", [numbered(1, [note(1, 40)])[0].subarray(0, -12)], /ends in the middle/],
    ["with an unknown call", control(FrameType.messages, 1, 0, Buffer.from([255, 127])), /no message number 16383/],
    ["with a false acknowledgement", control(FrameType.ack, 0, 5), /never sent/],
    ["too large", [...numbered(1, [note(1)]), ...Array(MAX_FRAME_BYTES / 2 ** 20).fill(megabyte)], /limit of 256 MB/],
  ])("%s", async (_, frame, message) => {
    const rti = await serve();
    const [culprit, other] = [await bareSocket(rti.address), await rti.remote()];
    await culprit.open();
    await culprit.send(frame);
    expect(await culprit.farewell()).toMatch(message);
    expect(rti.core.reasons).toEqual([expect.stringMatching(message)]);
    await other.roundTrip();
    expect(other.numbers).toEqual([]);
  });

  test("sent without credit", async () => {
    const rti = await serve();
    const culprit = await bareSocket(rti.address);
    await culprit.open();
    rti.core.congested.add(1);
    for (const number of upTo(WINDOW_FRAMES + 1)) await culprit.send(numbered(number, [note(number)]));
    expect(await culprit.farewell()).toMatch(/without credit/);
  });

  test("sent with no session", async () => {
    const rti = await serve();
    const [member, stranger] = [await rti.remote(), await bareSocket(rti.address)];
    await stranger.send(numbered(1, [note(1)]));
    expect(await stranger.farewell()).toMatch(/no session/);
    await member.roundTrip();
    expect(rti.core.numbers).toEqual([]);
  });
});

describe("a link refuses to send", () => {
  test.each([
    ["an oversized call", () => note(2, MAX_FRAME_BYTES), /257 MB is over the limit of 256 MB/],
    [
      "an argument of the wrong kind",
      () => ({ name: "retract", args: [-1] }),
      /argument of retract is wrong: -1 is no/,
    ],
  ])("%s", async (_, call, message) => {
    const rti = await serve();
    const ear = await rti.remote();
    ear.link.send([note(1)]);
    ear.link.send([call()]);
    expect(await ear.loss()).toMatch(message);
    await ear.link.close();
    expect(rti.core).toMatchObject({ numbers: [1], reasons: [expect.any(String)] });
    expect(ear.losses).toHaveLength(1);
  });
});

describe("the RTI refuses", () => {
  test.each([
    [
      "another protocol version",
      [PROTOCOL_VERSION + 1, TABLES_HASH],
      /federate speaks protocol version 3, and the RTI/,
    ],
    ["other service tables", [PROTOCOL_VERSION, TABLES_HASH + 1], /different services/],
  ])("%s", async (_, numbers, message) => {
    const rti = await serve();
    const socket = await bareSocket(rti.address);
    await socket.send(control(FrameType.hello, ...numbers));
    expect(await socket.farewell()).toMatch(message);
    expect(rti.lines).toEqual([expect.stringMatching(message)]);
  });

  test("a session id that is short enough to guess", async () => {
    const socket = await bareSocket((await serve()).address, { routingId: "swarm" });
    await socket.send(hello());
    expect(await socket.farewell()).toMatch(/32 random characters/);
  });

  test("sessions past its limit, until one ends", async () => {
    const rti = await serve();
    const ears = await Promise.all(upTo(8).map(() => rti.remote()));
    await expect(rti.remote()).rejects.toThrow("The RTI is at its limit of 8 connections.");
    await ears[0].link.close();
    await (await rti.remote()).roundTrip();
  });

  test("an address that is in use, until its server has closed", async () => {
    const { hub, server, address } = await serve();
    await expect(listen(hub, { address })).rejects.toThrow(/^Cannot serve the RTI at 127.*the port is taken/);
    await server.close();
    await listen(hub, { address });
  });

  test.each(["15160", "udp://host:1", "host:70000", "a b:1", ""])("the address %j", async (address) => {
    await expect(listen((await serve()).hub, { address })).rejects.toThrow(/is no address. Write HOST:PORT/);
  });
});

describe("connecting", () => {
  async function freeAddress() {
    const { server, address } = await tcpServer(() => {});
    await once(server.close(), "close");
    return address;
  }

  test("says when nothing listens", async () => {
    const error = await connect(await freeAddress(), { connectTimeout: 200 }).catch((error) => error);
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(/^Nothing listened at tcp:\/\/127.0.0.1:\d+ within 0.2 s/);
  });

  test("waits for an RTI that starts later", async () => {
    const address = await freeAddress();
    const connecting = remote(address.replace("127.0.0.1", "localhost"));
    expect((await serve({ address })).address).toBe(`tcp://${address}`);
    await (await connecting).roundTrip();
  });

  test("says when another kind of server listens", async () => {
    const { address } = await tcpServer((socket) => socket.end("HTTP/1.1 400 Bad Request\r\n\r\n"));
    await expect(connect(address)).rejects.toThrow(/it is no RTI/);
  });

  test("says when the RTI speaks another protocol version", async () => {
    const router = new Router({ linger: 0 });
    onTestFinished(() => router.close());
    reportPeers(router, Buffer.from("gone"));
    await router.bind("tcp://127.0.0.1:*");
    void router.receive().then(([id]) => router.send([id, ...control(FrameType.greeting, 7, 0)]));
    await expect(connect(router.lastEndpoint)).rejects.toThrow(
      /RTI speaks protocol version 7, and this federate version 2/,
    );
  });

  test("needs a port and sensible time-outs", async () => {
    await expect(connect("localhost")).rejects.toThrow(/lacks a port/);
    await expect(connect("localhost:1", { resumeWithin: -1 })).rejects.toThrow(/resumeWithin must be 0 or more/);
  });
});
