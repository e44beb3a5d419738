import { expect, test } from "vitest";
import { Federate } from "fusim";
import { harbour, sailing, sailor, track } from "./harbour.js";

test("a step reads the state at t and writes the state at t + 1", async () => {
  const seen = [];
  const step = function () {
    const [boat] = this.Boat.owned;
    boat.x += 1;
    seen.push({ time: this.time, own: boat.x, all: this.Boat.all[0].x, bulk: this.Boat.read("x")[0] });
  };
  const run = await harbour({ a: sailing("a", { step }) }, 2);
  expect(seen).toEqual([
    { time: 0, own: 1, all: 0, bulk: 0 },
    { time: 1, own: 2, all: 1, bulk: 1 },
  ]);
  expect(track(run, "a")).toEqual([
    [0, 0],
    [1, 1],
    [2, 2],
  ]);
});

test("objects come in id order, whoever owns them, through births and deaths", async () => {
  const breeder = sailor({
    start() {
      for (let id = this.part.index; id < 12; id += this.part.count)
        this.Boat.create({ x: id, label: `#${id}` }, { id });
    },
    step() {
      for (const boat of this.Boat.owned) {
        if (boat.random.chance(0.3)) this.Boat.create({ x: boat.x, label: "young" }, { parent: boat });
        if (boat.random.chance(0.25)) this.Boat.delete(boat);
        else if (boat.random.chance(0.5)) boat.x += this.Boat.indexOf(boat);
        else boat.label += "!";
      }
    },
  });
  const [one, five] = await Promise.all(
    [1, 5].map((parts) => harbour({ breeder }, 12, { "breeder.federates": parts })),
  );
  const ids = one.objects("Boat").map(({ id }) => id);
  expect(ids.slice(0, 12)).toEqual([...new Array(12).keys()].map(String));
  expect(ids.some((id) => /^\d+_1_1$/.test(id))).toBe(true);
  expect(five.objects("Boat")).toEqual(one.objects("Boat"));
});

test("a view of a superclass holds the subclass's objects too", async () => {
  const seen = [];
  class Line extends Federate {
    Ferry = this.objects(this.objectClass("Ferry"), { publish: ["x", "label", "load"] });
    start() {
      this.Ferry.create({ x: 5, load: { cars: 2, people: 9 } }, { id: "f" });
    }
    step() {
      this.Ferry.write("load")[0]++;
    }
  }
  class Pilot extends Federate {
    Boat = this.objects(this.objectClass("Boat"), { subscribe: ["x"] });
    Ferry = this.objects(this.objectClass("Ferry"), { subscribe: ["load"] });
    step() {
      seen.push([this.Boat.all.map(({ id, x }) => id + x).join(), this.Ferry.all.map(({ load }) => load)]);
    }
  }
  await harbour({ a: sailing("a"), line: Line, pilot: Pilot }, 2);
  expect(seen).toEqual([
    ["a0,f5", [{ cars: 2, people: 9 }]],
    ["a1,f5", [{ cars: 3, people: 9 }]],
  ]);
});

test("a threshold holds back small changes", async () => {
  const start = function () {
    this.Boat.create({ x: 0 }, { id: "a" });
    this.Boat.threshold("x", 2.5);
  };
  expect(track(await harbour({ a: sailing("a", { start }) }, 7), "a")).toEqual([
    [0, 0],
    [3, 3],
    [6, 6],
  ]);
});

test("an object that is handed over keeps its state and its random stream", async () => {
  const carrier = (passes) =>
    sailor({
      start() {
        if (this.part.index === 0) for (const id of [1, 2, 3]) this.Boat.create({}, { id });
      },
      step() {
        for (const boat of this.Boat.owned) {
          boat.state.trips = (boat.state.trips ?? 0) + 1;
          boat.x += boat.state.trips + boat.random.next();
          const next = `crew.${((this.part.index + Number(boat.id)) % 3) + 1}`;
          owners.add(`${boat.id}@${this.name}`);
          if (this.time === 6 && boat.id === "1") this.Boat.delete(boat);
          else if (passes) this.Boat.handOver(boat, next);
        }
      },
    });
  const owners = new Set();
  const kept = await harbour({ crew: carrier(false) }, 9, { "crew.federates": 3 });
  expect(owners.size).toBe(3);
  const passed = await harbour({ crew: carrier(true) }, 9, { "crew.federates": 3 });
  expect(owners.size).toBe(7);
  expect(passed.objects("Boat")).toEqual(kept.objects("Boat"));
});

