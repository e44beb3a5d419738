import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { proxy } from "./support/proxy.js";
import { note, upTo } from "./support/relay.js";
import { federateProcess, remote, rtiProcess, serve } from "./support/setup.js";

const FOREVER = { resumeWithin: Infinity };
const canFreeze = process.platform !== "win32";

describe("a dropped connection", () => {
  test("resumes with nothing lost or doubled, wherever the cuts fall", async () => {
    const rti = await serve(FOREVER);
    const line = await proxy(rti.address);
    const ears = [await remote(line.address, FOREVER), rti.local()];
    let cuts = 0;
    line.onCut = () => (line.cutAt = ++cuts < 15 ? line.bytes + ((cuts * 7919) % 13) ** 5 + 30 : Infinity);
    line.onCut();
    for (const number of upTo(3000)) for (const { link } of ears) link.send([note(number, number % 50 ? 300 : 40_000)]);
    for (const ear of ears) await ear.hears(3000);
    await ears[0].roundTrip();
    for (const ear of ears) expect(ear.numbers).toEqual(upTo(3000));
    expect(cuts).toBe(15);
    expect(rti.core.reasons).toEqual([]);
  });

  test("that falls silent is noticed, and resumes with what was sent meanwhile", async () => {
    const patience = { heartbeatTimeout: 300, ...FOREVER };
    const rti = await serve(patience);
    const line = await proxy(rti.address);
    const ears = [await remote(line.address, patience), rti.local()];
    line.set("silent");
    for (const number of upTo(500)) for (const { link } of ears) link.send([note(number)]);
    await rti.logs(/dropped or fell silent/);
    line.set("up");
    for (const ear of ears) await ear.hears(500);
    for (const ear of ears) expect(ear.numbers).toEqual(upTo(500));
  });

  test("still delivers a close", async () => {
    const rti = await serve(FOREVER);
    const line = await proxy(rti.address);
    const { link } = await remote(line.address, FOREVER);
    line.set("down");
    link.send([note(1)]);
    const closed = link.close();
    await rti.logs(/dropped/);
    line.set("up");
    await closed;
    expect(rti.core).toMatchObject({ numbers: [1], reasons: ["It closed its connection."] });
  });

  test("resumes even while the federate's event loop is blocked", async () => {
    const rti = await serve(FOREVER);
    const line = await proxy(rti.address);
    const federate = await federateProcess(line.address, {}, "block");
    line.cut();
    rti.local().link.send([note(1), note(0)]);
    await rti.logs(/It is back/);
    federate.child.stdin.write("x");
    expect(await federate.heard()).toEqual([1]);
  });

  test("is lost on both sides when it stays away", async () => {
    const rti = await serve({ resumeWithin: 100 });
    const line = await proxy(rti.address);
    const ear = await remote(line.address, { resumeWithin: 200 });
    line.set("down");
    expect(await ear.loss()).toMatch(/connection to the RTI at tcp:.* dropped .* not back within 0.2 s/);
    await rti.core.until(() => rti.core.reasons.length > 0);
    expect(rti.core.reasons).toEqual(["Its connection dropped or fell silent, and it was not back within 0.1 s."]);
  });

  test("that comes back too late is told so", async () => {
    const rti = await serve({ resumeWithin: 0 });
    const line = await proxy(rti.address);
    const ear = await remote(line.address, FOREVER);
    line.set("down");
    await rti.core.until(() => rti.core.reasons.length > 0);
    line.set("up");
    expect(await ear.loss()).toMatch(/no session for this federate/);
  });
});

describe("heartbeats", () => {
  test("a killed federate is lost", async () => {
    const rti = await serve({ resumeWithin: 0 });
    (await federateProcess(rti.address)).child.kill("SIGKILL");
    await rti.core.until(() => rti.core.reasons.length > 0);
    expect(rti.core.reasons).toEqual(["Its connection dropped or fell silent."]);
  });

  test("a killed RTI is lost, and its federate's process ends", async () => {
    const rti = await rtiProcess();
    const federate = await federateProcess(rti.address, { resumeWithin: 0 });
    rti.child.kill("SIGKILL");
    expect(await federate.done).toMatchObject({ code: 0, stdout: expect.stringMatching(/lost: The connection to/) });
  });

  test.runIf(canFreeze)("a frozen federate is lost, and learns of it when it thaws", async () => {
    const rti = await serve({ heartbeatTimeout: 1000, resumeWithin: 100 });
    const federate = await federateProcess(rti.address);
    federate.child.kill("SIGSTOP");
    await rti.core.until(() => rti.core.reasons.length > 0);
    federate.child.kill("SIGCONT");
    expect((await federate.done).stdout).toMatch(/lost: The RTI has no session/);
  });

  test.runIf(canFreeze)("a frozen RTI is lost", async () => {
    const rti = await rtiProcess();
    const ear = await remote(rti.address, { heartbeatTimeout: 1000, resumeWithin: 100 });
    rti.child.kill("SIGSTOP");
    expect(await ear.loss()).toMatch(/fell silent/);
  });

  test("a federate that computes for several time-outs, with mail piling up, is not dead", async () => {
    const patience = { heartbeatTimeout: 1000, resumeWithin: 0 };
    const rti = await serve(patience);
    const federate = await federateProcess(rti.address, patience, "block");
    const { link } = rti.local();
    for (const number of [...upTo(3000), 0]) link.send([note(number)]);
    await sleep(3 * patience.heartbeatTimeout);
    federate.child.stdin.write("x");
    expect(await federate.heard()).toEqual(upTo(3000));
    expect(rti.lines).toEqual([]);
  });

  test.runIf(canFreeze)("with a time-out of 0, a federate may sit in a debugger", async () => {
    const patience = { heartbeatTimeout: 0, resumeWithin: 0 };
    const [patient, strict] = [await serve(patience), await serve({ ...patience, heartbeatTimeout: 1000 })];
    const federates = await Promise.all([patient, strict].map(({ address }) => federateProcess(address, patience)));
    for (const { child } of federates) child.kill("SIGSTOP");
    await strict.core.until(() => strict.core.reasons.length > 0);
    federates[0].child.kill("SIGCONT");
    patient.local().link.send([note(1), note(0)]);
    expect(await federates[0].heard()).toEqual([1]);
  });

  test("a frame that takes several time-outs to cross a slow link arrives", async () => {
    const patience = { heartbeatTimeout: 1000, ...FOREVER };
    const rti = await serve(patience);
    const line = await proxy(rti.address, { bytesPerSecond: 20e6 });
    const [sender, receiver] = [await remote(line.address, patience), rti.local()];
    sender.link.send([note(1, 40e6)]);
    await receiver.hears(1);
    expect(Buffer.alloc(40e6, 7).equals(receiver.last.args[0].columns[0].bytes)).toBe(true);
  });
});
