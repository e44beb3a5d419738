import { expect, test } from "vitest";
import { Federate } from "fusim";
import { chooseTicksPerSecond } from "../../src/federate/run/timeline.js";
import { harbour, sailing, sailor, track } from "./harbour.js";

const heard = (run) => run.interactions("Horn").map(({ time, id, blasts }) => [time, id, blasts]);

test("ticks make different steps meet exactly", async () => {
  expect(chooseTicksPerSecond([1 / 30, 0.0125], 100)).toBe(3e6);
  expect(chooseTicksPerSecond([86400], 86400 * 36500)).toBe(1e3);
  const run = await harbour({ a: sailing("a"), b: sailing("b") }, 6, { step: "0.05 s", "b.step": "0.0125 s" });
  const times = track(run, "b").map(([time]) => time);
  expect(times).toEqual([...new Array(25).keys()].map((index) => index / 80));
});

test("a later phase derives values for the same time, the last step included", async () => {
  const shadow = (id, of, phase) =>
    sailor(
      {
        start() {
          this.Boat.create({}, { id });
        },
        step() {
          this.Boat.owned[0].x = 10 * this.Boat.find(of).x;
        },
      },
      { phase },
    );
  const run = await harbour({ c: shadow("c", "b", 2), b: shadow("b", "a", 1), a: sailing("a") }, 2);
  expect(track(run, "c")).toEqual([
    [0, 0],
    [1, 100],
    [2, 200],
  ]);
});

test("interactions come by time and agent, however the agents are split", async () => {
  const logs = [];
  for (const parts of [1, 3]) {
    const log = [];
    const crew = sailor({
      start() {
        for (let id = this.part.index; id < 4; id += this.part.count) this.Boat.create({}, { id });
      },
      step() {
        if (this.part.index === 0)
          log.push(this.Horn.received.map(({ sender, blasts }) => `${sender}:${blasts}`).join());
        for (const blasts of [2, 1])
          for (const from of this.Boat.owned.toReversed()) this.Horn.send({ blasts }, { from });
      },
    });
    await harbour({ crew }, 2, { "crew.federates": parts });
    logs.push(log);
  }
  expect(logs).toEqual(new Array(2).fill(["", "0:2,0:1,1:2,1:1,2:2,2:1,3:2,3:1"]));
});

test("event-driven federates wake only for events, at their exact times, beside a stepped one", async () => {
  const woke = [];
  const events = { timing: "events" };
  const caller = sailor(
    {
      start() {
        this.schedule(2.25, "second");
        this.schedule(0.5, "first");
      },
      step() {
        for (const event of this.due) this.Horn.send({ blasts: event.length }, { delay: 0.125 });
      },
    },
    events,
  );
  class Echo extends sailor({}, events) {
    // It hears no boats, so that they do not wake it.
    objects() {}
    step(dt) {
      woke.push([this.time, dt]);
      for (const { sender } of this.Horn.received) if (sender === "caller") this.Hail.send({ text: "aye" });
    }
  }
  const run = await harbour({ caller, echo: Echo, a: sailing("a") }, 3);
  expect(heard(run)).toEqual([
    [0.625, "caller", 5],
    [2.375, "caller", 6],
  ]);
  expect(run.interactions("Hail").map(({ time }) => time)).toEqual([0.625, 2.375]);
  expect(woke.filter(([, dt]) => dt > 1e-6).map(([time]) => time)).toEqual([0.625, 2.375]);
  expect(track(run, "a")).toHaveLength(4);
});

test("a delayed interaction can be retracted until its time comes", async () => {
  const results = [];
  const fickle = sailor({
    start() {
      this.state = [1, 2, 5].map((delay) => this.Horn.send({ blasts: delay }, { delay }));
    },
    step() {
      if (this.time === 2) results.push(...this.state.map((ticket) => this.Horn.retract(ticket)));
    },
  });
  expect(heard(await harbour({ fickle }, 6))).toEqual([
    [1, "fickle", 1],
    [2, "fickle", 2],
  ]);
  expect(results).toEqual([false, false, true]);
});

test("a directed interaction reaches only its target's owner", async () => {
  const got = [];
  const step = function () {
    const [own] = this.Boat.owned;
    got.push(...this.Hail.receivedBy(own).map(({ text }) => `${own.id} got ${text}`));
    if (own.id === "c") expect(this.Hail.received).toEqual([]);
    if (own.id === "a" && this.time === 0)
      for (const id of "ab") this.Hail.send({ text: id }, { to: this.Boat.find(id) });
  };
  await harbour({ a: sailing("a", { step }), b: sailing("b", { step }), c: sailing("c", { step }) }, 3);
  expect(got.sort()).toEqual(["a got a", "b got b"]);
});