test("each object gets its own copy of the initial state, and a taker adds what is missing", async () => {
  const seen = [];
  class Giver extends sailor({}) {
    boats = this.Boat.withState({ trips: 1, ports: [] });
    start() {
      for (const id of ["a", "b"]) this.boats.create({}, { id }).state.ports.push(id);
    }
    step() {
      for (const boat of this.boats.owned) this.boats.handOver(boat, "taker");
    }
  }
  class Taker extends sailor({}) {
    boats = this.Boat.withState({ trips: 0, fuel: 5 });
    finish() {
      seen.push(...this.boats.owned.map(({ state }) => state));
    }
  }
  await harbour({ giver: Giver, taker: Taker }, 2);
  expect(seen).toEqual(["a", "b"].map((id) => ({ trips: 1, ports: [id], fuel: 5 })));
});

test.each(["x", "label"])("a damaged %s is named with its object", async (attribute) => {
  const vandal = sailing("T72", {
    step() {
      const [object, [handle]] = this.Boat.handles(this.Boat.owned[0], attribute);
      this.rti.updateAttributeValues(object, new Map([[handle, Uint8Array.of(1)]]));
    },
  });
  const reader = sailor({
    step() {
      return this.Boat.all.map((boat) => boat[attribute]);
    },
  });
  await expect(harbour({ vandal, reader }, 4)).rejects.toThrow(`Boat.${attribute} of "T72" arrived damaged`);
});

test("a federate that watches an area sees the objects that are placed there", async () => {
  const seen = [];
  const mover = sailor({
    start() {
      this.Boat.place(this.Boat.create({ x: 8, label: "moves" }, { id: "m" }), { X: 8 });
      this.Boat.place(this.Boat.create({ x: 50, label: "moored" }, { id: "n" }), { X: 50 });
    },
    step() {
      const [boat] = this.Boat.owned;
      this.Boat.place(boat, { X: (boat.x += 1) });
    },
  });
  const lookout = sailor({
    start() {
      this.Boat.watch({ X: [10, 12] });
    },
    step() {
      seen.push(this.Boat.all.map(({ label, x }) => `${label} ${x}`).join());
      if (this.time === 4) this.Boat.watch({ X: [40, 60] });
    },
  });
  await harbour({ mover, lookout }, 8);
  expect(seen).toEqual(["", "", "moves 10", "moves 11", "", "", "moored 50", "moored 50"]);
});

test.each([
  [(self) => (self.Boat.all[0].x = 1), /Boat.x is read-only here/],
  [(self) => (self.Boat.owned[0].x = "far"), /Boat.x cannot take this value/],
  [(self) => (self.Boat.owned[0].label = 3), /Boat.label cannot take this value/],
  [(self) => self.Boat.create({ y: 1 }), /no attribute "y"/],
  [(self) => self.Boat.create({}, { id: "a" }), /with the id "a" already/],
  [(self) => self.Boat.read("label"), /no bulk view/],
  [(self) => self.Boat.handOver({ id: "a" }, "b"), /no federate "b"/],
  [(self) => self.Boat.watch({ Y: 1 }), /no dimension "Y"/],
  [(self) => self.reject("speed", "too slow"), /a.speed: too slow/],
  [(self) => self.settings({ count: 25 }), /must be declared as { default: 25 }/],
  [(self) => self.settings({ size: { default: 1, units: "m" } }), /has "units"/],
  [(self) => self.settings({ step: { default: 1 } }), /has the setting "step" already/],
  [(self) => self.time === 0 && self.Boat.handOver({ id: "a" }, "fusim-recorder"), /must publish and subscribe/],
  [(self) => self.Horn.send({ blast: 1 }), /no parameter "blast"/],
  [(self) => self.Boat.owned.map((boat) => [self.Boat.delete(boat), boat.x]), /has been deleted/],
])("a mistake names its cause: %s", async (mistake, cause) => {
  const step = function () {
    mistake(this);
  };
  await expect(harbour({ a: sailing("a", { step }) }, 2)).rejects.toThrow(cause);
});

test("two federates cannot create the same id", async () => {
  await expect(harbour({ a: sailing("x"), b: sailing("x") }, 2)).rejects.toThrow(/Boat#x/);
});

test("ids stay short and distinct over any number of generations", async () => {
  const step = function () {
    const [parent] = this.Boat.owned;
    this.Boat.create({}, { parent });
    this.Boat.delete(parent);
  };
  const ids = (await harbour({ a: sailing("a", { step }) }, 600)).objects("Boat").map(({ id }) => id);
  expect(new Set(ids).size).toBe(601);
  expect(Math.max(...ids.map(({ length }) => length))).toBeLessThanOrEqual(48);
});
