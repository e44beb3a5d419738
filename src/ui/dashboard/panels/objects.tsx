import { Box } from "ink";
import type { ReactNode } from "react";
import { leafName } from "../../../omt/lookup.js";
import { clamp, fit, widthOf, wrap, type TextRow } from "../text.js";
import { choice, firstRow, Panel, remark, rowsNote, type PageProps } from "./panel.js";
import { naturalWidth, World } from "./world.js";

const LIST_WIDTH = 18;
const LEAST_VALUES_WIDTH = 28;
const LEAST_WORLD_WIDTH = 20;
const GAP = 2;

/** The classes and their objects on the left, then the chosen object's values, then where it is. */
export function Objects({ dashboard, width, height }: PageProps): ReactNode {
  const { classes, objects, object, index } = dashboard.inspector;
  if (!objects) return <Panel title="Objects" lines={remark("There are none yet.")} width={width} height={height} />;

  const listWidth = clamp(Math.floor(width / 5), Math.min(LIST_WIDTH, Math.floor(width / 3)), 2 * LIST_WIDTH);
  const rest = width - listWidth - GAP;
  const spare = Math.min(naturalWidth(dashboard, height), rest - GAP - Math.max(LEAST_VALUES_WIDTH, rest >> 1));
  const worldWidth = dashboard.picture.layerOf(objects) && spare >= LEAST_WORLD_WIDTH ? spare : 0;
  const classesHeight = Math.min(classes.length + 2, Math.floor(height / 2));
  const list = { width: listWidth, height: height - classesHeight };
  return (
    <Box columnGap={GAP}>
      <Box flexDirection="column">
        <List
          title="Classes"
          items={classes}
          label={({ type }) => leafName(type.fom.name)}
          chosen={classes.indexOf(objects)}
          width={listWidth}
          height={classesHeight}
        />
        <List title="Objects" items={objects.all} label={({ id }) => id} chosen={index} {...list} />
      </Box>
      <Values dashboard={dashboard} width={worldWidth ? rest - worldWidth - GAP : rest} height={height} />
      {worldWidth > 0 && (
        <World dashboard={dashboard} width={worldWidth} height={height} chosen={object} left={width - worldWidth} />
      )}
    </Box>
  );
}

interface ListProps<T> extends Omit<PageProps, "dashboard"> {
  readonly title: string;
  readonly items: readonly T[];
  readonly label: (item: T) => string;
  readonly chosen: number;
}

function List<T>({ title, items, label, chosen, width, height }: ListProps<T>): ReactNode {
  const first = firstRow(chosen, items.length, height - 1);
  const lines = items
    .slice(first, first + height - 1)
    .map((item, offset) => choice(fit(label(item), width - 2), first + offset === chosen));
  return <Panel title={title} note={String(items.length)} lines={lines} width={width} height={height} />;
}

function Values({ dashboard: { inspector }, width, height }: PageProps): ReactNode {
  const { objects, object, values } = inspector;
  const longest = values.reduce((most, { name }) => Math.max(most, widthOf(name)), 0);
  const nameWidth = Math.min(longest, Math.floor(width * 0.6));
  const lines = values.flatMap(({ name, text, unit }): TextRow[] => {
    // The end of a long name tells it from its neighbours.
    const label = name.length > nameWidth ? `…${name.slice(1 - nameWidth)}` : name;
    return wrap(`${text} ${unit}`.trim(), width - nameWidth - GAP).map((row, index) => [
      { text: fit(index === 0 ? label : "", nameWidth + GAP), dim: true },
      { text: row },
    ]);
  });
  const first = (inspector.scroll = clamp(inspector.scroll, 0, lines.length - (height - 1)));
  const title = `${leafName(objects!.type.fom.name)} ${object?.id ?? "has no objects"}`;
  const note = rowsNote(first, lines.length, height - 1);
  return <Panel title={title} note={note} lines={lines.slice(first)} width={width} height={height} />;
}
