import { counted } from "../../diagnostics/print.js";
import { shown } from "../../formats/csv/cells.js";
import { notUnderstood } from "../layouts/detect.js";
import { checkedAngles } from "./orientation.js";
import { MAX_POSITIONS } from "./number-lists.js";
import { foldedId } from "./positions.js";
import { TRACK_COLUMNS, type AnimalTrack, type TrackRecording } from "../recording.js";
import { scanTable, type ScannedTable } from "./scan.js";
import type { RecordingOptions } from "../settings.js";
import { tableError, type TrackTable } from "../table.js";
import { commonValue, distinctAt, timelineOf, type RecordingTimeline } from "./timeline.js";
import { lengthUnit } from "../units.js";

/** So many positions move into their columns before their first place is given back. */
const MOVED_AT_ONCE = 1 << 13;

/** Reads tables into one recording, in their own units. */
export function readTables(all: readonly TrackTable[], options: RecordingOptions): TrackRecording {
  const scanned = all.map((table) => scanTable(table, options));
  const tables = scanned.filter((each) => each !== undefined);
  const skipped = all.filter((_, index) => !scanned[index]);
  const lacking = skipped.find(({ workbook }) => !workbook || !tables.some(({ table }) => table.workbook === workbook));
  if (lacking) throw notUnderstood(lacking, options);
  const notes = [
    ...tables.flatMap(describe),
    ...skipped.map(({ name }) => `${name} holds no tracks, and is left out.`),
  ];
  if (tables.every(({ positions }) => positions.owners.length === 0))
    throw tableError(tables[0].table, undefined, ["the file holds no positions", ...leftOut(tables[0])].join(". "));

  const unit = commonValue(tables, "is in", ({ table, layout, positions }) =>
    lengthUnit(table.unit ?? layout.unit ?? positions.unit),
  );
  const rows = distinctAt(tables);
  const { indexOf, ...timeline } = timelineOf(tables, rows.values, options.recordedFps);
  const ids = idsOf(tables);
  const animals = tables.flatMap((table, index) => {
    const tracks = tracksOf(table, ids[index], indexOf);
    return table.layout.doubtfulAngles
      ? checkedAngles(tracks, (note) => notes.push(`${table.table.name}: ${note}`))
      : tracks;
  });
  rows.truncate();
  // Trackers that can work in three dimensions write a z of 0 when they do not.
  const hasDepth = animals.some(({ z }) => z?.some(Boolean));
  return {
    ...timeline,
    unit,
    tank: tables.find(({ table }) => table.tank)?.table.tank,
    animals: hasDepth ? animals : animals.map((animal) => ({ ...animal, z: undefined })),
    notes: [...new Set(notes), ...timeline.notes],
  };
}

/** Moves a table's positions into each animal's columns. It takes them from the end, so that few are held twice. */
function tracksOf(scanned: ScannedTable, ids: readonly string[], indexOf: RecordingTimeline["indexOf"]): AnimalTrack[] {
  const { positions } = scanned;
  const [starts, ends] = [new Int32Array(ids.length).fill(2 ** 31 - 1), new Int32Array(ids.length)];
  positions.backwards(indexOf, (_, owner, frame) => {
    starts[owner] = Math.min(starts[owner], frame);
    ends[owner] = Math.max(ends[owner], frame + 1);
  });
  let total = 0;
  const offsets = Array.from(starts, (start, owner) => (total += ends[owner] - start) - ends[owner]);
  if (total > MAX_POSITIONS)
    throw tableError(
      scanned.table,
      undefined,
      `with their gaps, the tracks are over the limit of ${MAX_POSITIONS} positions`,
    );

  // A new array takes memory only where it is written, so the gaps get their NaN last.
  const columns = TRACK_COLUMNS.flatMap((name) => {
    const list = positions.columns[name];
    return list ? [{ name, list, moving: new Float64Array(0), column: new Float64Array(total) }] : [];
  });
  const filled = new Int32Array(Math.ceil(total / 32));
  const isFilled = (index: number): boolean => (filled[index >> 5] & (1 << index)) !== 0;
  let [first, clash] = [positions.owners.length, undefined as [owner: number, frame: number] | undefined];
  positions.backwards(indexOf, (position, owner, frame) => {
    if (position < first) {
      first = Math.max(0, first - MOVED_AT_ONCE);
      for (const each of columns) {
        if (each.moving.length === 0) each.moving = new Float64Array(position + 1 - first);
        each.moving.set(each.list.values.subarray(first));
        each.list.truncate(first);
      }
    }
    const index = offsets[owner] + frame;
    if (!isFilled(index)) for (const { column, moving } of columns) column[index] = moving[position - first];
    else if (columns.slice(0, 2).some(({ column, moving }) => column[index] !== moving[position - first]))
      clash = [owner, frame];
    filled[index >> 5] |= 1 << index;
  });
  if (clash) throw twoPlaces(scanned, indexOf, ...clash);
  for (let index = 0; index < total; index++)
    if (!isFilled(index)) for (const { column } of columns) column[index] = NaN;
  positions.release();
  return ids.map((id, owner) => {
    const [from, to] = [offsets[owner] + starts[owner], offsets[owner] + ends[owner]];
    const own = Object.fromEntries(columns.map(({ name, column }) => [name, column.subarray(from, to)]));
    return { id, start: starts[owner], ...own } as AnimalTrack;
  });
}

