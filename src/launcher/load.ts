import { UserError } from "../diagnostics/diagnostic.js";
import type { FederateClass } from "../federate/federate.js";
import type { Plugins } from "../federate/run/context.js";
import { describeFailure, rememberCode } from "../federate/run/failure.js";
import { builtInFederates } from "../federates/built-in.js";

/** All the code that one federate needs. It is plain data, so that it can go to another process. */
export interface Program {
  /** The text by which the scenario names the federate's file, or else the built-in federate's name. */
  readonly file?: string;
  readonly builtIn?: string;
  /** Compiled modules, by the text that names them in the scenario. */
  readonly modules: readonly (readonly [file: string, code: string])[];
}

export interface Loaded {
  readonly type: FederateClass;
  readonly plugins: Plugins;
}

/** Runs a compiled module. Each `owner` gets its own copy, so that federates share no variables in any placement. */
export async function importCode(code: string, owner: string): Promise<{ default?: unknown }> {
  rememberCode(code);
  return import(`data:text/javascript;base64,${Buffer.from(`${code}// ${owner}\n`).toString("base64")}`);
}

export async function loadProgram({ file, builtIn, modules }: Program, owner: string): Promise<Loaded> {
  const plugins = new Map<string, unknown>();
  for (const [name, code] of modules) {
    const module = await importCode(code, owner).catch((error: unknown) => {
      // A failed import names the importing module by its address, which here is all of its text.
      throw new UserError(`${name} did not load: ${describeFailure(error).replace(/data:text\/javascript\S+/g, name)}`);
    });
    plugins.set(name, module.default);
  }
  const type = file ? plugins.get(file) : builtIn && (await builtInFederates.get(builtIn)!()).default;
  return { type: type as FederateClass, plugins };
}
