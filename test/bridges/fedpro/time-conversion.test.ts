import { expect, test } from "vitest";
import { encode, hla } from "../../../src/encoding/index.js";
import { RunTime, withOwnTimes } from "../../../src/bridges/fedpro/time-conversion.js";
import { at } from "../../../src/federate/run/timeline.js";
import { timeBytes } from "../../../src/rti/core/mom/values.js";
import { serve } from "./support.js";

test.each([
  [false, 1.5, 0.1],
  [true, 1_500_000, 100_000],
])("the MOM's times in a run are in the federate's own unit (whole: %s)", async (whole, time, lookahead) => {
  const { join, native } = await serve();
  await join("founder");
  const rti = await native("monitor");
  const clock = new RunTime(1e6, whole);
  const Federate = rti.getObjectClassHandle("HLAmanager.HLAfederate");
  const names = ["HLAlogicalTime", "HLAlookahead", "HLAGALT", "HLALITS"];
  const values = (kind, times) =>
    new Map(
      names.map((name, at) => [
        rti.getAttributeHandle(Federate, name),
        encode(hla.opaqueData, timeBytes(kind, times[at])),
      ]),
    );
  const inRun = values({ whole: false }, [clock.advance(time), clock.lookahead(lookahead), Infinity, undefined]);
  expect(withOwnTimes(inRun, rti.session.joined().catalogue, clock)).toEqual(
    values(clock, [time, lookahead, Infinity, undefined]),
  );
});

test("the lookaheads of fusim's own federates read as they are", () => {
  const clock = new RunTime(1e6);
  expect([1, at(320_000, 0) - at(0, 0)].map((lookahead) => clock.ownInterval(lookahead))).toEqual([0, 0.32]);
});
