import { Places } from "./places.js";
import { wrap } from "./vector.js";

/** A cell of a grid, counted from 0. */
export interface Cell {
  readonly x: number;
  readonly y: number;
}

/** The size of a `GridSpace`, and which of its cells are neighbours. */
export interface GridShape {
  readonly width: number;
  readonly height: number;
  /** Whether it wraps round at the edges. */
  readonly periodic?: boolean;
  /** Whether a step may cross a corner, so that a cell has eight neighbours and not four. Default: true. */
  readonly diagonals?: boolean;
}

/** Keeps every cell's index exact. Empty cells take no memory. */
const MAX_SIDE = 10_000_000;
const STRAIGHT = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
];
const DIAGONAL = [
  [1, 1],
  [-1, 1],
  [-1, -1],
  [1, -1],
];

/** A space of square cells, each of which holds any number of agents. */
export class GridSpace<Agent> extends Places<Cell, Agent> {
  readonly width: number;
  readonly height: number;
  readonly #periodic: boolean;
  readonly #moves: readonly number[][];

  constructor({ width, height, periodic = false, diagonals = true }: GridShape) {
    super();
    if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_SIDE))
      throw new RangeError(`A grid's sides must be whole numbers from 1 to ${MAX_SIDE}, not ${width} and ${height}.`);
    this.width = width;
    this.height = height;
    this.#periodic = periodic;
    this.#moves = diagonals ? [...STRAIGHT, ...DIAGONAL] : STRAIGHT;
  }

  /** Every cell, row by row. */
  *places(): Generator<Cell> {
    for (let index = 0; index < this.width * this.height; index++) yield this.placeAt(index);
  }

  /** @internal */
  protected indexOf({ x, y }: Cell): number {
    const index = Number.isInteger(x) && Number.isInteger(y) ? this.#find(x, y) : -1;
    if (index < 0) throw new RangeError(`A grid of ${this.width} by ${this.height} has no cell (${x}, ${y}).`);
    return index;
  }

  /** @internal */
  protected placeAt(index: number): Cell {
    return { x: index % this.width, y: Math.floor(index / this.width) };
  }

  /** @internal */
  protected nextTo(index: number): number[] {
    const { x, y } = this.placeAt(index);
    return this.#moves.map(([dx, dy]) => this.#find(x + dx, y + dy)).filter((next) => next >= 0);
  }

  #find(x: number, y: number): number {
    const { width, height } = this;
    if (this.#periodic) return wrap(x, width) + width * wrap(y, height);
    return x >= 0 && x < width && y >= 0 && y < height ? x + width * y : -1;
  }
}
