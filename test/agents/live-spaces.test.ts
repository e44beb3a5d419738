import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withSight } from "../../src/agents/neighbours/query.js";
import { Random } from "../../src/agents/random.js";
import { continuous } from "../../src/agents/spaces/continuous.js";
import { Field } from "../../src/agents/spaces/field.js";
import { grid } from "../../src/agents/spaces/grid.js";
import * as generators from "../../src/agents/spaces/network-generators.js";
import { network } from "../../src/agents/spaces/network.js";
import { readNetwork } from "../../src/agents/spaces/read-network.js";
import { folder } from "../support/files.js";

/** Makes, moves and deletes agents at random, and calls `check` after each change. */
function churn(space, move, check, rounds = 400) {
  const random = (space.random = new Random(1));
  const agents = [];
  for (let round = 0; round < rounds; round++) {
    if (agents.length < 30 || (agents.length < 40 && random.chance(0.2))) {
      agents.push({ id: String(round), $store() {}, $storeCell() {} });
      space.settle(agents.at(-1), space.admitAnywhere());
    } else if (random.chance(0.15)) space.leave(agents.splice(random.integer(0, agents.length - 1), 1)[0]);
    else move(random.pick(agents), random);
    check(agents, random);
  }
}

describe("a grid", () => {
  const cases = [4, 6, 8].flatMap((neighbours) =>
    [false, true].flatMap((periodic) => [1, 2].map((capacity) => ({ neighbours, periodic, capacity }))),
  );

  test.each(cases)("follows births, moves and deaths with %o", (options) => {
    const space = grid(9, 8, options);
    const stepsOf = (a, b, [x, y]) => {
      const [dx, dy] = [b.x + x - a.x, b.y + y - a.y];
      if (options.neighbours !== 6)
        return options.neighbours === 4 ? Math.abs(dx) + Math.abs(dy) : Math.max(Math.abs(dx), Math.abs(dy));
      const slant = dx - (Math.floor((b.y + y) / 2) - Math.floor(a.y / 2));
      return Math.max(Math.abs(slant), Math.abs(dy), Math.abs(slant + dy));
    };
    const shifts = options.periodic ? [-9, 0, 9].flatMap((x) => [-8, 0, 8].map((y) => [x, y])) : [[0, 0]];
    const move = (me, random) => (random.chance(0.5) ? space.walk(me) : space.moveTo(me, space.randomEmpty()));
    churn(
      space,
      move,
      (agents, random) => {
        const [me, radius] = [random.pick(agents), random.integer(0, 5)];
        const steps = agents.map((other) =>
          Math.min(...shifts.map((each) => stepsOf(space.placeOf(me), space.placeOf(other), each))),
        );
        const expected = agents.filter((_, index) => steps[index] > 0 && steps[index] <= radius);
        expect([...space.neighbours(me, radius)].map(({ id }) => id).sort()).toEqual(
          expected.map(({ id }) => id).sort(),
        );
        expect(space.neighbours(me, radius).count()).toBe(expected.length);
        const isCrowded = (other) => space.neighbours(other).count() > 2;
        expect(space.neighbours(me, radius).count(isCrowded)).toBe(expected.filter(isCrowded).length);
        expect(space.at(space.placeOf(me)).length).toBe(steps.filter((each) => each === 0).length);
        expect(space.at(space.placeOf(me)).length).toBeLessThanOrEqual(options.capacity);
        expect(space.emptyCount).toBe(72 - new Set(agents.map((each) => space.placeOf(each))).size);
      },
      150,
    );
  });

  test("refuses a full cell, and has no empty one to give when all are taken", () => {
    const space = Object.assign(grid(1, 1, { capacity: 1 }), { random: new Random(1) });
    space.enter({}, { x: 0, y: 0 });
    expect(() => space.admit({ x: 0, y: 0 })).toThrow('The cell {"x":0,"y":0} is full');
    expect(() => space.randomEmpty()).toThrow("No cell is empty");
  });
});

test.each([{}, { shape: "periodic" }, { shape: "circle", obstacles: [{ x: 10, y: 10, radius: 3 }] }, { depth: 5 }])(
  "continuous space finds the neighbours of the moment in %o",
  (options) => {
    const space = continuous(20, 20, options);
    const move = (me, random) => (random.chance(0.8) ? space.walk(me, 1.5) : space.moveTo(me, space.randomPlace()));
    churn(space, move, (agents, random) => {
      const [me, radius] = [random.pick(agents), random.uniform(1, 6)];
      const expected = agents.filter((other) => other !== me && space.distance(me, other) <= radius);
      expect(
        space
          .neighbours(me, radius)
          .filter()
          .map(({ id }) => id),
      ).toEqual(expected.map(({ id }) => id));
      expect(space.arena.contains(space.placeOf(me))).toBe(true);
    });
  },
);

test("a continuous space can be searched as far as the deciding behaviour sees", () => {
  const space = continuous(20, 20);
  const check = ([me, ...others]) =>
    expect(withSight({ distance: 5, whose: "the behaviour" }, () => space.neighbours(me, 5).count())).toBe(
      others.filter((other) => space.distance(me, other) <= 5).length,
    );
  churn(space, (me) => space.walk(me), check, 60);
});

