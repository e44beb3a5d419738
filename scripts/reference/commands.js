import { Config } from "@oclif/core";

const prose = (text) => text.replace(/[<*|]/g, "\\$&");
const titleOf = ({ id }) => `fusim ${id.replaceAll(":", " ")}`;

function meaningOf({ description = "", options, default: usual, multiple, required }) {
  const notes = [
    options && `One of ${options.map((each) => `\`${each}\``).join(", ")}`,
    usual !== undefined && usual !== false && `Default: \`${usual}\``,
    multiple && "May be repeated",
    required && "Required",
  ];
  return [prose(description).replace(/\.$/, ""), ...notes].filter(Boolean).join(". ");
}

function sectionOf(command) {
  const args = Object.values(command.args);
  const flags = Object.values(command.flags).filter(({ hidden }) => !hidden);
  const usage = args.map(({ name, required }) => {
    const word = name.toUpperCase() + (command.strict === false ? "..." : "");
    return required ? word : `[${word}]`;
  });
  const written = ({ name, type, helpValue = "VALUE" }) => (type === "option" ? `--${name} ${helpValue}` : `--${name}`);
  const rows = [
    ...args.map((arg) => `| \`${arg.name.toUpperCase()}\` | ${meaningOf(arg)} |`),
    ...flags.map((flag) => `| \`${written(flag).replaceAll("|", "\\|")}\` | ${meaningOf(flag)} |`),
  ];
  const examples = (command.examples ?? []).map((each) =>
    each.command ? `# ${each.description}\n${each.command}` : each,
  );
  return [
    `## ${titleOf(command)}`,
    `\`${[titleOf(command), ...usage, ...(flags.length > 0 ? ["[FLAGS]"] : [])].join(" ")}\``,
    prose([command.summary, command.description].filter(Boolean).join(" ")),
    rows.length > 0 && ["| Argument or flag | Meaning |", "|---|---|", ...rows].join("\n"),
    examples.length > 0 && ["```sh", ...examples, "```"].join("\n"),
  ].filter(Boolean);
}

/** docs/commands.md, from the definitions that `--help` shows too. */
export async function commandsPage(root) {
  const commands = (await Config.load(root)).commands.filter(({ hidden }) => !hidden);
  commands.sort((a, b) => (titleOf(a) < titleOf(b) ? -1 : 1));
  const index = commands.map(
    (each) => `| [${titleOf(each).slice(6)}](#${titleOf(each).replaceAll(" ", "-")}) | ${prose(each.summary)} |`,
  );
  const blocks = [
    "# Commands",
    '<!-- Written by "npm run reference". Edit the commands in src/cli/commands instead. -->',
    "Every command takes `--help`. The exit status is 0 for success, 1 for a failed run or a bad file, and 2 for bad usage.",
    ["| Command | Job |", "|---|---|", ...index].join("\n"),
    ...commands.flatMap(sectionOf),
  ];
  return `${blocks.join("\n\n")}\n`;
}
