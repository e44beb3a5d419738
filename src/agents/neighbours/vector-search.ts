import { COUNT, HEADINGS, placeOf, type RangeSearch, squareOf, type Viewpoint, WIDTH } from "./bodies.js";
import type { SearchKernel } from "./kernel.js";
import { JOB } from "./threads.js";
import { Tiles } from "./tiles.js";
import { INNER_EDGE, LIMITED_VIEW, LISTS, PERIODIC, THREE_DIMENSIONS, withZone } from "./variants.js";

/** Places and sizes in bytes. search.wat describes the layout. The outsider comes before the bodies, as number -1. */
const QUESTION = 192;
const ANSWER = 256;
const BODIES = 384;
const JOB_QUESTION = JOB + 64;
/** A list of 2,048 bytes is added up, but its last agent may see everyone. */
const scratchFor = (count: number): number => aligned(2176 + 3 * count);
const CHUNK = 512;

/** A larger block is quicker, since more of its agents share a tile, but its totals take more memory. */
const MAX_BLOCK_BITS = 17;
/** With fewer agents, waking a thread costs more than it saves. */
const LEAST_FOR_THREADS = 4096;

/** What a batch adds up: these parts of those with `inner < distance <= outer`. */
export interface BatchZone {
  readonly inner: number;
  readonly outer: number;
  readonly parts: number;
}

const aligned = (bytes: number): number => (bytes + 63) & ~63;

/** A crowd in the kernel's memory. It is searched for one agent at a time, or for a block of them in a batch. */
export class VectorSearch implements RangeSearch {
  numbers: Float64Array;
  /** The numbers that each agent has in a batch. */
  width = 0;
  /** A batch has the agents of a block: those whose indices differ only in so many bits. */
  blockBits = MAX_BLOCK_BITS;
  readonly #view: Viewpoint;
  readonly #kernel: SearchKernel;
  readonly #tiles: Tiles;
  #isLoaded = false;
  #generation = -1;
  #capacity = 0;
  #header = 0;
  #homes = 0;
  #order = 0;
  #sizes = 0;
  #members = 0;
  #results = 0;
  #scratch = 0;
  #threads = 1;
  #zones: readonly BatchZone[] = [];
  #zoneCount = 0;

  constructor(view: Viewpoint, kernel: SearchKernel) {
    this.#view = view;
    this.#kernel = kernel;
    this.#tiles = new Tiles(view.bodies);
    this.numbers = kernel.numbers;
  }

  /** Whether what it has added up is still there. */
  get isIntact(): boolean {
    return this.#generation === this.#kernel.generation;
  }

  /** The bodies have changed. Batches will add up the zones that the list has now. */
  reset(zones: readonly BatchZone[], mayUseThreads: boolean): void {
    const { count, dimensions } = this.#view.bodies;
    this.#isLoaded = false;
    this.#zones = zones;
    this.#zoneCount = zones.length;
    this.#threads = mayUseThreads && zones.length > 0 && count >= LEAST_FOR_THREADS ? this.#kernel.threads : 1;
    // With threads there are four to eight blocks, so that one is read while the next is made.
    this.blockBits = this.#threads > 1 ? Math.min(MAX_BLOCK_BITS, 29 - Math.clz32(count)) : MAX_BLOCK_BITS;
    this.width = 0;
    for (let k = 0; k < zones.length; k++) this.width += placeOf(WIDTH, zones[k].parts, dimensions);
  }

