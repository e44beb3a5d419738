import { Box } from "ink";
import type { ReactNode } from "react";
import { COMMANDS, usageOf } from "../input/commands.js";
import { BINDINGS } from "../input/keys.js";
import { clamp, COLOUR, fit, lineWidth, type TextRow } from "../text.js";
import { Panel, rowsNote, type PageProps } from "./panel.js";

const GAP = 2;

export function Help({ dashboard, width, height }: PageProps): ReactNode {
  const quit = dashboard.viewer.options.launched ? "Stop the run and quit" : "Leave the run going";
  const keys = table(BINDINGS.map(({ label, help }) => [label, label === "q" ? quit : help]));
  const commands = table(COMMANDS.map((command) => [`:${usageOf(command)}`, command.help]));
  const keysWidth = Math.max(...keys.map(lineWidth));
  if (keysWidth + GAP + Math.max(...commands.map(lineWidth)) <= width && commands.length < height) {
    return (
      <Box columnGap={GAP}>
        <Panel title="Keys" lines={keys} width={keysWidth} height={height} />
        <Panel title="Commands" lines={commands} width={width - keysWidth - GAP} height={height} />
      </Box>
    );
  }
  const lines = [...keys, [], ...commands];
  const first = (dashboard.rows.help = clamp(dashboard.rows.help, 0, lines.length - (height - 1)));
  const note = rowsNote(first, lines.length, height - 1);
  return <Panel title="Keys and commands" note={note} lines={lines.slice(first)} width={width} height={height} />;
}

function table(rows: readonly (readonly [string, string])[]): TextRow[] {
  const width = Math.max(...rows.map(([name]) => name.length)) + 1;
  return rows.map(([name, help]) => [{ text: fit(name, width), colour: COLOUR.accent, bold: true }, { text: help }]);
}
