import { Command, Errors } from "@oclif/core";
import { UserError } from "./diagnostics/diagnostic.js";

/** What every command shares: a user's mistake is printed as it is, with its exit code and no stack trace. */
export abstract class FusimCommand extends Command {
  protected override async catch(error: Error & { exitCode?: number; syscall?: string }): Promise<void> {
    if (error instanceof Errors.ExitError) throw error;
    const badUsage = error instanceof Errors.CLIError;
    if (!badUsage && !(error instanceof UserError) && !error.syscall) throw error;
    if (this.jsonEnabled()) this.logJson({ ok: false, error: error.message });
    process.stderr.write(`${error.message}\n`);
    process.exitCode = badUsage ? 2 : (error.exitCode ?? 1);
  }
}
