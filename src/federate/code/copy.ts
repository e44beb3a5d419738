import { evaluateCode } from "./evaluate.js";
import { closureKey, ModelScope, privateFields, type Evaluated } from "./scope.js";
import { OwnCode, Snapshot, sourceOf } from "./snapshot.js";

/** Compiled modules, by the text that names them in the scenario. */
export type CompiledModules = readonly (readonly [file: string, code: string])[];

const KEPT_COPIES = 256;
/** Copies whose variables can all be seen, the latest last. */
const kept: CodeCopy[] = [];

/** One evaluation of a federate's modules, with variables of its own. */
export class CodeCopy {
  readonly exports = new Map<string, unknown>();
  /** The variables as they were after the evaluation. */
  readonly snapshot: Snapshot;
  /** The versions of behaviours and rule modules that were swapped in. */
  readonly swapped: CodeCopy[] = [];
  readonly hasPackages: boolean;
  /** Whether the seed has left no trace in it. */
  readonly suitsAnySeed: boolean;
  isTaken = false;
  readonly #closures: ReadonlySet<string>;

  constructor(
    readonly modules: CompiledModules,
    readonly scope: ModelScope,
    evaluated: readonly Evaluated[],
  ) {
    const roots = new Map<string, object>();
    evaluated.forEach(({ exported, read, write }, index) => {
      const [[file], variables] = [modules[index], {}];
      privateFields.set(variables, { read, write: (_, name, value) => write(name, value) });
      roots.set(file, variables);
      this.exports.set(file, exported);
    });
    this.snapshot = new Snapshot(new OwnCode(modules.map(([, code]) => code)), roots);
    this.#closures = new Set(evaluated.flatMap(({ closures }) => closures));
    this.hasPackages = evaluated.some(({ hasPackages }) => hasPackages);
    this.suitsAnySeed = !scope.hasDrawn;
  }

  /** Whether a function holds values that cannot be seen. */
  isClosure(code: object): boolean {
    const source = sourceOf(code);
    return this.#closures.has(closureKey(source)) || source === "function () { [native code] }";
  }

  get showsAll(): boolean {
    const { code, entries } = this.snapshot;
    return [...entries.keys()].every((each) =>
      typeof each === "function" ? !this.isClosure(each) : code.shows(each) || each instanceof RegExp || isCodec(each),
    );
  }
}

function isCodec(object: object): boolean {
  return "read" in object && "write" in object && "boundary" in object;
}

/**
 * A copy that is as good as new. New classes make V8 compile their code again, which would slow a sweep of short runs,
 * so an earlier copy serves if it can be shown that nothing in it has changed.
 */
export async function freshCopy(modules: CompiledModules, owner: string, seed?: number): Promise<CodeCopy> {
  const index = kept.findLastIndex(
    (each) =>
      !each.isTaken &&
      each.scope.name === owner &&
      each.modules.length === modules.length &&
      each.modules.every(([file, code], at) => file === modules[at][0] && code === modules[at][1]),
  );
  if (index >= 0 && isAsNew(kept[index])) return kept[index];
  if (index >= 0) kept.splice(index, 1);

  const scope = new ModelScope(owner, seed);
  const evaluated = [];
  for (const [file, code] of modules) evaluated.push(await evaluateCode(code, file, scope));
  const copy = new CodeCopy(modules, scope, evaluated);
  // Through a package, a module may have read a file that changes.
  if (copy.suitsAnySeed && !copy.hasPackages && copy.showsAll && kept.push(copy) > KEPT_COPIES) kept.shift();
  return copy;
}

function isAsNew({ snapshot, swapped, scope }: CodeCopy): boolean {
  return swapped.length === 0 && scope.outside === undefined && snapshot.isUnchanged;
}

/** A federate's code, which gives each run a copy for itself. */
export class ModelCode {
  #isUsed = false;

  /** `first` was made before the seed was known. */
  constructor(readonly first: CodeCopy) {}

  /** Set the copy's `isTaken` to false when the run is over. */
  async take(seed: number): Promise<CodeCopy> {
    const { modules, scope, suitsAnySeed } = this.first;
    const isNew = !this.#isUsed && suitsAnySeed && !kept.includes(this.first) && isAsNew(this.first);
    this.#isUsed = true;
    let copy = isNew ? this.first : undefined;
    while (!copy || copy.isTaken) copy = await freshCopy(modules, scope.name, seed);
    copy.isTaken = true;
    return copy;
  }
}

/** The copy that each running federate has, by its `LiveChanges`. */
export const copies = new WeakMap<object, CodeCopy>();

/** Runs a swapped-in module beside a federate's others, and returns its default export. */
export async function loadSwap(live: object, file: string, code: string): Promise<unknown> {
  const { scope, swapped } = copies.get(live)!;
  const copy = new CodeCopy([[file, code]], scope, [await evaluateCode(code, file, scope)]);
  swapped.push(copy);
  return copy.exports.get(file);
}
