import { Args } from "@oclif/core";
import type { ObjectModel } from "../omt/model.js";
import { FusimCommand } from "./command.js";

/** What the commands that take FOM modules share. */
export abstract class FomCommand extends FusimCommand {
  static override strict = false;
  static override args = { fom: Args.string({ description: "FOM modules", required: true, ignoreStdin: true }) };

  /** Throws the modules' errors. */
  protected async readModel(paths: unknown[]): Promise<ObjectModel> {
    const { buildModel } = await import("../omt/index.js");
    const { readSource } = await import("../formats/source.js");
    return buildModel((paths as string[]).map((path) => readSource(path))).model;
  }
}