describe("a network", () => {
  test("finds the lightest way as edges come and go", () => {
    const space = network(4, {
      edges: [
        [0, 1, 1],
        [1, 2, 1],
        [0, 2, 5],
      ],
      directed: true,
    });
    expect([space.shortestPath(0, 2), space.route(0, 2), space.shortestPath(2, 0)]).toEqual([[1, 2], [2], undefined]);
    space.unlink(1, 2);
    expect(space.shortestPath(0, 2)).toEqual([2]);
    space.link(1, 3, 0.5);
    space.link(3, 2);
    expect(space.shortestPath(0, 2)).toEqual([1, 3, 2]);
    space.link(0, 2, 2);
    expect([space.shortestPath(0, 2), space.weight(0, 2), space.weight(1, 2)]).toEqual([[2], 2, undefined]);
  });

  test("is generated with the degrees that are asked for, and no edge twice", () => {
    const random = new Random(3);
    const made = [
      generators.randomNetwork(2500, 4, random),
      generators.smallWorldNetwork(2500, 4, 0.2, random),
      generators.scaleFreeNetwork(2500, 2, random),
      generators.latticeNetwork(50, 50, { periodic: true }),
    ];
    for (const edges of made.map((each) => each.edges())) {
      expect(Math.abs(edges.length - 5000)).toBeLessThan(200);
      expect(new Set(edges.filter(([from, to]) => from < to).map(String)).size).toBe(edges.length);
    }
    const greatest = made.map((each) => Math.max(...each.places().map((node) => each.degree(node))));
    expect(greatest.map((degree) => degree > 40)).toEqual([false, false, true, false]);
    const rewired = made[1].edges().filter(([from, to]) => to - from > 2 && to - from < 2498);
    expect(rewired.length / 5000).toBeCloseTo(0.2, 1);
  });

  test.each([
    "from,to,weight\nAnn,Bo,2.5\nBo,Cy,\nBo,Ann,2.5\n",
    "\ufeffFriends\r\nSource;Target;Weight\r\nAnn;Bo;2,5\r\n\r\nBo;Cy;1\r\n",
  ])("is read from %j", (text) => {
    const space = readNetwork(join(folder({ "edges.csv": text }), "edges.csv"));
    expect([space.names, space.edges()]).toEqual([
      ["Ann", "Bo", "Cy"],
      [
        [0, 1, 2.5],
        [1, 2, 1],
      ],
    ]);
  });
});

describe("a field", () => {
  test.each([{}, { periodic: true }, { neighbours: 4 }, { neighbours: 6 }])("spreads by its rule on %o", (options) => {
    const [space, random] = [grid(6, 4, options), new Random(1)];
    const field = new Field(space);
    field.update(() => random.next());
    const part = 0.4 / (options.neighbours ?? 8);
    const expected = space
      .places()
      .map((cell) =>
        space.around(cell).reduce((sum, other) => sum + part * (field.get(other) - field.get(cell)), field.get(cell)),
      );
    const total = field.sum();
    field.spread(0.4);
    expected.forEach((value, index) => expect(field.values[index]).toBeCloseTo(value, 12));
    field.fade(0.25);
    expect(field.sum()).toBeCloseTo(0.75 * total, 12);
  });

  test("is sampled between its cells in continuous space", () => {
    const field = new Field(continuous(20, 10), { cellSize: 2 });
    field.update((_, { x, y }) => 3 * x - y);
    expect(field.sample({ x: 7.3, y: 4.1 })).toBeCloseTo(17.8);
    expect(field.gradient({ x: 7.3, y: 4.1 })).toEqual({ x: expect.closeTo(3), y: expect.closeTo(-1), z: 0 });
    expect(field.get({ x: 20, y: 0 })).toBe(56);
    expect(() => field.add({ x: 1, y: 1 }, NaN)).toThrow("only finite numbers");
  });
});

describe("chance", () => {
  const random = new Random(5);
  const moments = (draw) => {
    const values = Array.from({ length: 20_000 }, draw);
    const mean = values.reduce((sum, each) => sum + each) / values.length;
    return [mean, values.reduce((sum, each) => sum + (each - mean) ** 2, 0) / values.length];
  };

  test.each([
    ["poisson", [0.7], 0.7, 0.7],
    ["poisson", [45], 45, 45],
    ["poisson", [1e6], 1e6, 1e6],
    ["binomial", [10, 0.3], 3, 2.1],
    ["binomial", [1e6, 0.01], 1e4, 9900],
    [
      "weighted",
      [
        [0, 5, 1],
        [3, 0, 1],
      ],
      0.25,
      0.1875,
    ],
  ])("%s(%j) has its mean and variance", (name, given, mean, variance) => {
    const found = moments(() => random[name](...given));
    expect(Math.abs(found[0] - mean)).toBeLessThan(4 * Math.sqrt(variance / 20_000));
    expect(found[1] / variance).toBeCloseTo(1, 1);
  });

  test("shuffles and samples evenly, and leaves the list alone", () => {
    const items = Object.freeze([1, 2, 3]);
    for (const draw of [() => random.shuffle(items), () => random.sample(items, 2)]) {
      const counts = {};
      for (let n = 0, key; n < 6000; n++) counts[(key = draw())] = (counts[key] ?? 0) + 1;
      expect(Object.values(counts).map((count) => Math.abs(count - 1000) < 120)).toEqual(Array(6).fill(true));
    }
    expect(() => random.sample(items, 4)).toThrow("4 of 3");
  });
});
