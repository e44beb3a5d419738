import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { UserError } from "../../diagnostics/diagnostic.js";
import { builtFile, packageRoot } from "../../system/installation.js";
import { unlessThrown } from "../../system/unless-thrown.js";
import { SearchJob } from "./threads.js";
import { SearchVariants } from "./variants.js";

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 15;
/** The body that search.wat takes in place of none. */
const NOWHERE = 8128;
const FIRST_REGION = 8192;
/** The model's own code runs on one thread, and cannot use the results of more. */
const MAX_THREADS = 8;

interface SharedMemory {
  readonly buffer: SharedArrayBuffer;
  grow(pages: number): void;
}
declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number; shared: true }) => SharedMemory;
};

/** search.wat, with the memory and the threads that the crowds of a process share. */
export class SearchKernel {
  readonly variants: SearchVariants;
  /** Views of the whole memory. It never moves, so earlier views stay good. */
  numbers!: Float64Array;
  words!: Int32Array;
  bytes!: Uint8Array;
  /** Goes up when all regions are taken back. */
  generation = 0;

  readonly #code: Uint8Array;
  readonly #memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
  readonly #job: SearchJob;
  #next = FIRST_REGION;
  #limit = 2 ** 21;
  #running = 1;
  #threads?: number;
  #isBusy = false;

  constructor(code: Uint8Array) {
    this.#code = code;
    this.variants = new SearchVariants(code, this.#memory);
    // This throws where the code cannot run.
    this.variants.get(0);
    this.#job = new SearchJob(this.#memory.buffer, this.variants);
    this.#makeViews();
    this.numbers[NOWHERE >> 3] = NaN;
    const table = new Uint16Array(this.#memory.buffer);
    for (let byte = 0; byte < 256; byte++) {
      for (let bit = 0, at = 8 * byte; bit < 8; bit++) if (byte & (1 << bit)) table[at++] = bit;
    }
  }

  /** How many threads a large crowd uses, with this one. */
  get threads(): number {
    const { FUSIM_THREADS: given } = process.env;
    if (given && !/^[1-9]\d*$/.test(given))
      throw new UserError(`FUSIM_THREADS must be a whole number from 1 up, not "${given}".`);
    return (this.#threads ??= Math.min(given ? Number(given) : availableParallelism(), MAX_THREADS));
  }

  /**
   * Returns where a new region starts. Nothing tells when a crowd is dropped, so at a limit all regions are taken back,
   * and the crowds that are left load theirs again. `wasInUse` says that one lost it within a step: the limit is too low.
   */
  allocate(size: number, wasInUse: boolean): number {
    const most = MAX_PAGES * PAGE_BYTES - PAGE_BYTES;
    if (FIRST_REGION + size > most)
      throw new UserError("The search of a crowd this large needs over the limit of 2 GiB.");
    if (wasInUse) this.#limit = Math.max(this.#limit, this.#next + size);
    this.#limit = Math.min(most, Math.max(this.#limit, FIRST_REGION + size));
    if (this.#next + size > this.#limit) {
      this.#next = FIRST_REGION;
      this.generation++;
    }
    const start = this.#next;
    this.#next += size;
    if (this.#next > this.bytes.length) {
      const wanted = Math.min(this.#limit, 2 * this.#next);
      this.#memory.grow(Math.ceil((wanted - this.bytes.length) / PAGE_BYTES));
      this.#makeViews();
    }
    return start | 0;
  }

  /** Starts the job that the memory describes. Call `finish` before its results are read, or anything is written. */
  start(variant: number, chunks: number, threads: number): void {
    if (threads === 1) {
      const functions = this.variants.get(variant);
      for (let chunk = 0; chunk < chunks; chunk++) functions.chunk(chunk, 0);
      return;
    }
    // A thread holds no socket and runs no model's code, so it can end with the process. Nothing waits for its start.
    while (this.#running < threads) {
      const workerData = { code: this.#code, memory: this.#memory, thread: this.#running++ };
      new Worker(builtFile("search-thread"), { workerData, execArgv: [] }).on("error", () => {}).unref();
    }
    this.#isBusy = true;
    this.#job.offer(variant, chunks);
  }

  finish(): void {
    if (!this.#isBusy) return;
    this.#isBusy = false;
    this.#job.finish();
  }

  #makeViews(): void {
    const { buffer } = this.#memory;
    this.numbers = new Float64Array(buffer);
    this.words = new Int32Array(buffer);
    this.bytes = new Uint8Array(buffer);
  }
}

let loaded: { kernel?: SearchKernel } | undefined;

/** The process's kernel, unless this machine cannot run it. */
export function loadKernel(): SearchKernel | undefined {
  return (loaded ??= { kernel: limitsAddressSpace() ? undefined : start() }).kernel;
}

function start(): SearchKernel | undefined {
  const code = readFileSync(join(packageRoot, "dist", "search.wasm"));
  // It throws if the processor lacks the instructions, or Node runs with --jitless.
  return unlessThrown(() => new SearchKernel(code));
}

/** A WebAssembly memory reserves 10 GB of addresses. Under a batch system's `ulimit -v`, the model may need those. */
function limitsAddressSpace(): boolean {
  return /^Max address space +\d/m.test(unlessThrown(() => readFileSync("/proc/self/limits", "latin1")) ?? "");
}
