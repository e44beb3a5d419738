import { Dataset, File, Group, ready } from "h5wasm/node";
import { idtrackerFacts, positiveNumber } from "../idtracker.js";
import { cellTable, type TableCell, type TrackTable } from "../table.js";
import { blocksOf, trajectoriesTable, unreadable, wholeOf, type StoredArray } from "./arrays.js";
import { unpickle } from "./pickle.js";

/** The file stays open for its table, until the thread ends. */
export async function hdf5Table(path: string): Promise<TrackTable> {
  (await ready).activate_throwing_error_handler();
  const file = new File(path, "r");
  const trajectories = arrayIn(file, "trajectories");
  if (trajectories) {
    const border = wholeOf(arrayIn(groupIn(file, "setup_points"), "border"));
    const facts = idtrackerFacts(path, (name) => attributeOf(file, name), border);
    return trajectoriesTable(path, trajectories, facts);
  }
  if (groupIn(file, "entities")) return roboFishIo(path, file);
  if (arrayIn(file, "tracks") && arrayIn(file, "node_names")) return sleap(path, file);
  const frame = file
    .keys()
    .flatMap((name) => groupIn(file, name) ?? [])
    .find((group) => group.attrs.pandas_type);
  if (frame) return deepLabCut(path, frame);
  const hint = arrayIn(file, "pred_points") ? ' In SLEAP, choose "Export Analysis HDF5"' : "";
  throw unreadable(path, `this HDF5 file is none of robofish-io, idtracker.ai, SLEAP's analysis or DeepLabCut.${hint}`);
}

const attributeOf = (node: Group | Dataset | undefined, name: string): unknown => node?.attrs[name]?.json_value;
const memberOf = (group: Group | undefined, name: string): unknown =>
  group?.keys().includes(name) ? group.get(name) : null;

function groupIn(parent: Group | undefined, name: string): Group | undefined {
  const member = memberOf(parent, name);
  return member instanceof Group ? member : undefined;
}

function arrayIn(group: Group | undefined, name: string): (StoredArray & { dataset: Dataset }) | undefined {
  const dataset = memberOf(group, name);
  if (!(dataset instanceof Dataset)) return undefined;
  return {
    dataset,
    shape: dataset.shape ?? [],
    slice(from, to, axis = 0) {
      const values = dataset.slice([...Array<[]>(axis).fill([]), [from, to]]) as ArrayLike<number | bigint>;
      return typeof values[0] === "bigint" ? Array.from(values, Number) : (values as ArrayLike<number>);
    },
  };
}

const textsIn = (group: Group, name: string): string[] =>
  Array.from((arrayIn(group, name)?.dataset.value ?? []) as string[], String);

/** `tracks` is animals × 2 × body parts × frames. It becomes the table that SLEAP writes as CSV. */
function sleap(path: string, file: File): TrackTable {
  const [tracks, scores] = [arrayIn(file, "tracks")!, arrayIn(file, "point_scores")];
  const [names, parts] = [textsIn(file, "track_names"), textsIn(file, "node_names")];
  const [animals, axes, partCount, frames] = tracks.shape;
  if (axes !== 2 || partCount !== parts.length || !frames)
    throw unreadable(path, `its tracks are ${tracks.shape.join(" × ")}, and not animals × 2 × body parts × frames`);
  const fields = scores ? ["x", "y", "score"] : ["x", "y"];
  function* rows(): Generator<TableCell[]> {
    yield ["track", "frame_idx", ...parts.flatMap((part) => fields.map((field) => `${part}.${field}`))];
    for (const [from, to] of blocksOf(frames, animals * partCount)) {
      const [places, scored, length] = [tracks.slice(from, to, 3), scores?.slice(from, to, 2), to - from];
      for (let frame = 0; frame < length; frame++) {
        for (let animal = 0; animal < animals; animal++) {
          const row = [names[animal] || `${animal + 1}`, from + frame];
          for (let part = 0; part < partCount; part++) {
            const x = (2 * animal * partCount + part) * length + frame;
            row.push(places[x], places[x + partCount * length]);
            if (scored) row.push(scored[(animal * partCount + part) * length + frame]);
          }
          yield row;
        }
      }
    }
  }
  return cellTable(path, rows);
}

