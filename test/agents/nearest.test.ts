import { expect, test } from "vitest";
import { Federate, nearest } from "fusim";
import { simulate } from "fusim/testing";

test("nearest in `all` follows moves and deaths, and gives what a scan gives", async () => {
  const [found, scanned] = [[], []];
  class Swarm extends Federate {
    Fish = this.objects(this.objectClass("Fish"), { publish: ["position"], subscribe: ["position"] });
    place = () => ({ x: this.random.integer(0, 20), y: this.random.integer(0, 20) });
    start() {
      for (let id = 0; id < 100; id++) this.Fish.create({ position: this.place() }, { id });
    }
    step() {
      const { all, owned } = this.Fish;
      for (const fish of owned) {
        const point = { ...this.place(), z: Number(fish.id) % 5 ? 0 : 1 };
        found.push(nearest(all, point).id);
        scanned.push(nearest(all.values(), point).id);
        fish.position = this.place();
      }
      if (this.time === 2) this.Fish.delete(owned[0]);
    }
  }
  const foms = [new URL("../../foms/fish.xml", import.meta.url)];
  await simulate({ foms, federates: { swarm: Swarm }, steps: 5, set: { step: "1 s" } });
  expect(found).toHaveLength(498);
  expect(found).toEqual(scanned);
});

test("nearest searches a split class whose positions the model reads too", async () => {
  const found = [];
  class Swarm extends Federate {
    Fish = this.objects(this.objectClass("Fish"), { publish: ["position"], subscribe: ["position"] });
    constructor() {
      super();
      this.Fish.split(() => ({ sight: 2 }));
    }
    start() {
      for (let id = this.part.index; id < 100; id += 2) this.Fish.create({ position: { x: id, y: 0 } }, { id });
    }
    step() {
      this.Fish.read("position");
      for (const { id, position } of this.Fish.owned) found.push(nearest(this.Fish.nearby, position).id === id);
    }
  }
  const foms = [new URL("../../foms/fish.xml", import.meta.url)];
  await simulate({ foms, federates: { swarm: Swarm }, steps: 2, set: { step: "1 s", "swarm.federates": 2 } });
  expect(found).toEqual(Array(200).fill(true));
});
