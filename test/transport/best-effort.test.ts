import { expect, onTestFinished, test, vi } from "vitest";
import { Publisher, Subscriber } from "zeromq";
import { firstOf } from "../../src/transport/wire/frames.js";
import { proxy } from "./support/proxy.js";
import { BEST_EFFORT, note, upTo } from "./support/relay.js";
import { bareSocket, federateProcess, remote, serve } from "./support/setup.js";

/** Sends best-effort notes until one reaches `receiver` by the PUB socket. */
async function tuneIn(sender, receiver) {
  const published = vi.spyOn(Publisher.prototype, "send");
  do {
    const heard = receiver.numbers.length;
    sender.link.send([note(-1, 1000, BEST_EFFORT)]);
    await receiver.hears(heard + 1);
  } while (!published.mock.calls.some(([sealed]) => sealed.length > 1000));
  published.mockRestore();
  receiver.numbers.length = 0;
}

test("a viewer that keeps up misses nothing, before or after its SUB socket works", async () => {
  const rti = await serve();
  const [sender, viewer] = [rti.local(), await rti.remote()];
  await tuneIn(sender, viewer);
  for (const number of upTo(200)) {
    sender.link.send([note(number, 100_000, BEST_EFFORT)]);
    await viewer.hears(number);
  }
  expect(viewer.numbers).toEqual(upTo(200));
});

test("a viewer that does not read drops frames, never holds back the sender, and then catches up", async () => {
  const rti = await serve();
  const viewer = await federateProcess(rti.address, {}, "block");
  const sender = await rti.remote();
  for (const number of upTo(1000)) sender.link.send([note(number, 50_000, BEST_EFFORT)]);
  await sender.roundTrip();

  viewer.child.stdin.write("x");
  const timer = setInterval(() => sender.link.send([note(0, 0, BEST_EFFORT)]), 10);
  const heard = await viewer.heard().finally(() => clearInterval(timer));
  expect(heard).toEqual(upTo(heard.length));
  expect(heard.length).toBeLessThan(100);
});

test("a burst on the PUB socket is cut to the window, and the next frames come again", async () => {
  const rti = await serve();
  const [sender, viewer] = [rti.local(), await rti.remote()];
  await tuneIn(sender, viewer);
  sender.link.send(upTo(100).map(() => note(1, 500_000, BEST_EFFORT)));
  const timer = setInterval(() => sender.link.send([note(0, 0, BEST_EFFORT)]), 10);
  await viewer.until(() => viewer.numbers.includes(0));
  clearInterval(timer);
  expect(viewer.numbers.filter(Boolean).length).toBeLessThan(20);
});

test("a best-effort callback waits for the reliable ones before it", async () => {
  const rti = await serve();
  const line = await proxy(rti.address, { bytesPerSecond: 20e6 });
  const [sender, viewer] = [rti.local(), await remote(line.address)];
  await tuneIn(sender, viewer);
  for (const number of [1, 3, 5]) sender.link.send([note(number, 1e6), note(number + 1, 0, BEST_EFFORT)]);
  await viewer.hears(6);
  for (const number of [1, 3, 5])
    expect(viewer.numbers.indexOf(number)).toBeLessThan(viewer.numbers.indexOf(number + 1));
});

test("best-effort callbacks come again after a dropped connection", async () => {
  const rti = await serve();
  const line = await proxy(rti.address);
  const [sender, viewer] = [rti.local(), await remote(line.address)];
  await tuneIn(sender, viewer);
  line.cut();
  await rti.logs(/It is back/);
  await tuneIn(sender, viewer);
  expect(viewer.losses).toEqual([]);
});

test("a SUB socket that takes every topic cannot read another federate's callbacks", async () => {
  const rti = await serve();
  const welcome = await (await bareSocket(rti.address)).open();
  const listener = new Subscriber({ linger: 0 });
  onTestFinished(() => listener.close());
  listener.connect(`tcp://127.0.0.1:${firstOf(welcome)}`);
  listener.subscribe();
  const sender = rti.local();
  await tuneIn(sender, await rti.remote());

  const timer = setInterval(() => sender.link.send([note(1, 1000, BEST_EFFORT)]), 5);
  let sealed;
  do [sealed] = await listener.receive();
  while (sealed.length < 1000);
  clearInterval(timer);
  expect(sealed.includes(Buffer.alloc(8, 7))).toBe(false);
});
