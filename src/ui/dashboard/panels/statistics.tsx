import type { ReactNode } from "react";
import { finiteRange } from "../../viewer/finite-range.js";
import { PALETTE } from "../../viewer/layers.js";
import { brief, clamp, fit, widthOf, type TextRow } from "../text.js";
import type { Trend } from "../trends.js";
import { Panel, rowsNote, type PageProps } from "./panel.js";

const BLOCKS = " ▁▂▃▄▅▆▇█";
const MAX_CHART_ROWS = 5;
const VALUE_WIDTH = 10;

/** Each statistic gets a chart under its name or, where the rows are too few, beside it. */
export function Statistics({ dashboard, width, height }: PageProps): ReactNode {
  const trends = dashboard.viewer.trends.all;
  const chartRows = Math.min(MAX_CHART_ROWS, Math.floor((height - 1) / trends.length) - 1);
  const lines = trends.flatMap((trend, index): TextRow[] => {
    const colour = PALETTE[index % PALETTE.length];
    if (chartRows < 1) {
      const nameWidth = Math.floor((width - VALUE_WIDTH) / 2);
      const [text] = sparkline(trend.samples, width - nameWidth - VALUE_WIDTH - 1, 1);
      const name = `${fit(trend.name, nameWidth)} `;
      return [[{ text: name }, { text, colour }, { text: fit(valueText(trend), VALUE_WIDTH, "right"), bold: true }]];
    }
    const chart = sparkline(trend.samples, width, chartRows).map((text) => [{ text, colour }]);
    return [caption(trend, width), ...chart];
  });
  const note = chartRows < 1 ? rowsNote(0, trends.length, height - 1) : undefined;
  return <Panel title="Statistics" note={note} lines={lines} width={width} height={height} />;
}

/** The name, the range that the chart spans if there is room for it, and the latest value. */
function caption(trend: Trend, width: number): TextRow {
  const [least, most] = finiteRange(trend.samples.slice(-width));
  const value = ` ${valueText(trend)}`.padStart(VALUE_WIDTH - 1);
  const range = least < most ? ` ${brief(least)}..${brief(most)}` : "";
  const room = width - widthOf(value);
  const note = widthOf(trend.name + range) <= room ? range : "";
  return [{ text: fit(trend.name, room - note.length) }, { text: note, dim: true }, { text: value, bold: true }];
}

function valueText({ latest, unit }: Trend): string {
  return Number.isNaN(latest) ? "-" : `${brief(latest)} ${unit}`.trim();
}

/** The newest samples as bars, from the least of them to the greatest, in rows from the top down. */
function sparkline(samples: readonly number[], width: number, rows: number): string[] {
  const shown = samples.slice(-width);
  const [least, most] = finiteRange(shown);
  const eighths = shown.map((value) =>
    Number.isFinite(value) ? 1 + Math.round(((value - least) / (most - least) || 0) * (8 * rows - 1)) : 0,
  );
  return Array.from({ length: rows }, (_, row) =>
    eighths
      .map((height) => BLOCKS[clamp(height - 8 * (rows - 1 - row), 0, 8)])
      .join("")
      .padEnd(width),
  );
}
