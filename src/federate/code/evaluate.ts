import { pathToFileURL } from "node:url";
import { UserError } from "../../diagnostics/diagnostic.js";
import { builtFile } from "../../system/installation.js";
import { ModelScope, type Evaluated } from "./scope.js";
import { describeFailure, rememberCode } from "../run/failure.js";

/** Compiled code imports fusim by its absolute address. Code that is stored, or sent elsewhere, has a stand-in. */
const OWN_ADDRESS = new URL(".", pathToFileURL(builtFile("index"))).href;
const STAND_IN = "fusim:";

function readdress(code: string, from: string, to: string): string {
  return ['from "', 'import "', 'import("'].reduce((text, lead) => text.replaceAll(lead + from, () => lead + to), code);
}

export function portable(code: string): string {
  return readdress(code, OWN_ADDRESS, STAND_IN);
}

interface CompiledModule {
  readonly evaluate?: (scope: ModelScope) => Promise<Evaluated>;
  readonly default?: unknown;
}

const imported = new Map<string, Promise<CompiledModule>>();

/** Runs a compiled module's body afresh. Node parses each text once. */
export async function evaluateCode(code: string, file: string, scope: ModelScope): Promise<Evaluated> {
  try {
    if (!imported.has(code)) {
      rememberCode(code);
      const text = Buffer.from(readdress(code, STAND_IN, OWN_ADDRESS)).toString("base64");
      imported.set(code, import(`data:text/javascript;base64,${text}`));
    }
    const { evaluate, default: exported } = await imported.get(code)!;
    if (evaluate) return await scope.call(() => evaluate(scope));
    // The description of a foreign behaviour, or a swap in the command log of a run of fusim 0.1.
    return { exported, hasPackages: false, closures: [], read: () => ({}), write: () => {} };
  } catch (error) {
    // A failed import names the importing module by its address, which here is all of its text.
    throw new UserError(`${file} did not load: ${describeFailure(error).replace(/data:text\/javascript\S+/g, file)}`);
  }
}

/** The default export of a compiled module, with variables of its own. */
export async function importCode(code: string, file: string, owner: string): Promise<unknown> {
  return (await evaluateCode(code, file, new ModelScope(owner))).exported;
}
