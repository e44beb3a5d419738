import { Box } from "ink";
import type { ReactNode } from "react";
import type { DashboardPage } from "../dashboard.js";
import { clamp, wrap } from "../text.js";
import { footer, header } from "./bars.js";
import { Federates } from "./federates.js";
import { Help } from "./help.js";
import { Log } from "./log.js";
import { Objects } from "./objects.js";
import { Lines, type PageProps } from "./panel.js";
import { Settings } from "./settings.js";
import { Statistics } from "./statistics.js";
import { naturalWidth, World } from "./world.js";

const LEAST = { width: 40, height: 10 };
const GAP = 2;
const LEAST_SIDE_WIDTH = 40;
const LEAST_WORLD_WIDTH = 16;

const PAGE_VIEWS: Record<DashboardPage, (props: PageProps) => ReactNode> = {
  Overview,
  World,
  Objects,
  Settings,
  Federates: (props) => <Federates {...props} scrolls />,
  Log: (props) => <Log {...props} scrolls />,
};

export function Screen({ dashboard, width: whole, height }: PageProps): ReactNode {
  const width = whole - 1;
  dashboard.layout.worldLeft = undefined;
  if (whole + 1 < LEAST.width || height < LEAST.height) {
    const text = `The dashboard needs ${LEAST.width} x ${LEAST.height} characters. The run goes on, and q quits.`;
    return <Lines lines={wrap(text, whole).map((row) => [{ text: row }])} width={whole} height={height} />;
  }
  const [top, bottom] = [header(dashboard, width), footer(dashboard, width)];
  const View = dashboard.showsHelp ? Help : PAGE_VIEWS[dashboard.page];
  dashboard.layout.pageTop = top.length;
  const room = height - top.length - bottom.length;
  return (
    <Box flexDirection="column" paddingLeft={1}>
      <Lines lines={top} width={width} height={top.length} />
      <Box height={room} flexShrink={0}>
        <View dashboard={dashboard} width={width} height={room} />
      </Box>
      <Lines lines={bottom} width={width} height={bottom.length} />
    </Box>
  );
}

/** The world on the left, the statistics and the federates on the right, and the end of the log below. */
function Overview({ dashboard, width, height }: PageProps): ReactNode {
  const { view, federates } = dashboard.viewer;
  const logHeight = height < 12 ? 0 : clamp(Math.floor(height / 5), 3, 9);
  const upper = height - logHeight;
  const room = width - GAP - LEAST_SIDE_WIDTH;
  const hasWorld = dashboard.picture.layers.length > 0;
  if (hasWorld && room < LEAST_WORLD_WIDTH) return <World dashboard={dashboard} width={width} height={height} />;

  const worldWidth = hasWorld ? clamp(naturalWidth(dashboard, upper), LEAST_WORLD_WIDTH, room) : 0;
  const side = { dashboard, width: hasWorld ? width - worldWidth - GAP : width };
  const tableHeight = view.charts.length > 0 ? Math.min(federates.rows.length + 2, Math.floor(upper / 2)) : upper;
  return (
    <Box flexDirection="column">
      <Box columnGap={GAP}>
        {hasWorld && <World dashboard={dashboard} width={worldWidth} height={upper} />}
        <Box flexDirection="column">
          <Statistics {...side} height={upper - tableHeight} />
          <Federates {...side} height={tableHeight} />
        </Box>
      </Box>
      <Log dashboard={dashboard} width={width} height={logHeight} />
    </Box>
  );
}
