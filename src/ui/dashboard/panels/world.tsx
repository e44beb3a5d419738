import type { ReactNode } from "react";
import type { AnyObject } from "../../viewer/objects.js";
import type { Dashboard } from "../dashboard.js";
import { brief } from "../text.js";
import { Panel, remark, type PageProps } from "./panel.js";

interface WorldProps extends PageProps {
  readonly chosen?: AnyObject;
  /** How many columns of the page are to the left of it. */
  readonly left?: number;
}

export function World({ dashboard, width, height, chosen, left = 0 }: WorldProps): ReactNode {
  const { picture, viewer } = dashboard;
  const { credit, unit, layers, fields, network } = viewer.view;
  if (picture.layers.length + fields.length === 0 && !network) {
    const lines = remark("No class has a position. The scenario's <view> can name one.");
    return <Panel title="World" lines={lines} width={width} height={height} />;
  }
  const foot = credit ? remark(credit) : [];
  const hasScale =
    fields.length > 0 ||
    picture.layers.some(({ range }) => range) ||
    layers.some(({ cells, colour }) => cells && !colour.startsWith("#"));
  const drawn = picture.draw({ width, height: height - 1 - foot.length - Number(hasScale) }, chosen);
  const lines = [...drawn, ...(hasScale ? [picture.legend] : []), ...foot];
  dashboard.layout.worldLeft = left;
  const counts = picture.layers.flatMap(({ className, name }) => {
    const count = viewer.classes.get(className)?.all.length;
    return count ? [`${count} ${name}`] : [];
  });
  const note = `${brief(picture.window.width)} x ${brief(picture.window.height)} ${unit}`.trim();
  return <Panel title={counts.join(", ") || "World"} note={note} lines={lines} width={width} height={height} />;
}

/** The width at which the world fills a panel of this height. A cell is twice as high as it is wide. */
export function naturalWidth({ picture, viewer }: Dashboard, height: number): number {
  const { box } = picture;
  // A box that is fitted to the objects changes its shape, and the panels should not move with it.
  const shape = viewer.view.world ? box.width / box.height : 1;
  return Math.ceil(2 * (height - 1) * shape);
}
