import { Args } from "@oclif/core";
import { FusimCommand } from "../command.js";

export default class Test extends FusimCommand {
  static override summary = "Run a project's tests.";
  static override description = "Runs the *.test.ts files under scenarios/ with Node's own test runner.";
  static override examples = ["fusim test", "fusim test scenarios/fish/traffic.test.ts"];
  static override strict = false;
  static override args = { path: Args.string({ description: "Test files, or folders of them", ignoreStdin: true }) };

  async run(): Promise<void> {
    const { argv } = await this.parse(Test);
    const { runTests } = await import("../../project/run-tests.js");
    if (!(await runTests(argv as string[]))) process.exitCode = 1;
  }
}
