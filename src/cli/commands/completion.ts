import { Args, Flags } from "@oclif/core";
import { FusimCommand } from "../command.js";

export default class Completion extends FusimCommand {
  static override summary = "Print a script that makes the Tab key complete fusim's commands, flags and names.";
  static override description = "Put the example for your shell in the file that it reads when it starts.";
  static override examples = [
    { description: "In ~/.bashrc:", command: 'eval "$(fusim completion bash)"' },
    { description: "In ~/.zshrc:", command: 'eval "$(fusim completion zsh)"' },
    { description: "In ~/.config/fish/config.fish:", command: "fusim completion fish | source" },
    {
      description: "In PowerShell's $PROFILE:",
      command: "fusim completion powershell | Out-String | Invoke-Expression",
    },
  ];
  static override args = {
    shell: Args.string({
      description: "The shell",
      options: ["bash", "zsh", "fish", "powershell"],
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    // The scripts pass the line in FUSIM_LINE, because shells differ in how they pass quotes and empty arguments.
    suggest: Flags.boolean({ hidden: true }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Completion);
    const { scriptFor, suggest } = await import("../completion.js");
    if (!flags.suggest) return this.log(scriptFor(args.shell));
    for (const { word, meaning } of suggest(process.env.FUSIM_LINE ?? "", this.config))
      this.log(meaning ? `${word}\t${meaning}` : word);
  }
}