test("an interaction with an area reaches only those who watch there", async () => {
  const got = [];
  const lookout = sailor({
    start() {
      this.Horn.watch({ X: [0, 10] });
    },
    step() {
      got.push(...this.Horn.received.map(({ blasts }) => blasts));
    },
  });
  const step = function () {
    if (this.time === 0) for (const X of [5, 50, 9]) this.Horn.send({ blasts: X }, { area: { X } });
  };
  await harbour({ lookout, a: sailor({ step }) }, 3);
  expect(got).toEqual([5, 9]);
});

test("federates with different end times all finish", async () => {
  const finished = [];
  const until = (id, end) =>
    sailing(id, {
      step() {
        this.Boat.owned[0].x++;
        if (this.time + 1 >= end) this.leave();
      },
      finish: () => void finished.push(id),
    });
  const run = await harbour({ a: until("a", 2), b: until("b", 99), slow: until("slow", 99) }, 5, {
    "slow.step": "3 s",
  });
  expect(finished.sort()).toEqual(["a", "b", "slow"]);
  expect(
    run
      .objects("Boat")
      .filter(({ time }) => time === 5)
      .map(({ x }) => x),
  ).toEqual([2, 5, 1]);
});

test("the master obeys start, single step, resume, frame-rate, setting and stop requests", async () => {
  const speeds = [];
  class Boat extends sailing("a") {
    parameters = this.settings({ speed: { default: 1, unit: "m/s" } });
    step() {
      speeds.push([this.parameters.speed, ...this.changedSettings]);
      this.Boat.owned[0].x++;
    }
  }
  const seen = [];
  class Controller extends sailor({}, { timing: "free" }) {
    run = this.objects(this.objectClass("FusimRun"), { subscribe: ["status", "currentStep", "frameRate"] });
    requests = Object.fromEntries(
      ["Start", "Pause", "Resume", "SingleStep", "SetFrameRate", "Set", "Send", "Stop"].map((name) => [
        name,
        this.interactions(this.interactionClass(`Fusim${name}`), { publish: true }),
      ]),
    );
    script = this.play();

    step() {
      if (this.run.all.length > 0) this.script.next();
    }

    *until(holds) {
      while (!holds(this.run.all[0])) yield;
      seen.push(this.run.all[0].currentStep);
    }

    *play() {
      const { Start, Pause, Resume, SingleStep, SetFrameRate, Set, Send, Stop } = this.requests;
      yield* this.until(({ status }) => status === "Paused");
      SingleStep.send();
      yield* this.until(({ currentStep }) => currentStep === 1);
      Set.send({ key: "a.speed", value: "no number" });
      Set.send({ key: "a.speed", value: "300 cm/s" });
      Send.send({ interaction: "Horn", parameters: '{"blasts": 4}' });
      SetFrameRate.send({ frameRate: 500 });
      yield* this.until(({ frameRate }) => frameRate === 500);
      Start.send();
      yield* this.until(({ currentStep }) => currentStep > 5);
      Pause.send();
      yield* this.until(({ status }) => status === "Paused");
      Resume.send();
      yield* this.until(({ currentStep }) => currentStep > seen[4]);
      Stop.send();
    }
  }
  const run = await harbour({ a: Boat, controller: Controller }, 1e6, { paused: true, "controller.step": "2 ms" });
  expect(seen.slice(0, 3)).toEqual([0, 1, 1]);
  expect(speeds.slice(0, 4)).toEqual([[1], [1], [3, "a.speed"], [3]]);
  expect(heard(run)).toEqual([[2, "master", 4]]);
  expect(track(run, "a").at(-1)).toEqual([speeds.length, speeds.length]);
  expect(speeds.length).toBeGreaterThan(seen[5]);
  expect(speeds.length).toBeLessThan(1e5);
});

test("an attribute that the FOM sends in receive order wakes an event-driven federate, and its own does not", async () => {
  const woke = [];
  class Line extends Federate {
    Ferry = this.objects(this.objectClass("Ferry"), { publish: ["load"] });
    start() {
      this.Ferry.create();
    }
    step() {
      this.Ferry.write("load")[0]++;
    }
  }
  class Clerk extends Federate {
    static timing = "events";
    Ferry = this.objects(this.objectClass("Ferry"), { publish: ["load"], subscribe: ["load"] });
    step() {
      woke.push(this.time);
      this.Ferry.create();
    }
  }
  await harbour({ line: Line, clerk: Clerk }, 3);
  expect(woke).toEqual([0, 1, 2, 3]);
});

test("an observer that writes is told that it may not", async () => {
  class Meddler extends sailing("a") {
    static timing = "observer";
  }
  await expect(harbour({ a: Meddler }, 2)).rejects.toThrow(/An observer only reads/);
});