/** A pandas frame, as a table or in the fixed format. It becomes the table that DeepLabCut writes as CSV. */
function deepLabCut(path: string, group: Group): TrackTable {
  const [table, values, index] = ["table", "block0_values", "axis1"].map((name) => arrayIn(group, name));
  const levels = Array.from({ length: Number(attributeOf(group, "block0_items_nlevels") ?? 0) }, (_, level) => {
    const names = textsIn(group, `block0_items_level${level}`);
    return textsIn(group, `block0_items_label${level}`).map((code) => names[Number(code)]);
  });
  const kind = attributeOf(table?.dataset, "values_block_0_kind");
  const columns = kind
    ? (unpickle(Buffer.from(kind as string)) as string[][])
    : (levels[0] ?? []).map((_, column) => levels.map((level) => level[column]));
  const titles = ["scorer", ...(columns[0]?.length === 4 ? ["individuals"] : []), "bodyparts", "coords"];
  if (!Array.isArray(columns[0]) || columns[0].length !== titles.length)
    throw unreadable(path, "this table of pandas lacks DeepLabCut's scorer, body parts and coordinates");
  const width = columns.length;
  function* rows(): Generator<TableCell[]> {
    yield* titles.map((title, level) => [title, ...columns.map((names) => names[level])]);
    for (const [from, to] of blocksOf((table ?? index!).shape[0], 8 * width)) {
      if (table) {
        const records = table.slice(from, to) as unknown as [bigint, number[]][];
        for (const [frame, cells] of records) yield [Number(frame), ...cells];
        continue;
      }
      const [frames, block] = [index!.slice(from, to), Array.from(values!.slice(from, to))];
      for (let row = 0; row < to - from; row++) yield [frames[row], ...block.slice(row * width, (row + 1) * width)];
    }
  }
  return cellTable(path, rows);
}

/** Each entity has positions in cm from the middle of the tank, and a sampling with a rate or with times. */
function roboFishIo(path: string, file: File): TrackTable {
  const [group, samplings] = [groupIn(file, "entities")!, groupIn(file, "samplings")];
  const entities = group.keys().flatMap((name) => {
    const entity = groupIn(group, name);
    const [positions, category] = [arrayIn(entity, "positions"), attributeOf(entity, "category")];
    if (!positions || category === "obstacle") return [];
    const named = attributeOf(entity, "sampling") ?? attributeOf(samplings, "default") ?? "default";
    const sampling = groupIn(samplings, `${named}`);
    const [rate, times] = [attributeOf(sampling, "frequency_hz"), arrayIn(sampling, "monotonic_time_points_us")];
    return { name, category, positions, ways: arrayIn(entity, "orientations"), rate: positiveNumber(rate), times };
  });
  if (entities.length === 0) throw unreadable(path, "none of its entities has positions");
  const byFrame = entities.every(({ rate, times }) => rate === entities[0].rate && (rate || !times));
  const frames = entities.reduce((most, { positions }) => Math.max(most, positions.shape[0]), 0);

  function* rows(): Generator<TableCell[]> {
    yield [byFrame ? "frame" : "time", "id", "x", "y", "orientation"];
    for (const [from, to] of blocksOf(frames, 4 * entities.length)) {
      const blocks = entities.map(({ positions, ways, times }) =>
        [positions, ways, times].map((array) => (array && from < array.shape[0] ? array.slice(from, to) : [])),
      );
      for (let row = 0; row < to - from; row++) {
        for (const [index, { name, positions, ways, rate }] of entities.entries()) {
          const [[places, way, times], axes] = [blocks[index], positions.shape[1]];
          if (from + row >= positions.shape[0]) continue;
          const at = byFrame ? from + row : rate ? (from + row) / rate : times[row] / 1e6;
          const angle = ways?.shape[1] === 2 ? Math.atan2(way[2 * row + 1], way[2 * row]) : (way[row] ?? NaN);
          yield [at, name, places[axes * row], places[axes * row + 1], angle];
        }
      }
    }
  }
  const [width, height] = [attributeOf(file, "world_size_cm")].flat().map(positiveNumber);
  const round = /ellipse|circle/.test(`${attributeOf(file, "world_shape")}`);
  const others = entities.filter(({ category }) => category && !/^(fish|organism)$/.test(`${category}`));
  return cellTable(path, rows, {
    tracker: "robofish-io",
    unit: "cm",
    rate: byFrame ? entities[0].rate : undefined,
    tank:
      width && height ? { left: -width / 2, right: width / 2, bottom: -height / 2, top: height / 2, round } : undefined,
    notes: others.map(({ name, category }) => `${name} is of the category ${category}, and counts as an animal.`),
  });
}
