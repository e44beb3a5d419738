import type { ReactNode } from "react";
import { clamp, COLOUR, fit, widthOf, wrap, type TextRow } from "../text.js";
import { secondsText } from "./bars.js";
import { Panel, type PageProps } from "./panel.js";

const MAX_SOURCE_WIDTH = 14;

/** On its own page the log scrolls and wraps. Elsewhere it shows the start of each of its last lines. */
export function Log({ dashboard, width, height, scrolls }: PageProps & { scrolls?: boolean }): ReactNode {
  const { viewer } = dashboard;
  const { entries, count } = viewer.log;
  const room = Math.max(1, height - 1);
  // One notch above a full page shows the very start, which wrapped lines may have pushed off the top.
  const most = Math.max(entries.length - room + 1, 1);
  const newer = scrolls ? clamp(count - (dashboard.logEnd ?? count), 0, most) : 0;
  if (newer > 0) dashboard.logEnd = count - newer;
  const start = Math.max(0, entries.length - newer - room);
  const shown = entries.slice(start, start + room);
  const timeWidth = Math.max(0, ...shown.map(({ seconds }) => secondsText(viewer, seconds).length));
  const sourceWidth = Math.min(MAX_SOURCE_WIDTH, Math.max(0, ...shown.map(({ source }) => widthOf(source))));
  const indent = timeWidth + sourceWidth + 4;

  const lines = shown.flatMap(({ seconds, source, text }): TextRow[] => {
    const [first, ...more] = scrolls ? wrap(text, width - indent) : [text];
    return [
      [
        { text: `${secondsText(viewer, seconds).padStart(timeWidth)}  `, dim: true },
        { text: `${fit(source, sourceWidth)}  `, colour: COLOUR.accent },
        { text: first },
      ],
      ...more.slice(0, room - 1).map((row) => [{ text: " ".repeat(indent) + row }]),
    ];
  });
  const below = entries.length - start - shown.length;
  const note = below > 0 ? `${below} newer` : undefined;
  return (
    <Panel title="Log" note={note} lines={newer === most ? lines : lines.slice(-room)} width={width} height={height} />
  );
}
