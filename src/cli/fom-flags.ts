/** What the commands that take FOM modules share. */
import { Args } from "@oclif/core";
import type { ObjectModel } from "../omt/model.js";

export const fomArgument = { fom: Args.string({ description: "FOM modules", required: true, ignoreStdin: true }) };

/** Throws the modules' errors. */
export async function readModel(paths: unknown[]): Promise<ObjectModel> {
  const { buildModel } = await import("../omt/index.js");
  const { readSource } = await import("../formats/source.js");
  return buildModel((paths as string[]).map((path) => readSource(path))).model;
}