  /** Makes ready for searches of this radius. Returns false if the totals of earlier batches are lost. */
  prepare(radius: number): boolean {
    const tiles = this.#tiles;
    if (this.#isLoaded && this.isIntact && radius <= tiles.radius) return true;
    tiles.plan(!this.#isLoaded ? radius : radius > tiles.radius ? Math.max(radius, 1.5 * tiles.radius) : tiles.radius);
    this.#load();
    return false;
  }

  add(inner: number, outer: number, sum: number): number {
    this.#search(inner, outer, withZone(0, 0, sum | HEADINGS | COUNT | INNER_EDGE), this.#header + ANSWER);
    return (this.#header + ANSWER) >> 3;
  }

  list(inner: number, outer: number): number[] {
    const { words } = this.#kernel;
    const end = this.#search(inner, outer, withZone(LISTS, 0, INNER_EDGE), this.#members);
    const bodies = this.#header + BODIES;
    const bodyBytes = 8 * this.#view.bodies.stride;
    const found = [];
    for (let at = this.#members; at < end; at += 4) found.push(((words[at >> 2] - bodies) / bodyBytes) | 0);
    return found;
  }

  /**
   * Adds up the zones of a block's agents, and returns where in `numbers` the first one's totals are. Other threads
   * then go on with the next block. `follows` says that the last call was for the block before.
   */
  batch(block: number, follows: boolean): number {
    const isShared = this.#threads > 1;
    if (!(isShared && follows)) this.#start(block);
    this.#kernel.finish();
    if (isShared && (block + 1) << this.blockBits < this.#view.bodies.count) this.#start(block + 1);
    return this.#resultsOf(block) >> 3;
  }

  #search(inner: number, outer: number, variant: number, out: number): number {
    const { index, outsider, bodies } = this.#view;
    const { numbers } = this;
    const header = this.#header;
    const eye = header + BODIES + 8 * bodies.stride * index;
    if (index < 0) for (let k = 0; k < bodies.stride; k++) numbers[(eye >> 3) + k] = outsider[k];
    const flags = this.#ask(header + QUESTION, outer);
    writeZone(numbers, header + QUESTION, 0, inner, outer);
    return this.#kernel.variants.get(variant + flags).search(header, header + QUESTION, this.#scratch, eye, out);
  }

  /** Writes a question but for its zones, and returns the flags of its variant. */
  #ask(question: number, radius: number): number {
    const { edge, bodies } = this.#view;
    const { words, bytes, numbers } = this.#kernel;
    for (let axis = 0; axis < bodies.dimensions; axis++) {
      const reach = (words[(question >> 2) + axis] = this.#tiles.reach(radius, axis));
      bytes[question + 16 + axis] = Math.min(255, 2 * reach);
    }
    numbers[(question + 24) >> 3] = edge;
    numbers[(question + 32) >> 3] = radius;
    const space = (bodies.dimensions === 3 ? THREE_DIMENSIONS : 0) | (bodies.isPeriodic ? PERIODIC : 0);
    return space | (edge > -Infinity ? LIMITED_VIEW : 0);
  }

  #resultsOf(block: number): number {
    return this.#results + ((this.#threads > 1 ? block & 1 : 0) << this.blockBits) * 8 * this.width;
  }

  #start(block: number): void {
    const kernel = this.#kernel;
    const { numbers, words } = kernel;
    const zones = this.#zones;
    const first = block << this.blockBits;
    const count = Math.min(1 << this.blockBits, this.#view.bodies.count - first);
    kernel.finish();
    this.#sort(first, first + count);
    let at = (JOB + 24) >> 2;
    words[at++] = this.#header;
    words[at++] = this.#order;
    words[at++] = count;
    words[at++] = first;
    words[at++] = this.#resultsOf(block);
    words[at++] = 8 * this.width;
    words[at++] = this.#scratch;
    words[at] = scratchFor(this.#view.bodies.count);
    let variant = 0;
    let radius = 0;
    for (let k = 0; k < this.#zoneCount; k++) {
      const { inner, outer, parts } = zones[k];
      writeZone(numbers, JOB_QUESTION, k, inner, outer);
      variant = withZone(variant, k, inner < 0 ? parts : parts | INNER_EDGE);
      radius = Math.max(radius, outer);
    }
    kernel.start(variant + this.#ask(JOB_QUESTION, radius), Math.ceil(count / CHUNK), this.#threads);
  }

  /** Lists the indices from `first` up to `end` in the order of their tiles. */
  #sort(first: number, end: number): void {
    const { words } = this.#kernel;
    const { count } = this.#tiles;
    const homes = this.#homes >> 2;
    const next = this.#sizes >> 2;
    for (let tile = 0; tile < count; tile++) words[next + tile] = 0;
    for (let index = first; index < end; index++) words[next + (words[homes + index] >> 2)]++;
    for (let tile = 0, to = this.#order >> 2; tile < count; tile++) words[next + tile] = to += words[next + tile];
    for (let index = first; index < end; index++) words[--words[next + (words[homes + index] >> 2)]] = index;
  }

  #load(): void {
    const kernel = this.#kernel;
    const tiles = this.#tiles;
    const { values, count, dimensions, period } = this.#view.bodies;
    kernel.finish();
    const threads = this.#threads;
    const block = Math.min(count, 1 << this.blockBits);
    // It has room for each body in every tile that it can reach. Pages that stay unused take no memory.
    const apart = aligned(count * Math.min(tiles.count, 1 << dimensions) + 16);
    const starts = BODIES + aligned(8 * values.length);
    const sizes = starts + aligned(4 * tiles.count + 8);
    const homes = sizes + aligned(4 * tiles.count);
    const members = homes + aligned(4 * count);
    const entries = members + aligned(4 * count + 8);
    const bands = entries + 4 * apart;
    const order = bands + dimensions * apart;
    const results = order + aligned(4 * block);
    const scratch = results + aligned(8 * this.width * (threads > 1 ? 2 * block : block));
    const size = scratch + scratchFor(count) * threads;
    if (size > this.#capacity || !this.isIntact) {
      this.#capacity = 64 * Math.ceil(size / 50);
      this.#header = kernel.allocate(this.#capacity, this.#isLoaded && !this.isIntact);
      this.#generation = kernel.generation;
    }
    const header = this.#header;
    this.#sizes = header + sizes;
    this.#homes = header + homes;
    this.#members = header + members;
    this.#order = header + order;
    this.#results = header + results;
    this.#scratch = header + scratch;
    this.#isLoaded = true;

    const { numbers, words } = kernel;
    this.numbers = numbers;
    numbers.set(values, (header + BODIES) >> 3);
    for (let axis = 0, stride = 4; axis < 3; stride *= tiles.counts[axis++]) {
      const at = (header >> 3) + (axis < 2 ? axis : 4);
      const next = axis < 2 ? 2 : 1;
      numbers[at] = tiles.origin[axis];
      numbers[at + next] = tiles.scale[axis];
      numbers[at + 6] = period[axis] < Infinity ? period[axis] : 0;
      numbers[at + 6 + next] = 1 / period[axis];
      words[((header + 96) >> 2) + axis] = tiles.reach(tiles.radius, axis);
      words[((header + 112) >> 2) + axis] = tiles.counts[axis] - 1;
      words[((header + 128) >> 2) + axis] = stride;
    }
    let at = (header + 144) >> 2;
    words[at++] = header + BODIES;
    words[at++] = header + BODIES + 8 * values.length;
    words[at++] = header + starts;
    words[at++] = header + entries;
    words[at++] = header + bands;
    words[at++] = apart;
    words[at++] = header + homes;
    words[at] = header + starts + 4 * tiles.count + 8;
    kernel.variants.get(dimensions === 3 ? THREE_DIMENSIONS : 0).place(header);
  }
}

function writeZone(numbers: Float64Array, question: number, zone: number, inner: number, outer: number): void {
  const at = (question >> 3) + 5 + 2 * zone;
  numbers[at] = squareOf(inner);
  numbers[at + 1] = outer * outer;
}
