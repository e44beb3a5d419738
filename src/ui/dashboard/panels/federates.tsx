import type { ReactNode } from "react";
import type { DashboardFederate } from "../federate.js";
import { brief, clamp, COLOUR, fit, widthOf, type TextRow } from "../text.js";
import type { FederateRow } from "../../viewer/federate-table.js";
import { secondsText } from "./bars.js";
import { Panel, rowsNote, type PageProps } from "./panel.js";

interface Column {
  readonly title: string;
  readonly width: number;
  /** The least width of a table that has it. */
  readonly from?: number;
  text(row: FederateRow, viewer: DashboardFederate): string | undefined;
}

const MAX_NAME_WIDTH = 32;
const COLUMNS: readonly Column[] = [
  { title: "time", width: 9, text: ({ seconds }, run) => optional(seconds, (each) => secondsText(run, each)) },
  { title: "sent/s", width: 7, text: ({ sent }) => optional(sent, countText) },
  { title: "got/s", width: 7, text: ({ received }) => optional(received, countText) },
  { title: "queued", width: 8, from: 60, text: ({ queued }) => countText(queued) },
  {
    title: "busy",
    width: 5,
    text: ({ busy, role }) => (role === "master" ? undefined : optional(busy, (each) => `${Math.round(100 * each)}%`)),
  },
];

export function Federates({ dashboard, width, height, scrolls }: PageProps & { scrolls?: boolean }): ReactNode {
  const { viewer, rows: positions } = dashboard;
  const { rows, bottleneck } = viewer.federates;
  const room = height - 2;
  const columns = COLUMNS.filter(({ from = 0 }) => width >= from);
  const free = width - columns.reduce((sum, column) => sum + column.width, 0);
  const longest = Math.max(8, ...rows.map(({ name }) => widthOf(name)));
  const nameWidth = free < MAX_NAME_WIDTH ? free : Math.min(MAX_NAME_WIDTH, longest + 3);
  const cells = (name: string, text: (column: Column) => string): string =>
    fit(name, nameWidth) + columns.map((column) => fit(text(column), column.width, "right")).join("");

  if (scrolls) positions.federate = clamp(positions.federate, 0, rows.length - room);
  // Where not all fit, it scrolls to the bottleneck.
  const first = scrolls ? positions.federate : Math.max(0, rows.indexOf(bottleneck!) + 1 - room);
  const lines = rows.slice(first, first + room).map((row): TextRow => {
    const isBottleneck = row === bottleneck;
    const text = cells(`${isBottleneck ? "›" : " "} ${row.name}`, (column) => column.text(row, viewer) ?? "-");
    return [
      { text, dim: row.role === "viewer", colour: isBottleneck && row.role !== "master" ? COLOUR.warning : undefined },
    ];
  });
  const note = [waitNote(viewer), scrolls && rowsNote(first, rows.length, room)].filter(Boolean).join(", ");
  const titles: TextRow = [{ text: cells("", ({ title }) => title), dim: true }];
  return <Panel title="Federates" note={note} lines={[titles, ...lines]} width={width} height={height} />;
}

function waitNote({ federates: { bottleneck }, run }: DashboardFederate): string {
  if (run.status === "Waiting") return "not all are ready";
  if (!bottleneck) return "";
  if (bottleneck.role !== "master") return `waiting for ${fit(bottleneck.name, 16).trimEnd()}`;
  return run.status === "Paused" ? "paused" : "master sets the pace";
}

function optional(value: number | undefined, text: (value: number) => string): string | undefined {
  return value === undefined ? undefined : text(value);
}

function countText(count: number): string {
  if (count < 10_000) return count.toFixed(0);
  return count < 1e6 ? `${brief(count / 1e3)}k` : `${brief(count / 1e6)}M`;
}
