import { describe, expect, test } from "vitest";
import { GraphSpace, GridSpace } from "fusim";

const text = (cells) => cells.map(({ x, y }) => `${x},${y}`).join(" ");

describe("a grid", () => {
  test.each([
    [{}, 1, "1,0 0,1 1,1"],
    [{ diagonals: false }, 2, "1,0 0,1 2,0 1,1 0,2"],
    [{ diagonals: false, periodic: true }, 1, "1,0 0,1 4,0 0,3"],
    [{}, 0, ""],
  ])("%o has the cells within %i steps of its corner, the nearest first", (shape, steps, cells) => {
    expect(text(new GridSpace({ width: 5, height: 4, ...shape }).around({ x: 0, y: 0 }, steps))).toBe(cells);
  });

  test("that wraps round names no cell twice", () => {
    expect(text(new GridSpace({ width: 2, height: 1, periodic: true }).around({ x: -2, y: 7 }, Infinity))).toBe("1,0");
  });

  test("carries a glider of the Game of Life round its edges and home", () => {
    const grid = new GridSpace<{ x: number; y: number }>({ width: 6, height: 6, periodic: true });
    const glider = [
      { x: 1, y: 0 },
      { x: 2, y: 1 },
      { x: 0, y: 2 },
      { x: 1, y: 2 },
      { x: 2, y: 2 },
    ];
    let alive = glider;
    const seen = new Set();
    for (let step = 0; step < 24; step++) {
      grid.update(alive, (cell) => cell);
      alive = [...grid.places()].filter((cell) => {
        const { length } = grid.neighbours(cell);
        return length === 3 || (length === 2 && grid.at(cell).length > 0);
      });
      seen.add(text(alive));
    }
    expect(alive).toEqual(glider);
    expect(seen.size).toBe(24);
  });

  test("finds the way round a wall, or that there is none", () => {
    const grid = new GridSpace({ width: 3, height: 3, diagonals: false });
    const [from, to] = [
      { x: 0, y: 0 },
      { x: 2, y: 0 },
    ];
    expect(text(grid.route(from, to, ({ x, y }) => x !== 1 || y === 2))).toBe("0,1 0,2 1,2 2,2 2,1 2,0");
    expect(grid.route(from, to, ({ x }) => x !== 1)).toBeUndefined();
    expect(grid.route(from, from)).toEqual([]);
  });

  test("refuses what is not a cell or a size", () => {
    const grid = new GridSpace({ width: 3, height: 2 });
    expect(() => grid.at({ x: 3, y: 0 })).toThrow("A grid of 3 by 2 has no cell (3, 0).");
    expect(() => grid.update([1], () => ({ x: 0.5, y: 0 }))).toThrow("no cell (0.5, 0)");
    expect(() => grid.around({ x: 0, y: 0 }, NaN)).toThrow("0 or more");
    expect(() => new GridSpace({ width: 0, height: 2 })).toThrow("whole numbers from 1");
  });
});

describe("a graph", () => {
  const edges = [
    ["a", "c"],
    ["a", "b"],
    ["b", "d"],
    ["d", "e"],
    ["c", "e"],
    ["a", "c"],
  ] as const;

  test("keeps nodes, edges and agents in the order given", () => {
    const graph = new GraphSpace<string>({ nodes: ["island"], edges });
    graph.update(["b2", "c1", "b1", "a1", "e1"], (agent) => agent[0]);
    expect([...graph.places()]).toEqual(["island", "a", "c", "b", "d", "e"]);
    expect(graph.at("b")).toEqual(["b2", "b1"]);
    expect(graph.neighbours("a")).toEqual(["c1", "b2", "b1"]);
    expect(graph.around("a", 2)).toEqual(["c", "b", "e", "d"]);
    expect(graph.route("a", "island")).toBeUndefined();
    expect(() => graph.at("z")).toThrow('The graph has no node "z".');
  });

  test("has routes of the fewest steps, which follow one-way edges", () => {
    expect(new GraphSpace({ edges }).route("e", "a")).toEqual(["c", "a"]);
    const oneWay = new GraphSpace({ edges, directed: true });
    expect(oneWay.route("e", "a")).toBeUndefined();
    expect(oneWay.route("a", "e", (node) => node !== "c")).toEqual(["b", "d", "e"]);
  });
});
