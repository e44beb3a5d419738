import { expect, test } from "vitest";
import { connectRti } from "../../../src/launcher/embed.js";
import { runViewer, Viewer } from "../../../src/ui/viewer/viewer.js";
import { startFusim } from "../../support/cli.js";
import { folder } from "../../support/files.js";

const FOM = `<objectModel xmlns="http://standards.ieee.org/IEEE1516-2010"><objects><objectClass><name>HLAobjectRoot</name>
  <objectClass><name>Counter</name><attribute><name>count</name><dataType>HLAfloat64BE</dataType>
    <transportation>HLAreliable</transportation><order>TimeStamp</order></attribute></objectClass>
</objectClass></objects></objectModel>`;

/** An event-driven one counts every third step. */
const counter = (timing) => `import { Federate } from "fusim";
export default class extends Federate {
  static timing = "${timing}";
  Counter = this.objects(this.objectClass("Counter"), { publish: ["count"] });
  start() {
    this.Counter.create({}, { id: "${timing}" });
    this.schedule(3);
  }
  step() {
    this.Counter.owned[0].count++;
    if (this.due.length > 0) this.schedule(3);
  }
}`;

/** Loses every update that a slow viewer may lose. */
function withoutTimedUpdates(link) {
  const listen = link.listen.bind(link);
  const isKept = ({ name, args }) => name !== "reflectBatch" || args[2] === undefined;
  link.listen = ({ receive, lost }) => listen({ receive: (frame) => receive(frame.filter(isKept)), lost });
  return link;
}

test.each([
  ["at its last step", 30],
  ["when it is stopped", 1e6],
])("a viewer that loses updates has every last value of a run that ends %s", async (_, steps) => {
  const cwd = folder({
    "counter.xml": FOM,
    "events.ts": counter("events"),
    "stepped.ts": counter("stepped"),
    "scenario.xml": `<scenario name="counting" steps="${steps}" step="1 s" paused="true"><fom file="counter.xml"/>
      <federate name="events" file="events.ts"/><federate name="stepped" file="stepped.ts"/></scenario>`,
  });
  const run = startFusim(["run", "--headless", "--fps", "200"], { cwd });
  const [, address] = await run.prints(/listens at (\S+)/);
  let last;
  class Last extends Viewer {
    frame() {
      const { status, currentStep } = this.run;
      const { all } = this.classes.get("HLAobjectRoot.Counter");
      last = { status, currentStep, counts: all.map(({ count }) => count) };
      if (status === "Paused" && all.length === 2) this.resume();
      if (status === "Running" && currentStep > 40) this.request("FusimStop");
    }
  }
  const link = withoutTimedUpdates(await connectRti(address));
  await runViewer({ link, federation: "counting", name: "last", launched: false, say() {} }, Last);

  const step = last.currentStep;
  expect(step).toBeGreaterThanOrEqual(30);
  expect(last).toMatchObject({ status: "Finished", counts: [Math.floor(step / 3), step] });
  expect(await run.done).toMatchObject({ code: 0 });
});

test("an event-driven federate that hears its grants does not end with values from its first idle moment", async () => {
  const woken = `import { Federate } from "fusim";
export default class extends Federate {
  static timing = "events";
  callbacks = { timeAdvanceGrant() {} };
  Counter = this.objects(this.objectClass("Counter"), { publish: ["count"], subscribe: ["count"] });
  start() {
    this.Counter.create({}, { id: "events" });
  }
  step() {
    this.Counter.owned[0].count++;
  }
}`;
  const cwd = folder({
    "counter.xml": FOM,
    "events.ts": woken,
    "stepped.ts": counter("stepped"),
    "scenario.xml": `<scenario name="counting" steps="20" step="1 s" paused="true"><fom file="counter.xml"/>
      <federate name="events" file="events.ts"/><federate name="stepped" file="stepped.ts"/></scenario>`,
  });
  const run = startFusim(["run", "--headless", "--fps", "50"], { cwd });
  const [, address] = await run.prints(/listens at (\S+)/);
  const counts = [];
  class Counts extends Viewer {
    frame() {
      const { all } = this.classes.get("HLAobjectRoot.Counter");
      counts.push(all[0]?.count ?? 0);
      if (this.run.status === "Paused" && all.length === 2) this.resume();
    }
  }
  const link = await connectRti(address);
  await runViewer({ link, federation: "counting", name: "counts", launched: false, say() {} }, Counts);

  expect(counts.at(-1)).toBeGreaterThan(10);
  expect(counts.at(-1)).toBe(Math.max(...counts));
  expect(await run.done).toMatchObject({ code: 0 });
});