function twoPlaces(scanned: ScannedTable, indexOf: RecordingTimeline["indexOf"], owner: number, frame: number): Error {
  const { table, positions, rowsAt } = scanned;
  const { id } = positions.animals[owner];
  const [first, ...others] = [...distinctAt([scanned]).values.filter((at) => indexOf(at) === frame)]
    .flatMap(rowsAt)
    .flatMap(({ row, line }) => row.detections.map((detection) => ({ ...detection, line })))
    .filter(({ animal, x, y, leftOut }) => foldedId(animal) === foldedId(id) && !Number.isNaN(x + y) && !leftOut);
  const other = others.find(({ x, y }) => x !== first.x || y !== first.y)!;
  const where = table.hasLines ? `, on line ${first.line}` : "";
  const hint =
    id === "untracked"
      ? "No row has a track, so nothing says which animal is which. Run the tracker's linking step, and export again."
      : "If the rows are of different animals, name the column that tells them apart with --id-column.";
  const cause =
    other.animal === first.animal
      ? `animal ${shown(id)} has another position in this frame${where}.\n  ${hint}`
      : `the id ${shown(other.animal)} is ambiguous: it differs only in letter case or Unicode form from ` +
        `${shown(first.animal)}, which has another position in this frame${where}. Rename one.`;
  return tableError(table, other.line, cause);
}

/** The animals keep their own ids, unless two tables share one. Then each table's name goes in front. */
function idsOf(tables: readonly ScannedTable[]): string[][] {
  const areDistinct = (names: readonly unknown[]): boolean =>
    names.every(Boolean) && new Set(names).size === names.length;
  const own = tables.map(({ table, positions: { animals } }) => {
    const labels = animals.map(({ id, label }) => table.labels?.[Number(id) - 1] ?? label ?? "");
    return areDistinct(labels) ? labels : animals.map(({ id }) => id);
  });
  const stems = tables.map(({ table }) => table.stem);
  const named = own.map((ids, table) => ids.map((id) => (ids.length > 1 ? `${stems[table]}-${id}` : stems[table])));
  const numbered = named.map((ids, table) => ids.map((id) => `${table + 1}-${id}`));
  return [own, named].find((each) => areDistinct(each.flat())) ?? numbered;
}

const leftOut = ({ positions }: ScannedTable): string[] =>
  [...positions.leftOut].map(([reason, count]) => `Left out: ${counted(count, "position")} ${reason}.`);

function describe(scanned: ScannedTable): string[] {
  const { table, layout, positions, warnings } = scanned;
  const rows = distinctAt([scanned]);
  const counts = { animal: positions.animals.length, frame: rows.length, position: positions.owners.length };
  rows.truncate();
  const found = Object.entries(counts).map(([noun, count]) => counted(count, noun));
  return [
    `${table.name}: ${found.join(", ")} (${layout.description}).`,
    ...leftOut(scanned),
    ...(table.notes ?? []),
    ...warnings,
  ];
}
