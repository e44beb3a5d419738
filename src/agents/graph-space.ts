import { priorityQueue } from "../system/priority-queue.js";
import { Places } from "./places.js";
import { EdgeLists, type SavedEdges } from "./spaces/edge-lists.js";

/** The nodes and edges of a `GraphSpace`. */
export interface GraphShape<Node> {
  /** Those that the edges name need not be listed. A number stands for that many nodes, numbered from 0. */
  readonly nodes?: Iterable<Node> | number;
  /** An edge without a weight has 1. */
  readonly edges?: Iterable<readonly [from: Node, to: Node, weight?: number]>;
  /** Whether an edge leads one way only. */
  readonly directed?: boolean;
}

const MAX_NODES = 20_000_000;

/** A space of named nodes and the edges between them. Both keep the order in which they were given. */
export class GraphSpace<Agent, Node extends string | number = string> extends Places<Node, Agent> {
  readonly directed: boolean;
  /** @internal An edge that leads both ways is here twice. */
  readonly lists: EdgeLists;
  /** @internal Counts the changes to the edges. */
  changes = 0;
  /** The first so many nodes are their own indices. */
  readonly #numbered: number;
  readonly #nodes: Node[] = [];
  readonly #indices = new Map<Node, number>();

  constructor({ nodes = [], edges = [], directed = false }: GraphShape<Node>) {
    super();
    this.directed = directed;
    this.#numbered = typeof nodes === "number" ? nodes : 0;
    if (!(Number.isInteger(this.#numbered) && this.#numbered >= 0 && this.#numbered <= MAX_NODES))
      throw new RangeError(`A network has a whole number of nodes up to ${MAX_NODES}, not ${nodes}.`);
    if (typeof nodes !== "number") for (const node of nodes) this.#add(node);
    const given = Array.from(edges, ([from, to, weight = 1]) => [this.#add(from), this.#add(to), checked(weight)]);
    this.lists = new EdgeLists(this.size);
    const seen = new Set<number>();
    for (const [from, to, weight] of given) {
      const key = directed || from < to ? from * this.size + to : to * this.size + from;
      if (seen.size < seen.add(key).size) this.addEdge(from, to, weight);
    }
  }

  get size(): number {
    return this.#numbered + this.#nodes.length;
  }

  /** Every node. */
  *places(): IterableIterator<Node> {
    for (let index = 0; index < this.size; index++) yield this.placeAt(index);
  }

  /** Every edge, once. */
  *edges(): Generator<[from: Node, to: Node, weight: number]> {
    const { first, next, to, weight } = this.lists;
    for (let from = 0; from < this.size; from++)
      for (let edge = first[from]; edge > 0; edge = next[edge])
        if (this.directed || from <= to[edge]) yield [this.placeAt(from), this.placeAt(to[edge]), weight[edge]];
  }

  /** Adds an edge, or changes its weight. */
  link(from: Node, to: Node, weight = 1): void {
    const [start, end, { lists }] = [this.indexOf(from), this.indexOf(to), this];
    const edge = lists.find(start, end);
    checked(weight);
    this.changes++;
    if (edge === 0) return this.addEdge(start, end, weight);
    lists.weight[edge] = weight;
    if (!this.directed) lists.weight[lists.find(end, start)] = weight;
  }

  /** Removes an edge, if there is one. */
  unlink(from: Node, to: Node): void {
    const [start, end] = [this.indexOf(from), this.indexOf(to)];
    this.changes++;
    this.lists.remove(start, end);
    if (!this.directed) this.lists.remove(end, start);
  }

  /** The weight of an edge. Undefined if there is none. */
  weight(from: Node, to: Node): number | undefined {
    const edge = this.lists.find(this.indexOf(from), this.indexOf(to));
    return edge > 0 ? this.lists.weight[edge] : undefined;
  }

  /** The way of the least total weight, without `from` and with `to`. Undefined if there is none. */
  shortestPath(from: Node, to: Node): Node[] | undefined {
    const [start, goal, { lists }] = [this.indexOf(from), this.indexOf(to), this];
    const best = new Map([[start, { length: 0, before: start, isDone: false }]]);
    const waiting = priorityQueue<number>();
    for (let node: number | undefined = start; node !== goal; node = waiting.pop()) {
      if (node === undefined) return undefined;
      const here = best.get(node)!;
      if (here.isDone) continue;
      here.isDone = true;
      for (let edge = lists.first[node]; edge > 0; edge = lists.next[edge]) {
        if (lists.weight[edge] < 0) throw new RangeError("A shortest path needs weights of 0 or more.");
        const length = here.length + lists.weight[edge];
        if (length >= (best.get(lists.to[edge])?.length ?? Infinity)) continue;
        best.set(lists.to[edge], { length, before: node, isDone: false });
        waiting.push(lists.to[edge], length);
      }
    }
    const way: Node[] = [];
    for (let node = goal; node !== start; node = best.get(node)!.before) way.push(this.placeAt(node));
    return way.reverse();
  }

  /** @internal Adds an edge that is known to be new, while the graph is made. */
  addEdge(from: number, to: number, weight = 1): void {
    this.lists.add(from, to, weight);
    if (!this.directed && from !== to) this.lists.add(to, from, weight);
  }

  /** @internal */
  indexOf(node: Node): number {
    const index = this.#isNumbered(node) ? node : this.#indices.get(node);
    if (index === undefined) throw new RangeError(`The graph has no node ${JSON.stringify(node)}.`);
    return index;
  }

  /** @internal */
  placeAt(index: number): Node {
    return index < this.#numbered ? (index as Node) : this.#nodes[index - this.#numbered];
  }

  /** @internal */
  override offsetsAround(index: number, steps: number): ArrayLike<number> {
    if (steps !== 1) return super.offsetsAround(index, steps);
    const { first, next, to } = this.lists;
    const offsets = [];
    for (let edge = first[index]; edge > 0; edge = next[edge]) if (to[edge] !== index) offsets.push(to[edge] - index);
    return offsets;
  }

  /** @internal */
  $save(): SavedEdges | undefined {
    return this.changes > 0 ? structuredClone({ ...this.lists }) : undefined;
  }

  /** @internal */
  $load(saved: SavedEdges): void {
    this.changes++;
    Object.assign(this.lists, saved);
  }

  /** @internal */
  protected nextTo(index: number): number[] {
    return Array.from(this.offsetsAround(index, 1), (offset) => index + offset);
  }

  #isNumbered(node: Node): node is Node & number {
    return typeof node === "number" && node >>> 0 === node && node < this.#numbered;
  }

  #add(node: Node): number {
    if (!this.#isNumbered(node) && !this.#indices.has(node))
      this.#indices.set(node, this.#numbered + this.#nodes.push(node) - 1);
    return this.indexOf(node);
  }
}

function checked(weight: number): number {
  if (!Number.isFinite(weight)) throw new RangeError(`An edge's weight must be a number, not ${weight}.`);
  return weight;
}
