import { createRequire } from "node:module";
import type { AnyNode, ClassBody, parse as Parse, Program } from "acorn";
import { closureKey, namesGlobal } from "../../federate/code/scope.js";

const { parse } = createRequire(import.meta.url)("acorn") as { parse: typeof Parse };

type Edit = readonly [start: number, end: number, text: string];

/** What differs from one run to the next, whatever the seed. esbuild numbers the names that clash. */
const UNREPEATABLE =
  /^(?:globalThis\.)?(?:Date\.now|performance\d*\.now|(?:process\d*\.)?hrtime\d*|process\d*\.uptime|Temporal\.Now|crypto\d*\.(?:random\w+|getRandomValues))$/;
const UNREPEATABLE_IMPORT = /^(?:hrtime|uptime|random(?:UUID|Bytes|Int|FillSync))$/;

/**
 * Puts the body of esbuild's module into a function `evaluate($fusim)`, so that it can be run any number of times, and
 * ties it to a `ModelScope`. Every line keeps its number, and so the source map stays true.
 */
export function wrapModule(text: string): string {
  const program = parse(text, { ecmaVersion: "latest", sourceType: "module" });
  const source = ({ start, end }: AnyNode): string => text.slice(start, end);
  const edits: Edit[] = text.startsWith("#!") ? [[0, 2, "//"]] : [];
  const imports: string[] = [];
  const unrepeatable = new Set(["Date"]);
  let exported = "undefined";
  for (const node of program.body) {
    if (node.type === "ImportDeclaration") {
      imports.push(source(node).replaceAll("\n", " "));
      const from = String(node.source.value).replace(/^node:/, "");
      for (const each of node.specifiers) {
        const imported = each.type === "ImportSpecifier" ? source(each.imported) : "";
        if (/^(process|crypto)$/.test(from) && UNREPEATABLE_IMPORT.test(imported)) unrepeatable.add(each.local.name);
        if (from === "perf_hooks" && imported === "performance") unrepeatable.add(`${each.local.name}.now`);
      }
    } else if (node.type === "ExportNamedDeclaration") {
      const found = node.specifiers.find((each) => source(each.exported) === "default");
      if (found) exported = source(found.local);
    } else if (node.type !== "ExportAllDeclaration") continue;
    edits.push([node.start, node.end, source(node).replace(/[^\n]/g, "")]);
  }

  const around = ({ start, end }: AnyNode, before: string): void =>
    void edits.push([start, start, before], [end, end, ")"]);
  const isMath = (node?: AnyNode | null): node is AnyNode => node?.type === "Identifier" && node.name === "Math";
  const isOwned = (node: AnyNode): boolean => /\bowned\b/.test(source(node));
  const draws = /\bMath(\.random|(?!\.))/.test(text);
  const visit = (node: AnyNode): void => {
    // `$mat` is as long as `Math`, which keeps the columns too.
    if (node.type === "VariableDeclarator" && isMath(node.init)) edits.push([node.init.start, node.init.end, "$mat"]);
    if (node.type === "MemberExpression" && isMath(node.object))
      if (node.computed || /^(random|pow)$/.test(source(node.property)))
        edits.push([node.object.start, node.object.end, "$mat"]);
    if (node.type === "ClassBody") edits.push([node.end - 1, node.end - 1, exposePrivateFields(node)]);
    if (draws && node.type === "ForOfStatement" && !node.await && isOwned(node.right))
      around(node.right, "$fusim.turns(");
    if (node.type === "CallExpression" || node.type === "NewExpression") {
      const { callee, arguments: given } = node;
      const name = callee.end - callee.start < 50 ? source(callee) : "";
      const isDateOfValue = name === "Date" && node.type === "NewExpression" && given.length > 0;
      if ((unrepeatable.has(name.split(".bigint")[0]) && !isDateOfValue) || UNREPEATABLE.test(name)) {
        around(
          node,
          `($fusim.readOutside(${JSON.stringify(`${node.type === "NewExpression" ? "new " : ""}${name}()`)}), `,
        );
        return given.forEach(visit);
      }
      const isLoop = callee.type === "MemberExpression" && /^(forEach|map|filter)$/.test(source(callee.property));
      if (draws && isLoop && isOwned(callee.object) && /Function|Identifier/.test(given[0]?.type ?? ""))
        around(given[0], "$fusim.turn(");
    }
    if (node.type === "MemberExpression" && node.end - node.start < 50 && UNREPEATABLE.test(source(node)))
      return void edits.push(
        [node.object.start, node.object.start, `$fusim.readOutside("${source(node)}", `],
        [node.object.end, node.object.end, ")"],
      );
    childrenOf(node).forEach(visit);
  };
  visit(program);

  edits.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const edited = ({ start, end }: AnyNode): string => {
    let [result, at] = ["", start];
    for (const [from, to, replacement] of edits) {
      if (from < start || to > end || (from === to && (from === start || from === end))) continue;
      result += text.slice(at, from) + replacement;
      at = to;
    }
    return result + text.slice(at, end);
  };
  const names = program.body.flatMap(declaredBy);
  const closures = closuresIn(program, new Set(names)).map((node) => closureKey(edited(node)));
  // A global variable is as far out of sight as a package's.
  const hasPackages =
    imports.some((each) => !/\/dist\/\w+\.js";$/.test(each)) || /\bimport\(/.test(text) || namesGlobal(text);
  const body = edited({ ...program, start: 0, end: text.length });
  const assign = names.map((name) => `if ($key === "${name}") ${name} = $value;`).join(" ");
  return (
    `${imports.join(" ")} export async function evaluate($fusim) { const $mat = $fusim.math; ${body}` +
    `return { exported: ${exported}, hasPackages: ${hasPackages}, closures: ${JSON.stringify(closures)}, ` +
    `read: () => ({ ${names.join(", ")} }), write: ($key, $value) => { ${assign} } }; }\n`
  );
}

function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const key in node) {
    const value = node[key as never] as AnyNode | AnyNode[] | null;
    if (typeof value !== "object" || value === null) continue;
    if (!Array.isArray(value)) {
      if (value.type) children.push(value);
    } else for (const each of value) if (each) children.push(each);
  }
  return children;
}

