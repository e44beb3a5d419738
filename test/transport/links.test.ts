import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Dealer } from "zeromq";
import { WINDOW_FRAMES } from "../../src/transport/limits.js";
import { BEST_EFFORT, note, ping, upTo } from "./support/relay.js";
import { federateProcess, remote, rtiProcess, serve } from "./support/setup.js";

describe.each(["local", "remote", "near"])("a %s link", (placement) => {
  test("carries messages once and in order, to either kind of link", async () => {
    const rti = await serve();
    const [sender, ...receivers] = [await rti[placement](), rti.local(), await rti.remote()];
    for (const number of upTo(2000)) sender.link.send([note(number, number % 100 ? number : 100_000)]);
    expect(rti.core.numbers).toEqual([]);
    for (const receiver of receivers) {
      await receiver.hears(2000);
      expect(receiver.numbers).toEqual(upTo(2000));
      expect(Buffer.alloc(100_000, 7).equals(receiver.last.args[0].columns[0].bytes)).toBe(true);
    }
  });

  test("delivers what was sent before it closes, and is not reported lost", async () => {
    const rti = await serve();
    const sender = await rti[placement]();
    for (const number of upTo(1000)) sender.link.send([note(number)]);
    await Promise.all([sender.link.close(), sender.link.close()]);
    sender.link.send([note(-1)]);
    expect(rti.core.numbers).toEqual(upTo(1000));
    expect(rti.core.reasons).toEqual(["It closed its connection."]);
    await rti.hub.close();
    expect(sender.losses).toEqual([]);
  });

  test("gets its last callbacks, and then the news that the RTI has shut down", async () => {
    const rti = await serve();
    const [sender, receiver] = [rti.local(), await rti[placement]()];
    sender.link.send(upTo(200).map((number) => note(number)));
    await sender.roundTrip();
    await rti.hub.close();
    expect(await receiver.loss()).toBe("The RTI has shut down.");
    expect(receiver.numbers).toEqual(upTo(200));
    await Promise.all([receiver.link.drained(), receiver.link.close()]);
  });

  test("is held back while the core says so, and still gets its callbacks", async () => {
    const rti = await serve();
    const [sender, other] = [await rti[placement](), rti.local()];
    rti.core.congested.add(1);
    let sent = 0;
    while (!sender.link.congested) sender.link.send([note(++sent)]);
    let drained = false;
    const waiting = sender.link.drained().then(() => (drained = true));

    for (const number of upTo(1000)) other.link.send([note(-number)]);
    await sender.hears(1000);
    expect({ drained, taken: rti.core.numbers.filter((number) => number > 0) }).toEqual({ drained: false, taken: [] });

    rti.core.congested.clear();
    await Promise.all([waiting, other.hears(sent)]);
    expect(other.numbers).toEqual(upTo(sent));
  });

  test("can close while it is held back", async () => {
    const rti = await serve();
    const sender = await rti[placement]();
    rti.core.congested.add(1);
    for (const number of upTo(5)) sender.link.send([note(number)]);
    await sender.link.close();
    expect(rti.core.numbers).toEqual(upTo(5));
  });

  test("waits for a subscriber that does not read, while others go on", async () => {
    const rti = await serve();
    const subscriber = await federateProcess(rti.address, {}, "block");
    const [sender, bystander] = [await rti[placement](), rti.local()];
    for (const number of upTo(3000)) sender.link.send([note(number)]);
    sender.link.send([note(0)]);
    await bystander.hears(WINDOW_FRAMES);
    await (await rti.remote()).roundTrip();
    expect(rti.core.numbers).toHaveLength(WINDOW_FRAMES);
    expect(sender.link.congested).toBe(true);

    subscriber.child.stdin.write("x");
    await sender.link.drained();
    expect(await subscriber.heard()).toEqual(upTo(3000));
  });

  test("goes on when the subscriber that held it back is lost", async () => {
    const rti = await serve({ resumeWithin: 0 });
    const subscriber = await federateProcess(rti.address, {}, "block");
    const sender = await rti[placement]();
    for (const number of upTo(1000)) sender.link.send([note(number)]);
    await rti.core.until(() => rti.core.numbers.length >= WINDOW_FRAMES);
    subscriber.child.kill("SIGKILL");
    await sender.roundTrip();
    expect(rti.core.numbers).toEqual(upTo(1000));
  });

  test("is the only one to suffer when the core fails on its call", async () => {
    const rti = await serve();
    const [culprit, other] = [await rti[placement](), await rti.remote()];
    culprit.link.send([{ name: "queryGALT", args: [] }]);
    expect(await culprit.loss()).toMatch(/The RTI failed on a call.*knows no queryGALT/);
    await other.roundTrip();
  });

  test("gets best-effort callbacks", async () => {
    const rti = await serve();
    const [sender, receiver] = [rti.local(), await rti[placement]()];
    sender.link.send([note(1, 0, BEST_EFFORT)]);
    await receiver.hears(1);
    expect(receiver.numbers).toEqual([1]);
  });
});

test("links that flood each other do not deadlock", async () => {
  const rti = await serve();
  const ears = [await rti.remote(), await rti.remote(), rti.local()];
  await Promise.all(
    ears.map(async ({ link }) => {
      for (const number of upTo(600)) {
        link.send([note(number, 50_000)]);
        if (link.congested) await link.drained();
      }
    }),
  );
  await Promise.all(ears.map((ear) => ear.hears(1200)));
  expect(rti.core.numbers).toHaveLength(1800);
});

test("an in-process federate that never pauses lets timers run", async () => {
  const rti = await serve();
  const ear = rti.local();
  const ticks = rti.core.ticks;
  while (rti.core.ticks < ticks + 3 && ear.pongs < 5_000_000) await ear.roundTrip();
  expect(rti.core.ticks).toBeGreaterThanOrEqual(ticks + 3);
});

test("a slow subscriber bounds the RTI's memory", async () => {
  const rti = await rtiProcess();
  const subscriber = await federateProcess(rti.address, {}, "block");
  const [sender, witness] = [await remote(rti.address), await remote(rti.address)];
  for (const number of upTo(1000)) sender.link.send([note(number, 500_000)]);
  sender.link.send([note(0)]);
  await witness.hears(16);
  // Each of these gives the RTI a turn in which it could take more.
  for (let i = 0; i < 300; i++) await witness.roundTrip();
  expect(witness.numbers.length).toBeLessThan(20);

  subscriber.child.stdin.write("x");
  expect(await subscriber.heard()).toEqual(upTo(1000));
  rti.child.stdin.end();
  const [, growth] = await rti.prints(/grew by (\d+) MB/);
  expect(Number(growth), "MB, after 500 MB have passed").toBeLessThan(200);
  expect((await rti.done).code).toBe(0);
});

test("a step costs one frame each way", async () => {
  const rti = await serve();
  const ear = await rti.remote();
  const calls = { send: vi.spyOn(Dealer.prototype, "send"), receive: vi.spyOn(Dealer.prototype, "receive") };
  onTestFinished(() => vi.restoreAllMocks());
  for (const step of upTo(1000)) {
    ear.link.send([note(step, 800), ping(step)]);
    await ear.until(() => ear.pongs === step);
  }
  expect(calls.send).toHaveBeenCalledTimes(1000);
  expect(calls.receive.mock.calls.length).toBeLessThanOrEqual(1001);
});
