import { UserError } from "../diagnostics/diagnostic.js";
import { didYouMean } from "../diagnostics/suggest.js";
import { sameName } from "../settings/section.js";

/** Rule modules one after another, or as branches that all start from the same state. */
export type Tree<Leaf> =
  | { readonly module: Leaf }
  | { readonly sequence: readonly Tree<Leaf>[] }
  | { readonly branches: readonly Tree<Leaf>[] };

const MAX_NESTING = 32;

/** Reads an order such as `movement (combat | healing) deaths`, or throws a `UserError` that gives the cause. */
export function parseOrder(text: string, modules: readonly string[]): Tree<string> {
  const words = (text.match(/[()|]|[^\s,()|]+/g) ?? []).reverse();
  const used = new Set<string>();

  const moduleNamed = (word: string): Tree<string> => {
    const module = modules.find((each) => sameName(each, word));
    if (!module) {
      const hint = didYouMean(word, modules) ?? `There are: ${modules.join(", ") || "none"}`;
      throw new UserError(`there is no rule module "${word}". ${hint}`);
    }
    if (used.has(module)) throw new UserError(`it names "${module}" twice`);
    used.add(module);
    return { module };
  };

  const group = (depth: number): Tree<string> => {
    if (depth > MAX_NESTING) throw new UserError(`its brackets are nested more than ${MAX_NESTING} deep`);
    const branches: Tree<string>[][] = [[]];
    for (let word; (word = words.pop()) !== (depth > 0 ? ")" : undefined);) {
      if (word === undefined || word === ")") throw new UserError("its brackets do not match");
      if (word === "|") branches.push([]);
      else branches.at(-1)!.push(word === "(" ? group(depth + 1) : moduleNamed(word));
    }
    if (branches.length === 1) return { sequence: branches[0] };
    if (branches.some((each) => each.length === 0)) throw new UserError('a "|" needs a module on each side');
    return { branches: branches.map((sequence) => ({ sequence })) };
  };
  return group(0);
}

export function mapTree<A, B>(tree: Tree<A>, change: (leaf: A) => B): Tree<B> {
  if ("module" in tree) return { module: change(tree.module) };
  if ("sequence" in tree) return { sequence: tree.sequence.map((each) => mapTree(each, change)) };
  return { branches: tree.branches.map((each) => mapTree(each, change)) };
}

export function leavesOf<Leaf>(tree: Tree<Leaf>): Leaf[] {
  if ("module" in tree) return [tree.module];
  return ("sequence" in tree ? tree.sequence : tree.branches).flatMap(leavesOf);
}
