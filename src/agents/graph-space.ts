import { Places } from "./places.js";

/** The nodes and edges of a `GraphSpace`. */
export interface GraphShape<Node> {
  /** Those that the edges name need not be listed. */
  readonly nodes?: Iterable<Node>;
  readonly edges?: Iterable<readonly [from: Node, to: Node]>;
  /** Whether an edge leads one way only. */
  readonly directed?: boolean;
}

/** A space of named nodes and the edges between them. Both keep the order in which they were given. */
export class GraphSpace<Agent, Node extends string | number = string> extends Places<Node, Agent> {
  readonly #nodes: Node[] = [];
  readonly #indices = new Map<Node, number>();
  readonly #edges: number[][] = [];

  constructor({ nodes = [], edges = [], directed = false }: GraphShape<Node>) {
    super();
    for (const node of nodes) this.#add(node);
    for (const [from, to] of edges) {
      const [start, end] = [this.#add(from), this.#add(to)];
      this.#edges[start].push(end);
      if (!directed) this.#edges[end].push(start);
    }
  }

  /** Every node. */
  places(): IterableIterator<Node> {
    return this.#nodes.values();
  }

  /** @internal */
  protected indexOf(node: Node): number {
    const index = this.#indices.get(node);
    if (index === undefined) throw new RangeError(`The graph has no node ${JSON.stringify(node)}.`);
    return index;
  }

  /** @internal */
  protected placeAt(index: number): Node {
    return this.#nodes[index];
  }

  /** @internal */
  protected nextTo(index: number): number[] {
    return this.#edges[index];
  }

  #add(node: Node): number {
    if (!this.#indices.has(node)) {
      this.#indices.set(node, this.#nodes.push(node) - 1);
      this.#edges.push([]);
    }
    return this.indexOf(node);
  }
}