/** The variables that a statement or a pattern makes. */
function declaredBy(node: AnyNode): string[] {
  if (node.type === "Identifier") return [node.name];
  if (node.type === "AssignmentPattern") return declaredBy(node.left);
  if (node.type === "Property") return declaredBy(node.value);
  if (/^(VariableDeclarator|FunctionDeclaration|ClassDeclaration)$/.test(node.type))
    return declaredBy((node as { id: AnyNode }).id);
  return /^(VariableDeclaration|\w+Pattern|RestElement)$/.test(node.type) ? childrenOf(node).flatMap(declaredBy) : [];
}

/** Only code inside a class can reach its `#private` fields. */
function exposePrivateFields({ body }: ClassBody): string {
  const blocks = [false, true].map((isStatic) => {
    const names = body.flatMap((each) =>
      each.type === "PropertyDefinition" && each.key.type === "PrivateIdentifier" && each.static === isStatic
        ? `#${each.key.name}`
        : [],
    );
    if (names.length === 0) return "";
    const read = `(o) => ${names[0]} in o ? { ${names.map((name) => `"${name}": o.${name}`).join(", ")} } : {}`;
    const write = `(o, k, v) => { ${names.map((name) => `if (k === "${name}") o.${name} = v;`).join(" ")} }`;
    return ` static { $fusim.expose(${isStatic ? "this" : "this.prototype"}, ${read}, ${write}); }`;
  });
  return blocks.join("");
}

/**
 * The functions and classes that may use a variable of a function or block around them, which nothing else can reach.
 * esbuild lets no variable hide another, so the names tell.
 */
function closuresIn(program: Program, topLevel: ReadonlySet<string>): AnyNode[] {
  const closures: AnyNode[] = [];
  /** The names in the order of their use. */
  const used: string[] = [];
  /** `outer` are declared around the node. */
  const visit = (node: AnyNode, outer: readonly string[], parent?: AnyNode, ownsThis = false): void => {
    const { type } = node;
    if (type === "Identifier") return void (topLevel.has(node.name) || used.push(node.name));
    if (type === "ThisExpression") return void used.push("this");
    const [isFunction, isClass] = ["params" in node, "superClass" in node];
    const declared = "params" in node ? [...node.params.flatMap(declaredBy), ...varsIn(node)] : localsOf(node);
    // A federate can be reached in any case. An object of another class may be held only by its arrow function.
    if ("superClass" in node) ownsThis = !node.superClass;
    const inner = declared.length > 0 ? [...outer, ...declared] : outer;
    const name = "computed" in node && !node.computed ? ("key" in node ? node.key : node.property) : undefined;
    const first = used.length;
    for (const child of childrenOf(node)) if (child !== name) visit(child, inner, node, ownsThis);
    if (!isFunction && !isClass) return;
    const isArrow = type === "ArrowFunctionExpression";
    const isMethod = parent?.type === "Property" && (parent.method || parent.kind !== "init");
    const free = used.splice(first).filter((each) => outer.includes(each) || (each === "this" && isArrow));
    if (free.some((each) => each !== "this" || ownsThis)) closures.push(isMethod ? parent : node);
    used.push(...new Set(free));
  };
  visit(program, varsIn(program));
  return closures;
}

function localsOf(node: AnyNode): string[] {
  if (node.type === "CatchClause") return node.param ? declaredBy(node.param) : [];
  if (node.type === "SwitchStatement") return node.cases.flatMap(({ consequent }) => consequent.flatMap(declaredBy));
  if (!/^(BlockStatement|StaticBlock|For\w*Statement)$/.test(node.type)) return [];
  return childrenOf(node).flatMap((each) => (/Declaration$/.test(each.type) ? declaredBy(each) : []));
}

/** A `var` belongs to its whole function. */
function varsIn(node: AnyNode): string[] {
  return childrenOf(node).flatMap((each) => {
    if (each.type === "VariableDeclaration") return each.kind === "var" ? declaredBy(each) : [];
    return /Statement$|^(SwitchCase|CatchClause)$/.test(each.type) ? varsIn(each) : [];
  });
}
